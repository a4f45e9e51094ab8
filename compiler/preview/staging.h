/* What a material is shown on: what the caller asks for, else what its `preview` key says. */
#ifndef UG_STAGING_H
#define UG_STAGING_H

#include "compiler/preview/studio.h"

/* Fills the mesh, shape, scale and distance that `desc` leaves zero. `mesh` is the path that the
 * command line gives, or null. Of a model that has a material of the same name, it takes that part
 * alone. `files` gets the model's. False after an error. */
bool ug_stage_material(ug_arena *arena, const ug_source_material *material, const char *mesh,
                       ug_studio_desc *desc, ug_strings *files, ug_diagnostics *diagnostics);

#endif
