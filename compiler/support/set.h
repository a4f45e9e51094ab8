/* Hashing, and a set that numbers distinct byte strings in the order that it meets them. */
#ifndef UG_SET_H
#define UG_SET_H

#include "compiler/support/arena.h"

/* The same on every host. Chain calls through `seed`. */
uint64_t ug_hash(uint64_t seed, const void *data, size_t size);

static inline uint64_t ug_hash_word(uint64_t seed, uint64_t word) {
    uint64_t mixed = (seed ^ word) * 0x9e3779b97f4a7c15U;
    return (mixed ^ (mixed >> 29)) + 0x632be59bd9b4e019U;
}

typedef struct ug_set_key {
    const void *data; /* Followed by a zero byte. */
    size_t size;
    uint64_t hash;
} ug_set_key;

/* Start one as `ug_set set = {.arena = arena}`. */
typedef struct ug_set {
    ug_arena *arena;
    UG_ARRAY(ug_set_key) keys;
    uint32_t *slots; /* A key's number plus one, or zero. */
    uint32_t slot_count;
} ug_set;

/* Returns the key's number. A new key is copied, and gets the next number: `keys.count - 1`. */
uint32_t ug_set_add(ug_set *set, const void *data, size_t size);

/* Adds the key, and returns whether it was new. */
bool ug_set_insert(ug_set *set, const void *data, size_t size);

/* The key's number, or -1. */
int ug_set_find(const ug_set *set, const void *data, size_t size);

#endif
