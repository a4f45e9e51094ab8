#include "compiler/cli/shader_flags.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/support/extensions.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"
#include "compiler/support/text.h"

enum { LARGEST_LIMIT = 1000 * 1000 * 1000, LONGEST_NAME = 200 };

#define DIGITS "0123456789"
#define WORD DIGITS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const char *check_shader_files(ug_arena *arena, const ug_command *command,
                                      const ug_arguments *arguments) {
    for (uint32_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        if (!ug_is_shader_path(path) || ug_file_kind_of(path) == UG_FOLDER)
            continue;
        return command->flags[UG_FLAG_STAGE]
                   ? NULL
                   : ug_format_string(arena,
                                      "'%s' cannot take '%s': a hand-written shader has no terms, "
                                      "and is drawn only from a shader { } in Lua",
                                      command->name, path);
    }
    if (arguments->flags[UG_FLAG_SHADERS].given)
        return NULL;
    for (int flag = UG_FLAG_STAGE; flag <= UG_FLAG_BUDGET; flag++)
        if (arguments->flags[flag].given)
            return ug_format_string(arena,
                                    "%s is for GLSL, HLSL and SPIR-V files, and none is named",
                                    ug_flags[flag].name);
    return NULL;
}

/* Which words are tiers is for the project to say. */
static const char *check_limit(ug_arena *arena, const char *item) {
    const char *equals = strrchr(item, '=');
    const char *number = equals ? equals + 1 : item;
    if (equals == item || *item == '.' || !*number || number[strspn(number, DIGITS)])
        return ug_format_string(
            arena, "--budget takes N, METRIC=N, TIER=N or TIER.METRIC=N, not '%s'", item);
    if (strtoull(number, NULL, 10) > LARGEST_LIMIT)
        return ug_format_string(arena, "--budget takes limits up to %d, not %s", LARGEST_LIMIT,
                                number);
    const char *dot = equals ? strchr(ug_copy(arena, item, (size_t)(equals - item)), '.') : NULL;
    if (dot && ug_name_index(ug_metric_names, dot + 1) < 0)
        return ug_format_string(arena, "--budget has no metric '%s'%s", dot + 1,
                                ug_suggest(arena, dot + 1, ug_metric_names, UG_METRIC_COUNT));
    return NULL;
}

static const char *check_define(ug_arena *arena, const char *item) {
    size_t length = strspn(item, WORD);
    const char *rest = item + length;
    if (*rest == '(') {
        const char *end = rest + 1 + strspn(rest + 1, WORD ", ");
        rest = *end == ')' ? end + 1 : rest;
    }
    if (!length || length > LONGEST_NAME || strchr(DIGITS, *item) || (*rest && *rest != '='))
        return ug_format_string(
            arena, "--define takes NAME, NAME=VALUE or NAME(A, B)=VALUE, not '%s'", item);
    if (ug_starts_with(item, "UG_"))
        return ug_format_string(arena, "--define cannot set '%.*s': names with UG_ are Underglow's",
                                (int)length, item);
    if (strpbrk(rest, "\r\n") || item[strlen(item) - 1] == '\\')
        return ug_format_string(arena,
                                "--define takes one line for '%.*s', with no backslash at its end",
                                (int)length, item);
    return NULL;
}

const char *ug_check_shader_flags(ug_arena *arena, const ug_command *command,
                                  const ug_arguments *arguments) {
    const ug_strings *limits = &arguments->flags[UG_FLAG_BUDGET].list;
    const ug_strings *defines = &arguments->flags[UG_FLAG_DEFINE].list;
    const char *problem = check_shader_files(arena, command, arguments);
    for (uint32_t i = 0; !problem && i < limits->count; i++)
        problem = check_limit(arena, limits->items[i]);
    for (uint32_t i = 0; !problem && i < defines->count; i++)
        problem = check_define(arena, defines->items[i]);
    return problem;
}
