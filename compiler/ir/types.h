/* The shapes of the runtime's ug_type, which is also the type of every IR value. */
#ifndef UG_TYPES_H
#define UG_TYPES_H

#include "runtime/underglow.h"

enum { UG_MOST_COMPONENTS = 16 };

static inline bool ug_is_matrix(ug_type type) {
    return type >= UG_TYPE_MAT2;
}

/* UG_TYPE_FLOAT, UG_TYPE_INT or UG_TYPE_BOOL. */
static inline ug_type ug_scalar_of(ug_type type) {
    return ug_is_matrix(type) ? UG_TYPE_FLOAT : (ug_type)(type / 4 * 4);
}

/* The components of a vector, or of one column of a matrix. */
static inline uint32_t ug_rows(ug_type type) {
    return ug_is_matrix(type) ? (uint32_t)type - UG_TYPE_MAT2 + 2 : (uint32_t)type % 4 + 1;
}

static inline uint32_t ug_columns(ug_type type) {
    return ug_is_matrix(type) ? ug_rows(type) : 1;
}

static inline uint32_t ug_components(ug_type type) {
    return ug_rows(type) * ug_columns(type);
}

/* `rows` components of the scalar that `like` is made of. */
static inline ug_type ug_vector_of(ug_type like, uint32_t rows) {
    return (ug_type)(ug_scalar_of(like) + rows - 1);
}

#endif
