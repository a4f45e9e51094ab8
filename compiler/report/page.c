/* The rows of a page, and the index that it starts from. */
#include "compiler/report/page.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/preview/staging.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"
#include "compiler/support/source.h"
#include "compiler/support/text.h"

ug_page ug_open_page(ug_arena *arena, ug_cache *cache, const ug_strings *paths) {
    ug_page page = {.store = ug_make_store(arena),
                    .folders.arena = arena,
                    .cache = cache,
                    .shared.arena = arena};
    ug_begin_edition(&page, arena);
    for (uint32_t i = 0; i < paths->count; i++)
        ug_add_page_folders(&page, paths->items[i]);
    return page;
}

void ug_begin_edition(ug_page *page, ug_arena *arena) {
    page->arena = arena;
    page->findings = (ug_findings){.arena = arena};
    page->rows = (ug_strings){0};
}

/* ---- Rows ----------------------------------------------------------------------------------- */

typedef struct row {
    const char *path;
    const ug_unit *unit;
    const ug_compiled *material;
    const ug_compile_result *stand_ins;
    ug_studio_desc staging;
} row;

static void describe_material(ug_leaflet *leaflet, ug_arena *scratch, cJSON *root,
                              const void *context) {
    const row *of = context;
    const ug_compiled *material = of->material;
    ug_json_string(root, "name", ug_plain_text(scratch, material->name));
    ug_json_leaf(leaflet, root, "path", (ug_leaf){UG_LEAF_PATH, .path = of->path});
    ug_json_string(root, "class", material->class_name);
    ug_json_string(root, "domain", ug_domain_names[material->domain]);
    ug_json_tiers(root, material);
    ug_json_number(root, "variants", material->variants.count);
    ug_json_number(root, "textures", material->textures.count);
    ug_json_leaf(leaflet, root, "details",
                 ug_describe_details(leaflet, scratch, of->unit, material, &of->staging));
    for (uint32_t i = 0; i < of->stand_ins->materials.count; i++) {
        const ug_compiled *stand_in = &of->stand_ins->materials.items[i];
        if (strcmp(stand_in->name, material->name) == 0)
            ug_json_leaf(
                leaflet, root, "stand_in",
                ug_describe_details(leaflet, scratch, of->stand_ins->unit, stand_in, &of->staging));
    }
}

static void describe_failure(ug_leaflet *leaflet, ug_arena *scratch, cJSON *root,
                             const void *context) {
    const row *of = context;
    ug_json_leaf(leaflet, root, "name", (ug_leaf){UG_LEAF_PATH, .path = of->path});
    ug_json_leaf(leaflet, root, "path", (ug_leaf){UG_LEAF_PATH, .path = of->path});
    ug_json_add(root, "tiers", cJSON_CreateArray());
    cJSON *sources = ug_json_add(root, "failed", cJSON_CreateArray());
    ug_source *source;
    if (!ug_read_source(scratch, of->path, (ug_bytes){0}, &source))
        ug_describe_source(leaflet, scratch, sources, source);
}

ug_leaflet ug_make_leaflet(const char *path, ug_compile_result *result,
                           const ug_compile_result *stand_ins, const char *mesh) {
    ug_leaflet leaflet = {.arena = &result->arena};
    row of = {path, result->unit, .stand_ins = stand_ins};
    if (result->unit)
        ug_list_images(leaflet.arena, result->unit, &result->dependencies);
    for (uint32_t i = 0; i < result->materials.count; i++) {
        of.material = &result->materials.items[i];
        of.staging = (ug_studio_desc){0};
        if (of.material->source)
            ug_stage_material(leaflet.arena, of.material->source, mesh, &of.staging,
                              &result->dependencies, &result->diagnostics);
        ug_json_leaf(
            &leaflet, NULL, NULL,
            ug_describe_leaf(&leaflet, leaflet.arena, UG_LEAF_ROW, describe_material, &of));
    }
    if (result->diagnostics.error_count)
        ug_json_leaf(&leaflet, NULL, NULL,
                     ug_describe_leaf(&leaflet, leaflet.arena, UG_LEAF_ROW, describe_failure, &of));
    return leaflet;
}

/* ---- Leaflets ------------------------------------------------------------------------------- */

/* A file may change between editions. */
static const char *shared_key(const ug_page *page, ug_arena *arena, const ug_leaf *leaf) {
    const ug_digest contents =
        leaf->path ? ug_digest_file(page->cache, arena, leaf->path) : (ug_digest){0};
    return ug_format_string(arena, "%.*s %s %s", (int)leaf->bytes.size,
                            (const char *)leaf->bytes.data, ug_digest_name(arena, &contents),
                            leaf->path ? leaf->path : "");
}

bool ug_find_shared_leaves(const ug_page *page, const ug_leaflet *leaflet) {
    for (uint32_t i = 0; i < leaflet->leaves.count; i++) {
        ug_leaf *leaf = &leaflet->leaves.items[i];
        const char *key =
            leaf->kind == UG_LEAF_SHARED ? shared_key(page, leaflet->arena, leaf) : NULL;
        if (!key || ug_set_find(&page->shared, key, strlen(key)) >= 0)
            continue;
        leaf->made = ug_derive_leaf(page->cache, leaflet->arena, leaf);
        if (!leaf->made.data)
            return false;
    }
    return true;
}

static ug_bytes fill_marks(ug_arena *arena, ug_bytes json, const ug_strings *places) {
    ug_buffer filled = {.arena = arena};
    for (char *at = ug_copy(arena, json.data, json.size); *at;) {
        size_t size = strcspn(at, (char[]){UG_LEAF_MARK, 0});
        ug_buffer_append(&filled, at, size);
        at += size;
        unsigned long number = *at ? strtoul(at + 1, &at, 10) : places->count;
        if (number < places->count)
            ug_buffer_append(&filled, places->items[number], strlen(places->items[number]));
    }
    return (ug_bytes){filled.data, filled.size};
}

static void describe_path(ug_arena *arena, cJSON *root, const void *text) {
    (void)arena;
    ug_json_string(root, "", text);
}

static const char *add_leaves(ug_page *page, const ug_leaflet *leaflet);

static const char *add_shared(ug_page *page, ug_arena *scratch, const ug_leaf *leaf) {
    const char *key = shared_key(page, scratch, leaf);
    uint32_t number = ug_set_add(&page->shared, key, strlen(key));
    if (number == page->shared_places.count) {
        ug_leaflet made = {.arena = scratch};
        ug_coder coder = ug_reader(scratch, "", ug_derive_leaf(page->cache, scratch, leaf));
        ug_code_leaflet(&coder, &made);
        const char *place = ug_copy_string(page->shared.arena, add_leaves(page, &made));
        UG_PUSH(page->shared.arena, &page->shared_places, place);
    }
    return page->shared_places.items[number];
}

/* Returns what its mark becomes. */
static const char *add_leaf(ug_page *page, ug_arena *scratch, const ug_leaf *leaf,
                            const ug_strings *places) {
    if (leaf->kind == UG_LEAF_SHARED)
        return add_shared(page, scratch, leaf);
    if (leaf->kind == UG_LEAF_PATH) {
        const char *object = ug_json_document(scratch, describe_path,
                                              ug_page_text(page, scratch, leaf->path), false);
        return ug_copy(scratch, object + strlen("{\"\":"), strlen(object) - strlen("{\"\":}"));
    }
    const ug_bytes bytes =
        leaf->kind == UG_LEAF_BYTES ? leaf->bytes : fill_marks(scratch, leaf->bytes, places);
    if (leaf->kind == UG_LEAF_ROW) {
        UG_PUSH(page->arena, &page->rows, ug_copy_string(page->arena, bytes.data));
        return "";
    }
    const ug_blob blob = ug_store_bytes(&page->store, bytes.data, bytes.size);
    return ug_format_string(scratch, "[%u,%u,%u]", blob.chunk, blob.offset, blob.size);
}

/* Likewise, of the last. */
static const char *add_leaves(ug_page *page, const ug_leaflet *leaflet) {
    ug_strings places = {0};
    for (uint32_t i = 0; i < leaflet->leaves.count; i++) {
        const char *place = add_leaf(page, leaflet->arena, &leaflet->leaves.items[i], &places);
        UG_PUSH(leaflet->arena, &places, place);
    }
    return places.count ? places.items[places.count - 1] : "null";
}

void ug_add_to_page(ug_page *page, const ug_leaflet *leaflet) {
    add_leaves(page, leaflet);
}

/* ---- The index ------------------------------------------------------------------------------ */

typedef struct contents {
    const ug_page *page;
    const ug_baseline *baseline;
    const ug_cost_changes *changes;
} contents;

static void describe_finding(const ug_page *page, cJSON *list, const ug_finding *finding) {
    ug_arena *arena = page->arena;
    cJSON *item = ug_json_add(list, NULL, cJSON_CreateObject());
    ug_json_string(item, "rule", finding->rule);
    ug_json_bool(item, "lint", ug_name_index(ug_lint_rule_names, finding->rule) >= 0);
    ug_json_string(item, "severity", ug_severity_names[finding->severity]);
    ug_json_string(item, "material",
                   finding->material ? ug_plain_text(arena, finding->material) : NULL);
    ug_json_string(item, "path", finding->path ? ug_page_text(page, arena, finding->path) : NULL);
    ug_json_number(item, "line", finding->line);
    ug_json_string(item, "message", ug_page_text(page, arena, finding->message));
    cJSON *notes = ug_json_add(item, "notes", cJSON_CreateArray());
    for (uint32_t i = 0; i < finding->notes.count; i++)
        ug_json_string(notes, NULL, ug_page_text(page, arena, finding->notes.items[i].message));
}

static cJSON *add_variant_row(cJSON *list, const char *material, const char *variant) {
    cJSON *item = ug_json_add(list, NULL, cJSON_CreateObject());
    ug_json_string(item, "material", material);
    ug_json_string(item, "variant", variant);
    return item;
}

static void describe_baseline(ug_arena *arena, cJSON *object, const contents *of) {
    ug_json_string(object, "name", ug_plain_text(arena, ug_path_name(of->baseline->path)));
    cJSON *list = ug_json_add(object, "recorded", cJSON_CreateArray());
    for (uint32_t i = 0; i < of->baseline->recorded.count; i++) {
        const ug_baseline_row *recorded = &of->baseline->recorded.items[i];
        cJSON *item = add_variant_row(list, recorded->material, recorded->variant);
        ug_json_cost(ug_json_add(item, "cost", cJSON_CreateObject()), &recorded->cost);
    }
    list = ug_json_add(object, "changes", cJSON_CreateArray());
    for (uint32_t i = 0; i < of->changes->count; i++) {
        const ug_cost_change *change = &of->changes->items[i];
        cJSON *item = add_variant_row(list, change->material, change->variant);
        ug_json_string(item, "kind", ug_change_names[change->kind]);
        ug_json_string(item, "metric", ug_metric_names[change->metric]);
        ug_json_number(item, "before", change->before);
        ug_json_number(item, "after", change->after);
        ug_json_bool(item, "unbounded", change->unbounded);
    }
}

static void describe_index(ug_arena *arena, cJSON *root, const void *context) {
    const contents *of = context;
    const ug_page *page = of->page;
    ug_json_add(root, "metrics", cJSON_CreateStringArray(ug_metric_names, UG_METRIC_COUNT));
    cJSON *rows = ug_json_add(root, "rows", cJSON_CreateArray());
    for (uint32_t i = 0; i < page->rows.count; i++)
        ug_json_add(rows, NULL, cJSON_CreateRaw(page->rows.items[i]));
    cJSON *findings = ug_json_add(root, "findings", cJSON_CreateArray());
    for (uint32_t i = 0; i < page->findings.list.count; i++)
        describe_finding(page, findings, &page->findings.list.items[i]);
    if (of->baseline)
        describe_baseline(arena, ug_json_add(root, "baseline", cJSON_CreateObject()), of);
}

ug_blob ug_finish_edition(ug_page *page, const ug_baseline *baseline,
                          const ug_cost_changes *changes) {
    ug_store *store = &page->store;
    ug_close_chunk(store);
    const contents all = {page, baseline, changes};
    ug_blob index =
        ug_store_text(store, ug_json_document(page->arena, describe_index, &all, false));
    ug_close_chunk(store);
    return index;
}
