/* Baselines across versions of the counter, with a history that is made up. */
#include "tests/unit/scratch.h"

#include "compiler/analysis/baseline.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"

enum { INSTRUCTIONS = 1 << 0, SAMPLES = 1 << 3 };

static const ug_counter_change history[] = {
    {0, 0},
    {.of_written = INSTRUCTIONS},
    {.of_materials = SAMPLES, .of_written = SAMPLES},
};

/* Every count of a material has risen since counter 1. Returns the metrics that are hurt. */
static uint32_t hurt_metrics(uint32_t version, bool is_written, ug_findings *findings) {
    static const char text[] = "underglow-baseline 1\ncounter 1\noptimize 1\npreshader 0\n"
                               "a\tlow.color\tinstructions=1\tvertex_instructions=1\tscalar_ops=1"
                               "\tsamples=1\ttextures=1\tvaryings=1\ta.lua\n";
    ug_baseline baseline = {&scratch, scratch_path("base.txt"), "update",
                            .counter = {history, version}};
    assert_null(ug_write_file(baseline.path, (ug_bytes){text, strlen(text)}));
    UG_PUSH(&scratch, &baseline.present,
            (ug_baseline_row){"a",
                              "low.color",
                              "a.lua",
                              {2, 2, 2, 2, 2, 2},
                              .format = UG_BASELINE_FORMAT,
                              .is_written = is_written});
    ug_cost_changes changes = {0};
    *findings = (ug_findings){.arena = &scratch};
    assert_true(ug_settle_baseline(&baseline, false, &changes, findings));
    assert_true(ug_any_fails(findings));
    uint32_t hurt = 0;
    for (uint32_t i = 0; i < changes.count; i++)
        hurt |= (uint32_t)(changes.items[i].kind == UG_HURT) << changes.items[i].metric;
    return hurt;
}

static void only_what_a_counter_changed_goes_uncompared(void **state) {
    (void)state;
    enum { ALL = (1 << 6) - 1 };
    ug_findings findings;
    assert_int_equal(hurt_metrics(1, true, &findings), ALL);
    assert_int_equal(hurt_metrics(2, false, &findings), ALL);
    assert_int_equal(hurt_metrics(2, true, &findings), ALL & ~INSTRUCTIONS);
    assert_int_equal(hurt_metrics(3, false, &findings), ALL & ~SAMPLES);
    assert_int_equal(hurt_metrics(3, true, &findings), ALL & ~INSTRUCTIONS & ~SAMPLES);

    const ug_finding *warning = &findings.list.items[1];
    assert_int_equal(warning->severity, UG_WARNING);
    assert_string_equal(warning->notes.items[0].message,
                        "counted by other rules now: instructions, samples");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_what_a_counter_changed_goes_uncompared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
