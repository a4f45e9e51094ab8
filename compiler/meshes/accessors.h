/* The numbers of a glTF file's accessors. */
#ifndef UG_ACCESSORS_H
#define UG_ACCESSORS_H

#include "compiler/models/gltf.h"

/* Every component of every element, in order. Null after an error. Doubles hold indices exactly. */
const double *ug_read_accessor(ug_gltf *file, const cgltf_accessor *accessor);

#endif
