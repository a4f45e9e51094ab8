/* The formats that people read: text, Markdown, and GitHub's annotations. */
#include "compiler/report/verdict.h"

#include <string.h>

#include "compiler/support/names.h"
#include "compiler/support/text.h"

static void print_diagnostic(ug_diagnostic diagnostic, ug_buffer *out) {
    ug_diagnostics one = {.arena = out->arena};
    UG_PUSH(out->arena, &one.list, diagnostic);
    ug_diagnostics_print(&one, out);
}

void ug_print_findings(const ug_finding *findings, uint32_t count, ug_buffer *out) {
    for (uint32_t i = 0; i < count; i++) {
        print_diagnostic(ug_diagnostic_of(&findings[i]), out);
        for (uint32_t note = 0; note < findings[i].notes.count; note++)
            print_diagnostic(findings[i].notes.items[note], out);
    }
}

const char *ug_finding_text(ug_arena *arena, const ug_finding *finding) {
    ug_buffer text = {.arena = arena};
    ug_buffer_print(&text, "%s", ug_plain_lines(arena, finding->message));
    for (uint32_t i = 0; i < finding->notes.count; i++) {
        const ug_diagnostic *note = &finding->notes.items[i];
        ug_buffer_print(&text, "\n");
        if (note->path && note->line)
            ug_buffer_print(&text, "%s:%u: ", ug_plain_text(arena, note->path), note->line);
        ug_buffer_print(&text, "%s", ug_plain_lines(arena, note->message));
    }
    return ug_buffer_text(&text);
}

/* ---- Text ----------------------------------------------------------------------------------- */

enum { COLUMNS = 7, TEXT_COLUMNS = 4 };

/* With its headings, kind by kind. */
static ug_table tabulate_changes(ug_arena *arena, const ug_cost_changes *changes) {
    static const char *const headings[COLUMNS] = {"change", "material", "variant",   "metric",
                                                  "before", "after",    "difference"};
    ug_table table = {.arena = arena, .column_count = COLUMNS, .text_columns = TEXT_COLUMNS};
    for (int i = 0; i < COLUMNS; i++)
        ug_table_text(&table, headings[i]);
    for (ug_change_kind kind = 0; ug_change_names[kind]; kind++) {
        for (uint32_t i = 0; i < changes->count; i++) {
            const ug_cost_change *change = &changes->items[i];
            if (change->kind != kind)
                continue;
            ug_table_text(&table, ug_change_names[kind]);
            ug_table_text(&table, change->material);
            ug_table_text(&table, change->variant);
            ug_table_text(&table, ug_metric_names[change->metric]);
            ug_table_text(&table,
                          kind == UG_ADDED ? "-" : ug_format_string(arena, "%u", change->before));
            ug_table_text(&table,
                          kind == UG_REMOVED ? "-" : ug_format_string(arena, "%u", change->after));
            ug_table_text(&table, kind >= UG_ADDED ? "-"
                                                   : ug_format_string(arena, "%+lld",
                                                                      (long long)change->after -
                                                                          change->before));
        }
    }
    return table;
}

void ug_print_verdict_text(const ug_verdict *verdict, ug_buffer *out) {
    if (verdict->changes.count) {
        const ug_table table = tabulate_changes(out->arena, &verdict->changes);
        ug_table_print(&table, out);
    }
    if (verdict->passed)
        ug_buffer_print(out, "%s\n", verdict->summary);
}

/* ---- Markdown ------------------------------------------------------------------------------- */

/* Users' text goes into code, the only place where GitHub makes no links, mentions or emoji. This
 * is a run of backticks that the text cannot close. */
static const char *fence_for(ug_arena *arena, const char *text, size_t least) {
    for (text = strchr(text, '`'); text; text = strchr(text, '`')) {
        size_t run = strspn(text, "`");
        least = run >= least ? run + 1 : least;
        text += run;
    }
    return memset(ug_alloc(arena, least + 1, 1), '`', least);
}

static void print_code_cell(const char *text, ug_buffer *out) {
    const char *fence = fence_for(out->arena, text, 1);
    const char *padding = strchr(text, '`') || *text == ' ' ? " " : "";
    ug_buffer_print(out, " %s%s", fence, padding);
    for (; *text; text++)
        ug_buffer_print(out, "%s%c", *text == '|' ? "\\" : "", *text);
    ug_buffer_print(out, "%s%s |", padding, fence);
}

static void print_markdown_table(const ug_table *table, ug_buffer *out) {
    ug_buffer_print(out, "\n");
    for (uint32_t row = 0; row < table->cells.count / COLUMNS; row++) {
        ug_buffer_print(out, "|");
        for (uint32_t column = 0; column < COLUMNS; column++) {
            const char *cell = table->cells.items[row * COLUMNS + column];
            if (row && (column == 1 || column == 2))
                print_code_cell(cell, out);
            else
                ug_buffer_print(out, " %s |", cell);
        }
        ug_buffer_print(out, "\n%s", row ? "" : "| --- | --- | --- | --- | --: | --: | --: |\n");
    }
}

void ug_print_verdict_markdown(const ug_verdict *verdict, ug_buffer *out) {
    ug_buffer_print(out, "### Underglow check %s\n\n%s\n", verdict->passed ? "passed" : "failed",
                    verdict->summary);
    ug_buffer text = {.arena = out->arena};
    ug_print_findings(verdict->findings.list.items, verdict->findings.list.count, &text);
    if (text.size) {
        const char *fence = fence_for(out->arena, text.data, 3);
        ug_buffer_print(out, "\n%stext\n%s%s\n", fence, text.data, fence);
    }
    if (verdict->changes.count) {
        const ug_table table = tabulate_changes(out->arena, &verdict->changes);
        print_markdown_table(&table, out);
    }
}

/* ---- GitHub's workflow commands ------------------------------------------------------------- */

static void print_encoded(const char *text, const char *special, ug_buffer *out) {
    for (; *text; text++)
        if (strchr(special, *text))
            ug_buffer_print(out, "%%%02X", (unsigned)*text);
        else
            ug_buffer_append(out, text, 1);
}

static const char IN_MESSAGE[] = "%\r\n";
static const char IN_PROPERTY[] = "%\r\n:,";

void ug_print_verdict_github(const ug_verdict *verdict, ug_buffer *out) {
    ug_arena *arena = out->arena;
    for (uint32_t i = 0; i < verdict->findings.list.count; i++) {
        const ug_finding *finding = &verdict->findings.list.items[i];
        ug_buffer_print(out, "::%s ", ug_finding_level(finding, "notice"));
        if (finding->path) {
            ug_buffer_print(out, "file=");
            print_encoded(ug_plain_text(arena, ug_without_dot(finding->path)), IN_PROPERTY, out);
            ug_buffer_print(out, ",");
        }
        if (finding->line)
            ug_buffer_print(out, "line=%u,", finding->line);
        ug_buffer_print(out, "title=%s::", finding->rule);
        print_encoded(ug_finding_text(arena, finding), IN_MESSAGE, out);
        ug_buffer_print(out, "\n");
    }
    /* In a plain line of the log, a name could pass for a command. */
    if (verdict->changes.count) {
        const ug_table table = tabulate_changes(arena, &verdict->changes);
        ug_buffer text = {.arena = arena};
        ug_table_print(&table, &text);
        ug_buffer_print(out, "::notice title=baseline::");
        print_encoded(text.data, IN_MESSAGE, out);
        ug_buffer_print(out, "\n");
    }
    ug_buffer_print(out, "%s\n", verdict->summary);
}
