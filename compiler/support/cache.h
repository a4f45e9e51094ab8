/* Results that are costly to make, by the bytes that they are made from. */
#ifndef UG_CACHE_H
#define UG_CACHE_H

#include "compiler/support/depot.h"

/* Shaders and images that earlier files already made. Any thread may use it. */
typedef struct ug_cache ug_cache;

/* Null if memory ran out; a compile then does without. */
ug_cache *ug_cache_create(void);
void ug_cache_destroy(ug_cache *cache);

/* What outlasts the process. */
typedef struct ug_lasting {
    ug_digest compiler; /* Tells this one from any that might give other results. */
    ug_depot *depot;    /* Or null. */
    uint32_t compiled, cached, recorded; /* Batches count their files here. */
} ug_lasting;

/* The cache's own, for its maker to fill. */
ug_lasting *ug_cache_lasting(ug_cache *cache);

/* Only this much of a key is hashed, so a longer one should start with a hash of the rest. */
enum { UG_HASHED_KEY_BYTES = 512 };

/* A copy in `arena`, or no bytes. A null cache holds nothing. */
ug_bytes ug_cache_find(ug_cache *cache, ug_arena *arena, ug_bytes key);

/* May push out an older result, or keep nothing: the cache's size is bounded. */
void ug_cache_store(ug_cache *cache, ug_bytes key, ug_bytes value);

/* Of the file's contents, or of why it cannot be read. It marks the trail as reading does, but
 * reads again only once the file's stamp has changed. */
ug_digest ug_digest_file(ug_cache *cache, ug_arena *arena, const char *path);

/* Has the next call of that read each file again, whatever its stamp. Not while others use the
 * cache. */
void ug_forget_files(ug_cache *cache);

/* Something that takes long to make from a recipe and at most one file. */
typedef struct ug_derivation {
    ug_bytes recipe;
    const char *path;                /* Or null. */
    ug_bytes (*make)(void *context); /* No data for a failure, which is not kept. */
    void *context;
} ug_derivation;

/* Finds it in memory or in the depot, or else makes it and keeps it in both. */
ug_bytes ug_derive(ug_cache *cache, ug_arena *arena, const ug_derivation *how);

#endif
