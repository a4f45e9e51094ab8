/* Materials as a C header: structs for their blocks, and constants for their names and slots. */
#ifndef UG_HEADER_H
#define UG_HEADER_H

#include "compiler/pack/compiled.h"

/* Start one as `ug_header header = {.arena = arena}`. */
typedef struct ug_header {
    ug_arena *arena;
    ug_strings sections;
} ug_header;

void ug_header_add(ug_header *header, const ug_compiled *material);

/* The same for any order of adding. */
ug_bytes ug_header_text(const ug_header *header);

#endif
