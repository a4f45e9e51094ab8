#include "compiler/pack/json.h"

#include "compiler/support/names.h"

typedef struct document {
    ug_arena *arena;
    void (*fill)(ug_arena *arena, cJSON *root, const void *context);
    const void *context;
    bool indented;
    cJSON *root;
    char *text;
    const char *copy;
} document;

static void write_document(void *context) {
    document *json = context;
    json->root = cJSON_CreateObject();
    json->fill(json->arena, json->root, json->context);
    json->text = json->indented ? cJSON_Print(json->root) : cJSON_PrintUnformatted(json->root);
    if (json->text)
        json->copy = ug_format_string(json->arena, "%s%s", json->text, json->indented ? "\n" : "");
}

const char *ug_json_document(ug_arena *arena,
                             void (*fill)(ug_arena *arena, cJSON *root, const void *context),
                             const void *context, bool indented) {
    document json = {.arena = arena, .fill = fill, .context = context, .indented = indented};
    ug_guard(write_document, &json);
    cJSON_Delete(json.root);
    cJSON_free(json.text);
    if (!json.copy)
        ug_out_of_memory();
    return json.copy;
}

typedef struct about_material {
    ug_json_filler *fill;
    const ug_compiled *material;
} about_material;

static void fill_material(ug_arena *arena, cJSON *root, const void *context) {
    const about_material *about = context;
    about->fill(arena, root, about->material);
}

const char *ug_json_text(ug_arena *arena, ug_json_filler *fill, const ug_compiled *material,
                         bool indented) {
    return ug_json_document(arena, fill_material, &(about_material){fill, material}, indented);
}

cJSON *ug_json_add(cJSON *parent, const char *key, cJSON *item) {
    if (!(key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))) {
        cJSON_Delete(item);
        ug_out_of_memory();
    }
    return item;
}

void ug_json_string(cJSON *parent, const char *key, const char *string) {
    ug_json_add(parent, key, cJSON_CreateString(string ? string : ""));
}

void ug_json_number(cJSON *parent, const char *key, double number) {
    ug_json_add(parent, key, cJSON_CreateNumber(number));
}

void ug_json_bool(cJSON *parent, const char *key, bool value) {
    ug_json_add(parent, key, cJSON_CreateBool(value));
}

void ug_json_cost(cJSON *object, const ug_cost *cost) {
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        if (ug_cost_get(cost, metric) != UG_UNLIMITED)
            ug_json_number(object, ug_metric_names[metric], ug_cost_get(cost, metric));
}

void ug_json_tiers(cJSON *object, const ug_compiled *material) {
    cJSON *list = ug_json_add(object, "tiers", cJSON_CreateArray());
    for (uint32_t i = 0; i < material->tiers.count; i++) {
        const ug_tier *tier = &material->tiers.items[i];
        cJSON *item = ug_json_add(list, NULL, cJSON_CreateObject());
        ug_json_string(item, "name", tier->name);
        ug_json_bool(item, "absent", tier->absent);
        ug_json_cost(ug_json_add(item, "cost", cJSON_CreateObject()), &tier->cost);
        ug_json_cost(ug_json_add(item, "budget", cJSON_CreateObject()), &tier->budget);
    }
}
