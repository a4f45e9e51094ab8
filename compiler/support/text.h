/* Users' names and paths, which may hold any bytes, as text. What cannot stay becomes `\xNN`. */
#ifndef UG_TEXT_H
#define UG_TEXT_H

#include "compiler/support/arena.h"

/* Valid UTF-8, by RFC 3629. */
const char *ug_valid_text(ug_arena *arena, const char *text);

/* That, on one line, and without the controls and non-characters that XML forbids or that a
 * terminal obeys. */
const char *ug_plain_text(ug_arena *arena, const char *text);

/* Likewise, but line feeds and tabs stay. */
const char *ug_plain_lines(ug_arena *arena, const char *text);

/* The path without a leading "./", as a repository names it. */
const char *ug_without_dot(const char *path);

#endif
