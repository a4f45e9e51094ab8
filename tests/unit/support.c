#include "tests/unit/scratch.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "compiler/support/diagnostics.h"
#include "compiler/support/drafts.h"
#include "compiler/support/jobs.h"
#include "compiler/support/set.h"

TEST(allocations_are_zeroed_aligned_and_apart) {
    unsigned char *blocks[200];
    for (size_t i = 0; i < UG_COUNT(blocks); i++) {
        blocks[i] = ug_alloc(&scratch, i * i, 7);
        assert_int_equal((uintptr_t)blocks[i] % 16, 0);
        for (size_t j = 0; j < i * i * 7; j++)
            assert_true(blocks[i][j] == 0);
        memset(blocks[i], (int)i, i * i * 7);
    }
    for (size_t i = 1; i < UG_COUNT(blocks); i++)
        assert_true(blocks[i][0] == i && blocks[i][i * i * 7 - 1] == i);
}

static void ask_for_too_much(void *context) {
    ug_arena unused = {0};
    (void)context;
    ug_alloc(&unused, SIZE_MAX / 2, 4);
}

static void survive_a_failure(void *context) {
    *(bool *)context = !ug_guard(ask_for_too_much, NULL);
}

TEST(running_out_of_memory_leaves_for_the_innermost_guard) {
    bool inner_failed = false;
    assert_true(ug_guard(survive_a_failure, &inner_failed));
    assert_true(inner_failed);
}

TEST(adopted_memory_outlives_its_first_arena) {
    ug_arena first = {0};
    const char *text = ug_format_string(&first, "%s %d", "tier", 3);
    ug_arena_adopt(&scratch, &first);
    assert_int_equal(first.size, 0);
    ug_arena_free(&first);
    assert_string_equal(text, "tier 3");
}

TEST(a_set_numbers_keys_in_the_order_that_it_meets_them) {
    ug_set set = {.arena = &scratch};
    assert_int_equal(ug_set_find(&set, "", 0), -1);
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < 10000; i++)
            assert_int_equal(ug_set_add(&set, &i, sizeof i), i);
    assert_int_equal(ug_set_add(&set, "", 0), 10000);
    assert_int_equal(ug_set_find(&set, &(uint32_t){77}, sizeof(uint32_t)), 77);
    assert_int_equal(ug_set_find(&set, "\0\0", 3), -1);
}

TEST(an_unknown_name_gets_the_closest_or_a_list) {
    const char *const names[] = {"roughness", "metallic", "alpha"};
    assert_string_equal(ug_suggest(&scratch, "rouhgness", names, 3), "; did you mean 'roughness'?");
    assert_string_equal(ug_suggest(&scratch, "METALIC", names, 3), "; did you mean 'metallic'?");
    assert_string_equal(ug_suggest(&scratch, "zzz", names, 3),
                        "; expected 'roughness', 'metallic' or 'alpha'");
    assert_string_equal(ug_suggest(&scratch, "zzz", names, 0), "");
}

TEST(a_diagnostic_shows_its_line_once_without_control_characters) {
    ug_diagnostics diagnostics = {.arena = &scratch};
    ug_source source = {"a.lua", "one\r\ntwo\x1b\r\nthree"};
    for (int i = 0; i < 2; i++)
        ug_report(&diagnostics, UG_ERROR, (ug_location){&source, 2}, "bad %d", 7);
    ug_buffer text = {.arena = &scratch};
    ug_diagnostics_print(&diagnostics, &text);
    assert_string_equal(ug_buffer_text(&text), "a.lua:2: error: bad 7\n    2 | two\\x1b\n");
}

static void assert_folder_holds_only(const char *folder, const char *name, const char *text) {
    ug_strings names;
    ug_bytes contents;
    assert_null(ug_list_folder(&scratch, folder, &names));
    assert_int_equal(names.count, 1);
    assert_null(ug_read_file(&scratch, ug_path_join(&scratch, folder, name), 100, &contents));
    assert_string_equal(contents.data, text);
}

TEST(a_write_makes_its_folders_and_leaves_no_draft) {
    scratch_file("a/b/out", (ug_bytes){"first", 5});
    scratch_file("a/b/out", (ug_bytes){"other", 5});
    assert_folder_holds_only(scratch_path("a/b"), "out", "other");
}

TEST(a_write_of_the_same_bytes_leaves_the_file_alone) {
    struct stat before;
    struct stat after;
    assert_int_equal(stat(scratch_file("out", (ug_bytes){"same", 4}), &before), 0);
    assert_int_equal(stat(scratch_file("out", (ug_bytes){"same", 4}), &after), 0);
    assert_int_equal(before.st_ino, after.st_ino);
}

TEST(a_write_that_fails_midway_keeps_the_old_file) {
    const char *path = scratch_file("out", (ug_bytes){"old", 3});
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    const char *problem = ug_write_file(path, (ug_bytes){"much longer", 11});
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_non_null(problem);
    assert_folder_holds_only(scratch_folder, "out", "old");
}

enum { BRANCHES = 12, LEAVES = BRANCHES * BRANCHES * BRANCHES };

typedef struct branch {
    ug_jobs *jobs;
    atomic_int *visits;
    uint32_t leaves;
    bool fails;
} branch;

static void visit(void *context, uint32_t index) {
    branch child = *(const branch *)context;
    child.leaves /= BRANCHES;
    child.visits += index * child.leaves;
    if (child.leaves > 1)
        ug_jobs_run(child.jobs, BRANCHES, visit, &child);
    else if (child.fails && index == 5)
        ask_for_too_much(NULL);
    else
        atomic_fetch_add(child.visits, 1);
}

static void visit_all(void *root) {
    ug_jobs_run(((branch *)root)->jobs, BRANCHES, visit, root);
}

TEST(nested_jobs_run_each_index_once_and_pass_on_a_lack_of_memory) {
    for (uint32_t threads = 1; threads <= 8; threads++) {
        branch root = {ug_jobs_start(threads), UG_NEW(&scratch, atomic_int, LEAVES), LEAVES, false};
        assert_true(ug_guard(visit_all, &root));
        for (int i = 0; i < LEAVES; i++)
            assert_int_equal(root.visits[i], 1);
        root.fails = true;
        assert_false(ug_guard(visit_all, &root));
        ug_jobs_stop(root.jobs);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(allocations_are_zeroed_aligned_and_apart),
        SCRATCH_TEST(running_out_of_memory_leaves_for_the_innermost_guard),
        SCRATCH_TEST(adopted_memory_outlives_its_first_arena),
        SCRATCH_TEST(a_set_numbers_keys_in_the_order_that_it_meets_them),
        SCRATCH_TEST(an_unknown_name_gets_the_closest_or_a_list),
        SCRATCH_TEST(a_diagnostic_shows_its_line_once_without_control_characters),
        SCRATCH_TEST(a_write_makes_its_folders_and_leaves_no_draft),
        SCRATCH_TEST(a_write_of_the_same_bytes_leaves_the_file_alone),
        SCRATCH_TEST(a_write_that_fails_midway_keeps_the_old_file),
        SCRATCH_TEST(nested_jobs_run_each_index_once_and_pass_on_a_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
