#include "compiler/support/set.h"

#include <string.h>

enum { LONG_INPUT = 256 };

static inline uint64_t word_at(const uint8_t *b) {
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

/* Four chains, since each step of one must wait for the last. */
static uint64_t hash_rows(uint64_t seed, const uint8_t *b, size_t rows) {
    uint64_t chains[] = {seed, seed + 1, seed + 2, seed + 3};
    for (; rows; rows--)
        for (int i = 0; i < 4; i++, b += 8)
            chains[i] = ug_hash_word(chains[i], word_at(b));
    for (int i = 0; i < 4; i++)
        seed = ug_hash_word(seed, chains[i]);
    return seed;
}

uint64_t ug_hash(uint64_t seed, const void *data, size_t size) {
    const uint8_t *b = data;
    uint64_t hash = ug_hash_word(seed, size);
    if (size >= LONG_INPUT) {
        hash = hash_rows(hash, b, size / 32);
        b += size - size % 32;
        size %= 32;
    }
    for (; size >= 8; size -= 8, b += 8)
        hash = ug_hash_word(hash, word_at(b));
    uint64_t tail = 0;
    while (size--)
        tail = tail << 8 | b[size];
    return ug_hash_word(ug_hash_word(hash, tail), 0);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *find_slot(const ug_set *set, const ug_set_key *key) {
    for (uint64_t probe = key->hash;; probe++) {
        uint32_t *slot = &set->slots[probe & (set->slot_count - 1)];
        if (!*slot)
            return slot;
        const ug_set_key *other = &set->keys.items[*slot - 1];
        if (other->hash == key->hash && other->size == key->size &&
            (!key->size || memcmp(other->data, key->data, key->size) == 0))
            return slot;
    }
}

uint32_t ug_set_add(ug_set *set, const void *data, size_t size) {
    if (set->keys.count * 2 >= set->slot_count) {
        uint32_t larger = set->slot_count ? set->slot_count * 4 : 64;
        set->slots = UG_NEW(set->arena, uint32_t, larger);
        set->slot_count = larger;
        for (uint32_t i = 0; i < set->keys.count; i++)
            *find_slot(set, &set->keys.items[i]) = i + 1;
    }
    ug_set_key key = {data, size, ug_hash(0, data, size)};
    uint32_t *slot = find_slot(set, &key);
    if (!*slot) {
        key.data = ug_copy(set->arena, data, size);
        UG_PUSH(set->arena, &set->keys, key);
        *slot = set->keys.count;
    }
    return *slot - 1;
}

bool ug_set_insert(ug_set *set, const void *data, size_t size) {
    uint32_t count = set->keys.count;
    return ug_set_add(set, data, size) == count;
}

int ug_set_find(const ug_set *set, const void *data, size_t size) {
    if (!set->slot_count)
        return -1;
    return (int)*find_slot(set, &(ug_set_key){data, size, ug_hash(0, data, size)}) - 1;
}
