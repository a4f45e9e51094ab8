/* What one file adds to a page. It is made on any thread, and a cache can keep it, as it holds
 * nothing that depends on the rest of the page: its JSON has marks where the page puts that. */
#ifndef UG_LEAFLET_H
#define UG_LEAFLET_H

#include "compiler/pack/json.h"
#include "compiler/support/cache.h"
#include "compiler/support/coder.h"

typedef enum ug_leaf_kind {
    UG_LEAF_BYTES, /* The mark becomes [chunk, offset, size], as for the next. */
    UG_LEAF_JSON,  /* It may have the marks of earlier leaves. */
    UG_LEAF_ROW,   /* Likewise, for the page's table. */
    UG_LEAF_PATH,  /* The mark becomes the path, as the page shows it. */
    UG_LEAF_SHARED /* JSON that takes long to make, and that many materials have. */
} ug_leaf_kind;

typedef struct ug_leaflet ug_leaflet;

/* Fills a JSON object, and adds what it points to. */
typedef void ug_describer(ug_leaflet *leaflet, ug_arena *scratch, cJSON *root, const void *context);

typedef struct ug_leaf {
    ug_leaf_kind kind;
    ug_bytes bytes; /* Of a shared one: all that it depends on, but for the contents of its file. */
    const char *path; /* Or null. */

    /* Of a shared one: how to make it, or else what was made. Neither is stored. */
    ug_describer *describe;
    const void *context;
    ug_bytes made;
} ug_leaf;

/* Start one as `{.arena = arena}`. */
struct ug_leaflet {
    ug_arena *arena;
    UG_ARRAY(ug_leaf) leaves;
};

/* A mark is this, which JSON never has unescaped, and the number of a leaf. */
enum { UG_LEAF_MARK = 1 };

/* Adds a leaf, with a copy of its bytes and path. With a parent, its mark goes there. */
void ug_json_leaf(ug_leaflet *leaflet, cJSON *parent, const char *key, ug_leaf leaf);
void ug_json_bytes(ug_leaflet *leaflet, cJSON *parent, const char *key, const void *data,
                   size_t size);

/* The leaf that `describe` fills. */
ug_leaf ug_describe_leaf(ug_leaflet *leaflet, ug_arena *scratch, ug_leaf_kind kind,
                         ug_describer *describe, const void *context);

void ug_code_leaflet(ug_coder *coder, ug_leaflet *leaflet);

/* A shared leaf as a coded leaflet, whose last leaf it is. No data if it is neither in the cache
 * nor can be made. */
ug_bytes ug_derive_leaf(ug_cache *cache, ug_arena *arena, const ug_leaf *shared);

#endif
