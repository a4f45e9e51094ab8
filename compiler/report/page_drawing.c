/* All that a page needs to draw a material as `preview` does: its textures, its parameters, and
 * for each shape the studio's mesh, backdrop and blocks. */
#include <math.h>
#include <string.h>

#include "compiler/import/program.h"
#include "compiler/ir/textures.h"
#include "compiler/meshes/vector.h"
#include "compiler/preview/preview.h"
#include "compiler/preview/studio.h"
#include "compiler/preview/written.h"
#include "compiler/report/page.h"
#include "compiler/support/color.h"

/* Pixels across a tile, and across the largest image of a file. */
enum { TILE_SIZE = 384, TILE_SAMPLES = 2, LARGEST_FILE_SIDE = 256 };

typedef enum format { SRGB8, UNORM8, HALF, DEPTH, INT, UINT } format;

static const char *const format_names[] = {"srgb8", "unorm8", "half", "depth", "int", "rgba32ui"};

typedef struct drawing {
    ug_subject subject;
    const ug_declared_texture *texture; /* The one at hand. */
    const ug_geometry *mesh;            /* Its own, or null. */
} drawing;

/* ---- Images --------------------------------------------------------------------------------- */

static void append_texel(ug_buffer *out, const float rgba[4], format as) {
    if (as == DEPTH)
        ug_buffer_append(out, rgba, sizeof *rgba);
    else if (as >= INT)
        ug_buffer_append(out, rgba, 4 * sizeof *rgba);
    else if (as == HALF)
        ug_rgba16f_store(ug_buffer_extend(out, UG_RGBA16F_SIZE), rgba);
    for (size_t c = 0; as <= UNORM8 && c < 4; c++) {
        double value = fminf(fmaxf(rgba[c], 0), 1);
        value = as == SRGB8 && c < 3 ? ug_srgb_encode(value) : value;
        ug_buffer_append(out, &(uint8_t){(uint8_t)lround(value * 255)}, 1);
    }
}

/* What stands for a render target is `flipped`, since OpenGL's starts at the bottom. The
 * faces of a cube lie alike on every API. */
static void describe_image(ug_leaflet *leaflet, ug_arena *scratch, cJSON *object,
                           const ug_texels *texels, format as, bool flipped) {
    ug_json_string(object, "format", format_names[as]);
    cJSON *mips = ug_json_add(object, "mips", cJSON_CreateArray());
    for (const ug_mip *mip = texels->mips; mip < texels->mips + texels->mip_count; mip++) {
        ug_buffer pixels = {.arena = scratch};
        for (size_t y = 0; y < (size_t)mip->height * mip->depth; y++) {
            size_t row = flipped ? y + mip->height - 1 - 2 * (y % mip->height) : y;
            for (size_t x = 0; x < mip->width; x++)
                append_texel(&pixels, ug_texel_at(mip, x, row, (float[4]){0}), as);
        }
        cJSON *item = ug_json_add(mips, NULL, cJSON_CreateObject());
        ug_json_number(item, "width", mip->width);
        ug_json_number(item, "height", mip->height);
        ug_json_number(item, "depth", mip->depth);
        ug_json_bytes(leaflet, item, "pixels", pixels.data, pixels.size);
    }
}

static format widest_format(const ug_texture *texture) {
    if (texture->type != UG_TEXEL_FLOAT)
        return texture->type == UG_TEXEL_INT ? INT : UINT;
    return ug_kinds[texture->kind].is_shadow ? DEPTH : HALF;
}

static format format_for(const ug_texture *texture, const ug_mip *mip) {
    if (widest_format(texture) != HALF)
        return widest_format(texture);
    for (size_t i = 0; mip->rgba && i < ug_texel_count(mip) * 4; i++)
        if (mip->rgba[i] > 1.001F)
            return HALF;
    return texture->space == UG_SPACE_SRGB ? SRGB8 : UNORM8;
}

/* Then a smaller image would give other values, not only softer ones. A hand-written shader is
 * taken to. */
static bool is_read_by_texel(const drawing *of) {
    const ug_source_material *material = of->subject.material;
    if (of->subject.shader)
        return true;
    for (uint32_t i = 0; i < material->shadings.count; i++) {
        const ug_graph *graph = material->shadings.items[i].graph;
        for (ug_ref ref = 1; ref < ug_graph_size(graph); ref++) {
            const ug_node *node = ug_node_of(graph, ref);
            if (ug_ops[node->op].rule == UG_RULE_SAMPLE &&
                (node->op == UG_OP_FETCH || node->op == UG_OP_GATHER || ug_offset_of(node)) &&
                strcmp(of->subject.unit->textures.items[node->immediate].texture.name,
                       of->texture->texture.name) == 0)
                return true;
        }
    }
    return false;
}

static void describe_file(ug_leaflet *leaflet, ug_arena *scratch, cJSON *root,
                          const void *context) {
    const drawing *of = context;
    const ug_texture *texture = &of->texture->texture;
    ug_texels *texels;
    const char *problem = ug_load_texels(scratch, texture, of->texture->path, &texels);
    if (problem) {
        ug_json_string(root, "problem", problem);
        return;
    }
    uint32_t largest = is_read_by_texel(of) ? UINT32_MAX : LARGEST_FILE_SIDE;
    while (texels->mips->width > largest || texels->mips->height > largest)
        memmove(texels->mips, texels->mips + 1, --texels->mip_count * sizeof *texels->mips);
    describe_image(leaflet, scratch, root, texels, format_for(texture, texels->mips), false);
}

/* ---- The studio ----------------------------------------------------------------------------- */

static void add_floats(cJSON *parent, const char *key, const float *values, uint32_t count) {
    ug_json_add(parent, key,
                count ? cJSON_CreateFloatArray(values, (int)count) : cJSON_CreateArray());
}

static void describe_mesh(ug_leaflet *leaflet, cJSON *set, const ug_scene *scene) {
    const ug_mesh *mesh = scene->mesh;
    ug_json_bytes(leaflet, set, "indices", mesh->indices, mesh->index_count * sizeof(uint32_t));
    cJSON *list = ug_json_add(set, "streams", cJSON_CreateArray());
    for (uint32_t i = 0; i < mesh->streams.count; i++) {
        const ug_stream *stream = &mesh->streams.items[i];
        size_t count = stream->per_instance ? mesh->instance_count : mesh->vertex_count;
        cJSON *item = ug_json_add(list, NULL, cJSON_CreateObject());
        ug_json_string(item, "name", stream->name);
        ug_json_number(item, "components", stream->components);
        ug_json_bytes(leaflet, item, "values", stream->values,
                      count * stream->components * sizeof(float));
    }
    cJSON *settings = ug_json_add(set, "settings", cJSON_CreateObject());
    for (uint32_t i = 0; i < scene->settings.count; i++)
        add_floats(settings, scene->settings.items[i].name, scene->settings.items[i].values,
                   scene->settings.items[i].count);
}

/* The engine's buffers as a scene fills them, or else the material's own. */
static void describe_buffers(ug_leaflet *leaflet, const drawing *of, ug_arena *scratch,
                             cJSON *parent, const ug_scene *scene) {
    cJSON *object = ug_json_add(parent, "buffers", cJSON_CreateObject());
    const ug_layout *layout = of->subject.layout;
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        const ug_declared_block *buffer = &layout->blocks.items[i];
        if (!ug_is_buffer(buffer) || buffer->block.from_engine != (scene != NULL))
            continue;
        void *bytes = ug_alloc(scratch, buffer->block.size, 1);
        if (scene)
            ug_fill_block(scene, buffer, bytes);
        else
            ug_fill_buffer(buffer, bytes);
        ug_json_bytes(leaflet, object, buffer->block.name, bytes, buffer->block.size);
    }
}

static void describe_set(ug_leaflet *leaflet, const drawing *of, ug_arena *scratch, cJSON *set,
                         const char *shape, const ug_geometry *mesh) {
    ug_subject subject = of->subject;
    ug_studio studio = ug_open_studio(
        scratch, &subject,
        (ug_studio_desc){shape, .size = TILE_SIZE, .segments = UG_PREVIEW_SEGMENTS, .mesh = mesh});
    studio.scene.convention.negative_depth = studio.scene.convention.y_up = true; /* OpenGL. */
    studio.scene.width = studio.scene.height = TILE_SIZE * TILE_SAMPLES;
    describe_mesh(leaflet, set, &studio.scene);
    const ug_texels backdrop = {
        UG_TEXTURE_2D, 1, {{TILE_SIZE, TILE_SIZE, 1, .rgba = studio.backdrop.colors[0]}}};
    describe_image(leaflet, scratch, ug_json_add(set, "backdrop", cJSON_CreateObject()), &backdrop,
                   SRGB8, true);

    cJSON *object = ug_json_add(set, "images", cJSON_CreateObject());
    for (uint32_t i = 0; i < subject.layout->textures.count; i++) {
        const char *name = subject.layout->textures.items[i].texture.name;
        if (subject.textures[i])
            describe_image(leaflet, scratch, ug_json_add(object, name, cJSON_CreateObject()),
                           subject.textures[i], strstr(name, "color") ? SRGB8 : DEPTH,
                           subject.textures[i]->kind != UG_TEXTURE_CUBE_SHADOW);
    }
    object = ug_json_add(set, "blocks", cJSON_CreateObject());
    for (uint32_t i = 0; i < subject.unit->contract.blocks.count; i++) {
        const ug_declared_block *block = &subject.unit->contract.blocks.items[i];
        void *bytes = ug_alloc(scratch, block->block.size, 1);
        ug_fill_block(&studio.scene, block, bytes);
        ug_json_bytes(leaflet, object, block->block.name, bytes, block->block.size);
    }
    describe_buffers(leaflet, of, scratch, set, &studio.scene);
    add_floats(set, "light_direction", studio.scene.light_direction, 3);
    ug_json_number(set, "time", studio.scene.time);
    add_floats(set, "centre", studio.scene.centre, 3);
    ug_json_number(set, "distance",
                   subject.material->domain == UG_DOMAIN_POST
                       ? 0
                       : ug_length_of(ug_vector_at(studio.scene.camera_position)));
}

static void describe_own_set(ug_leaflet *leaflet, ug_arena *scratch, cJSON *root,
                             const void *context) {
    const drawing *of = context;
    describe_set(leaflet, of, scratch, root, NULL, of->mesh);
}

static void describe_studio(ug_leaflet *leaflet, ug_arena *scratch, cJSON *root,
                            const void *context) {
    const drawing *of = context;
    const ug_unit *unit = of->subject.unit;
    ug_json_number(root, "size", TILE_SIZE);
    ug_json_number(root, "samples", TILE_SAMPLES);
    ug_json_bool(root, "z_up", unit->z_up);
    ug_json_bool(root, "reversed_z", unit->contract.reversed_z);
    cJSON *unknown = ug_json_add(root, "unknown", cJSON_CreateArray());
    for (uint32_t i = 0; i < unit->contract.blocks.count; i++)
        for (uint32_t m = 0; m < unit->contract.blocks.items[i].block.member_count; m++)
            if (!ug_scene_provides(unit->contract.blocks.items[i].members[m].name))
                ug_json_string(unknown, NULL, unit->contract.blocks.items[i].members[m].name);
    cJSON *sets = ug_json_add(root, "sets", cJSON_CreateObject());
    if (of->subject.material->domain == UG_DOMAIN_POST)
        describe_set(leaflet, of, scratch, ug_json_add(sets, "screen", cJSON_CreateObject()), NULL,
                     NULL);
    else
        for (const char *const *shape = ug_shape_names; *shape; shape++)
            describe_set(leaflet, of, scratch, ug_json_add(sets, *shape, cJSON_CreateObject()),
                         *shape, NULL);
}

/* All that a studio depends on. */
static const char *studio_key(ug_arena *scratch, const ug_unit *unit, const ug_compiled *material) {
    ug_buffer key = {.arena = scratch};
    ug_buffer_print(&key, "studio %llx %d %d %d %d", (unsigned long long)material->contract,
                    unit->z_up, material->domain, ug_is_decal(material->source),
                    material->variants.items[0].state.blend == UG_BLEND_OPAQUE);
    for (uint32_t i = 0; i < material->textures.count; i++)
        if (material->textures.items[i].texture.origin == UG_ORIGIN_ENGINE)
            ug_buffer_print(&key, " %s", material->textures.items[i].texture.name);
    for (uint32_t i = 0; i < material->blocks.count; i++) {
        const ug_declared_block *block = &material->blocks.items[i];
        if (block->block.from_engine)
            ug_buffer_print(
                &key, " %s %llx", block->block.name,
                (unsigned long long)ug_hash(0, block->defaults.data, block->defaults.size));
    }
    return key.data;
}

/* ---- One material --------------------------------------------------------------------------- */

/* It is made once the page takes the leaflet, unless the page has it by then. */
static ug_leaf share(const ug_leaflet *leaflet, const drawing *of, ug_describer *describe,
                     const char *key, const char *path) {
    return (ug_leaf){UG_LEAF_SHARED,
                     {key, strlen(key)},
                     path,
                     describe,
                     .context = ug_copy(leaflet->arena, of, sizeof *of)};
}

static void describe_texture(ug_leaflet *leaflet, const drawing *of, ug_arena *scratch,
                             cJSON *object, const ug_compiled_texture *compiled) {
    const ug_texture *texture = &compiled->texture;
    const ug_texels *texels = compiled->pixels.size
                                  ? ug_baked_texels(scratch, texture, compiled->pixels.data)
                                  : ug_default_texels(scratch, texture);
    describe_image(leaflet, scratch, ug_json_add(object, "image", cJSON_CreateObject()), texels,
                   widest_format(texture), false);
    if (of->texture->path && !compiled->pixels.size)
        ug_json_leaf(leaflet, object, "file",
                     share(leaflet, of, describe_file,
                           ug_format_string(scratch, "file %d %d %d %d", texture->kind,
                                            texture->space, texture->type, is_read_by_texel(of)),
                           of->texture->path));
}

static void describe_preshader(cJSON *object, const ug_preshader *preshader) {
    cJSON *list = ug_json_add(object, "constants", cJSON_CreateArray());
    for (uint32_t i = 0; i < preshader->constants.count; i++)
        ug_json_number(list, NULL, preshader->constants.items[i]);
    list = ug_json_add(object, "steps", cJSON_CreateArray());
    for (uint32_t i = 0; i < preshader->steps.count; i++) {
        const ug_preshader_step *step = &preshader->steps.items[i];
        const double words[] = {step->op, step->destination, step->a, step->b, step->c};
        ug_json_add(list, NULL, cJSON_CreateDoubleArray(words, UG_COUNT(words)));
    }
}

static void describe_variants(const cJSON *list, const ug_subject *subject,
                              const ug_compiled *material) {
    const ug_compiled_variant *variant = material->variants.items;
    for (cJSON *object = list->child; object; object = object->next, variant++) {
        const ug_shading *shading = ug_find_shading(subject->material, variant->options);
        int tier =
            ug_strings_find(&subject->unit->tiers, material->tiers.items[variant->tier].name);
        ug_json_bool(object, "encodes", ug_encodes_output(shading, (uint32_t)tier));
        ug_json_bool(object, "is_outline", ug_is_inverted_hull(shading));
    }
}

/* The page fills no block of a shader's own, and does not show what `preview` refuses. */
static bool can_show_shader(const ug_subject *subject, ug_arena *scratch) {
    const ug_layout *layout = subject->layout;
    for (uint32_t i = 0; i < layout->blocks.count; i++)
        if (ug_is_shaders_own(subject->unit, layout, i))
            return false;
    ug_diagnostics ignored = {.arena = scratch};
    ug_sheet sheet;
    return ug_preview(scratch, subject->unit, subject->shader->material,
                      &(ug_preview_desc){.studio.size = UG_SMALLEST_PREVIEW},
                      &(ug_compile_options){0}, &sheet, &ignored);
}

static void describe_staging(ug_leaflet *leaflet, const drawing *of, ug_arena *scratch,
                             cJSON *parent, const ug_studio_desc *staging, const char *key) {
    cJSON *object = ug_json_add(parent, "preview", cJSON_CreateObject());
    ug_json_string(object, "shape", ug_studio_shape(of->subject.material, staging));
    cJSON *scale = ug_json_add(object, "scale", cJSON_CreateArray());
    for (int i = 0; i < 3; i++)
        ug_json_number(scale, NULL, staging->scale[0] != 0 ? staging->scale[i] : 1);
    ug_json_number(object, "distance",
                   of->subject.material->domain == UG_DOMAIN_UI ? 0 : staging->distance);
    ug_json_leaf(leaflet, parent, "studio", share(leaflet, of, describe_studio, key, NULL));
    if (!of->mesh)
        return;
    const ug_digest vertices =
        ug_digest_of(of->mesh->vertices, of->mesh->vertex_count * sizeof(ug_vertex));
    const ug_digest indices =
        ug_digest_of(of->mesh->indices, of->mesh->index_count * sizeof(uint32_t));
    key = ug_format_string(scratch, "%s %s %s", key, ug_digest_name(scratch, &vertices),
                           ug_digest_name(scratch, &indices));
    ug_json_leaf(leaflet, parent, "mesh", share(leaflet, of, describe_own_set, key, NULL));
}

void ug_describe_drawing(ug_leaflet *leaflet, ug_arena *scratch, cJSON *details,
                         const ug_unit *unit, const ug_compiled *material,
                         const ug_studio_desc *staging) {
    drawing of = {.mesh = staging->mesh};
    if (!unit || unit->contract.needs_stand_in || !material->source || !material->variants.count ||
        !material->target_versions[UG_TARGET_ESSL] ||
        !ug_open_subject(leaflet->arena, unit, material->source, &of.subject,
                         &(ug_diagnostics){.arena = scratch}))
        return;
    if (of.subject.shader && !can_show_shader(&of.subject, scratch))
        return;
    cJSON *object = ug_json_add(details, "drawing", cJSON_CreateObject());
    describe_variants(cJSON_GetObjectItem(details, "variants"), &of.subject, material);
    describe_preshader(object, &material->preshader);
    describe_buffers(leaflet, &of, scratch, object, NULL);
    cJSON *textures = ug_json_add(object, "textures", cJSON_CreateArray());
    for (uint32_t i = 0; i < material->textures.count; i++) {
        of.texture = &of.subject.layout->textures.items[i];
        describe_texture(leaflet, &of, scratch, ug_json_add(textures, NULL, cJSON_CreateObject()),
                         &material->textures.items[i]);
    }
    describe_staging(leaflet, &of, scratch, object, staging, studio_key(scratch, unit, material));
}
