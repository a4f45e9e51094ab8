/* Which components of which nodes a value is made of. */
#ifndef UG_TRACE_H
#define UG_TRACE_H

#include "compiler/ir/unit.h"

enum {
    UG_LANES_RED = 1,
    UG_LANES_GREEN = 2,
    UG_LANES_BLUE = 4,
    UG_LANES_ALPHA = 8,
    UG_LANES_RGB = 7,
    UG_LANES_RGBA = 15
};

typedef enum ug_reach {
    UG_REACH_COLORS, /* What arrives as a colour: no masks, brightnesses or signed data. */
    UG_REACH_VALUES, /* All that is computed with, but not where a texture or a ramp is read. */
    UG_REACH_ALL,
} ug_reach;

/* By ref, a bit for each component that `lanes` of `root` need. `root` may be 0. */
uint8_t *ug_trace(ug_arena *arena, const ug_graph *graph, ug_ref root, uint8_t lanes,
                  ug_reach reach);

/* Likewise with UG_REACH_ALL, in a graph that holds every tier. */
uint8_t *ug_trace_tier(ug_arena *arena, const ug_shading *shading, uint32_t tier, ug_ref root,
                       uint8_t lanes);

/* The operand that a `term` or `by_tier` node stands for on a tier. 0 for any other node. */
ug_ref ug_choice_on_tier(const ug_shading *shading, const ug_node *node, uint32_t tier);

/* The channels of one of the unit's textures that a trace reached. */
uint8_t ug_channels_read(const ug_graph *graph, const uint8_t *trace, uint32_t texture);

static inline bool ug_is_sample(const ug_node *node) {
    return ug_ops[node->op].rule == UG_RULE_SAMPLE && node->count;
}

#endif
