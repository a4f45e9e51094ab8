#include "compiler/analysis/findings.h"

static const char *copy(ug_arena *arena, const char *text) {
    return text ? ug_copy_string(arena, text) : NULL;
}

static void add(ug_findings *findings, ug_finding about, ug_diagnostic said) {
    ug_arena *arena = findings->arena;
    UG_PUSH(arena, &findings->list,
            (ug_finding){.rule = copy(arena, about.rule),
                         .severity = said.severity,
                         .fails = about.fails,
                         .material = copy(arena, about.material),
                         .tier = copy(arena, about.tier),
                         .path = copy(arena, said.path),
                         .line = said.line,
                         .message = copy(arena, said.message),
                         .excerpt = copy(arena, said.excerpt)});
}

static void add_note(ug_findings *findings, ug_diagnostic note) {
    ug_arena *arena = findings->arena;
    UG_PUSH(arena, &findings->list.items[findings->list.count - 1].notes,
            (ug_diagnostic){UG_NOTE, copy(arena, note.path), note.line, copy(arena, note.message),
                            copy(arena, note.excerpt)});
}

void ug_add_finding(ug_findings *findings, ug_finding about, ug_location where, const char *format,
                    ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = ug_format_list(findings->arena, format, arguments);
    va_end(arguments);
    ug_diagnostics one = {.arena = findings->arena};
    ug_report(&one, about.severity, where, "%s", message);
    add(findings, about, one.list.items[0]);
}

void ug_add_note(ug_findings *findings, ug_location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = ug_format_list(findings->arena, format, arguments);
    va_end(arguments);
    add_note(findings, (ug_diagnostic){UG_NOTE, where.source ? where.source->path : NULL,
                                       where.line, message, NULL});
}

void ug_add_diagnostics(ug_findings *findings, ug_finding about,
                        const ug_diagnostics *diagnostics) {
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const ug_diagnostic said = diagnostics->list.items[i];
        about.fails = said.severity == UG_ERROR;
        if (i && said.severity == UG_NOTE)
            add_note(findings, said);
        else
            add(findings, about, said);
    }
}

void ug_findings_merge(ug_findings *findings, const ug_findings *from) {
    for (uint32_t i = 0; i < from->list.count; i++) {
        const ug_finding *finding = &from->list.items[i];
        add(findings, *finding, ug_diagnostic_of(finding));
        for (uint32_t note = 0; note < finding->notes.count; note++)
            add_note(findings, finding->notes.items[note]);
    }
}

ug_diagnostic ug_diagnostic_of(const ug_finding *finding) {
    return (ug_diagnostic){finding->severity, finding->path, finding->line, finding->message,
                           finding->excerpt};
}

bool ug_any_fails(const ug_findings *findings) {
    for (uint32_t i = 0; i < findings->list.count; i++)
        if (findings->list.items[i].fails)
            return true;
    return false;
}

void ug_code_findings(ug_coder *coder, ug_findings *findings) {
    UG_CODE_COUNT(coder, findings->list);
    for (uint32_t i = 0; i < findings->list.count; i++) {
        ug_finding *finding = &findings->list.items[i];
        ug_code_string(coder, &finding->rule);
        UG_CODE(coder, finding->severity);
        UG_CODE(coder, finding->fails);
        ug_code_string(coder, &finding->material);
        ug_code_string(coder, &finding->tier);
        ug_code_path(coder, &finding->path);
        UG_CODE(coder, finding->line);
        ug_code_string(coder, &finding->message);
        ug_code_string(coder, &finding->excerpt);
        UG_CODE_COUNT(coder, finding->notes);
        for (uint32_t note = 0; note < finding->notes.count; note++)
            ug_code_diagnostic(coder, &finding->notes.items[note]);
    }
}
