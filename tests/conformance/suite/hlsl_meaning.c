/* HLSL as input must compute what Direct3D does. Each line of cases.txt is an expression or a
 * function's body, and its value. The Direct3D host also draws the source itself, which holds those
 * values to FXC; every host draws our translation. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/support/buffer.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"
#include "tests/conformance/suite/suite.h"

#define FOLDER FIXTURES "/direct3d"

typedef struct hlsl_case {
    const char *code;
    double expected[4];
} hlsl_case;

typedef UG_ARRAY(hlsl_case) hlsl_cases;

static const char *read_text(const char *path) {
    ug_bytes file;
    assert_null(ug_read_file(&memory, path, 1 << 20, &file));
    return file.data;
}

/* WGSL is written from the IR, which has neither the bits of floats nor loops with no bound. It
 * leaves the angle of a y of 0 open, and for -0 SwiftShader's is half a turn out. */
static bool applies(const char *code) {
    static const char *const lacking[] = {"asuint",  "asint",       "asfloat",
                                          "frexp",   "f32tof16",    "f16tof32",
                                          "n < v.y", "n - 6 * g.x", "atan2(-f.z"};
    for (size_t i = 0; i < UG_COUNT(lacking); i++)
        if (host_under_test.target == UG_TARGET_WGSL && strstr(code, lacking[i]))
            return false;
    return true;
}

/* Those under a heading. */
static hlsl_cases read_cases(const char *heading) {
    hlsl_cases cases = {0};
    const char *line = strstr(read_text(FOLDER "/cases.txt"), heading);
    assert_non_null(line);
    for (line += strlen(heading); *line && *line != '\n'; line += strcspn(line, "\n") + 1) {
        char *end = strstr(line, " => ");
        hlsl_case read = {.code = ug_copy(&memory, line, (size_t)(end - line))};
        end += strlen(" =>");
        for (int i = 0; i < 4; i++)
            read.expected[i] = strtod(end, &end);
        if (applies(read.code))
            UG_PUSH(&memory, &cases, read);
    }
    assert_true(cases.count > 0);
    return cases;
}

/* Column n of the picture shows case n. */
static const char *write_shader(hlsl_cases cases, bool is_constant) {
    ug_buffer text = {.arena = &memory};
    ug_buffer_print(&text, "%s%s", is_constant ? "#define CONSTANT\n" : "",
                    read_text(FOLDER "/operands.hlsl"));
    for (uint32_t i = 0; i < cases.count; i++) {
        bool is_body = strchr(cases.items[i].code, ';');
        ug_buffer_print(&text, "float4 case%u() { %s%s%s }\n", i, is_body ? "" : "return ",
                        cases.items[i].code, is_body ? "" : ";");
    }
    ug_buffer_print(&text, "float4 place(float3 at : POSITION) : SV_Position {\n"
                           "    return float4(at.xy, 0.5, 1);\n}\n"
                           "float4 main(float4 at : SV_Position) : SV_Target {\n"
                           "    float4 result = 0;\n");
    for (uint32_t i = 0; i < cases.count; i++)
        ug_buffer_print(&text, "    if ((int)at.x == %u) result = case%u();\n", i, i);
    ug_buffer_print(&text, "    return result;\n}\n");
    return text.data;
}

static const ug_pack *build_shader(const char *source) {
    const char *folder = ug_format_string(&memory, SCRATCH_FOLDER "/hlsl-%s", host_under_test.name);
    assert_null(ug_write_file(ug_format_string(&memory, "%s/cases.hlsl", folder),
                              (ug_bytes){source, strlen(source)}));
    return build_pack(ug_format_string(&memory, "%s/cases.lua", folder),
                      "return shader { cull = 'none', fragment = 'cases.hlsl',\n"
                      "  vertex = { file = 'cases.hlsl', entry = 'place' } }");
}

static uint32_t count_wrong(hlsl_cases cases, const picture *image, const char *how) {
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < cases.count; i++) {
        const float *drawn = image->color + (size_t)i * 4;
        bool is_right = true;
        for (int j = 0; j < 4; j++) {
            double expected = cases.items[i].expected[j];
            double tolerance = expected == trunc(expected) ? 2e-6 : 2e-4;
            is_right &= fabs(drawn[j] - expected) <= 1e-4 + tolerance * fabs(expected);
        }
        if (!is_right)
            print_error("%s: %s => %.7g %.7g %.7g %.7g\n", how, cases.items[i].code, drawn[0],
                        drawn[1], drawn[2], drawn[3]);
        wrong += !is_right;
    }
    return wrong;
}

static bool is_direct3d(void) {
    return strcmp(host_under_test.name, "direct3d") == 0;
}

static void expect_cases(const char *heading, bool draws_source) {
    /* The stand-in for Metal has only the functions and conversions that materials use. */
    if (host_under_test.target == UG_TARGET_MSL &&
        strstr("# Conversions\n# Assignments\n# Matrices\n# Intrinsics\n# Intrinsics on bits\n",
               heading))
        skip();
    hlsl_cases cases = read_cases(heading);
    uint32_t wrong = 0;
    for (int is_constant = 0; is_constant < 2; is_constant++) {
        const char *source = write_shader(cases, is_constant);
        ug_material material;
        assert_int_equal(ug_pack_material(build_shader(source), 0, &material), UG_OK);
        scene view = flat_scene(&material, make_square());
        view.width = cases.count;
        view.height = 2;
        host_draw made = prepare(&view);
        picture image = submit(&view, &made, 1);
        wrong += count_wrong(cases, &image, is_constant ? "folded" : "translated");
        if (!is_direct3d() || !draws_source || is_constant)
            continue;
        ug_block block;
        assert_int_equal(ug_material_block(&material, material.parameter_block, &block), UG_OK);
        source = ug_format_string(&memory, "#define SLOT b%u\n%s", block.binding.slot, source);
        made.variant.fragment.code = source;
        made.variant.fragment.size = (uint32_t)strlen(source);
        image = submit(&view, &made, 1);
        wrong += count_wrong(cases, &image, "source");
    }
    assert_int_equal(wrong, 0);
}

#define CASES(name, heading, draws_source) \
    BEHAVIOUR(name) { \
        expect_cases("# " heading "\n", draws_source); \
    }

CASES(hlsl_arithmetic_is_direct3ds, "Arithmetic", true)
CASES(hlsl_operators_on_bits_are_direct3ds, "Bits", true)
CASES(hlsl_comparisons_and_logic_are_direct3ds, "Comparisons and logic", true)
CASES(hlsl_conversions_are_direct3ds, "Conversions", true)
CASES(hlsl_assignments_are_direct3ds, "Assignments", true)
CASES(hlsl_matrices_are_direct3ds, "Matrices", true)
CASES(hlsl_intrinsics_are_direct3ds, "Intrinsics", true)
CASES(hlsl_intrinsics_on_bits_are_direct3ds, "Intrinsics on bits", true)
CASES(hlsl_functions_and_statements_are_direct3ds, "Functions and statements", true)
CASES(hlsl_follows_the_specification_past_wine, "From the specification, where Wine falls short",
      false)
CASES(hlsl_has_what_only_dxc_takes, "What DXC takes and FXC does not", false)

static picture draw_pixels(const char *name) {
    ug_material material;
    assert_int_equal(ug_pack_find(build_pack(FOLDER "/pixels.lua", NULL), name, &material), UG_OK);
    scene view = flat_scene(&material, make_square());
    set_texel(&view, "depths", grey(0.5));
    return draw(&view);
}

BEHAVIOUR(hlsl_position_has_the_clip_w) {
    picture alone = draw_pixels("clip_w"), inside = draw_pixels("clip_w_in_struct");
    expect_pixel(&alone, 0, grey(4), 1e-5);
    expect_pixel(&inside, 0, grey(4), 1e-5);
}

/* Even columns stay, but for column 4. The other half of each one's quad is discarded. */
BEHAVIOUR(hlsl_derivatives_outlive_a_discard) {
    picture image = draw_pixels("slope");
    assert_int_equal(count_drawn(&image), (image.width / 2 - 1) * image.height);
    expect_pixel(&image, 0, grey(1.5 * 1.5 - 0.5 * 0.5), 1e-5);
    expect_pixel(&image, 2, grey(3.5 * 3.5 - 2.5 * 2.5), 1e-5);
}

/* A depth of 0.5 passes the reference 0.25, and fails 0.75. */
BEHAVIOUR(hlsl_gathers_comparisons_with_no_offset) {
    picture image = draw_pixels("gather");
    expect_pixel(&image, 0, grey(1), 1e-5);
}

int test_hlsl_meaning(void) {
    const struct CMUnitTest tests[] = {
        TEST(hlsl_arithmetic_is_direct3ds),
        TEST(hlsl_operators_on_bits_are_direct3ds),
        TEST(hlsl_comparisons_and_logic_are_direct3ds),
        TEST(hlsl_conversions_are_direct3ds),
        TEST(hlsl_assignments_are_direct3ds),
        TEST(hlsl_matrices_are_direct3ds),
        TEST(hlsl_intrinsics_are_direct3ds),
        TEST(hlsl_intrinsics_on_bits_are_direct3ds),
        TEST(hlsl_functions_and_statements_are_direct3ds),
        TEST(hlsl_follows_the_specification_past_wine),
        TEST(hlsl_has_what_only_dxc_takes),
        TEST(hlsl_position_has_the_clip_w),
        TEST(hlsl_derivatives_outlive_a_discard),
        TEST(hlsl_gathers_comparisons_with_no_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
