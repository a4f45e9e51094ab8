#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "backends/literals.h"

static void long_literals_take_the_spelling_that_people_write(void **state) {
    (void)state;
    char code[] = "vec3(0.2125999927520751953125, 1.0000000031710768509710513471353e-30, "
                  "9.9999997473787516355514526367188e-05f, 10000000000.0, 0.001953125, 2.0)";
    ug_shorten_literals(code);
    assert_string_equal(code, "vec3(0.2126, 1.0e-30, 0.0001f, 1.0e10, 0.001953125, 2.0)");
}

static void names_and_integers_stay(void **state) {
    (void)state;
    const char *original = "l_12345678901.x + 2147483647 + 0x12345678901u";
    char code[128];
    (void)snprintf(code, sizeof code, "%s", original);
    ug_shorten_literals(code);
    assert_string_equal(code, original);
}

static void every_literal_reads_back_as_the_same_float(void **state) {
    (void)state;
    for (uint32_t bits = 1; bits < 0x7f800000; bits += 21391) {
        float value;
        memcpy(&value, &bits, sizeof value);
        char code[64];
        (void)snprintf(code, sizeof code, "%#.32g", (double)value);
        ug_shorten_literals(code);
        assert_true(strlen(code) <= 15);
        assert_true(strtof(code, NULL) == value && (float)strtod(code, NULL) == value);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_literals_take_the_spelling_that_people_write),
        cmocka_unit_test(names_and_integers_stay),
        cmocka_unit_test(every_literal_reads_back_as_the_same_float),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
