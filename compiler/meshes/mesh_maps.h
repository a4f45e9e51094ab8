/* Occlusion, curvature and thickness over a model's uvs. docs/guides/models.md defines them. */
#ifndef UG_MESH_MAPS_H
#define UG_MESH_MAPS_H

#include "compiler/meshes/model.h"
#include "compiler/support/jobs.h"

typedef enum ug_mesh_map {
    UG_OCCLUSION_MAP,
    UG_CURVATURE_MAP,
    UG_THICKNESS_MAP,
    UG_MESH_MAPS
} ug_mesh_map;

extern const char *const ug_mesh_map_names[UG_MESH_MAPS];

/* Lengths are the model's. Baking fills those that are zero with their defaults. */
typedef struct ug_mesh_maps_desc {
    uint32_t width, height;
    uint32_t rays;  /* For each texel's occlusion. */
    int part;       /* As for ug_is_chosen. The other parts still cast shade. */
    float distance; /* Beyond which nothing occludes. */
    float radius;   /* Of the ball whose curvature is white. */
    float thickest; /* The thickness that is white. */
    ug_jobs *jobs;
    _Atomic uint32_t *rows_done;
} ug_mesh_maps_desc;

/* For each map, a value from 0 to 1 for every texel, from the top row. It does not depend on the
 * threads. Moves the model to the origin. False after an error. */
bool ug_bake_mesh_maps(ug_model *model, ug_mesh_maps_desc *desc, float *maps[UG_MESH_MAPS]);

#endif
