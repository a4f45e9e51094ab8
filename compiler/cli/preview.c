#include "compiler/preview/preview.h"

#include "compiler/build/outputs.h"
#include "compiler/build/watch.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/preview/settings.h"
#include "compiler/support/extensions.h"
#include "compiler/support/files.h"
#include "compiler/support/image.h"

static const char *read_scale(ug_arena *arena, const char *text, float scale[3]) {
    uint32_t count = ug_parse_numbers(text, scale, 3);
    bool fine = count == 1 || count == 3;
    for (uint32_t i = 0; fine && i < 3; i++) {
        scale[i] = scale[i % count];
        fine = scale[i] >= 0.001F && scale[i] <= 1000;
    }
    return fine
               ? NULL
               : ug_format_string(arena,
                                  "--scale takes one number or three, from 0.001 to 1000, not '%s'",
                                  text);
}

static const char *read_call(ug_arena *arena, const ug_arguments *arguments,
                             ug_preview_desc *desc) {
    const ug_flag_value *flags = arguments->flags;
    uint32_t size = flags[UG_FLAG_PREVIEW_SIZE].number;
    *desc = (ug_preview_desc){.view = flags[UG_FLAG_VIEW].text,
                              .pass = flags[UG_FLAG_PASS].text,
                              .studio = {.shape = flags[UG_FLAG_SHAPE].text, .size = size},
                              .options = flags[UG_FLAG_PREVIEW_OPTION].list};
    if (ug_file_kind_of(arguments->paths.items[0]) == UG_FOLDER)
        return "'preview' takes a file, not a folder";
    if (ug_is_pack_path(arguments->paths.items[0]))
        return "'preview' needs a source file, not a pack";
    if (!ug_path_has_extension(flags[UG_FLAG_OUTPUT].text, ".png"))
        return "'preview' writes a PNG, so the name after -o must end in .png";
    if (desc->view && desc->pass)
        return "--pass shows what a pass writes, so it cannot go with --view";
    if (desc->studio.shape && flags[UG_FLAG_MESH].given)
        return "--mesh cannot go with --shape";
    if (size && (size < UG_SMALLEST_PREVIEW || size > UG_LARGEST_PREVIEW))
        return ug_format_string(arena, "--size takes a number from %d to %d, not %u",
                                UG_SMALLEST_PREVIEW, UG_LARGEST_PREVIEW, size);
    const char *problem = ug_parse_settings(arena, &flags[UG_FLAG_SET].list, &desc->settings);
    problem =
        problem ? problem : ug_read_length(arena, flags, UG_FLAG_DISTANCE, &desc->studio.distance);
    if (problem || !flags[UG_FLAG_SCALE].given)
        return problem;
    return read_scale(arena, flags[UG_FLAG_SCALE].text, desc->studio.scale);
}

typedef struct previewer {
    const ug_arguments *arguments;
    ug_preview_desc desc;
    ug_compile_options options;
    ug_arena *keeper; /* Under --watch, it holds the last good picture. */
    ug_sheet *last;
} previewer;

static bool draw(ug_arena *arena, const previewer *p, ug_strings *inputs, ug_sheet *sheet,
                 ug_diagnostics *diagnostics) {
    const ug_unit *unit = ug_load_unit(arena, p->arguments->paths.items[0], (ug_bytes){0},
                                       &p->options, inputs, diagnostics);
    if (!unit)
        return false;
    ug_list_images(arena, unit, inputs);
    const ug_source_material *material =
        ug_find_material(unit, p->arguments->flags[UG_FLAG_MATERIAL].text, diagnostics);
    ug_preview_desc desc = p->desc;
    desc.files = inputs;
    return material && ug_preview(arena, unit, material, &desc, &p->options, sheet, diagnostics);
}

static ug_sheet copy_sheet(ug_arena *arena, ug_sheet sheet) {
    sheet.rgba = ug_copy(arena, sheet.rgba, (size_t)sheet.width * sheet.height * 4);
    return sheet;
}

static bool write_preview(const void *settings, ug_arena *arena, const ug_inputs *found,
                          ug_watch *watch) {
    (void)found;
    const previewer *p = settings;
    const char *path = p->arguments->flags[UG_FLAG_OUTPUT].text;
    ug_diagnostics diagnostics = {.arena = arena};
    ug_batch_file file = {.path = p->arguments->paths.items[0]};
    ug_sheet sheet;
    ug_forget_files(p->options.cache);
    file.failed = !draw(arena, p, &file.result.dependencies, &sheet, &diagnostics);
    if (watch)
        ug_watch_remember(watch, &file);
    if (watch && !file.failed) {
        ug_arena_free(p->keeper);
        *p->last = copy_sheet(p->keeper, sheet);
    } else if (file.failed && p->last->rgba) {
        ug_buffer errors = {.arena = arena};
        ug_diagnostics_print(&diagnostics, &errors);
        sheet = copy_sheet(arena, *p->last);
        ug_paint_alarm(&sheet, ug_buffer_text(&errors));
    }
    bool is_saved =
        (!file.failed || p->last->rgba) &&
        ug_check_destination(path, &file.result.dependencies, &diagnostics) &&
        ug_save_product(path, ug_encode_png(arena, sheet.rgba, sheet.width, sheet.height),
                        &diagnostics);
    ug_print_diagnostics(&diagnostics);
    return is_saved && !file.failed;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    previewer p = {arguments, .options = options, .keeper = &(ug_arena){0}, .last = &(ug_sheet){0}};
    const char *problem = read_call(arena, arguments, &p.desc);
    if (problem)
        return ug_wrong_call(arena, &ug_preview_command, problem);
    p.options.views = p.desc.view != NULL;
    p.options.pictures = true;
    bool fine = arguments->flags[UG_FLAG_WATCH].given
                    ? ug_run_builds(arena, &(ug_watch_desc){&arguments->paths, write_preview, &p,
                                                            ug_announce_round, ug_print_diagnostics,
                                                            &options.lone})
                    : write_preview(&p, arena, NULL, NULL);
    ug_arena_free(p.keeper);
    return fine ? UG_FINE : UG_FAILED;
}

const ug_command ug_preview_command = {
    .name = "preview",
    .usage = "FILE -o X.png",
    .summary = "draw the tiers side by side",
    .description = "Draws each tier with its instruction count, on the CPU. A view is lit, terms,\n"
                   "term.NAME, difference, albedo, light, or a surface channel such as normal.\n"
                   "With --pass, it draws each render target of that pass, or else its depth.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_FLAG(OUTPUT), UG_FLAG(MATERIAL), UG_FLAG(VIEW),
              UG_FLAG(PASS), UG_FLAG(SHAPE), UG_FLAG(MESH), UG_FLAG(SCALE), UG_FLAG(DISTANCE),
              UG_FLAG(WATCH), UG_FLAG(PREVIEW_SIZE), UG_FLAG(SET), UG_FLAG(PREVIEW_OPTION)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run,
};
