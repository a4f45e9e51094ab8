#include "compiler/support/cache.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "compiler/support/buffer.h"
#include "compiler/support/files.h"
#include "compiler/support/set.h"
#include "compiler/support/trail.h"

enum { BUCKETS = 4096, CAPACITY = 32 << 20, LARGEST_DIGESTED = 512 << 20 };

typedef struct entry {
    struct entry *next;          /* In its bucket. */
    struct entry *newer, *older; /* By last use, in a ring through the cache's `ends`. */
    uint64_t hash;
    size_t key_size, value_size;
    char *bytes; /* The key, then the value. */
} entry;

struct ug_cache {
    uv_mutex_t lock;
    ug_lasting lasting;
    uint32_t era; /* Digests of files are good for one. */
    size_t size;
    entry ends;
    entry *buckets[BUCKETS];
};

ug_cache *ug_cache_create(void) {
    ug_cache *cache = calloc(1, sizeof *cache);
    if (!cache || uv_mutex_init(&cache->lock)) {
        free(cache);
        return NULL;
    }
    cache->ends.newer = cache->ends.older = &cache->ends;
    return cache;
}

ug_lasting *ug_cache_lasting(ug_cache *cache) {
    return &cache->lasting;
}

static void unlink_use(entry *item) {
    item->newer->older = item->older;
    item->older->newer = item->newer;
}

static void link_as_newest(ug_cache *cache, entry *item) {
    item->newer = &cache->ends;
    item->older = cache->ends.older;
    item->newer->older = item->older->newer = item;
}

static uint64_t hash_key(ug_bytes key) {
    return ug_hash(key.size, key.data,
                   key.size < UG_HASHED_KEY_BYTES ? key.size : UG_HASHED_KEY_BYTES);
}

static entry **find_link(ug_cache *cache, uint64_t hash, ug_bytes key) {
    entry **link = &cache->buckets[hash % BUCKETS];
    while (*link && ((*link)->hash != hash || (*link)->key_size != key.size ||
                     memcmp((*link)->bytes, key.data, key.size) != 0))
        link = &(*link)->next;
    return link;
}

static void drop_oldest(ug_cache *cache) {
    entry *oldest = cache->ends.newer;
    *find_link(cache, oldest->hash, (ug_bytes){oldest->bytes, oldest->key_size}) = oldest->next;
    cache->ends.newer = oldest->newer;
    oldest->newer->older = &cache->ends;
    cache->size -= oldest->key_size + oldest->value_size;
    free(oldest);
}

void ug_cache_destroy(ug_cache *cache) {
    if (!cache)
        return;
    while (cache->ends.newer != &cache->ends)
        drop_oldest(cache);
    uv_mutex_destroy(&cache->lock);
    free(cache);
}

typedef struct copying {
    ug_arena *arena;
    ug_bytes bytes;
} copying;

static void copy_out(void *context) {
    copying *copy = context;
    copy->bytes.data = ug_copy(copy->arena, copy->bytes.data, copy->bytes.size);
}

ug_bytes ug_cache_find(ug_cache *cache, ug_arena *arena, ug_bytes key) {
    copying copy = {.arena = arena};
    if (!cache)
        return copy.bytes;
    uint64_t hash = hash_key(key);
    bool had_memory = true;
    uv_mutex_lock(&cache->lock);
    entry *found = *find_link(cache, hash, key);
    if (found) {
        unlink_use(found);
        link_as_newest(cache, found);
        copy.bytes = (ug_bytes){found->bytes + key.size, found->value_size};
        had_memory = ug_guard(copy_out, &copy);
    }
    uv_mutex_unlock(&cache->lock);
    if (!had_memory)
        ug_out_of_memory();
    return copy.bytes;
}

void ug_cache_store(ug_cache *cache, ug_bytes key, ug_bytes value) {
    size_t size = key.size + value.size;
    entry *item = cache && size <= CAPACITY ? malloc(sizeof *item + size) : NULL;
    if (!item)
        return;
    *item = (entry){.hash = hash_key(key),
                    .key_size = key.size,
                    .value_size = value.size,
                    .bytes = (char *)(item + 1)};
    memcpy(item->bytes, key.data, key.size);
    memcpy(item->bytes + key.size, value.data, value.size);
    uv_mutex_lock(&cache->lock);
    while (cache->size + size > CAPACITY)
        drop_oldest(cache);
    entry **link = find_link(cache, item->hash, key);
    if (*link) {
        free(item);
    } else {
        *link = item;
        link_as_newest(cache, item);
        cache->size += size;
    }
    uv_mutex_unlock(&cache->lock);
}

/* ---- What depends on files ------------------------------------------------------------------ */

typedef struct reading {
    const char *path;
    ug_arena scratch;
    ug_trail trail;
    ug_digest digest;
} reading;

static void read_for_digest(void *context) {
    reading *work = context;
    ug_follow_trail(&work->trail);
    ug_read_file(&work->scratch, work->path, LARGEST_DIGESTED, &(ug_bytes){0});
    if (work->trail.is_broken)
        ug_out_of_memory();
    work->digest = ug_list_marks(&work->scratch, &work->trail).items[0].answer;
}

static ug_digest digest_anew(const char *path) {
    reading work = {path, .trail.base = ""};
    ug_trail *outer = ug_current_trail();
    bool had_memory = ug_guard(read_for_digest, &work);
    ug_follow_trail(outer);
    ug_clear_trail(&work.trail);
    ug_arena_free(&work.scratch);
    if (!had_memory)
        ug_out_of_memory();
    return work.digest;
}

void ug_forget_files(ug_cache *cache) {
    if (cache)
        cache->era++;
}

ug_digest ug_digest_file(ug_cache *cache, ug_arena *arena, const char *path) {
    uint64_t stamp = ug_file_stamp(path);
    const char *name = ug_format_string(arena, "digest %u %llx %s", cache ? cache->era : 0,
                                        (unsigned long long)stamp, path);
    const ug_bytes key = {name, strlen(name)};
    const ug_digest *known = ug_cache_find(cache, arena, key).data;
    const ug_digest digest = known ? *known : digest_anew(path);
    if (!known && stamp)
        ug_cache_store(cache, key, (ug_bytes){&digest, sizeof digest});
    ug_leave_mark((ug_mark){UG_ASKED_CONTENTS, path, .answer = digest});
    return digest;
}

ug_bytes ug_derive(ug_cache *cache, ug_arena *arena, const ug_derivation *how) {
    if (!cache)
        return how->make(how->context);
    uint64_t stamp = how->path ? ug_file_stamp(how->path) : 0;
    ug_digest parts[3] = {cache->lasting.compiler,
                          ug_digest_of(how->recipe.data, how->recipe.size)};
    if (how->path)
        parts[2] = ug_digest_file(cache, arena, how->path);
    const ug_digest digest = ug_digest_of(parts, sizeof parts);
    const ug_bytes key = {&digest, sizeof digest};
    ug_depot *depot = cache->lasting.depot;
    ug_bytes value = ug_cache_find(cache, arena, key);
    if (value.data)
        return value;
    value = depot ? ug_depot_find(depot, arena, &digest) : value;
    bool is_new = !value.data;
    value = is_new ? how->make(how->context) : value;
    if (!value.data || (is_new && how->path && ug_file_stamp(how->path) != stamp))
        return value;
    ug_cache_store(cache, key, value);
    if (depot && is_new)
        ug_depot_store(depot, arena, &digest, value);
    return value;
}
