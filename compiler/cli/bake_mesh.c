/* `bake mesh`. */
#include <uv.h>

#include "compiler/cli/bakery.h"
#include "compiler/cli/console.h"
#include "compiler/meshes/mesh_maps.h"
#include "compiler/report/table.h"
#include "compiler/support/files.h"

enum { USUAL_RAYS = 96, MOST_RAYS = 4096 };

static const char *read_call(const ug_bakery *bakery, ug_mesh_maps_desc *desc) {
    ug_arena *arena = bakery->arena;
    const ug_flag_value *flags = bakery->flags;
    desc->rays = flags[UG_FLAG_RAYS].given ? flags[UG_FLAG_RAYS].number : USUAL_RAYS;
    if (desc->rays > MOST_RAYS)
        return ug_format_string(arena, "--rays takes a number from 1 to %d, not %u", MOST_RAYS,
                                desc->rays);
    ug_file_kind kind = ug_file_kind_of(bakery->output);
    if (kind != UG_FOLDER && (kind != UG_MISSING || ug_path_has_extension(bakery->output, ".png")))
        return "'bake mesh' writes three images, so -o takes a folder";
    const char *problem = ug_read_baked_size(bakery, &desc->width, &desc->height);
    problem = problem ? problem
                      : ug_read_length(arena, flags, UG_FLAG_OCCLUSION_DISTANCE, &desc->distance);
    problem = problem ? problem : ug_read_length(arena, flags, UG_FLAG_RADIUS, &desc->radius);
    return problem ? problem : ug_read_length(arena, flags, UG_FLAG_THICKEST, &desc->thickest);
}

static bool choose_part(ug_bakery *bakery, const ug_model *model, int *part) {
    const char *name = bakery->flags[UG_FLAG_MATERIAL].text;
    *part = name ? ug_find_part(model, name) : -1;
    return !name || *part >= 0 ||
           ug_report(
               &bakery->diagnostics, UG_ERROR, UG_FILE(model->path), "it has no material '%s'%s",
               name,
               ug_suggest(bakery->arena, name, model->parts.items + 1, model->parts.count - 1));
}

static bool bake(const ug_bakery *bakery, ug_model *model, ug_mesh_maps_desc *desc, float **maps) {
    ug_progress unseen = {0};
    ug_progress *progress = bakery->options.progress ? bakery->options.progress : &unseen;
    progress->started = uv_hrtime();
    progress->total = desc->height;
    progress->files = 1;
    desc->rows_done = &progress->steps;
    bool is_baked = ug_bake_mesh_maps(model, desc, maps);
    desc->rows_done = NULL;
    progress->files = 0;
    return is_baked;
}

static void save_maps(ug_bakery *bakery, const ug_mesh_maps_desc *desc, float *const *maps) {
    ug_arena *arena = bakery->arena;
    size_t size = (size_t)desc->width * desc->height;
    const ug_bitmap image = {desc->width, desc->height, 16, UG_NEW(arena, float, size * 4)};
    for (int i = 0; i < UG_MESH_MAPS; i++) {
        for (size_t k = 0; k < size * 4; k++)
            image.pixels[k] = k % 4 == 3 ? 1 : maps[i][k / 4];
        const char *name = ug_format_string(arena, "%s.png", ug_mesh_map_names[i]);
        ug_add_baked_image(bakery, ug_path_join(arena, bakery->output, name), &image, UG_IMAGE_RAW);
    }
    if (!ug_save_bakery(bakery))
        return;
    const char *const whites[] = {
        "open sky", ug_format_string(arena, "a bend of radius %g", (double)desc->radius),
        ug_format_string(arena, "%g thick", (double)desc->thickest)};
    for (int i = 0; i < UG_MESH_MAPS; i++)
        ug_print(ug_format_string(arena, "wrote %s: white is %s\n",
                                  ug_printable(arena, bakery->files.items[i].path), whites[i]));
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    ug_bakery bakery;
    ug_open_bakery(arena, &ug_bake_mesh_command, arguments, options, (const char *[]){NULL},
                   &bakery);
    ug_mesh_maps_desc desc = {.jobs = options.jobs};
    const char *problem = read_call(&bakery, &desc);
    if (problem)
        return ug_wrong_call(arena, bakery.command, problem);
    ug_model model = {arena, &bakery.diagnostics, arguments->paths.items[0],
                      .files = &bakery.inputs};
    float *maps[UG_MESH_MAPS];
    if (ug_load_model(&model) && choose_part(&bakery, &model, &desc.part) &&
        bake(&bakery, &model, &desc, maps))
        save_maps(&bakery, &desc, maps);
    return ug_close_bakery(&bakery);
}

const ug_command ug_bake_mesh_command = {
    .name = "bake mesh",
    .usage = "MODEL -o FOLDER",
    .summary = "a model's occlusion, curvature and thickness",
    .description = "Writes occlusion.png, curvature.png and thickness.png over the UVs of a glTF,\n"
                   "GLB or OBJ file. They are linear, and lengths are in the model's units. With\n"
                   "--material, it bakes that part, which the rest still shades.",
    .flags = {UG_BAKE_FLAGS, UG_FLAG(JOBS), UG_FLAG(MATERIAL), UG_FLAG(BAKE_SIZE), UG_FLAG(BITS),
              UG_FLAG(RAYS), UG_FLAG(OCCLUSION_DISTANCE), UG_FLAG(RADIUS), UG_FLAG(THICKEST)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run,
};
