/* Compiles a material in memory, and prints its name. It is C99 and C++. */
#include <underglow_compiler.h>

#include <stdio.h>

int main(void) {
    static ug_compile_desc desc;
    desc.source = "return material { name = 'typed' }";
    const ug_compilation *made = ug_compile(&desc);
    ug_pack pack;
    ug_material material;
    ug_pack_open(&pack, made->pack, made->pack_size);
    ug_result result = ug_pack_material(&pack, 0, &material);
    puts(result == UG_OK ? material.name : made->log);
    ug_compilation_free(made);
    return result != UG_OK;
}
