/* The build makes the German locale in the folder that LOCPATH names. */
#include "tests/unit/scratch.h"

#include <locale.h>

#include "compiler/driver/driver.h"
#include "compiler/pack/pack.h"
#include "compiler/pack/reflection.h"

/* In ISO 8859-1, German has a decimal comma, sorts 'a' before 'B' and has a capital of \xe4. */
static const char source[] =
    "assert(tostring(1.5) .. 2.5 .. ('%g'):format(3.5) == '1.52.53.5')\n"
    "assert(tonumber('1,5') == nil and tonumber('1.5') == 3 / 2)\n"
    "assert('B' < 'a' and ('\\xe4'):upper() == '\\xe4' and ('\\xc4'):lower() == '\\xc4')\n"
    "local gain = param.float('gain', 0.1, { min = 0.05, max = 2.5 })\n"
    "local x = sin(mesh.uv.x * gain + 0.1) * (option('wet') and 1.17549435e-38 or 16777215.0)\n"
    "local list = {}\n"
    "for i = 1, 8 do\n"
    "  list[i] = material { name = 'm' .. i, tags = { friction = 0.25 },\n"
    "    surface = { base_color = vec3(x, sin(x) * (i / 3), cos(x) * 3.4e38) } }\n"
    "end\n"
    "return list";

typedef struct outputs {
    ug_compile_result result;
    ug_bytes pack;
    const char *reflection;
} outputs;

static void serialise(void *context) {
    outputs *made = context;
    const ug_compiled_list *materials = &made->result.materials;
    made->pack = ug_write_pack(&scratch, materials->items, materials->count);
    made->reflection = ug_reflection_json(&scratch, materials->items);
}

static void compile_in(const char *locale, outputs *made) {
    assert_non_null(setlocale(LC_ALL, locale));
    const ug_compile_options options = {.print_ir = true, .jobs = ug_jobs_start(4)};
    bool compiled = ug_compile_file(scratch_path("a.lua"), (ug_bytes){source, strlen(source)},
                                    &options, &made->result);
    ug_jobs_stop(options.jobs);
    if (!compiled)
        fail_msg("%s", made->result.diagnostics.list.items[0].message);
    assert_true(ug_guard(serialise, made));
    ug_arena_adopt(&scratch, &made->result.arena);
}

TEST(a_german_host_gets_the_same_bytes_and_keeps_its_locale) {
    outputs plain, german;
    compile_in("C", &plain);
    compile_in("de_DE", &german);
    assert_string_equal(ug_format_string(&scratch, "%.1f", 1.5), "1,5");
    assert_int_equal(plain.pack.size, german.pack.size);
    assert_memory_equal(plain.pack.data, german.pack.data, plain.pack.size);
    assert_string_equal(plain.reflection, german.reflection);
    assert_string_equal(plain.result.ir, german.result.ir);
}

static bool has_literal(const ug_compiled *material, ug_target target, float value) {
    for (uint32_t i = 0; i < material->variants.count; i++) {
        for (int stage = 0; stage < UG_STAGE_COUNT; stage++) {
            char *at = (char *)material->variants.items[i].code[target][stage].data;
            while (at && (at = strpbrk(at, "0123456789")))
                if (strtof(at, &at) == value)
                    return true;
        }
    }
    return false;
}

TEST(literals_read_back_as_the_same_float) {
    static const float literals[] = {0.1F, 1.17549435e-38F, 16777215.0F, 1.0F / 3, 3.4e38F};
    outputs german;
    compile_in("de_DE", &german);
    assert_non_null(setlocale(LC_ALL, "C"));
    for (ug_target target = UG_TARGET_GLSL; target <= UG_TARGET_MSL; target++)
        for (size_t i = 0; i < UG_COUNT(literals); i++)
            if (!has_literal(german.result.materials.items, target, literals[i]))
                fail_msg("target %d lacks %.9g", target, literals[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_german_host_gets_the_same_bytes_and_keeps_its_locale),
        SCRATCH_TEST(literals_read_back_as_the_same_float),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
