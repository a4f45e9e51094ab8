#include "compiler/eval/scene.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "compiler/eval/moment.h"
#include "compiler/support/numbers.h"

/* A block member's value: floats of a moment, or else constants. They repeat to fill the member. */
typedef struct input {
    const char *name;
    size_t offset, size;
    const float *constant;
} input;

#define FIELD(field) offsetof(ug_moment, field), sizeof((ug_moment *)0)->field, NULL
#define CONSTANT(...) 0, sizeof((const float[]){__VA_ARGS__}), ((const float[]){__VA_ARGS__})

/* "previous_" before any of these names gives its value a frame earlier. */
static const input inputs[] = {
    {"view_projection", FIELD(view_projection)},
    {"view", FIELD(view)},
    {"camera_position", FIELD(scene.camera_position)},
    {"time", FIELD(scene.time)},
    {"near", FIELD(scene.near_plane)},
    {"far", FIELD(scene.far_plane)},
    {"resolution", FIELD(resolution)},
    {"y_up", FIELD(y_up)},
    {"least_clip_z", FIELD(least_clip_z)},
    {"light_direction", FIELD(light_direction)},
    {"light_color", FIELD(scene.light_color)},
    {"light_view_projection", FIELD(light_view_projection)},
    {"model", FIELD(model)},
    {"bounds_min", FIELD(bounds_min)},
    {"bounds_max", FIELD(bounds_max)},
    {"ambient", FIELD(scene.ambient)},
    {"joints", FIELD(joints)},
    {"shadow_matrix", FIELD(shadow_matrix)},
    {"shadow_blobs", FIELD(shadow_blobs)},
    {"point_positions", FIELD(point_positions)},
    {"point_colors", CONSTANT(1.6F, 0.7F, 0.25F, 0.25F, 0.7F, 1.6F, 0.2F, 0.7F, 0.3F)},
    {"spot_positions", FIELD(spot_positions)},
    {"spot_directions", FIELD(spot_directions)},
    {"spot_colors", CONSTANT(3, 2.6F, 1.8F, 2.4F, 0.6F, 2)},
    {"spot_cones", CONSTANT(0.99F, 0.975F)},
    {"harmonics", FIELD(harmonics)},
    {"sky_color", CONSTANT(0.3F, 0.38F, 0.52F)},
    {"ground_color", CONSTANT(0.12F, 0.09F, 0.06F)},
    {"fog_color", CONSTANT(0.35F, 0.4F, 0.48F)},
    {"fog_density", CONSTANT(0.15F)},
    {"fog_start", CONSTANT(2.5F)},
    {"cascade_matrices", FIELD(cascade_matrices)},
    {"cascade_ends", FIELD(cascade_ends)},
    {"cascade_texels", FIELD(cascade_texels)},
    {"point_shadow_position", FIELD(point_shadow_position)},
    {"point_shadow_color", FIELD(point_shadow_color)},
    {"point_shadow_depth", FIELD(point_shadow_depth)},
    /* One cluster lists every lamp, so the lists hold wherever the camera goes. */
    {"cluster_grid", CONSTANT(1)},
    {"cluster_slicing", CONSTANT(0)},
    {"scene.clusters.count", CONSTANT(UG_LAMPS)},
    {"scene.cluster_entries.light", FIELD(lamps.numbers)},
    {"scene.cluster_lights.position", FIELD(lamps.positions)},
    {"scene.cluster_lights.inverse_range", FIELD(lamps.inverse_range)},
    {"scene.cluster_lights.color", FIELD(lamps.colors)},
    {"scene.cluster_lights.direction", FIELD(lamps.directions)},
    {"scene.cluster_lights.cone_scale", FIELD(lamps.cone_scales)},
    {"scene.cluster_lights.cone_offset", FIELD(lamps.cone_offsets)},
};

ug_scene ug_default_scene(const ug_mesh *mesh, uint32_t width, uint32_t height, bool z_up) {
    ug_scene scene = {.z_up = z_up,
                      .width = width,
                      .height = height,
                      .camera_position = {0, 1.2F, 4.4F},
                      .field_of_view = 30,
                      .near_plane = 0.1F,
                      .far_plane = 100,
                      .time = 1,
                      .light_direction = {-0.55F, 0.65F, 0.55F},
                      .light_color = {1, 1, 1},
                      .ambient = {0.45F, 0.5F, 0.6F},
                      .mesh = mesh,
                      .reach = 1,
                      .scale = {1, 1, 1}};
    ug_from_y_up(z_up, scene.camera_position);
    ug_from_y_up(z_up, scene.light_direction);
    return scene;
}

/* ---- Blocks and attributes ------------------------------------------------------------------- */

static const input *find_input(const char *name, bool *previous) {
    static const char prefix[] = "previous_";
    *previous = strncmp(name, prefix, sizeof prefix - 1) == 0;
    for (size_t i = 0; i < UG_COUNT(inputs); i++)
        if (strcmp(inputs[i].name, name + (*previous ? sizeof prefix - 1 : 0)) == 0)
            return &inputs[i];
    return NULL;
}

bool ug_scene_provides(const char *name) {
    bool previous;
    return find_input(name, &previous) != NULL;
}

/* The last setting that is called `prefix` and then `name`, or null. */
static const ug_setting *find_setting(const ug_scene *scene, const char *prefix, const char *name) {
    size_t length = strlen(prefix);
    for (uint32_t i = scene->settings.count; i--;) {
        const ug_setting *setting = &scene->settings.items[i];
        if (strncmp(setting->name, prefix, length) == 0 &&
            strcmp(setting->name + length, name) == 0)
            return setting;
    }
    return NULL;
}

static void store(const ug_member *member, const ug_setting *setting, bool clamped, char *block) {
    ug_ir_type type = ug_member_type(member);
    size_t total = (size_t)ug_components(type) * (member->count ? member->count : 1);
    for (size_t i = 0; i < total; i++) {
        double value = ug_setting_value(setting, i, type);
        value = ug_scalar_of(type) == UG_BOOL ? value != 0 : value;
        if (clamped || ug_is_integer(type))
            value = ug_clamp(value, ug_member_min(member), ug_member_max(member));
        ug_store_component(block, member, i, value);
    }
}

static void store_input(const ug_member *member, const input *found, const ug_moment *now,
                        void *bytes) {
    const void *field = (const char *)now + found->offset;
    const ug_setting given = {.values = found->constant ? found->constant : field,
                              .count = (uint32_t)(found->size / sizeof(float))};
    store(member, &given, false, bytes);
}

/* A name has at most 200 bytes. */
enum { LONGEST_PATH = 512 };

static void spell_path(char path[LONGEST_PATH], const ug_declared_block *buffer, uint32_t member) {
    snprintf(path, LONGEST_PATH, "%s%s.%s", buffer->block.from_engine ? "scene." : "",
             buffer->block.name, buffer->members[member].name);
}

bool ug_scene_fills(const ug_scene *scene, const ug_declared_block *buffer) {
    bool fills = buffer->defaults.size;
    for (uint32_t i = 0; i < buffer->block.member_count; i++) {
        char path[LONGEST_PATH];
        spell_path(path, buffer, i);
        fills |= (scene && find_setting(scene, "", path)) ||
                 (buffer->block.from_engine && ug_scene_provides(path));
    }
    return fills;
}

static void fill_buffer(const ug_scene *scene, const ug_declared_block *buffer, void *bytes) {
    const ug_moment now = ug_moment_of(scene, false);
    ug_fill_buffer(buffer, bytes);
    for (uint32_t i = 0; i < buffer->block.member_count; i++) {
        ug_member member = buffer->members[i];
        char path[LONGEST_PATH];
        spell_path(path, buffer, i);
        const ug_setting *setting = find_setting(scene, "", path);
        const input *found = buffer->block.from_engine ? find_input(path, &(bool){0}) : NULL;
        if (setting) {
            store(&member, setting, false, bytes);
        } else if (found) {
            member.count = member.count < UG_LAMPS ? member.count : UG_LAMPS;
            store_input(&member, found, &now, bytes);
        }
    }
}

void ug_fill_block(const ug_scene *scene, const ug_declared_block *block, void *bytes) {
    if (ug_is_buffer(block)) {
        fill_buffer(scene, block, bytes);
        return;
    }
    const ug_moment moments[] = {ug_moment_of(scene, false), ug_moment_of(scene, true)};
    for (uint32_t i = 0; i < block->block.member_count; i++) {
        const ug_member *member = &block->members[i];
        char path[LONGEST_PATH];
        spell_path(path, block, i);
        const ug_setting *setting = find_setting(scene, "", path);
        setting = setting ? setting : find_setting(scene, "frame.", member->name);
        setting = setting ? setting : find_setting(scene, "object.", member->name);
        bool previous;
        const input *found = find_input(member->name, &previous);
        if (setting)
            store(member, setting, false, bytes);
        else if (found)
            store_input(member, found, &moments[previous], bytes);
    }
}

void ug_apply_settings(const ug_scene *scene, const ug_declared_block *block, void *bytes) {
    for (uint32_t i = 0; i < block->block.member_count; i++) {
        const ug_setting *setting = find_setting(scene, "", block->members[i].name);
        if (setting)
            store(&block->members[i], setting, true, bytes);
    }
}

static void read_parameter(const ug_bindings *bindings, const char *name, float value[4]) {
    const ug_declared_block *block =
        &bindings->layout->blocks.items[bindings->layout->parameter_block];
    const char *bytes = bindings->blocks[bindings->layout->parameter_block];
    for (uint32_t i = 0; i < block->block.member_count; i++) {
        const ug_member *member = &block->members[i];
        for (size_t c = 0; strcmp(member->name, name) == 0 && c < ug_rows(ug_member_type(member));
             c++) {
            int32_t whole;
            memcpy(&whole, bytes + member->offset + c * 4, 4);
            memcpy(&value[c], &whole, 4);
            ug_ir_type scalar = ug_scalar_of(ug_member_type(member));
            if (scalar != UG_FLOAT)
                value[c] = scalar == UG_UINT ? (float)(uint32_t)whole : (float)whole;
        }
    }
}

static const float *bind_attribute(ug_arena *arena, const ug_bindings *bindings,
                                   const ug_scene *scene, const ug_attribute *attribute) {
    const ug_setting *setting = find_setting(scene, "mesh.", attribute->name);
    const ug_stream *stream =
        setting ? NULL : ug_find_stream(scene->mesh, attribute->name, attribute->per_instance);
    ug_ir_type type = ug_attribute_type(attribute);
    size_t components = ug_components(type);
    if (stream && stream->components == components && !ug_is_integer(type))
        return stream->values;
    float missing[UG_MOST_COMPONENTS] = {0, 0, 0, 1};
    if (attribute->is_parameter)
        read_parameter(bindings, attribute->name, missing);
    for (size_t c = 0; setting && c < components; c++)
        missing[c] = setting->values[c % setting->count];
    size_t count =
        attribute->per_instance ? scene->mesh->instance_count : scene->mesh->vertex_count;
    float *values = UG_NEW(arena, float, count *components);
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < components; c++)
            values[i * components + c] = ug_hold(stream && c < stream->components
                                                     ? stream->values[i * stream->components + c]
                                                     : missing[c],
                                                 type);
    return values;
}

ug_bindings ug_bind_scene(ug_arena *arena, const ug_layout *layout, const ug_scene *scene) {
    ug_bindings bindings = {.layout = layout};
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        const ug_declared_block *block = &layout->blocks.items[i];
        void *bytes = ug_alloc(arena, block->block.size, 1);
        bindings.blocks[i] = bytes;
        if (layout->defaults.size && i == layout->parameter_block) {
            memcpy(bytes, layout->defaults.data, layout->defaults.size);
            ug_apply_settings(scene, block, bytes);
            ug_run_preshader(&layout->preshader, bytes);
        } else {
            ug_fill_block(scene, block, bytes);
        }
    }
    for (uint32_t i = 0; i < layout->textures.count; i++)
        bindings.textures[i] = ug_default_texels(arena, &layout->textures.items[i].texture);
    for (uint32_t i = 0; i < layout->attributes.count; i++)
        bindings.attributes[i] =
            bind_attribute(arena, &bindings, scene, &layout->attributes.items[i]);
    return bindings;
}
