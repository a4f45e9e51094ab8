/* Arithmetic on points and directions. */
#ifndef UG_VECTOR_H
#define UG_VECTOR_H

#include "compiler/support/numbers.h"

typedef struct ug_vector {
    float x, y, z;
} ug_vector;

static inline ug_vector ug_vector_at(const float parts[3]) {
    return (ug_vector){parts[0], parts[1], parts[2]};
}

static inline void ug_put_vector(ug_vector a, float parts[3]) {
    parts[0] = a.x;
    parts[1] = a.y;
    parts[2] = a.z;
}

static inline ug_vector ug_times(ug_vector a, float factor) {
    return (ug_vector){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b factor */
static inline ug_vector ug_along(ug_vector a, ug_vector b, float factor) {
    return (ug_vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline ug_vector ug_minus(ug_vector a, ug_vector b) {
    return (ug_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline float ug_inner(ug_vector a, ug_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ug_vector ug_outer(ug_vector a, ug_vector b) {
    return (ug_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float ug_length_of(ug_vector a) {
    return (float)sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
}

/* Zero for what has no direction. */
static inline ug_vector ug_direction_of(ug_vector a) {
    float factor = 1 / ug_length_of(a);
    return factor > 0 && isfinite(factor) ? ug_times(a, factor) : (ug_vector){0};
}

/* Some unit vector at right angles to a unit one. It changes smoothly, but where z changes sign.
 * Duff and others, "Building an Orthonormal Basis, Revisited", 2017. */
static inline ug_vector ug_across(ug_vector n) {
    float side = n.z < 0 ? -1 : 1;
    float factor = -n.x / (side + n.z);
    return (ug_vector){1 + side * n.x * factor, side * n.y * factor, -side * n.x};
}

/* By the winding. Its length is twice the triangle's area. */
static inline ug_vector ug_facing(ug_vector a, ug_vector b, ug_vector c) {
    return ug_outer(ug_minus(b, a), ug_minus(c, a));
}

#endif
