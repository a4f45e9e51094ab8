#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/support/files.h"
#include "tests/unit/glsl.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BOUND_WORD = 3, HEADER_WORDS = 5, OP_DOT = 148, TEXT_LIMIT = 1 << 13 };

static ug_arena arena;

static const char *shader_path(const char *name) {
    return ug_path_join(&arena, SOURCE_FOLDER "/tests/microsoft/shaders", name);
}

static const char *read_shader(const char *name) {
    ug_bytes contents;
    assert_null(ug_read_file(&arena, shader_path(name), TEXT_LIMIT, &contents));
    return (const char *)contents.data;
}

static ug_spirv compile(bool vertex, const char *code) {
    char source[2 * TEXT_LIMIT];
    snprintf(source, sizeof source, "#version 450\n#define %s%s%s", vertex ? "VERTEX" : "FRAGMENT",
             strchr(read_shader("interface.glsl"), '\n'), code);
    return compile_glsl(vertex ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT, source);
}

/* Every module that a test counts is also held to the contract of `slots_by_id`. */
static ug_counts count_module(ug_spirv spirv) {
    uint32_t bound = spirv.words[BOUND_WORD];
    uint32_t *slots = test_malloc(bound * sizeof *slots);
    ug_counts counts;
    assert_true(ug_count(spirv, &counts, slots));
    uint32_t sum = 0;
    for (uint32_t id = 0; id < bound; id++)
        sum += slots[id];
    test_free(slots);
    assert_int_equal(sum, counts.slots);
    return counts;
}

static ug_counts count(const char *code) {
    return count_module(compile(false, code));
}

typedef struct errors {
    double sum, worst;
    unsigned count;
} errors;

static void add_error(errors *all, uint32_t counted, double measured) {
    double error = fabs(counted - measured) / measured;
    all->sum += error;
    all->worst = fmax(all->worst, error);
    all->count++;
}

static void assert_close(const char *metric, errors all, double mean, double worst) {
    print_message("%s: %u shaders, mean error %.1f%%, worst %.1f%%\n", metric, all.count,
                  100 * all.sum / all.count, 100 * all.worst);
    assert_true(all.count >= 10);
    assert_true(all.sum / all.count <= mean);
    assert_true(all.worst <= worst);
}

static void assert_tracks_real_compilers(const char *folder) {
    ug_strings names = {0};
    assert_null(ug_list_folder(&arena, shader_path(folder), &names));
    errors slots = {0};
    errors scalar_ops = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *code = read_shader(ug_path_join(&arena, folder, names.items[i]));
        bool vertex = ug_path_has_extension(names.items[i], ".vert");
        ug_counts counts = count_module(compile(vertex, code));
        char *rest;
        double fxc = strtod(code + strlen("// FXC"), &rest);
        if (fxc < 20) {
            assert_true(fabs(counts.slots - fxc) <= 2);
            continue;
        }
        add_error(&slots, counts.slots, fxc);
        if (!vertex)
            add_error(&scalar_ops, counts.scalar_ops, strtod(rest + strlen(", ACO"), NULL));
    }
    assert_close("slots", slots, 0.05, 0.15);
    assert_close("scalar_ops", scalar_ops, 0.08, 0.20);
}

static void tracks_real_compilers_on_the_shaders_it_was_fitted_to(void **state) {
    (void)state;
    assert_tracks_real_compilers("fitted");
}

static void tracks_real_compilers_on_other_shaders(void **state) {
    (void)state;
    assert_tracks_real_compilers("unseen");
}

static void each_rule_gives_the_slots_of_fxc(void **state) {
    (void)state;
    static const struct {
        const char *code;
        uint32_t fxc;
    } cases[] = {
        {"void main() { o = C * T + u.a; }", 2},
        {"void main() { o = saturate(-abs(C) * T); }", 2},
        {"void main() { o = saturate(C); }", 2},
        {"void main() { vec4 p = C * T; o = (p + u.a) / (p + u.b); }", 4},
        {"void main() { vec4 p = C * T; o = (p + u.a) / p; }", 4},
        {"void main() { o = vec4(C.xy, T.z, 1); }", 4},
        {"void main() { o = vec4(C.x * T.y, C.y * T.x, C.z * T.z, C.w * T.x); }", 2},
        {"void main() { o = u.m * vec4(P, 0); }", 4},
        {"void main() { o = C * u.m; }", 5},
        {"void main() { o = sqrt(C) * sqrt(C + 0.0) * sqrt(T) + sqrt(T); }", 5},
        {"void main() { vec4 unused = sin(C); o = pow(T, vec4(4)); }", 3},
        {"void main() { o = asin(abs(C)); }", 7},
        {"void main() { o = acos(saturate(C)); }", 8},
        {"void main() { o = sign(saturate(C)); }", 4},
        {"void main() { o = ((T - C) + C) * C; }", 2},
        {"void main() { o = fract(floor(C)) * sin(T) + C; }", 2},
        {"void main() { o = ceil(floor(C)); }", 2},
        {"void main() { o = (C / C - step(T, T)) * sin(T) + (T - T); }", 2},
        {"invariant o; void main() { o = u.m * vec4(P, 1); }", 7},
        {"void main() { if (C.a < u.k) discard; o = C; }", 4},
        {"void main() { o = C; if (u.k > 0.0) o = T * u.a; }", 4},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint32_t slots = count(cases[i].code).slots;
        if (slots != cases[i].fxc)
            fail_msg("%u slots, not %u: %s", slots, cases[i].fxc, cases[i].code);
    }
}

static void only_what_reaches_an_output_is_read(void **state) {
    (void)state;
    ug_counts counts =
        count("void main() {\n"
              "    vec4 unused = texture(t1, T.xy);\n"
              "    o = texture(t0, uv) * texture(t0, uv.yx) * texture(tc, N) * C.x;\n"
              "    o += gl_FragCoord;\n"
              "}\n");
    assert_int_equal(counts.samples, 3);
    assert_int_equal(counts.textures, 2);
    assert_int_equal(counts.inputs, 2 + 3 + 1);
}

static void slots_go_to_the_instruction_that_costs_them(void **state) {
    (void)state;
    ug_spirv spirv = compile(false, "void main() { o = vec4(dot(P, N), 0, 0, 1); }");
    const uint32_t *words = spirv.words + HEADER_WORDS;
    while ((*words & 0xffff) != OP_DOT)
        words += *words >> 16;
    uint32_t *slots = test_malloc(spirv.words[BOUND_WORD] * sizeof *slots);
    ug_counts counts;
    assert_true(ug_count(spirv, &counts, slots));
    assert_int_equal(slots[words[2]], 1);
    assert_int_equal(slots[0], 2); /* The move of the constants, and `ret`. */
    test_free(slots);
}

static void work_in_calls_loops_and_arrays_counts_at_least_once(void **state) {
    (void)state;
    ug_counts counts = count("vec4 fetch(vec2 at) { return texture(t0, at); }\n"
                             "void main() {\n"
                             "    vec4 both[2] = vec4[](texture(t1, uv), texture(tc, N));\n"
                             "    o = fetch(uv);\n"
                             "    for (int i = 0; i < u.i.x; i++)\n"
                             "        o += both[i] * texture(t3, P);\n"
                             "}\n");
    assert_int_equal(counts.textures, 4);
}

static void a_huge_variable_is_refused(void **state) {
    (void)state;
    ug_spirv spirv = compile(false, "void main() { vec4 a[1 << 28]; a[1] = C; o = a[1]; }");
    assert_false(ug_count(spirv, &(ug_counts){0}, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracks_real_compilers_on_the_shaders_it_was_fitted_to),
        cmocka_unit_test(tracks_real_compilers_on_other_shaders),
        cmocka_unit_test(each_rule_gives_the_slots_of_fxc),
        cmocka_unit_test(only_what_reaches_an_output_is_read),
        cmocka_unit_test(slots_go_to_the_instruction_that_costs_them),
        cmocka_unit_test(work_in_calls_loops_and_arrays_counts_at_least_once),
        cmocka_unit_test(a_huge_variable_is_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    ug_arena_free(&arena);
    return failures;
}
