#include "compiler/support/sealed.h"

#include <zstd.h>

#include "compiler/support/files.h"
#include "compiler/support/trail.h"

enum { LARGEST = 512 << 20, FASTEST_LEVEL = 1 };

ug_bytes ug_seal(ug_arena *arena, const ug_digest *key, ug_bytes value) {
    size_t size = sizeof *key + value.size;
    if (size > LARGEST)
        return (ug_bytes){0};
    ZSTD_outBuffer out = {ug_reserve(arena, ZSTD_compressBound(size), 1), ZSTD_compressBound(size),
                          0};
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        ug_out_of_memory();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, FASTEST_LEVEL);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, true);
    ZSTD_CCtx_setPledgedSrcSize(context, size);
    bool done = !ZSTD_isError(ZSTD_compressStream2(
                    context, &out, &(ZSTD_inBuffer){key, sizeof *key, 0}, ZSTD_e_continue)) &&
                ZSTD_compressStream2(context, &out, &(ZSTD_inBuffer){value.data, value.size, 0},
                                     ZSTD_e_end) == 0;
    ZSTD_freeCCtx(context);
    if (!done)
        ug_out_of_memory();
    return (ug_bytes){out.dst, out.pos};
}

/* RFC 8878: bit 2 of the byte after the magic number. */
static bool has_checksum(ug_bytes frame) {
    return frame.size > 4 && ((const uint8_t *)frame.data)[4] & 4;
}

ug_bytes ug_read_sealed(ug_arena *arena, const char *path, const ug_digest *key) {
    ug_bytes frame;
    ug_trail *trail = ug_follow_trail(NULL);
    const char *problem = ug_read_file(arena, path, ZSTD_compressBound(LARGEST), &frame);
    ug_follow_trail(trail);
    if (problem || !has_checksum(frame))
        return (ug_bytes){0};
    unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.size);
    if (size < sizeof *key || size > LARGEST)
        return (ug_bytes){0};
    char *bytes = ug_reserve(arena, (size_t)size, 1);
    if (ZSTD_decompress(bytes, (size_t)size, frame.data, frame.size) != size ||
        memcmp(bytes, key, sizeof *key) != 0)
        return (ug_bytes){0};
    return (ug_bytes){bytes + sizeof *key, (size_t)size - sizeof *key};
}
