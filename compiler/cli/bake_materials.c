/* `bake surface` and `bake color`. */
#include <string.h>

#include "compiler/cli/bakery.h"
#include "compiler/cli/console.h"
#include "compiler/flatten/texture_set.h"
#include "compiler/lua/load.h"
#include "compiler/preview/settings.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"

static const char *read_call(const ug_bakery *bakery, ug_flatten_desc *desc) {
    const ug_flag_value *flags = bakery->flags;
    *desc = (ug_flatten_desc){.samples =
                                  flags[UG_FLAG_SAMPLES].given ? flags[UG_FLAG_SAMPLES].number : 2,
                              .tier = flags[UG_FLAG_BAKE_TIER].text,
                              .options = flags[UG_FLAG_PREVIEW_OPTION].list};
    const char *problem = ug_read_baked_size(bakery, &desc->width, &desc->height);
    if (problem)
        return problem;
    if (desc->samples > UG_MOST_BAKE_SAMPLES)
        return ug_format_string(bakery->arena, "--samples takes a number from 1 to %d, not %u",
                                UG_MOST_BAKE_SAMPLES, desc->samples);
    return ug_parse_settings(bakery->arena, &flags[UG_FLAG_SET].list, &desc->settings);
}

static ug_status run(ug_bakery *bakery, void (*bake)(ug_bakery *, const ug_flattener *)) {
    ug_flatten_desc desc;
    const char *problem = read_call(bakery, &desc);
    if (problem)
        return ug_wrong_call(bakery->arena, bakery->command, problem);
    ug_unit *unit = UG_NEW(bakery->arena, ug_unit, 1);
    const ug_source_material *material = ug_load_baked_material(bakery, unit);
    ug_flattener flat;
    if (material && ug_open_flattener(bakery->arena, unit, material, &desc, &bakery->options, &flat,
                                      &bakery->diagnostics))
        bake(bakery, &flat);
    return ug_close_bakery(bakery);
}

/* ---- A surface ------------------------------------------------------------------------------ */

/* Where the new file lies decides which project it belongs to, and what it may require. */
static void warn_if_stranded(ug_bakery *bakery) {
    ug_diagnostics found = {.arena = bakery->arena};
    const ug_load_desc load = {.path = bakery->output, .project = bakery->options.project};
    if (ug_load(bakery->arena, &load, UG_NEW(bakery->arena, ug_unit, 1), &(ug_strings){0}, &found))
        return;
    for (uint32_t i = 0; i < found.list.count; i++)
        if (found.list.items[i].severity == UG_ERROR)
            ug_report(&bakery->diagnostics, UG_WARNING, UG_FILE(bakery->output),
                      "it does not load from here, so bake it beside the original: %s",
                      found.list.items[i].message);
}

static void bake_surface(ug_bakery *bakery, const ug_flattener *flat) {
    ug_arena *arena = bakery->arena;
    const char *module =
        ug_path_from(arena, ug_path_folder(arena, bakery->output), bakery->paths->items[0]);
    if (!ug_starts_with(module, "../") && !ug_path_root(module))
        module = ug_format_string(arena, "./%s", module);
    bool gltf = bakery->flags[UG_FLAG_PACKING].chosen >> UG_PACKING_GLTF;
    if (ug_make_texture_set(flat, gltf ? UG_PACKING_GLTF : UG_PACKING_MAER, bakery->output, module,
                            &bakery->files) &&
        ug_save_bakery(bakery))
        warn_if_stranded(bakery);
}

static ug_status run_surface(ug_arena *arena, const ug_arguments *arguments,
                             ug_compile_options options) {
    ug_bakery bakery;
    return ug_open_bakery(arena, &ug_bake_surface_command, arguments, options,
                          (const char *[]){".lua", NULL}, &bakery)
               ? run(&bakery, bake_surface)
               : UG_WRONG_CALL;
}

/* ---- A colour ------------------------------------------------------------------------------- */

static void bake_color(ug_bakery *bakery, const ug_flattener *flat) {
    ug_bitmap color = {0};
    ug_bitmap alpha = {0};
    ug_warn_of_lost_inputs(flat, NULL);
    ug_warn_of_lost_inputs(flat, "surface.alpha");
    if (!ug_flatten(flat, NULL, &color) || !ug_flatten(flat, "surface.alpha", &alpha))
        return;
    for (size_t i = 0; i < (size_t)color.width * color.height * 4; i += 4)
        color.pixels[i + 3] = alpha.pixels[i];
    ug_add_baked_image(bakery, bakery->output, &color, ug_baked_space(bakery));
    ug_save_bakery(bakery);
}

static ug_status run_color(ug_arena *arena, const ug_arguments *arguments,
                           ug_compile_options options) {
    ug_bakery bakery;
    return ug_open_bakery(arena, &ug_bake_color_command, arguments, options,
                          (const char *[]){".png", ".hdr", NULL}, &bakery)
               ? run(&bakery, bake_color)
               : UG_WRONG_CALL;
}

#define FLATTEN_FLAGS \
    UG_BAKE_FLAGS, UG_FLAG(PROJECT), UG_FLAG(JOBS), UG_FLAG(MATERIAL), UG_FLAG(BAKE_TIER), \
        UG_FLAG(BAKE_SIZE), UG_FLAG(SAMPLES), UG_FLAG(SET), UG_FLAG(PREVIEW_OPTION)

const ug_command ug_bake_surface_command = {
    .name = "bake surface",
    .usage = "FILE -o X.lua",
    .summary = "a material's surface to textures, and a material that reads them",
    .description =
        "Evaluates the surface over uv 0 to 1. Writes X_albedo.png, X_normal.png and\n"
        "X_maer.png or X_orm.png where they vary, and X.lua, which reads them and takes\n"
        "all else from the original. What depends on the view, the world, time or the\n"
        "mesh cannot be captured, and draws a warning.",
    .flags = {FLATTEN_FLAGS, UG_FLAG(PACKING)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run_surface,
};

const ug_command ug_bake_color_command = {
    .name = "bake color",
    .usage = "FILE -o X.png",
    .summary = "a material's colour and alpha to one image",
    .description =
        "Evaluates the colour and alpha over uv 0 to 1. Without lighting, the colour is\n"
        "base_color + emissive. X.hdr keeps values above 1, and has no alpha.",
    .flags = {FLATTEN_FLAGS, UG_FLAG(SPACE), UG_FLAG(BITS)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run_color,
};
