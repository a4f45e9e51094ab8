#include "compiler/preview/sheet.h"

#include "tests/unit/scratch.h"

static bool look_alike(ug_caption a, ug_caption b) {
    enum { SIZE = 180 }; /* Thirty letters. */
    const float *black = UG_NEW(&scratch, float, (size_t)SIZE *SIZE * 4);
    const ug_sheet sheets[] = {ug_make_sheet(&scratch, 1, 1, SIZE),
                               ug_make_sheet(&scratch, 1, 1, SIZE)};
    ug_paint_tile(&sheets[0], 0, 0, black, 1, &a);
    ug_paint_tile(&sheets[1], 0, 0, black, 1, &b);
    return memcmp(sheets[0].rgba, sheets[1].rgba, (size_t)sheets->width * sheets->height * 4) == 0;
}

TEST(a_long_note_goes_on_in_the_free_line) {
    const ug_caption whole = {.notes = {"samples 1  vertex 20  scalar 131"}};
    assert_true(look_alike(whole, (ug_caption){.notes = {"samples 1  vertex 20", "scalar 131"}}));
    assert_false(look_alike(whole, (ug_caption){.notes = {"samples 1  vertex 20", "scalar 13"}}));
}

TEST(what_is_cut_says_so_and_keeps_no_part_of_a_number) {
    assert_true(look_alike((ug_caption){.notes = {"left", "samples 1  vertex 2  cost 0.1314"}},
                           (ug_caption){.notes = {"left", "samples 1  vertex 2  cost.."}}));
    assert_true(
        look_alike((ug_caption){.title = "a_tier_with_a_very_long_name_1", .count = "131/84"},
                   (ug_caption){.title = "a_tier_with_a_very_lon..", .count = "131/84"}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_long_note_goes_on_in_the_free_line),
        SCRATCH_TEST(what_is_cut_says_so_and_keeps_no_part_of_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
