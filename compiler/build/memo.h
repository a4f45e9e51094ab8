/* Keys for what a command makes of one file, and the part of that which all commands have.
 *
 * The *subject* is a digest of all that is known before the file runs: the compiler, the settings,
 * and the contents of the file and of its project file. The *key* adds the file's trail. So a
 * result is found in two steps: the subject leads to the trail's questions, and their answers to
 * the key. */
#ifndef UG_MEMO_H
#define UG_MEMO_H

#include "compiler/driver/driver.h"
#include "compiler/support/coder.h"
#include "compiler/support/trail.h"

/* Where a file lies. Its neighbours have the same. */
typedef struct ug_home {
    const char *project; /* Or null. */
    const char *base, *real_base;
} ug_home;

ug_home ug_find_home(ug_arena *arena, const char *path, const ug_compile_options *options);

typedef struct ug_memo {
    const char *path;
    ug_home home;
    ug_cache *cache;
    ug_digest subject;
    ug_trail trail;
} ug_memo;

/* `purpose` is the command, and its own settings. The caller clears the trail in the end. */
void ug_open_memo(ug_memo *memo, ug_arena *arena, const char *path, ug_home home,
                  const ug_compile_options *options, const char *purpose);

/* Starts the trail anew for a compile, and has the thread follow it. */
void ug_begin_trail(ug_memo *memo, ug_arena *arena);

/* These two are of the trail as it is. */
ug_bytes ug_memo_questions(const ug_memo *memo, ug_arena *arena);
ug_digest ug_memo_key(const ug_memo *memo, ug_arena *arena);

/* Makes the trail that these questions have now, and returns its key. */
ug_digest ug_retrace(ug_memo *memo, ug_arena *arena, ug_bytes questions);

/* Its diagnostics and dependencies, and of each material the name, the place and the engine. */
void ug_code_result(ug_coder *coder, ug_compile_result *result);

/* The bytes of a writer, once its trail is marked with what they depend on. */
ug_bytes ug_finish_result(ug_memo *memo, const ug_coder *coder);

#endif
