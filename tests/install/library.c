/* The compiler through its public header alone. */
#include <underglow_compiler.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char rock[] = "return material { name = 'rock', budget = { low = 1 },\n"
                           "  lighting = { light.half_lambert {}, light.specular {} } }";

static void source_in_memory_becomes_a_pack_with_the_chosen_parts(void **state) {
    (void)state;
    const char *const tiers[] = {"low", NULL};
    const ug_compilation *made = ug_compile(
        &(ug_compile_desc){.source = rock, .tiers = tiers, .targets = 1 << UG_TARGET_ESSL});
    assert_int_equal(made->status, UG_COMPILE_OK);
    assert_int_equal((uintptr_t)made->pack % 16, 0);
    ug_pack pack;
    ug_material material;
    ug_pack_open(&pack, made->pack, made->pack_size);
    assert_int_equal(ug_pack_find(&pack, "rock", &material), UG_OK);
    assert_int_equal(material.tier_count, 1);
    assert_int_equal(material.target_versions[UG_TARGET_ESSL], 300);
    assert_int_equal(material.target_versions[UG_TARGET_MSL], 0);
    assert_int_equal(made->messages[0].severity, UG_MESSAGE_WARNING);
    assert_non_null(strstr(made->messages[0].text, "over budget"));
    ug_compilation_free(made);
}

static void an_error_is_data_with_its_place(void **state) {
    (void)state;
    const char text[] = "\nlocal m = require('absent')\nnot part of the source";
    const ug_compilation *made = ug_compile(&(ug_compile_desc){
        .source = text, .source_size = (size_t)(strrchr(text, '\n') - text), .path = "art/a.lua"});
    assert_int_equal(made->status, UG_COMPILE_FAILED);
    assert_null(made->pack);
    assert_int_equal(made->messages[0].severity, UG_MESSAGE_ERROR);
    assert_string_equal(made->messages[0].file, "art/a.lua");
    assert_int_equal(made->messages[0].line, 2);
    assert_string_equal(made->messages[0].excerpt, "local m = require('absent')");
    assert_ptr_equal(strstr(made->log, "art/a.lua:2: error: "), made->log);
    assert_int_equal(made->dependency_count, 1);
    assert_string_equal(made->dependencies[0], "art/absent.lua");
    ug_compilation_free(made);
}

static void a_wrong_descriptor_fails_with_a_message(void **state) {
    (void)state;
    const ug_compile_desc *const wrong[] = {
        NULL,
        &(ug_compile_desc){0},
        &(ug_compile_desc){.source = ""},
        &(ug_compile_desc){.path = "no/such.lua"},
        &(ug_compile_desc){.source = rock, .targets = 1U << 31},
        &(ug_compile_desc){.source = rock, .reserved_ = {[15] = state}},
        &(ug_compile_desc){.source = rock, .targets = 1 << UG_TARGET_NONE | 1 << UG_TARGET_MSL},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
        const ug_compilation *made = ug_compile(wrong[i]);
        assert_int_equal(made->status, UG_COMPILE_FAILED);
        assert_int_equal(made->messages[0].severity, UG_MESSAGE_ERROR);
        ug_compilation_free(made);
    }
    ug_compilation_free(NULL);
}

static void *compile_rock(void *unused) {
    (void)unused;
    return (void *)ug_compile(&(ug_compile_desc){.source = rock, .threads = 2});
}

static void threads_compile_at_once_to_the_same_bytes(void **state) {
    (void)state;
    enum { COUNT = 8 };
    pthread_t threads[COUNT];
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, compile_rock, NULL), 0);
    const ug_compilation *alone = ug_compile(&(ug_compile_desc){.source = rock});
    assert_int_equal(alone->status, UG_COMPILE_OK);
    for (int i = 0; i < COUNT; i++) {
        void *result;
        pthread_join(threads[i], &result);
        const ug_compilation *made = result;
        assert_int_equal(made->pack_size, alone->pack_size);
        assert_memory_equal(made->pack, alone->pack, alone->pack_size);
        ug_compilation_free(made);
    }
    ug_compilation_free(alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(source_in_memory_becomes_a_pack_with_the_chosen_parts),
        cmocka_unit_test(an_error_is_data_with_its_place),
        cmocka_unit_test(a_wrong_descriptor_fails_with_a_message),
        cmocka_unit_test(threads_compile_at_once_to_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
