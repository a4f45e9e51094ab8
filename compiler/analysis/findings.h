/* What `check` has to say, whichever analysis it comes from and whichever format it goes to. */
#ifndef UG_FINDINGS_H
#define UG_FINDINGS_H

#include "compiler/support/coder.h"

typedef struct ug_finding {
    const char *rule; /* Such as "budget". Users filter by it, so it never changes. */
    ug_severity severity;
    bool fails;                  /* Whether it fails the gate. */
    const char *material, *tier; /* Either may be null. */
    const char *path;            /* Or null. */
    uint32_t line;               /* 0 for the whole file. */
    const char *message;         /* It names the material and the tier itself. */
    const char *excerpt;         /* The source line, or null. */
    UG_ARRAY(ug_diagnostic) notes;
} ug_finding;

/* Start one as `ug_findings findings = {.arena = arena}`. It copies all that it is given. */
typedef struct ug_findings {
    ug_arena *arena;
    UG_ARRAY(ug_finding) list;
} ug_findings;

/* `about` gives the rule, the severity, whether it fails, the material and the tier. */
void ug_add_finding(ug_findings *findings, ug_finding about, ug_location where, const char *format,
                    ...) UG_PRINTF(4, 5);

/* To the last finding. */
void ug_add_note(ug_findings *findings, ug_location where, const char *format, ...) UG_PRINTF(3, 4);

/* Each error or warning becomes a finding, with the notes that follow it. `about` gives the rule,
 * the material and the tier. Errors fail the gate. */
void ug_add_diagnostics(ug_findings *findings, ug_finding about, const ug_diagnostics *diagnostics);

void ug_findings_merge(ug_findings *findings, const ug_findings *from);

/* The finding without its notes. */
ug_diagnostic ug_diagnostic_of(const ug_finding *finding);

bool ug_any_fails(const ug_findings *findings);

void ug_code_findings(ug_coder *coder, ug_findings *findings);

#endif
