/* Finds what compiles but is unlikely to be meant. docs/reference/lint.md describes the rules. */
#ifndef UG_LINT_H
#define UG_LINT_H

#include "compiler/analysis/findings.h"
#include "compiler/driver/driver.h"

/* A tint on a texture, which is a finding only if an earlier material has it too. */
typedef struct ug_tint_use {
    const char *tint, *file;
    const char *material, *texture;
    ug_lint_level level;
    ug_location where;
} ug_tint_use;

/* Of one file's materials. Start one as `{.findings.arena = arena}`. */
typedef struct ug_lint_result {
    ug_findings findings;
    UG_ARRAY(ug_tint_use) tints;
} ug_lint_result;

/* What earlier files held. Start one as zero. */
typedef struct ug_lint_history {
    ug_set tints;
    UG_ARRAY(ug_tint_use) first_uses;
} ug_lint_history;

/* Any thread, but one at a time for a unit, which was loaded with its specimens. A material from a
 * pack has no source to look at, and passes. */
void ug_lint(const ug_unit *unit, const ug_compiled *material, ug_cache *cache,
             ug_lint_result *result);

void ug_code_lint(ug_coder *coder, ug_lint_result *result);

/* For each file in order: adds its findings, and those that need the earlier files. */
void ug_collect_lint(ug_lint_history *history, const ug_lint_result *result, ug_findings *findings);

#endif
