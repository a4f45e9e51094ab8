/* Users' names and paths, which may hold any bytes, as text. What cannot stay becomes `\xNN`. */
#ifndef UG_TEXT_H
#define UG_TEXT_H

#include "compiler/support/arena.h"

/* Valid UTF-8, by RFC 3629. */
const char *ug_valid_text(ug_arena *arena, const char *text);

/* That, on one line, and without the controls and non-characters that XML forbids or that a
 * terminal obeys. */
const char *ug_plain_text(ug_arena *arena, const char *text);

#endif
