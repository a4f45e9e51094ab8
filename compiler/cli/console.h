/* Standard output and standard error. */
#ifndef UG_CONSOLE_H
#define UG_CONSOLE_H

#include <stdio.h>

#include "compiler/cli/arguments.h"

/* To standard output. A failure shows in ug_finish_output. */
void ug_print(const char *text);

/* A terminal gets the styles, unless NO_COLOR is set, and none of the text's own controls. */
void ug_print_styled(FILE *stream, const ug_buffer *text);

/* Returns whether all that was printed arrived, and says so if not. */
bool ug_finish_output(void);

void ug_print_diagnostics(const ug_diagnostics *diagnostics);

/* Prints the problem and where to find help. `command` may be null. Returns UG_WRONG_CALL. */
ug_status ug_wrong_call(ug_arena *arena, const ug_command *command, const char *problem);

/* Adds a line to `text` on what the counts of the file's engine leave out, unless it has that line.
 */
void ug_note_engine(ug_buffer *text, const ug_compile_result *result);

/* "1 material", "2 materials". */
const char *ug_counted(ug_arena *arena, uint32_t count, const char *noun);

/* A ug_round_function, for --watch. */
void ug_announce_round(ug_arena *arena, uint32_t files, double milliseconds, bool built);

#endif
