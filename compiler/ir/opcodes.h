/* The SPIR-V of each operation. */
#ifndef UG_OPCODES_H
#define UG_OPCODES_H

#include "compiler/ir/ops.h"

enum { UG_EXTENDED = 1 << 16 }; /* Marks an opcode of GLSL.std.450. */

/* On floats or bools, and on ints. 0 where there is none. */
extern const uint32_t ug_opcodes[UG_OP_COUNT][2];

#endif
