#include "tests/unit/scratch.h"

#include "compiler/bake/bake.h"
#include "compiler/support/color.h"
#include "compiler/support/cube.h"
#include "compiler/support/image.h"

static double channel(ug_bytes baked, size_t texel, int c) {
    float color[4];
    assert_true((texel + 1) * UG_RGBA16F_SIZE <= baked.size);
    ug_rgba16f_load((const uint8_t *)baked.data + texel * UG_RGBA16F_SIZE, color);
    return color[c];
}

TEST(a_ramp_is_linear_between_stops_and_flat_outside) {
    const ug_ramp_stop slope[] = {{0.25, {1, 0, 0, 1}}, {0.5, {3, 0, 0, 1}}, {0.75, {0, 0, 0, 0}}};
    const ug_ramp_stop steps[] = {{0, {1}}, {0, {2}}, {0.5, {2}}, {0.5, {3}}, {1, {3}}, {1, {4}}};
    ug_bytes baked = ug_bake_ramps(&scratch, (ug_ramp[]){{slope, 3}, {steps, 6}, {slope, 1}}, 3);
    assert_int_equal(baked.size, 3 * 256 * 8);
    for (size_t i = 0; i < 256; i++) {
        double x = fmin(fmax((double)i / 255, 0.25), 0.75);
        double red = x < 0.5 ? 8 * x - 1 : 9 - 12 * x;
        ASSERT_NEAR(channel(baked, i, 0), red, red / 2047);
        ASSERT_NEAR(channel(baked, i, 3), fmin(1, 3 - 4 * x), 1.0 / 2047);
        ASSERT_NEAR(channel(baked, 256 + i, 0), 1 + (i > 0) + (i > 127) + (i == 255), 0);
        ASSERT_NEAR(channel(baked, 512 + i, 0), 1, 0);
    }
}

TEST(cube_faces_follow_the_table_of_opengl) {
    const float directions[6][3] = {{4, -2, -1}, {-4, -2, 1}, {1, 4, 2},
                                    {1, -4, -2}, {1, -2, 4},  {-1, -2, -4}};
    for (uint32_t face = 0; face < 6; face++) {
        ug_cube_point point = ug_cube_project(directions[face]);
        assert_true(point.face == face && point.s == 0.25F && point.t == 0.5F);
        float back[3];
        ug_cube_direction(point, back);
        for (int i = 0; i < 3; i++)
            ASSERT_NEAR(back[i], directions[face][i] / sqrt(21), 1e-6);
    }
    ASSERT_NEAR(ug_cube_solid_angle(2, 1, 0), 4 * M_PI / 24, 1e-12);
}

static ug_bytes bake(ug_panorama panorama) {
    ug_diagnostics diagnostics = {.arena = &scratch};
    ug_bytes baked = ug_bake_panorama(&scratch, &panorama, NULL, &diagnostics);
    assert_int_equal(diagnostics.error_count, 0);
    return baked;
}

static void texel_direction(uint32_t size, uint32_t i, float direction[3]) {
    ug_cube_direction(ug_cube_texel(size, i / size / size, (int)(i % size), (int)(i / size % size)),
                      direction);
}

/* The integral of red over the first mip, and its mean direction. */
static double energy(ug_bytes baked, uint32_t size, double centre[3]) {
    double total = 0;
    double moment[3] = {0};
    for (uint32_t i = 0; i < 6 * size * size; i++) {
        double light = channel(baked, i, 0) * ug_cube_solid_angle(size, i % size, i / size % size);
        float direction[3];
        texel_direction(size, i, direction);
        total += light;
        for (int k = 0; k < 3; k++)
            moment[k] += light * direction[k];
    }
    for (int k = 0; k < 3; k++)
        centre[k] = moment[k] / total;
    return total;
}

/* An image that is black but for one pixel of 1, or all 1 if `lit` is negative. */
static const char *write_hdr(int width, int lit) {
    ug_buffer file = {.arena = &scratch};
    ug_buffer_print(&file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", width / 2, width);
    for (int i = 0; i < width * width / 2; i++)
        ug_buffer_append(&file, lit < 0 || i == lit ? "\x80\x80\x80\x81" : "\0\0\0\0", 4);
    return scratch_file("sky.hdr", (ug_bytes){file.data, file.size});
}

TEST(a_uniform_panorama_stays_exactly_uniform) {
    for (uint32_t size = 8; size <= 64; size *= 2) {
        const char *path = size % 32 ? write_hdr(6, -1) : NULL;
        /* Red lies halfway between two halves, where the least error would show. */
        ug_bytes baked = bake((ug_panorama){path, {1 + 0x1p-11, 0.25, 1e9}, .size = size});
        assert_int_equal(baked.size, (4 * size * size - 1) / 3 * 6 * 8);
        for (size_t at = 0; at < baked.size; at += 8)
            assert_memory_equal((const char *)baked.data + at, "\0\x3c\0\x34\xff\x7b\0\x3c", 8);
    }
}

TEST(a_sun_of_one_pixel_keeps_its_energy_and_its_place) {
    enum { WIDTH = 512 };
    /* The middle of a face, an edge, a corner, the image's seam, a pole, and nowhere special. */
    const int suns[][2] = {{256, 128}, {320, 128}, {320, 77}, {0, 100}, {9, 0}, {141, 201}};
    for (size_t i = 0; i < UG_COUNT(suns); i++) {
        bool z_up = i % 2;
        const char *path = write_hdr(WIDTH, suns[i][1] * WIDTH + suns[i][0]);
        ug_bytes baked = bake((ug_panorama){path, {1000}, .size = 32, .z_up = z_up});
        double step = 2 * M_PI / WIDTH;
        double polar = (suns[i][1] + 0.5) * step;
        double azimuth = (suns[i][0] + 0.5) * step - M_PI;
        double expected = 1000 * step * step * sin(polar);
        double centre[3];
        ASSERT_NEAR(energy(baked, 32, centre), expected, 0.03 * expected);
        /* Facing +X, the right hand is forward x up: +Z when Y is up, and -Y when Z is. */
        ASSERT_NEAR(centre[0], sin(polar) * cos(azimuth), 0.015);
        ASSERT_NEAR(z_up ? -centre[1] : centre[2], sin(polar) * sin(azimuth), 0.015);
        ASSERT_NEAR(z_up ? centre[2] : centre[1], cos(polar), 0.015);
    }
}

TEST(a_hotspot_of_any_size_has_the_energy_of_its_disc) {
    const double sizes[] = {0.05, 1, 5, 14, 15, 60};
    for (size_t i = 0; i < UG_COUNT(sizes); i++) {
        ug_hotspot hotspot = {{0.6, -0.48, -0.64}, sizes[i], {500}};
        ug_bytes baked = bake((ug_panorama){.hotspots = &hotspot, .hotspot_count = 1, .size = 64});
        double expected = 500 * 2 * M_PI * (1 - cos(sizes[i] * M_PI / 360));
        double centre[3];
        ASSERT_NEAR(energy(baked, 64, centre), expected, 0.02 * expected);
        for (int k = 0; k < 3; k++)
            ASSERT_NEAR(centre[k], hotspot.direction[k] * (1 + cos(sizes[i] * M_PI / 360)) / 2,
                        0.015);
    }
}

typedef struct sample {
    float direction[3];
    double solid_angle, red;
} sample;

static double integrate(const sample *sky, uint32_t count, const float normal[3], double alpha) {
    double light = 0;
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float *l = sky[i].direction;
        double n_dot_l = normal[0] * l[0] + normal[1] * l[1] + normal[2] * l[2];
        if (n_dot_l <= 0)
            continue;
        double n_dot_h_squared = (1 + n_dot_l) / 2;
        double beckmann = exp((1 - 1 / n_dot_h_squared) / (alpha * alpha)) /
                          (M_PI * alpha * alpha * n_dot_h_squared * n_dot_h_squared);
        light += sky[i].red * beckmann * n_dot_l * sky[i].solid_angle;
        total += beckmann * n_dot_l * sky[i].solid_angle;
    }
    return light / total;
}

/* Compares some sixty texels of each blurred mip with the integral over the whole first mip.
 * Reading a coarser sky costs the most in the steep, dim tail of a bright lamp. */
static void assert_mips_match_the_integral(ug_bytes baked, uint32_t size) {
    uint32_t count = 6 * size * size;
    sample *sky = UG_NEW(&scratch, sample, count);
    for (uint32_t i = 0; i < count; i++) {
        texel_direction(size, i, sky[i].direction);
        sky[i].solid_angle = ug_cube_solid_angle(size, i % size, i / size % size);
        sky[i].red = channel(baked, i, 0);
    }
    size_t first = count;
    for (uint32_t mip = 1, side = size / 2; side; mip++, side /= 2) {
        double roughness = fmin(1, mip / (log2(size) - 2));
        double error = 0;
        int compared = 0;
        for (uint32_t i = 0; i < 6 * side * side; i += side * side / 10 | 1, compared++) {
            float normal[3];
            texel_direction(side, i, normal);
            double expected = integrate(sky, count, normal, roughness * roughness);
            ASSERT_NEAR(channel(baked, first + i, 0), expected, 0.1 * expected);
            error += fabs(channel(baked, first + i, 0) / expected - 1);
        }
        ASSERT_NEAR(error / compared, 0, 0.015);
        first += 6 * side * side;
    }
}

static const ug_hotspot lamps[] = {
    {{0.57735, 0.57735, 0.57735}, 2, {2000}}, {{0, -0.6, 0.8}, 25, {10}}, {{-1, 0, 0}, 120, {2}}};

TEST(each_mip_is_the_integral_under_its_lobe) {
    for (uint32_t size = 8; size <= 128; size *= 2)
        assert_mips_match_the_integral(bake((ug_panorama){NULL, {0.2}, lamps, 3, size}), size);
}

TEST(the_bytes_do_not_depend_on_the_thread_count) {
    ug_panorama panorama = {NULL, {0.2}, lamps, 3, 64};
    ug_jobs *jobs = ug_jobs_start(5);
    ug_bytes shared = ug_bake_panorama(&scratch, &panorama, jobs, &(ug_diagnostics){&scratch});
    ug_jobs_stop(jobs);
    assert_memory_equal(shared.data, bake(panorama).data, shared.size);
}

TEST(a_missing_image_is_an_error_at_the_recipe) {
    ug_diagnostics diagnostics = {.arena = &scratch};
    ug_panorama panorama = {"absent.hdr", .size = 8, .where = {&(ug_source){"a.lua"}, 7}};
    assert_int_equal(ug_bake_panorama(&scratch, &panorama, NULL, &diagnostics).size, 0);
    assert_int_equal(diagnostics.error_count, 1);
    assert_int_equal(diagnostics.list.items[0].line, 7);
    assert_non_null(strstr(diagnostics.list.items[0].message, "'absent.hdr': no such file"));
}

TEST(a_photographed_studio_keeps_its_energy_and_matches_the_integral) {
    const char *path = SOURCE_FOLDER "/../shared/data/hdr/studio_small_03_1k.hdr";
    if (ug_file_kind_of(path) == UG_MISSING)
        skip();
    ug_bitmap image;
    assert_null(ug_load_image(&scratch, path, UG_IMAGE_RAW, &image));
    double step = M_PI / image.height;
    double expected = 0;
    for (size_t y = 0; y < image.height; y++)
        for (size_t x = 0; x < image.width; x++)
            expected += image.pixels[(y * image.width + x) * 4] * sin(((double)y + 0.5) * step);
    expected *= step * step;
    ug_bytes baked = bake((ug_panorama){path, {1, 1, 1}, .size = 64});
    double centre[3];
    ASSERT_NEAR(energy(baked, 64, centre), expected, 0.005 * expected);
    assert_mips_match_the_integral(baked, 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_ramp_is_linear_between_stops_and_flat_outside),
        SCRATCH_TEST(cube_faces_follow_the_table_of_opengl),
        SCRATCH_TEST(a_uniform_panorama_stays_exactly_uniform),
        SCRATCH_TEST(a_sun_of_one_pixel_keeps_its_energy_and_its_place),
        SCRATCH_TEST(a_hotspot_of_any_size_has_the_energy_of_its_disc),
        SCRATCH_TEST(each_mip_is_the_integral_under_its_lobe),
        SCRATCH_TEST(the_bytes_do_not_depend_on_the_thread_count),
        SCRATCH_TEST(a_missing_image_is_an_error_at_the_recipe),
        SCRATCH_TEST(a_photographed_studio_keeps_its_energy_and_matches_the_integral),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
