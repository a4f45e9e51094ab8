/* Runs a Lua file, once for each combination of the options that it reads. */
#ifndef UG_LOAD_H
#define UG_LOAD_H

#include "compiler/ir/unit.h"

/* One of the files that an engine makes of a material. */
typedef struct ug_exported_file {
    const char *path; /* In the folder that is exported to. */
    ug_bytes contents;
    bool is_seed; /* The engine's own tools go on to edit it, so it never replaces a file. */
} ug_exported_file;

typedef UG_ARRAY(ug_exported_file) ug_exported_files;

/* A call of an engine's `files`. */
typedef struct ug_engine_call {
    const struct cJSON *material;
    UG_ARRAY(ug_location) places; /* What each "where" in it stands for. */
    ug_exported_files files;
} ug_engine_call;

/* How to read a GLSL, HLSL or SPIR-V file that is named directly. Zero means the default. */
typedef struct ug_lone_shader {
    const char *stage; /* "vert", "frag" or "comp". */
    const char *entry;
    ug_strings defines, folders, budget; /* As -D, -I and --budget take them. */
    uint32_t max_iterations;             /* Of a loop with no other bound. */
    bool in_folders;                     /* A folder stands for its shader files too. */
    const char *name;                    /* The material's. Default: the file's. */
    const char *vertex;                  /* A file beside this one, with its vertex stage. */
} ug_lone_shader;

typedef struct ug_load_desc {
    const char *path;
    ug_bytes text;              /* The file's contents. Without data, they are read from `path`. */
    const char *project;        /* Null: the nearest underglow.lua above `path`, if there is one. */
    bool views;                 /* Fills ug_shading.views. */
    const ug_lone_shader *lone; /* Null if the file is Lua. */
    bool specimens;             /* Fills ug_shading.specimen. */
    bool pictures;              /* Fills ug_unit.stand_in. */
    const char *bindings;       /* In place of the project's, or null. */
    const char *engine;         /* Likewise. */
    ug_engine_call *call;       /* If it is given, that is made in place of running the file. */
} ug_load_desc;

/* The nearest underglow.lua above a file, or null. The search leaves no marks on a trail: they
 * would name folders outside the checkout. */
const char *ug_find_project(ug_arena *arena, const char *path);

/* Adds each file that it reads to `dependencies`. False after an error. */
bool ug_load(ug_arena *arena, const ug_load_desc *desc, ug_unit *unit, ug_strings *dependencies,
             ug_diagnostics *diagnostics);

#endif
