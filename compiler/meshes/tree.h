/* A tree of boxes over a model's triangles, to find those that a ray meets or that lie near a
 * point. Any number of threads may ask at once. */
#ifndef UG_TREE_H
#define UG_TREE_H

#include "compiler/meshes/model.h"

typedef struct ug_tree ug_tree;

const ug_tree *ug_grow_tree(ug_arena *arena, const ug_model *model);

typedef struct ug_ray {
    ug_vector from, way;
    float reach; /* In lengths of `way`. */
} ug_ray;

/* Whether it meets either side of any triangle. */
bool ug_is_blocked(const ug_tree *tree, ug_ray ray);

/* How far it goes to the back of a triangle, or its whole reach. */
float ug_distance_to_exit(const ug_tree *tree, ug_ray ray);

/* Visits each triangle within the radius, and some that are not. */
void ug_visit_near(const ug_tree *tree, ug_vector point, float radius,
                   void (*visit)(void *context, uint32_t triangle), void *context);

#endif
