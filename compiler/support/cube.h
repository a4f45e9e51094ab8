/* The faces of a cube map, as OpenGL, Vulkan, Direct3D and Metal all lay them out. */
#ifndef UG_CUBE_H
#define UG_CUBE_H

#include <math.h>
#include <stdint.h>

enum { UG_CUBE_FACES = 6 };

/* Faces are +X, -X, +Y, -Y, +Z, -Z. From -1 to 1, s runs along a row and t from the first row in
 * memory to the last. */
typedef struct ug_cube_point {
    uint32_t face;
    float s, t;
} ug_cube_point;

/* A direction's parts along a face's s, its t and its outward axis. */
static inline void ug_cube_to_face(uint32_t face, const float direction[3], float local[3]) {
    float sign = face & 1 ? -1.0F : 1.0F;
    uint32_t axis = face / 2;
    local[0] = axis == 0 ? -sign * direction[2] : direction[0] * (axis == 2 ? sign : 1);
    local[1] = axis == 1 ? sign * direction[2] : -direction[1];
    local[2] = sign * direction[axis];
}

/* `direction` has any length but zero. */
static inline ug_cube_point ug_cube_project(const float direction[3]) {
    uint32_t axis = fabsf(direction[1]) > fabsf(direction[0]);
    axis = fabsf(direction[2]) > fabsf(direction[axis]) ? 2 : axis;
    uint32_t face = axis * 2 + (direction[axis] < 0);
    float local[3];
    ug_cube_to_face(face, direction, local);
    return (ug_cube_point){face, local[0] / local[2], local[1] / local[2]};
}

/* Unit length. A point past the edge of its face gives a direction on the neighbour. */
void ug_cube_direction(ug_cube_point point, float direction[3]);

/* The centre of a texel. It may lie outside the face. */
ug_cube_point ug_cube_texel(uint32_t size, uint32_t face, int x, int y);

/* The steradians that a texel of any face covers. */
double ug_cube_solid_angle(uint32_t size, uint32_t x, uint32_t y);

#endif
