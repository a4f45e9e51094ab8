/* Many files through the pipeline: in parallel, in bounded memory, and with an outcome that does
 * not depend on timing. */
#ifndef UG_BATCH_H
#define UG_BATCH_H

#include "compiler/build/inputs.h"
#include "compiler/build/memo.h"

/* Where a file's result comes from. Unless it was compiled, it has no unit, and its materials have
 * what ug_code_result keeps. */
typedef enum ug_provenance {
    UG_COMPILED,
    UG_CACHED,   /* From the depot. */
    UG_RECORDED, /* From `find_recorded`: its outputs are as they should be. */
    UG_WATCHED,  /* From `recall`: likewise, and it has no diagnostics. */
    UG_PROVENANCE_COUNT
} ug_provenance;

typedef struct ug_batch_file {
    const char *path;
    const ug_lone_shader *how; /* In place of the batch's, for a shader found in a folder. */
    uint64_t setting;          /* A hash of what other files decide: which is its vertex stage. */
    /* Without materials whose name came earlier in the batch. It is freed after `collect`, which
     * may adopt its arena. */
    ug_compile_result result;
    bool failed; /* `process` may set it. */
    ug_provenance provenance;
    void *product; /* What `process` leaves for the later steps. */
    ug_home home;  /* These two are set if the batch keeps memos. */
    ug_memo memo;
} ug_batch_file;

typedef void ug_batch_step(void *context, ug_batch_file *file);

/* Fills the result of a file that need not be compiled, and returns whether it did. */
typedef bool ug_batch_recall(void *context, ug_batch_file *file);

typedef struct ug_batch {
    ug_compile_options options;
    /* Any thread, any order, for a file that was compiled. It may add diagnostics. May be null. */
    ug_batch_step *process;
    ug_batch_step *collect; /* The caller's thread, in input order. Not if memory ran out. */
    /* Likewise, before `collect`. What several files say about a module or project comes once.
     * If it is null, `collect` reports, and gets the batch's own faults as an unprocessed file. */
    void (*report)(const ug_diagnostics *diagnostics);
    void *context;

    /* With these two, what a sound file has after `process` goes into the depot, if there is one.
     */
    const char *purpose; /* The command, and each setting of its own that `process` depends on. */
    void (*transcribe)(void *context, ug_coder *coder, ug_batch_file *file); /* Its product. */

    /* These three may be null. */
    ug_batch_recall *recall;        /* The caller's thread. It is asked first. */
    ug_batch_recall *find_recorded; /* Any thread. It is asked before the depot. */
    ug_batch_step *deliver;         /* Any thread, for a file that was compiled or cached. */
} ug_batch;

/* Takes the sources and packs that `paths` name, as ug_find_inputs reads them. Returns whether all
 * went well and there was a material. */
bool ug_run_batch(const ug_batch *batch, const ug_strings *paths);

/* The same, on inputs already found. */
bool ug_rerun_batch(const ug_batch *batch, const ug_inputs *inputs);

#endif
