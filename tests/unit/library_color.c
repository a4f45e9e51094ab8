/* `color` and `output`, against published figures and their specifications' formulas. */
#include <cjson/cJSON.h>

#include "tests/unit/library.h"

TEST(colour_functions_give_what_their_formulas_do) {
    static const known cases[] = {
        {"color.from_srgb(vec3(0.5, 0.02, 1) + zero)", {0.2140411, 0.02 / 12.92, 1}},
        {"color.to_srgb(vec3(0.2140411, 0.001, -1) + zero)", {0.5, 0.01292, 0}},
        {"color.to_hsv(vec3(0.8, 0.2, 0.5) + zero)", {330.0 / 360, 0.75, 0.8}},
        {"color.to_hsv(vec3(0.2, 0.8, 0.5) + zero)", {150.0 / 360, 0.75, 0.8}},
        {"color.to_hsv(vec3(0.2, 0.5, 0.8) + zero)", {210.0 / 360, 0.75, 0.8}},
        {"color.to_hsv(zero)", {0, 0, 0}},
        {"color.from_hsv(vec3(-0.25, 0.5, 0.8) + zero)", {0.6, 0.4, 0.8}},
        {"color.hue_shift(vec3(0.7, 0.2, 0.1), 1 / 3 + zero)", {0.1, 0.7, 0.2}},
        {"color.hue_shift(vec3(0.5, 0.3, 0.1), 0.5 + zero)", {0.1, 0.3, 0.5}},
        {"color.luminance(vec3(1, 10, 100) / 10 + zero)", {1.45846, 1.45846, 1.45846}},
        {"color.to_rec2020(vec3(1, 0, 0) + zero)", {0.6274039, 0.0690973, 0.0163914}},
        {"color.luminance_power(vec3(0, 0.5, 0), 2 + zero)", {0, 0.25 * 0.7152, 0}},
        {"color.luminance_power(zero, 0.5)", {0, 0, 0}},
        {"color.brightness(vec3(0.1, 0.5, 0.9), zero - 0.2)", {0, 0.3, 0.7}},
        {"color.contrast(vec3(0.1, 0.5, 0.7), 2 + zero)", {0, 0.5, 0.9}},
        {"color.contrast(vec3(0.1, 0.18, 0.7), 2 + zero, 0.18)", {0.02, 0.18, 1.22}},
        {"color.saturation(vec3(1, 0, 0), 0.5 + zero)", {0.6063, 0.1063, 0.1063}},
        {"color.tint_saturated(0.4 + zero, vec3(0, 1, 0))", {0.4, 0.4, 0.4}},
        {"color.tint_saturated(vec3(0.4, 0.3, 0.3) + zero, vec3(0, 1, 0))",
         {0.2, 0.15 + 0.15 / 0.7152, 0.15}},
        {"color.recolor(vec3(0.55, 0.4, 0.5) + zero, vec3(0.2, 0.5, 0.7))", {0.3, 0.3, 0.7}},
        /* A grey's L is its cube root, so this adds 0.1 to an L of 0.5. */
        {"color.recolor_oklab(vec3(0.55, 0.5, 0.5) + zero, 0.125)", {0.216, 0.216, 0.216}},
        {"color.to_oklab(zero)", {0, 0, 0}},
    };
    expect_known((stage){0}, cases, UG_COUNT(cases), 1e-5);
}

TEST(each_colour_space_returns_the_colour) {
    static const char *const spaces[] = {"srgb", "hsv", "oklab"};
    const char *input = "vec3(p, fract(p.x * 7 + p.y * 5))";
    const float *original = DRAW((stage){0}, "%s", input);
    for (size_t i = 0; i < UG_COUNT(spaces); i++) {
        const float *returned =
            DRAW((stage){0}, "color.from_%s(color.to_%s(%s))", spaces[i], spaces[i], input);
        ASSERT_NEAR(largest_difference(original, returned), 0, 1e-5);
    }
}

static double item(const cJSON *pair, int side, int index) {
    return cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetArrayItem(pair, side), index));
}

TEST(oklab_matches_its_authors_table) {
    ug_bytes text;
    const char *path = SOURCE_FOLDER "/../shared/data/oklab.json";
    if (ug_read_file(&scratch, path, 1 << 20, &text))
        skip();
    cJSON *root = cJSON_Parse(text.data);
    const cJSON *pairs = cJSON_GetObjectItem(cJSON_GetObjectItem(root, "oklab"), "xyz_lab_pairs");
    assert_int_equal(cJSON_GetArraySize(pairs), 4);
    for (const cJSON *pair = pairs->child; pair; pair = pair->next) {
        const float *lab = DRAW((stage){0},
                                "color.to_oklab((vec3(%g, %g, %g) + zero) * mat3(3.2404542, "
                                "-1.5371385, -0.4985314, -0.969266, 1.8760108, 0.041556, "
                                "0.0556434, -0.2040259, 1.0572252))",
                                item(pair, 0, 0), item(pair, 0, 1), item(pair, 0, 2));
        expect_color("Oklab", lab, (double[]){item(pair, 1, 0), item(pair, 1, 1), item(pair, 1, 2)},
                     1e-3);
    }
    cJSON_Delete(root);
}

static const float *transformed(const char *input, const char *terms) {
    return draw_keys(
        (stage){0},
        ug_format_string(&scratch, "surface = { base_color = %s }, output = { %s }", input, terms));
}

TEST(encodings_give_the_published_signals) {
    static const struct {
        const char *input;
        known output;
    } cases[] = {
        {"vec3(0.2140411, 2, -1)", {"output.srgb {}", {0.5, 1, 0}}},
        {"vec3(0.2176376, 2, -1)", {"output.srgb { form = 'gamma' }", {0.5, 1, 0}}},
        {"vec3(0.25, 2, -1)", {"output.gamma { gamma = 2 }", {0.5, 1, 0}}},
        {"vec3(1, 10, 200)",
         {"output.pq { white = 100, primaries = 'rec709' }", {0.508078, 0.751827, 1}}},
        {"1", {"output.pq {}", {0.580689, 0.580689, 0.580689}}},
        {"1", {"output.hlg {}", {0.75, 0.75, 0.75}}},
        {"vec3(1 / 48, 1 / 12, 1)",
         {"output.hlg { white = 1, primaries = 'rec709' }", {0.25, 0.5, 1}}},
        /* Rec. 709's red is (0.6274, 0.0691, 0.0164) in Rec. 2020, and HLG starts as a root. */
        {"vec3(0.1, 0, 0)", {"output.hlg { white = 1 }", {0.43384, 0.14398, 0.07012}}},
        /* The other primaries and HLG's upper part, by Colour 0.4.7 (colour-science.org). */
        {"vec3(0, 1, 0)", {"output.pq {}", {0.4682303, 0.5719391, 0.3473329}}},
        {"vec3(0, 0, 1)", {"output.pq {}", {0.289648, 0.1968106, 0.5691942}}},
        {"vec3(0, 1, 0)", {"output.hlg {}", {0.5113736, 0.7334539, 0.2645008}}},
        {"vec3(0, 0.25, 0.75)",
         {"output.exposure { stops = 2 }, output.tonemap { model = 'reinhard' }", {0, 0.5, 0.75}}},
        {"vec3(-1, 4, 12)", {"output.tonemap { model = 'reinhard', peak = 4 }", {0, 2, 3}}},
    };
    for (size_t i = 0; i < UG_COUNT(cases); i++) {
        const char *input = ug_format_string(&scratch, "%s + zero", cases[i].input);
        expect_color(cases[i].output.source, transformed(input, cases[i].output.source),
                     cases[i].output.value, 5e-5);
    }
}

/* As the Khronos specification states it, with its branches. */
static void neutral(double c[3]) {
    double least = fmin(c[0], fmin(c[1], c[2]));
    double offset = least <= 0.08 ? least - least * least / 0.16 : 0.04;
    double peak = fmax(c[0], fmax(c[1], c[2])) - offset;
    double compressed = 1 - 0.24 * 0.24 / (peak + 1 - 2 * 0.76);
    double kept = 1 / (0.15 * (peak - compressed) + 1);
    for (int i = 0; i < 3; i++) {
        c[i] -= offset;
        if (peak > 0.76)
            c[i] = c[i] * compressed / peak * kept + compressed * (1 - kept);
    }
}

static void neutral_curve(double c[3]) {
    for (int i = 0; i < 3; i++) {
        double grey[] = {c[i], c[i], c[i]};
        neutral(grey);
        c[i] = grey[0];
    }
}

static void aces(double c[3]) {
    static const double in[3][3] = {
        {0.59719, 0.35458, 0.04823}, {0.076, 0.90834, 0.01566}, {0.0284, 0.13383, 0.83777}};
    static const double out[3][3] = {{1.60475, -0.53108, -0.07367},
                                     {-0.10208, 1.10813, -0.00605},
                                     {-0.00327, -0.07276, 1.07602}};
    double v[3];
    for (int i = 0; i < 3; i++) {
        double x = (in[i][0] * c[0] + in[i][1] * c[1] + in[i][2] * c[2]) / 0.6;
        v[i] = (x * x + 0.0245786 * x - 0.000090537) / (0.983729 * x * x + 0.432951 * x + 0.238081);
    }
    for (int i = 0; i < 3; i++)
        c[i] = fmin(fmax(out[i][0] * v[0] + out[i][1] * v[1] + out[i][2] * v[2], 0), 1);
}

static void aces_curve(double c[3]) {
    for (int i = 0; i < 3; i++)
        c[i] = fmin((2.51 * c[i] + 0.03) / (2.43 * c[i] + 0.59 + 0.14 / c[i]), 1);
}

TEST(tonemaps_follow_their_curves_over_sixteen_stops) {
    static const struct {
        const char *term;
        void (*curve)(double c[3]);
    } cases[] = {
        {"output.tonemap {}", neutral},
        {"output.tonemap { form = 'neutral_curve' }", neutral_curve},
        {"output.tonemap { model = 'aces' }", aces},
        {"output.tonemap { model = 'aces', form = 'aces_curve' }", aces_curve},
    };
    for (size_t i = 0; i < UG_COUNT(cases); i++) {
        const float *picture =
            transformed("vec3(p.y, 0.5, 0.2) * exp2(p.x * 16 - 8)", cases[i].term);
        for (int k = 0; k < PIXELS; k++) {
            double gain = exp2(place_of(k % SIDE) * 16 - 8);
            double expected[] = {place_of(k / SIDE) * gain, 0.5 * gain, 0.2 * gain};
            cases[i].curve(expected);
            expect_color(cases[i].term, pixel_at(picture, k % SIDE, k / SIDE), expected, 1e-5);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(colour_functions_give_what_their_formulas_do),
        SCRATCH_TEST(each_colour_space_returns_the_colour),
        SCRATCH_TEST(oklab_matches_its_authors_table),
        SCRATCH_TEST(encodings_give_the_published_signals),
        SCRATCH_TEST(tonemaps_follow_their_curves_over_sixteen_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
