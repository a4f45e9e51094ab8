/* Shorter text with the same meaning, in any of the targets' languages. */
#ifndef UG_MINIFY_H
#define UG_MINIFY_H

#include "compiler/ir/unit.h"

/* Takes a variant's stages, of which either may be empty. Less is done to a hand-written shader. */
void ug_minify(ug_arena *arena, ug_bytes stages[UG_STAGE_COUNT], ug_target target, bool is_written);

#endif
