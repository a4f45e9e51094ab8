/* Recorded costs, and how the present ones differ from them. docs/reference/command-line.md
 * describes the file. */
#ifndef UG_BASELINE_H
#define UG_BASELINE_H

#include "compiler/analysis/findings.h"
#include "compiler/pack/compiled.h"
#include "compiler/support/set.h"

enum { UG_BASELINE_FORMAT = 2 };

typedef struct ug_baseline_term {
    ug_term_cost cost;
    ug_location where; /* Of a present one. */
} ug_baseline_term;

typedef struct ug_baseline_row {
    const char *material, *variant;
    const char *file; /* From the baseline's folder. */
    ug_cost cost;
    uint32_t metrics;    /* Bit m: it has metric m. */
    uint32_t counter;    /* The version that counted it. */
    uint32_t format;     /* Format 1 tells nothing of loops, terms or the material's inputs. */
    const char *profile; /* Of its cycles. Null for a pack's, which does not say. */
    bool unbounded;
    UG_ARRAY(ug_baseline_term) terms; /* Those that cost anything. */

    /* Not in the file. */
    bool is_written;
    ug_location where, loop; /* The material now, or else the baseline; and its unbounded loop. */
} ug_baseline_row;

typedef UG_ARRAY(ug_baseline_row) ug_baseline_rows;

/* What a game sets by name: a parameter, a texture or an option. */
typedef struct ug_baseline_input {
    const char *material, *kind, *name, *type;
} ug_baseline_input;

typedef UG_ARRAY(ug_baseline_input) ug_baseline_inputs;

/* What a version of the counter counts differently from the one before. Bit m: metric m. */
typedef struct ug_counter_change {
    uint32_t of_materials, of_written;
} ug_counter_change;

/* A row for each version, from 1. */
typedef struct ug_counter_history {
    const ug_counter_change *changes;
    uint32_t version;
} ug_counter_history;

/* How far a count may move, either way, and still be the same. */
typedef struct ug_tolerance {
    uint64_t thousandths;
    bool is_percentage;
} ug_tolerance;

/* Fill the first group, and leave the rest zero. */
typedef struct ug_baseline {
    ug_arena *arena;
    const char *path;
    const char *command;                   /* The one that updates it, for messages. */
    bool unoptimized, preshader, for_time; /* By the command line. */
    ug_strings tiers;                      /* Those that are checked. Default: all. */
    ug_tolerance tolerance;
    ug_strings paths;           /* As the user named them. */
    bool takes_shaders;         /* Their folders stood for shader files too. */
    bool strict;                /* Being behind fails too. */
    ug_counter_history counter; /* Default: this compiler's. */

    ug_set files, materials;     /* Those that compiled, as rows name them. */
    UG_ARRAY(ug_location) homes; /* Of each of those materials. */
    bool is_foreign;             /* The file holds text that never was a baseline. */
    ug_baseline_rows recorded, present;
    ug_baseline_inputs recorded_inputs, present_inputs;
} ug_baseline;

typedef enum ug_change_kind { UG_HURT, UG_HELPED, UG_ADDED, UG_REMOVED } ug_change_kind;

extern const char *const ug_change_names[];

typedef struct ug_cost_change {
    ug_change_kind kind;
    const char *material, *variant;
    int metric;
    uint32_t before, after; /* An added variant has no `before`, and a removed one no `after`. */
    bool unbounded;         /* It is hurt by a loop with no bound, so `after` may even be lower. */
} ug_cost_change;

typedef UG_ARRAY(ug_cost_change) ug_cost_changes;

/* "2" or "1.5%". */
bool ug_parse_tolerance(const char *text, ug_tolerance *tolerance);

/* Fills `recorded`, in order. Returns null, or why the file cannot be used, with its line. */
const char *ug_read_baseline(ug_baseline *baseline, uint32_t *line);

/* The file's text for these rows and inputs, which it sorts. */
const char *ug_baseline_text(const ug_baseline *baseline, ug_baseline_rows rows,
                             ug_baseline_inputs inputs);

/* By material, then variant. */
int ug_compare_baseline_rows(const ug_baseline_row *a, const ug_baseline_row *b);
void ug_sort_baseline_rows(ug_baseline_rows *rows);

/* What a baseline holds of one file. Its rows do not name the file yet. */
typedef struct ug_baseline_part {
    ug_strings materials;
    UG_ARRAY(ug_location) homes; /* Of each of those. */
    ug_baseline_rows rows;
    ug_baseline_inputs inputs;
} ug_baseline_part;

/* Of a file that has no error. Any thread. */
ug_baseline_part ug_make_baseline_part(ug_arena *arena, const char *path,
                                       const ug_compiled_list *materials);
void ug_code_baseline_part(ug_coder *coder, ug_baseline_part *part);

/* Copies it. */
void ug_add_to_baseline(ug_baseline *baseline, ug_arena *scratch, const char *path,
                        ug_baseline_part part);

/* Notes on the terms that take more in `now` than in `before`, or on the costliest if `before` does
 * not list its own. */
void ug_name_grown_terms(ug_findings *findings, const ug_baseline_row *before,
                         const ug_baseline_row *now, int metric);

/* Lists the changes, and makes a finding of each tier that was hurt and each input that was lost.
 * With `update`, it records the present costs instead of failing, and keeps the rows of files and
 * tiers that were not checked. False after an error, which is among the findings. */
bool ug_settle_baseline(ug_baseline *baseline, bool update, ug_cost_changes *changes,
                        ug_findings *findings);

#endif
