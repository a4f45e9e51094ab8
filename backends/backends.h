/* SPIR-V in; text, counts or diagnostics out. Every call is safe on any thread. */
#ifndef UG_BACKENDS_H
#define UG_BACKENDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "backends/cycles.h"

typedef struct ug_spirv {
    const uint32_t *words;
    size_t count;
} ug_spirv;

/* `text` is the result if `ok`, else the reason; it may be null if there is nothing to say or no
 * memory to say it with. The caller frees it. */
typedef struct ug_backend_result {
    bool ok;
    char *text;
} ug_backend_result;

/* ---- Translation, through SPIRV-Cross ------------------------------------------------------- */

/* The flat slot of a Vulkan set and binding. */
typedef struct ug_slot {
    uint32_t set, binding, slot;
} ug_slot;

typedef struct ug_semantic {
    uint32_t location;
    const char *name;
} ug_semantic;

typedef struct ug_translation {
    ug_spirv spirv;       /* Valid, with one entry point named "main". */
    uint32_t version;     /* 330, 300 for ESSL 300, 50 for shader model 5.0, 210 for MSL 2.1. */
    const ug_slot *slots; /* One for every resource of the module. */
    size_t slot_count;
    const ug_semantic *semantics; /* Of vertex attributes. */
    size_t semantic_count;
    bool half;        /* In HLSL and MSL, what has RelaxedPrecision gets a 16-bit type. */
    bool keeps_lines; /* GLSL gets a #line for each OpLine. */
} ug_translation;

ug_backend_result ug_translate_glsl(const ug_translation *translation);
ug_backend_result ug_translate_essl(const ug_translation *translation);
ug_backend_result ug_translate_hlsl(const ug_translation *translation);
ug_backend_result ug_translate_msl(const ug_translation *translation);

/* What ug_translate_essl gives at version 300, from what ug_translate_glsl gave at 330, in a
 * hundredth of the time. The module is the emitter's. Not ok if they might differ by more than
 * precisions. */
ug_backend_result ug_essl_from_glsl(ug_spirv spirv, const char *glsl);

/* ---- Validation ----------------------------------------------------------------------------- */

/* SPIRV-Tools' validator, under Vulkan's rules. */
ug_backend_result ug_validate_spirv(ug_spirv spirv);

/* glslang compiles the GLSL or ESSL that a module was translated to. */
ug_backend_result ug_validate_translation(ug_spirv spirv, const char *code);

/* glslang compiles and links a pair. `fragment` may be null. The first call pays for its start-up.
 */
ug_backend_result ug_validate_glsl(const char *vertex, const char *fragment); /* Also ESSL. */
ug_backend_result ug_validate_hlsl(const char *vertex, const char *fragment);

/* ---- Counting ------------------------------------------------------------------------------- */

/* Raise it whenever a module's counts may change. Baselines record it. */
enum { UG_COUNTER_VERSION = 2 };

typedef struct ug_counts {
    uint32_t slots;      /* Vector instruction slots, as FXC would count them. */
    uint32_t scalar_ops; /* Per-lane operations, interpolation included, as on an AMD chip. */
    uint32_t samples;
    uint32_t textures;
    uint32_t inputs; /* Scalars read from located inputs: a fragment stage's varyings. */
    ug_work work;
} ug_counts;

/* Counts a valid module. `slots_by_id` is null, or has an entry for each id below the module's
 * bound; it receives the slots of the instruction that yields each id, with those of instructions
 * that yield none at entry 0, so that the entries add up to `slots`. False if memory ran out,
 * or the module computes with millions of scalars. A loop counts in full, a function
 * at each call, and of a branch the costlier side. Only loops in SSA form have a known bound. */
bool ug_count(ug_spirv spirv, ug_counts *counts, uint32_t *slots_by_id);

/* `find` is asked for the most trips of each loop that has no constant bound, and may answer 0.
 * `note` is told how often the body of each other loop runs. Either may be null. */
typedef struct ug_loop_bounds {
    uint32_t (*find)(void *context, const uint32_t *loop_merge);
    void *context;
    void (*note)(void *context, const uint32_t *loop_merge, double runs);
} ug_loop_bounds;

/* `work_by_id` is null, or zeroed and like `slots_by_id`. */
bool ug_count_bounded(ug_spirv spirv, const ug_loop_bounds *bounds, ug_counts *counts,
                      uint32_t *slots_by_id, ug_work *work_by_id);

#endif
