/* A compiled material in memory: what the driver makes, what a pack stores, and what reports read.
 * It is spelled in the runtime's types, whose comments apply. */
#ifndef UG_COMPILED_H
#define UG_COMPILED_H

#include "backends/cycles.h"
#include "compiler/ir/blocks.h"
#include "compiler/ir/gpu_limit.h"
#include "compiler/ir/preshader.h"
#include "compiler/ir/unit.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/names.h"
#include "runtime/underglow.h"

typedef struct ug_gpu_cost {
    const char *gpu;
    uint32_t counts[UG_GPU_METRIC_COUNT]; /* UG_UNLIMITED where the driver does not say. */
} ug_gpu_cost;

typedef struct ug_line_cost {
    ug_location where;
    uint32_t instructions, vertex_instructions;
    double cycles;
} ug_line_cost;

typedef UG_ARRAY(ug_line_cost) ug_line_costs;

typedef struct ug_compiled_variant {
    uint32_t tier, pass; /* Indices. */
    uint32_t options, options_read;
    ug_state state;
    ug_cost cost;
    bool unbounded;
    ug_location unbounded_where; /* The first such loop. Not stored in a pack. */
    uint32_t blocks, textures, attributes;
    uint32_t workgroup_size[3], metal_sizes_slot;
    ug_bytes code[UG_TARGET_COUNT][UG_STAGE_COUNT]; /* Empty where absent. */
    uint32_t versions[UG_TARGET_COUNT];             /* Of that code. Not stored in a pack. */
    ug_bytes textured[UG_STAGE_COUNT]; /* SPIR-V with textures for buffers. Nor is this. */
    struct ug_statements *statements;  /* For an engine that takes them. Nor are these. */
    UG_ARRAY(ug_term_cost) terms;
    /* Of the fragment stage. A pack stores none of these three. */
    ug_work work;
    ug_cycles cycles;
    double *term_cycles;             /* By term, or null. */
    UG_ARRAY(ug_gpu_cost) gpu_costs; /* Not stored in a pack. */
    ug_line_costs lines; /* By path and line. They add up to the cost. Not stored in a pack. */
} ug_compiled_variant;

typedef struct ug_compiled_texture {
    ug_texture texture;
    ug_bytes pixels; /* Each mip from the largest, and within it each face. Empty if not baked. */
} ug_compiled_texture;

typedef struct ug_compiled {
    const char *name, *class_name;
    ug_domain domain;
    uint64_t contract;
    uint32_t target_versions[UG_TARGET_COUNT];
    UG_ARRAY(ug_tier) tiers;
    ug_strings passes, options;
    UG_ARRAY(ug_tag) tags;
    UG_ARRAY(ug_specialization) specializations;
    UG_ARRAY(ug_declared_block) blocks; /* At most 32, as are textures, attributes and options. */
    UG_ARRAY(ug_compiled_texture) textures;
    UG_ARRAY(ug_attribute) attributes;
    uint32_t parameter_block;
    ug_bytes defaults;      /* The parameter block, as begun. Empty if there are no parameters. */
    ug_preshader preshader; /* Its tail counts in `defaults`, but need not be filled there. */
    UG_ARRAY(ug_compiled_variant) variants; /* Sorted by tier, then pass, then options. */

    /* Not stored in a pack, which must not depend on where it was built. */
    ug_location where, budget_where;
    ug_gpu_limits gpu_limits;
    bool from_pack;
    const char *profile;                     /* The name of the one that its cycles are for. */
    const struct ug_source_material *source; /* In the result's unit, if it has one. */
    const struct ug_layout *layout;          /* Likewise. */
    const ug_engine *engine;                 /* Likewise, and null if there is none. */
} ug_compiled;

/* "vert", "frag" or "comp". */
static inline const char *ug_stage_extension(const ug_compiled *material, ug_stage stage) {
    if (stage == UG_VERTEX)
        return "vert";
    return material->domain == UG_DOMAIN_COMPUTE ? "comp" : "frag";
}

/* Whether it is a hand-written shader. Told by its costs, so that a pack gives the same answer: Lua
 * has at least two rows of them, or none once it is stripped. */
static inline bool ug_is_written(const ug_compiled *material) {
    return material->variants.count && material->variants.items[0].terms.count == 1;
}

typedef UG_ARRAY(ug_compiled) ug_compiled_list;

#endif
