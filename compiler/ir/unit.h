/* What running one Lua file leaves: its declarations, and its materials as graphs that still hold
 * every tier and every form. */
#ifndef UG_UNIT_H
#define UG_UNIT_H

#include "backends/cycles.h"
#include "compiler/ir/buffers.h"
#include "compiler/ir/gpu_limit.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/lint_settings.h"
#include "compiler/ir/recipes.h"
#include "compiler/ir/rewrite.h"
#include "compiler/support/set.h"

enum {
    UG_MOST_TIERS = UG_MOST_OPERANDS,
    UG_MOST_COLORS = 8,    /* Render targets of one pass. */
    UG_MOST_RESOURCES = 32 /* Blocks, textures, attributes or options: each has a bit in a mask. */
};

/* ---- Declarations --------------------------------------------------------------------------- */

typedef struct ug_declared_parameter {
    ug_member member;    /* With no offset yet. */
    const double *value; /* The default of each component of each element. */
    bool per_instance;
    ug_location where;
} ug_declared_parameter;

typedef struct ug_declared_texture {
    ug_texture texture;          /* Only the engine's have a binding yet. */
    const char *path;            /* Where `texture.file` is, or null. */
    const ug_panorama *panorama; /* Or null. */
    bool is_brdf;
    bool two_channels; /* A normal map of x and y alone. */
    bool says_wrap;    /* Its wrap is written in the source, and so is meant. */
    ug_location where;
} ug_declared_texture;

typedef struct ug_declared_buffer {
    ug_declared_block block; /* Only the engine's have a binding yet. */
    ug_location where;
} ug_declared_buffer;

/* Ramps that need neighbouring rows: one, or the two that a mix blends. */
typedef struct ug_strip {
    ug_ramp rows[2];
    uint32_t count;
} ug_strip;

typedef struct ug_contract {
    UG_ARRAY(ug_declared_block) blocks;
    UG_ARRAY(ug_attribute) attributes;
    ug_binding parameters;    /* Of each material's block. */
    ug_binding first_texture; /* Its textures count up from here, around the engine's. */
    bool reversed_z;
    bool needs_stand_in; /* A studio cannot fill it: see language/stand_in.lua. */
    uint64_t hash;

    /* What GLSL and ESSL call the things that it names: see language/identifiers.lua. */
    ug_set named;
    ug_strings identifiers; /* By number in `named`. */
    bool omits_version;
} ug_contract;

/* What a project exports to. It has no name if there is none. */
typedef struct ug_engine {
    const char *name;
    const char *adds;      /* The work that it does besides, which is not counted. */
    bool takes_statements; /* In place of whole shaders. */
    ug_strings images;     /* The extensions of those that it loads. */
} ug_engine;

/* ---- Materials ------------------------------------------------------------------------------ */

enum { UG_UNPINNED = -1 };

/* Each value that a term yields is a `term` node with an operand for each of its forms. */
typedef struct ug_term {
    const char *kind;
    const char *name; /* Distinct within a shading. */
    ug_location where;
    bool gameplay;
    bool encodes;     /* Unless it is off, it gives a display's signal in place of linear light. */
    ug_strings forms; /* From best to cheapest. */
    int8_t pins[UG_MOST_TIERS];
} ug_term;

/* The form that is pinned on the tier, else the best. */
static inline uint8_t ug_form_on_tier(const ug_term *term, uint32_t tier) {
    return term->pins[tier] == UG_UNPINNED ? 0 : (uint8_t)term->pins[tier];
}

/* A value that is there to be checked or looked at, rather than drawn. */
typedef struct ug_probe {
    const char *name;
    ug_ref value;
    ug_location where;
    /* Among `fair`, the colour before the output terms, which itself may vary. 0 if undrawn. */
    bool is_lit, has_gameplay_term;
} ug_probe;

/* The immediate of a deform's `gameplay` node. It decides where a mesh is, and not its colour. */
enum { UG_MARKS_VERTEX = 1 };

typedef UG_ARRAY(ug_probe) ug_probes;

/* Any but the position may be 0. Colours are vec4. */
enum {
    UG_OUTPUT_POSITION,
    UG_OUTPUT_DISCARD,
    UG_OUTPUT_DEPTH,
    UG_OUTPUT_COLOR,
    UG_OUTPUT_COUNT = UG_OUTPUT_COLOR + UG_MOST_COLORS
};

typedef struct ug_pass {
    uint32_t index; /* Among the material's passes. */
    ug_state state;
    ug_ref outputs[UG_OUTPUT_COUNT];
} ug_pass;

static inline bool ug_multiplies(ug_blend blend) {
    return blend == UG_BLEND_MULTIPLY || blend == UG_BLEND_MULTIPLY_2X;
}

typedef enum ug_part {
    UG_PART_BASE_COLOR,
    UG_PART_METALLIC,
    UG_PART_ROUGHNESS,
    UG_PART_OCCLUSION,
    UG_PART_NORMAL, /* 0 for the mesh's. */
    UG_PART_ALPHA,
    UG_PART_DISCARD, /* 0 without a cutoff. */
    UG_PART_LIT,     /* The colour before the output terms. 0 without lighting, as is the next. */
    UG_PART_SHINY,   /* Whether a specular term is on. */
    UG_PART_COUNT
} ug_part;

/* What the lint looks at: a surface on the highest tier, in a graph of its own, so that asking for
 * it changes no layout or count. Inputs are its only markers. */
typedef struct ug_specimen {
    ug_graph *graph;
    ug_ref parts[UG_PART_COUNT];
    ug_location places[UG_PART_COUNT];
    bool has_color; /* The source gives a base colour. */
} ug_specimen;

/* A material under one combination of options. */
typedef struct ug_shading {
    uint32_t options, options_read;
    bool instanced;
    ug_graph *graph;
    UG_ARRAY(ug_term) terms;
    UG_ARRAY(ug_pass) passes; /* The colour pass is first. */
    ug_probes fair;  /* Must be the same on every tier. A name is a phrase for a message. */
    ug_probes views; /* On request: "surface.normal", "term.fresnel" and so on. */
    const ug_specimen *specimen; /* On request, and only where no usage is on. */
} ug_shading;

/* Moves all of a shading's values to the rewrite's graph. */
void ug_rewrite_shading(ug_shading *shading, ug_rewrite *rewrite);

/* What a hand-written shader gives a uniform to start with. */
typedef struct ug_initializer {
    const char *name;
    UG_ARRAY(double) values;
} ug_initializer;

typedef UG_ARRAY(ug_initializer) ug_initializers;

/* One stage of a hand-written shader, as optimised SPIR-V. */
typedef struct ug_written_module {
    const ug_source *file;
    UG_ARRAY(const ug_source *) files; /* Its lines name these by number. A binary has none. */
    ug_bytes spirv;
    uint32_t stage; /* Vertex, fragment or compute, from 0. */
    bool is_hlsl, reads_tier;
    ug_initializers initializers;

    /* Only if the source's bindings are kept. */
    ug_bytes plain;        /* SPIR-V whose interface is still the source's. */
    const char *text;      /* Preprocessed. Null for a binary. */
    ug_target text_target; /* That compiles it as it is, if any does, */
    uint32_t text_version; /* and at which version. */
} ug_written_module;

/* A compute stage takes the place of the fragment stage. */
typedef enum ug_stage { UG_VERTEX, UG_FRAGMENT, UG_STAGE_COUNT } ug_stage;

typedef struct ug_written_variant {
    uint32_t tier, options, options_read;
    uint32_t pass; /* Among the material's. */
    ug_state state;
    const ug_written_module *modules[UG_STAGE_COUNT]; /* One may be null. */
} ug_written_variant;

typedef struct ug_default {
    const char *name;
    const double *value;
    uint32_t count;
    bool inherited; /* From a base, whose parameter this material may no longer have. */
    ug_location where;
} ug_default;

/* How a material is best seen. Zero means the default. */
typedef struct ug_showing {
    const char *mesh, *shape; /* A path, and a name. */
    float scale[3], distance;
    ug_location where;
} ug_showing;

typedef struct ug_source_material {
    const char *name, *class_name;
    ug_domain domain;
    ug_location where, budget_where;
    ug_cost budgets[UG_MOST_TIERS];
    ug_gpu_limits gpu_limits;
    bool cosmetic;
    uint32_t half_tiers;   /* Bit t: tier t computes in 16 bits where that is safe. */
    bool states_precision; /* It, its class or the project does, so `fit` may not choose. */
    uint32_t first_tier;   /* A cosmetic material is absent below it. */
    ug_lint_settings lint;
    ug_showing preview;
    UG_ARRAY(ug_tag) tags;
    UG_ARRAY(ug_default) defaults;
    UG_ARRAY(uint32_t) parameters, textures; /* Declared for it, whether or not it reads them. */
    ug_strings options, passes;
    UG_ARRAY(ug_shading) shadings;
    UG_ARRAY(ug_written_variant) written; /* By tier, pass and options. It has no shadings. */
    bool keeps_bindings;                  /* Of `shader { }`: they are the source's. */
} ug_source_material;

typedef struct ug_unit {
    const ug_source *source, *project;         /* The second may be null. */
    ug_strings tiers;                          /* Lowest first. */
    uint32_t targets;                          /* Bit t: the project builds ug_target t. */
    uint32_t target_versions[UG_TARGET_COUNT]; /* For every target. */
    uint32_t pinned_targets; /* Bit t: the project states t's version, so nothing raises it. */
    bool z_up;
    bool preshader, unoptimized;
    bool imports_code; /* The file calls a `glsl` function. */
    bool for_time; /* The optimiser and `fit` lower cycles, and not slots. Never if unoptimised. */
    ug_profile profile;
    bool names_profile; /* The project or the command line chose it. */
    ug_contract contract;
    ug_engine engine;
    ug_set names; /* Of values and terms. An `input` node's immediate is a number in it. */
    UG_ARRAY(ug_declared_parameter) parameters;
    UG_ARRAY(ug_declared_texture) textures;
    UG_ARRAY(ug_declared_buffer) buffers; /* The engine's first. */
    UG_ARRAY(ug_strip) strips;
    UG_ARRAY(ug_source_material) materials;
    /* The same file under the contract that pictures are drawn with, if it needs one and was loaded
     * for pictures. If that failed, it is null and the errors say why. */
    struct ug_unit *stand_in;
    const ug_diagnostics *stand_in_errors;
} ug_unit;

/* What a shading's `uniform` node reads: the buffers are numbered after the contract's blocks. */
static inline const ug_declared_block *ug_unit_block(const ug_unit *unit, uint32_t index) {
    uint32_t count = unit->contract.blocks.count;
    return index < count ? &unit->contract.blocks.items[index]
                         : &unit->buffers.items[index - count].block;
}

#endif
