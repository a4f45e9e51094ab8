/* Users' names and paths, which may hold any bytes, as text. */
#ifndef UG_TEXT_H
#define UG_TEXT_H

#include <string.h>

#include "compiler/support/arena.h"

static inline bool ug_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* What follows `start`, or null if the text does not start with it. */
static inline const char *ug_after(const char *text, const char *start) {
    return ug_starts_with(text, start) ? text + strlen(start) : NULL;
}

/* Whether a file's text is what Git LFS leaves in place of one that it has not fetched. */
static inline bool ug_is_lfs_pointer(const char *text) {
    return ug_starts_with(text, "version https://git-lfs");
}

/* ASCII letters alone change. */
static inline char ug_lower_case(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* With ASCII letters in lower case: names that fold alike are one file on Windows and macOS. */
const char *ug_fold_case(ug_arena *arena, const char *name);

/* By their bytes. */
void ug_sort_strings(const ug_strings *strings);

/* Valid UTF-8, by RFC 3629. What cannot stay becomes `\xNN`. */
const char *ug_valid_text(ug_arena *arena, const char *text);

/* That, on one line, and without the controls and non-characters that XML forbids or that a
 * terminal obeys. */
const char *ug_plain_text(ug_arena *arena, const char *text);

/* Likewise, but line feeds and tabs stay. */
const char *ug_plain_lines(ug_arena *arena, const char *text);

/* As a Lua string literal, whatever bytes it holds. */
const char *ug_lua_string(ug_arena *arena, const char *text);

/* The path without a leading "./", as a repository names it. */
const char *ug_without_dot(const char *path);

#endif
