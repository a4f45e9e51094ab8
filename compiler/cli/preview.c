#include "compiler/preview/preview.h"

#include "compiler/build/outputs.h"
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
    if (size && (size < UG_SMALLEST_PREVIEW || size > UG_LARGEST_PREVIEW))
        return ug_format_string(arena, "--size takes a number from %d to %d, not %u",
                                UG_SMALLEST_PREVIEW, UG_LARGEST_PREVIEW, size);
    const char *problem = ug_parse_settings(arena, &flags[UG_FLAG_SET].list, &desc->settings);
    if (problem || !flags[UG_FLAG_SCALE].given)
        return problem;
    return read_scale(arena, flags[UG_FLAG_SCALE].text, desc->studio.scale);
}

static bool write_preview(ug_arena *arena, const ug_arguments *arguments,
                          const ug_preview_desc *desc, const ug_compile_options *options,
                          ug_diagnostics *diagnostics) {
    const char *path = arguments->flags[UG_FLAG_OUTPUT].text;
    ug_strings inputs = {0};
    const ug_unit *unit = ug_load_unit(arena, arguments->paths.items[0], (ug_bytes){0}, options,
                                       &inputs, diagnostics);
    if (!unit)
        return false;
    ug_list_images(arena, unit, &inputs);
    const ug_source_material *material =
        ug_find_material(unit, arguments->flags[UG_FLAG_MATERIAL].text, diagnostics);
    ug_sheet sheet;
    return material && ug_check_destination(path, &inputs, diagnostics) &&
           ug_preview(arena, unit, material, desc, options, &sheet, diagnostics) &&
           ug_save_product(path, ug_encode_png(arena, sheet.rgba, sheet.width, sheet.height),
                           diagnostics);
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    ug_preview_desc desc;
    const char *problem = read_call(arena, arguments, &desc);
    if (problem)
        return ug_wrong_call(arena, &ug_preview_command, problem);
    options.views = desc.view != NULL;
    options.pictures = true;
    ug_diagnostics diagnostics = {.arena = arena};
    bool written = write_preview(arena, arguments, &desc, &options, &diagnostics);
    ug_print_diagnostics(&diagnostics);
    return written ? UG_FINE : UG_FAILED;
}

const ug_command ug_preview_command = {
    .name = "preview",
    .usage = "FILE -o X.png",
    .summary = "draw the tiers side by side",
    .description = "Draws each tier with its instruction count, on the CPU. A view is lit, terms,\n"
                   "term.NAME, difference, albedo, light, or a surface channel such as normal.\n"
                   "With --pass, it draws each render target of that pass, or else its depth.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_FLAG(OUTPUT), UG_FLAG(MATERIAL), UG_FLAG(VIEW),
              UG_FLAG(PASS), UG_FLAG(SHAPE), UG_FLAG(SCALE), UG_FLAG(PREVIEW_SIZE), UG_FLAG(SET),
              UG_FLAG(PREVIEW_OPTION)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run,
};
