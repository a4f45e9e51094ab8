/* What --loose writes into a folder for each material: its shaders, its baked images and
 * reflection.json. Other files there are never touched. */
#ifndef UG_LOOSE_H
#define UG_LOOSE_H

#include "compiler/pack/compiled.h"
#include "compiler/support/set.h"

typedef struct ug_loose_files {
    ug_set names;
    UG_ARRAY(ug_bytes) contents; /* By the names' numbers. */
} ug_loose_files;

ug_loose_files ug_list_loose(ug_arena *arena, const ug_compiled *material);

/* Also removes the files of those kinds that are not among these. Reports what goes wrong. */
bool ug_save_loose(const char *folder, const ug_loose_files *files, ug_diagnostics *diagnostics);

/* The two are equal while the folder holds those files, and no others of their kinds. */
uint64_t ug_hash_loose(const ug_loose_files *files);
uint64_t ug_hash_saved_loose(ug_arena *arena, const char *folder);

/* STEM.vert.glsl and the like. */
const char *ug_shader_file_name(ug_arena *arena, const char *stem, ug_target target,
                                const char *stage);

#endif
