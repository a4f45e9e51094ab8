/* The folder that --cache names: sealed files by their keys, which any number of processes may
 * read, write and remove at once. Whatever goes wrong there is a miss. Any thread may use it. */
#ifndef UG_DEPOT_H
#define UG_DEPOT_H

#include "compiler/support/digest.h"

enum { UG_DEPOT_BINS = 16 };

/* Fill the first two, and leave the rest zero. */
typedef struct ug_depot {
    const char *folder;
    uint64_t limit;                        /* In bytes. */
    _Atomic uint64_t added[UG_DEPOT_BINS]; /* Since each was last trimmed. */
    const char *_Atomic problem;           /* Why something could not be written. */
} ug_depot;

/* No data for a miss. */
ug_bytes ug_depot_find(const ug_depot *depot, ug_arena *arena, const ug_digest *key);
void ug_depot_store(ug_depot *depot, ug_arena *arena, const ug_digest *key, ug_bytes value);

/* Brings what this process has added to within the limit. */
void ug_trim_depot(ug_depot *depot, ug_arena *arena);

#endif
