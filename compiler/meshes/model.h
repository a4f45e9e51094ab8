/* A user's model, from a glTF, GLB or OBJ file. Nothing in it is trusted. */
#ifndef UG_MODEL_H
#define UG_MODEL_H

#include "compiler/eval/mesh.h"
#include "compiler/meshes/vector.h"
#include "compiler/support/diagnostics.h"

enum { UG_MOST_TRIANGLES = 2000000 };

typedef struct ug_model_triangle {
    uint32_t corners[3];
    uint32_t part; /* Its material, among the model's names. */
    bool has_uvs;
} ug_model_triangle;

/* Fill the first four, and leave the rest zero. */
typedef struct ug_model {
    ug_arena *arena;
    ug_diagnostics *diagnostics;
    const char *path;
    ug_strings *files; /* Gets each that is read, or looked for in vain. */

    UG_ARRAY(ug_vertex) vertices;
    UG_ARRAY(ug_model_triangle) triangles;
    ug_strings parts; /* The first is "", for triangles with no material. */
} ug_model;

/* Gives it the triangles of the whole scene, each vertex with a unit normal and tangent. Some
 * triangle has uvs. False after an error. */
bool ug_load_model(ug_model *model);

/* The part whose name has the same letters and digits, in any case, or -1. */
int ug_find_part(const ug_model *model, const char *name);

/* Whether the triangle has uvs and is in that part. -1 stands for every part. */
static inline bool ug_is_chosen(const ug_model_triangle *triangle, int part) {
    return triangle->has_uvs && (part < 0 || triangle->part == (uint32_t)part);
}

/* False, after an error, if no triangle is. */
bool ug_require_uvs(const ug_model *model, int part);

/* The chosen triangles, and their vertices. */
ug_geometry ug_model_geometry(ug_arena *arena, const ug_model *model, int part);

static inline ug_vector ug_corner_position(const ug_model *model, size_t triangle, size_t corner) {
    return ug_vector_at(
        model->vertices.items[model->triangles.items[triangle].corners[corner % 3]].position);
}

static inline ug_vector ug_corner_normal(const ug_model *model, size_t triangle, size_t corner) {
    return ug_vector_at(
        model->vertices.items[model->triangles.items[triangle].corners[corner % 3]].normal);
}

static inline ug_vector ug_triangle_facing(const ug_model *model, size_t triangle) {
    return ug_facing(ug_corner_position(model, triangle, 0), ug_corner_position(model, triangle, 1),
                     ug_corner_position(model, triangle, 2));
}

#endif
