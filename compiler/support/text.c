#include "compiler/support/text.h"

#include <stdlib.h>

#include "compiler/support/buffer.h"

const char *ug_fold_case(ug_arena *arena, const char *name) {
    char *folded = ug_copy_string(arena, name);
    for (char *at = folded; *at; at++)
        *at = ug_lower_case(*at);
    return folded;
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void ug_sort_strings(const ug_strings *strings) {
    if (strings->count)
        qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
}

/* The length of the character at `at`, or 0 if it is malformed. */
static size_t decode(const unsigned char *at, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = *at;
    if (*at < 0x80)
        return 1;
    if (*at < 0xc0 || *at >= 0xf8)
        return 0;
    size_t length = 2U + (*at >= 0xe0) + (*at >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3fU);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

static bool is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0xfffe || code == 0xffff;
}

static bool is_control_but_layout(uint32_t code) {
    return is_control(code) && code != '\n' && code != '\t';
}

static const char *escape(ug_arena *arena, const char *text, bool (*escapes)(uint32_t code)) {
    ug_buffer out = {.arena = arena};
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        uint32_t code;
        size_t length = decode(at, &code);
        if (length && !(escapes && escapes(code))) {
            ug_buffer_append(&out, at, length);
            at += length;
        } else {
            ug_buffer_print(&out, "\\x%02x", *at++);
        }
    }
    return ug_buffer_text(&out);
}

const char *ug_valid_text(ug_arena *arena, const char *text) {
    return escape(arena, text, NULL);
}

const char *ug_plain_text(ug_arena *arena, const char *text) {
    return escape(arena, text, is_control);
}

const char *ug_plain_lines(ug_arena *arena, const char *text) {
    return escape(arena, text, is_control_but_layout);
}

const char *ug_lua_string(ug_arena *arena, const char *text) {
    ug_buffer out = {.arena = arena};
    ug_buffer_print(&out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 127)
            ug_buffer_print(&out, "\\%03u", *at);
        else
            ug_buffer_print(&out, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
    ug_buffer_print(&out, "\"");
    return out.data;
}

const char *ug_without_dot(const char *path) {
    while (path[0] == '.' && path[1] == '/' && path[2] && path[2] != '/')
        path += 2;
    return path;
}
