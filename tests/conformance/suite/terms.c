/* Each core term against its formula, on a thousand normals. */
#include "tests/conformance/suite/formulas.h"

/* One surface for all, with no channel at a neutral value. */
#define SURFACE \
    "surface = { base_color = rgb(0.8, 0.5, 0.3), metallic = 0.25, specular = 0.7, " \
    "occlusion = 0.6, roughness = param.float('roughness', 0.45) }"
static const vector base = {0.8, 0.5, 0.3};
static const double metallic = 0.25, reflectivity = 0.7, occlusion = 0.6, roughness = 0.45;

static scene lit_by(const char *terms) {
    return flat_scene(build_keys(SURFACE ", lighting = { %s }", terms), make_swatches());
}

static void expect_terms(const char *terms, formula *expected, double tolerance) {
    scene swatches = lit_by(terms);
    expect_formula(&swatches, expected, NULL, tolerance);
}

static double n_dot_l(const sight *at) {
    return saturate(dot(at->normal, at->light));
}

/* With no specular term on, the albedo is the base colour. */
static vector diffuse(const sight *at, vector amount) {
    return times(base, times(at->light_color, amount));
}

/* With no diffuse term on, a surface is half lit. */
static vector half_lit(const sight *at) {
    return diffuse(at, grey(0.5));
}

/* ---- Diffuse --------------------------------------------------------------------------------- */

#define FORMULA(name) \
    static vector name(const sight *at, const void *context __attribute__((unused)))

FORMULA(lambert) {
    return diffuse(at, grey(n_dot_l(at)));
}

BEHAVIOUR(lambert_is_the_clamped_cosine) {
    expect_terms("light.lambert {}", lambert, FLOAT_TOLERANCE);
    expect_terms("light.lambert { form = 'per_vertex' }", lambert, FLOAT_TOLERANCE);
}

FORMULA(half_lambert) {
    return diffuse(at, grey(pow(at->wrapped, context ? *(const double *)context : 2)));
}

BEHAVIOUR(half_lambert_is_a_power_of_the_wrapped_cosine) {
    expect_terms("light.half_lambert {}", half_lambert, FLOAT_TOLERANCE);
    expect_terms("light.half_lambert { form = 'per_vertex' }", half_lambert, FLOAT_TOLERANCE);
    scene swatches = lit_by("light.half_lambert { power = param.float('power', 1) }");
    SET(&swatches, "power", 3.5);
    expect_formula(&swatches, half_lambert, &(double){3.5}, FLOAT_TOLERANCE);
}

/* A square that faces +z, seen from far along +z, under a white light. */
static vector facing(const ug_material *material, vector light) {
    scene square = flat_scene(material, make_square());
    square.camera = VECTOR(0, 0, 1e6);
    square.light = light;
    square.light_color = grey(1);
    picture image = draw(&square);
    return color_at(&image, SWATCH_COUNT / 2);
}

BEHAVIOUR(half_lambert_gives_valves_three_values) {
    const ug_material *white = build_keys("lighting = { light.half_lambert {} }");
    assert_true(difference(facing(white, VECTOR(0, 0, -1)), grey(0)) < 1e-6);
    assert_true(difference(facing(white, VECTOR(1, 0, 0)), grey(0.25)) < 1e-6);
    assert_true(difference(facing(white, VECTOR(0, 0, 1)), grey(1)) < 1e-6);
}

#define COOL "ramp { { 0.1, '#203060' }, { 0.5, '#a08070' }, { 0.9, rgb(1.5, 1.25, 1) } }"
#define WARM "ramp { { 0, rgb(0.25, 0, 0.125) }, { 1, rgb(1, 0.75, 0.5) } }"

FORMULA(gradient) {
    const stop cool[] = {
        {0.1, from_hex(0x203060)}, {0.5, from_hex(0xa08070)}, {0.9, {1.5, 1.25, 1}}};
    const stop warm[] = {{0, {0.25, 0, 0.125}}, {1, {1, 0.75, 0.5}}};
    vector shade = mix(RAMP_AT(cool, at->wrapped), RAMP_AT(warm, at->wrapped),
                       context ? at->vertex_color.x : 0);
    return diffuse(at, scale(shade, occlusion));
}

BEHAVIOUR(a_gradient_follows_its_ramp_in_linear_light) {
    expect_terms("light.gradient_lambert { ramp = " COOL " }", gradient, BAKED_TOLERANCE);
    expect_terms("light.gradient_lambert { form = 'per_vertex', ramp = " COOL " }", gradient,
                 BAKED_TOLERANCE);
}

BEHAVIOUR(two_ramps_mix_by_their_weight) {
    scene swatches =
        lit_by("light.gradient_lambert { ramp = " COOL ":mix(" WARM ", mesh.color.r) }");
    expect_formula(&swatches, gradient, "mixed", BAKED_TOLERANCE);
}

BEHAVIOUR(a_ramp_ends_exactly_on_its_end_stops) {
    const ug_material *white =
        build_keys("lighting = { light.gradient_lambert { ramp = " WARM "} }");
    assert_true(difference(facing(white, VECTOR(0, 0, -1)), VECTOR(0.25, 0, 0.125)) < 1e-6);
    assert_true(difference(facing(white, VECTOR(0, 0, 1)), VECTOR(1, 0.75, 0.5)) < 1e-6);
}

FORMULA(three_tones) {
    const vector shadow = {0.1, 0.1, 0.3}, midtone = {0.6, 0.5, 0.4};
    const stop tones[] = {{0.3, shadow}, {0.5, midtone}, {0.7, midtone}, {0.8, grey(1.2)}};
    return diffuse(at, scale(RAMP_AT(tones, at->wrapped), occlusion));
}

BEHAVIOUR(a_gradient_of_three_tones_has_two_transitions) {
    expect_terms(
        "light.gradient_lambert { shadow = rgb(0.1, 0.1, 0.3), midtone = rgb(0.6, 0.5, 0.4),"
        "highlight = 1.2, shadow_edge = 0.4, shadow_width = 0.2, highlight_edge = 0.75 }",
        three_tones, FLOAT_TOLERANCE);
}

FORMULA(smooth_step) {
    const double *edges = context ? context : (const double[]){0, 0.5};
    double t = saturate((dot(at->normal, at->light) - edges[0]) / (edges[1] - edges[0]));
    return diffuse(at, grey(t * t * (3 - 2 * t)));
}

BEHAVIOUR(smoothstep_lambert_eases_between_its_edges) {
    expect_terms("light.smoothstep_lambert {}", smooth_step, FLOAT_TOLERANCE);
    scene swatches = lit_by("light.smoothstep_lambert { low = -0.3, high = 0.8 }");
    expect_formula(&swatches, smooth_step, (const double[]){-0.3, 0.8}, FLOAT_TOLERANCE);
}

/* ---- Specular -------------------------------------------------------------------------------- */

typedef struct lobe {
    const char *model;
    double roughness;
} lobe;

static vector reflectance(void) {
    return mix(grey(0.08 * reflectivity), base, metallic);
}

static vector reflected(vector direction, vector normal) {
    return subtract(scale(normal, 2 * dot(normal, direction)), direction);
}

static vector schlick(const sight *at) {
    vector half = normalize(add(at->view, at->light));
    return mix(reflectance(), grey(1), pow(1 - fabs(dot(at->view, half)), 5));
}

/* The specular light of a unit source. The microfacet models follow glTF 2.0, Appendix B, but
 * where a normal faces so far from the camera that N.H is negative, it counts as 0. */
static vector highlight(const sight *at, lobe of) {
    double alpha2 = pow(of.roughness, 4);
    double n = fmax(2 / alpha2 - 2, 1);
    double nl = n_dot_l(at);
    double nv = dot(at->normal, at->view);
    double nh = saturate(dot(at->normal, normalize(add(at->view, at->light))));
    if (nl == 0 || (nh == 0 && strcmp(of.model, "beckmann") == 0))
        return grey(0);
    if (strcmp(of.model, "blinn_phong") == 0)
        return scale(reflectance(), (n + 8) / 8 * pow(nh, n) * nl);
    if (strcmp(of.model, "phong") == 0) {
        double cosine = saturate(dot(reflected(at->light, at->normal), at->view));
        return scale(reflectance(), (n / 4 + 2) / 2 * pow(cosine, n / 4) * nl);
    }
    double distribution = strcmp(of.model, "ggx") == 0
                              ? alpha2 / (PI * pow(nh * nh * (alpha2 - 1) + 1, 2))
                              : exp(-pow(tan(acos(nh)), 2) / alpha2) / (PI * alpha2 * pow(nh, 4));
    double visibility = 0.5 / (fabs(nv) * sqrt(alpha2 + (1 - alpha2) * nl * nl) +
                               nl * sqrt(alpha2 + (1 - alpha2) * nv * nv));
    return scale(schlick(at), PI * nl * distribution * visibility);
}

FORMULA(specular) {
    vector shine = times(at->light_color, highlight(at, *(const lobe *)context));
    return add(scale(half_lit(at), 1 - metallic), shine);
}

static void expect_model(const char *model) {
    scene swatches = lit_by(ug_format_string(&memory, "light.specular { model = '%s' }", model));
    const double roughnesses[] = {0.3, 0.6, 1};
    for (size_t i = 0; i < UG_COUNT(roughnesses); i++) {
        SET(&swatches, "roughness", roughnesses[i]);
        expect_formula(&swatches, specular, &(lobe){model, roughnesses[i]}, 5 * FLOAT_TOLERANCE);
    }
}

BEHAVIOUR(specular_ggx_is_that_of_gltf) {
    expect_model("ggx");
}

BEHAVIOUR(specular_beckmann_changes_only_the_distribution) {
    expect_model("beckmann");
}

BEHAVIOUR(specular_blinn_phong_is_normalised) {
    expect_model("blinn_phong");
}

BEHAVIOUR(specular_phong_has_a_quarter_of_the_exponent) {
    expect_model("phong");
}

/* Grows with the direction and, by one for each mip of a panorama of 64 texels, with the mip. */
static void paint_sky(vector direction, uint32_t mip, const void *context, float texel[4]) {
    (void)context;
    store(texel, add(scale(direction, 0.5), grey(0.5 + mip)));
}

FORMULA(mirrored_sky) {
    vector direction = reflected(at->view, at->normal);
    vector sky =
        context ? add(scale(direction, 0.5), grey(0.5 + 4 * roughness)) : VECTOR(2, 1, 0.5);
    return add(scale(half_lit(at), 1 - metallic), scale(times(reflectance(), sky), occlusion));
}

#define PANORAMA(keys) "light.specular { model = 'panorama', panorama = panorama('sky', " keys ") }"

BEHAVIOUR(specular_panorama_reflects_the_view_at_the_mip_of_the_roughness) {
    scene swatches = lit_by(PANORAMA("{ color = rgb(2, 1, 0.5) }"));
    expect_formula(&swatches, mirrored_sky, NULL, BAKED_TOLERANCE);
    set_texture(&swatches, "sky", paint_texture(UG_TEXTURE_CUBE, 64, 5, paint_sky, NULL));
    expect_formula(&swatches, mirrored_sky, "painted", BAKED_TOLERANCE);
}

BEHAVIOUR(a_hotspot_shows_where_the_view_reflects_towards_it) {
    scene swatches =
        lit_by(PANORAMA("{ hotspots = { { direction = vec3(3, -2, 1), size = 20 } } }"));
    SET(&swatches, "roughness", 0);
    swatches.light_color = grey(0);
    picture image = draw(&swatches);
    uint32_t inside = 0;
    for (uint32_t pixel = 0; pixel < SWATCH_COUNT; pixel++) {
        sight at = look_at(&swatches, pixel);
        double cosine = dot(reflected(at.view, at.normal), normalize(VECTOR(3, -2, 1)));
        double degrees = acos(cosine) * 180 / PI;
        inside += degrees < 7;
        if (degrees < 7)
            assert_true(color_at(&image, pixel).x > 0.5 * reflectance().x * occlusion);
        if (degrees > 25)
            expect_pixel(&image, pixel, grey(0), BAKED_TOLERANCE);
    }
    assert_true(inside > 0);
}

FORMULA(pbr) {
    vector kept = scale(subtract(grey(1), schlick(at)), (1 - metallic) * n_dot_l(at));
    return add(diffuse(at, kept), times(at->light_color, highlight(at, (lobe){"ggx", roughness})));
}

BEHAVIOUR(pbr_has_both_lobes_of_gltf) {
    expect_terms("light.pbr {}", pbr, 5 * FLOAT_TOLERANCE);
    const char *keys = "surface = { base_color = %g, metallic = %d }, lighting = { light.pbr {} }";
    vector dielectric = facing(build_keys(keys, 0.5, 0), VECTOR(0, 0, 1));
    vector metal = facing(build_keys(keys, 1.0, 1), VECTOR(0, 0, 1));
    assert_true(difference(scale(dielectric, 1 / PI), grey(0.2037183)) < 1e-5);
    assert_true(difference(scale(metal, 1 / PI), grey(1.2732395)) < 1e-5);
}

/* ---- Readability ----------------------------------------------------------------------------- */

FORMULA(plain_underglow) {
    double amount = pow(saturate(dot(at->normal, at->view)), 2) * (1 - at->wrapped);
    return add(half_lit(at), scale(VECTOR(0.9, 0.2, 0.1), amount));
}

FORMULA(shaped_underglow) {
    const stop falloff[] = {{0.2, grey(1)}, {0.8, grey(0.1)}};
    double amount = at->vertex_color.x * pow(saturate(dot(at->normal, at->view)), 1.5);
    return add(half_lit(at),
               scale(times(VECTOR(0.9, 0.2, 0.1), RAMP_AT(falloff, at->wrapped)), amount));
}

BEHAVIOUR(underglow_shows_most_in_shadow_facing_the_camera) {
    expect_terms("light.underglow { color = rgb(0.9, 0.2, 0.1) }", plain_underglow,
                 FLOAT_TOLERANCE);
    expect_terms("light.underglow { color = rgb(0.9, 0.2, 0.1), mask = mesh.color.r, power = 1.5,"
                 "falloff = ramp { { 0.2, 1 }, { 0.8, 0.1 } } }",
                 shaped_underglow, BAKED_TOLERANCE);
}

FORMULA(plain_rim) {
    return add(half_lit(at), scale(VECTOR(0.2, 0.6, 1), pow(rim_angle(at, 0), 4)));
}

FORMULA(shaped_rim) {
    double rim = pow(rim_angle(at, 0.7 * farness(at, 3.1, 3.4)), 2.5) * rim_bias(at, 0.8, 0.6);
    return add(half_lit(at), scale(VECTOR(0.2, 0.6, 1), rim));
}

BEHAVIOUR(fresnel_widens_with_distance_and_favours_the_top) {
    expect_terms("light.fresnel { color = rgb(0.2, 0.6, 1) }", plain_rim, FLOAT_TOLERANCE);
    expect_terms("light.fresnel { color = rgb(0.2, 0.6, 1), power = 2.5, up_bias = 0.8,"
                 "top_bias = 0.6, range = { 3.1, 3.4 }, widen = 0.7 }",
                 shaped_rim, FLOAT_TOLERANCE);
}

BEHAVIOUR(fresnel_ignores_the_shading_normal) {
    const ug_material *bumpy = build_keys("surface = { base_color = rgb(0.8, 0.5, 0.3), normal = "
                                          "vec3(1, 0, 0) }, lighting = { light.fresnel { color = "
                                          "rgb(0.2, 0.6, 1) } }");
    scene swatches = flat_scene(bumpy, make_swatches());
    expect_formula(&swatches, plain_rim, NULL, FLOAT_TOLERANCE);
}

FORMULA(probed) {
    double ambient = luminance(*(const vector *)context);
    vector shine = times(at->light_color, highlight(at, (lobe){"blinn_phong", roughness}));
    return add(scale(lambert(at, NULL), (1 - metallic) * clamp(ambient, 0.4, 1.3)),
               scale(shine, clamp(ambient, 0.1, 2)));
}

BEHAVIOUR(a_probe_scales_each_lobe_within_its_own_range) {
    scene swatches = lit_by("light.lambert {}, light.specular { model = 'blinn_phong' },"
                            "light.probe { diffuse = { 0.4, 1.3 }, specular = { 0.1, 2 } }");
    const vector ambients[] = {{0, 0, 0}, {0.5, 0.2, 0.1}, {0.3, 0.9, 2}, {4, 3, 1}};
    for (size_t i = 0; i < UG_COUNT(ambients); i++) {
        swatches.ambient = ambients[i];
        expect_formula(&swatches, probed, &ambients[i], FLOAT_TOLERANCE);
    }
}

#define BOOST "light.distance_boost { range = { 3.1, 3.4 }, gain = 0.8 }"

static double boost(const sight *at) {
    return 1 + 0.8 * farness(at, 3.1, 3.4);
}

FORMULA(boosted) {
    return scale(lambert(at, NULL), boost(at));
}

BEHAVIOUR(distance_boost_brightens_over_its_range) {
    expect_terms("light.lambert {}, " BOOST, boosted, FLOAT_TOLERANCE);
}

/* ---- Maps and colour ------------------------------------------------------------------------- */

static void expect_everywhere(const scene *square, vector expected) {
    picture image = draw(square);
    for (uint32_t pixel = 0; pixel < SWATCH_COUNT; pixel++)
        expect_pixel(&image, pixel, expected, FLOAT_TOLERANCE);
}

BEHAVIOUR(maer_splits_green_into_occlusion_and_emission) {
    const ug_material *material =
        build_source("local m = map.maer { texture = texture('maer', { space = 'linear' }) }\n"
                     "return material { surface = { base_color = vec3(m.metallic + 10 * "
                     "m.roughness, m.occlusion,"
                     "m.emissive) } }");
    scene square = flat_scene(material, make_square());
    set_texel(&square, "maer", VECTOR(0.3, 0.2, 0.7));
    expect_everywhere(&square, VECTOR(7.3, 0.4, 0));
    set_texel(&square, "maer", VECTOR(1, 0.9, 0.1));
    expect_everywhere(&square, VECTOR(2, 1, 0.8));
}

FORMULA(bumped) {
    const vector *bump = context;
    matrix frame = from_columns(at->tangent, cross(at->normal, at->tangent), at->normal, grey(0));
    return normalize(transform(frame, *bump, 0));
}

BEHAVIOUR(a_normal_map_follows_mikktspace) {
    const struct {
        const char *keys;
        vector bump;
    } cases[] = {{"", {0.36, -0.48, 0.8}},
                 {"green = 'down'", {0.36, 0.48, 0.8}},
                 {"strength = 0.5", {0.18, -0.24, 0.8}},
                 {"form = 'off'", {0, 0, 1}}};
    for (size_t i = 0; i < UG_COUNT(cases); i++) {
        const ug_material *material = build_keys("surface = { base_color = map.normal { texture = "
                                                 "texture('n', { space = 'normal' }), %s } }",
                                                 cases[i].keys);
        scene swatches = flat_scene(material, make_swatches());
        set_texel(&swatches, "n", VECTOR(0.68, 0.26, 0.9));
        expect_formula(&swatches, bumped, &cases[i].bump, FLOAT_TOLERANCE);
    }
}

BEHAVIOUR(a_tint_keeps_the_luminance_of_grey) {
    const vector tint = {0.9, 0.4, 0.2};
    scene square =
        flat_scene(build_keys("surface = { base_color = color.tint(0.3, param.color('tint', 1)) }"),
                   make_square());
    SET(&square, "tint", XYZ(tint));
    expect_everywhere(&square, scale(tint, 0.3 / luminance(tint)));
    SET(&square, "tint", 0, 0, 0);
    expect_everywhere(&square, grey(0));
}

/* ---- Composition ----------------------------------------------------------------------------- */

FORMULA(unlit) {
    return add(base, scale(at->vertex_color, 2));
}

BEHAVIOUR(without_lighting_colour_is_base_plus_emission) {
    const ug_material *material = build_keys("surface = { base_color = rgb(0.8, 0.5, 0.3), "
                                             "metallic = 1, emissive = mesh.color.rgb * 2 }");
    scene swatches = flat_scene(material, make_swatches());
    expect_formula(&swatches, unlit, NULL, FLOAT_TOLERANCE);
}

FORMULA(with_all_off) {
    return half_lit(at);
}

FORMULA(with_all_on) {
    vector shine = times(at->light_color, highlight(at, (lobe){"ggx", roughness}));
    return add(scale(lambert(at, NULL), 1 - metallic), shine);
}

BEHAVIOUR(nothing_turns_black_when_a_tier_drops_terms) {
    scene swatches = lit_by("light.lambert { from = 'medium' }, light.specular { from = 'high' }");
    formula *const expected[] = {with_all_off, lambert, with_all_on};
    for (int tier = 0; tier < 3; tier++) {
        swatches.variant.tier = default_tiers[tier];
        expect_formula(&swatches, expected[tier], NULL, 5 * FLOAT_TOLERANCE);
    }
}

FORMULA(in_order) {
    double rim = pow(rim_angle(at, 0), 4);
    vector glow = subtract(plain_underglow(at, NULL), half_lit(at));
    vector lit = add(scale(add(lambert(at, NULL), half_lambert(at, NULL)), 0.5 * 0.25), glow);
    return add(scale(add(lit, VECTOR(0.1 + rim, 0.2, 0.3)), boost(at)), VECTOR(0, 0, rim));
}

BEHAVIOUR(lobes_add_and_scales_multiply_and_then_terms_apply_in_list_order) {
    const ug_material *material = build_keys(
        "surface = { base_color = rgb(0.8, 0.5, 0.3), emissive = rgb(0.1, 0.2, 0.3) }, lighting = {"
        "light.fresnel { color = rgb(1, 0, 0) }, light.probe { diffuse = { 0.5, 0.5 } }," BOOST ","
        "light.lambert {}, light.fresnel { color = rgb(0, 0, 1) }, light.half_lambert {},"
        "light.underglow { color = rgb(0.9, 0.2, 0.1) }, light.probe { diffuse = { 0, 0.25 } } }");
    scene swatches = flat_scene(material, make_swatches());
    expect_formula(&swatches, in_order, NULL, FLOAT_TOLERANCE);
}

FORMULA(two_sources) {
    return times(base, VECTOR(saturate(at->normal.x), 2 * saturate(-at->normal.y), 0));
}

BEHAVIOUR(a_list_of_sources_replaces_the_key_light) {
    expect_terms("light.lambert { source = { { direction = vec3(1, 0, 0), color = rgb(1, 0, 0) },"
                 "{ direction = vec3(0, -1, 0), color = rgb(0, 2, 0) } } }",
                 two_sources, FLOAT_TOLERANCE);
}

int test_terms(void) {
    const struct CMUnitTest terms[] = {
        TEST(lambert_is_the_clamped_cosine),
        TEST(half_lambert_is_a_power_of_the_wrapped_cosine),
        TEST(half_lambert_gives_valves_three_values),
        TEST(a_gradient_follows_its_ramp_in_linear_light),
        TEST(two_ramps_mix_by_their_weight),
        TEST(a_ramp_ends_exactly_on_its_end_stops),
        TEST(a_gradient_of_three_tones_has_two_transitions),
        TEST(smoothstep_lambert_eases_between_its_edges),
        TEST(specular_ggx_is_that_of_gltf),
        TEST(specular_beckmann_changes_only_the_distribution),
        TEST(specular_blinn_phong_is_normalised),
        TEST(specular_phong_has_a_quarter_of_the_exponent),
        TEST(specular_panorama_reflects_the_view_at_the_mip_of_the_roughness),
        TEST(a_hotspot_shows_where_the_view_reflects_towards_it),
        TEST(pbr_has_both_lobes_of_gltf),
        TEST(underglow_shows_most_in_shadow_facing_the_camera),
        TEST(fresnel_widens_with_distance_and_favours_the_top),
        TEST(fresnel_ignores_the_shading_normal),
        TEST(a_probe_scales_each_lobe_within_its_own_range),
        TEST(distance_boost_brightens_over_its_range),
        TEST(maer_splits_green_into_occlusion_and_emission),
        TEST(a_normal_map_follows_mikktspace),
        TEST(a_tint_keeps_the_luminance_of_grey),
        TEST(without_lighting_colour_is_base_plus_emission),
        TEST(nothing_turns_black_when_a_tier_drops_terms),
        TEST(lobes_add_and_scales_multiply_and_then_terms_apply_in_list_order),
        TEST(a_list_of_sources_replaces_the_key_light),
    };
    return cmocka_run_group_tests(terms, NULL, NULL);
}
