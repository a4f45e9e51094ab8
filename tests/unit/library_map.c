/* `map` and `blend`, on textures with mips. */
#include "tests/unit/library.h"

TEST(coordinates_and_blends_give_what_their_formulas_do) {
    static const known cases[] = {
        {"vec3(map.pan(vec2(1, 2), vec2(0.5, -1)), 0)", {1.5, 1, 0}},
        {"vec3(map.pan(vec2(1, 2), vec2(0.5, -1), 4 + zero), 0)", {3, -2, 0}},
        {"vec3(map.rotate(vec2(1, 0.5), radians(90) + zero), 0)", {0.5, 0, 0}},
        {"vec3(map.transform(vec2(1, 1), vec2(2, 3), radians(90) + zero, vec2(0, 1)), 0)",
         {3, -1, 0}},
        {"map.level_of_detail(a, p * vec2(64, 512))", {3, 3, 3}},
        {"blend.linear(2, 4, vec3(-1, 0.25, 2) + zero)", {2, 2.5, 4}},
        {"blend.height_mask(vec3(0, 1, 0.5), vec3(1, 0, 0.55), vec3(0, 1, 0.5) + zero)",
         {0, 1, 0.75}},
        {"blend.height_mask(0.4, vec3(0.3, 0.5, 0.5), 0.5, zero)", {0, 1, 1}},
        {"blend.height { a = 2, b = 4, height_a = 0.5, height_b = 0.55, mask = 0.5 + zero }",
         {3.5, 3.5, 3.5}},
        {"blend.height { a = 2, b = 4, height_a = 0, height_b = 1, mask = 0.25, form = 'linear' }",
         {2.5, 2.5, 2.5}},
    };
    expect_known((stage){0}, cases, UG_COUNT(cases), 1e-4);
}

TEST(a_quad_becomes_a_sphere_with_a_soft_rim) {
    const char *format = "(function(s) return %s end)(map.sphere { uv = p, form = '%s' })";
    const float *normal = DRAW((stage){0}, format, "s.normal", "exact");
    const float *exact = DRAW((stage){0}, format, "vec3(s.uv, s.alpha)", "exact");
    const float *cheap = DRAW((stage){0}, format, "vec3(s.uv, s.alpha)", "stereographic");
    int soft = 0;
    for (int k = 0; k < PIXELS; k++) {
        double x = place_of(k % SIDE) * 2 - 1;
        double y = place_of(k / SIDE) * 2 - 1;
        double r = hypot(x, y);
        size_t at = (size_t)k * 4;
        double arc = asin(fmin(r, 1)) / M_PI / r;
        double half = tan(asin(fmin(r, 1)) / 2) / 2 / r;
        double alpha = r < 1 - 3.0 / SIDE ? 1 : exact[at + 2] * (r < 1);
        expect_color("exact", exact + at, (double[]){0.5 + x * arc, 0.5 + y * arc, alpha}, 1e-4);
        expect_color("cheap", cheap + at, (double[]){0.5 + x * half, 0.5 + y * half, alpha}, 1e-4);
        if (r < 1)
            expect_color("normal", normal + at, (double[]){x, -y, sqrt(1 - r * r)}, 1e-4);
        soft += alpha > 0 && alpha < 1;
    }
    assert_in_range(soft, 2 * SIDE, 5 * SIDE); /* About the circumference. */
}

/* Red is the u of a texel's centre, and green its v. */
static double gradient(uint32_t x, uint32_t y, int channel) {
    return ((channel == 0 ? x : y) + 0.5) / SIDE;
}

static const char *const PROJECTIONS[] = {"exact", "biplanar", "one_sample"};

TEST(projections_are_weighted_by_the_normal_and_stand_upright_under_either_up) {
    /* Along X the uv is (0.6, 0.7), along Y (0.2, 0.6), and along Z (0.2, 0.7). The squares of the
     * normal are 4, 9 and 36 parts of 49, and less the least of them 0, 5 and 32. */
    static const double expected[][3] = {
        {0.2 + 0.4 * 4 / 49, 0.7 - 0.1 * 9 / 49, 0.7 - 0.1 * 9 / 49},
        {0.2, 0.7 - 0.1 * 5 / 37, 0.7 - 0.1 * 5 / 37},
        {0.2, 0.7, 0.7}};
    static const char *const places[] = {
        "position = vec3(0.1, 0.15, 0.3) + zero, normal = vec3(2, -3, 6) / 7",
        "position = vec3(0.1, -0.3, 0.15) + zero, normal = vec3(2, -6, -3) / 7"};
    for (int z_up = 0; z_up < 2; z_up++)
        for (size_t i = 0; i < UG_COUNT(PROJECTIONS); i++) {
            const stage on = {painted(SIDE, gradient), .scene = head_on(UG_SHAPE_PLANE, z_up)};
            const float *picture = DRAW(
                on, "map.triplanar { texture = a, scale = 2, sharpness = 2, %s, form = '%s' }.rgb",
                places[z_up], PROJECTIONS[i]);
            expect_color(PROJECTIONS[i], picture, expected[i], 1e-4);
        }
}

/* Each mip holds its own number. */
static ug_texels *numbered_mips(void) {
    ug_texels *texels = painted(SIDE, gradient);
    for (uint32_t mip = 0; mip < texels->mip_count; mip++)
        for (size_t i = 0; i < ug_texel_count(&texels->mips[mip]) * 4; i++)
            texels->mips[mip].rgba[i] = (float)mip;
    return texels;
}

TEST(no_line_of_a_coarse_mip_shows_where_a_uv_jumps) {
    static const char *const sources[] = {
        "map.triplanar { texture = a, position = vec3(p, 0.4), normal = n }",
        "map.triplanar { texture = a, position = vec3(p, 0.4), normal = n, form = 'biplanar' }",
        "map.triplanar { texture = a, position = vec3(p, 0.4), normal = n, form = 'one_sample' }",
        "map.no_repeat { texture = a, uv = p, patch = 0.2 }",
        "map.no_repeat { texture = a, uv = p, patch = 0.2, form = 'waves' }",
    };
    const float *finest = DRAW((stage){0}, "zero");
    for (size_t i = 0; i < UG_COUNT(sources); i++) {
        const float *mips =
            DRAW((stage){numbered_mips()},
                 "(function(n) return %s.r end)(normalize(vec3(p * 2 - 1.03, 0.4)))", sources[i]);
        ASSERT_NEAR(largest_difference(mips, finest), 0, 0.01);
    }
}

TEST(biplanar_colour_is_continuous_where_a_projection_drops_out) {
    /* Each sweep passes from one least axis to another. */
    static const char *const lanes[] = {"xyz", "yzx", "zxy"};
    for (size_t i = 0; i < UG_COUNT(lanes); i++) {
        const float *row = DRAW(
            (stage){painted(SIDE, gradient)},
            "map.triplanar { texture = a, position = vec3(0.1, 0.7, 0.9) + zero, sharpness = 1,"
            " normal = normalize(vec3(0.4 + p.x * 0.2, 0.5, 1)).%s, form = 'biplanar' }.rgb",
            lanes[i]);
        for (int x = 1; x < SIDE; x++)
            for (int c = 0; c < 2; c++)
                ASSERT_NEAR(pixel_at(row, x, 0)[c], pixel_at(row, x - 1, 0)[c], 0.006);
    }
}

static double leaning(uint32_t x, uint32_t y, int channel) {
    (void)x, (void)y;
    return (double[]){2.0 / 7, 3.0 / 7, 6.0 / 7, 1}[channel] / 2 + 0.5;
}

TEST(projected_and_detail_normals_lean_right_and_up_on_a_wall) {
    static const known cases[] = {
        {"map.triplanar_normal { texture = a }", {2, 3, 6}},
        {"map.triplanar_normal { texture = a, form = 'biplanar', green = 'down' }", {2, -3, 6}},
        {"map.triplanar_normal { texture = a, form = 'one_sample', strength = -1 }", {-2, -3, 6}},
        {"map.triplanar_normal { texture = a, form = 'off' }", {0, 0, 7}},
        {"map.triplanar_normal { texture = a, normal = frame.up }", {2, 6, -3}},
        {"map.detail_normal { texture = a, green = 'down' }", {2, -3, 6}},
        {"map.detail_normal { texture = a, normal = map.normal { texture = a }, strength = 0 }",
         {2, 3, 6}},
        {"map.tangent_to_world(vec3(4, -6, 12))", {2, -3, 6}},
        {"map.detail_normal { texture = a, form = 'off' }", {0, 0, 7}},
    };
    for (int z_up = 0; z_up < 2; z_up++)
        for (size_t i = 0; i < UG_COUNT(cases); i++) {
            const stage on = {painted(2, leaning), .scene = head_on(UG_SHAPE_PLANE, z_up)};
            const char *to_y_up = z_up ? "xzy * vec3(1, 1, -1)" : "xyz";
            expect_color(cases[i].source, DRAW(on, "%s.%s * 7", cases[i].source, to_y_up),
                         cases[i].value, 1e-4);
        }
}

/* The cell of 16 texels at (16, 32) holds `speckle`, among texels of 100. */
static double atlas(uint32_t x, uint32_t y, int channel) {
    return x / 16 == 1 && y / 16 == 2 ? speckle(x % 16, y % 16, channel) : 100;
}

static const float *draw_cell(stage on, double repeats, const char *keys) {
    on.a = painted(SIDE, atlas);
    return DRAW(on,
                "map.atlas { texture = a, cell = { x = 0.25, y = 0.5, size = 0.25, mips = 4 },"
                " uv = p * %g - 0.377, %s }.rgb",
                repeats, keys);
}

TEST(an_atlas_cell_shows_no_neighbour_at_any_distance) {
    static const char *const keys[] = {"", "form = 'one_sample'", "wrap = 'clamp'"};
    const float *grey = DRAW((stage){0}, "0.5");
    for (int nearest = 0; nearest < 2; nearest++)
        for (size_t i = 0; i < UG_COUNT(keys); i++)
            for (int distance = 0; distance < 12; distance++) {
                const float *cell =
                    draw_cell((stage){.nearest = nearest}, pow(1.7, distance), keys[i]);
                ASSERT_NEAR(largest_difference(cell, grey), 0, 0.501);
            }
}

TEST(a_tiled_cell_is_a_texture_of_its_own_on_every_mip) {
    static const double repeats[] = {1.5, 3.99999, 7.99999, 15.99999, 31.9999, 200};
    for (int nearest = 0; nearest < 2; nearest++)
        for (size_t i = 0; i < UG_COUNT(repeats); i++) {
            const stage on = {.b = painted(16, speckle), .nearest = nearest};
            const float *alone = DRAW(on, "b:sample(p * %g - 0.377).rgb", repeats[i] * 0.99999);
            const float *cell = draw_cell(on, repeats[i] * 0.99999, "");
            ASSERT_NEAR(largest_difference(cell, alone), 0, 0.002);
        }
}

static double mean_of(const float *picture, int first_column, int columns) {
    double sum = 0;
    for (int k = 0; k < SIDE * columns; k++)
        sum += pixel_at(picture, first_column + k % columns, k / columns)[0];
    return sum / (SIDE * columns);
}

TEST(no_repeat_makes_tiles_differ_and_keeps_the_mean) {
    static const char *const forms[] = {"exact", "waves", "off"};
    const stage on = {painted(16, speckle)};
    for (size_t i = 0; i < UG_COUNT(forms); i++) {
        const char *format = "map.no_repeat { texture = a, uv = p * 4 + %d, form = '%s' }.rgb";
        const float *here = DRAW(on, format, 0, forms[i]);
        assert_int_equal(largest_difference(here, DRAW(on, format, 1, forms[i])) > 0.3, i < 2);
        ASSERT_NEAR(mean_of(here, 0, SIDE), on.a->mips[4].rgba[0], 0.02);
    }
}

static double grain(uint32_t x, uint32_t y, int channel) {
    return 0.3 + 0.4 * speckle(x, y, channel);
}

static double other_grain(uint32_t x, uint32_t y, int channel) {
    return 0.2 + grain(y + 99, x, channel);
}

static double right_half(uint32_t x, uint32_t y, int channel) {
    (void)y, (void)channel;
    return x >= SIDE / 2;
}

static stage two_grains(double (*mask)(uint32_t, uint32_t, int)) {
    return (stage){painted(SIDE, grain), painted(SIDE, other_grain), painted(SIDE, mask)};
}

static const float *draw_laplacian(stage on, const char *form) {
    return DRAW(on,
                "blend.laplacian { a = a, b = b, mask = m, uv = p, mask_uv = p, form = '%s' }.rgb",
                form);
}

TEST(the_laplacian_blend_is_the_sum_of_its_bands_and_linear_under_a_constant_mask) {
    static const char *const forms[] = {"linear", "one_level", "two_levels", "three_levels",
                                        "exact"};
    const stage edge = two_grains(right_half);
    const stage even = two_grains(leaning);
    const float *linear = DRAW(even, "mix(a:sample(p), b:sample(p), 9 / 14).rgb");
    for (int levels = 0; levels <= 4; levels++) {
        const float *bands =
            DRAW(edge,
                 "(function(n) local function g(t, k) return k > n and 0 or t:sample(p, { lod = k "
                 "}) end "
                 "local sum = 0 for k = 0, n do "
                 "sum = sum + mix(g(a, k) - g(a, k + 1), g(b, k) - g(b, k + 1), g(m, k)) end "
                 "return sum.rgb end)(%d)",
                 levels);
        ASSERT_NEAR(largest_difference(draw_laplacian(edge, forms[levels]), bands), 0, 1e-4);
        ASSERT_NEAR(largest_difference(draw_laplacian(even, forms[levels]), linear), 0, 1e-4);
    }
}

/* The root mean square of the steps between rows, in the middle columns. */
static double local_contrast(const float *picture) {
    double sum = 0;
    for (int y = 1; y < SIDE; y++)
        for (int x = SIDE / 2 - 4; x < SIDE / 2 + 4; x++)
            sum += pow(pixel_at(picture, x, y)[0] - pixel_at(picture, x, y - 1)[0], 2);
    return sqrt(sum / (8 * (SIDE - 1)));
}

TEST(laplacian_and_contrast_blends_keep_the_contrast_that_a_linear_one_loses) {
    const stage on = two_grains(right_half);
    const char *format = "blend.contrast { a = a, b = b, mask = m:sample(p, { lod = 4 }).r, uv = "
                         "p, form = '%s' }.rgb";
    const double full = 0.4 / sqrt(6); /* Of the difference of two uniform numbers. */
    const float *laplacian = draw_laplacian(on, "exact");
    const float *linear = DRAW(on, format, "linear");
    ASSERT_NEAR(local_contrast(linear) / full, 0.74, 0.06); /* A half of each leaves sqrt(0.5). */
    ASSERT_NEAR(local_contrast(laplacian) / full, 1, 0.08);
    ASSERT_NEAR(local_contrast(DRAW(on, format, "exact")) / full, 1, 0.08);
    /* Yet its colour changes as gradually. */
    ASSERT_NEAR(mean_of(laplacian, SIDE / 2, 4), mean_of(linear, SIDE / 2, 4), 0.015);
}

static double quarter(uint32_t x, uint32_t y, int channel) {
    (void)x;
    (void)y;
    return channel ? 1 : 0.25;
}

TEST(a_curvature_map_is_flat_at_one_half) {
    const known cases[] = {{"map.curvature { texture = a }", {-0.5, -0.5, -0.5}},
                           {"map.curvature { texture = a, form = 'off' }", {0, 0, 0}}};
    expect_known((stage){.a = painted(4, quarter)}, cases, UG_COUNT(cases), 1e-6);
}

TEST(thickness_dims_an_underglow_exponentially) {
    const stage on = {.scene = head_on(UG_SHAPE_SPHERE, false)};
    const char *const keys[] = {"", "thickness = 0.3 + zero",
                                "thickness = 0.3, depth = 0.6 + zero"};
    const double shares[] = {1, exp(-3), exp(-0.5)};
    double full = 0;
    for (size_t i = 0; i < UG_COUNT(keys); i++) {
        const float *picture = draw_keys(
            on,
            ug_format_string(
                &scratch,
                "surface = { base_color = 0 }, lighting = { light.underglow { color = 1, %s } }",
                keys[i]));
        const float *pixel = pixel_at(picture, SIDE / 2, SIDE / 2);
        full = i ? full : pixel[0];
        assert_true(full > 0.05);
        expect_color(keys[i], pixel,
                     (double[]){full * shares[i], full * shares[i], full * shares[i]}, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(coordinates_and_blends_give_what_their_formulas_do),
        SCRATCH_TEST(a_quad_becomes_a_sphere_with_a_soft_rim),
        SCRATCH_TEST(projections_are_weighted_by_the_normal_and_stand_upright_under_either_up),
        SCRATCH_TEST(no_line_of_a_coarse_mip_shows_where_a_uv_jumps),
        SCRATCH_TEST(biplanar_colour_is_continuous_where_a_projection_drops_out),
        SCRATCH_TEST(projected_and_detail_normals_lean_right_and_up_on_a_wall),
        SCRATCH_TEST(an_atlas_cell_shows_no_neighbour_at_any_distance),
        SCRATCH_TEST(a_tiled_cell_is_a_texture_of_its_own_on_every_mip),
        SCRATCH_TEST(no_repeat_makes_tiles_differ_and_keeps_the_mean),
        SCRATCH_TEST(the_laplacian_blend_is_the_sum_of_its_bands_and_linear_under_a_constant_mask),
        SCRATCH_TEST(laplacian_and_contrast_blends_keep_the_contrast_that_a_linear_one_loses),
        SCRATCH_TEST(a_curvature_map_is_flat_at_one_half),
        SCRATCH_TEST(thickness_dims_an_underglow_exponentially),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
