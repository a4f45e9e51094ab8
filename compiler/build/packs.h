/* Sources to packs on the disk, once or whenever they change. */
#ifndef UG_BUILD_PACKS_H
#define UG_BUILD_PACKS_H

#include "compiler/build/watch.h"

typedef struct ug_build_desc {
    ug_compile_options options;             /* With a cache. */
    const char *output;                     /* One pack, or a folder for a pack of each material. */
    const char *header_path, *depfile_path; /* Or null. */
    bool loose, strip;
    /* Any thread. May add warnings about a material that was compiled from its source. */
    void (*inspect)(const ug_compiled *material, ug_diagnostics *diagnostics);
    void (*report)(const ug_diagnostics *diagnostics);
    /* After each build, with the count of distinct shaders. May be null. */
    void (*summarize)(ug_arena *arena, uint32_t materials, uint32_t variants, uint32_t shaders);
    ug_round_function *announce; /* If it is given, the sources are watched. */
} ug_build_desc;

/* Returns whether all was built. When watching, it returns as ug_run_builds does. */
bool ug_build_packs(ug_arena *arena, const ug_build_desc *desc, const ug_strings *paths);

#endif
