/* A camera, a light and an object, and the values that an engine would bind for them. */
#ifndef UG_SCENE_H
#define UG_SCENE_H

#include "compiler/eval/draw.h"

/* A value for a parameter, or for an input that is named as in Lua: "frame.time", "object.ambient",
 * "mesh.color". Too few numbers repeat. */
typedef struct ug_setting {
    const char *name;
    const float *values;
    uint32_t count;
    const double *exact; /* Optional: the values before rounding, which integers take. */
} ug_setting;

static inline double ug_setting_value(const ug_setting *setting, size_t i, ug_ir_type type) {
    i %= setting->count;
    return setting->exact && ug_is_integer(type) ? setting->exact[i] : setting->values[i];
}

typedef UG_ARRAY(ug_setting) ug_settings;

/* Vectors are in the project's axes. */
typedef struct ug_scene {
    ug_convention convention;
    bool z_up;
    uint32_t width, height;

    float camera_position[3], camera_target[3];
    float field_of_view; /* From bottom to top, in degrees. */
    bool orthographic;   /* Then it shows what the field of view spans at the target. */
    float near_plane, far_plane;
    float time;

    float light_direction[3]; /* Towards the light, of any length. */
    float light_color[3], ambient[3];

    const ug_mesh *mesh;
    float centre[3], reach; /* Of the mesh's bounds. The centre goes to `position`. */
    float position[3], scale[3];
    float turn; /* About the up axis, in degrees. */
    float bend; /* Of joint 1, in degrees. */

    ug_settings settings; /* These override all else, and later ones earlier ones. */
} ug_scene;

/* Frames a mesh of ug_make_mesh, lit from the upper left, under Vulkan's convention. */
ug_scene ug_default_scene(const ug_mesh *mesh, uint32_t width, uint32_t height, bool z_up);

/* Whether a scene has a value for a block member of this name. */
bool ug_scene_provides(const char *name);

/* Whether pictures have anything to put in a buffer. With no scene, that is without settings. */
bool ug_scene_fills(const ug_scene *scene, const ug_declared_block *buffer);

/* Writes each member of an engine's block that the scene or its settings have a value for. A buffer
 * gets its defaults, and settings such as "lamps.color" or, if it is the engine's,
 * "scene.lights.color". */
void ug_fill_block(const ug_scene *scene, const ug_declared_block *block, void *bytes);

/* Writes the settings into a block of parameters, each clamped to its range. */
void ug_apply_settings(const ug_scene *scene, const ug_declared_block *block, void *bytes);

/* Every block and attribute of the layout, with its parameters at their defaults unless they are
 * set, and each texture's default colour. An attribute that the mesh lacks has its parameter's
 * value, or else (0, 0, 0, 1). */
ug_bindings ug_bind_scene(ug_arena *arena, const ug_layout *layout, const ug_scene *scene);

#endif
