/* Image files. */
#ifndef UG_IMAGE_H
#define UG_IMAGE_H

#include "compiler/support/arena.h"

enum {
    UG_IMAGE_LONGEST_SIDE = 16384,
    UG_IMAGE_MOST_PIXELS = 8192 * 8192,
    UG_IMAGE_LARGEST_FILE = 512 << 20,
};

/* What becomes of the red, green and blue of a file that holds integers. Alpha, and the floats of
 * an HDR file, are always left as they are. */
typedef enum ug_image_decoding { UG_IMAGE_RAW, UG_IMAGE_SRGB_TO_LINEAR } ug_image_decoding;

typedef struct ug_bitmap {
    uint32_t width, height;
    uint32_t bits; /* Per channel in the file: 8, 16, or 32 for HDR. */
    float *pixels; /* RGBA, from the top row. */
} ug_bitmap;

/* Reads a PNG, JPEG, TGA or Radiance HDR file, whatever its name. Returns null, or a reason such as
 * "it is truncated". */
const char *ug_load_image(ug_arena *arena, const char *path, ug_image_decoding decoding,
                          ug_bitmap *image);

typedef struct ug_image_row {
    uint32_t y;
    const float *rgba;
    const uint16_t *whole; /* The file's integers, widened to 16 bits. Null for HDR. */
} ug_image_row;

typedef void ug_row_function(void *context, const ug_image_row *row);

/* The same, a row at a time from the top, with no memory for the whole as floats. `image` has all
 * but its pixels before the first row. `arena` is for the reason alone. */
const char *ug_scan_image(ug_arena *arena, const char *path, ug_image_decoding decoding,
                          ug_bitmap *image, ug_row_function *take, void *context);

/* What each integer of so many bits stands for in red, green or blue. */
float *ug_decoding_table(ug_arena *arena, uint32_t bits, ug_image_decoding decoding);

/* Leaves out the pixels. `file` has at most UG_IMAGE_LARGEST_FILE bytes, and a zero byte somewhere
 * after them. */
const char *ug_read_image_header(ug_arena *arena, ug_bytes file, ug_bitmap *image);

/* "png", "jpg", "hdr", "tga" or null, by the first of such bytes. */
const char *ug_image_format(ug_bytes file);

/* `rgba` has 8 bits per channel and starts at the top row. The size is within the limits above.
 * The file has no alpha if all is opaque, and one channel of colour if all is grey. */
ug_bytes ug_encode_png(ug_arena *arena, const uint8_t *rgba, uint32_t width, uint32_t height);

/* The same for floats, clamped to 0..1, in the image's 8 or 16 bits. `decoding` reads them back. */
ug_bytes ug_encode_bitmap_png(ug_arena *arena, const ug_bitmap *image, ug_image_decoding decoding);

/* Radiance HDR, which has no alpha and nothing below 0. */
ug_bytes ug_encode_hdr(ug_arena *arena, const ug_bitmap *image);

#endif
