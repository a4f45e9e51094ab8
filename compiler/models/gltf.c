#include "compiler/models/gltf.h"

#include <cjson/cJSON.h>

#include "compiler/models/outline.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"

/* In a GLB, the file's header and that of its first chunk. */
enum { VERSION_AT = 4, FILE_SIZE_AT = 8, JSON_SIZE_AT = 12, JSON_AT = 20 };

enum { MOST_MEMORY = 1 << 30 };

static uint32_t word_at(ug_bytes file, size_t offset) {
    const uint8_t *at = (const uint8_t *)file.data + offset;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Returns null, or why the file has no JSON. Takes a byte order mark off the file. */
static const char *find_json(ug_bytes *file, ug_bytes *json) {
    const char *text = file->data;
    if (ug_is_lfs_pointer(text))
        return "it is only a Git LFS pointer; run 'git lfs pull'";
    if (ug_starts_with(text, "glTF")) {
        if (file->size >= JSON_AT && word_at(*file, VERSION_AT) != 2)
            return "it is not glTF 2: its header gives another version";
        if (file->size < JSON_AT || word_at(*file, FILE_SIZE_AT) > file->size ||
            word_at(*file, JSON_SIZE_AT) > file->size - JSON_AT)
            return "it is truncated";
        *json = (ug_bytes){text + JSON_AT, word_at(*file, JSON_SIZE_AT)};
        return NULL;
    }
    size_t mark = ug_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    text += mark;
    *json = *file = (ug_bytes){text, file->size - mark};
    return text[strspn(text, " \t\r\n")] == '{' ? NULL : "it is not a glTF or GLB file";
}

typedef struct allowance {
    ug_arena *arena;
    size_t left;
} allowance;

/* cgltf holds nothing but this memory, so running out may leave through it. */
static void *take_memory(void *context, cgltf_size size) {
    allowance *from = context;
    if (size > from->left)
        return NULL;
    from->left -= size;
    return ug_reserve(from->arena, size + 1, 1);
}

static void keep_memory(void *context, void *memory) {
    (void)context;
    (void)memory;
}

static const char *parse(ug_gltf *model, ug_bytes file) {
    allowance *memory = UG_NEW(model->arena, allowance, 1);
    *memory = (allowance){model->arena, MOST_MEMORY};
    const cgltf_options options = {.memory = {take_memory, keep_memory, memory}};
    switch (cgltf_parse(&options, file.data, file.size, &model->data)) {
    case cgltf_result_success: return NULL;
    case cgltf_result_data_too_short: return "it is truncated";
    case cgltf_result_unknown_format: return "its chunks are not those of a GLB file";
    case cgltf_result_invalid_json: return "its JSON is malformed";
    case cgltf_result_out_of_memory:
        return "its JSON takes more than the limit of 1024 MiB to hold";
    default:
        return "it breaks the rules of glTF 2: a value has the wrong type, or an index leads "
               "nowhere";
    }
}

bool ug_open_gltf(ug_gltf *model) {
    ug_bytes file, json;
    const char *problem = ug_read_file(model->arena, model->path, UG_LARGEST_MODEL, &file);
    if (problem)
        return ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path), "cannot read it: %s",
                         problem);
    problem = find_json(&file, &json);
    if (!problem && !ug_check_outline(model->path, json, model->diagnostics))
        return false;
    problem = problem ? problem : parse(model, file);
    return !problem || ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path), "%s", problem);
}

/* cgltf's own function does not join the two halves of a character past U+FFFF. */
char *ug_gltf_text(const ug_gltf *model, const char *escaped) {
    char *text = ug_copy_string(model->arena, escaped ? escaped : "");
    if (!strchr(text, '\\'))
        return text;
    cJSON *string = cJSON_Parse(ug_format_string(model->arena, "\"%s\"", text));
    if (cJSON_IsString(string)) /* It is never longer than its escapes. */
        memcpy(text, string->valuestring, strlen(string->valuestring) + 1);
    cJSON_Delete(string);
    return text;
}

const char *ug_gltf_label(const ug_gltf *model, const char *escaped) {
    enum { LONGEST = 120 };
    const char *text = ug_gltf_text(model, escaped);
    const char *cut = strlen(text) > LONGEST ? "..." : "";
    return ug_plain_text(model->arena,
                         ug_format_string(model->arena, "%.*s%s", LONGEST, text, cut));
}
