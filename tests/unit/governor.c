#include "runtime/underglow.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* A machine with a 60 Hz display, and the game that runs on it. */
typedef struct machine {
    float milliseconds[3]; /* Of work in a frame, by tier. */
    bool vsync, measures_gpu;
    float jitter; /* Each timestamp is off by up to this many milliseconds. */
    ug_governor_frame frame;
    ug_governor_desc desc;
    ug_governor governor;
    uint32_t tier, changes, random;
    float last_error, seconds_on[3];
} machine;

static void feed(machine *m, float milliseconds) {
    m->frame.seconds = milliseconds / 1000;
    uint32_t tier = ug_governor_update(&m->governor, &m->desc, &m->frame);
    assert_in_range(tier, 0, 2);
    m->changes += tier != m->tier;
    m->tier = tier;
}

/* Returns the last tier. The counts start again with each call. */
static uint32_t play(machine *m, float seconds) {
    const float refresh = 1000.0F / 60;
    feed(m, 0);
    m->changes = 0;
    m->seconds_on[0] = m->seconds_on[1] = m->seconds_on[2] = 0;
    for (double now = 0; now < seconds;) {
        float work = m->milliseconds[m->tier];
        float shown = m->vsync ? ceilf(work / refresh) * refresh : work;
        m->random = m->random * 1664525 + 1013904223;
        float error = m->jitter * ((float)(m->random >> 16) / 32768 - 1);
        m->frame.busy_seconds = m->measures_gpu ? work / 1000 : 0;
        m->seconds_on[m->tier] += shown / 1000;
        now += shown / 1000;
        feed(m, shown + error - m->last_error);
        m->last_error = error;
    }
    return m->tier;
}

static void a_machine_that_keeps_up_stays_on_the_highest_tier(void **state) {
    (void)state;
    machine m = {{4, 8, 16}, .vsync = true, .jitter = 4};
    assert_int_equal(play(&m, 600), 2);
    assert_int_equal(m.changes, 0);
}

static void late_frames_step_down_to_the_tier_that_fits(void **state) {
    (void)state;
    for (int vsync = 0; vsync < 2; vsync++) {
        machine fair = {{8, 14, 22}, vsync}, slow = {{14, 25, 40}, vsync};
        machine hopeless = {{50, 100, 200}, vsync};
        assert_int_equal(play(&fair, 2), 1);
        assert_int_equal(play(&slow, 2), 0);
        assert_int_equal(play(&hopeless, 600), 0);
        assert_int_equal(hopeless.changes, 2);
    }
}

static void hitches_cost_no_tier(void **state) {
    (void)state;
    machine m = {{4, 8, 12}, .vsync = true};
    for (int i = 0; i < 100; i++) {
        play(&m, 1);
        feed(&m, i % 2 ? 5000 : INFINITY);
        feed(&m, NAN);
        feed(&m, -1);
        assert_int_equal(m.changes, 0);
    }
}

static void the_tier_comes_back_when_the_load_passes(void **state) {
    (void)state;
    machine m = {{14, 25, 40}, .vsync = true, .jitter = 2};
    assert_int_equal(play(&m, 3), 0);
    m.milliseconds[1] = m.milliseconds[2] = 15;
    assert_int_equal(play(&m, 10), 2);
    assert_int_equal(m.changes, 2);
}

/* Waits of 4, 8 ... 256 seconds add up to 508, and 12 more of 256 fit in the hour. */
static void a_tier_that_is_just_too_slow_is_tried_ever_more_rarely(void **state) {
    (void)state;
    for (int vsync = 0; vsync < 2; vsync++) {
        machine m = {{8, 12, 18.5F}, vsync};
        assert_int_equal(play(&m, 3600), 1);
        assert_in_range(m.changes, 1 + 2 * 18, 1 + 2 * 19);
        assert_true(m.seconds_on[2] < 3600 * 0.02F && m.seconds_on[0] == 0);
    }
}

static void a_trial_that_holds_ends_the_backing_off(void **state) {
    (void)state;
    machine m = {{8, 12, 20}, .vsync = true};
    play(&m, 600);
    m.milliseconds[2] = 15;
    assert_int_equal(play(&m, 256 + 60), 2);
    m.milliseconds[2] = 20;
    assert_int_equal(play(&m, 1), 1);
    m.milliseconds[2] = 15;
    assert_int_equal(play(&m, 5), 2);
}

static void a_busy_gpu_is_spared_the_trials(void **state) {
    (void)state;
    machine m = {{8, 15, 22}, .vsync = true, .measures_gpu = true};
    assert_int_equal(play(&m, 600), 1);
    assert_int_equal(m.changes, 1);
    m.milliseconds[1] = m.milliseconds[2] = 12;
    assert_int_equal(play(&m, 1), 2);
}

static void the_target_can_be_chosen(void **state) {
    (void)state;
    machine relaxed = {{8, 15, 30}, .vsync = true, .desc.target_seconds = 1.0F / 30};
    machine eager = {{6, 10, 15}, .desc.target_seconds = 1.0F / 144};
    assert_int_equal(play(&relaxed, 2), 2);
    assert_int_equal(play(&eager, 2), 0);
}

#define TIER(desc, ...) \
    ug_governor_update(&(ug_governor){0}, &(desc), &(ug_governor_frame){__VA_ARGS__})

static void the_lowest_cap_that_applies_wins(void **state) {
    (void)state;
    ug_governor_desc plain = {0}, single = {.tier_count = 1};
    ug_governor_desc own = {
        5, 0, .battery_tiers = 2, .menu_tiers = 9, .idle_tiers = 3, .unfocused_tiers = 4};
    assert_int_equal(TIER(plain, .on_battery = true), 1);
    assert_int_equal(TIER(plain, .in_menu = true), 1);
    assert_int_equal(TIER(plain, .idle = true), 0);
    assert_int_equal(TIER(plain, .unfocused = true, .on_battery = true), 0);
    assert_int_equal(TIER(single, .on_battery = true), 0);
    assert_int_equal(TIER(own, .in_menu = true), 4);
    assert_int_equal(TIER(own, .unfocused = true), 3);
    assert_int_equal(TIER(own, .idle = true), 2);
    assert_int_equal(TIER(own, .idle = true, .on_battery = true), 1);
    assert_int_equal(ug_governor_update(NULL, &plain, NULL), 0);
}

static void a_cap_lifts_at_once_and_throttled_frames_do_not_count(void **state) {
    (void)state;
    machine m = {{200, 8, 12}, .frame.unfocused = true};
    assert_int_equal(play(&m, 60), 0);
    m.frame = (ug_governor_frame){.on_battery = true};
    assert_int_equal(play(&m, 60), 1);
    m.frame.on_battery = false;
    assert_int_equal(play(&m, 0), 2);
}

static void a_machine_too_slow_for_its_cap_goes_below_it(void **state) {
    (void)state;
    machine m = {{10, 25, 40}, .vsync = true, .frame.on_battery = true};
    assert_int_equal(play(&m, 1), 0);
}

static void distance_costs_tiers_and_an_edge_does_not_flicker(void **state) {
    (void)state;
    static const struct {
        float distance;
        uint32_t tier;
    } walk[] = {{0, 2},  {27, 2}, {28, 1}, {23, 1},   {27, 1},       {22, 2},
                {56, 0}, {46, 0}, {44, 1}, {1e9F, 0}, {INFINITY, 0}, {NAN, 2}};
    ug_governor_desc plain = {0}, own = {.distances = {10, 100}, .distance_margin = 0.5F};
    uint8_t band = 0;
    for (size_t i = 0; i < sizeof walk / sizeof *walk; i++)
        assert_int_equal(ug_tier_at_distance(&plain, 2, walk[i].distance, &band), walk[i].tier);
    assert_int_equal(ug_tier_at_distance(&own, 4, 14, &band), 4);
    assert_int_equal(ug_tier_at_distance(&own, 4, 149, &band), 3);
    assert_int_equal(ug_tier_at_distance(&own, 4, 301, &band), 1);
    assert_int_equal(ug_tier_at_distance(&own, 4, 51, &band), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_machine_that_keeps_up_stays_on_the_highest_tier),
        cmocka_unit_test(late_frames_step_down_to_the_tier_that_fits),
        cmocka_unit_test(hitches_cost_no_tier),
        cmocka_unit_test(the_tier_comes_back_when_the_load_passes),
        cmocka_unit_test(a_tier_that_is_just_too_slow_is_tried_ever_more_rarely),
        cmocka_unit_test(a_trial_that_holds_ends_the_backing_off),
        cmocka_unit_test(a_busy_gpu_is_spared_the_trials),
        cmocka_unit_test(the_target_can_be_chosen),
        cmocka_unit_test(the_lowest_cap_that_applies_wins),
        cmocka_unit_test(a_cap_lifts_at_once_and_throttled_frames_do_not_count),
        cmocka_unit_test(a_machine_too_slow_for_its_cap_goes_below_it),
        cmocka_unit_test(distance_costs_tiers_and_an_edge_does_not_flicker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
