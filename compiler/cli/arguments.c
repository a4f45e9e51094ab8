#include "compiler/cli/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/preview/settings.h"
#include "compiler/report/table.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"
#include "compiler/support/system.h"
#include "compiler/support/text.h"

enum { MOST_DIGITS = 9 };

typedef struct parser {
    ug_arena *arena;
    const ug_command *command;
    char *const *next;
    ug_arguments *arguments;
} parser;

/* `name` is "--word" or "-w". Null is all flags. */
static int find_flag(const bool *among, const char *name) {
    for (int flag = 0; flag < UG_FLAG_COUNT; flag++) {
        const ug_flag_spec *spec = &ug_flags[flag];
        if ((!among || among[flag]) && (name[1] == spec->letter || strcmp(name, spec->name) == 0))
            return flag;
    }
    return -1;
}

static const char *unknown_flag(const parser *state, const char *name, const char *word) {
    if (find_flag(NULL, name) >= 0)
        return ug_format_string(state->arena, "'%s' does not take %s", state->command->name, name);
    const char *known[UG_FLAG_COUNT];
    size_t count = 0;
    for (int flag = 0; flag < UG_FLAG_COUNT; flag++)
        if (state->command->flags[flag])
            known[count++] = ug_flags[flag].name;
    const char *shown = name[1] == '-' ? name : word;
    return ug_format_string(state->arena, "unknown flag '%s'%s", shown,
                            ug_suggest(state->arena, shown, known, count));
}

static const char *add_item(ug_arena *arena, const ug_flag_spec *spec, const char *item,
                            ug_flag_value *value) {
    if (!*item)
        return ug_format_string(arena, "%s has an empty value", spec->name);
    if (ug_strings_find(&value->list, item) < 0)
        UG_PUSH(arena, &value->list, item);
    if (!spec->choices)
        return NULL;
    int choice = ug_name_index(spec->choices, item);
    if (choice >= 0) {
        value->chosen |= 1U << choice;
        return NULL;
    }
    size_t count = 0;
    while (spec->choices[count])
        count++;
    return ug_format_string(arena, "%s does not take '%s'%s", spec->name, item,
                            ug_suggest(arena, item, spec->choices, count));
}

static bool takes_path(const ug_flag_spec *spec) {
    static const char *const paths[] = {"OUT", "FILE", "NAME|FILE", "FOLDER", "IMAGE", NULL};
    return ug_name_index(paths, spec->placeholder) >= 0;
}

/* Makes the path plain, and returns what is wrong with it. */
static const char *read_path(ug_arena *arena, const char **path) {
    if (UG_ON_WINDOWS && strchr(*path, '"'))
        return ug_format_string(arena,
                                "the path '%s' has a quotation mark, which is how Windows "
                                "reads \\\"; leave out the backslash at its end",
                                *path);
    /* C:a is in the current folder of that drive, whose name is needed to find those above. */
    *path = ug_plain_path(arena, ug_path_root(*path) == 2 ? UG_SYSTEM_PATH(*path) : *path);
    return NULL;
}

/* `*` is any text, and `?` any character. */
static bool matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = name;
        } else if (*pattern == '?') {
            for (pattern++, name++; (*name & 0xc0) == 0x80;)
                name++;
        } else if (ug_lower_case(*pattern) == ug_lower_case(*name)) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

/* Windows's shells leave patterns to the program. One that matches nothing stays as it is. */
static const char *add_path(ug_arena *arena, const char *path, ug_strings *paths) {
    const char *problem = read_path(arena, &path);
    const char *pattern = ug_path_name(path);
    ug_strings names = {0};
    if (UG_ON_WINDOWS && strpbrk(pattern, "*?"))
        ug_list_folder(arena, ug_path_folder(arena, path), &names);
    uint32_t before = paths->count;
    for (uint32_t i = 0; i < names.count; i++)
        if (*names.items[i] != '.' && matches(pattern, names.items[i]))
            UG_PUSH(arena, paths, ug_path_join(arena, ug_path_folder(arena, path), names.items[i]));
    if (paths->count == before)
        UG_PUSH(arena, paths, path);
    return problem;
}

static const char *set_value(ug_arena *arena, const ug_flag_spec *spec, const char *text,
                             ug_flag_value *value) {
    const char *wrong_path = takes_path(spec) ? read_path(arena, &text) : NULL;
    if (wrong_path)
        return wrong_path;
    if (spec->kind == UG_NUMBER) {
        size_t digits = strspn(text, "0123456789");
        bool is_number = !text[digits] && digits <= MOST_DIGITS;
        value->number = is_number ? (uint32_t)strtoul(text, NULL, 10) : 0;
        return value->number ? NULL
                             : ug_format_string(arena, "%s takes a number above 0, not '%s'",
                                                spec->name, text);
    }
    if (spec->kind == UG_VALUE) {
        *value = (ug_flag_value){.given = true, .text = text};
        return add_item(arena, spec, text, value);
    }
    if (spec->kind == UG_REPEATED) {
        UG_PUSH(arena, &value->list, text);
        return NULL;
    }
    if (spec->kind == UG_LIST_OR_NOTHING && !*text)
        return NULL;
    for (;; text++) {
        size_t length = strcspn(text, ",");
        const char *problem = add_item(arena, spec, ug_copy(arena, text, length), value);
        text += length;
        if (problem || !*text)
            return problem;
    }
}

/* `attached` is the value that came in the same word, or null. */
static const char *take_flag(parser *state, int flag, const char *attached) {
    const ug_flag_spec *spec = &ug_flags[flag];
    ug_flag_value *value = &state->arguments->flags[flag];
    value->given = true;
    if (spec->kind == UG_SWITCH)
        return attached ? ug_format_string(state->arena, "%s takes no value", spec->name) : NULL;
    if (attached)
        return set_value(state->arena, spec, attached, value);
    /* In `-o --loose`, the value was forgotten. */
    if (!*state->next || ug_starts_with(*state->next, "--"))
        return ug_format_string(state->arena, "%s needs a value", spec->name);
    return set_value(state->arena, spec, *state->next++, value);
}

static const char *parse_long_flag(parser *state, const char *word) {
    size_t length = strcspn(word, "=");
    const char *name = ug_copy(state->arena, word, length);
    int flag = find_flag(state->command->flags, name);
    if (flag < 0)
        return unknown_flag(state, name, word);
    return take_flag(state, flag, word[length] ? word + length + 1 : NULL);
}

/* Any switches, then at most one flag with a value: -vj4. */
static const char *parse_letters(parser *state, const char *word) {
    for (const char *at = word + 1; *at; at++) {
        const char name[] = {'-', *at, 0};
        int flag = find_flag(state->command->flags, name);
        if (flag < 0)
            return unknown_flag(state, name, word);
        if (ug_flags[flag].kind != UG_SWITCH)
            return take_flag(state, flag, at[1] ? at + 1 + (at[1] == '=') : NULL);
        state->arguments->flags[flag].given = true;
    }
    return NULL;
}

static const char *check_complete(const parser *state) {
    const ug_command *command = state->command;
    const ug_strings *paths = &state->arguments->paths;
    if (paths->count < command->least_paths)
        return ug_format_string(state->arena, "'%s' needs a path", command->name);
    if (paths->count > command->most_paths)
        return ug_format_string(state->arena, "one path too many for '%s': '%s'", command->name,
                                paths->items[command->most_paths]);
    for (int flag = 0; flag < UG_FLAG_COUNT; flag++)
        if (command->required[flag] && !state->arguments->flags[flag].given)
            return ug_format_string(state->arena, "'%s' needs %s", command->name,
                                    ug_flags[flag].name);
    return NULL;
}

const char *ug_parse_arguments(ug_arena *arena, const ug_command *command, char *const *words,
                               ug_arguments *arguments) {
    parser state = {arena, command, words, arguments};
    *arguments = (ug_arguments){0};
    bool flags_ended = false;
    while (*state.next && !arguments->flags[UG_FLAG_HELP].given) {
        const char *word = *state.next++;
        const char *problem = NULL;
        if (!*word)
            problem = "a path is empty";
        else if (flags_ended || word[0] != '-' || !word[1])
            problem = add_path(arena, word, &arguments->paths);
        else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else
            problem = word[1] == '-' ? parse_long_flag(&state, word) : parse_letters(&state, word);
        if (problem)
            return problem;
    }
    return arguments->flags[UG_FLAG_HELP].given ? NULL : check_complete(&state);
}

const char *ug_read_length(ug_arena *arena, const ug_flag_value *flags, ug_flag flag,
                           float *length) {
    if (!flags[flag].given ||
        (ug_parse_numbers(flags[flag].text, length, 1) && *length >= 1e-6F && *length <= 1e9F))
        return NULL;
    return ug_format_string(arena, "%s takes a length from 0.000001 to 1000000000, not '%s'",
                            ug_flags[flag].name, flags[flag].text);
}

const char *ug_flag_help(ug_arena *arena, const ug_flag_spec *spec) {
    ug_buffer help = {.arena = arena};
    ug_buffer_print(&help, "%s", spec->help);
    for (size_t i = 0; spec->choices && spec->choices[i]; i++)
        ug_buffer_print(&help, "%s%s", i ? ", " : ": ", spec->choices[i]);
    return help.data;
}

static void add_flag_row(ug_table *table, const ug_flag_spec *spec) {
    ug_buffer usage = {.arena = table->arena};
    if (spec->letter)
        ug_buffer_print(&usage, "  -%c, ", spec->letter);
    else
        ug_buffer_print(&usage, "      ");
    ug_buffer_print(&usage, "%s", spec->name);
    if (spec->placeholder)
        ug_buffer_print(&usage, " %s", spec->placeholder);
    ug_table_text(table, usage.data);
    ug_table_text(table, ug_flag_help(table->arena, spec));
}

void ug_print_command_help(const ug_command *command, ug_buffer *out) {
    ug_buffer_print(out, "usage: underglow %s %s [flags]\n\n%s\n\n", command->name, command->usage,
                    command->description);
    ug_table table = {.arena = out->arena, .column_count = 2, .text_columns = 2};
    for (int flag = 0; flag < UG_FLAG_COUNT; flag++)
        if (command->flags[flag])
            add_flag_row(&table, &ug_flags[flag]);
    ug_table_print(&table, out);
}
