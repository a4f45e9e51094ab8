/* HLSL to Direct3D bytecode, through Windows's own d3dcompiler_47.dll. */
#ifndef UG_BACKENDS_FXC_H
#define UG_BACKENDS_FXC_H

#include "backends/backends.h"

/* Loads the compiler, once. Null, or a message that says why it cannot. */
const char *ug_load_fxc(void);

/* The library that it loaded. */
const char *ug_fxc_path(void);

/* Compiles `main` for a profile such as "ps_5_0", once the compiler is loaded. If the result is ok,
 * its text is `size` bytes of bytecode. */
ug_backend_result ug_compile_with_fxc(const char *hlsl, const char *profile, size_t *size);

#endif
