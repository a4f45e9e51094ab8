/* The sub-commands of `bake` that start from images. */
#include <string.h>

#include "compiler/bake/images.h"
#include "compiler/cli/bakery.h"
#include "compiler/cli/console.h"
#include "compiler/preview/settings.h"
#include "compiler/support/files.h"
#include "compiler/support/set.h"
#include "compiler/support/text.h"

static const char *const png_or_hdr[] = {".png", ".hdr", NULL};

static bool load(ug_bakery *bakery, const char *path, ug_image_decoding decoding,
                 ug_bitmap *image) {
    UG_PUSH(bakery->arena, &bakery->inputs, path);
    const char *problem = ug_load_image(bakery->arena, path, decoding, image);
    if (problem)
        ug_report(&bakery->diagnostics, UG_ERROR, UG_FILE(path), "cannot read it: %s", problem);
    return !problem;
}

static size_t texel_count(const ug_bitmap *image) {
    return (size_t)image->width * image->height;
}

/* ---- An atlas ------------------------------------------------------------------------------- */

/* Stops early once the images alone are too many for an atlas, which then fails to fit. */
static uint32_t load_cells(ug_bakery *bakery, ug_atlas_cell *cells) {
    ug_set names = {.arena = bakery->arena};
    size_t texels = 0;
    for (uint32_t i = 0; i < bakery->paths->count && texels <= UG_IMAGE_MOST_PIXELS; i++) {
        const char *path = bakery->paths->items[i];
        const char *name = ug_path_name(path);
        const char *dot = strrchr(name, '.');
        size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
        if (!load(bakery, path, ug_baked_space(bakery), &cells[i].image))
            return 0;
        cells[i].name = ug_copy(bakery->arena, name, length);
        uint32_t first = ug_set_add(&names, name, length);
        if (first != i) {
            ug_report(&bakery->diagnostics, UG_ERROR, UG_FILE(path),
                      "its cell would be called '%s', as is that of '%s'", cells[i].name,
                      bakery->paths->items[first]);
            return 0;
        }
        texels += texel_count(&cells[i].image);
    }
    return names.keys.count;
}

static ug_bytes describe_atlas(ug_arena *arena, const ug_bitmap *atlas, const ug_atlas_cell *cells,
                               uint32_t count) {
    double width = atlas->width;
    double height = atlas->height;
    uint32_t mips = UINT32_MAX;
    ug_buffer rows = {.arena = arena};
    for (const ug_atlas_cell *cell = cells; cell < cells + count; cell++) {
        mips = cell->last_mip < mips ? cell->last_mip : mips;
        ug_buffer_print(
            &rows, "    [%s] = { x = %.15g, y = %.15g, size = vec2(%.15g, %.15g), mips = %u },\n",
            ug_lua_string(arena, cell->name), cell->x / width, cell->y / height,
            cell->image.width / width, cell->image.height / height, cell->last_mip);
    }
    const char *text =
        ug_format_string(arena,
                         "-- Made by `underglow bake atlas`. Each cell is for map.atlas.\n"
                         "return {\n  width = %u,\n  height = %u,\n"
                         "  mips = %u, -- The last mip that keeps every cell apart.\n"
                         "  cells = {\n%s  },\n}\n",
                         atlas->width, atlas->height, mips, rows.data);
    return (ug_bytes){text, strlen(text)};
}

static ug_status run_atlas(ug_arena *arena, const ug_arguments *arguments,
                           ug_compile_options options) {
    ug_bakery bakery;
    if (!ug_open_bakery(arena, &ug_bake_atlas_command, arguments, options, png_or_hdr, &bakery))
        return UG_WRONG_CALL;
    const char *module = bakery.flags[UG_FLAG_MODULE].text;
    if (!ug_path_has_extension(module, ".lua"))
        return ug_wrong_call(arena, bakery.command, "the name after --module must end in .lua");
    ug_atlas_cell *cells = UG_NEW(arena, ug_atlas_cell, bakery.paths->count);
    uint32_t count = load_cells(&bakery, cells);
    ug_bitmap atlas;
    if (count && ug_bake_atlas(arena, cells, count, &atlas)) {
        ug_add_baked_image(&bakery, bakery.output, &atlas, ug_baked_space(&bakery));
        UG_PUSH(arena, &bakery.files,
                (ug_baked_file){module, describe_atlas(arena, &atlas, cells, count)});
        ug_save_bakery(&bakery);
    } else if (count) {
        ug_report(&bakery.diagnostics, UG_ERROR, UG_FILE(bakery.output),
                  "the images do not fit in an atlas of %d a side and %d texels",
                  UG_IMAGE_LONGEST_SIDE, UG_IMAGE_MOST_PIXELS);
    }
    return ug_close_bakery(&bakery);
}

/* ---- Flooding ------------------------------------------------------------------------------- */

static bool flood(ug_bakery *bakery) {
    const char *path = bakery->paths->items[0];
    const char *mask_path = bakery->flags[UG_FLAG_MASK].text;
    ug_bitmap image;
    ug_bitmap mask = {0};
    if (!load(bakery, path, ug_baked_space(bakery), &image) ||
        (mask_path && !load(bakery, mask_path, UG_IMAGE_RAW, &mask)))
        return false;
    ug_diagnostics *diagnostics = &bakery->diagnostics;
    if (mask_path && (mask.width != image.width || mask.height != image.height))
        return ug_report(diagnostics, UG_ERROR, UG_FILE(mask_path),
                         "the mask is %u x %u, but the image is %u x %u", mask.width, mask.height,
                         image.width, image.height);
    float *weights = UG_NEW(bakery->arena, float, texel_count(&image));
    bool has_gaps = false;
    for (size_t i = 0; i < texel_count(&image); i++) {
        weights[i] = mask_path ? (float)(mask.pixels[i * 4] * mask.pixels[i * 4 + 3] >= 0.5F)
                               : image.pixels[i * 4 + 3];
        has_gaps |= weights[i] == 0;
    }
    if (!has_gaps)
        ug_report(diagnostics, UG_WARNING, UG_FILE(path), "there is nothing to flood: %s",
                  mask_path ? "the mask keeps every texel"
                            : "no texel is transparent, and there is no --mask");
    if (!ug_flood(bakery->arena, &image, weights))
        return ug_report(diagnostics, UG_ERROR, UG_FILE(path), "there is nothing to keep: %s",
                         mask_path ? "all of the mask is dark" : "every texel is transparent");
    ug_add_baked_image(bakery, bakery->output, &image, ug_baked_space(bakery));
    return true;
}

static ug_status run_flood(ug_arena *arena, const ug_arguments *arguments,
                           ug_compile_options options) {
    ug_bakery bakery;
    if (!ug_open_bakery(arena, &ug_bake_flood_command, arguments, options, png_or_hdr, &bakery))
        return UG_WRONG_CALL;
    if (flood(&bakery))
        ug_save_bakery(&bakery);
    return ug_close_bakery(&bakery);
}

/* ---- A difference --------------------------------------------------------------------------- */

/* Null unless it is a colour from black to white. */
static const float *read_color(ug_arena *arena, const char *text) {
    ug_setting color;
    if (strchr(text, '=') ||
        ug_parse_setting(arena, ug_format_string(arena, "color=%s", text), &color) ||
        color.count != 3)
        return NULL;
    for (int c = 0; c < 3; c++)
        if (color.values[c] < 0 || color.values[c] > 1)
            return NULL;
    return color.values;
}

static ug_status run_difference(ug_arena *arena, const ug_arguments *arguments,
                                ug_compile_options options) {
    ug_bakery bakery;
    if (!ug_open_bakery(arena, &ug_bake_difference_command, arguments, options,
                        (const char *[]){".png", NULL}, &bakery))
        return UG_WRONG_CALL;
    const float *placeholder = read_color(arena, bakery.flags[UG_FLAG_PLACEHOLDER].text);
    if (!placeholder)
        return ug_wrong_call(arena, bakery.command,
                             "--placeholder takes a colour such as '#ff8000', or three linear "
                             "numbers from 0 to 1");
    const char *model = bakery.flags[UG_FLAG_MODEL].text;
    ug_bitmap image;
    if (load(&bakery, bakery.paths->items[0], ug_baked_space(&bakery), &image)) {
        ug_bake_difference(&image, placeholder, model && strcmp(model, "oklab") == 0);
        ug_add_baked_image(&bakery, bakery.output, &image, UG_IMAGE_RAW);
        ug_save_bakery(&bakery);
    }
    return ug_close_bakery(&bakery);
}

#define IMAGE_FLAGS UG_BAKE_FLAGS, UG_FLAG(SPACE), UG_FLAG(BITS)

const ug_command ug_bake_atlas_command = {
    .name = "bake atlas",
    .usage = "IMAGE... -o X.png --module _X.lua",
    .summary = "images to an atlas, with its cells as a Lua module",
    .description = "Lays the images on a power-of-two grid and fills out their edges. The module\n"
                   "has a cell for map.atlas under each file's name, less its extension.",
    .flags = {IMAGE_FLAGS, UG_FLAG(MODULE)},
    .required = {UG_FLAG(OUTPUT), UG_FLAG(MODULE)},
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run_atlas,
};

const ug_command ug_bake_flood_command = {
    .name = "bake flood",
    .usage = "IMAGE -o X.png",
    .summary = "fill the texels outside a mask from the mips of those inside",
    .description = "Gives unused texels the colour of the used ones nearby, in large flat blocks:\n"
                   "mips show no fringe, and the file compresses well. Alpha stays as it is.",
    .flags = {IMAGE_FLAGS, UG_FLAG(MASK)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run_flood,
};

const ug_command ug_bake_difference_command = {
    .name = "bake difference",
    .usage = "IMAGE --placeholder COLOR -o X.png",
    .summary = "an image's difference from a colour, for recolouring",
    .description = "Writes the linear texture that color.recolor reads, or with '--model oklab'\n"
                   "color.recolor_oklab. --space is that of IMAGE.",
    .flags = {IMAGE_FLAGS, UG_FLAG(PLACEHOLDER), UG_FLAG(MODEL)},
    .required = {UG_FLAG(OUTPUT), UG_FLAG(PLACEHOLDER)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run_difference,
};
