/* The search against trying every choice. */
#include "tests/unit/scratch.h"

#include "compiler/analysis/fit.h"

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

static ug_fitting *open_low_tier(const char *text) {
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
    ug_judge *judge = ug_open_judge(&scratch, subject, NULL, &diagnostics);
    assert_non_null(judge);
    return ug_open_fitting(&scratch, subject, judge, 0);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_search_finds_the_best_of_few_choices_and_comes_near_it_among_many),
        SCRATCH_TEST(loss_is_the_distance_in_oklab_after_tonemapping),
        SCRATCH_TEST(a_loss_that_shows_only_far_from_a_parameters_default_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
