#include <string.h>
#include <uv.h>

#include "compiler/build/outputs.h"
#include "compiler/build/watch.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/report/examine.h"
#include "compiler/support/files.h"

/* Under --watch the page's store only grows. It starts anew once it is twice its first size, and
 * this many chunks more. */
enum { SPARE_CHUNKS = 400 };

/* What a file added to the page when it last compiled. */
typedef struct entry {
    ug_strings rows;
    ug_bytes findings; /* Its lint and costs, coded. */
} entry;

typedef struct reporter {
    const ug_arguments *arguments;
    ug_compile_options options;

    ug_arena arena; /* Holds the next group, which lasts through a session. */
    ug_page page;
    ug_set paths;
    UG_ARRAY(entry) entries; /* By number in `paths`. */
    ug_news news;
    uint32_t most_chunks;
    bool is_outgrown;

    ug_watch *watch; /* This group is of one edition. */
    ug_baseline baseline;
    ug_lint_history history;
} reporter;

static void examine_file(void *context, ug_batch_file *file) {
    const reporter *state = context;
    ug_examined *made = ug_examine_file(&state->page, state->options, file);
    if (state->baseline.path && !file->failed)
        made->costs =
            ug_make_baseline_part(&file->result.arena, file->path, &file->result.materials);
}

static void code_findings(ug_coder *coder, ug_examined *made) {
    ug_code_lint(coder, &made->lint);
    ug_code_baseline_part(coder, &made->costs);
}

static void transcribe(void *context, ug_coder *coder, ug_batch_file *file) {
    ug_examined *made = coder->reads ? ug_begin_examining(file) : file->product;
    code_findings(coder, made);
    ug_code_leaflet(coder, &made->leaflet);
    if (coder->reads && !coder->failed)
        coder->failed = !ug_find_shared_leaves(&((const reporter *)context)->page, &made->leaflet);
}

/* ---- Under --watch -------------------------------------------------------------------------- */

static entry *find_entry(reporter *state, const char *path) {
    uint32_t number = ug_set_add(&state->paths, path, strlen(path));
    if (number == state->entries.count)
        UG_PUSH(&state->arena, &state->entries, (entry){0});
    return &state->entries.items[number];
}

static bool recall(void *context, ug_batch_file *file) {
    reporter *state = context;
    const entry *kept = find_entry(state, file->path);
    if (!kept->findings.data || !ug_watch_recall(state->watch, file))
        return false;
    ug_coder coder = ug_reader(&file->result.arena, "", kept->findings);
    code_findings(&coder, ug_begin_examining(file));
    return true;
}

/* The page's rows from `first` on are the file's. One that failed keeps its last good rows, before
 * the row of its failure. */
static void remember(reporter *state, ug_batch_file *file, uint32_t first) {
    ug_strings *rows = &state->page.rows;
    entry *kept = find_entry(state, file->path);
    ug_watch_remember(state->watch, file);
    if (!file->failed && file->provenance != UG_WATCHED) {
        ug_coder coder = ug_writer(&file->result.arena, "");
        code_findings(&coder, file->product);
        *kept = (entry){.findings = ug_read_back(&state->arena, &coder).in};
        for (uint32_t i = first; i < rows->count; i++)
            UG_PUSH(&state->arena, &kept->rows, ug_copy_string(&state->arena, rows->items[i]));
    } else if (kept->rows.count) {
        const char *failure = rows->count > first ? rows->items[rows->count - 1] : NULL;
        rows->count = first;
        for (uint32_t i = 0; i < kept->rows.count; i++)
            UG_PUSH(state->page.arena, rows, kept->rows.items[i]);
        if (failure)
            UG_PUSH(state->page.arena, rows, failure);
    }
}

/* ---- An edition ----------------------------------------------------------------------------- */

static void collect_file(void *context, ug_batch_file *file) {
    reporter *state = context;
    const ug_examined *made = file->product;
    uint32_t first = state->page.rows.count;
    ug_add_to_page(&state->page, &made->leaflet);
    if (state->watch)
        remember(state, file, first);
    ug_findings_merge(&state->page.findings, &made->errors);
    ug_collect_lint(&state->history, &made->lint, &state->page.findings);
    if (state->baseline.path && !file->failed)
        ug_add_to_baseline(&state->baseline, &file->result.arena, file->path, made->costs);
}

static void begin_session(reporter *state) {
    ug_arena *arena = &state->arena;
    ug_arena_free(arena);
    *state = (reporter){state->arguments, state->options, .paths.arena = arena};
    ug_strings named = {0};
    for (uint32_t i = 0; i < state->arguments->paths.count; i++)
        UG_PUSH(arena, &named, state->arguments->paths.items[i]);
    if (state->options.project)
        UG_PUSH(arena, &named, state->options.project);
    if (state->options.mesh)
        UG_PUSH(arena, &named, state->options.mesh);
    state->page = ug_open_page(arena, state->options.cache, &named);
    state->news.session = uv_hrtime();
}

static const char *news_path(ug_arena *arena, const reporter *state) {
    return ug_format_string(arena, "%s.news.js", state->arguments->flags[UG_FLAG_OUTPUT].text);
}

/* The page goes first: an open one that has missed some news loads it again. */
static bool publish(reporter *state, ug_diagnostics *diagnostics) {
    ug_page *page = &state->page;
    ug_cost_changes changes = {0};
    ug_findings findings = {.arena = page->arena};
    const ug_baseline *baseline = state->baseline.path ? &state->baseline : NULL;
    if (baseline && !ug_settle_baseline(&state->baseline, false, &changes, &findings)) {
        UG_PUSH(page->arena, &diagnostics->list, ug_diagnostic_of(&findings.list.items[0]));
        return false;
    }
    const ug_blob index = ug_finish_edition(page, baseline, &changes);
    const char *path = news_path(page->arena, state);
    ug_news *news = &state->news;
    news->name = ug_path_name(path);
    if (!state->most_chunks) {
        news->first_chunk = page->store.chunks.count;
        state->most_chunks = 2 * news->first_chunk + SPARE_CHUNKS;
    }
    bool is_saved =
        ug_save_product(state->arguments->flags[UG_FLAG_OUTPUT].text,
                        ug_print_page(page, index, state->watch ? news : NULL), diagnostics) &&
        (!state->watch || ug_save_product(path, ug_print_news(page, index, news), diagnostics));
    news->first_chunk = page->store.chunks.count;
    return is_saved;
}

static bool write_edition(const void *settings, ug_arena *arena, const ug_inputs *inputs,
                          ug_watch *watch) {
    reporter *state = *(reporter *const *)settings;
    if (state->is_outgrown)
        begin_session(state);
    const ug_compile_options *options = &state->options;
    const char *baseline = state->arguments->flags[UG_FLAG_REPORT_BASELINE].text;
    ug_begin_edition(&state->page, arena);
    state->watch = watch;
    state->history = (ug_lint_history){0};
    state->baseline = (ug_baseline){arena,
                                    baseline,
                                    "underglow check --baseline FILE --update",
                                    options->unoptimized,
                                    options->preshader,
                                    options->goal == UG_GOAL_TIME,
                                    .tiers = options->tiers};
    const ug_batch batch = {*options,     examine_file,
                            collect_file, ug_print_diagnostics,
                            state,        baseline ? "report with a baseline" : "report",
                            transcribe,   .recall = watch ? recall : NULL};
    bool fine = ug_rerun_batch(&batch, inputs);
    ug_diagnostics diagnostics = {.arena = arena};
    fine &= state->page.rows.count && publish(state, &diagnostics);
    ug_print_diagnostics(&diagnostics);
    /* Not while the last good rows of a failing file are on show. */
    state->is_outgrown = fine && state->page.store.chunks.count > state->most_chunks;
    return fine;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    if (!ug_path_has_extension(arguments->flags[UG_FLAG_OUTPUT].text, ".html"))
        return ug_wrong_call(arena, &ug_report_command,
                             "'report' writes a web page, so the name after -o must end in .html");
    options.targets = arguments->flags[UG_FLAG_TARGET].chosen;
    options.specimens = options.pictures = options.for_reading = true;
    bool watches = arguments->flags[UG_FLAG_WATCH].given;
    reporter *state = &(reporter){arguments, options, .is_outgrown = true};
    bool fine = ug_run_builds(arena, &(ug_watch_desc){&arguments->paths, write_edition, &state,
                                                      watches ? ug_announce_round : NULL,
                                                      ug_print_diagnostics, &options.lone});
    if (watches)
        ug_remove_file(news_path(arena, state));
    ug_arena_free(&state->arena);
    return fine ? UG_FINE : UG_FAILED;
}

const ug_command ug_report_command = {
    .name = "report",
    .usage = "PATH... -o X.html",
    .summary = "write a web page of costs and live previews",
    .description = "Writes one HTML file that works offline: a table of every material, and for\n"
                   "each its tiers drawn side by side, its costs by term and line, and its code.\n"
                   "With --watch, the open page follows each save.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_SHADER_FLAGS, UG_FLAG(OUTPUT), UG_FLAG(TARGET),
              UG_FLAG(REPORT_BASELINE), UG_FLAG(MESH), UG_FLAG(WATCH), UG_CACHE_FLAGS},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run,
};
