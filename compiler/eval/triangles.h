/* From clip space to triangles that are ready to rasterise. */
#ifndef UG_TRIANGLES_H
#define UG_TRIANGLES_H

#include "compiler/eval/draw.h"

enum { UG_SUBPIXELS = 256 };

/* A value that is linear on the screen, by the distance in pixels from a triangle's first corner.
 */
typedef struct ug_plane {
    float at_origin, along_x, along_y;
} ug_plane;

typedef struct ug_triangle {
    int32_t x[3], y[3];               /* In subpixels, and turning from +x towards +y. */
    int32_t left, top, right, bottom; /* The first and last pixels that it may cover. */
    bool front_facing;
    const float *vertices[3]; /* Of the triangle that it was clipped from. */
    ug_plane weights[3];      /* Of those vertices, over w. */
    ug_plane depth;
} ug_triangle;

typedef UG_ARRAY(ug_triangle) ug_triangles;

/* Clips, culls and snaps. `vertices` has `stride` floats, starting with the position in clip space,
 * for each vertex of each instance. Triangles keep their order. */
ug_triangles ug_set_up_triangles(ug_arena *arena, const ug_draw_desc *desc, const ug_canvas *canvas,
                                 const float *vertices, size_t stride);

#endif
