/* Surfaces under strain: degenerate inputs, seams, a depth prepass and awkward transforms. */
#include "compiler/support/buffer.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"
#include "tests/conformance/suite/formulas.h"

#define BUMPS "normal = map.normal { texture = texture('bumps', { space = 'normal' }) }"

/* Normals along the axes or zero, with tangents that are square to them, parallel or zero. */
static mesh make_degenerate(void) {
    static const vector axes[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}};
    mesh swatches = make_swatches();
    for (uint32_t i = 0; i < SWATCH_COUNT * 4; i++) {
        store(swatches.vertices.items[i].normal, axes[i / 4 % 5]);
        store(swatches.vertices.items[i].tangent, axes[i / 20 % 5]);
    }
    return swatches;
}

BEHAVIOUR(degenerate_inputs_leave_a_float_target_finite) {
    const ug_material *material = build_source(
        "local zero = param.float('zero', 0)\nlocal range = { zero, param.float('also_zero', 0) }\n"
        "local lighting = { light.pbr {}, light.lambert {}, light.half_lambert { power = zero },\n"
        "light.smoothstep_lambert { low = range[1], high = range[2] },\n"
        "light.gradient_lambert { shadow_width = zero, highlight_width = zero },\n"
        "light.underglow { color = 1, power = zero }, light.probe { diffuse = { 1, 1 } },\n"
        "light.distance_boost { range = range, gain = 1 },\n"
        "light.fresnel { color = 1, power = zero, range = range, widen = 1, top_bias = 1 } }\n"
        "for _, model in ipairs { 'ggx', 'beckmann', 'blinn_phong', 'phong', 'panorama' } do\n"
        "lighting[#lighting + 1] = light.specular { model = model, panorama = panorama('sky',"
        "{ color = 1, size = 8 }) } end\n"
        "return material { lighting = lighting, surface = { " BUMPS ", roughness = param.float("
        "'roughness', 0), base_color = color.tint(1, param.color('tint', 0)) + 0.5 } }");
    /* From far along z, N.V is 0, 1 or -1. The second camera is on the surface itself. */
    const vector cameras[] = {{0, 0, 1e9}, {1.0 / SWATCH_SIDE, 1.0 / SWATCH_SIDE, 0}};
    const vector lights[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}};
    const vector bumps[] = {{0.5, 0.5, 1}, {1, 0.5, 0.5}, {0.5, 0.5, 0.5}};
    scene swatches = flat_scene(material, make_degenerate());
    for (int i = 0; i < 36; i++) {
        swatches.camera = cameras[i % 2];
        swatches.light = lights[i / 2 % 3];
        set_texel(&swatches, "bumps", bumps[i / 6 % 3]);
        SET(&swatches, "roughness", i >= 18);
        picture image = draw(&swatches);
        assert_int_equal(count_drawn(&image), SWATCH_COUNT);
        for (uint32_t pixel = 0; pixel < SWATCH_COUNT; pixel++)
            if (!isfinite(length(color_at(&image, pixel))))
                fail_msg("pixel %u of case %d is not finite", pixel, i);
    }
}

/* A Radiance file of 0.5 + 0.4 sin(longitude) cos(latitude), which is steepest where it wraps. */
static void write_sky(const char *path) {
    ug_buffer file = {.arena = &memory};
    ug_buffer_print(&file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 128\n");
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 128; x++) {
            uint8_t value =
                (uint8_t)(128 + 102.4 * sin((x + 0.5) * PI / 64) * sin((y + 0.5) * PI / 64));
            ug_buffer_append(&file, (uint8_t[]){value, value, value, 128}, 4);
        }
    }
    assert_null(ug_write_file(path, (ug_bytes){file.data, file.size}));
}

/* Each row looks all round the horizon at one mip. The last rows let the driver choose the mip. */
BEHAVIOUR(a_panorama_has_no_seam_on_any_mip) {
    const char *folder = ug_format_string(&memory, "%s/%s", SCRATCH_FOLDER, host_under_test.name);
    write_sky(ug_path_join(&memory, folder, "sky.hdr"));
    const ug_pack *pack =
        build_pack(ug_path_join(&memory, folder, "sky.lua"),
                   "local sky, angle = panorama('sky', { file = 'sky.hdr', size = 32 }), mesh.uv.x "
                   "* 2 * math.pi\n"
                   "local way, mip = vec3(sin(angle), 0.2, cos(angle)), floor(mesh.uv.y * 5)\n"
                   "return material { surface = { base_color = where(less(mip, 4), sky:sample(way, "
                   "{ lod = mip }),"
                   "sky:sample(way)).rgb } }");
    ug_material material;
    assert_int_equal(ug_pack_material(pack, 0, &material), UG_OK);
    scene strip = flat_scene(&material, make_square());
    strip.width = 128;
    strip.height = 10;
    picture image = draw(&strip);
    const double steepest = 0.4 * 2 * PI / strip.width;
    for (uint32_t y = 0; y < strip.height; y++) {
        double travelled = 0;
        for (uint32_t x = 0; x < strip.width; x++) {
            vector next = color_at(&image, y * strip.width + (x + 1) % strip.width);
            expect_pixel(&image, y * strip.width + x, next, 1.5 * steepest);
            travelled += difference(color_at(&image, y * strip.width + x), next);
        }
        assert_true(travelled > 0.3);
    }
}

BEHAVIOUR(after_a_depth_prepass_an_equal_test_loses_no_pixel) {
    const ug_material *material = build_keys(
        "usage = { 'skinned' }, deform = { deform.slice27 { softness = 0.3 } }, alpha_cutoff = "
        "0.45,"
        "surface = { " BUMPS ", alpha = texture('holes', { space = 'linear' }):sample().a },"
        "lighting = { light.half_lambert {}, light.specular { from = 'medium' },"
        "light.fresnel { color = 1, top_bias = 0.5, from = 'high' } }");
    const ug_material *const materials[] = {material, material, build_example("crate")};
    static const char *const skinned[] = {"skinned", NULL};
    for (int i = 0; i < 9; i++) {
        scene view = deep_scene(materials[i / 3], make_pebble());
        view.varied = true;
        view.model = product(rotation(0.3, 1.1), scaling(VECTOR(1.7, 0.8, 1.2)));
        view.variant =
            (ug_variant_desc){.tier = default_tiers[i % 3], .options = i < 3 ? skinned : NULL};
        picture direct = draw(&view);
        host_draw passes[2] = {[1] = prepare(&view)};
        passes[1].depth_test = HOST_DEPTH_EQUAL;
        view.variant.pass = "depth";
        passes[0] = prepare(&view);
        picture prepassed = submit(&view, passes, 2);
        assert_true(count_drawn(&direct) > 500);
        assert_memory_equal(prepassed.depth, direct.depth,
                            view.width * view.height * sizeof(float));
        for (uint32_t pixel = 0; pixel < view.width * view.height; pixel++)
            expect_pixel(&prepassed, pixel, color_at(&direct, pixel), 0);
    }
}

static scene showing_normals(void) {
    const ug_material *material =
        build_keys("cull = 'none', surface = { base_color = map.normal { texture = "
                   "texture('bumps', { space = 'normal' }) } }");
    scene view = deep_scene(material, make_pebble());
    set_texel(&view, "bumps", VECTOR(0.68, 0.26, 0.9));
    return view;
}

static void expect_same_picture(const scene *one, const scene *other) {
    picture actual = draw(one);
    picture expected = draw(other);
    assert_true(count_drawn(&expected) > 500);
    for (uint32_t pixel = 0; pixel < one->width * one->height; pixel++)
        expect_pixel(&actual, pixel, color_at(&expected, pixel), 2e-3);
}

/* An engine turns the winding round for a model matrix that mirrors. */
static void reverse_winding(mesh *shape) {
    for (uint32_t *corner = shape->indices.items;
         corner < shape->indices.items + shape->indices.count; corner += 3) {
        uint32_t first = corner[0];
        corner[0] = corner[1];
        corner[1] = first;
    }
}

BEHAVIOUR(a_stretched_and_mirrored_mesh_shades_as_one_transformed_beforehand) {
    const vector size = {0.5, 1.5, -0.5};
    scene scaled = showing_normals();
    scene baked = scaled;
    scaled.model = scaling(size);
    baked.mesh = make_pebble();
    for (uint32_t i = 0; i < baked.mesh.vertices.count; i++) {
        vertex *at = &baked.mesh.vertices.items[i];
        store(at->position, times(load(at->position), size));
        store(at->normal,
              normalize(times(load(at->normal), VECTOR(1 / size.x, 1 / size.y, 1 / size.z))));
        store(at->tangent, normalize(times(load(at->tangent), size)));
        at->tangent[3] = -1;
    }
    reverse_winding(&scaled.mesh);
    reverse_winding(&baked.mesh);
    expect_same_picture(&scaled, &baked);
}

BEHAVIOUR(mirrored_uvs_mirror_the_bumps) {
    scene plain = showing_normals();
    scene mirrored = plain;
    mirrored.mesh = make_pebble();
    for (uint32_t i = 0; i < mirrored.mesh.vertices.count; i++) {
        vertex *at = &mirrored.mesh.vertices.items[i];
        store(at->tangent, scale(load(at->tangent), -1));
        at->tangent[3] = -1;
    }
    set_texel(&plain, "bumps", VECTOR(1 - 0.68, 0.26, 0.9));
    expect_same_picture(&mirrored, &plain);
}

int test_surfaces(void) {
    const struct CMUnitTest surfaces[] = {
        TEST(degenerate_inputs_leave_a_float_target_finite),
        TEST(a_panorama_has_no_seam_on_any_mip),
        TEST(after_a_depth_prepass_an_equal_test_loses_no_pixel),
        TEST(a_stretched_and_mirrored_mesh_shades_as_one_transformed_beforehand),
        TEST(mirrored_uvs_mirror_the_bumps),
    };
    return cmocka_run_group_tests(surfaces, NULL, NULL);
}
