/* The bytes behind a web page: each distinct blob once, in chunks that it inflates on demand. */
#ifndef UG_STORE_H
#define UG_STORE_H

#include "compiler/support/buffer.h"
#include "compiler/support/set.h"

typedef struct ug_blob {
    uint32_t chunk, offset, size;
} ug_blob;

typedef struct ug_store {
    ug_set digests;
    UG_ARRAY(ug_blob) blobs; /* By their digest's number. */
    ug_buffer open;          /* The chunk that is being filled. */
    ug_strings chunks;       /* The others, as zlib streams in base64. */
} ug_store;

ug_store ug_make_store(ug_arena *arena);
ug_blob ug_store_bytes(ug_store *store, const void *data, size_t size);
ug_blob ug_store_text(ug_store *store, const char *text);

/* Closes the open chunk, so that what follows can be inflated without what came before. */
void ug_close_chunk(ug_store *store);

#endif
