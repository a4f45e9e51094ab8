/* The search against trying every choice. */
#include "tests/unit/scratch.h"

#include "compiler/analysis/fit.h"
#include "compiler/preview/studio.h"
#include "compiler/support/image.h"

static const char *const materials[] = {
    "local tint = param.color('tint', '#c08060')\n"
    "return material {\n"
    "  surface = { base_color = tint, roughness = param.float('r', 0.35, { min = 0.2, max = 0.8 }) "
    "},\n"
    "  lighting = {\n"
    "    light.half_lambert {},\n"
    "    light.specular { model = 'beckmann' },\n"
    "    light.underglow { color = '#601808', power = 2.5 },\n"
    "    light.fresnel { color = '#4060a0', power = 3.5, up_bias = 0.5 },\n"
    "    light.distance_boost { range = { 2, 20 }, gain = 0.3 },\n"
    "  },\n"
    "}",
    "local fill = { direction = normalize(vec3(1, -0.3, 0.4)), color = '#405070' }\n"
    "return material {\n"
    "  surface = { base_color = '#e0b060', metallic = step(0.5, mesh.uv.y), roughness = 0.4 },\n"
    "  lighting = {\n"
    "    light.pbr {},\n"
    "    light.specular { model = 'blinn_phong', source = fill },\n"
    "    light.smoothstep_lambert { source = fill },\n"
    "    light.gradient_lambert { shadow = 0.02, midtone = 0.05, highlight = 0.1 },\n"
    "    light.probe { diffuse = { 0.9, 1 } },\n"
    "  },\n"
    "}",
    "return material {\n"
    "  surface = { base_color = '#70a0c0', metallic = 0.3, roughness = 0.2 + mesh.uv.x * 0.5 },\n"
    "  lighting = {\n"
    "    light.smoothstep_lambert {},\n"
    "    light.specular { model = 'ggx' },\n"
    "    light.probe { diffuse = { 0.2, 0.6 } },\n"
    "    light.underglow { color = '#204030', power = 1.5 },\n"
    "    light.fresnel { color = '#a08040', power = 2.5 },\n"
    "  },\n"
    "}",
};

typedef struct outcome {
    ug_cost cost;
    double loss;
} outcome;

typedef UG_ARRAY(outcome) outcomes;

static ug_fitting *open_at(const char *text, uint32_t sparse) {
    ug_diagnostics diagnostics = {.arena = &scratch};
    const ug_compile_options options = {.views = true};
    const ug_unit *unit =
        ug_load_unit(&scratch, scratch_path("a.lua"), (ug_bytes){text, strlen(text)}, &options,
                     &(ug_strings){0}, &diagnostics);
    if (!unit) {
        fail_msg("%s", diagnostics.list.items[0].message);
        abort();
    }
    ug_subject *subject = UG_NEW(&scratch, ug_subject, 1);
    assert_true(ug_open_subject(&scratch, unit, unit->materials.items, subject, &diagnostics));
    assert_true(ug_load_subject_textures(&scratch, subject, &options, &diagnostics));
    ug_judge *judge =
        ug_open_judge(&scratch, subject, sparse, &(ug_compile_options){0}, &diagnostics);
    assert_non_null(judge);
    return ug_open_fitting(&scratch, subject, judge, 0);
}

static ug_fitting *open_low_tier(const char *text) {
    return open_at(text, UG_JUDGE_SPARSE);
}

/* Each choice is measured once, and the searches then read the table. */
static const ug_search *measured;
static outcomes table;

static const outcome *look_up(const ug_choice *choice) {
    uint32_t index = 0;
    for (uint32_t term = measured->term_count; term--;)
        index = index * measured->form_counts[term] + choice->forms[term];
    return &table.items[index];
}

static bool table_cost(void *context, const ug_choice *choice, ug_cost *cost) {
    (void)context;
    *cost = look_up(choice)->cost;
    return true;
}

static double table_loss(void *context, const ug_choice *choice) {
    (void)context;
    return look_up(choice)->loss;
}

static ug_search measure_every_choice(const ug_search *search) {
    measured = search;
    table = (outcomes){0};
    ug_choice choice = {0};
    for (uint32_t term = 0; term < search->term_count;) {
        outcome next = {.loss = search->loss(search->context, &choice)};
        assert_true(search->cost(search->context, &choice, &next.cost));
        UG_PUSH(&scratch, &table, next);
        for (term = 0;
             term < search->term_count && ++choice.forms[term] == search->form_counts[term];)
            choice.forms[term++] = 0;
    }
    ug_search from_table = *search;
    from_table.cost = table_cost;
    from_table.loss = table_loss;
    return from_table;
}

/* Returns the loss that the search finds, over the least. */
static double check_budget(ug_search search) {
    double least = INFINITY;
    for (const outcome *o = table.items; o < table.items + table.count; o++)
        if (o->cost.instructions <= search.budget.instructions &&
            o->cost.varyings <= search.budget.varyings)
            least = fmin(least, o->loss);
    ug_choice choice;
    assert_int_equal(ug_run_search(&scratch, &search, &choice), isfinite(least));
    if (!isfinite(least))
        return 1;
    assert_true(look_up(&choice)->cost.instructions <= search.budget.instructions);
    assert_true(look_up(&choice)->cost.varyings <= search.budget.varyings);
    return least > 0 ? look_up(&choice)->loss / least : 1 + look_up(&choice)->loss;
}

static void check_most_loss(ug_search search, double most_loss) {
    uint32_t fewest = UINT32_MAX;
    for (const outcome *o = table.items; o < table.items + table.count; o++)
        fewest =
            o->loss <= most_loss && o->cost.instructions < fewest ? o->cost.instructions : fewest;
    search.has_most_loss = true;
    search.most_loss = most_loss;
    ug_choice choice;
    assert_true(ug_run_search(&scratch, &search, &choice));
    assert_true(look_up(&choice)->loss <= most_loss);
    assert_int_equal(look_up(&choice)->cost.instructions, fewest);
}

TEST(the_search_finds_the_best_of_few_choices_and_comes_near_it_among_many) {
    for (size_t i = 0; i < UG_COUNT(materials); i++) {
        ug_search search = measure_every_choice(&open_low_tier(materials[i])->search);
        assert_in_range(table.count, 300, UG_MOST_EXHAUSTED);
        ASSERT_NEAR(search.loss(NULL, &(ug_choice){0}), 0, 0);
        ug_cost best;
        search.cost(NULL, &(ug_choice){0}, &best);
        for (int step = 0; step < 8; step++)
            check_most_loss(search, 0.001 * (1 << step));
        double sum = 0;
        for (uint32_t limit = 1; limit <= best.instructions; limit++) {
            search.budget.instructions = limit;
            search.budget.varyings = UG_UNLIMITED;
            ASSERT_NEAR(check_budget(search), 1, 1e-4);
            search.budget.varyings = best.varyings;
            ASSERT_NEAR(check_budget(search), 1, 1e-4);
            ug_search many = search; /* With a further term, whose forms change nothing. */
            many.form_counts[many.term_count++] = 2;
            sum += check_budget(many);
        }
        assert_true(sum / best.instructions <= 1.05);
    }
}

TEST(loss_is_the_distance_in_oklab_after_tonemapping) {
    /* A grey's lightness is its cube root, and 1 and 1/7 tonemap to 1/2 and 1/8. */
    ug_fitting *fitting = open_low_tier(
        "return material { surface = { base_color = by_tier { low = 1 / 7, high = 1 } } }");
    ug_loss loss = ug_measure_loss(fitting->judge, 0, (ug_picks){0});
    ASSERT_NEAR(loss.mean, cbrt(0.5) - 0.5, 1e-5);
    ASSERT_NEAR(loss.p99, cbrt(0.5) - 0.5, 1.0 / 4096);
}

TEST(a_loss_that_shows_only_far_from_a_parameters_default_counts) {
    ug_fitting *fitting = open_low_tier(
        "local glow = param.float('glow', 0, { min = 0, max = 1 })\n"
        "return material { surface = { base_color = by_tier { low = 0, high = glow } } }");
    assert_true(ug_measure_loss(fitting->judge, 0, (ug_picks){0}).p99 > 0.5);
}

/* Losses and costs that add up, so that the best choice is known: each form saves one instruction,
 * and the first terms lose least by it. */
static uint32_t judged;

static bool summed_cost(void *context, const ug_choice *choice, ug_cost *cost) {
    const ug_search *search = context;
    *cost = (ug_cost){0};
    for (uint32_t term = 0; term < search->term_count; term++)
        cost->instructions += 2U - choice->forms[term];
    return true;
}

static double summed_loss(void *context, const ug_choice *choice) {
    const ug_search *search = context;
    double loss = 0;
    judged++;
    for (uint32_t term = 0; term < search->term_count; term++)
        loss += choice->forms[term] * (term + 1.0);
    return loss;
}

TEST(many_terms_are_swept_once) {
    enum { TERMS = UG_MOST_SEARCHED_TERMS };
    ug_search search = {TERMS, .cost = summed_cost, .loss = summed_loss, .context = &search};
    memset(search.form_counts, 3, TERMS);
    memset(&search.budget, 0xff, sizeof search.budget);
    search.budget.instructions = TERMS;
    ug_choice choice;
    assert_true(ug_run_search(&scratch, &search, &choice));
    assert_in_range(judged, 2 * TERMS, 4 * TERMS - 1); /* A sweep is two forms of each term. */
    double least = 32 * 33;                            /* Twice the sum of 1 to 32. */
    ASSERT_NEAR(summed_loss(&search, &choice), least, 0);
}

/* Bumps of four texels, which average out to nothing from the second mip on. */
static void write_bumps(void) {
    enum { SIDE = 256 };
    static const uint8_t slopes[] = {64, 64, 191, 191};
    uint8_t(*texels)[4] = ug_alloc(&scratch, (size_t)SIDE * SIDE, 4);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        memcpy(texels[i], (uint8_t[]){slopes[i % 4], slopes[i / SIDE % 4], 218, 255}, 4);
    scratch_file("bumps.png", ug_encode_png(&scratch, *texels, SIDE, SIDE));
}

/* Each has a fine feature, and a faint broad one that competes with it. */
static const char *const fine_materials[] = {
    "local bumps = texture('bumps', { space = 'normal', file = 'bumps.png' })\n"
    "return material {\n"
    "  surface = { base_color = 0.5, normal = map.normal { texture = bumps, uv = mesh.uv * 2 } },\n"
    "  lighting = { light.lambert { form = 'exact' }, light.fresnel { color = 0.1, power = 2 } },\n"
    "}",
    "return material {\n"
    "  surface = { base_color = 0.2, roughness = 0.12 },\n"
    "  lighting = { light.lambert { form = 'exact' }, light.specular {} },\n"
    "}",
    "return material {\n"
    "  surface = { base_color = 0.2 },\n"
    "  lighting = {\n"
    "    light.lambert { form = 'exact' },\n"
    "    light.fresnel { color = 1, power = 24 },\n"
    "    light.fresnel { color = 0.004, power = 1 },\n"
    "  },\n"
    "}",
};

TEST(fine_detail_is_ranked_as_by_every_pixel_of_the_pictures) {
    write_bumps();
    for (size_t m = 0; m < UG_COUNT(fine_materials); m++) {
        const ug_search *few = &open_low_tier(fine_materials[m])->search;
        const ug_search *all = &open_at(fine_materials[m], 0)->search;
        UG_ARRAY(double) estimates = {0};
        UG_ARRAY(double) truths = {0};
        for (uint32_t term = 0; term < few->term_count; term++)
            for (uint8_t form = 1; form < few->form_counts[term]; form++) {
                ug_choice choice = {0};
                choice.forms[term] = form;
                double estimate = few->loss(few->context, &choice);
                double truth = all->loss(all->context, &choice);
                ASSERT_NEAR(estimate, truth, 0.2 * truth);
                print_message("material %zu, term %u, form %u: %.5f for %.5f\n", m, term, form,
                              estimate, truth);
                UG_PUSH(&scratch, &estimates, estimate);
                UG_PUSH(&scratch, &truths, truth);
            }
        assert_true(truths.count >= 3);
        for (uint32_t a = 0; a < truths.count; a++)
            for (uint32_t b = 0; b < truths.count; b++)
                if (truths.items[a] > 1.05 * truths.items[b])
                    assert_true(estimates.items[a] > estimates.items[b]);
    }
}

/* With derivatives and without, which the evaluator batches differently. */
TEST(a_sparse_canvas_holds_pixels_of_the_whole_picture) {
    write_bumps();
    for (size_t m = 0; m < 2; m++) {
        ug_subject subject = *open_low_tier(fine_materials[m])->subject;
        ug_drawable drawable;
        assert_true(ug_make_drawable(&scratch, &subject, (ug_drawable_desc){0}, &drawable,
                                     &(ug_diagnostics){.arena = &scratch}));
        ug_canvas drawn[2];
        for (uint32_t i = 0; i < 2; i++) {
            ug_studio studio = ug_open_studio(
                &scratch, &subject, (ug_studio_desc){"torus", .size = 256, .sparse = 2 * i});
            drawn[i] = ug_make_studio_canvas(&scratch, &studio);
            ug_render(&drawable, &studio.scene, NULL, &drawn[i]);
        }
        int lit = 0;
        for (int32_t i = 0; i < 64 * 64; i++) {
            ug_pixel at = ug_picture_pixel(&drawn[1], i % 64, i / 64);
            float held = drawn[1].colors[0][(size_t)i * 4];
            ASSERT_NEAR(held, drawn[0].colors[0][((size_t)at.y * 256 + (size_t)at.x) * 4], 1e-5);
            lit += held > 0;
        }
        assert_true(lit > 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_search_finds_the_best_of_few_choices_and_comes_near_it_among_many),
        SCRATCH_TEST(loss_is_the_distance_in_oklab_after_tonemapping),
        SCRATCH_TEST(a_loss_that_shows_only_far_from_a_parameters_default_counts),
        SCRATCH_TEST(many_terms_are_swept_once),
        SCRATCH_TEST(a_sparse_canvas_holds_pixels_of_the_whole_picture),
        SCRATCH_TEST(fine_detail_is_ranked_as_by_every_pixel_of_the_pictures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
