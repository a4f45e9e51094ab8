#include "compiler/support/coder.h"

#include <string.h>

#include "compiler/support/paths.h"
#include "compiler/support/text.h"

enum { MOST_LINES = 16 << 20 };

/* Null if there are not so many. */
static const void *take(ug_coder *coder, uint64_t size) {
    coder->failed |= size > coder->in.size;
    if (coder->failed)
        return NULL;
    const char *taken = coder->in.data;
    coder->in = (ug_bytes){taken + size, coder->in.size - (size_t)size};
    return taken;
}

void ug_code_raw(ug_coder *coder, void *data, size_t size) {
    const void *taken = coder->reads ? take(coder, size) : NULL;
    if (!coder->reads)
        ug_buffer_append(&coder->out, data, size);
    else if (taken)
        memcpy(data, taken, size);
    else
        memset(data, 0, size);
}

void *ug_code_count(ug_coder *coder, void *items, uint32_t *count, uint32_t *capacity,
                    size_t size) {
    UG_CODE(coder, *count);
    if (!coder->reads)
        return items;
    coder->failed |= *count > coder->in.size; /* No item takes less than a byte. */
    *capacity = *count = coder->failed ? 0 : *count;
    return ug_alloc(coder->arena, *count, size);
}

void ug_code_bytes(ug_coder *coder, ug_bytes *bytes) {
    uint64_t size = bytes->size;
    UG_CODE(coder, size);
    if (!coder->reads) {
        ug_buffer_append(&coder->out, bytes->data, bytes->size);
        return;
    }
    const void *taken = take(coder, size);
    *bytes = (ug_bytes){taken, taken ? (size_t)size : 0};
}

void ug_code_string(ug_coder *coder, const char **string) {
    ug_bytes bytes = {0};
    if (!coder->reads && *string) {
        bytes = (ug_bytes){*string, strlen(*string) + 1};
        coder->holds_base |= *coder->base && strstr(*string, coder->base);
    }
    ug_code_bytes(coder, &bytes);
    if (!coder->reads)
        return;
    coder->failed |= bytes.size && ((const char *)bytes.data)[bytes.size - 1];
    *string = coder->failed ? "" : bytes.size ? bytes.data : NULL;
}

/* The base's own folder is spelled without its slash. */
typedef enum place { ELSEWHERE, IN_BASE, AT_BASE } place;

static place place_of(const char *path, const char *base) {
    size_t length = strlen(base);
    if (!path || !length)
        return ELSEWHERE;
    if (ug_starts_with(path, base))
        return IN_BASE;
    return strlen(path) == length - 1 && ug_starts_with(base, path) ? AT_BASE : ELSEWHERE;
}

void ug_code_path(ug_coder *coder, const char **path) {
    const char *base = coder->base, *rest = *path;
    uint8_t where = coder->reads ? 0 : (uint8_t)place_of(*path, base);
    if (where != ELSEWHERE)
        rest += strlen(base) - (where == AT_BASE);
    UG_CODE(coder, where);
    ug_code_string(coder, &rest);
    if (coder->reads)
        *path = where == ELSEWHERE || !rest
                    ? rest
                    : ug_format_string(coder->arena, "%.*s%s",
                                       (int)strlen(base) - (where == AT_BASE), base, rest);
}

void ug_code_strings(ug_coder *coder, ug_strings *strings) {
    UG_CODE_COUNT(coder, *strings);
    for (uint32_t i = 0; i < strings->count; i++)
        ug_code_string(coder, &strings->items[i]);
}

void ug_code_paths(ug_coder *coder, ug_strings *paths) {
    UG_CODE_COUNT(coder, *paths);
    for (uint32_t i = 0; i < paths->count; i++)
        ug_code_path(coder, &paths->items[i]);
}

void ug_code_place(ug_coder *coder, ug_location *where) {
    const ug_source *given = coder->reads ? NULL : where->source;
    const char *path = given ? given->path : NULL;
    const char *line =
        given && given->text && where->line ? ug_source_line(given, where->line) : NULL;
    line = line ? ug_copy(coder->arena, line, strcspn(line, "\r\n")) : NULL;
    ug_code_path(coder, &path);
    UG_CODE(coder, where->line);
    ug_code_string(coder, &line);
    if (!coder->reads)
        return;
    ug_source *source = path ? UG_NEW(coder->arena, ug_source, 1) : NULL;
    where->source = source;
    if (source)
        source->path = path;
    if (source && line && where->line && where->line <= MOST_LINES) {
        ug_buffer text = {.arena = coder->arena};
        memset(ug_buffer_extend(&text, where->line - 1), '\n', where->line - 1);
        ug_buffer_append(&text, line, strlen(line));
        source->text = text.data;
    }
}

void ug_code_diagnostic(ug_coder *coder, ug_diagnostic *diagnostic) {
    UG_CODE(coder, diagnostic->severity);
    ug_code_path(coder, &diagnostic->path);
    UG_CODE(coder, diagnostic->line);
    ug_code_string(coder, &diagnostic->message);
    ug_code_string(coder, &diagnostic->excerpt);
}

void ug_code_diagnostics(ug_coder *coder, ug_diagnostics *diagnostics) {
    UG_CODE(coder, diagnostics->error_count);
    UG_CODE(coder, diagnostics->warning_count);
    UG_CODE_COUNT(coder, diagnostics->list);
    for (uint32_t i = 0; i < diagnostics->list.count; i++)
        ug_code_diagnostic(coder, &diagnostics->list.items[i]);
}
