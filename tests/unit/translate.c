#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/unit/glsl.h"

#include <stdlib.h>
#include <string.h>

typedef ug_backend_result translator(const ug_translation *translation);

/* Binding 0 is taken in three sets. */
static const char vertex_source[] =
    "#version 450\n"
    "layout(set = 0, binding = 0) uniform Frame { mat4 projection; int count; } frame;\n"
    "layout(set = 2, binding = 0) uniform Object { mat4 model; } object;\n"
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 3) in vec2 coordinates;\n"
    "layout(location = 0) out vec2 uv;\n"
    "invariant gl_Position;\n"
    "void main() {\n"
    "    uv = coordinates * float(gl_InstanceIndex);\n"
    "    gl_Position = frame.projection * (object.model * position);\n"
    "}\n";

static const char fragment_source[] =
    "#version 450\n"
    "layout(set = 0, binding = 0) uniform Frame { mat4 projection; int count; } frame;\n"
    "layout(set = 1, binding = 0) uniform Material { vec4 tint; } material;\n"
    "layout(set = 0, binding = 1) uniform sampler2DShadow shadow;\n"
    "layout(set = 1, binding = 1) uniform sampler2D albedo;\n"
    "layout(location = 0) in vec2 uv;\n"
    "layout(location = 0) out vec4 color;\n"
    "void main() {\n"
    "    color = texture(albedo, uv) * material.tint * texture(shadow, vec3(uv, frame.count));\n"
    "}\n";

static char *translate(translator *target, uint32_t version, glslang_stage_t stage) {
    static const ug_slot slots[] = {{0, 0, 0}, {1, 0, 1}, {2, 0, 2}, {0, 1, 7}, {1, 1, 4}};
    static const ug_semantic semantics[] = {{0, "POSITION"}, {3, "TEXCOORD0"}};
    const char *source = stage == GLSLANG_STAGE_VERTEX ? vertex_source : fragment_source;
    ug_backend_result result =
        target(&(ug_translation){compile_glsl(stage, source), version, slots, 5, semantics, 2});
    if (!result.ok)
        fail_msg("%s", result.text);
    return result.text;
}

static void assert_holds(const char *text, const char *part) {
    if (!text || !strstr(text, part))
        fail_msg("no '%s' in:\n%s", part, text);
}

static void assert_valid(ug_backend_result result) {
    if (!result.ok)
        fail_msg("%s", result.text);
    free(result.text);
}

static void assert_refused(ug_backend_result result, const char *reason) {
    assert_false(result.ok);
    assert_holds(result.text, reason);
    free(result.text);
}

static void every_version_compiles_and_links(void **state) {
    (void)state;
    static const struct {
        translator *target;
        uint32_t version;
        const char *mark;
    } cases[] = {
        {ug_translate_glsl, 330, "#version 330\n"},
        {ug_translate_glsl, 410, "#version 410\n"},
        {ug_translate_glsl, 460, "#version 460\n"},
        {ug_translate_essl, 300, "#version 300 es"},
        {ug_translate_essl, 310, "#version 310 es"},
        {ug_translate_essl, 320, "#version 320 es"},
        {ug_translate_hlsl, 50, "register(b1)"},
        {ug_translate_hlsl, 51, "register(b1, space0)"},
        {ug_translate_hlsl, 66, "register(b1, space0)"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *vertex = translate(cases[i].target, cases[i].version, GLSLANG_STAGE_VERTEX);
        char *fragment = translate(cases[i].target, cases[i].version, GLSLANG_STAGE_FRAGMENT);
        assert_holds(fragment, cases[i].mark);
        assert_valid(cases[i].target == ug_translate_hlsl ? ug_validate_hlsl(vertex, fragment)
                                                          : ug_validate_glsl(vertex, fragment));
        free(vertex);
        free(fragment);
    }
}

static void glsl_330_needs_no_extension_or_extra_uniform(void **state) {
    (void)state;
    char *text = translate(ug_translate_glsl, 330, GLSLANG_STAGE_VERTEX);
    assert_null(strstr(text, "#extension"));
    assert_null(strstr(text, "binding"));
    assert_null(strstr(text, "BaseInstance"));
    free(text);
}

static void newer_glsl_binds_to_the_slots(void **state) {
    (void)state;
    char *text = translate(ug_translate_glsl, 420, GLSLANG_STAGE_FRAGMENT);
    assert_holds(text, "binding = 1, std140) uniform Material");
    assert_holds(text, "binding = 4) uniform sampler2D albedo");
    free(text);
    text = translate(ug_translate_essl, 310, GLSLANG_STAGE_FRAGMENT);
    assert_holds(text, "binding = 7) uniform highp sampler2DShadow shadow");
    free(text);
}

static void essl_is_highp_throughout(void **state) {
    (void)state;
    char *text = translate(ug_translate_essl, 300, GLSLANG_STAGE_FRAGMENT);
    assert_holds(text, "precision highp float;");
    assert_holds(text, "precision highp int;");
    assert_holds(text, "highp sampler2D albedo");
    assert_holds(text, "highp sampler2DShadow shadow");
    free(text);
}

static void hlsl_takes_registers_and_semantics_from_the_tables(void **state) {
    (void)state;
    char *text = translate(ug_translate_hlsl, 50, GLSLANG_STAGE_FRAGMENT);
    assert_holds(text, "Frame : register(b0)");
    assert_holds(text, "Material : register(b1)");
    assert_holds(text, "albedo : register(t4)");
    assert_holds(text, "albedo_sampler : register(s4)");
    assert_holds(text, "shadow : register(t7)");
    assert_holds(text, "shadow_sampler : register(s7)");
    free(text);
    text = translate(ug_translate_hlsl, 50, GLSLANG_STAGE_VERTEX);
    assert_holds(text, "Object : register(b2)");
    assert_holds(text, "position : POSITION;");
    assert_holds(text, "coordinates : TEXCOORD0;");
    assert_null(strstr(text, "gl_Position.y"));
    assert_null(strstr(text, "gl_Position.z"));
    free(text);
}

static void metal_takes_indices_from_the_table(void **state) {
    (void)state;
    for (uint32_t version = 210; version <= 300; version += 90) {
        char *text = translate(ug_translate_msl, version, GLSLANG_STAGE_FRAGMENT);
        assert_holds(text, "frame [[buffer(0)]]");
        assert_holds(text, "material [[buffer(1)]]");
        assert_holds(text, "albedo [[texture(4)]]");
        assert_holds(text, "albedoSmplr [[sampler(4)]]");
        assert_holds(text, "shadow [[texture(7)]]");
        free(text);
        text = translate(ug_translate_msl, version, GLSLANG_STAGE_VERTEX);
        assert_holds(text, "object [[buffer(2)]]");
        assert_holds(text, "[[position, invariant]]");
        free(text);
    }
}

static void what_a_version_lacks_is_reported(void **state) {
    (void)state;
    ug_spirv spirv = compile_glsl(GLSLANG_STAGE_VERTEX, vertex_source);
    assert_refused(ug_translate_msl(&(ug_translation){.spirv = spirv, .version = 200}), "2.1");
}

static void invalid_spirv_is_reported(void **state) {
    (void)state;
    ug_spirv spirv = compile_glsl(GLSLANG_STAGE_FRAGMENT, fragment_source);
    assert_valid(ug_validate_spirv(spirv));
    spirv.count--;
    assert_refused(ug_validate_spirv(spirv), "OpFunctionEnd");
    spirv.count = 2;
    assert_refused(ug_validate_spirv(spirv), "header");
}

static void a_pair_that_does_not_link_is_reported(void **state) {
    (void)state;
    const char *vertex = "#version 300 es\nuniform highp float k; out vec2 uv;\n"
                         "void main() { uv = vec2(k); gl_Position = vec4(k); }\n";
    assert_valid(ug_validate_glsl(vertex, NULL));
    assert_refused(ug_validate_glsl(vertex, "#version 300 es\nin highp vec3 uv; out lowp vec3 c;\n"
                                            "void main() { c = uv; }\n"),
                   "Types must match");
    assert_refused(ug_validate_glsl(vertex, "#version 300 es\nuniform mediump float k;\n"
                                            "out lowp float c; void main() { c = k; }\n"),
                   "Precision");
}

static void text_that_does_not_compile_is_reported(void **state) {
    (void)state;
    assert_refused(ug_validate_glsl("#version 330\nvoid main() { missing = 1; }\n", NULL),
                   "missing");
    assert_refused(ug_validate_hlsl("float4 main() : SV_Position { return missing; }\n", NULL),
                   "missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_compiles_and_links),
        cmocka_unit_test(glsl_330_needs_no_extension_or_extra_uniform),
        cmocka_unit_test(newer_glsl_binds_to_the_slots),
        cmocka_unit_test(essl_is_highp_throughout),
        cmocka_unit_test(hlsl_takes_registers_and_semantics_from_the_tables),
        cmocka_unit_test(metal_takes_indices_from_the_table),
        cmocka_unit_test(what_a_version_lacks_is_reported),
        cmocka_unit_test(invalid_spirv_is_reported),
        cmocka_unit_test(a_pair_that_does_not_link_is_reported),
        cmocka_unit_test(text_that_does_not_compile_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
