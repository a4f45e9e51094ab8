#include "compiler/support/extensions.h"

#include "compiler/support/files.h"
#include "compiler/support/text.h"

static bool ends_in(const char *path, const char *ending) {
    size_t length = strlen(path), count = strlen(ending);
    for (size_t i = 0; i < count; i++)
        if (length < count || ug_lower_case(path[length - count + i]) != ending[i])
            return false;
    return true;
}

bool ug_is_compressed_pack_path(const char *path) {
    return ends_in(path, ".ugpack.zst");
}

bool ug_is_pack_path(const char *path) {
    return ends_in(path, ".ugpack") || ug_is_compressed_pack_path(path);
}

bool ug_is_shader_path(const char *path) {
    static const char *const extensions[] = {".vert", ".frag", ".comp", ".glsl", ".hlsl", ".spv",
                                             ".vs",   ".fs",   ".vsh",  ".fsh",  ".fx"};
    for (size_t i = 0; i < UG_COUNT(extensions); i++)
        if (ug_path_has_extension(path, extensions[i]))
            return true;
    return false;
}

bool ug_is_hlsl_path(const char *path) {
    return ug_path_has_extension(path, ".hlsl") || ug_path_has_extension(path, ".fx");
}

bool ug_is_input_path(const char *path) {
    return ug_path_has_extension(path, ".lua") || ug_is_pack_path(path) || ug_is_shader_path(path);
}

static const char *stage_of_word(ug_arena *arena, const char *word, size_t length) {
    static const char *const spellings[][2] = {
        {"vert", " vert vertex vs vsh "},
        {"frag", " frag fragment pixel fs fsh ps "},
        {"comp", " comp compute cs "},
        {"other", " geom tesc tese mesh task rgen rchit rahit rmiss rint rcall gs hs ds "}};
    const char *key = ug_fold_case(arena, ug_format_string(arena, " %.*s ", (int)length, word));
    for (size_t i = 0; i < UG_COUNT(spellings); i++)
        if (strstr(spellings[i][1], key))
            return spellings[i][0];
    return NULL;
}

static bool is_capital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

/* The name without the text from `start` to `end`, and without one separator beside that. */
static ug_stage_name cut_stage(ug_arena *arena, const char *name, const char *start,
                               const char *end, const char *stage) {
    if (start > name && strchr("._-", start[-1]))
        start--;
    else if (start == name && *end && strchr("_-", *end))
        end++;
    bool is_bare = start == name && (!*end || *end == '.');
    return (ug_stage_name){stage, ug_format_string(arena, "%.*s%s%s", (int)(start - name), name,
                                                   is_bare ? "shader" : "", end)};
}

/* Looks at each word before the language's extension, from the last. */
static ug_stage_name find_stage_word(ug_arena *arena, const char *name, const char *extension) {
    for (const char *end = extension; end > name;) {
        const char *word = end;
        while (word > name && !strchr("._-", word[-1]))
            word--;
        size_t length = (size_t)(end - word);
        const char *stage = stage_of_word(arena, word, length);
        /* pixel_tools.glsl and sky_mesh.glsl do not mean a stage. */
        bool is_plain_word = ug_starts_with(word, "mesh") || ug_starts_with(word, "task");
        bool is_extension = word > name && word[-1] == '.';
        if (stage && (length == 2 || is_extension || (end == extension && !is_plain_word)))
            return cut_stage(arena, name, word, end, stage);
        stage = length > 2 && is_capital(end[-2]) && end[-1] == 'S'
                    ? stage_of_word(arena, end - 2, 2)
                    : NULL;
        if (stage)
            return cut_stage(arena, name, end - 2, end, stage);
        end = word > name ? word - 1 : name;
    }
    return (ug_stage_name){NULL, name};
}

ug_stage_name ug_read_stage_name(ug_arena *arena, const char *path) {
    const char *name = ug_path_name(path), *dot = strrchr(name, '.');
    if (ug_path_has_extension(name, ".glsl") || ug_path_has_extension(name, ".spv") ||
        ug_is_hlsl_path(name))
        return find_stage_word(arena, name, dot);
    const char *stage = dot ? stage_of_word(arena, dot + 1, strlen(dot + 1)) : NULL;
    /* main.cs is C#. */
    if (!stage || !(ug_is_shader_path(name) || strcmp(stage, "other") == 0))
        return (ug_stage_name){NULL, name};
    return cut_stage(arena, name, dot + 1, dot + strlen(dot), stage);
}
