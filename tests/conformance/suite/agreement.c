/* Every variant of every example and fixture, drawn by the host and by the evaluator. */
#include <spirv/unified1/spirv.h>

#include "compiler/build/inputs.h"
#include "compiler/preview/subject.h"
#include "tests/conformance/suite/suite.h"

/* docs/internals/testing.md explains these. */
#define COLOR_TOLERANCE 0.01
#define DEPTH_TOLERANCE 1e-4
#define MOST_ON_EDGES 0.02 /* Of the drawn pixels. */
#define LEAST_DRAWN 0.02   /* Of the picture. */

/* ---- The evaluator's picture ----------------------------------------------------------------- */

/* The evaluator draws the source as it stands, so that it also checks the optimiser. */
static ug_subject load_subject(const char *path, const char *name) {
    ug_diagnostics diagnostics = {.arena = &memory};
    ug_strings files = {0};
    const ug_compile_options options = {.unoptimized = true};
    ug_unit *unit = ug_load_unit(&memory, path, (ug_bytes){0}, &options, &files, &diagnostics);
    assert_non_null(unit);
    unit->preshader = false;
    ug_subject subject;
    const ug_source_material *material = ug_find_material(unit, name, &diagnostics);
    assert_true(material && ug_open_subject(&memory, unit, material, &subject, &diagnostics));
    return subject;
}

static uint32_t halved(uint32_t size, uint32_t mip) {
    return size >> mip ? size >> mip : 1;
}

static const ug_texels *as_texels(const host_texture *texture, ug_texture_kind kind) {
    ug_texels *texels = UG_NEW(&memory, ug_texels, 1);
    *texels = (ug_texels){.kind = kind, .mip_count = texture->mip_count};
    for (uint32_t i = 0; i < texture->mip_count; i++)
        texels->mips[i] = (ug_mip){halved(texture->width, i), halved(texture->height, i),
                                   halved(texture->depth, kind == UG_TEXTURE_3D ? i : 0),
                                   (float *)texture->mips[i]};
    return texels;
}

static const float *as_stream(const host_draw *draw, const ug_attribute *attribute,
                              const void *words) {
    uint32_t rows = ug_rows(ug_attribute_type(attribute));
    uint32_t count = rows * (attribute->per_instance ? draw->instance_count : draw->vertex_count);
    float *stream = UG_NEW(&memory, float, count);
    for (uint32_t i = 0; i < count; i++)
        memcpy(&stream[i], (const uint32_t *)words + i / rows * 4 + i % rows, sizeof *stream);
    return stream;
}

/* Everything is bound, since the optimised variant may read less than the source does. */
static ug_bindings bind_all(const scene *view, const ug_layout *layout, ug_variant variant) {
    variant.blocks = (1ULL << layout->blocks.count) - 1;
    variant.textures = (1ULL << layout->textures.count) - 1;
    variant.attributes = (1ULL << layout->attributes.count) - 1;
    host_draw all = prepare_variant(view, variant);
    ug_bindings bindings = {.layout = layout};
    for (uint32_t i = 0; i < layout->blocks.count; i++)
        bindings.blocks[i] = all.blocks[i];
    for (uint32_t i = 0; i < layout->textures.count; i++)
        bindings.textures[i] = as_texels(&all.textures[i], layout->textures.items[i].texture.kind);
    for (uint32_t i = 0; i < layout->attributes.count; i++)
        bindings.attributes[i] = as_stream(&all, &layout->attributes.items[i], all.attributes[i]);
    return bindings;
}

static picture evaluate(const scene *view, const ug_subject *subject, const host_draw *draw,
                        float mip_bias) {
    const host *api = &host_under_test;
    ug_convention convention = {.negative_depth = !api->clip_depth_from_zero,
                                .y_up = api->first_row_is_bottom,
                                .flips_rows = api->clip_y_down == api->first_row_is_bottom};
    ug_diagnostics diagnostics = {.arena = &memory};
    ug_drawable_desc desc = {.tier = draw->variant.tier_index,
                             .options = draw->variant.options,
                             .pass = draw->variant.pass_index};
    ug_drawable drawable;
    assert_true(ug_make_drawable(&memory, subject, desc, &drawable, &diagnostics));
    ug_bindings bindings = bind_all(view, subject->layout, draw->variant);
    bindings.mip_bias = mip_bias;
    ug_mesh counts = {draw->vertex_count, draw->index_count, draw->instance_count,
                      .indices = draw->indices};
    picture image = blank_picture(view);
    uint32_t width = image.width;
    ug_canvas canvas = ug_make_canvas(&memory, width, image.height, image.clear, convention);
    canvas.coarseness = api->coarseness;
    ug_draw(&(ug_draw_desc){&drawable.program, drawable.state, &bindings, &counts,
                            .convention = convention},
            &canvas);
    for (uint32_t y = 0; y < image.height; y++) {
        uint32_t row = convention.y_up ? image.height - 1 - y : y;
        memcpy(image.color + y * width * 4, canvas.colors[0] + row * width * 4,
               width * sizeof(float[4]));
        memcpy(image.depth + y * width, canvas.depth + row * width, width * sizeof(float));
    }
    return image;
}

picture evaluate_file(const char *path, const scene *view) {
    ug_subject subject = load_subject(path, view->material->name);
    host_draw one = prepare(view);
    return evaluate(view, &subject, &one, 0);
}

/* ---- Comparing ------------------------------------------------------------------------------- */

/* Every API lets a GPU estimate the mip. Moves each expected value towards the actual one, as far
 * as the evaluator's goes with the mip a quarter higher or lower. */
static void allow_for_mips(const scene *view, const ug_subject *subject, const host_draw *draw,
                           const picture *actual, const picture *expected) {
    picture sharper = evaluate(view, subject, draw, -0.25F);
    picture softer = evaluate(view, subject, draw, 0.25F);
    for (uint32_t i = 0; i < expected->width * expected->height * 4; i++) {
        if (sharper.depth[i / 4] != expected->depth[i / 4] ||
            softer.depth[i / 4] != expected->depth[i / 4])
            continue;
        float low = fminf(expected->color[i], fminf(sharper.color[i], softer.color[i]));
        float high = fmaxf(expected->color[i], fmaxf(sharper.color[i], softer.color[i]));
        expected->color[i] = fminf(fmaxf(actual->color[i], low), high);
    }
}

/* In tolerances. */
static double apart(const picture *a, uint32_t in_a, const picture *b, uint32_t in_b) {
    double alpha = difference(grey(a->color[in_a * 4 + 3]), grey(b->color[in_b * 4 + 3]));
    double depth = difference(grey(a->depth[in_a]), grey(b->depth[in_b]));
    double color = fmax(difference(color_at(a, in_a), color_at(b, in_b)), alpha);
    return fmax(color / COLOR_TOLERANCE, depth / DEPTH_TOLERANCE);
}

/* The largest step from a pixel to one of its eight neighbours. */
static double step_at(const picture *image, uint32_t pixel) {
    double largest = 0;
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t x = pixel % image->width + i % 3 - 1;
        uint32_t y = pixel / image->width + i / 3 - 1;
        if (x < image->width && y < image->height)
            largest = fmax(largest, apart(image, y * image->width + x, image, pixel));
    }
    return largest;
}

/* Null if the pictures agree. Rounding may put a pixel on the other side of a silhouette, a cutoff
 * or a step in the shading, so a few may differ, but only where the evaluator's picture has a step
 * of at least half of that difference. */
static const char *disagreement(const picture *actual, const picture *expected) {
    uint32_t count = expected->width * expected->height;
    uint32_t drawn = count_drawn(expected);
    if (drawn < LEAST_DRAWN * count)
        return "the picture is as good as empty";
    uint32_t on_edges = 0;
    for (uint32_t i = 0; i < count; i++) {
        double error = apart(actual, i, expected, i);
        if (error <= 1)
            continue;
        if (isinf(error) || error > 2 * step_at(expected, i))
            return ug_format_string(
                &memory, "pixel (%u, %u) is (%g, %g, %g) at depth %g, not (%g, %g, %g) at %g",
                i % actual->width, i / actual->width, XYZ(color_at(actual, i)), actual->depth[i],
                XYZ(color_at(expected, i)), expected->depth[i]);
        on_edges++;
    }
    return on_edges > MOST_ON_EDGES * drawn
               ? ug_format_string(&memory, "%u of %u pixels differ", on_edges, drawn)
               : NULL;
}

static bool is_instanced(const ug_material *material, const ug_variant *variant) {
    ug_attribute attribute;
    for (uint32_t i = 0; ug_material_attribute(material, i, &attribute) == UG_OK; i++)
        if (variant->attributes >> i & 1 && attribute.per_instance && !attribute.is_parameter)
            return true;
    return false;
}

/* Nothing in it is symmetric, and no value is neutral. */
static scene varied_scene(const ug_material *material, const ug_variant *variant) {
    scene view = deep_scene(material, make_pebble());
    view.model = product(product(translation(VECTOR(0.2, -0.1, 0)), rotation(0.4, 0.7)),
                         scaling(VECTOR(1.3, 0.9, 1.1)));
    if (material->domain != UG_DOMAIN_SURFACE) {
        view = flat_scene(material, make_square());
        view.width = 64;
        view.height = 48;
    }
    for (int i = 0; i < 2 && is_instanced(material, variant); i++)
        UG_PUSH(&memory, &view.instances,
                product(translation(VECTOR(i - 0.6, 0.2 * i, 0)),
                        product(view.model, scaling(grey(0.8 - 0.3 * i)))));
    view.varied = true;
    return view;
}

static bool agrees(const ug_material *material, const ug_subject *subject, uint32_t index) {
    ug_variant variant;
    assert_int_equal(ug_material_variant_at(material, index, host_under_test.target, &variant),
                     UG_OK);
    scene view = varied_scene(material, &variant);
    host_draw one = prepare_variant(&view, variant);
    picture actual = submit(&view, &one, 1);
    picture expected = evaluate(&view, subject, &one, 0);
    if (disagreement(&actual, &expected))
        allow_for_mips(&view, subject, &one, &actual, &expected);
    const char *name = ug_format_string(&memory, "%s.%s.%s.%u", material->name, variant.tier,
                                        variant.pass, variant.options);
    const char *problem = disagreement(&actual, &expected);
    save_picture(&actual, "variants/%s", name);
    if (problem) {
        save_picture(&expected, "variants/%s.expected", name);
        print_error("%s: %s\n", name, problem);
    }
    return !problem;
}

static void expect_agreement(const char *folder) {
    ug_arena names = {0};
    ug_strings files = ug_find_inputs(&names, &(ug_strings){&folder, 1, 1}, NULL).files;
    uint32_t drawn = 0, failed = 0;
    for (uint32_t i = 0; i < files.count; i++) {
        if (strstr(files.items[i], "/fixtures/effects/")) /* Not all of these import. */
            continue;
        const ug_pack *pack = build_pack(files.items[i], NULL);
        ug_material material;
        for (uint32_t m = 0; ug_pack_material(pack, m, &material) == UG_OK; m++) {
            ug_subject subject = load_subject(files.items[i], material.name);
            for (uint32_t v = 0; v < material.variant_count; v++, drawn++)
                failed += !agrees(&material, &subject, v);
        }
        ug_arena_free(&memory);
    }
    ug_arena_free(&names);
    print_message("%u variants compared\n", drawn);
    assert_true(drawn > 0);
    assert_int_equal(failed, 0);
}

BEHAVIOUR(every_variant_of_every_example_agrees_with_the_evaluator) {
    expect_agreement(SOURCE_FOLDER "/examples");
}

BEHAVIOUR(every_variant_of_every_fixture_agrees_with_the_evaluator) {
    expect_agreement(FIXTURES);
}

BEHAVIOUR(two_empty_pictures_do_not_agree) {
    scene away = deep_scene(build_keys("name = 'test'"), make_pebble());
    away.model = translation(VECTOR(100, 0, 0));
    picture empty = draw(&away);
    assert_non_null(disagreement(&empty, &empty));
}

/* ---- Planted faults -------------------------------------------------------------------------- */

typedef enum fault { TRANSPOSED_MATRIX, SHIFTED_OFFSET, TRUNCATED_MODULO, FAULT_COUNT } fault;

static void plant_in_text(ug_shader *shader, fault planted) {
    static const char *const glsl[FAULT_COUNT][2] = {
        {"mat3 m_turn;", "layout(row_major) mat3 m_turn;"},
        {"float m_lift;", "float stray; float m_lift;"},
        {"void main", "#define mod(x, y) ((x) - (y) * trunc((x) / (y)))\nvoid main"}};
    static const char *const hlsl[FAULT_COUNT][2] = {
        {"row_major float3x3", "column_major float3x3"},
        {"lift : packoffset(c3)", "lift : packoffset(c3.y)"},
        {"floor(", "trunc("}};
    static const char *const msl[FAULT_COUNT][2] = {
        {"u_material.m_turn", "transpose(u_material.m_turn)"},
        {"float m_lift;", "float stray; float m_lift;"},
        {"floor(", "trunc("}};
    static const char *const wgsl[FAULT_COUNT][2] = {
        {"u_material.m_turn", "transpose(u_material.m_turn)"},
        {"m_lift: f32,", "stray: f32, m_lift: f32,"},
        {"floor(", "trunc("}};
    ug_target target = host_under_test.target;
    const char *const *edit = (target == UG_TARGET_HLSL   ? hlsl
                               : target == UG_TARGET_MSL  ? msl
                               : target == UG_TARGET_WGSL ? wgsl
                                                          : glsl)[planted];
    ug_buffer text = {.arena = &memory};
    const char *rest = shader->code;
    for (const char *found; (found = strstr(rest, edit[0])); rest = found + strlen(edit[0]))
        ug_buffer_print(&text, "%.*s%s", (int)(found - rest), rest, edit[1]);
    ug_buffer_print(&text, "%s", rest);
    shader->code = text.data;
    shader->size = text.size;
}

static void plant_in_spirv(ug_shader *shader, fault planted) {
    uint32_t *words = ug_copy(&memory, shader->code, shader->size);
    shader->code = words;
    uint32_t block = 0;
    for (uint32_t *at = words + 5; at < words + shader->size / 4; at += *at >> 16) {
        SpvOp op = *at & 0xffff;
        if (op == SpvOpMemberName && strcmp((const char *)(at + 3), "m_lift") == 0)
            block = at[1];
        bool in_block = op == SpvOpMemberDecorate && at[1] == block;
        if (planted == TRANSPOSED_MATRIX && in_block && at[3] == SpvDecorationColMajor)
            at[3] = SpvDecorationRowMajor;
        if (planted == SHIFTED_OFFSET && in_block && at[3] == SpvDecorationOffset && at[4] == 48)
            at[4] += 4;
        if (planted == TRUNCATED_MODULO && op == SpvOpFMod)
            *at = *at - SpvOpFMod + SpvOpFRem;
    }
}

/* The faulty code must still compile and draw: it is the comparison that has to notice. */
BEHAVIOUR(a_fault_planted_in_the_emitted_code_is_caught) {
    const char *path = FIXTURES "/planted.lua";
    ug_material material;
    ug_variant variant;
    ug_pack_material(build_pack(path, NULL), 0, &material);
    assert_int_equal(ug_material_variant_at(&material, 0, host_under_test.target, &variant), UG_OK);
    ug_subject subject = load_subject(path, NULL);
    scene view = varied_scene(&material, &variant);
    host_draw sound = prepare_variant(&view, variant);
    picture expected = evaluate(&view, &subject, &sound, 0);
    picture actual = submit(&view, &sound, 1);
    assert_null(disagreement(&actual, &expected));
    for (fault planted = 0; planted < FAULT_COUNT; planted++) {
        host_draw faulty = sound;
        void (*plant)(ug_shader *, fault) =
            host_under_test.target == UG_TARGET_SPIRV ? plant_in_spirv : plant_in_text;
        plant(&faulty.variant.vertex, planted);
        plant(&faulty.variant.fragment, planted);
        actual = submit(&view, &faulty, 1);
        if (!disagreement(&actual, &expected))
            fail_msg("fault %d went unnoticed", planted);
    }
}

int test_agreement(void) {
    const struct CMUnitTest agreements[] = {
        TEST(every_variant_of_every_example_agrees_with_the_evaluator),
        TEST(every_variant_of_every_fixture_agrees_with_the_evaluator),
        TEST(two_empty_pictures_do_not_agree),
        TEST(a_fault_planted_in_the_emitted_code_is_caught),
    };
    return cmocka_run_group_tests(agreements, NULL, NULL);
}
