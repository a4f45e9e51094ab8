/* The check of Metal's attributes passes emitted text, and refuses each kind of mistake in it. */
#include "compiler/driver/driver.h"
#include "compiler/pack/pack.h"
#include "tests/conformance/hosts/metal_text.h"
#include "tests/unit/scratch.h"

static const char source[] =
    "local image = texture('image', { space = 'srgb' })\n"
    "return material { surface = { base_color = image:sample().rgb * param.float('gain', 1) } }";

static ug_pack pack;
static ug_material material;
static ug_variant emitted;

static int build(void **state) {
    (void)state;
    ug_compile_result result;
    bool built = ug_compile_file("plain.lua", (ug_bytes){source, strlen(source)},
                                 &(ug_compile_options){.targets = 1U << UG_TARGET_MSL}, &result);
    ug_bytes bytes = ug_write_pack(&scratch, result.materials.items, result.materials.count);
    ug_arena_free(&result.arena);
    return !built || ug_pack_open(&pack, bytes.data, bytes.size) != UG_OK ||
           ug_pack_material(&pack, 0, &material) != UG_OK ||
           ug_material_variant(&material, &(ug_variant_desc){.target = UG_TARGET_MSL}, &emitted) !=
               UG_OK;
}

static void expect_refusal(bool in_vertex, const char *right, const char *wrong) {
    ug_variant altered = emitted;
    ug_shader *shader = in_vertex ? &altered.vertex : &altered.fragment;
    const char *code = shader->code;
    const char *at = strstr(code, right);
    assert_non_null(at);
    shader->code =
        ug_format_string(&scratch, "%.*s%s%s", (int)(at - code), code, wrong, at + strlen(right));
    if (!metal_check_text(&scratch, &material, &altered))
        fail_msg("'%s' passes in place of '%s'", wrong, right);
}

TEST(emitted_text_agrees_with_reflection) {
    assert_null(metal_check_text(&scratch, &material, &emitted));
}

TEST(a_wrong_index_is_refused) {
    expect_refusal(true, "buffer(0)", "buffer(2)");
    expect_refusal(true, "attribute(3)", "attribute(4)");
    expect_refusal(false, "texture(0)", "texture(1)");
    expect_refusal(false, "sampler(0)", "sampler(1)");
    expect_refusal(false, "locn0", "locn9");
}

TEST(a_wrong_type_or_address_space_is_refused) {
    expect_refusal(true, "constant block_frame", "device block_frame");
    expect_refusal(true, "float2 a_uv", "float3 a_uv");
    expect_refusal(false, "texture2d<", "depth2d<");
}

TEST(a_wrong_attribute_or_stage_is_refused) {
    expect_refusal(true, "position, invariant", "position");
    expect_refusal(true, "vertex main0", "kernel main0");
    expect_refusal(false, "color(0)", "depth(any)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(emitted_text_agrees_with_reflection),
        cmocka_unit_test(a_wrong_index_is_refused),
        cmocka_unit_test(a_wrong_type_or_address_space_is_refused),
        cmocka_unit_test(a_wrong_attribute_or_stage_is_refused),
    };
    int failed = cmocka_run_group_tests(tests, build, NULL);
    ug_arena_free(&scratch);
    return failed;
}
