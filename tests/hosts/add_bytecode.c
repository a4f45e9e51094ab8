/* Gives a pack of HLSL the target DXBC, where there is no Windows compiler to build it.
 *
 *     add_bytecode sources PACK    writes each distinct shader as ID.vert.hlsl or ID.frag.hlsl
 *     add_bytecode merge PACK      puts the files that `compile.sh --save` made of those into it */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/pack/pack.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"

static ug_arena arena;

static void check(const char *path, const char *problem) {
    if (problem) {
        fprintf(stderr, "%s: %s\n", path, problem);
        exit(1);
    }
}

static ug_bytes read_all(const char *path) {
    ug_bytes contents;
    check(path, ug_read_file(&arena, path, UINT32_MAX, &contents));
    return contents;
}

static void visit(const ug_material *from, uint32_t index, bool merges, ug_compiled *to) {
    ug_variant variant;
    if (ug_material_variant_at(from, index, UG_TARGET_HLSL, &variant) != UG_OK)
        check(from->name, "it has no HLSL");
    for (ug_stage stage = UG_VERTEX; stage < UG_STAGE_COUNT; stage++) {
        ug_shader shader = stage == UG_VERTEX ? variant.vertex : variant.fragment;
        if (!shader.code)
            continue;
        const char *path = ug_format_string(&arena, "%u.%s.hlsl%s", shader.id,
                                            ug_stage_extension(to, stage), merges ? ".dxbc" : "");
        if (merges)
            to->variants.items[index].code[UG_TARGET_DXBC][stage] = read_all(path);
        else
            check(path, ug_write_product(path, (ug_bytes){shader.code, shader.size}));
    }
    to->target_versions[UG_TARGET_DXBC] = to->target_versions[UG_TARGET_HLSL];
}

static void run(void *context) {
    char **arguments = context;
    bool merges = strcmp(arguments[1], "merge") == 0;
    const char *path = arguments[2];
    ug_bytes bytes = read_all(path);
    ug_compiled_list all = {0};
    if (ug_read_pack(&arena, bytes, &all) != UG_OK)
        check(path, "it is not a pack");
    ug_pack pack;
    ug_pack_open(&pack, bytes.data, bytes.size);
    ug_material material;
    for (uint32_t i = 0; i < all.count && ug_pack_material(&pack, i, &material) == UG_OK; i++)
        for (uint32_t j = 0; j < material.variant_count; j++)
            visit(&material, j, merges, &all.items[i]);
    if (merges)
        check(path, ug_write_product(path, ug_write_pack(&arena, all.items, all.count)));
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: add_bytecode sources|merge PACK\n", stderr);
        return 2;
    }
    bool finished = ug_guard(run, argv);
    ug_arena_free(&arena);
    return finished ? 0 : 1;
}
