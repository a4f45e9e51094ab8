#include "compiler/cli/console.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/cli/progress.h"
#include "compiler/support/system.h"
#include "compiler/support/text.h"

/* The only escape codes in the result are those of the styles. */
static const char *render(ug_arena *arena, const ug_buffer *text, bool in_color) {
    static const char *const codes[] = {[UG_PLAIN] = "0",
                                        [UG_BOLD] = "1",
                                        [UG_CYAN] = "1;36",
                                        [UG_YELLOW] = "1;33",
                                        [UG_RED] = "1;31"};
    ug_buffer out = {.arena = arena};
    size_t done = 0;
    for (uint32_t i = 0; in_color && i < text->styles.count; i++) {
        ug_style_change change = text->styles.items[i];
        const char *part = ug_copy(arena, text->data + done, change.offset - done);
        ug_buffer_print(&out, "%s\033[%sm", ug_plain_lines(arena, part), codes[change.style]);
        done = change.offset;
    }
    ug_buffer_print(&out, "%s", ug_plain_lines(arena, text->data + done));
    return out.data;
}

void ug_print_styled(FILE *stream, const ug_buffer *text) {
    if (!text->size)
        return;
    if (!ug_is_terminal(stream)) {
        (void)fputs(text->data, stream);
        return;
    }
    const char *no_color = getenv("NO_COLOR");
    ug_arena arena = {0};
    const char *shown = render(&arena, text, ug_takes_escapes(stream) && !(no_color && *no_color));
    ug_hide_progress();
    ug_write_terminal(stream, shown);
    ug_resume_progress(text->data[text->size - 1] != '\n');
    ug_arena_free(&arena);
}

void ug_print(const char *text) {
    ug_print_styled(stdout, &(ug_buffer){.data = (char *)text, .size = strlen(text)});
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
    ug_print_styled(stderr, &text);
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

void ug_note_engine(ug_buffer *text, const ug_compile_result *result) {
    const ug_engine *engine = result->materials.count ? result->materials.items[0].engine : NULL;
    if (!engine)
        return;
    ug_arena *arena = result->diagnostics.arena;
    const char *line =
        ug_format_string(arena, "counted as exported to %s, which adds %s\n",
                         ug_plain_text(arena, engine->name), ug_plain_text(arena, engine->adds));
    if (!strstr(ug_buffer_text(text), line))
        ug_buffer_print(text, "%s", line);
}

void ug_announce_round(ug_arena *arena, uint32_t files, double milliseconds, bool built) {
    ug_print(ug_format_string(arena, "compiled %s in %.1f ms%s\n", ug_counted(arena, files, "file"),
                              milliseconds, built ? "" : ", with errors"));
    (void)fflush(stdout);
}
