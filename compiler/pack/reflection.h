/* A compiled material as JSON, for hosts that take loose files. docs/reference/command-line.md
 * lists the keys. */
#ifndef UG_REFLECTION_H
#define UG_REFLECTION_H

#include "compiler/pack/json.h"

/* Fills an object. */
ug_json_filler ug_fill_reflection;

/* Ends in a newline. */
const char *ug_reflection_json(ug_arena *arena, const ug_compiled *material);

/* `TIER.PASS[.OPTION...]`, with the options that are on: how a variant's loose files are named. */
const char *ug_variant_stem(ug_arena *arena, const ug_compiled *material,
                            const ug_compiled_variant *variant);

#endif
