/* Compiles Metal shaders for the CPU, with clang++ and the stand-in library in metal/. */
#ifndef CONFORMANCE_METAL_COMPILE_H
#define CONFORMANCE_METAL_COMPILE_H

#include "tests/conformance/hosts/metal/call.h"
#include "tests/conformance/hosts/metal_text.h"

/* Gives each stage a function, or null if it is absent. Returns null, or the compiler's words.
 * Compiled shaders are kept in the build folder, by their contents and the library's. */
const char *metal_compile(ug_arena *arena, const metal_text texts[2], metal_function *functions[2]);

#endif
