/* Recorded costs, and how the present ones differ from them. docs/ci.md describes the file. */
#ifndef UG_BASELINE_H
#define UG_BASELINE_H

#include "compiler/analysis/findings.h"
#include "compiler/pack/compiled.h"
#include "compiler/support/set.h"

typedef struct ug_baseline_row {
    const char *material, *variant;
    const char *file; /* From the baseline's folder. */
    ug_cost cost;
    const char *path; /* Where to report it: the material now, or else the baseline. */
    uint32_t line;
} ug_baseline_row;

typedef UG_ARRAY(ug_baseline_row) ug_baseline_rows;

/* How far a count may move, either way, and still be the same. */
typedef struct ug_tolerance {
    uint64_t thousandths;
    bool is_percentage;
} ug_tolerance;

/* Fill the first group, and leave the rest zero. */
typedef struct ug_baseline {
    ug_arena *arena;
    const char *path;
    const char *command; /* The one that updates it, for messages. */
    bool unoptimized, preshader;
    ug_strings tiers; /* Those that are checked. Default: all. */
    ug_tolerance tolerance;

    ug_set files; /* Those that compiled, as rows name them. */
    ug_baseline_rows recorded, present;
} ug_baseline;

typedef enum ug_change_kind { UG_HURT, UG_HELPED, UG_ADDED, UG_REMOVED } ug_change_kind;

extern const char *const ug_change_names[];

typedef struct ug_cost_change {
    ug_change_kind kind;
    const char *material, *variant;
    int metric;
    uint32_t before, after; /* An added variant has no `before`, and a removed one no `after`. */
} ug_cost_change;

typedef UG_ARRAY(ug_cost_change) ug_cost_changes;

/* "2" or "1.5%". */
bool ug_parse_tolerance(const char *text, ug_tolerance *tolerance);

/* Fills `recorded`, in order. Returns null, or why the file cannot be used, with its line. */
const char *ug_read_baseline(ug_baseline *baseline, uint32_t *line);

/* The file's text for these rows, which it sorts. */
const char *ug_baseline_text(const ug_baseline *baseline, ug_baseline_rows rows);

/* By material, then variant. */
int ug_compare_baseline_rows(const ug_baseline_row *a, const ug_baseline_row *b);
void ug_sort_baseline_rows(ug_baseline_rows *rows);

/* Adds the materials of a file that has no error. */
void ug_add_to_baseline(ug_baseline *baseline, const char *path, const ug_compiled_list *materials);

/* Lists the changes, and makes a finding of each tier that was hurt. With `update`, it records the
 * present costs instead of failing, and keeps the rows of files and tiers that were not checked.
 * False after an error, which is among the findings. */
bool ug_settle_baseline(ug_baseline *baseline, bool update, ug_cost_changes *changes,
                        ug_findings *findings);

#endif
