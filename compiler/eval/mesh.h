/* Meshes as named streams, and the shapes that previews and tests draw. */
#ifndef UG_MESH_H
#define UG_MESH_H

#include "compiler/support/arena.h"

typedef struct ug_stream {
    const char *name; /* Of the attribute that it feeds. */
    uint32_t components;
    bool per_instance;
    const float *values; /* Tightly packed. Ints are held as floats. */
} ug_stream;

/* Triangles that run counter-clockwise when seen from outside. */
typedef struct ug_mesh {
    uint32_t vertex_count, index_count, instance_count;
    const uint32_t *indices;
    UG_ARRAY(ug_stream) streams;
    float bounds_min[3], bounds_max[3];
} ug_mesh;

typedef enum ug_shape {
    UG_SHAPE_SPHERE,
    UG_SHAPE_PLANE, /* Upright, facing the default camera. */
    UG_SHAPE_TORUS,
    UG_SHAPE_BOX,    /* Bevelled, with a framed panel in the outer quarter of each face. */
    UG_SHAPE_SCREEN, /* One triangle over all of clip space. Its uv is xy / 2 + 1 / 2. */
} ug_shape;

/* The shapes before UG_SHAPE_SCREEN, then a null. */
extern const char *const ug_shape_names[];

/* As in glTF. Y is up. */
typedef struct ug_vertex {
    float position[3], normal[3], tangent[4], uv[2], uv1[2], color[4];
} ug_vertex;

typedef struct ug_geometry {
    const ug_vertex *vertices;
    const uint32_t *indices;
    uint32_t vertex_count, index_count;
} ug_geometry;

/* Finds the centre of its bounds, and returns half of their longest side. */
float ug_measure_geometry(const ug_geometry *geometry, float centre[3]);

/* Zero means the default. */
typedef struct ug_mesh_desc {
    ug_shape shape;
    uint32_t segments; /* Around a full circle. Default: 64. */
    uint32_t
        instances; /* Default: one, which stays in place. More are shrunk, turned and spread. */
    bool z_up;
    const ug_geometry *geometry; /* In place of the shape. It keeps its size and place. */
} ug_mesh_desc;

/* A shape that fills -1 to 1, with a stream for each attribute of the default contract. As in glTF,
 * v = 0 is an image's top row, and cross(normal, tangent.xyz) * tangent.w points towards it. Each
 * vertex follows joints 0 and 1, the second more towards the top. */
ug_mesh ug_make_mesh(ug_arena *arena, ug_mesh_desc desc);

/* Or null. */
const ug_stream *ug_find_stream(const ug_mesh *mesh, const char *name, bool per_instance);

/* Turns a vector from axes where Y is up and the camera is towards +Z into a project's. */
static inline void ug_from_y_up(bool z_up, float vector[3]) {
    float y = vector[1];
    vector[1] = z_up ? -vector[2] : y;
    vector[2] = z_up ? y : vector[2];
}

#endif
