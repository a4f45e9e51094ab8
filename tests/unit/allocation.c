/* This program has its own copy of the arena, in which each allocation is a call that can fail. */
#include "tests/unit/scratch.h"

#include <stdatomic.h>

static atomic_long countdown, live;

static void *allocate_or_fail(size_t size) {
    if (--countdown == 0)
        return NULL;
    live++;
    return malloc(size);
}

static void release(void *block) {
    live--;
    free(block);
}

#undef UG_EXACT_ARENAS
#define UG_EXACT_ARENAS 1
#define malloc allocate_or_fail
#define free release
#include "compiler/support/arena.c" /* NOLINT(bugprone-suspicious-include) */
#undef malloc
#undef free

#include "compiler/driver/driver.h"
#include "compiler/pack/pack.h"
#include "compiler/pack/reflection.h"

static void serialise(void *context) {
    ug_compile_result *result = context;
    ug_write_pack(&result->arena, result->materials.items, 1);
    ug_reflection_json(&result->arena, result->materials.items);
}

/* Leaks outside arenas show under the address sanitizer. */
TEST(failing_each_allocation_in_turn_reports_out_of_memory_and_frees_all) {
    static const char module[] = "return ramp { { 0, '#000000' }, { 1, '#ff8000' } }";
    static const char source[] =
        "local tint = require('_tint')(mesh.uv.x * param.float('gain', 1))\n"
        "return material { name = 'a', passes = {}, surface = { base_color = tint.rgb },\n"
        "  lighting = { light.lambert {} } }";
    static const char project[] = "return project { tiers = { 'only' } }";
    scratch_file("_tint.lua", (ug_bytes){module, strlen(module)});
    scratch_file("underglow.lua", (ug_bytes){project, strlen(project)});
    const char *path = scratch_file("a.lua", (ug_bytes){source, strlen(source)});
    const ug_compile_options options = {.targets = 1U << UG_TARGET_SPIRV, .print_ir = true};
    const long held = live;
    long failures = 0;
    for (bool failed = true; failed; failures += failed) {
        ug_compile_result result;
        countdown = failures + 1;
        bool compiled = ug_compile_file(path, (ug_bytes){0}, &options, &result);
        bool finished = compiled && ug_guard(serialise, &result);
        failed = countdown <= 0;
        countdown = 0;
        assert_int_equal(result.diagnostics.error_count, 0);
        assert_int_equal(result.out_of_memory, !compiled);
        assert_int_equal(finished, !failed);
        ug_arena_free(&result.arena);
        assert_int_equal(live, held);
    }
    print_message("failed each of %ld allocations\n", failures);
    assert_true(failures > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(failing_each_allocation_in_turn_reports_out_of_memory_and_frees_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
