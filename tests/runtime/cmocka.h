/* The part of cmocka that the runtime's tests use, for targets that Debian has no cmocka for.
 * The first failure ends the program. */
#ifndef UG_CMOCKA_H
#define UG_CMOCKA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    void (*run)(void **state);
};

static inline void shim_check(int holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(1);
}

static inline int shim_in_range(uintmax_t value, uintmax_t low, uintmax_t high) {
    return value >= low && value <= high;
}

static inline int shim_run(const struct CMUnitTest *tests, size_t count, int (*set_up)(void **),
                           int (*tear_down)(void **)) {
    void *state = NULL;
    if (set_up && set_up(&state))
        return 1;
    for (size_t i = 0; i < count; i++)
        tests[i].run(&state);
    printf("%u tests passed\n", (unsigned)count);
    return tear_down ? tear_down(&state) : 0;
}

#define assert_true(condition) shim_check(!!(condition), #condition, __FILE__, __LINE__)
#define assert_null(pointer) assert_true(!(pointer))
#define assert_non_null(pointer) assert_true(pointer)
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, low, high) assert_true(shim_in_range(value, low, high))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define cmocka_unit_test(test) ((struct CMUnitTest){test})
#define cmocka_run_group_tests(tests, set_up, tear_down) \
    shim_run(tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)

#endif
