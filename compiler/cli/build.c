/* The two commands that turn sources into files: `build` and `export`. */
#include "compiler/analysis/budget.h"
#include "compiler/build/exports.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/support/extensions.h"

static void warn_of_excess(const ug_compiled *material, ug_diagnostics *diagnostics) {
    ug_check_budget(material, UG_WARNING, diagnostics);
}

static void summarize(ug_arena *arena, uint32_t materials, uint32_t variants, uint32_t shaders) {
    ug_print(ug_format_string(arena, "built %s, %s, %s\n", ug_counted(arena, materials, "material"),
                              ug_counted(arena, variants, "variant"),
                              ug_counted(arena, shaders, "distinct shader")));
}

typedef bool builder(ug_arena *arena, const ug_build_desc *desc, const ug_strings *paths);

static ug_status run(ug_arena *arena, const ug_command *command, const ug_arguments *arguments,
                     ug_compile_options options, builder *build) {
    const ug_flag_value *flags = arguments->flags;
    if (flags[UG_FLAG_WATCH].given && flags[UG_FLAG_DEPFILE].given)
        return ug_wrong_call(arena, command, "--watch cannot go with --depfile");
    for (ug_flag flag = UG_FLAG_DEPFILE; flag <= UG_FLAG_HEADER; flag++)
        if (flags[flag].given && ug_is_input_path(flags[flag].text))
            return ug_wrong_call(
                arena, command,
                ug_format_string(arena, "%s takes a file of its own, not a source or a pack",
                                 ug_flags[flag].name));
    const ug_build_desc desc = {
        .options = options,
        .output = flags[UG_FLAG_OUTPUT].text,
        .header_path = flags[UG_FLAG_HEADER].text,
        .depfile_path = flags[UG_FLAG_DEPFILE].text,
        .loose = flags[UG_FLAG_LOOSE].given,
        .strip = flags[UG_FLAG_STRIP].given,
        .inspect = warn_of_excess,
        .report = ug_print_diagnostics,
        .summarize = flags[UG_FLAG_VERBOSE].given ? summarize : NULL,
        .announce = flags[UG_FLAG_WATCH].given ? ug_announce_round : NULL,
    };
    return build(arena, &desc, &arguments->paths) ? UG_FINE : UG_FAILED;
}

static ug_status run_build(ug_arena *arena, const ug_arguments *arguments,
                           ug_compile_options options) {
    const ug_flag_value *targets = &arguments->flags[UG_FLAG_TARGET];
    options.targets = targets->chosen;
    options.validate = arguments->flags[UG_FLAG_VALIDATE].given;
    if (options.targets >> UG_TARGET_NONE & 1 && targets->list.count > 1)
        return ug_wrong_call(arena, &ug_build_command, "target 'none' cannot go with others");
    return run(arena, &ug_build_command, arguments, options, ug_build_packs);
}

static ug_status run_export(ug_arena *arena, const ug_arguments *arguments,
                            ug_compile_options options) {
    options.exports = true;
    options.engine = arguments->flags[UG_FLAG_ENGINE].text;
    return run(arena, &ug_export_command, arguments, options, ug_export_materials);
}

const ug_command ug_build_command = {
    .name = "build",
    .usage = "PATH... -o OUT",
    .summary = "compile materials into packs",
    .description =
        "Writes OUT/NAME.ugpack for each material, or one pack if OUT ends in .ugpack\n"
        "or .ugpack.zst. Compiles only what has changed since the last build there.\n"
        "A PATH is a .lua file, a folder, a GLSL, HLSL or SPIR-V file, or a pack to cut\n"
        "down or merge.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_SHADER_FLAGS, UG_FLAG(OUTPUT), UG_FLAG(TARGET),
              UG_FLAG(LOOSE), UG_FLAG(DEPFILE), UG_FLAG(HEADER), UG_FLAG(WATCH), UG_FLAG(VALIDATE),
              UG_FLAG(STRIP), UG_CACHE_FLAGS},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run_build,
};

const ug_command ug_export_command = {
    .name = "export",
    .usage = "PATH... -o OUT",
    .summary = "write materials for Godot, three.js, raylib or an engine of your own",
    .description = "Writes each material into the folder OUT as the engine's own files, with its\n"
                   "images. A PATH is a .lua file or a folder.",
    .flags = {UG_COMMON_FLAGS, UG_FLAG(OPTIMIZE), UG_FLAG(PROFILE), UG_FLAG(OUTPUT),
              UG_FLAG(ENGINE), UG_FLAG(DEPFILE), UG_FLAG(WATCH)},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run_export,
};
