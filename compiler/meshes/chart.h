/* Which point of a model each texel of its uv square shows. */
#ifndef UG_CHART_H
#define UG_CHART_H

#include "compiler/meshes/model.h"

typedef struct ug_chart_texel {
    uint32_t triangle; /* From 1. 0 for none. */
    float weights[2];  /* Of its second and third corner. */
} ug_chart_texel;

typedef struct ug_chart {
    uint32_t width, height;
    ug_chart_texel *texels; /* From the top row. */
} ug_chart;

/* Fills the texels from the chosen triangles. Uvs repeat, and where several triangles have a texel,
 * one inside the square wins. Warns if that is often. False after an error. */
bool ug_draw_chart(const ug_model *model, int part, ug_chart *chart);

/* For each texel, the nearest that has a triangle. */
const uint32_t *ug_find_padding(ug_arena *arena, const ug_chart *chart);

#endif
