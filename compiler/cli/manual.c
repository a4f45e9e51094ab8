#include "compiler/cli/manual.h"

static const char opening[] =
    ".TH UNDERGLOW 1 \"\" \"underglow " UG_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "underglow \\- compile Lua materials to shaders for each quality tier\n"
    ".SH SYNOPSIS\n"
    ".nf\n"
    "\\fBunderglow\\fR \\fICOMMAND PATH\\fR... [\\fIflags\\fR]\n"
    "\\fBunderglow help\\fR [\\fICOMMAND\\fR]\n"
    "\\fBunderglow \\-\\-version\\fR | \\fB\\-\\-manual\\fR | \\fB\\-\\-completion\\fR "
    "\\fISHELL\\fR\n"
    ".fi\n"
    ".SH DESCRIPTION\n"
    "Underglow compiles materials to SPIR-V, GLSL, GLSL ES, HLSL and MSL,\n"
    "counts what each quality tier costs, and checks that against a budget.\n"
    "It does the same for hand-written .vert, .frag, .comp, .glsl, .hlsl and .spv files.\n"
    ".PP\n"
    "Lists add up when a flag is repeated; for other flags the last value holds.\n"
    "Every word after \\fB\\-\\-\\fR is a path.\n"
    "\\fB\\-\\-manual\\fR prints this page, and \\fB\\-\\-completion\\fR a script\n"
    "for bash, zsh or fish.\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B NO_COLOR\nUnless it is empty, turns colour off.\n"
    ".TP\n.B TERM\nIf it is unset or \\fBdumb\\fR, there is neither colour nor a progress line.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nSuccess.\n"
    ".TP\n.B 1\nAn input is bad, or something could not be read or written.\n"
    ".TP\n.B 2\nThe call is wrong.\n"
    ".TP\n.B 3\nA gate failed, such as a budget or a baseline.\n"
    ".SH SEE ALSO\n"
    "The language and the runtime are described in \\fIshare/doc/underglow\\fR.\n";

/* A line that starts with a dot or an apostrophe would be a request. */
static void print_text(ug_buffer *out, const char *text) {
    for (; *text; text++) {
        if (*text == '.' && out->data[out->size - 1] == '\n')
            ug_buffer_print(out, "\\&.");
        else if (*text == '\'' || *text == '\\')
            ug_buffer_print(out, *text == '\\' ? "\\e" : "\\(aq");
        else
            ug_buffer_print(out, "%s%c", *text == '-' ? "\\" : "", *text);
    }
}

static void print_flag(ug_buffer *out, const ug_flag_spec *spec) {
    ug_buffer_print(out, ".TP\n");
    if (spec->letter)
        ug_buffer_print(out, "\\fB\\-%c\\fR, ", spec->letter);
    ug_buffer_print(out, "\\fB");
    print_text(out, spec->name);
    if (spec->placeholder) {
        ug_buffer_print(out, " \\fI");
        print_text(out, spec->placeholder);
    }
    ug_buffer_print(out, "\\fR\n");
    print_text(out, ug_flag_help(out->arena, spec));
    ug_buffer_print(out, "\n");
}

static void print_command(ug_buffer *out, const ug_command *command) {
    ug_buffer_print(out, ".SS underglow ");
    print_text(out,
               ug_format_string(out->arena, "%s %s\n%s\n", command->name,
                                command->parts ? "JOB" : command->usage, command->description));
    for (int flag = 0; flag < UG_FLAG_COUNT; flag++)
        if (command->flags[flag])
            print_flag(out, &ug_flags[flag]);
}

ug_command_list ug_list_commands(ug_arena *arena, const ug_command *const *commands, size_t count) {
    ug_command_list list = {0};
    for (size_t i = 0; i < count; i++) {
        UG_PUSH(arena, &list, commands[i]);
        for (const ug_command *const *part = commands[i]->parts; part && *part; part++)
            UG_PUSH(arena, &list, *part);
    }
    return list;
}

const char *ug_manual_page(ug_arena *arena, ug_command_list commands) {
    ug_buffer out = {.arena = arena};
    ug_buffer_print(&out, "%s", opening);
    for (uint32_t i = 0; i < commands.count; i++)
        print_command(&out, commands.items[i]);
    ug_buffer_print(&out, "%s", closing);
    return out.data;
}
