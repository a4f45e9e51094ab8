/* What the sub-commands of `bake` share. */
#ifndef UG_BAKERY_H
#define UG_BAKERY_H

#include "compiler/bake/baked.h"
#include "compiler/cli/commands.h"
#include "compiler/support/image.h"

#define UG_BAKE_FLAGS UG_FLAG(OUTPUT), UG_FLAG(HELP)

extern const ug_command ug_bake_surface_command;
extern const ug_command ug_bake_color_command;
extern const ug_command ug_bake_mesh_command;
extern const ug_command ug_bake_panorama_command;
extern const ug_command ug_bake_ramps_command;
extern const ug_command ug_bake_brdf_command;
extern const ug_command ug_bake_atlas_command;
extern const ug_command ug_bake_flood_command;
extern const ug_command ug_bake_difference_command;

/* One run of a sub-command. */
typedef struct ug_bakery {
    ug_arena *arena;
    const ug_command *command;
    const ug_flag_value *flags;
    const ug_strings *paths;
    const char *output;
    ug_compile_options options;
    ug_diagnostics diagnostics;
    ug_strings inputs; /* No output may replace one of these. */
    ug_baked_files files;
} ug_bakery;

/* `extensions` are those that the output may have, and end in a null. With none, it is a folder.
 * False after saying that the call is wrong. */
bool ug_open_bakery(ug_arena *arena, const ug_command *command, const ug_arguments *arguments,
                    ug_compile_options options, const char *const *extensions, ug_bakery *bakery);

/* Loads the one Lua file that was named, with its views. Null after an error. */
const ug_source_material *ug_load_baked_material(ug_bakery *bakery, ug_unit *unit);

/* What --size says. Returns null, or what is wrong with it. */
const char *ug_read_baked_size(const ug_bakery *bakery, uint32_t *width, uint32_t *height);

/* What --space says. */
ug_image_decoding ug_baked_space(const ug_bakery *bakery);

/* Adds a file: Radiance HDR if it is named so, else a PNG of --bits or of the image's own. */
void ug_add_baked_image(ug_bakery *bakery, const char *path, const ug_bitmap *image,
                        ug_image_decoding decoding);

/* Writes the files, unless there was an error. Returns whether it did. */
bool ug_save_bakery(ug_bakery *bakery);

/* Prints the diagnostics. */
ug_status ug_close_bakery(const ug_bakery *bakery);

#endif
