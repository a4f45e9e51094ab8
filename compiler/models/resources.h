/* The bytes of a model's images and buffers, wherever it keeps them. Only files in or below its own
 * folder are read, so a model from elsewhere cannot have a private file copied into a project. */
#ifndef UG_RESOURCES_H
#define UG_RESOURCES_H

#include "compiler/models/gltf.h"

/* Returns null, or why it cannot. A zero byte comes somewhere after the bytes. */
const char *ug_read_gltf_image(ug_gltf *model, const cgltf_image *image, ug_bytes *bytes);

const char *ug_read_gltf_view(ug_gltf *model, const cgltf_buffer_view *view, ug_bytes *bytes);

/* Counts memory that is about to be taken, and returns null or that it is too much. */
const char *ug_take_gltf_bytes(ug_gltf *model, size_t size);

/* The path that a URI spells, with forward slashes. Null for no URI, or one that holds data. */
char *ug_uri_path(const ug_gltf *model, const char *uri);

#endif
