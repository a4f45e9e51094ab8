#include "compiler/cli/lasting.h"

#include <stdlib.h>
#include <uv.h>

#include "compiler/build/outputs.h"
#include "compiler/cli/console.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"
#include "compiler/support/system.h"

enum { DEFAULT_MEGABYTES = 2000, MOST_DIGITS = 9 };

const char *const ug_libraries[] = {UG_LIBRARIES NULL};
extern const char ug_source_digest[];

/* In UTF-8, on Windows too. Null if it is unset or empty. */
static const char *read_variable(ug_arena *arena, const char *name) {
    char value[UG_LONGEST_PATH];
    size_t size = sizeof value;
    return uv_os_getenv(name, value, &size) == 0 && size ? ug_plain_path(arena, value) : NULL;
}

/* Results are stored as they lie in memory. */
static ug_digest identify_compiler(ug_arena *arena) {
    ug_buffer text = {.arena = arena};
    const size_t byte_order = 1;
    ug_buffer_append(&text, &byte_order, sizeof byte_order);
    ug_buffer_print(&text, "%s %s", UG_VERSION, ug_source_digest);
    for (const char *const *library = ug_libraries; *library; library++)
        ug_buffer_print(&text, ",%s", *library);
    return ug_digest_of(text.data, text.size);
}

const char *ug_begin_lasting(ug_arena *arena, const ug_command *command,
                             const ug_arguments *arguments, ug_lasting *lasting) {
    if (!command->flags[UG_FLAG_CACHE])
        return NULL;
    lasting->compiler = identify_compiler(arena);
    const char *folder = arguments->flags[UG_FLAG_CACHE].text;
    folder = folder ? folder : read_variable(arena, "UNDERGLOW_CACHE");
    uint64_t megabytes = arguments->flags[UG_FLAG_CACHE_LIMIT].number;
    if (!folder)
        return megabytes ? "--cache-limit needs --cache, or UNDERGLOW_CACHE" : NULL;
    const char *limit = megabytes ? NULL : read_variable(arena, "UNDERGLOW_CACHE_LIMIT");
    if (limit) {
        size_t digits = strspn(limit, "0123456789");
        megabytes = !limit[digits] && digits <= MOST_DIGITS ? strtoul(limit, NULL, 10) : 0;
        if (!megabytes)
            return ug_format_string(
                arena, "UNDERGLOW_CACHE_LIMIT takes a number of megabytes above 0, not '%s'",
                limit);
    }
    lasting->depot = UG_NEW(arena, ug_depot, 1);
    lasting->depot->folder = folder;
    lasting->depot->limit = (megabytes ? megabytes : DEFAULT_MEGABYTES) * 1000 * 1000;
    return NULL;
}

void ug_end_lasting(ug_arena *arena, const ug_arguments *arguments, const ug_lasting *lasting) {
    ug_depot *depot = lasting->depot;
    ug_diagnostics diagnostics = {.arena = arena};
    if (depot)
        ug_trim_depot(depot, arena);
    if (depot && depot->problem)
        ug_report(&diagnostics, UG_WARNING, UG_FILE(depot->folder), "cannot write to the cache: %s",
                  depot->problem);
    ug_print_diagnostics(&diagnostics);
    if (arguments->flags[UG_FLAG_VERBOSE].given && (depot || lasting->recorded))
        (void)fprintf(stderr, "%s compiled, %u unchanged, %u from the cache\n",
                      ug_counted(arena, lasting->compiled, "file"), lasting->recorded,
                      lasting->cached);
}
