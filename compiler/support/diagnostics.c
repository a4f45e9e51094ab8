#include "compiler/support/diagnostics.h"

#include <string.h>

#include "compiler/support/text.h"

enum {
    LONGEST_EXCERPT = 200,
    MOST_WARNINGS = 200, /* Per list. It bounds the search for repeats. */
    LONGEST_SUGGESTED = 64,
    MOST_LISTED = 12,
};

const char *const ug_severity_names[] = {"note", "warning", "error"};

const char *ug_source_line(const ug_source *source, uint32_t line) {
    const char *at = source && line ? source->text : NULL;
    for (; at && line > 1; line--) {
        at += strcspn(at, "\r\n");
        if (!*at)
            return NULL;
        at += (at[1] == '\r' || at[1] == '\n') && at[1] != at[0] ? 2 : 1;
    }
    return at;
}

static const char *excerpt_at(ug_arena *arena, ug_location where) {
    const char *line = ug_source_line(where.source, where.line);
    size_t length = line ? strcspn(line, "\r\n") : 0;
    if (length > LONGEST_EXCERPT)
        for (length = LONGEST_EXCERPT; length && (line[length] & 0xc0) == 0x80;)
            length--;
    return length ? ug_copy(arena, line, length) : NULL;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void add(ug_diagnostics *diagnostics, ug_diagnostic next) {
    uint32_t count = diagnostics->list.count;
    if (next.severity == UG_WARNING && diagnostics->warning_count >= MOST_WARNINGS)
        return;
    for (uint32_t i = 0; i < count && i < MOST_WARNINGS; i++) {
        const ug_diagnostic *earlier = &diagnostics->list.items[i];
        if (earlier->line == next.line && earlier->severity == next.severity &&
            same_text(earlier->message, next.message) && same_text(earlier->path, next.path))
            return;
    }
    UG_PUSH(diagnostics->arena, &diagnostics->list, next);
    diagnostics->error_count += next.severity == UG_ERROR;
    diagnostics->warning_count += next.severity == UG_WARNING;
}

bool ug_report(ug_diagnostics *diagnostics, ug_severity severity, ug_location where,
               const char *format, ...) {
    ug_arena *arena = diagnostics->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = ug_format_list(arena, format, arguments);
    va_end(arguments);
    const char *path = where.source ? ug_copy_string(arena, where.source->path) : NULL;
    add(diagnostics,
        (ug_diagnostic){severity, path, where.line, message, excerpt_at(arena, where)});
    return false;
}

void ug_diagnostics_merge(ug_diagnostics *diagnostics, const ug_diagnostics *from) {
    ug_arena *arena = diagnostics->arena;
    for (uint32_t i = 0; i < from->list.count; i++) {
        ug_diagnostic copy = from->list.items[i];
        copy.message = ug_copy_string(arena, copy.message);
        copy.path = copy.path ? ug_copy_string(arena, copy.path) : NULL;
        copy.excerpt = copy.excerpt ? ug_copy_string(arena, copy.excerpt) : NULL;
        add(diagnostics, copy);
    }
}

void ug_diagnostics_print(const ug_diagnostics *diagnostics, ug_buffer *out) {
    static const ug_style styles[] = {UG_CYAN, UG_YELLOW, UG_RED};
    ug_arena *arena = out->arena;
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const ug_diagnostic *diagnostic = &diagnostics->list.items[i];
        ug_buffer_style(out, UG_BOLD);
        ug_buffer_print(out, "%s",
                        diagnostic->path ? ug_plain_text(arena, diagnostic->path) : "underglow");
        if (diagnostic->line)
            ug_buffer_print(out, ":%u", diagnostic->line);
        ug_buffer_print(out, ": ");
        ug_buffer_style(out, styles[diagnostic->severity]);
        ug_buffer_print(out, "%s:", ug_severity_names[diagnostic->severity]);
        ug_buffer_style(out, UG_PLAIN);
        ug_buffer_print(out, " %s", ug_plain_lines(arena, diagnostic->message));
        if (diagnostic->excerpt)
            ug_buffer_print(out, "\n%5u | %s", diagnostic->line,
                            ug_plain_lines(arena, diagnostic->excerpt));
        ug_buffer_print(out, "\n");
    }
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool same_letter(char a, char b) {
    return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring ASCII case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a);
    size_t columns = strlen(b);
    if (rows > LONGEST_SUGGESTED || columns > LONGEST_SUGGESTED)
        return SIZE_MAX;
    size_t cost[LONGEST_SUGGESTED + 1][LONGEST_SUGGESTED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *ug_suggest(ug_arena *arena, const char *name, const char *const *candidates,
                       size_t count) {
    const char *closest = NULL;
    size_t bound = (strlen(name) + 2) / 3 + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(name, candidates[i]);
        if (distance < bound) {
            bound = distance;
            closest = candidates[i];
        }
    }
    if (closest)
        return ug_format_string(arena, "; did you mean '%s'?", closest);
    ug_buffer list = {.arena = arena};
    for (size_t i = 0; i < count && count <= MOST_LISTED; i++) {
        const char *separator = i + 1 < count ? ", " : " or ";
        ug_buffer_print(&list, "%s'%s'", i ? separator : "; expected ", candidates[i]);
    }
    return ug_buffer_text(&list);
}
