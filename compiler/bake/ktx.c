/* KTX 2.0, with a descriptor after the Khronos Data Format Specification 1.3. */
#include "compiler/bake/bake.h"
#include "compiler/support/color.h"

enum {
    VK_FORMAT_R16G16B16A16_SFLOAT = 97,
    HEADER_SIZE = 80,
    LEVEL_ENTRY_SIZE = 24,
    BLOCK_SIZE = 24 + 4 * 16,
    DESCRIPTOR_SIZE = 4 + BLOCK_SIZE,
};

static const char IDENTIFIER[] = "\xabKTX 20\xbb\r\n\x1a\n";
static const char WRITER[] = "KTXwriter\0underglow";
_Static_assert(sizeof WRITER % 4 == 0, "a key and its value end on a word");

static void put_words(ug_buffer *out, const uint32_t *words, size_t count) {
    uint8_t *bytes = ug_buffer_extend(out, 4 * count);
    for (size_t i = 0; i < 4 * count; i++)
        bytes[i] = (uint8_t)(words[i / 4] >> (8 * (i % 4)));
}

#define PUT(out, ...) \
    put_words(out, (uint32_t[]){__VA_ARGS__}, UG_COUNT(((uint32_t[]){__VA_ARGS__})))

static void put_descriptor(ug_buffer *out) {
    enum { VERSION = 2, RGBSDA = 1, BT709 = 1, LINEAR = 1, ALPHA = 15, SIGNED_FLOAT = 0xc0 };
    const uint32_t minus_one = 0xbf800000;
    const uint32_t one = 0x3f800000;
    PUT(out, DESCRIPTOR_SIZE, 0, VERSION | BLOCK_SIZE << 16, RGBSDA | BT709 << 8 | LINEAR << 16, 0,
        UG_RGBA16F_SIZE, 0);
    for (uint32_t c = 0; c < 4; c++)
        PUT(out, 16 * c | 15 << 16 | (SIGNED_FLOAT | (c < 3 ? c : ALPHA)) << 24, 0, minus_one, one);
}

static uint32_t level_size(const ug_texture *texture, uint32_t level) {
    uint32_t width = texture->width >> level;
    uint32_t height = texture->height >> level;
    return (width ? width : 1) * (height ? height : 1) * texture->face_count * UG_RGBA16F_SIZE;
}

ug_bytes ug_encode_ktx2(ug_arena *arena, const ug_texture *texture, ug_bytes pixels) {
    uint32_t descriptor = HEADER_SIZE + texture->mip_count * LEVEL_ENTRY_SIZE;
    uint32_t values = descriptor + DESCRIPTOR_SIZE;
    uint32_t values_size = 4 + sizeof WRITER;
    uint32_t padding = -(values + values_size) % UG_RGBA16F_SIZE;
    ug_buffer out = {.arena = arena};
    ug_buffer_append(&out, IDENTIFIER, sizeof IDENTIFIER - 1);
    PUT(&out, VK_FORMAT_R16G16B16A16_SFLOAT, 2, texture->width, texture->height, 0, 0,
        texture->face_count, texture->mip_count, 0);
    PUT(&out, descriptor, DESCRIPTOR_SIZE, values, values_size, 0, 0, 0, 0);

    /* The index starts with the largest level, and the data with the smallest. */
    uint32_t offset = values + values_size + padding + (uint32_t)pixels.size;
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        uint32_t size = level_size(texture, level);
        offset -= size;
        PUT(&out, offset, 0, size, 0, size, 0);
    }
    put_descriptor(&out);
    PUT(&out, sizeof WRITER);
    ug_buffer_append(&out, WRITER, sizeof WRITER);
    ug_buffer_extend(&out, padding);
    const char *end = (const char *)pixels.data + pixels.size;
    for (uint32_t level = texture->mip_count; level--;) {
        end -= level_size(texture, level);
        ug_buffer_append(&out, end, level_size(texture, level));
    }
    return (ug_bytes){out.data, out.size};
}
