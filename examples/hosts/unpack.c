/* Opens a pack that was shipped as .ugpack.zst, and lists its materials. */
#include <underglow.h>
#include <zstd.h>

#include "file.h"

/* Null if it is not a zstd frame that states its size, as underglow's all do. */
static void *unpack(const void *frame, size_t frame_size, size_t *size) {
    unsigned long long stated = ZSTD_getFrameContentSize(frame, frame_size);
    void *bytes = stated < ZSTD_CONTENTSIZE_ERROR ? malloc((size_t)stated) : NULL;
    *size = bytes ? ZSTD_decompress(bytes, (size_t)stated, frame, frame_size) : 0;
    if (!ZSTD_isError(*size))
        return bytes;
    free(bytes);
    return NULL;
}

int main(int argc, char **argv) {
    size_t frame_size = 0, size = 0;
    void *frame = argc == 2 ? read_file(argv[1], &frame_size) : NULL;
    void *bytes = frame ? unpack(frame, frame_size, &size) : NULL;
    free(frame);
    ug_pack pack;
    ug_material material;
    bool is_open = bytes && ug_pack_open(&pack, bytes, size) == UG_OK;
    if (!is_open)
        fputs("usage: unpack FILE.ugpack.zst\n", stderr);
    for (uint32_t i = 0; is_open && ug_pack_material(&pack, i, &material) == UG_OK; i++)
        puts(material.name);
    free(bytes);
    return is_open ? 0 : 1;
}
