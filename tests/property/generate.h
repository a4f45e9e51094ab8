/* Random well-typed graphs, unfolded. Several share a shader, each shown on a quad of its own. */
#ifndef PROPERTY_GENERATE_H
#define PROPERTY_GENERATE_H

#include "compiler/ir/unit.h"
#include "tests/property/reference.h"

enum {
    MOST_GRAPHS = 16, /* In a shader. */
    PICTURE_WIDTH = 2 * MOST_GRAPHS,
    PICTURE_HEIGHT = 2,
    TESTED_TIER = 1,
    TEXTURE_SIDE = 2,
};

#define FRAME_TIME 0.75F

typedef struct tally {
    uint64_t graphs, verdicts[VERDICT_COUNT];
    bool generated[UG_OP_COUNT]; /* Among the nodes that a compared value depends on. */
} tally;

/* A component of the attribute that has this location, at a point of clip space. */
double attribute_at(uint32_t location, uint32_t component, double x, double y);

/* Every texel of a texture has the same colour. A shadow map's depth is its red. */
double texel_of(ug_texture_kind kind, uint32_t channel);

/* Gives the unit's only material new declarations and a colour made of `count` graphs, on a
 * triangle whose `position` attribute is in clip space. Fills a vec4 of `expected` for each. */
void generate_material(ug_arena *arena, ug_unit *unit, uint64_t seed, uint32_t count,
                       estimate *expected, tally *totals);

#endif
