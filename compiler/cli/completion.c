/* Each script has the same two parts. A function of generated rows answers "what may follow these
 * words?" with a line for each offer, and a fixed part puts that question for its shell. */
#include <string.h>

#include "compiler/cli/manual.h"
#include "compiler/support/names.h"

/* A row's key is "/" and the command so far, then a flag if its value is wanted. An offer is a
 * word, a tab and its meaning, or one of the two words below. */
#define FILES "<files>"
#define ITEMS "<items>" /* The other offers go in a list with commas. */

typedef struct dialect {
    const char *name, *opening, *row_start, *row_end, *closing;
} dialect;

static const char bash_closing[] =
    "    esac\n"
    "}\n"
    "_underglow() {\n"
    "    local word key=/ before='' offers=() current=$2 previous=$3\n"
    "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
    "        [[ $word != -* && $(_underglow_offers \"$key$word/\") ]] || break\n"
    "        key+=$word/\n"
    "    done\n"
    "    [[ $previous != -* ]] || mapfile -t offers < <(_underglow_offers \"$key$previous\")\n"
    "    ((${#offers[@]})) || mapfile -t offers < <(_underglow_offers \"$key\")\n"
    "    [[ ${offers[0]} != '" ITEMS "' ]] || before=${current%\"${current##*,}\"}\n"
    "    COMPREPLY=()\n"
    "    for word in \"${offers[@]%%$'\\t'*}\"; do\n"
    "        if [[ $word == '" FILES "' && $current != -* ]]; then\n"
    "            compopt -o filenames 2>/dev/null || true\n"
    "            mapfile -t COMPREPLY < <(compgen -f -- \"$current\")\n"
    "            return\n"
    "        elif [[ $word != '<'* && $before$word == \"$current\"* ]]; then\n"
    "            COMPREPLY+=(\"$before$word\")\n"
    "        fi\n"
    "    done\n"
    "}\n"
    "complete -F _underglow underglow\n";

static const char zsh_closing[] =
    "    esac\n"
    "}\n"
    "_underglow() {\n"
    "    local word key=/ previous=$words[CURRENT-1]\n"
    "    local -a offers\n"
    "    if compset -P 1 '--*='; then previous=${IPREFIX%=}; fi\n"
    "    for word in $words[2,CURRENT-1]; do\n"
    "        [[ $word != -* && -n $(_underglow_offers $key$word/) ]] || break\n"
    "        key+=$word/\n"
    "    done\n"
    "    [[ $previous != -* ]] || offers=(${(f)\"$(_underglow_offers $key$previous)\"})\n"
    "    (($#offers)) || offers=(${(f)\"$(_underglow_offers $key)\"})\n"
    "    [[ $offers[1] != '" ITEMS "' ]] || compset -P '*,'\n"
    "    if [[ $offers[1] == '" FILES "' && $PREFIX != -* ]]; then _files; return; fi\n"
    "    offers=(${${offers:#\\<*}/$'\\t'/:})\n"
    "    _describe underglow offers\n"
    "}\n"
    "if [[ $funcstack[1] == _underglow ]]; then _underglow; else compdef _underglow underglow; "
    "fi\n";

static const char fish_closing[] =
    "    end\n"
    "end\n"
    "function _underglow\n"
    "    set -l words (commandline -opc)\n"
    "    set -l current (commandline -ct)\n"
    "    set -l previous $words[-1]\n"
    "    set -l key /\n"
    "    set -l before (string match -r -- '^--[^=]*=' $current; or echo)\n"
    "    test -z \"$before\"; or set previous (string trim -r -c = -- $before)\n"
    "    for word in $words[2..]\n"
    "        _underglow_offers $key$word/ | string length -q; or break\n"
    "        set key $key$word/\n"
    "    end\n"
    "    set -l offers\n"
    "    string match -q -- '-*' $previous; and set offers (_underglow_offers $key$previous)\n"
    "    set -q offers[1]; or set offers (_underglow_offers $key)\n"
    "    set current (string replace -r -- '^--[^=]*=' '' \"$current\")\n"
    "    if test $offers[1] = '" ITEMS "'\n"
    "        set before $before(string replace -r -- '[^,]*$' '' \"$current\"; or echo)\n"
    "    else if test $offers[1] = '" FILES "'; and not string match -q -- '-*' $current\n"
    "        set offers (__fish_complete_path $current)\n"
    "    end\n"
    "    string join \\n -- $before(string match -v -- '<*>' $offers)\n"
    "end\n"
    "complete -c underglow -f -a '(_underglow)'\n";

static const dialect dialects[] = {
    {"bash", "# shellcheck shell=bash\n_underglow_offers() {\n    case $1 in\n", "    ", ") ",
     bash_closing},
    {"zsh", "#compdef underglow\n_underglow_offers() {\n    case $1 in\n", "    ", ") ",
     zsh_closing},
    {"fish", "function _underglow_offers\n    switch $argv[1]\n", "    case ", "; ", fish_closing},
};

typedef struct script {
    ug_buffer out;
    const dialect *shell;
    bool row_is_open;
} script;

static void end_row(script *state) {
    if (state->row_is_open)
        ug_buffer_print(&state->out, "%s\n", state->shell->closing == fish_closing ? "" : " ;;");
    state->row_is_open = false;
}

/* `command` is "" before there is one, and `flag` where no value is wanted. */
static void start_row(script *state, const char *command, const char *flag) {
    char *key = ug_copy_string(state->out.arena, command);
    for (char *space = strchr(key, ' '); space; space = strchr(space, ' '))
        *space = '/';
    end_row(state);
    ug_buffer_print(&state->out, "%s/%s%s%s%sprintf '%%s\\n'", state->shell->row_start, key,
                    *key ? "/" : "", flag, state->shell->row_end);
    state->row_is_open = true;
}

/* All three shells read these two characters alike outside quotes. */
static void offer(script *state, const char *word, const char *meaning) {
    ug_buffer_print(&state->out, " \\\n        '%s%s", word, *meaning ? "\t" : "");
    for (; *meaning; meaning++)
        ug_buffer_print(&state->out, strchr("'\\", *meaning) ? "'\\%c'" : "%c", *meaning);
    ug_buffer_print(&state->out, "'");
}

static void offer_commands(script *state, ug_command_list commands) {
    for (uint32_t i = 0; i < commands.count; i++)
        if (!strchr(commands.items[i]->name, ' '))
            offer(state, commands.items[i]->name, commands.items[i]->summary);
}

static bool takes_path(const ug_flag_spec *spec) {
    static const char *const paths[] = {"FILE", "FOLDER", "IMAGE", "OUT", NULL};
    return ug_name_index(paths, spec->placeholder) >= 0;
}

static void add_value_row(script *state, const ug_command *command, const ug_flag_spec *spec,
                          const char *spelling) {
    start_row(state, command->name, spelling);
    if (spec->kind == UG_LIST || spec->kind == UG_LIST_OR_NOTHING)
        offer(state, ITEMS, "");
    else if (!spec->choices)
        offer(state, takes_path(spec) ? FILES : "<nothing>", "");
    for (const char *const *choice = spec->choices; choice && *choice; choice++)
        offer(state, *choice, "");
}

static void add_command_rows(script *state, const ug_command *command) {
    start_row(state, command->name, "");
    for (const ug_command *const *part = command->parts; part && *part; part++)
        offer(state, strchr((*part)->name, ' ') + 1, (*part)->summary);
    if (command->parts)
        return;
    offer(state, FILES, "");
    for (int flag = 0; flag < UG_FLAG_COUNT; flag++)
        if (command->flags[flag])
            offer(state, ug_flags[flag].name, ug_flags[flag].help);
    for (int flag = 0; flag < UG_FLAG_COUNT; flag++) {
        const ug_flag_spec *spec = &ug_flags[flag];
        if (!command->flags[flag] || spec->kind == UG_SWITCH)
            continue;
        add_value_row(state, command, spec, spec->name);
        if (spec->letter)
            add_value_row(state, command, spec, (const char[]){'-', spec->letter, 0});
    }
}

const char *ug_completion_script(ug_arena *arena, ug_command_list commands, const char *shell) {
    script state = {.out.arena = arena};
    for (size_t i = 0; shell && i < UG_COUNT(dialects); i++)
        if (strcmp(dialects[i].name, shell) == 0)
            state.shell = &dialects[i];
    if (!state.shell)
        return NULL;
    ug_buffer_print(&state.out, "%s", state.shell->opening);
    start_row(&state, "", "");
    offer_commands(&state, commands);
    offer(&state, "help", "list a command's flags");
    offer(&state, "--version", "print the version");
    offer(&state, "--manual", "print the man page");
    offer(&state, "--completion", "print a shell's completion script");
    start_row(&state, "", "--completion");
    for (size_t i = 0; i < UG_COUNT(dialects); i++)
        offer(&state, dialects[i].name, "");
    start_row(&state, "help", "");
    offer_commands(&state, commands);
    for (uint32_t i = 0; i < commands.count; i++)
        add_command_rows(&state, commands.items[i]);
    end_row(&state);
    ug_buffer_print(&state.out, "%s", state.shell->closing);
    return state.out.data;
}
