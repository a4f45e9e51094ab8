/* Files go through in windows. Each window is compiled in parallel, claims its names in order, is
 * processed in parallel, and is collected in order. */
#include "compiler/build/batch.h"

#include <string.h>
#include <uv.h>

#include "compiler/build/load.h"
#include "compiler/driver/gpus.h"
#include "compiler/support/extensions.h"
#include "compiler/support/files.h"
#include "compiler/support/set.h"
#include "compiler/support/text.h"

/* Threads that run out of files help inside those still open, so a small window idles little. */
enum { WINDOW = 32 };

/* The material that has a name. */
typedef struct owner {
    const char *name, *path;
    uint32_t line;
} owner;

typedef struct run {
    const ug_batch *batch;
    const ug_strings *paths; /* Or null, with `inputs` given. */
    ug_inputs inputs;
    ug_lasting *lasting; /* Null if the batch keeps no memos. */
    const char *folder;  /* That of the last file, and its home. */
    ug_home home;
    ug_progress *progress;
    ug_arena arena;
    ug_set names;           /* Folded. */
    UG_ARRAY(owner) owners; /* By number in `names`. */
    ug_set said;            /* Diagnostics about files other than the input that raised them. */
    ug_set read; /* The real paths that `inputs.files` depend on, if there are shaders. */
    ug_batch_file window[WINDOW];
    bool failed;
} run;

typedef struct guarded_step {
    const run *state;
    ug_batch_file *file;
} guarded_step;

static void guard_file(void (*work)(void *context), const run *state, ug_batch_file *file) {
    ug_trail *outer = ug_follow_trail(NULL);
    if (!file->result.out_of_memory && !ug_guard(work, &(guarded_step){state, file}))
        file->result.out_of_memory = true;
    ug_follow_trail(outer);
}

static ug_compile_options options_for(const run *state, const ug_batch_file *file) {
    ug_compile_options own = state->batch->options;
    own.lone = file->how ? *file->how : own.lone;
    return own;
}

/* Keeps its memo. */
static void clear_result(ug_batch_file *file) {
    ug_arena_free(&file->result.arena);
    file->result = (ug_compile_result){.diagnostics.arena = &file->result.arena};
    file->provenance = UG_COMPILED;
    file->product = NULL;
    file->failed = false;
}

static void compile_file(void *context) {
    const guarded_step *step = context;
    ug_batch_file *file = step->file;
    const ug_compile_options options = options_for(step->state, file);
    if (step->state->lasting)
        ug_begin_trail(&file->memo, &file->result.arena);
    clear_result(file);
    if (ug_is_pack_path(file->path))
        file->failed = !ug_load_pack(file->path, &options, &file->result);
    else
        file->failed = !ug_compile_file(file->path, (ug_bytes){0}, &options, &file->result);
    if (options.gpus && !file->result.out_of_memory)
        file->failed |= !ug_count_on_gpus(options.gpus, &file->result);
}

/* Reading a pack is as fast as the depot is. */
static ug_depot *depot_for(const run *state, const ug_batch_file *file) {
    return state->lasting && !ug_is_pack_path(file->path) ? state->lasting->depot : NULL;
}

static bool find_cached(const run *state, ug_batch_file *file) {
    ug_arena *arena = &file->result.arena;
    const ug_depot *depot = depot_for(state, file);
    ug_bytes questions = depot ? ug_depot_find(depot, arena, &file->memo.subject) : (ug_bytes){0};
    if (!questions.data)
        return false;
    const ug_digest key = ug_retrace(&file->memo, arena, questions);
    ug_coder coder = ug_reader(arena, file->home.base, ug_depot_find(depot, arena, &key));
    ug_code_result(&coder, &file->result);
    if (!coder.failed)
        state->batch->transcribe(state->batch->context, &coder, file);
    return !coder.failed && !coder.in.size;
}

static void store_cached(const run *state, ug_batch_file *file) {
    ug_depot *depot = depot_for(state, file);
    if (!depot || file->failed || file->memo.trail.is_broken)
        return;
    ug_arena *arena = &file->result.arena;
    ug_coder coder = ug_writer(arena, file->home.base);
    ug_code_result(&coder, &file->result);
    state->batch->transcribe(state->batch->context, &coder, file);
    const ug_bytes result = ug_finish_result(&file->memo, &coder);
    const ug_digest key = ug_memo_key(&file->memo, arena);
    ug_depot_store(depot, arena, &key, result);
    ug_depot_store(depot, arena, &file->memo.subject, ug_memo_questions(&file->memo, arena));
}

static void look_for_result(void *context) {
    const guarded_step *step = context;
    const ug_batch *batch = step->state->batch;
    ug_batch_file *file = step->file;
    const ug_compile_options options = options_for(step->state, file);
    ug_open_memo(&file->memo, &file->result.arena, file->path, file->home, &options,
                 batch->purpose);
    if (batch->find_recorded && batch->find_recorded(batch->context, file)) {
        file->provenance = UG_RECORDED;
        return;
    }
    clear_result(file);
    if (find_cached(step->state, file))
        file->provenance = UG_CACHED;
}

static void clear_file(ug_batch_file *file) {
    clear_result(file);
    ug_clear_trail(&file->memo.trail);
}

/* Returns how many files are left to read. */
static uint32_t recall_window(run *state, uint32_t count) {
    uint32_t left = count;
    for (uint32_t i = 0; i < count; i++) {
        clear_file(&state->window[i]);
        if (state->batch->recall(state->batch->context, &state->window[i])) {
            state->window[i].provenance = UG_WATCHED;
            left--;
        }
    }
    return left;
}

static void find_home(run *state, ug_batch_file *file) {
    size_t length = (size_t)(ug_path_name(file->path) - file->path);
    if (!state->folder || strlen(state->folder) != length ||
        !ug_starts_with(file->path, state->folder)) {
        state->folder = ug_copy(&state->arena, file->path, length);
        state->home = ug_find_home(&state->arena, file->path, &state->batch->options);
    }
    file->home = state->home;
}

/* Freeing the slot's last file here keeps that work parallel. */
static void compile_slot(void *context, uint32_t slot) {
    run *state = context;
    ug_batch_file *file = &state->window[slot];
    if (!state->batch->recall)
        clear_file(file);
    if (state->lasting && file->provenance == UG_COMPILED)
        guard_file(look_for_result, state, file);
    if (file->provenance == UG_COMPILED)
        guard_file(compile_file, state, file);
    state->progress->steps++;
}

static void process_file(void *context) {
    const guarded_step *step = context;
    const ug_batch *batch = step->state->batch;
    ug_batch_file *file = step->file;
    if (file->provenance == UG_COMPILED) {
        ug_follow_trail(step->state->lasting ? &file->memo.trail : NULL);
        if (batch->process)
            batch->process(batch->context, file);
        ug_follow_trail(NULL);
        store_cached(step->state, file);
    }
    if (batch->deliver && file->provenance <= UG_CACHED)
        batch->deliver(batch->context, file);
}

static void process_slot(void *context, uint32_t slot) {
    run *state = context;
    guard_file(process_file, state, &state->window[slot]);
    state->progress->steps++;
}

static bool claim_name(run *state, ug_batch_file *file, const ug_compiled *material) {
    const char *key = ug_fold_case(&file->result.arena, material->name);
    uint32_t index = ug_set_add(&state->names, key, strlen(key));
    ug_arena *arena = &state->arena;
    if (index < state->owners.count) {
        owner first = state->owners.items[index];
        return ug_report(
            &file->result.diagnostics, UG_ERROR, material->where,
            "material '%s' has the name of '%s' at %s%s; names must differ by more than case",
            material->name, first.name, first.path,
            first.line ? ug_format_string(arena, ":%u", first.line) : "");
    }
    const char *path = material->where.source ? material->where.source->path : file->path;
    UG_PUSH(arena, &state->owners,
            ((owner){ug_copy_string(arena, material->name), ug_copy_string(arena, path),
                     material->where.line}));
    return true;
}

static bool has_taken_name(const run *state, ug_batch_file *file) {
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        const char *key = ug_fold_case(&file->result.arena, file->result.materials.items[i].name);
        if (ug_set_find(&state->names, key, strlen(key)) >= 0)
            return true;
    }
    return false;
}

static void claim_names(run *state, ug_batch_file *file) {
    ug_compiled_list *materials = &file->result.materials;
    /* A stored product is of all the file's materials. */
    bool is_stored = file->provenance == UG_CACHED || file->provenance == UG_RECORDED;
    if (is_stored && !file->result.out_of_memory && has_taken_name(state, file))
        guard_file(compile_file, state, file);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < materials->count && !file->result.out_of_memory; i++) {
        if (claim_name(state, file, &materials->items[i]))
            materials->items[kept++] = materials->items[i];
        else
            file->failed = true;
    }
    materials->count = kept;
}

static bool was_said(run *state, ug_batch_file *file, const ug_diagnostic *diagnostic) {
    const char *path = diagnostic->path ? diagnostic->path : "";
    if (strcmp(path, file->path) == 0)
        return false;
    const char *key = ug_format_string(&file->result.arena, "%s:%u:%s", path, diagnostic->line,
                                       diagnostic->message);
    return !ug_set_insert(&state->said, key, strlen(key));
}

/* A note goes with the error or warning before it. */
static void drop_repeats(run *state, ug_batch_file *file) {
    ug_diagnostics *diagnostics = &file->result.diagnostics;
    uint32_t kept = 0;
    bool repeat = false;
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const ug_diagnostic *diagnostic = &diagnostics->list.items[i];
        if (diagnostic->severity != UG_NOTE)
            repeat = was_said(state, file, diagnostic);
        if (!repeat)
            diagnostics->list.items[kept++] = *diagnostic;
    }
    diagnostics->list.count = kept;
}

static void report_alone(run *state, const ug_diagnostics *diagnostics) {
    if (state->batch->report)
        state->batch->report(diagnostics);
    else
        state->batch->collect(state->batch->context,
                              &(ug_batch_file){.result.diagnostics = *diagnostics});
}

static void fail(run *state, ug_location where, const char *message) {
    ug_diagnostics diagnostics = {.arena = &state->arena};
    ug_report(&diagnostics, UG_ERROR, where, "%s", message);
    report_alone(state, &diagnostics);
    state->failed = true;
}

static void note_read(run *state, const ug_strings *paths) {
    for (uint32_t i = 0; i < paths->count; i++) {
        const char *real = ug_real_path(&state->arena, paths->items[i]);
        if (real)
            ug_set_add(&state->read, real, strlen(real));
    }
}

static void collect_file(run *state, ug_batch_file *file) {
    if (file->result.out_of_memory) {
        ug_arena_free(&file->result.arena);
        fail(state, UG_FILE(file->path), "out of memory");
        return;
    }
    if (state->inputs.shaders.count && !file->how)
        note_read(state, &file->result.dependencies);
    drop_repeats(state, file);
    if (state->batch->report)
        state->batch->report(&file->result.diagnostics);
    state->batch->collect(state->batch->context, file);
    state->failed |= file->failed;
    if (state->lasting)
        ++*(file->provenance == UG_COMPILED ? &state->lasting->compiled
            : file->provenance == UG_CACHED ? &state->lasting->cached
                                            : &state->lasting->recorded);
}

static void run_window(run *state, const ug_shader_file *files, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const ug_lone_shader *how = files[i].how.name ? &files[i].how : NULL;
        const char *vertex = how && how->vertex ? how->vertex : "";
        state->window[i].path = files[i].path;
        state->window[i].how = how;
        state->window[i].setting = ug_hash(0, vertex, strlen(vertex));
    }
    /* Waking a thread takes longer than passing over a recalled file. */
    uint32_t left = state->batch->recall ? recall_window(state, count) : count;
    for (uint32_t i = 0; state->lasting && i < count; i++)
        if (!state->batch->recall || state->window[i].provenance == UG_COMPILED)
            find_home(state, &state->window[i]);
    ug_jobs *jobs = left > 1 ? state->batch->options.jobs : NULL;
    ug_jobs_run(jobs, count, compile_slot, state);
    for (uint32_t i = 0; i < count; i++)
        claim_names(state, &state->window[i]);
    ug_jobs_run(jobs, count, process_slot, state);
    for (uint32_t i = 0; i < count; i++)
        collect_file(state, &state->window[i]);
}

static void run_files(run *state, ug_shader_files files) {
    for (uint32_t first = 0; first < files.count; first += WINDOW) {
        uint32_t left = files.count - first;
        run_window(state, files.items + first, left < WINDOW ? left : WINDOW);
    }
}

static bool was_read(run *state, const char *path) {
    const char *real = ug_real_path(&state->arena, path);
    return real && ug_set_find(&state->read, real, strlen(real)) >= 0;
}

/* Only running the Lua files shows which shader files they name. */
static ug_shader_files find_unclaimed(run *state) {
    ug_shader_files left = {0};
    ug_diagnostics warnings = {.arena = &state->arena};
    for (uint32_t i = 0; i < state->inputs.shaders.count; i++) {
        ug_shader_file file = state->inputs.shaders.items[i];
        if (was_read(state, file.path) && (!file.how.vertex || was_read(state, file.how.vertex)))
            continue;
        if (file.why_not)
            ug_report(&warnings, UG_WARNING, UG_FILE(file.path), "passed over: %s", file.why_not);
        else
            UG_PUSH(&state->arena, &left, file);
    }
    if (warnings.list.count)
        report_alone(state, &warnings);
    return left;
}

/* Each is compiled, and then processed. */
static void expect_files(ug_progress *progress, uint32_t count) {
    progress->total = 2 * count;
    progress->files = count;
}

static void run_windows(void *context) {
    run *state = context;
    if (state->paths)
        state->inputs = ug_find_inputs(&state->arena, state->paths, &state->batch->options.lone);
    ug_shader_files files = {0};
    for (uint32_t i = 0; i < state->inputs.files.count; i++)
        UG_PUSH(&state->arena, &files, (ug_shader_file){.path = state->inputs.files.items[i]});
    report_alone(state, &state->inputs.diagnostics);
    state->failed = state->inputs.diagnostics.error_count > 0;
    state->progress->steps = 0;
    state->progress->started = uv_hrtime();
    expect_files(state->progress, files.count + state->inputs.shaders.count);
    run_files(state, files);
    const ug_shader_files shaders = find_unclaimed(state);
    expect_files(state->progress, files.count + shaders.count);
    run_files(state, shaders);
    if (!state->failed && !state->owners.count)
        fail(state, (ug_location){0}, "no materials found");
}

static bool run_batch(run state) {
    const ug_batch *batch = state.batch;
    ug_progress unseen = {0};
    state.progress = batch->options.progress ? batch->options.progress : &unseen;
    state.names.arena = state.said.arena = state.read.arena = &state.arena;
    /* What a GPU's driver says is on no trail. */
    ug_cache *cache = batch->purpose && !batch->options.gpus ? batch->options.cache : NULL;
    if (cache && (batch->find_recorded || ug_cache_lasting(cache)->depot))
        state.lasting = ug_cache_lasting(cache);
    ug_forget_files(batch->options.cache);
    bool had_memory = ug_guard(run_windows, &state);
    state.progress->files = 0;
    for (uint32_t i = 0; i < WINDOW; i++)
        clear_file(&state.window[i]);
    ug_arena_free(&state.arena);
    if (!had_memory)
        ug_out_of_memory();
    return !state.failed;
}

bool ug_run_batch(const ug_batch *batch, const ug_strings *paths) {
    return run_batch((run){.batch = batch, .paths = paths});
}

bool ug_rerun_batch(const ug_batch *batch, const ug_inputs *inputs) {
    return run_batch((run){.batch = batch, .inputs = *inputs});
}
