/* `--watch`: builds again and again, remembering what need not be compiled anew. */
#ifndef UG_WATCH_H
#define UG_WATCH_H

#include "compiler/build/batch.h"

typedef struct ug_watch ug_watch;

/* One build, which passes each file through the two calls below. `arena` is freed after it. */
typedef bool ug_build_function(const void *settings, ug_arena *arena, const ug_inputs *inputs,
                               ug_watch *watch);

/* Called after each build, with the number of files that it compiled anew. */
typedef void ug_round_function(ug_arena *arena, uint32_t files, double milliseconds, bool built);

typedef struct ug_watch_desc {
    const ug_strings *paths;
    ug_build_function *build;
    const void *settings;        /* For `build`. */
    ug_round_function *announce; /* Null to build once, and not watch. */
    void (*report)(const ug_diagnostics *diagnostics);
    const ug_lone_shader *flags; /* For ug_find_inputs. */
} ug_watch_desc;

/* When watching, returns true after a signal, and false if it cannot watch. */
bool ug_run_builds(ug_arena *arena, const ug_watch_desc *desc);

/* As ug_batch_recall. All that it holds of a file is its dependencies and its materials' names. */
bool ug_watch_recall(const ug_watch *watch, ug_batch_file *file);
void ug_watch_remember(ug_watch *watch, ug_batch_file *file);

/* Whether an earlier round built the file, and nothing has touched it since. Any thread. */
bool ug_watch_has_seen(const ug_watch *watch, const ug_batch_file *file);

/* Whether this round has other files than the last. */
bool ug_watch_is_relisted(const ug_watch *watch);

#endif
