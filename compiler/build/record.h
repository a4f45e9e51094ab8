/* What `build` keeps beside its output: a folder with an entry for each input. Entries are replaced
 * one by one, so builds of different inputs can share a folder at the same time, and a build that
 * is killed keeps what it has done.
 *
 * An entry is written before the outputs that it names, and says what they should hash to. So no
 * output is ever unaccounted for, and none is believed without being read. */
#ifndef UG_RECORD_H
#define UG_RECORD_H

#include "compiler/build/batch.h"

typedef struct ug_record {
    const char *outputs, *folder;
    bool owns_packs; /* `outputs` has a pack for each material, which goes when that does. */
} ug_record;

/* `output` is one pack, or a folder of them. */
ug_record ug_locate_record(ug_arena *arena, const char *output);

/* The next two take any thread. */

/* A reader of the result that the file was last built with. It has failed if that would differ now.
 */
ug_coder ug_open_entry(const ug_record *record, ug_batch_file *file);

/* `result` has no data for a file that must be built again. Returns whether the file has lost a
 * material since its last entry. */
bool ug_write_entry(const ug_record *record, ug_batch_file *file, ug_bytes result);

/* What a build went through. */
typedef struct ug_visits {
    const ug_strings *paths; /* As the user named them. */
    bool takes_shaders, is_loose;
    ug_strings files, materials; /* Those that built. */
    bool lost_material;          /* By ug_write_entry. */
} ug_visits;

/* Drops the entries of inputs that are gone, and the outputs that no input has any more. With a
 * pack each, an input is gone only if it was in a folder that this build was given: other builds
 * may have put theirs beside them. */
void ug_sweep_record(const ug_record *record, const ug_visits *visits, ug_diagnostics *diagnostics);

#endif
