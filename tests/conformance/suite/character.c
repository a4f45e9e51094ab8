/* The example character, from its pack, on each tier. */
#include "tests/conformance/suite/formulas.h"

static const vector albedo = {0.6, 0.4, 0.3}, tint = {0.9, 1, 0.7}, sky = {0.5, 1, 1.5};
static const vector maer = {0.2, 0.55, 0.4}, bump = {0.36, -0.48, 0.8};
static const double enemy = 0.75, near = 2.5, far = 4;

/* tests/materials/character.lua, term by term. */
static vector character(const sight *at, const void *context) {
    const stop cloth[] = {{0, from_hex(0x3a3f55)},
                          {0.45, from_hex(0x8a8794)},
                          {0.55, from_hex(0xe6e0d8)},
                          {1, grey(1)}};
    const stop flesh[] = {{0, from_hex(0x55302e)},
                          {0.45, from_hex(0xb0706a)},
                          {0.6, from_hex(0xf0dcd0)},
                          {1, grey(1)}};
    const stop glow_falloff[] = {{0, grey(1)}, {0.7, grey(0.1)}};
    const stop ally_rim[] = {{0.65, grey(0)}, {1, grey(0.6)}};
    const stop enemy_rim[] = {{0.5, grey(0)}, {0.8, grey(1)}};
    int tier = *(const int *)context;
    double skin = at->vertex_color.x;
    double probe = luminance(VECTOR(0.6, 0.8, 0.9));

    matrix frame = from_columns(at->tangent, cross(at->normal, at->tangent), at->normal, grey(0));
    vector normal = tier > 0 ? transform(frame, bump, 0) : at->normal;
    double wrapped = 0.5 * dot(normal, at->light) + 0.5;
    vector base = scale(times(albedo, tint), 1 / luminance(tint));
    vector shade = mix(RAMP_AT(cloth, wrapped), RAMP_AT(flesh, wrapped), skin);
    vector color = scale(times(base, times(at->light_color, shade)), probe);
    if (tier > 0) {
        vector reflectance = mix(grey(0.08 * (1 - maer.z)), base, maer.x);
        color = add(scale(color, 1 - maer.x), scale(times(reflectance, sky), probe));
    }
    if (tier > 1) {
        vector glow = times(from_hex(0xa03018), RAMP_AT(glow_falloff, wrapped));
        color = add(color, scale(glow, skin * pow(saturate(dot(normal, at->view)), 2)));
    }
    color = add(color, scale(base, (2 * maer.y - 1) * 2));

    double distance = farness(at, near, far);
    double angle = rim_angle(at, 0.6 * distance);
    vector rim = times(mix(from_hex(0x7fb4ff), from_hex(0xff2a20), enemy),
                       mix(RAMP_AT(ally_rim, angle), RAMP_AT(enemy_rim, angle), enemy));
    return add(scale(color, 1 + 0.5 * distance), scale(rim, rim_bias(at, 0.8, 0.6)));
}

BEHAVIOUR(each_tier_of_the_character_is_the_sum_of_its_terms) {
    scene swatches = flat_scene(build_example("character"), make_swatches());
    set_texel(&swatches, "albedo", albedo);
    set_texel(&swatches, "maer", maer);
    set_texel(&swatches, "normal", mix(bump, grey(1), 0.5));
    set_texture(&swatches, "studio", flat_texture(UG_TEXTURE_CUBE, (float[]){XYZ(sky), 1}));
    SET(&swatches, "tint", XYZ(tint));
    SET(&swatches, "enemy", enemy);
    SET(&swatches, "near", near);
    SET(&swatches, "far", far);
    for (int tier = 0; tier < 3; tier++) {
        swatches.variant.tier = default_tiers[tier];
        expect_formula(&swatches, character, &tier, BAKED_TOLERANCE);
    }
}

static void paint_dimples(vector at, uint32_t mip, const void *context, float texel[4]) {
    (void)mip, (void)context;
    vector normal = normalize(VECTOR(sin(at.x * 24 * PI), sin(at.y * 12 * PI), 9));
    store(texel, mix(normal, grey(1), 0.5));
}

/* The rim is all that changes between an ally and an enemy. */
BEHAVIOUR(an_enemy_differs_from_an_ally_by_the_same_rim_on_every_tier) {
    scene ball = deep_scene(build_example("character"), make_sphere());
    ball.width = 320;
    ball.height = 240;
    set_texture(&ball, "normal", paint_texture(UG_TEXTURE_2D, 128, 1, paint_dimples, NULL));
    set_texel(&ball, "maer", VECTOR(0, 0.5, 0.3));
    picture sides[3][2];
    for (int i = 0; i < 6; i++) {
        ball.variant.tier = default_tiers[i / 2];
        SET(&ball, "enemy", i % 2);
        sides[i / 2][i % 2] = draw(&ball);
        save_picture(&sides[i / 2][i % 2], "character.%s.%s", i % 2 ? "enemy" : "ally",
                     ball.variant.tier);
    }
    uint32_t red = 0;
    for (uint32_t pixel = 0; pixel < ball.width * ball.height; pixel++) {
        vector rim = subtract(color_at(&sides[0][1], pixel), color_at(&sides[0][0], pixel));
        red += rim.x > 0.1;
        for (int tier = 1; tier < 3; tier++)
            expect_pixel(&sides[tier][1], pixel, add(color_at(&sides[tier][0], pixel), rim), 1e-4);
    }
    assert_true(red > count_drawn(&sides[0][0]) / 20);
}

int test_character(void) {
    const struct CMUnitTest characters[] = {
        TEST(each_tier_of_the_character_is_the_sum_of_its_terms),
        TEST(an_enemy_differs_from_an_ally_by_the_same_rim_on_every_tier),
    };
    return cmocka_run_group_tests(characters, NULL, NULL);
}
