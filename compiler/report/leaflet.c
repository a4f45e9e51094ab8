#include "compiler/report/leaflet.h"

void ug_json_leaf(ug_leaflet *leaflet, cJSON *parent, const char *key, ug_leaf leaf) {
    ug_arena *arena = leaflet->arena;
    if (parent)
        ug_json_add(
            parent, key,
            cJSON_CreateRaw(ug_format_string(arena, "%c%u", UG_LEAF_MARK, leaflet->leaves.count)));
    leaf.bytes.data = ug_copy(arena, leaf.bytes.data, leaf.bytes.size);
    leaf.path = leaf.path ? ug_copy_string(arena, leaf.path) : NULL;
    UG_PUSH(arena, &leaflet->leaves, leaf);
}

void ug_json_bytes(ug_leaflet *leaflet, cJSON *parent, const char *key, const void *data,
                   size_t size) {
    ug_json_leaf(leaflet, parent, key, (ug_leaf){UG_LEAF_BYTES, .bytes = {data, size}});
}

typedef struct description {
    ug_leaflet *leaflet;
    ug_describer *describe;
    const void *context;
} description;

static void fill(ug_arena *scratch, cJSON *root, const void *context) {
    const description *of = context;
    of->describe(of->leaflet, scratch, root, of->context);
}

ug_leaf ug_describe_leaf(ug_leaflet *leaflet, ug_arena *scratch, ug_leaf_kind kind,
                         ug_describer *describe, const void *context) {
    const char *text =
        ug_json_document(scratch, fill, &(description){leaflet, describe, context}, false);
    return (ug_leaf){kind, .bytes = {text, strlen(text)}};
}

void ug_code_leaflet(ug_coder *coder, ug_leaflet *leaflet) {
    UG_CODE_COUNT(coder, leaflet->leaves);
    for (uint32_t i = 0; i < leaflet->leaves.count; i++) {
        ug_leaf *leaf = &leaflet->leaves.items[i];
        UG_CODE(coder, leaf->kind);
        ug_code_bytes(coder, &leaf->bytes);
        ug_code_path(coder, &leaf->path);
    }
}

typedef struct making {
    ug_arena *arena, scratch; /* An image may be large. */
    const ug_leaf *shared;
    ug_bytes made;
} making;

static void describe_shared(void *context) {
    making *work = context;
    ug_leaflet leaflet = {.arena = &work->scratch};
    ug_json_leaf(&leaflet, NULL, NULL,
                 ug_describe_leaf(&leaflet, &work->scratch, UG_LEAF_JSON, work->shared->describe,
                                  work->shared->context));
    ug_coder coder = ug_writer(&work->scratch, "");
    ug_code_leaflet(&coder, &leaflet);
    work->made = ug_read_back(work->arena, &coder).in;
}

static ug_bytes make(void *context) {
    making *work = context;
    if (work->shared->describe)
        ug_with_scratch(&work->scratch, describe_shared, work);
    return work->made;
}

ug_bytes ug_derive_leaf(ug_cache *cache, ug_arena *arena, const ug_leaf *shared) {
    if (shared->made.data)
        return shared->made;
    return ug_derive(
        cache, arena,
        &(ug_derivation){shared->bytes, shared->path, make, &(making){arena, .shared = shared}});
}
