/* The compiler's side of the preshader: work on parameters alone moves into a hidden tail of the
 * parameter block. */
#ifndef UG_PRESHADE_H
#define UG_PRESHADE_H

#include "compiler/passes/layout.h"

/* A key of ug_layout.preshaded. It names its operands by their number there. */
typedef struct ug_preshaded {
    uint32_t op, type, immediate, count;
    uint32_t operands[4];
    double value[UG_MOST_COMPONENTS];
} ug_preshaded;

/* Whether steps can compute the operation. */
bool ug_has_steps(ug_op op);

/* Writes the layout's preshader, which stores each value that has a place in the tail. If it needs
 * more scratch words than the runtime has, it takes them from `end` on, and moves `end`. */
void ug_write_steps(ug_arena *arena, ug_layout *layout, uint32_t *end);

#endif
