/* Compiles the cases in tests/language/, and the examples in docs/reference/language.md.
 *
 * A case starts at a line `== name`, and is the text of a.lua until a line `@path` starts another
 * file. The last file is the one compiled. Comments state what must come of it:
 *
 *     --! pattern   an error on this line      --?  pattern   a warning on this line
 *     --!! pattern  an error for this file     --^ tier       compile only this tier
 *     --= pattern   a line of the summary      --~  pattern   no line of the summary
 *
 * Any other error or warning fails the case. Patterns are POSIX's extended expressions. */
#include <regex.h>

#include "compiler/driver/driver.h"
#include "compiler/support/drafts.h"
#include "compiler/support/names.h"
#include "compiler/support/text.h"
#include "tests/unit/scratch.h"

typedef struct expectation {
    char kind;
    const char *pattern, *path;
    uint32_t line;
} expectation;

typedef struct test_case {
    const char *path; /* Of the file to compile. */
    UG_ARRAY(expectation) expected;
    ug_compile_options options;
} test_case;

/* Lets a case check a value that folds. */
static const char helpers[] =
    "function is(value, type_name, ...)\n"
    "  local got = { constant_of(value) }\n"
    "  if type_of(value) ~= type_name then error('it is a ' .. type_of(value), 2) end\n"
    "  if #got ~= select('#', ...) then error(#got .. ' components', 2) end\n"
    "  for i, wanted in ipairs { ... } do\n"
    "    if not (math.abs(got[i] - wanted) < 1e-6) then error(table.concat(got, ' '), 2) end\n"
    "  end\n"
    "end\n";

static ug_bytes bytes_of(const char *text) {
    return (ug_bytes){text, strlen(text)};
}

static bool matches(const char *text, const char *pattern) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static ug_strings split_lines(ug_arena *arena, const char *text) {
    ug_strings lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        UG_PUSH(arena, &lines, ug_format_string(arena, "%.*s", (int)length, text));
        text += length + (text[length] != 0);
    }
    return lines;
}

static ug_strings read_lines(ug_arena *arena, const char *path_from_tests) {
    ug_bytes text;
    const char *tests = SOURCE_FOLDER "/tests";
    assert_null(ug_read_file(arena, ug_path_join(arena, tests, path_from_tests), 1 << 20, &text));
    return split_lines(arena, text.data);
}

/* ---- The summary of a result ---------------------------------------------------------------- */

static void summarise_parameters(const ug_compiled *m, ug_buffer *out) {
    const ug_declared_block *block = &m->blocks.items[m->parameter_block];
    for (uint32_t i = 0; i < block->block.member_count; i++) {
        const ug_member *member = &block->members[i];
        ug_buffer_print(out, "%s: parameter %s %s at %u =", m->name, ug_type_names[member->type],
                        member->name, member->offset);
        for (uint32_t row = 0; row < ug_rows(ug_member_type(member)); row++) {
            union {
                float real;
                int32_t whole;
            } value;
            memcpy(&value, (const char *)m->defaults.data + member->offset + 4 * row, 4);
            bool is_float = ug_scalar_of(ug_member_type(member)) == UG_FLOAT;
            ug_buffer_print(out, " %.3g", is_float ? (double)value.real : (double)value.whole);
        }
        ug_buffer_print(out, "\n");
    }
}

static void summarise_variant(const ug_compiled *m, const ug_compiled_variant *v, ug_buffer *out) {
    ug_buffer label = {.arena = &scratch};
    ug_buffer_print(&label, "%s/%s.%s", m->name, m->tiers.items[v->tier].name,
                    m->passes.items[v->pass]);
    for (uint32_t i = 0; i < m->options.count; i++)
        if (v->options >> i & 1)
            ug_buffer_print(&label, ".%s", m->options.items[i]);
    const char *name = ug_buffer_text(&label);
    ug_buffer_print(out, "%s: instructions=%u samples=%u varyings=%u %s cull=%s%s%s\n", name,
                    v->cost.instructions, v->cost.samples, v->cost.varyings,
                    ug_blend_names[v->state.blend], ug_cull_names[v->state.cull],
                    v->state.depth_write ? " writes" : "", v->state.discards ? " discards" : "");
    for (uint32_t i = 0; i < v->terms.count; i++)
        ug_buffer_print(out, "%s: term %s is %s for %u\n", name, v->terms.items[i].name,
                        v->terms.items[i].form, v->terms.items[i].instructions);
    for (int target = UG_TARGET_GLSL; target <= UG_TARGET_MSL; target++) {
        for (int stage = 0; stage < UG_STAGE_COUNT; stage++) {
            ug_bytes code = v->code[target][stage];
            const char *text = code.size ? ug_copy(&scratch, code.data, code.size) : "";
            ug_strings lines = split_lines(&scratch, text);
            for (uint32_t i = 0; i < lines.count; i++)
                ug_buffer_print(out, "%s.%s.%s: %s\n", name, stage == UG_VERTEX ? "vert" : "frag",
                                ug_target_names[target], lines.items[i]);
        }
    }
}

static void summarise_material(const ug_compiled *m, ug_buffer *out) {
    ug_buffer_print(out, "%s: %u variants, class '%s'\n", m->name, m->variants.count,
                    m->class_name);
    for (const ug_tier *t = m->tiers.items; t < m->tiers.items + m->tiers.count; t++)
        ug_buffer_print(out, "%s: tier %s%s allows instructions=%d samples=%d\n", m->name, t->name,
                        t->absent ? " absent" : "", (int)t->budget.instructions,
                        (int)t->budget.samples);
    for (uint32_t i = 0; i < m->tags.count; i++)
        ug_buffer_print(out, "%s: tag %s '%s' %g\n", m->name, m->tags.items[i].name,
                        m->tags.items[i].string, m->tags.items[i].number);
    for (uint32_t i = 0; i < m->textures.count; i++) {
        const ug_texture *t = &m->textures.items[i].texture;
        ug_buffer_print(out, "%s: texture %s %s slot %u, %ux%u\n", m->name, t->name,
                        ug_texture_kind_names[t->kind], t->binding.slot, t->width, t->height);
    }
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        const ug_block *b = &m->blocks.items[i].block;
        if (b->element_count)
            ug_buffer_print(out, "%s: buffer %s slot %u, %u of %u bytes in %u, as %ux%u of %u\n",
                            m->name, b->name, b->binding.slot, b->element_count, b->stride, b->size,
                            b->width, b->height, b->texel_size);
    }
    if (m->defaults.size)
        summarise_parameters(m, out);
    for (uint32_t i = 0; i < m->variants.count; i++)
        summarise_variant(m, &m->variants.items[i], out);
}

static const char *summarise(const ug_compile_result *result) {
    ug_buffer out = {.arena = &scratch};
    for (uint32_t i = 0; i < result->materials.count; i++)
        summarise_material(&result->materials.items[i], &out);
    return ug_buffer_text(&out);
}

/* ---- Cases ---------------------------------------------------------------------------------- */

static void read_expectation(test_case *c, const char *line, uint32_t number) {
    const char *mark = strstr(line, "--");
    while (mark && !(mark[2] && strchr("!?=~^", mark[2])))
        mark = strstr(mark + 2, "--");
    if (!mark)
        return;
    const char *pattern = strchr(mark, ' ') + 1;
    if (mark[2] == '^')
        UG_PUSH(&scratch, &c->options.tiers, pattern);
    else
        UG_PUSH(&scratch, &c->expected,
                (expectation){mark[2], pattern, c->path, mark[3] == '!' ? 0 : number});
}

static test_case write_case(const ug_strings *lines) {
    test_case c = {.path = scratch_path("a.lua"), .options.validate = true};
    scratch_file("_helpers.lua", bytes_of(helpers));
    ug_buffer text = {.arena = &scratch};
    for (uint32_t i = 0, number = 1; i <= lines->count; i++) {
        const char *line = i < lines->count ? lines->items[i] : NULL;
        if (line && line[0] != '@') {
            read_expectation(&c, line, number++);
            ug_buffer_print(&text, "%s\n", line);
            continue;
        }
        if (text.size)
            assert_null(ug_write_file(c.path, bytes_of(ug_buffer_text(&text))));
        c.path = line ? scratch_path(line + 1) : c.path;
        text = (ug_buffer){.arena = &scratch};
        number = 1;
    }
    return c;
}

static bool meets(const ug_diagnostic *d, const expectation *e) {
    return e->kind == (d->severity == UG_ERROR ? '!' : '?') && d->severity != UG_NOTE && d->path &&
           strcmp(d->path, e->path) == 0 && d->line == e->line && matches(d->message, e->pattern);
}

/* What is wrong with the result, or null. */
static const char *judge(const test_case *c, const ug_compile_result *result) {
    const ug_diagnostic *found = result->diagnostics.list.items;
    uint32_t count = result->diagnostics.list.count;
    for (uint32_t i = 0; i < count; i++) {
        bool expected = found[i].severity == UG_NOTE;
        for (uint32_t e = 0; e < c->expected.count; e++)
            expected |= meets(&found[i], &c->expected.items[e]);
        if (!expected)
            return "an unexpected message";
        if (matches(found[i].message,
                    "templates|underglow/|[?]:|file [0-9]+:|userdata|upvalue|0x[0-9a-f]{6}"))
            return "a message shows the compiler's insides";
    }
    const char *summary = summarise(result);
    for (uint32_t i = 0; i < c->expected.count; i++) {
        const expectation *e = &c->expected.items[i];
        bool met = strchr("=~", e->kind) && matches(summary, e->pattern) == (e->kind == '=');
        for (uint32_t d = 0; d < count; d++)
            met |= meets(&found[d], e);
        if (!met)
            return ug_format_string(&scratch, "unmet: --%c %s", e->kind, e->pattern);
    }
    return NULL;
}

static void check_case(const test_case *c) {
    ug_compile_result result;
    ug_compile_file(c->path, (ug_bytes){0}, &c->options, &result);
    const char *fault = judge(c, &result);
    ug_buffer messages = {.arena = &scratch};
    ug_diagnostics_print(&result.diagnostics, &messages);
    ug_arena_free(&result.arena);
    if (fault)
        fail_msg("%s\n%s", fault, ug_buffer_text(&messages));
}

static void run_case(void **state) {
    test_case c = write_case(*state);
    check_case(&c);
}

/* ---- The manual, and files as people save them ---------------------------------------------- */

/* Each example starts with its file's name. They make one project. */
TEST(every_example_in_the_manual_compiles) {
    ug_strings lines = read_lines(&scratch, "../docs/reference/language.md");
    ug_strings materials = {0};
    for (uint32_t i = 0; i < lines.count; i++) {
        if (strcmp(lines.items[i], "```lua") != 0)
            continue;
        assert_true(matches(lines.items[++i], "^-- [a-z_]+\\.lua$"));
        const char *name = lines.items[i] + strlen("-- ");
        ug_buffer text = {.arena = &scratch};
        for (; !ug_starts_with(lines.items[i], "```"); i++)
            ug_buffer_print(&text, "%s\n", lines.items[i]);
        const char *path = scratch_file(name, bytes_of(ug_buffer_text(&text)));
        if (name[0] != '_' && strcmp(name, "underglow.lua") != 0)
            UG_PUSH(&scratch, &materials, path);
    }
    assert_true(materials.count > 0);
    for (uint32_t i = 0; i < materials.count; i++)
        check_case(&(test_case){.path = materials.items[i]});
}

/* The code, or else the line of the error. */
static const char *compile_saved(const char *start, const char *end, const char *key) {
    const char *text =
        ug_format_string(&scratch, "%s-- größe%sreturn material {%s  %s = 'none',%s}%s", start, end,
                         end, key, end, end);
    ug_compile_result result;
    bool fine = ug_compile_file(scratch_file("材質 é/a.lua", bytes_of(text)), (ug_bytes){0},
                                &(ug_compile_options){.targets = 1U << UG_TARGET_GLSL}, &result);
    const ug_diagnostic *error = result.diagnostics.list.items;
    text = fine ? summarise(&result)
                : ug_format_string(&scratch, "%u:%s", error->line, error->excerpt);
    ug_arena_free(&result.arena);
    return text;
}

TEST(line_ends_and_a_byte_order_mark_change_neither_code_nor_lines) {
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    const char *plain = compile_saved("", "\n", "cull");
    assert_non_null(strstr(plain, "cull=none"));
    for (size_t i = 0; i < 2 * UG_COUNT(ends); i++) {
        const char *start = i % 2 ? "\xef\xbb\xbf" : "";
        assert_string_equal(compile_saved(start, ends[i / 2], "cull"), plain);
        assert_true(matches(compile_saved(start, ends[i / 2], "cul"), "^3: *cul = 'none',$"));
    }
}

TEST(utf16_is_named_as_the_cause) {
    static const char *const texts[] = {"\xff\xfer\0e\0t\0", "\xfe\xff\0r\0e\0t", "r\0e\0t\0u\0"};
    for (size_t i = 0; i < UG_COUNT(texts); i++) {
        test_case c = {.path = scratch_file("a.lua", (ug_bytes){texts[i], 8})};
        UG_PUSH(&scratch, &c.expected, (expectation){'!', "UTF-16", c.path, 0});
        check_case(&c);
    }
}

int main(void) {
    static const struct CMUnitTest fixed[] = {
        SCRATCH_TEST(every_example_in_the_manual_compiles),
        SCRATCH_TEST(line_ends_and_a_byte_order_mark_change_neither_code_nor_lines),
        SCRATCH_TEST(utf16_is_named_as_the_cause)};
    ug_arena arena = {0};
    UG_ARRAY(struct CMUnitTest) tests = {0};
    for (size_t i = 0; i < UG_COUNT(fixed); i++)
        UG_PUSH(&arena, &tests, fixed[i]);
    ug_strings files;
    assert_null(ug_list_folder(&arena, SOURCE_FOLDER "/tests/language", &files));
    for (size_t f = 0; f < files.count; f++) {
        ug_strings lines =
            read_lines(&arena, ug_format_string(&arena, "language/%s", files.items[f]));
        ug_strings *body = NULL;
        for (uint32_t i = 0; i < lines.count; i++) {
            if (ug_starts_with(lines.items[i], "== ")) {
                body = UG_NEW(&arena, ug_strings, 1);
                UG_PUSH(&arena, &tests,
                        (struct CMUnitTest){lines.items[i] + strlen("== "), run_case, open_scratch,
                                            close_scratch, body});
            } else if (body) {
                UG_PUSH(&arena, body, lines.items[i]);
            }
        }
    }
    int failures = _cmocka_run_group_tests("language", tests.items, tests.count, NULL, NULL);
    ug_arena_free(&arena);
    return failures;
}
