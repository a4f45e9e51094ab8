/* Errors and warnings, collected as data and printed like a C compiler's. */
#ifndef UG_DIAGNOSTICS_H
#define UG_DIAGNOSTICS_H

#include "compiler/support/buffer.h"

typedef struct ug_source {
    const char *path;
    const char *text; /* Null for a file that is not text. */
} ug_source;

/* No source means no file; line 0 means the whole file. */
typedef struct ug_location {
    const ug_source *source;
    uint32_t line;
} ug_location;

typedef enum ug_severity { UG_NOTE, UG_WARNING, UG_ERROR } ug_severity;

extern const char *const ug_severity_names[];

typedef struct ug_diagnostic {
    ug_severity severity;
    const char *path; /* Or null. */
    uint32_t line;
    const char *message;
    const char *excerpt; /* The source line, or null. */
} ug_diagnostic;

/* Start one as `ug_diagnostics diagnostics = {.arena = arena}`. It copies all that it is given. */
typedef struct ug_diagnostics {
    ug_arena *arena;
    UG_ARRAY(ug_diagnostic) list;
    uint32_t error_count, warning_count;
} ug_diagnostics;

/* The location of a file as a whole. */
#define UG_FILE(file_path) ((ug_location){&(ug_source){.path = (file_path)}, 0})

/* Adds a diagnostic, unless it repeats one. Returns false, so that a function can end in
 * `return ug_report(..., UG_ERROR, ...)`. */
bool ug_report(ug_diagnostics *diagnostics, ug_severity severity, ug_location where,
               const char *format, ...) UG_PRINTF(4, 5);

void ug_diagnostics_merge(ug_diagnostics *diagnostics, const ug_diagnostics *from);

/* `file:line: error: message`, then the source line. */
void ug_diagnostics_print(const ug_diagnostics *diagnostics, ug_buffer *out);

/* Where a line starts, or null past the end. Lines end as Lua ends them: in LF, CR or both. */
const char *ug_source_line(const ug_source *source, uint32_t line);

/* The end of a message about an unknown name: "; did you mean 'x'?" if a candidate is close, else
 * "; expected a, b or c" if there are few, else "". */
const char *ug_suggest(ug_arena *arena, const char *name, const char *const *candidates,
                       size_t count);

#endif
