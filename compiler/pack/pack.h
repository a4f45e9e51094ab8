/* Compiled materials to a pack and back. docs/internals/pack-format.md describes the bytes. */
#ifndef UG_PACK_H
#define UG_PACK_H

#include "compiler/pack/compiled.h"

/* The materials have distinct names, in any order. Each distinct shader, image and string is stored
 * once. The format is the lowest that holds them. Returns no bytes if the pack would pass the
 * format's limit of 4 GiB. */
ug_bytes ug_write_pack(ug_arena *arena, const ug_compiled *materials, uint32_t count);

/* ---- The same bytes, for a pack that is too large to hold ------------------------------------ */

typedef struct ug_pack_writer ug_pack_writer;

/* `names` are those of all its materials, sorted. */
ug_pack_writer *ug_begin_pack(ug_arena *arena, const ug_strings *names);

/* Takes the next of them, as ug_read_outline gives it. It need not last. */
void ug_add_outline(ug_pack_writer *writer, const ug_compiled *outline);

typedef struct ug_pack_blob {
    ug_bytes bytes;
    bool is_digest;  /* `bytes.data` is the ug_digest of the bytes, and not they. */
    uint64_t offset; /* From the end of the head. Zeros lie between blobs. */
} ug_pack_blob;

typedef struct ug_pack_plan {
    ug_bytes head; /* All before the blobs, with 0 for the checksum. None past the limit. */
    const ug_pack_blob *blobs;
    uint32_t blob_count, format;
    uint64_t size;
} ug_pack_plan;

ug_pack_plan ug_plan_pack(const ug_pack_writer *writer);

/* ---- Reading --------------------------------------------------------------------------------- */

/* Appends the pack's materials, which point into `bytes`. Their locations are empty. */
ug_result ug_read_pack(ug_arena *arena, ug_bytes bytes, ug_compiled_list *materials);

#endif
