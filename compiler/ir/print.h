/* The IR as text, for `underglow explain --ir`. */
#ifndef UG_PRINT_H
#define UG_PRINT_H

#include "compiler/ir/unit.h"

/* Every shading of a material: its terms, its nodes and its outputs. */
void ug_print_material(const ug_unit *unit, const ug_source_material *material, ug_buffer *out);

#endif
