#include "compiler/report/store.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* stb_image_write exports this, but declares it only beside its definition. */
unsigned char *stbi_zlib_compress(unsigned char *data, int size, int *packed_size, int quality);

/* Large enough that neighbouring shaders compress together, and small enough to inflate at once. */
enum { CHUNK_SIZE = 256 << 10, QUALITY = 8 };

ug_store ug_make_store(ug_arena *arena) {
    return (ug_store){.digests.arena = arena, .open.arena = arena};
}

/* RFC 4648. `text` has room for the result. */
static void write_base64(const unsigned char *bytes, size_t size, char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3, text += 4) {
        uint32_t group = 0;
        for (size_t j = 0; j < 3; j++)
            group = group << 8 | (i + j < size ? bytes[i + j] : 0U);
        memset(text, '=', 4);
        for (size_t j = 0; j < 4 && i + j <= size; j++)
            text[j] = digits[group >> (18 - 6 * j) & 63];
    }
}

typedef struct packing {
    ug_store *store;
    unsigned char *bytes;
    int size;
} packing;

static void add_chunk(void *context) {
    const packing *packed = context;
    ug_arena *arena = packed->store->open.arena;
    char *text = UG_NEW(arena, char, ((size_t)packed->size + 2) / 3 * 4 + 1);
    write_base64(packed->bytes, (size_t)packed->size, text);
    UG_PUSH(arena, &packed->store->chunks, text);
}

void ug_close_chunk(ug_store *store) {
    ug_buffer *open = &store->open;
    if (!open->size)
        return;
    packing packed = {.store = store};
    if (open->size <= INT_MAX / 2)
        packed.bytes =
            stbi_zlib_compress((unsigned char *)open->data, (int)open->size, &packed.size, QUALITY);
    bool added = packed.bytes && ug_guard(add_chunk, &packed);
    free(packed.bytes);
    if (!added)
        ug_out_of_memory();
    open->size = 0;
}

/* Blobs are known by a digest, so that only their compressed form stays in memory. */
ug_blob ug_store_bytes(ug_store *store, const void *data, size_t size) {
    const uint64_t digest[] = {size, ug_hash(1, data, size), ug_hash(2, data, size)};
    uint32_t index = ug_set_add(&store->digests, digest, sizeof digest);
    if (index < store->blobs.count)
        return store->blobs.items[index];
    if (store->open.size + size > CHUNK_SIZE)
        ug_close_chunk(store);
    const ug_blob blob = {store->chunks.count, (uint32_t)store->open.size, (uint32_t)size};
    ug_buffer_append(&store->open, data, size);
    UG_PUSH(store->open.arena, &store->blobs, blob);
    return blob;
}

ug_blob ug_store_text(ug_store *store, const char *text) {
    return ug_store_bytes(store, text, strlen(text));
}
