/* The man page and the shells' completions, made from the tables of commands and flags. */
#ifndef UG_MANUAL_H
#define UG_MANUAL_H

#include "compiler/cli/arguments.h"

typedef UG_ARRAY(const ug_command *) ug_command_list;

/* Each command, followed by its sub-commands. */
ug_command_list ug_list_commands(ug_arena *arena, const ug_command *const *commands, size_t count);

/* In the man macros of roff. */
const char *ug_manual_page(ug_arena *arena, ug_command_list commands);

/* Null unless the shell is bash, zsh or fish. */
const char *ug_completion_script(ug_arena *arena, ug_command_list commands, const char *shell);

#endif
