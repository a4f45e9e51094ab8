#include "compiler/ir/opcodes.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#define CORE(name) SpvOp##name
#define GLSL(name) (UG_EXTENDED | GLSLstd450##name)
#define OPCODES(id, name, operands, rule, floats, ints, arithmetic) {floats, ints},
const uint32_t ug_opcodes[UG_OP_COUNT][2] = {UG_OPS(OPCODES)};
