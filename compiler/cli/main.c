#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/cli/gpus.h"
#include "compiler/cli/lasting.h"
#include "compiler/cli/manual.h"
#include "compiler/cli/progress.h"
#include "compiler/cli/shader_flags.h"
#include "compiler/ir/verify.h"
#include "compiler/lua/profile.h"
#include "compiler/report/table.h"
#include "compiler/support/system.h"

static const ug_command *const commands[] = {
    &ug_init_command,    &ug_build_command,   &ug_export_command,  &ug_stats_command,
    &ug_check_command,   &ug_explain_command, &ug_preview_command, &ug_fit_command,
    &ug_measure_command, &ug_report_command,  &ug_bake_command,    &ug_import_command,
};

typedef struct program {
    char **words; /* Those after the program's name, ending in a null. */
    ug_arena arena;
    ug_compile_options options;
    ug_gpus gpus;
    ug_status status;
} program;

static const char *overview(ug_arena *arena) {
    ug_buffer text = {.arena = arena};
    ug_buffer_print(&text, "usage: underglow COMMAND PATH... [flags]\n\n"
                           "Compiles Lua materials to shaders for each quality tier, and counts "
                           "their cost.\n\n");
    ug_table table = {.arena = arena, .column_count = 2, .text_columns = 2};
    for (size_t i = 0; i < UG_COUNT(commands); i++) {
        ug_table_text(&table, ug_format_string(arena, "  %s", commands[i]->name));
        ug_table_text(&table, commands[i]->summary);
    }
    ug_table_print(&table, &text);
    ug_buffer_print(&text, "\n'underglow help COMMAND' lists its flags; --version prints the "
                           "version.\nExit status: 0 fine, 1 bad input or failed I/O, 2 wrong "
                           "call, 3 failed gate.\n");
    return text.data;
}

/* Says what is wrong if there is none. */
static const ug_command *find_command(ug_arena *arena, const char *name) {
    static const char *const lone_flags[] = {"--help", "--version", "--manual", "--completion"};
    const char *names[UG_COUNT(commands)];
    for (size_t i = 0; i < UG_COUNT(commands); i++) {
        names[i] = commands[i]->name;
        if (strcmp(names[i], name) == 0)
            return commands[i];
    }
    const char *hint = name[0] == '-' ? ug_suggest(arena, name, lone_flags, UG_COUNT(lone_flags))
                                      : ug_suggest(arena, name, names, UG_COUNT(names));
    ug_wrong_call(arena, NULL, ug_format_string(arena, "unknown command '%s'%s", name, hint));
    return NULL;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static const char *word_of(const ug_command *part) {
    return strchr(part->name, ' ') + 1;
}

static const char *help_of(ug_arena *arena, const ug_command *command) {
    ug_buffer text = {.arena = arena};
    if (!command->parts) {
        ug_print_command_help(command, &text);
        return text.data;
    }
    ug_buffer_print(&text, "usage: underglow %s JOB PATH... [flags]\n\n%s\n\n", command->name,
                    command->description);
    ug_table table = {.arena = arena, .column_count = 2, .text_columns = 2};
    for (const ug_command *const *part = command->parts; *part; part++) {
        ug_table_text(&table, ug_format_string(arena, "  %s", word_of(*part)));
        ug_table_text(&table, (*part)->summary);
    }
    ug_table_print(&table, &text);
    ug_buffer_print(&text, "\n'underglow %s JOB --help' lists its flags.\n", command->name);
    return text.data;
}

/* The command or sub-command that the words name. Says what is wrong if there is none. */
static const ug_command *follow_words(ug_arena *arena, char *const *words) {
    const ug_command *command = find_command(arena, words[0]);
    if (!command || !command->parts || !words[1] || asks_for_help(words[1]))
        return command;
    ug_strings names = {0};
    for (const ug_command *const *part = command->parts; *part; part++) {
        if (strcmp(word_of(*part), words[1]) == 0)
            return *part;
        UG_PUSH(arena, &names, word_of(*part));
    }
    ug_wrong_call(arena, command,
                  ug_format_string(arena, "'%s' has no job '%s'%s", command->name, words[1],
                                   ug_suggest(arena, words[1], names.items, names.count)));
    return NULL;
}

static ug_status print_help(ug_arena *arena, char *const *topic) {
    if (!*topic || asks_for_help(*topic)) {
        ug_print(overview(arena));
        return UG_FINE;
    }
    const ug_command *command = follow_words(arena, topic);
    if (!command)
        return UG_WRONG_CALL;
    ug_print(help_of(arena, command));
    return UG_FINE;
}

static ug_goal goal_of(const ug_flag_value *level) {
    if (!level->given)
        return UG_GOAL_OF_PROJECT;
    return strcmp(level->text, "time") == 0 ? UG_GOAL_TIME : UG_GOAL_SLOTS;
}

static ug_status run_command(program *state, const ug_command *command) {
    ug_arena *arena = &state->arena;
    if (command->parts && state->words[1])
        return print_help(arena, state->words);
    if (command->parts) {
        (void)fputs(help_of(arena, command), stderr);
        return UG_WRONG_CALL;
    }
    char *const *rest = state->words + (strchr(command->name, ' ') ? 2 : 1);
    ug_arguments arguments;
    const char *problem = ug_parse_arguments(arena, command, rest, &arguments);
    if (problem)
        return ug_wrong_call(arena, command, problem);
    if (arguments.flags[UG_FLAG_HELP].given)
        return print_help(arena, state->words);
    problem = ug_check_shader_flags(arena, command, &arguments);
    if (problem)
        return ug_wrong_call(arena, command, problem);
    state->options = (ug_compile_options){
        .unoptimized = arguments.flags[UG_FLAG_OPTIMIZE].chosen == 1,
        .goal = goal_of(&arguments.flags[UG_FLAG_OPTIMIZE]),
        .preshader = arguments.flags[UG_FLAG_PRESHADER].given,
        .bindings = arguments.flags[UG_FLAG_BINDINGS].text,
        .lone = {arguments.flags[UG_FLAG_STAGE].text, arguments.flags[UG_FLAG_ENTRY].text,
                 arguments.flags[UG_FLAG_DEFINE].list, arguments.flags[UG_FLAG_INCLUDE].list,
                 arguments.flags[UG_FLAG_BUDGET].list,
                 arguments.flags[UG_FLAG_MAX_ITERATIONS].number,
                 .in_folders = arguments.flags[UG_FLAG_SHADERS].given},
        .mesh = arguments.flags[UG_FLAG_MESH].text,
        .project = arguments.flags[UG_FLAG_PROJECT].text,
        .tiers = arguments.flags[UG_FLAG_TIER].list,
        .jobs = ug_jobs_start(arguments.flags[UG_FLAG_JOBS].number),
        .cache = ug_cache_create(),
        .progress = ug_takes_escapes(stderr) ? ug_start_progress(command->name) : NULL,
    };
    if (!state->options.cache)
        ug_out_of_memory();
    ug_lasting *lasting = ug_cache_lasting(state->options.cache);
    problem = ug_begin_lasting(arena, command, &arguments, lasting);
    if (problem)
        return ug_wrong_call(arena, command, problem);
    if (arguments.flags[UG_FLAG_PROFILE].given) {
        ug_diagnostics diagnostics = {.arena = arena};
        state->options.profile = arguments.flags[UG_FLAG_PROFILE].text;
        /* Each material reads it again, and would repeat what is wrong with it. */
        if (!ug_find_profile(state->options.profile, ".", (ug_location){0}, &(ug_profile){0},
                             &(ug_strings){0}, &diagnostics)) {
            ug_print_diagnostics(&diagnostics);
            return UG_FAILED;
        }
    }
    if (arguments.flags[UG_FLAG_GPU].given) {
        state->options.gpus = &state->gpus;
        ug_status status =
            ug_start_gpus(arena, command, &arguments.flags[UG_FLAG_GPU].list, &state->gpus);
        if (status != UG_FINE)
            return status;
    }
    ug_status status = command->run(arena, &arguments, state->options);
    ug_end_lasting(arena, &arguments, lasting);
    return status;
}

static ug_command_list all_commands(ug_arena *arena) {
    return ug_list_commands(arena, commands, UG_COUNT(commands));
}

static ug_status print_completion(ug_arena *arena, const char *shell) {
    const char *script = ug_completion_script(arena, all_commands(arena), shell);
    if (!script)
        return ug_wrong_call(arena, NULL, "--completion takes bash, zsh or fish");
    ug_print(script);
    return UG_FINE;
}

static void print_version(ug_arena *arena) {
    ug_print("underglow " UG_VERSION "\n");
    for (size_t i = 0; ug_libraries[i]; i++)
        ug_print(ug_format_string(arena, "  %s\n", ug_libraries[i]));
}

static void dispatch(void *context) {
    program *state = context;
    state->words = ug_start_process(&state->arena, state->words);
    state->words += state->words[0] != NULL;
    const char *first = state->words[0];
    if (!first) {
        (void)fputs(overview(&state->arena), stderr);
        state->status = UG_WRONG_CALL;
    } else if (asks_for_help(first)) {
        state->status = print_help(&state->arena, state->words + 1);
    } else if (strcmp(first, "--version") == 0) {
        print_version(&state->arena);
    } else if (strcmp(first, "--manual") == 0) {
        ug_print(ug_manual_page(&state->arena, all_commands(&state->arena)));
    } else if (strcmp(first, "--completion") == 0) {
        state->status = print_completion(&state->arena, state->words[1]);
    } else if (strcmp(first, UG_GPU_CHILD) == 0 && ug_gpu_serve(state->words[1])) {
        state->status = UG_FINE;
    } else {
        const ug_command *command = follow_words(&state->arena, state->words);
        state->status = command ? run_command(state, command) : UG_WRONG_CALL;
    }
}

/* Stopping the threads and freeing all would add a tenth to the time of one material. */
static void run_and_leave(void *context) {
    program *state = context;
    bool had_memory = ug_guard(dispatch, state);
    ug_stop_progress();
    if (!had_memory) {
        (void)fputs("underglow: error: out of memory\n", stderr);
        state->status = UG_FAILED;
    }
    ug_stop_gpus(&state->gpus);
    state->status = ug_finish_output() ? state->status : UG_FAILED;
    if (!ug_is_verifying())
        _Exit((int)state->status);
}

int main(int count, char **words) {
    (void)count;
    program state = {.words = words};
    ug_guard_deep(run_and_leave, &state);
    ug_jobs_stop(state.options.jobs);
    ug_cache_destroy(state.options.cache);
    ug_arena_free(&state.arena);
    return (int)state.status;
}
