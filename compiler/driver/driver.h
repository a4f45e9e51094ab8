/* One file through the whole pipeline. */
#ifndef UG_DRIVER_H
#define UG_DRIVER_H

#include "compiler/lua/load.h"
#include "compiler/pack/compiled.h"
#include "compiler/support/cache.h"
#include "compiler/support/jobs.h"

typedef struct ug_gpus ug_gpus;

/* How far a batch has come, for another thread to read. */
typedef struct ug_progress {
    _Atomic uint32_t files;        /* 0 while none runs. */
    _Atomic uint32_t steps, total; /* Those that are done, and all. */
    _Atomic uint64_t started;      /* By uv_hrtime. */
} ug_progress;

typedef enum ug_goal { UG_GOAL_OF_PROJECT, UG_GOAL_SLOTS, UG_GOAL_TIME } ug_goal;

/* Zero means the default. A field that changes a result is also in build/memo.c. */
typedef struct ug_compile_options {
    const char *project;  /* The project file. Default: the nearest one above the material. */
    uint32_t targets;     /* Bit t: ug_target t. Default: the project's. */
    ug_strings tiers;     /* The tiers to keep. Default: all. */
    bool count_only;      /* No code and no images: costs and reflection alone. */
    bool for_reading;     /* HLSL takes the place of DXBC. */
    bool validate;        /* Passes GLSL, ESSL and HLSL through glslang. */
    bool unoptimized;     /* Leaves all work where and as the source has it. */
    ug_goal goal;         /* What the optimiser lowers otherwise. */
    bool preshader;       /* Even if the project does not ask for one. */
    bool unlocked;        /* Ignores the lock file. */
    bool print_ir;        /* Fills ug_compile_result.ir. */
    bool views;           /* Fills ug_shading.views in ug_compile_result.unit. */
    bool specimens;       /* Likewise ug_shading.specimen, for the lint. */
    bool pictures;        /* Likewise ug_unit.stand_in, for whatever draws. */
    bool stand_in;        /* With `pictures`, compiles that in place of the unit. */
    const char *bindings; /* In place of the project's. */
    const char *engine;   /* Likewise. */
    bool exports;         /* Makes what the engine takes, in place of the targets. */
    const char *profile;  /* A name or a path. Default: the project's. */
    const char *mesh;     /* What pictures show, in place of what a material's `preview` names. */
    ug_lone_shader lone;
    ug_jobs *jobs;
    ug_cache *cache;
    const ug_gpus *gpus;   /* A batch has their drivers count each variant. */
    ug_progress *progress; /* May be null. */
} ug_compile_options;

typedef struct ug_compile_result {
    ug_arena arena;             /* Holds all of the result. The caller frees it. */
    ug_compiled_list materials; /* Those that compiled. */
    ug_diagnostics diagnostics;
    ug_strings dependencies; /* Every file that was read, or looked for in vain. */
    const ug_unit *unit;     /* For analyses. Null for a pack, or a file that did not run. */
    const char *lock;        /* The path of its lock file, which need not exist. Null for a pack. */
    const char *ir;
    bool out_of_memory; /* Then the rest is incomplete. */
} ug_compile_result;

/* The first step of a compile: runs the file, and applies the options and the lock file. Null after
 * an error. */
ug_unit *ug_load_unit(ug_arena *arena, const char *path, ug_bytes text,
                      const ug_compile_options *options, ug_strings *dependencies,
                      ug_diagnostics *diagnostics);

/* Compiles the materials of a Lua file: `text` if it has data, else the contents of `path`.
 * Returns whether all compiled. `result` points into itself, and must not be moved. */
bool ug_compile_file(const char *path, ug_bytes text, const ug_compile_options *options,
                     ug_compile_result *result);

#endif
