/* An arena and an empty folder for each test: list it as SCRATCH_TEST(name). */
#ifndef UG_TESTS_SCRATCH_H
#define UG_TESTS_SCRATCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/support/drafts.h"
#include "compiler/support/files.h"

static ug_arena scratch;
static char *scratch_folder;

static inline const char *scratch_path(const char *name) {
    return ug_path_join(&scratch, scratch_folder, name);
}

static inline const char *scratch_file(const char *name, ug_bytes contents) {
    assert_null(ug_write_file(scratch_path(name), contents));
    return scratch_path(name);
}

static inline void remove_tree(const char *path) {
    ug_strings names;
    if (ug_list_folder(&scratch, path, &names) == NULL)
        for (uint32_t i = 0; i < names.count; i++)
            remove_tree(ug_path_join(&scratch, path, names.items[i]));
    assert_int_equal(remove(path), 0);
}

static inline int open_scratch(void **state) {
    (void)state;
    scratch_folder = mkdtemp(ug_copy_string(&scratch, "scratch 材質 XXXXXX"));
    return scratch_folder ? 0 : -1;
}

static inline int close_scratch(void **state) {
    (void)state;
    remove_tree(scratch_folder);
    ug_arena_free(&scratch);
    return 0;
}

#define SCRATCH_TEST(name) cmocka_unit_test_setup_teardown(name, open_scratch, close_scratch)
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Unlike cmocka's comparison of floats, it fails on NaN. */
#define ASSERT_NEAR(actual, expected, tolerance) \
    do { \
        if (!(fabs((double)(actual) - (expected)) <= (tolerance))) \
            fail_msg("%s is %.8g, not %.8g", #actual, (double)(actual), (double)(expected)); \
    } while (0)

#endif
