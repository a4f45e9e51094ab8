/* A variant as the insides of three functions, for an engine that has shaders of its own around
 * them. docs/guides/own-engine.md says what each reads and leaves. */
#ifndef UG_STATEMENTS_H
#define UG_STATEMENTS_H

#include "compiler/passes/passes.h"

typedef enum ug_function {
    UG_FOR_VERTEX,
    UG_FOR_PIXEL,
    UG_FOR_LIGHT,
    UG_FUNCTION_COUNT
} ug_function;

typedef struct ug_statements {
    const char *of[UG_FUNCTION_COUNT]; /* The last is null if lights add nothing. */
    UG_ARRAY(ug_varying) varyings;     /* From the vertex, and then from the pixel to its lights. */
    uint32_t from_vertex;
} ug_statements;

/* The result is in `kept`. Null after an error. */
ug_statements *ug_emit_statements(const ug_job *job, const ug_program *program, ug_arena *kept);

#endif
