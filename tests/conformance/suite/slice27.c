/* 27-slice scaling. The fixtures' probe passes show where each vertex goes, and how it faces. */
#include "tests/conformance/suite/formulas.h"

typedef struct slicing {
    vector size; /* The object's scale, negative where it mirrors. */
    vector centre, half_extent, stretch, softness;
    double pitch, yaw;
    bool instanced;
} slicing;

static slicing sized(double x, double y, double z) {
    return (slicing){.size = {x, y, z},
                     .half_extent = {1, 0.5, 2},
                     .stretch = {0.5, 0.6, 0.3},
                     .softness = {0.05, 0.2, 0.1}};
}

/* How far from the centre a vertex ends up along one axis, in world units. */
static double sliced(double p, double h, double size, double stretch, double softness) {
    double s = fabs(size);
    double t = h > 0 ? fabs(p) / h : 0;
    double mask = softness > 0 ? saturate((t - stretch) / softness) : t > stretch;
    double k = fmin(1, s / (1 - stretch));
    double distance = s >= 1 ? s * (fabs(p) + (h - fabs(p)) * (s - 1) / s * mask)
                             : h * fmax(s - (1 - t) * k, t * (s - (1 - stretch) * k) / stretch);
    return copysign(distance, p * size);
}

static matrix placement(const slicing *how) {
    return product(translation(VECTOR(0.3, -0.2, 0.1)), rotation(how->pitch, how->yaw));
}

static vector expected_position(const slicing *how, vector position) {
    vector p = subtract(position, how->centre);
    vector from_centre = {
        sliced(p.x, how->half_extent.x, how->size.x, how->stretch.x, how->softness.x),
        sliced(p.y, how->half_extent.y, how->size.y, how->stretch.y, how->softness.y),
        sliced(p.z, how->half_extent.z, how->size.z, how->stretch.z, how->softness.z)};
    return transform(placement(how), add(times(how->centre, how->size), from_centre), 1);
}

/* Each swatch holds one point of a lattice that fills the bounds, faces included. */
static scene lattice(const slicing *how) {
    static const double steps[] = {-1, -0.83, -0.52, -0.35, 0, 0.17, 0.45, 0.66, 0.91, 1};
    const ug_material *material = build_keys(
        "deform = { deform.slice27 { stretch = param.vec3('stretch', 0), softness = param.vec3("
        "'softness', 0) } }, usage = { 'instanced' }, passes = { 'positions', 'normals', "
        "'tangents' }");
    scene points = flat_scene(material, make_swatches());
    for (uint32_t i = 0; i < SWATCH_COUNT * 4; i++) {
        vector step = {steps[i / 4 % 10], steps[i / 40 % 10], steps[i / 400 % 10]};
        store(points.mesh.vertices.items[i].position,
              add(how->centre, times(step, how->half_extent)));
    }
    SET(&points, "stretch", XYZ(how->stretch));
    SET(&points, "softness", XYZ(how->softness));
    matrix model = product(placement(how), scaling(how->size));
    if (how->instanced) {
        static const char *const options[] = {"instanced", NULL};
        points.variant.options = options;
        UG_PUSH(&memory, &points.instances, model);
    } else {
        points.model = model;
    }
    return points;
}

static picture draw_pass(scene points, const char *pass) {
    points.variant.pass = pass;
    return draw(&points);
}

/* Where a direction at a point goes, by differences. */
static vector carried(const slicing *how, vector position, vector direction) {
    vector step = scale(direction, 1e-7);
    return subtract(expected_position(how, add(position, step)), expected_position(how, position));
}

/* A tangent goes where the surface takes it, and a normal stays square to the surface. */
static void expect_frames(const slicing *how, const scene *points) {
    picture normals = draw_pass(*points, "normals");
    picture tangents = draw_pass(*points, "tangents");
    double handedness = how->size.x * how->size.y * how->size.z < 0 ? -1 : 1;
    for (uint32_t pixel = 0; pixel < SWATCH_COUNT; pixel++) {
        const vertex *at = swatch(&points->mesh, pixel);
        vector along = carried(how, load(at->position), load(at->tangent));
        vector across =
            carried(how, load(at->position), cross(load(at->normal), load(at->tangent)));
        expect_pixel(&tangents, pixel, normalize(along), 1e-3);
        expect_pixel(&normals, pixel, scale(normalize(cross(along, across)), handedness), 1e-3);
    }
}

static scene expect_positions(const slicing *how) {
    scene points = lattice(how);
    picture positions = draw_pass(points, "positions");
    for (uint32_t pixel = 0; pixel < SWATCH_COUNT; pixel++) {
        vector position = load(swatch(&points.mesh, pixel)->position);
        expect_pixel(&positions, pixel, expected_position(how, position), FLOAT_TOLERANCE);
    }
    return points;
}

static void expect_slicing(slicing how) {
    scene points = expect_positions(&how);
    expect_frames(&how, &points);
}

BEHAVIOUR(slicing_above_scale_one_stretches_the_middle) {
    expect_slicing(sized(3, 1.5, 1));
}

BEHAVIOUR(slicing_below_scale_one_shrinks_the_middle) {
    expect_slicing(sized(0.7, 0.5, 0.9));
}

BEHAVIOUR(slicing_shrinks_the_borders_once_the_middle_is_gone) {
    slicing how = sized(0.2, 0.4, 0.05);
    expect_positions(&how);
}

BEHAVIOUR(slicing_works_with_any_pivot_rotation_mirror_or_instance) {
    for (int i = 1; i < 16; i++) {
        slicing how = sized(i & 1 ? -2.5 : 2.5, 0.7, 4);
        how.centre = i & 2 ? VECTOR(1, -3, 0.25) : grey(0);
        how.pitch = i & 4 ? 0.7 : 0;
        how.yaw = i & 4 ? -2.1 : 0;
        how.instanced = i & 8;
        expect_slicing(how);
    }
}

BEHAVIOUR(slicing_with_no_softness_has_a_hard_edge) {
    slicing how = sized(3, 2, 0.8);
    how.softness = grey(0);
    expect_slicing(how);
}

BEHAVIOUR(slicing_keeps_a_flat_mesh_flat_and_facing_forward) {
    const double depths[] = {0.1, 1, 5};
    for (size_t i = 0; i < UG_COUNT(depths); i++) {
        slicing how = sized(3, 0.7, depths[i]);
        how.centre.z = 0.375;
        how.half_extent.z = 0;
        scene points = expect_positions(&how);
        for (uint32_t j = 0; j < SWATCH_COUNT * 4; j++)
            store(points.mesh.vertices.items[j].normal, VECTOR(0, 0, 1));
        picture normals = draw_pass(points, "normals");
        for (uint32_t pixel = 0; pixel < SWATCH_COUNT; pixel++)
            expect_pixel(&normals, pixel, VECTOR(0, 0, 1), FLOAT_TOLERANCE);
    }
}

static void paint_planks(vector at, uint32_t mip, const void *context, float texel[4]) {
    (void)mip, (void)context;
    bool is_frame = fmax(fabs(at.x - 0.5), fabs(at.y - 0.5)) > 0.25;
    double grain = 0.8 + 0.2 * cos(at.x * 16 * PI) * cos(at.y * 16 * PI);
    store(texel, scale(is_frame ? VECTOR(0.25, 0.13, 0.05) : VECTOR(0.6, 0.4, 0.2), grain));
}

/* Where the corner at (1, 1, 1) stays. */
static const vector corner = {1.3, 0.6, 0.6};

static picture draw_crate(scene crate, vector size, bool corner_alone) {
    crate.model = product(translation(subtract(corner, size)), scaling(size));
    mesh whole = crate.mesh;
    if (corner_alone)
        memset(&crate.mesh.indices, 0, sizeof crate.mesh.indices);
    for (uint32_t i = 0; i < whole.indices.count && corner_alone; i += 3) {
        bool inside = true;
        for (uint32_t j = 0; j < 9; j++)
            inside &= whole.vertices.items[whole.indices.items[i + j / 3]].position[j % 3] > 0.69;
        for (uint32_t j = 0; j < 3 && inside; j++)
            UG_PUSH(&memory, &crate.mesh.indices, whole.indices.items[i + j]);
    }
    return draw(&crate);
}

BEHAVIOUR(a_corner_of_the_scaled_crate_shades_as_it_does_unscaled) {
    const vector sizes[] = {{1, 1, 1}, {1.6, 0.5, 3}};
    scene crate = deep_scene(build_example("crate"), make_rounded_box());
    crate.width = 320;
    crate.height = 240;
    set_texture(&crate, "wood", paint_texture(UG_TEXTURE_2D, 128, 1, paint_planks, NULL));
    for (int tier = 0; tier < 3; tier++) {
        crate.variant.tier = default_tiers[tier];
        picture corners[2];
        for (int i = 0; i < 2; i++) {
            picture whole = draw_crate(crate, sizes[i], false);
            save_picture(&whole, "crate.%s.%s", i ? "scaled" : "unscaled", crate.variant.tier);
            corners[i] = draw_crate(crate, sizes[i], true);
        }
        assert_true(count_drawn(&corners[0]) > 500);
        for (uint32_t pixel = 0; pixel < crate.width * crate.height; pixel++)
            expect_pixel(&corners[1], pixel, color_at(&corners[0], pixel), 2e-3);
    }
}

int test_slice27(void) {
    const struct CMUnitTest slices[] = {
        TEST(slicing_above_scale_one_stretches_the_middle),
        TEST(slicing_below_scale_one_shrinks_the_middle),
        TEST(slicing_shrinks_the_borders_once_the_middle_is_gone),
        TEST(slicing_works_with_any_pivot_rotation_mirror_or_instance),
        TEST(slicing_with_no_softness_has_a_hard_edge),
        TEST(slicing_keeps_a_flat_mesh_flat_and_facing_forward),
        TEST(a_corner_of_the_scaled_crate_shades_as_it_does_unscaled),
    };
    return cmocka_run_group_tests(slices, NULL, NULL);
}
