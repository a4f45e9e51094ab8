/* The cache's folder, as the flags and the environment name it. */
#ifndef UG_CLI_LASTING_H
#define UG_CLI_LASTING_H

#include "compiler/cli/arguments.h"

/* "NAME VERSION" for each, ending in a null. */
extern const char *const ug_libraries[];

/* Returns null, or what is wrong with the call. */
const char *ug_begin_lasting(ug_arena *arena, const ug_command *command,
                             const ug_arguments *arguments, ug_lasting *lasting);

/* Trims the folder, and says what there is to say of it. */
void ug_end_lasting(ug_arena *arena, const ug_arguments *arguments, const ug_lasting *lasting);

#endif
