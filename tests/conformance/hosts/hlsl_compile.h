/* HLSL to SPIR-V. It is C++ inside, since glslang 12's C interface cannot name an entry point. */
#ifndef CONFORMANCE_HLSL_COMPILE_H
#define CONFORMANCE_HLSL_COMPILE_H

#include "runtime/underglow.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns null, or glslang's words. They and the shader's new code last until the next call. */
const char *hlsl_compile(const char *text, bool is_vertex, ug_shader *shader);

#ifdef __cplusplus
}
#endif

#endif
