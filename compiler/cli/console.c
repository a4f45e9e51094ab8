#include "compiler/cli/console.h"

#include <stdio.h>

void ug_print(const char *text) {
    (void)fputs(text, stdout);
}

bool ug_finish_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    (void)fputs("underglow: error: cannot write to standard output\n", stderr);
    return false;
}

void ug_print_diagnostics(const ug_diagnostics *diagnostics) {
    if (!diagnostics->list.count)
        return;
    ug_buffer text = {.arena = diagnostics->arena};
    ug_diagnostics_print(diagnostics, &text);
    (void)fputs(text.data, stderr);
}

ug_status ug_wrong_call(ug_arena *arena, const ug_command *command, const char *problem) {
    ug_diagnostics diagnostics = {.arena = arena};
    ug_report(&diagnostics, UG_ERROR, (ug_location){0}, "%s", problem);
    ug_report(&diagnostics, UG_NOTE, (ug_location){0}, "see 'underglow %s%s--help'",
              command ? command->name : "", command ? " " : "");
    ug_print_diagnostics(&diagnostics);
    return UG_WRONG_CALL;
}

const char *ug_counted(ug_arena *arena, uint32_t count, const char *noun) {
    return ug_format_string(arena, "%u %s%s", count, noun, count == 1 ? "" : "s");
}
