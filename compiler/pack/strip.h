/* Smaller code for shipping. */
#ifndef UG_STRIP_H
#define UG_STRIP_H

#include "compiler/pack/compiled.h"

/* Drops comments, white space, line numbers, the costs by term, and the names that no engine binds
 * by. Blocks, members, textures and attributes keep theirs. */
void ug_strip_code(ug_arena *arena, const ug_compiled *material);

#endif
