/* A glTF or GLB file, read through cgltf. Nothing in it is trusted. */
#ifndef UG_GLTF_H
#define UG_GLTF_H

#include <cgltf.h>

#include "compiler/support/diagnostics.h"

enum { UG_LARGEST_MODEL = 1 << 30 };

typedef struct ug_gltf {
    ug_arena *arena; /* Holds all of it. */
    ug_diagnostics *diagnostics;
    const char *path;
    cgltf_data *data; /* Its buffers are loaded only as they are needed. */
    uint64_t taken;   /* Bytes of the buffers and images that have been read. */
} ug_gltf;

/* Fills `data`, given the fields before it. False after an error. */
bool ug_open_gltf(ug_gltf *model);

/* The text of one of the file's strings, which cgltf leaves escaped. "" for a null. */
char *ug_gltf_text(const ug_gltf *model, const char *escaped);

/* The same for a message or a comment: on one line, and cut if it is long. */
const char *ug_gltf_label(const ug_gltf *model, const char *escaped);

#endif
