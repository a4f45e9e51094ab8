/* What an emitted Metal shader declares, read from its text. */
#ifndef CONFORMANCE_METAL_TEXT_H
#define CONFORMANCE_METAL_TEXT_H

#include "compiler/support/arena.h"
#include "runtime/underglow.h"

/* From "type name [[attribute(index)]]". The attribute of user(locn3) is "user", with index 3. */
typedef struct metal_declaration {
    const char *type, *name, *attribute;
    uint32_t index;
} metal_declaration;

typedef UG_ARRAY(metal_declaration) metal_declarations;

typedef struct metal_text {
    const char *code;
    const char *stage, *entry_point; /* "" if there is no entry point. */
    metal_declarations inputs, outputs, arguments;
} metal_text;

/* Reads nothing from an absent shader. */
metal_text metal_read_text(ug_arena *arena, ug_shader shader);

/* A C++ compiler ignores attributes, indices and address spaces. This returns the first that
 * disagrees with reflection, with the other stage or with Metal's limits, or null. */
const char *metal_check_text(ug_arena *arena, const ug_material *material,
                             const ug_variant *variant);

#endif
