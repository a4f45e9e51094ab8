/* Flags and commands as tables, which drive parsing, help and suggestions alike. */
#ifndef UG_ARGUMENTS_H
#define UG_ARGUMENTS_H

#include "compiler/driver/driver.h"

typedef enum ug_flag {
    UG_FLAG_OUTPUT,
    UG_FLAG_TARGET,
    UG_FLAG_ENGINE,
    UG_FLAG_MATERIAL,
    UG_FLAG_TIER,
    UG_FLAG_PASS,
    UG_FLAG_OPTION,
    UG_FLAG_LOOSE,
    UG_FLAG_STRIP,
    UG_FLAG_DEPFILE,
    UG_FLAG_HEADER,
    UG_FLAG_WATCH,
    UG_FLAG_SIZES,
    UG_FLAG_VALIDATE,
    UG_FLAG_VARIANTS,
    UG_FLAG_GPU,
    UG_FLAG_STATS_FORMAT,
    UG_FLAG_BASELINE,
    UG_FLAG_REPORT_BASELINE,
    UG_FLAG_TOLERANCE,
    UG_FLAG_STRICT,
    UG_FLAG_IMAGES,
    UG_FLAG_UPDATE,
    UG_FLAG_CHECK_FORMAT,
    UG_FLAG_VERDICT,
    UG_FLAG_IR,
    UG_FLAG_CODE,
    UG_FLAG_MAX_ERROR,
    UG_FLAG_OPTIMIZE,
    UG_FLAG_PRESHADER,
    UG_FLAG_PROFILE,
    UG_FLAG_WRITE_PROFILE,
    UG_FLAG_DRAW_SIZE,
    UG_FLAG_VIEW,
    UG_FLAG_SHAPE,
    UG_FLAG_MESH,
    UG_FLAG_SCALE,
    UG_FLAG_DISTANCE,
    UG_FLAG_PREVIEW_SIZE,
    UG_FLAG_SET,
    UG_FLAG_PREVIEW_OPTION,
    UG_FLAG_BAKE_TIER,
    UG_FLAG_BAKE_SIZE,
    UG_FLAG_SAMPLES,
    UG_FLAG_RAYS,
    UG_FLAG_OCCLUSION_DISTANCE,
    UG_FLAG_RADIUS,
    UG_FLAG_THICKEST,
    UG_FLAG_PACKING,
    UG_FLAG_SPACE,
    UG_FLAG_BITS,
    UG_FLAG_TEXTURE,
    UG_FLAG_CUBE_SIZE,
    UG_FLAG_MODULE,
    UG_FLAG_MASK,
    UG_FLAG_PLACEHOLDER,
    UG_FLAG_MODEL,
    UG_FLAG_BINDINGS,
    UG_FLAG_SHADERS,
    UG_FLAG_STAGE,
    UG_FLAG_ENTRY,
    UG_FLAG_DEFINE,
    UG_FLAG_INCLUDE,
    UG_FLAG_BUDGET,
    UG_FLAG_MAX_ITERATIONS,
    UG_FLAG_PROJECT,
    UG_FLAG_STARTER,
    UG_FLAG_DEFINITIONS,
    UG_FLAG_CACHE,
    UG_FLAG_CACHE_LIMIT,
    UG_FLAG_JOBS,
    UG_FLAG_VERBOSE,
    UG_FLAG_HELP,
    UG_FLAG_COUNT
} ug_flag;

/* Two flags may have one name if no command takes both. */
typedef bool ug_flag_set[UG_FLAG_COUNT];
#define UG_FLAG(name) [UG_FLAG_##name] = true

/* What every command that compiles takes. */
#define UG_COMMON_FLAGS UG_FLAG(TIER), UG_FLAG(PROJECT), UG_FLAG(JOBS), UG_FLAG(HELP)

/* What every command that counts or emits code takes. */
#define UG_CODE_FLAGS UG_FLAG(OPTIMIZE), UG_FLAG(PRESHADER), UG_FLAG(PROFILE)

/* What every command that reads a GLSL, HLSL or SPIR-V file takes. */
#define UG_SHADER_FLAGS \
    UG_FLAG(BINDINGS), UG_FLAG(SHADERS), UG_FLAG(STAGE), UG_FLAG(ENTRY), UG_FLAG(DEFINE), \
        UG_FLAG(INCLUDE), UG_FLAG(BUDGET), UG_FLAG(MAX_ITERATIONS)

/* What every command that shares a cache takes. */
#define UG_CACHE_FLAGS UG_FLAG(CACHE), UG_FLAG(CACHE_LIMIT), UG_FLAG(VERBOSE)

typedef enum ug_flag_kind {
    UG_SWITCH,
    UG_VALUE,          /* The last one holds. */
    UG_NUMBER,         /* Likewise, and it is a whole number above zero. */
    UG_REPEATED,       /* Each one is an item of the list, commas and all. */
    UG_LIST,           /* Split at commas; repeats add up. */
    UG_LIST_OR_NOTHING /* Likewise, and it may be empty. */
} ug_flag_kind;

typedef struct ug_flag_spec {
    const char *name; /* With its dashes. */
    char letter;
    ug_flag_kind kind;
    const char *placeholder;
    const char *help;
    const char *const *choices; /* Ends in a null. Null for any value. */
} ug_flag_spec;

extern const ug_flag_spec ug_flags[UG_FLAG_COUNT];

typedef struct ug_flag_value {
    bool given;
    const char *text; /* Or null. */
    uint32_t number;
    ug_strings list;
    uint32_t chosen; /* Bit i: choice i. */
} ug_flag_value;

typedef struct ug_arguments {
    ug_strings paths;
    ug_flag_value flags[UG_FLAG_COUNT];
} ug_arguments;

typedef enum ug_status { UG_FINE, UG_FAILED, UG_WRONG_CALL, UG_GATE_FAILED } ug_status;

typedef struct ug_command {
    const char *name;
    const char *usage; /* What follows the name. */
    const char *summary, *description;
    ug_flag_set flags, required;
    uint32_t least_paths, most_paths;
    /* `options` has the common flags applied, and threads and a cache. */
    ug_status (*run)(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options);
    /* Sub-commands, such as "bake color", ending in a null. With these it has no `run`. */
    const struct ug_command *const *parts;
} ug_command;

/* Parses the words after the command's name, which end in a null. Returns null, or what is wrong
 * with them. */
const char *ug_parse_arguments(ug_arena *arena, const ug_command *command, char *const *words,
                               ug_arguments *arguments);

/* Of a flag that takes a length above zero. It stays if the flag is not given. Returns null, or
 * what is wrong. */
const char *ug_read_length(ug_arena *arena, const ug_flag_value *flags, ug_flag flag,
                           float *length);

/* What it does, and its choices. */
const char *ug_flag_help(ug_arena *arena, const ug_flag_spec *spec);

void ug_print_command_help(const ug_command *command, ug_buffer *out);

#endif
