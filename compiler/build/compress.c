#include "compiler/build/compress.h"

#include <string.h>
#include <zstd.h>

#include "compiler/support/buffer.h"
#include "compiler/support/handles.h"
#define UG_PACK_LAYOUT
#include "runtime/underglow.h"

/* The best level manages a few megabytes a second, which only a small pack can afford. */
enum { BLOCK = 128 << 10, LARGEST_SMALL = 8 << 20, BEST_LEVEL = 19, FAST_LEVEL = 9 };

const char *ug_compress_draft(ug_arena *arena, const ug_draft *from, ug_draft *to) {
    char *plain = ug_reserve(arena, BLOCK, 2), *packed = plain + BLOCK;
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        ug_out_of_memory();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel,
                           from->size <= LARGEST_SMALL ? BEST_LEVEL : FAST_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, true);
    ZSTD_CCtx_setPledgedSrcSize(context, from->size);
    const char *problem = from->problem;
    for (uint64_t at = 0; !problem && at < from->size; at += BLOCK) {
        bool is_last = from->size - at <= BLOCK;
        ZSTD_inBuffer in = {plain, is_last ? (size_t)(from->size - at) : BLOCK, 0};
        problem = ug_reason(ug_read_at(from->file, at, plain, in.size));
        for (size_t left = 1; !problem && (is_last ? left > 0 : in.pos < in.size);) {
            ZSTD_outBuffer out = {packed, BLOCK, 0};
            left = ZSTD_compressStream2(context, &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue);
            ug_extend_draft(to, packed, out.pos);
            problem = ZSTD_isError(left) ? ZSTD_getErrorName(left) : to->problem;
        }
    }
    ZSTD_freeCCtx(context);
    return problem;
}

typedef struct unpacking {
    ZSTD_DCtx *context;
    ug_bytes frames;
    ug_buffer whole; /* What there is so far, unless it goes to the draft. */
    ug_draft *draft;
    const char *problem;
} unpacking;

/* What does not start as a pack is allowed no more than the runtime needs to say so. */
static uint64_t allowed_size(const uint8_t *start, size_t size) {
    if (size < UG_UNIT || memcmp(start, UG_MAGIC, sizeof UG_MAGIC - 1) != 0)
        return 0;
    const uint8_t *word = start + UG_SIZE_AT;
    return word[0] | (uint32_t)word[1] << 8 | (uint32_t)word[2] << 16 | (uint32_t)word[3] << 24;
}

static void unpack(void *context) {
    unpacking *work = context;
    uint8_t *block = ug_reserve(work->whole.arena, BLOCK, 1);
    ZSTD_inBuffer in = {work->frames.data, work->frames.size, 0};
    uint64_t size = 0, allowed = 0;
    for (size_t left = 1; size <= allowed && (left || in.pos < in.size);) {
        ZSTD_outBuffer out = {block, BLOCK, 0};
        size_t before = in.pos;
        left = ZSTD_decompressStream(work->context, &out, &in);
        if (ZSTD_isError(left) || (left && !out.pos && in.pos == before)) {
            work->problem = ZSTD_isError(left)
                                ? ug_format_string(work->whole.arena, "zstd cannot unpack it: %s",
                                                   ZSTD_getErrorName(left))
                                : "its zstd frame is truncated";
            return;
        }
        allowed = size ? allowed : allowed_size(block, out.pos);
        size += out.pos;
        if (work->draft)
            ug_extend_draft(work->draft, block, out.pos);
        else
            ug_buffer_append(&work->whole, block, out.pos);
    }
}

static const char *decompress(unpacking *work) {
    work->context = ZSTD_createDCtx();
    bool had_memory = work->context && ug_guard(unpack, work);
    ZSTD_freeDCtx(work->context);
    if (!had_memory)
        ug_out_of_memory();
    return work->problem;
}

const char *ug_decompress_to_draft(ug_arena *arena, ug_bytes frames, ug_draft *to) {
    const char *problem =
        decompress(&(unpacking){.frames = frames, .whole.arena = arena, .draft = to});
    return problem ? problem : to->problem;
}

const char *ug_decompress_pack(ug_arena *arena, ug_bytes frames, ug_bytes *pack) {
    unpacking work = {.frames = frames, .whole.arena = arena};
    const char *problem = decompress(&work);
    *pack = (ug_bytes){ug_buffer_text(&work.whole), work.whole.size};
    return problem;
}
