/* What a page reads when one material is opened: its reflection, sources, costs and code. */
#include "compiler/pack/reflection.h"
#include "compiler/report/page.h"
#include "compiler/support/names.h"
#include "compiler/support/text.h"

typedef struct details {
    const ug_unit *unit;
    const ug_compiled *material;
    const ug_studio_desc *staging;
} details;

/* A material's files, in the order that its lines are met. */
typedef struct listing {
    ug_leaflet *leaflet;
    ug_arena *scratch;
    cJSON *sources;
    ug_strings paths;
} listing;

void ug_describe_source(ug_leaflet *leaflet, ug_arena *scratch, cJSON *list,
                        const ug_source *source) {
    cJSON *item = ug_json_add(list, NULL, cJSON_CreateObject());
    ug_json_leaf(leaflet, item, "path", (ug_leaf){UG_LEAF_PATH, .path = source->path});
    const char *text = ug_valid_text(scratch, source->text);
    ug_json_bytes(leaflet, item, "text", text, strlen(text));
}

/* -1 for what has no text. */
static int source_number(listing *files, const ug_source *source) {
    if (!source || !source->text)
        return -1;
    if (ug_strings_find(&files->paths, source->path) < 0) {
        UG_PUSH(files->scratch, &files->paths, source->path);
        ug_describe_source(files->leaflet, files->scratch, files->sources, source);
    }
    return ug_strings_find(&files->paths, source->path);
}

static cJSON *add_share(cJSON *list, uint32_t instructions, uint32_t vertex_instructions) {
    cJSON *item = ug_json_add(list, NULL, cJSON_CreateObject());
    ug_json_number(item, "instructions", instructions);
    ug_json_number(item, "vertex_instructions", vertex_instructions);
    return item;
}

static void add_place(listing *files, cJSON *item, ug_location where) {
    ug_json_number(item, "source", source_number(files, where.source));
    ug_json_number(item, "line", where.line);
}

/* Nowhere for `shared` and `base`. */
static ug_location find_term(const ug_shading *shading, const char *name) {
    for (uint32_t i = 0; shading && i < shading->terms.count; i++)
        if (strcmp(shading->terms.items[i].name, name) == 0)
            return shading->terms.items[i].where;
    return (ug_location){0};
}

static void describe_variant(listing *files, cJSON *object, const ug_source_material *material,
                             const ug_compiled_variant *variant) {
    const ug_shading *shading = material ? ug_find_shading(material, variant->options) : NULL;
    ug_json_add(object, "code", cJSON_CreateObject());
    cJSON *list = ug_json_add(object, "terms", cJSON_CreateArray());
    for (uint32_t i = 0; i < variant->terms.count; i++) {
        const ug_term_cost *term = &variant->terms.items[i];
        cJSON *item = add_share(list, term->instructions, term->vertex_instructions);
        ug_json_string(item, "name", term->name);
        ug_json_string(item, "form", term->form);
        add_place(files, item, find_term(shading, term->name));
    }
    list = ug_json_add(object, "lines", cJSON_CreateArray());
    for (uint32_t i = 0; i < variant->lines.count; i++) {
        const ug_line_cost *line = &variant->lines.items[i];
        add_place(files, add_share(list, line->instructions, line->vertex_instructions),
                  line->where);
    }
}

/* One target's shaders lie together, since they compress best against each other. */
static void add_code(ug_leaflet *leaflet, const cJSON *variants, const ug_compiled *material,
                     int target) {
    static const char *const stage_names[] = {"vertex", "fragment"};
    const ug_compiled_variant *variant = material->variants.items;
    for (const cJSON *object = variants->child; object; object = object->next, variant++) {
        cJSON *stages = ug_json_add(cJSON_GetObjectItem(object, "code"), ug_target_names[target],
                                    cJSON_CreateObject());
        for (int stage = 0; stage < UG_STAGE_COUNT; stage++) {
            ug_bytes code = variant->code[target][stage];
            if (code.size)
                ug_json_bytes(leaflet, stages, stage_names[stage], code.data, code.size);
        }
    }
}

static void describe(ug_leaflet *leaflet, ug_arena *scratch, cJSON *root, const void *context) {
    const details *of = context;
    const ug_compiled *material = of->material;
    const char *reflection = ug_reflection_json(scratch, material);
    ug_json_bytes(leaflet, root, "reflection", reflection, strlen(reflection));
    listing files = {leaflet, scratch,
                     .sources = ug_json_add(root, "sources", cJSON_CreateArray())};
    source_number(&files, material->where.source);
    cJSON *variants = ug_json_add(root, "variants", cJSON_CreateArray());
    for (uint32_t i = 0; i < material->variants.count; i++)
        describe_variant(&files, ug_json_add(variants, NULL, cJSON_CreateObject()),
                         material->source, &material->variants.items[i]);
    cJSON *own = ug_json_add(root, "own_defaults", cJSON_CreateArray());
    for (uint32_t i = 0; material->source && i < material->source->defaults.count; i++)
        if (!material->source->defaults.items[i].inherited)
            ug_json_string(own, NULL, material->source->defaults.items[i].name);
    for (int target = UG_TARGET_GLSL; target <= UG_TARGET_WGSL; target++)
        if (material->target_versions[target])
            add_code(leaflet, variants, material, target);
    ug_describe_drawing(leaflet, scratch, root, of->unit, material, of->staging);
}

ug_leaf ug_describe_details(ug_leaflet *leaflet, ug_arena *scratch, const ug_unit *unit,
                            const ug_compiled *material, const ug_studio_desc *staging) {
    return ug_describe_leaf(leaflet, scratch, UG_LEAF_JSON, describe,
                            &(details){unit, material, staging});
}
