/* underglow.lock: the forms that `fit` chose. docs/guides/fitting.md describes the file. */
#ifndef UG_LOCK_H
#define UG_LOCK_H

#include "compiler/driver/driver.h"
#include "compiler/support/coder.h"
#include "compiler/support/trail.h"

typedef struct ug_locked_form {
    const char *tier, *term, *form;
    uint32_t line;
} ug_locked_form;

/* The --max-error that a tier was fitted with. */
typedef struct ug_locked_loss {
    const char *tier;
    float most;
} ug_locked_loss;

typedef struct ug_lock_entry {
    const char *material;
    /* As ug_list_terms gave them when the forms were chosen. Empty if a merge left two choices. */
    const char *terms;
    uint32_t line;
    UG_ARRAY(ug_locked_form) forms;
    UG_ARRAY(ug_locked_loss) losses;
    ug_strings half_tiers; /* Those that take half precision. */
} ug_lock_entry;

typedef UG_ARRAY(ug_lock_entry) ug_lock_entries;

static inline bool ug_is_empty_entry(const ug_lock_entry *entry) {
    return !entry->forms.count && !entry->losses.count && !entry->half_tiers.count;
}

/* Beside the project file, or without one beside the material's. */
const char *ug_lock_path(ug_arena *arena, const ug_unit *unit);

/* The names of a material's terms under any options, in order. */
ug_strings ug_term_names(ug_arena *arena, const ug_source_material *material);
const char *ug_list_terms(ug_arena *arena, const ug_source_material *material);

/* Pins the forms and precisions that the lock file gives, where the source has none. Of an entry
 * that no longer matches it pins what it can, with a warning whose place is in the lock file. */
bool ug_apply_lock(ug_arena *arena, const ug_unit *unit, ug_cache *cache,
                   ug_diagnostics *diagnostics);

/* Null, or why the material must be fitted again, with the line that shows it. */
const char *ug_lock_mismatch(ug_arena *arena, const ug_unit *unit,
                             const ug_source_material *material, const ug_lock_entry *entry,
                             uint32_t *line);

/* The next two read both sides of a merge conflict, and give one entry for each material. */

/* Without an entry, `entry` is zero. */
bool ug_find_lock_entry(ug_arena *arena, const ug_unit *unit, ug_cache *cache, const char *material,
                        ug_lock_entry *entry, ug_diagnostics *diagnostics);

/* Asks again what one of its marks asked, which leaves a new one. */
void ug_mark_lock_entry(ug_arena *arena, ug_cache *cache, const ug_mark *asked);

/* A missing file has no entries. */
bool ug_read_lock(ug_arena *arena, const char *path, ug_lock_entries *entries,
                  ug_diagnostics *diagnostics);

/* Leaves out the lines. */
void ug_code_lock_entries(ug_coder *coder, ug_lock_entries *entries);

/* Sorts the entries, leaves out the empty ones, and takes the lowest format that holds the rest. */
const char *ug_print_lock(ug_arena *arena, ug_lock_entries entries);

#endif
