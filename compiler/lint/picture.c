/* A file is measured a row at a time, so the memory that it takes does not grow with its height. */
#include "compiler/lint/picture.h"

#include <math.h>
#include <string.h>

#include "compiler/support/cache.h"
#include "compiler/support/color.h"
#include "compiler/support/image.h"

struct ug_album_page {
    const ug_picture *picture;
    const char *problem;
};

/* Along one axis: how much each line differs from the one before, and the first from the last. */
typedef struct seam {
    double *jumps;
    uint32_t jumping; /* Texels of the first line that visibly do. */
} seam;

typedef struct reading {
    const ug_album *album;
    const ug_declared_texture *declared;
    struct ug_album_page *page;
    ug_arena scratch;
    ug_bitmap image; /* Without pixels. */
    ug_picture *picture;
    size_t size;           /* Of that, in bytes. */
    float *first, *recent; /* The top row; and the last three, in turn. */
    seam seams[2];
    size_t not_unit, too_long;
    double product, squares; /* For measure_green. */
} reading;

static const double visible_jump = 0.03;

static float *recent_row(const reading *work, uint32_t y) {
    return work->recent + (size_t)(y % 3) * work->image.width * 4;
}

static float difference(const float *a, const float *b) {
    float most = 0;
    for (size_t c = 0; c < 4; c++)
        most = fabsf(a[c] - b[c]) > most ? fabsf(a[c] - b[c]) : most;
    return most;
}

static void add_jump(seam *of, uint32_t line, uint32_t length, const float *a, const float *b) {
    double jump = difference(a, b);
    of->jumps[line] += jump / length;
    of->jumping += !line && jump > visible_jump;
}

static void measure_jumps(reading *work, const float *row, uint32_t y) {
    uint32_t width = work->image.width, height = work->image.height;
    for (size_t x = 0; x < width; x++) {
        add_jump(&work->seams[0], (uint32_t)x, height, row + x * 4,
                 row + ((x ? x : width) - 1) * 4);
        if (y)
            add_jump(&work->seams[1], y, width, row + x * 4, recent_row(work, y - 1) + x * 4);
        if (y + 1 == height)
            add_jump(&work->seams[1], 0, width, work->first + x * 4, row + x * 4);
    }
}

/* Bricks and planks may well end at the edge, so it has to jump more than any line within. */
static double judge_seam(const seam *of, uint32_t lines, uint32_t length) {
    double within = 0;
    for (uint32_t i = 1; i < lines; i++)
        within = fmax(within, of->jumps[i]);
    return of->jumps[0] > visible_jump && of->jumps[0] > 1.5 * within ? (double)of->jumping / length
                                                                      : 0;
}

static void measure_lengths(reading *work, const float *row) {
    for (const float *texel = row; texel < row + (size_t)work->image.width * 4; texel += 4) {
        const float bump[] = {2 * texel[0] - 1, 2 * texel[1] - 1, 2 * texel[2] - 1};
        float across = bump[0] * bump[0] + bump[1] * bump[1];
        float squared = across + bump[2] * bump[2];
        work->not_unit += !(squared > 0.9F * 0.9F && squared < 1.1F * 1.1F);
        work->too_long += !(across < 1.1F * 1.1F);
        work->picture->lacks_blue &= texel[2] == 0;
    }
}

static double slope_at(const reading *work, size_t x, uint32_t y, size_t channel) {
    const float *texel = recent_row(work, y) + x * 4;
    double red = 2.0 * texel[0] - 1;
    double green = 2.0 * texel[1] - 1;
    return (channel ? green : red) / sqrt(fmax(1 - red * red - green * green, 0.04));
}

/* The slopes of a height have no curl: how the slope along x changes with y is how that along y
 * changes with x. So the two correlate, with a sign that turns when green does. */
static void measure_green(reading *work, uint32_t y) {
    uint32_t stride = work->image.width / 1024 + 1;
    for (size_t x = 1; (y - 1) % stride == 0 && x + 1 < work->image.width; x++) {
        double red_upwards = slope_at(work, x, y - 1, 0) - slope_at(work, x, y + 1, 0);
        double green_across = slope_at(work, x + 1, y, 1) - slope_at(work, x - 1, y, 1);
        work->product += red_upwards * green_across;
        work->squares += (red_upwards * red_upwards + green_across * green_across) / 2;
    }
}

/* A regular pick would fall in step with a regular pattern. */
static size_t pick(uint32_t index, uint32_t count, uint32_t size, uint64_t chance) {
    return (size_t)(((uint64_t)index * 65536 + (chance & 65535)) * size / count / 65536);
}

/* Fills the texels of the copy that pick this row. At most two of its rows can. */
static void copy_texels(const reading *work, const ug_image_row *row) {
    const ug_bitmap *image = &work->image;
    ug_picture *picture = work->picture;
    bool srgb = work->declared->texture.space == UG_SPACE_SRGB && image->bits < 32;
    uint32_t first = row->y * picture->copy_height / image->height;
    for (uint32_t y = first; y <= first + 1 && y < picture->copy_height; y++)
        for (uint32_t x = 0; x < picture->copy_width; x++) {
            uint64_t chance = ug_hash_word(ug_hash_word(1, x), y);
            if (pick(y, picture->copy_height, image->height, chance >> 16) != row->y)
                continue;
            const float *from = row->rgba + pick(x, picture->copy_width, image->width, chance) * 4;
            float *texel = picture->copy + ((size_t)y * picture->copy_width + x) * 4;
            for (size_t c = 0; c < 4; c++)
                texel[c] = srgb && c < 3 ? ug_srgb_decode_pixel(from[c]) : from[c];
        }
}

static void begin_picture(reading *work, const float *top_row) {
    const ug_bitmap *image = &work->image;
    uint32_t width = image->width < UG_LARGEST_COPY ? image->width : UG_LARGEST_COPY;
    uint32_t height = image->height < UG_LARGEST_COPY ? image->height : UG_LARGEST_COPY;
    work->size = sizeof(ug_picture) + sizeof(float[4]) * width * height;
    work->picture = ug_alloc(work->album->arena, work->size, 1);
    *work->picture = (ug_picture){
        image->width,        image->height,
        image->bits,         .lacks_blue = work->declared->texture.space != UG_SPACE_SRGB,
        .copy_width = width, .copy_height = height};
    work->first = ug_copy(&work->scratch, top_row, sizeof(float[4]) * image->width);
    work->recent = UG_NEW(&work->scratch, float, (size_t)image->width * 4 * 3);
    work->seams[0].jumps = UG_NEW(&work->scratch, double, image->width);
    work->seams[1].jumps = UG_NEW(&work->scratch, double, image->height);
}

static void measure_row(void *context, const ug_image_row *row) {
    reading *work = context;
    if (!row->y)
        begin_picture(work, row->rgba);
    memcpy(recent_row(work, row->y), row->rgba, sizeof(float[4]) * work->image.width);
    measure_jumps(work, row->rgba, row->y);
    copy_texels(work, row);
    if (work->declared->texture.space == UG_SPACE_SRGB)
        return;
    measure_lengths(work, row->rgba);
    if (row->y >= 2)
        measure_green(work, row->y - 1);
}

static ug_bytes make_picture(void *context) {
    reading *work = context;
    work->page->problem = ug_scan_image(work->album->arena, work->declared->path, UG_IMAGE_RAW,
                                        &work->image, measure_row, work);
    if (work->page->problem)
        return (ug_bytes){0};
    ug_picture *picture = work->picture;
    double count = (double)picture->width * picture->height;
    picture->seams[0] = judge_seam(&work->seams[0], picture->width, picture->height);
    picture->seams[1] = judge_seam(&work->seams[1], picture->height, picture->width);
    picture->not_unit = (double)work->not_unit / count;
    picture->too_long = (double)work->too_long / count;
    /* A few steps of 8 bits prove nothing. */
    picture->green_up = work->product / (work->squares + 0.01);
    return (ug_bytes){picture, work->size};
}

static void read_picture(void *context) {
    reading *work = context;
    const char *recipe =
        ug_format_string(&work->scratch, "picture %d", (int)work->declared->texture.space);
    const ug_derivation how = {{recipe, strlen(recipe)}, work->declared->path, make_picture, work};
    work->page->picture = ug_derive(work->album->cache, work->album->arena, &how).data;
}

static const struct ug_album_page *open_page(ug_album *album, uint32_t texture) {
    if (!album->pages)
        album->pages = UG_NEW(album->arena, struct ug_album_page, album->unit->textures.count);
    reading work = {album, &album->unit->textures.items[texture], .page = &album->pages[texture]};
    if (work.declared->path && !work.declared->panorama && !work.page->picture &&
        !work.page->problem)
        ug_with_scratch(&work.scratch, read_picture, &work);
    return work.page;
}

const ug_picture *ug_picture_of(ug_album *album, uint32_t texture) {
    return open_page(album, texture)->picture;
}

const char *ug_picture_problem(ug_album *album, uint32_t texture) {
    return open_page(album, texture)->problem;
}
