/* Mean curvature: 1 / r on a ball of radius r, and negative in hollows. It is that of the surface
 * as it is shaded, so it comes from the normals. */
#ifndef UG_CURVATURE_H
#define UG_CURVATURE_H

#include "compiler/meshes/tree.h"

typedef struct ug_curvature {
    const ug_model *model;
    const ug_tree *tree;
    float *smooth; /* By corner, as fans.h numbers them. */
    float
        *creases; /* Likewise, the angle of a hard edge to the next corner. Null if none is hard. */
} ug_curvature;

ug_curvature ug_find_curvature(ug_arena *arena, const ug_model *model, const ug_tree *tree);

/* What hard edges add at a point, once their bend is spread this far to each side. */
float ug_crease_curvature(const ug_curvature *curvature, ug_vector point, float spread);

#endif
