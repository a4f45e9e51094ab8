/* An outline is a compiled material with digests in place of its contents: its code and its pixels.
 * It is a twentieth of the size, and enough to lay a pack out or to write a header. */
#ifndef UG_OUTLINE_H
#define UG_OUTLINE_H

#include "compiler/pack/compiled.h"
#include "compiler/support/coder.h"
#include "compiler/support/digest.h"

typedef struct ug_content {
    ug_digest digest;
    uint64_t size;
    const void *data; /* Null once it has been through a coder. */
} ug_content;

typedef struct ug_outline {
    ug_bytes description;
    UG_ARRAY(ug_content) contents;
} ug_outline;

ug_outline ug_make_outline(ug_arena *arena, const ug_compiled *material);
void ug_code_outline(ug_coder *coder, ug_outline *outline);

/* The `data` of the material's code and pixels is their ug_digest. It points into the outline. */
bool ug_read_outline(ug_arena *arena, const ug_outline *outline, ug_compiled *material);

/* A whole material, as far as a pack stores one. False if it cannot be read. */
bool ug_code_material(ug_coder *coder, ug_compiled *material);

#endif
