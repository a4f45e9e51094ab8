#include "compiler/cli/bakery.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/build/outputs.h"
#include "compiler/cli/console.h"
#include "compiler/flatten/flatten.h"
#include "compiler/lua/load.h"
#include "compiler/preview/subject.h"
#include "compiler/support/extensions.h"
#include "compiler/support/files.h"

bool ug_open_bakery(ug_arena *arena, const ug_command *command, const ug_arguments *arguments,
                    ug_compile_options options, const char *const *extensions, ug_bakery *bakery) {
    *bakery = (ug_bakery){arena,
                          command,
                          arguments->flags,
                          &arguments->paths,
                          arguments->flags[UG_FLAG_OUTPUT].text,
                          options,
                          .diagnostics.arena = arena};
    if (!extensions[0])
        return true;
    ug_buffer problem = {.arena = arena};
    ug_buffer_print(&problem, "the name after -o must end in ");
    for (size_t i = 0; extensions[i]; i++) {
        if (ug_path_has_extension(bakery->output, extensions[i]))
            return true;
        ug_buffer_print(&problem, "%s%s", i ? " or " : "", extensions[i]);
    }
    ug_wrong_call(arena, command, problem.data);
    return false;
}

const ug_source_material *ug_load_baked_material(ug_bakery *bakery, ug_unit *unit) {
    const ug_load_desc load = {.path = bakery->paths->items[0],
                               .project = bakery->options.project,
                               .views = true,
                               .pictures = true};
    if (ug_is_pack_path(load.path)) {
        ug_report(&bakery->diagnostics, UG_ERROR, UG_FILE(load.path),
                  "'%s' needs a source file, not a pack", bakery->command->name);
        return NULL;
    }
    if (!ug_load(bakery->arena, &load, unit, &bakery->inputs, &bakery->diagnostics))
        return NULL;
    ug_list_images(bakery->arena, unit, &bakery->inputs);
    return ug_find_material(unit, bakery->flags[UG_FLAG_MATERIAL].text, &bakery->diagnostics);
}

/* 0 unless the text starts with a side's length. */
static uint32_t read_side(const char **text) {
    size_t digits = strspn(*text, "0123456789");
    unsigned long side = digits ? strtoul(*text, NULL, 10) : 0;
    *text += digits;
    return side <= UG_LARGEST_BAKE ? (uint32_t)side : 0;
}

const char *ug_read_baked_size(const ug_bakery *bakery, uint32_t *width, uint32_t *height) {
    const ug_flag_value *flag = &bakery->flags[UG_FLAG_BAKE_SIZE];
    const char *rest = flag->given ? flag->text : "512";
    *width = *height = read_side(&rest);
    if (*rest == 'x') {
        rest++;
        *height = read_side(&rest);
    }
    if (!*rest && *width && *height)
        return NULL;
    return ug_format_string(bakery->arena, "--size takes N or WIDTHxHEIGHT, from 1 to %d, not '%s'",
                            UG_LARGEST_BAKE, flag->text);
}

ug_image_decoding ug_baked_space(const ug_bakery *bakery) {
    const char *space = bakery->flags[UG_FLAG_SPACE].text;
    return space && strcmp(space, "linear") == 0 ? UG_IMAGE_RAW : UG_IMAGE_SRGB_TO_LINEAR;
}

void ug_add_baked_image(ug_bakery *bakery, const char *path, const ug_bitmap *image,
                        ug_image_decoding decoding) {
    const char *bits = bakery->flags[UG_FLAG_BITS].text;
    ug_bitmap stored = *image;
    stored.bits = (bits ? strcmp(bits, "8") == 0 : image->bits == 8) ? 8 : 16;
    ug_bytes contents = ug_path_has_extension(path, ".hdr")
                            ? ug_encode_hdr(bakery->arena, image)
                            : ug_encode_bitmap_png(bakery->arena, &stored, decoding);
    UG_PUSH(bakery->arena, &bakery->files, (ug_baked_file){path, contents});
}

bool ug_save_bakery(ug_bakery *bakery) {
    const ug_baked_file *files = bakery->files.items;
    for (uint32_t i = 0; i < bakery->files.count; i++)
        ug_check_destination(files[i].path, &bakery->inputs, &bakery->diagnostics);
    for (uint32_t i = 0; i < bakery->files.count && !bakery->diagnostics.error_count; i++)
        ug_save_file(files[i].path, files[i].contents, &bakery->diagnostics);
    return !bakery->diagnostics.error_count;
}

ug_status ug_close_bakery(const ug_bakery *bakery) {
    ug_print_diagnostics(&bakery->diagnostics);
    return bakery->diagnostics.error_count ? UG_FAILED : UG_FINE;
}
