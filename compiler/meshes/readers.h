/* The steps of ug_load_model. A reader leaves a normal or tangent zero if the file has none. */
#ifndef UG_READERS_H
#define UG_READERS_H

#include "compiler/meshes/model.h"

/* These are false after an error. */
bool ug_read_gltf_scene(ug_model *model);
bool ug_read_obj(ug_model *model);

static inline bool ug_refuse_huge_model(const ug_model *model) {
    return ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path),
                     "it has more than the limit of %d triangles", UG_MOST_TRIANGLES);
}

/* Makes the normals and tangents that are zero, and splits vertices where those differ. */
void ug_add_frames(ug_model *model);

#endif
