/* underglow.lock: the forms that `fit` chose. docs/fitting.md describes the file. */
#ifndef UG_LOCK_H
#define UG_LOCK_H

#include "compiler/driver/driver.h"

typedef struct ug_locked_form {
    const char *tier, *term, *form;
    uint32_t line;
} ug_locked_form;

typedef struct ug_lock_entry {
    const char *material;
    const char *terms; /* As ug_list_terms gave them when the forms were chosen. */
    uint32_t line;
    UG_ARRAY(ug_locked_form) forms;
} ug_lock_entry;

typedef UG_ARRAY(ug_lock_entry) ug_lock_entries;

/* Beside the project file, or without one beside the material's. */
const char *ug_lock_path(ug_arena *arena, const ug_unit *unit);

/* The names of a material's terms under any options, in order. */
ug_strings ug_term_names(ug_arena *arena, const ug_source_material *material);
const char *ug_list_terms(ug_arena *arena, const ug_source_material *material);

/* Pins the forms that the lock file gives, where the source pins none. */
bool ug_apply_lock(ug_arena *arena, const ug_unit *unit, ug_cache *cache,
                   ug_diagnostics *diagnostics);

/* A missing file has no entries. */
bool ug_read_lock(ug_arena *arena, const char *path, ug_lock_entries *entries,
                  ug_diagnostics *diagnostics);

/* Sorts the entries, and leaves out those without forms. */
const char *ug_print_lock(ug_arena *arena, ug_lock_entries entries);

#endif
