/* A set on which to look at a material of any domain: a framed shape, and what lies behind it. */
#ifndef UG_STUDIO_H
#define UG_STUDIO_H

#include "compiler/preview/subject.h"

typedef struct ug_studio {
    ug_scene scene;
    ug_canvas backdrop;
} ug_studio;

/* Zero means the default. */
typedef struct ug_studio_desc {
    const char
        *shape; /* Of ug_shape_names. Default: a sphere; for ui a plane; for a decal a box. */
    float scale[3];
    uint32_t size;           /* Of the square picture, in pixels. */
    uint32_t segments;       /* As for ug_mesh_desc. */
    uint32_t sparse;         /* Of the backdrop, and of what is drawn over it: see ug_canvas. */
    const ug_geometry *mesh; /* In place of the shape. */
    float distance;          /* Of the camera. Default: where the shape just fits. */
} ug_studio_desc;

/* The name of the shape that a studio would have: one of ug_shape_names, "mesh" or "screen". */
const char *ug_studio_shape(const ug_source_material *material, const ug_studio_desc *desc);

/* A post-process, and any material that reads scene.color or scene.depth, gets a landscape, and the
 * subject gets those two textures of it. What blends gets a chequerboard, and the rest plain grey.
 */
ug_studio ug_open_studio(ug_arena *arena, ug_subject *subject, ug_studio_desc desc);

/* One like the backdrop. */
ug_canvas ug_make_studio_canvas(ug_arena *arena, const ug_studio *studio);

/* Resets a canvas of the studio's size to its backdrop. */
void ug_clear_to_backdrop(const ug_studio *studio, const ug_canvas *canvas);

/* Whether it changes any pixel of a plain colour. That is not the backdrop, which a material that
 * copies scene.color would leave as it was. The canvas is of the studio's size, and is spoilt. */
bool ug_leaves_a_mark(const ug_studio *studio, const ug_drawable *drawable, ug_jobs *jobs,
                      const ug_canvas *canvas);

/* Every change would pass beside a picture of nothing. Returns false. */
bool ug_refuse_empty_picture(const ug_source_material *material, ug_diagnostics *diagnostics);

/* Whether it writes the display's signal, not linear light, on one of the unit's tiers. */
bool ug_encodes_output(const ug_shading *shading, uint32_t tier);

/* Whether it is an outline, which shows only round a shape that has been drawn already. */
bool ug_is_inverted_hull(const ug_shading *shading);

/* Whether it is a box that paints the scene, which must then pass through the box. */
bool ug_is_decal(const ug_source_material *material);

#endif
