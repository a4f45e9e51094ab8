/* Smaller code for shipping. */
#ifndef UG_STRIP_H
#define UG_STRIP_H

#include "compiler/pack/compiled.h"

/* Drops comments, white space, line numbers and the names of locals from the material's code. Every
 * name that is declared outside a function stays, so an engine binds and reflects as before. */
void ug_strip_code(ug_arena *arena, const ug_compiled *material);

#endif
