#include "compiler/analysis/blame.h"
#include "compiler/build/batch.h"
#include "compiler/build/outputs.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/lint/lint.h"
#include "compiler/report/page.h"
#include "compiler/support/files.h"

#include <string.h>

typedef struct reporter {
    ug_compile_options options;
    ug_page page;
    ug_baseline baseline;
    ug_lint_history history;
} reporter;

static void copy_essl(const ug_compiled *from, ug_compiled *to) {
    to->target_versions[UG_TARGET_ESSL] = from->target_versions[UG_TARGET_ESSL];
    for (uint32_t i = 0; i < to->variants.count; i++)
        memcpy(to->variants.items[i].code[UG_TARGET_ESSL],
               from->variants.items[i].code[UG_TARGET_ESSL], UG_STAGE_COUNT * sizeof(ug_bytes));
}

/* The page draws with ESSL, which a project need not build, and whose limits it need not meet. */
static void add_essl(ug_compile_options options, ug_batch_file *file) {
    const ug_compiled_list *materials = &file->result.materials;
    if (!file->result.unit || !materials->count ||
        materials->items[0].target_versions[UG_TARGET_ESSL])
        return;
    options.targets = 1U << UG_TARGET_ESSL;
    options.pictures = false;
    ug_compile_result again;
    ug_compile_file(file->path, (ug_bytes){0}, &options, &again);
    ug_arena_adopt(&file->result.arena, &again.arena);
    if (again.out_of_memory)
        ug_out_of_memory();
    for (uint32_t i = 0; i < again.materials.count; i++)
        for (uint32_t j = 0; j < materials->count; j++)
            if (strcmp(again.materials.items[i].name, materials->items[j].name) == 0 &&
                again.materials.items[i].variants.count == materials->items[j].variants.count)
                copy_essl(&again.materials.items[i], &materials->items[j]);
}

typedef struct examined {
    ug_lint_result lint;
    ug_leaflet leaflet;
    ug_baseline_part costs;
    ug_compile_result stand_ins; /* Empty if the project's own contract can be drawn with. */
    ug_findings errors;          /* Its own, before the batch drops those that other files had. */
} examined;

static examined *begin_product(ug_batch_file *file) {
    examined *made = file->product = UG_NEW(&file->result.arena, examined, 1);
    made->lint.findings.arena = made->leaflet.arena = made->errors.arena = &file->result.arena;
    return made;
}

static void compile_stand_ins(ug_compile_options options, ug_batch_file *file,
                              ug_compile_result *stand_ins) {
    options.targets = 1U << UG_TARGET_ESSL;
    options.stand_in = true;
    ug_compile_file(file->path, (ug_bytes){0}, &options, stand_ins);
    ug_arena_adopt(&file->result.arena, &stand_ins->arena);
    if (stand_ins->out_of_memory)
        ug_out_of_memory();
}

static void examine_file(void *context, ug_batch_file *file) {
    const reporter *state = context;
    examined *made = begin_product(file);
    add_essl(state->options, file);
    if (file->result.unit && file->result.unit->stand_in)
        compile_stand_ins(state->options, file, &made->stand_ins);
    ug_lint_result *result = &made->lint;
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        const ug_compiled *material = &file->result.materials.items[i];
        ug_blame_budget(file->result.unit, material, &result->findings);
        ug_lint(file->result.unit, material, state->options.cache, result);
    }
    made->leaflet = ug_make_leaflet(file->path, &file->result, &made->stand_ins);
    if (file->result.diagnostics.error_count)
        ug_add_diagnostics(
            &made->errors,
            (ug_finding){"compile",
                         .material = ug_page_text(&state->page, &file->result.arena, file->path)},
            &file->result.diagnostics);
    else if (state->baseline.path)
        made->costs =
            ug_make_baseline_part(&file->result.arena, file->path, &file->result.materials);
}

static void transcribe(void *context, ug_coder *coder, ug_batch_file *file) {
    examined *made = coder->reads ? begin_product(file) : file->product;
    ug_code_lint(coder, &made->lint);
    ug_code_leaflet(coder, &made->leaflet);
    ug_code_baseline_part(coder, &made->costs);
    if (coder->reads && !coder->failed)
        coder->failed = !ug_find_shared_leaves(&((const reporter *)context)->page, &made->leaflet);
}

static void collect_file(void *context, ug_batch_file *file) {
    reporter *state = context;
    const examined *made = file->product;
    ug_add_to_page(&state->page, &made->leaflet);
    ug_findings_merge(&state->page.findings, &made->errors);
    ug_collect_lint(&state->history, &made->lint, &state->page.findings);
    if (state->baseline.path && !file->result.diagnostics.error_count)
        ug_add_to_baseline(&state->baseline, &file->result.arena, file->path, made->costs);
}

static bool compare_with_baseline(ug_baseline *baseline, ug_cost_changes *changes) {
    ug_findings findings = {.arena = baseline->arena};
    if (ug_settle_baseline(baseline, false, changes, &findings))
        return true;
    ug_diagnostics diagnostics = {.arena = baseline->arena};
    UG_PUSH(baseline->arena, &diagnostics.list, ug_diagnostic_of(&findings.list.items[0]));
    ug_print_diagnostics(&diagnostics);
    return false;
}

static bool write_page(ug_arena *arena, const char *path, ug_bytes page) {
    ug_diagnostics diagnostics = {.arena = arena};
    bool saved = ug_save_product(path, page, &diagnostics);
    ug_print_diagnostics(&diagnostics);
    return saved;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    const char *output = arguments->flags[UG_FLAG_OUTPUT].text;
    const char *baseline = arguments->flags[UG_FLAG_REPORT_BASELINE].text;
    if (!ug_path_has_extension(output, ".html"))
        return ug_wrong_call(arena, &ug_report_command,
                             "'report' writes a web page, so the name after -o must end in .html");
    options.targets = arguments->flags[UG_FLAG_TARGET].chosen;
    options.specimens = options.pictures = options.for_reading = true;
    ug_strings named = {0};
    for (uint32_t i = 0; i < arguments->paths.count; i++)
        UG_PUSH(arena, &named, arguments->paths.items[i]);
    if (options.project)
        UG_PUSH(arena, &named, options.project);
    reporter state = {options, ug_open_page(arena, options.cache, &named),
                      .baseline = {arena, baseline, "underglow check --baseline FILE --update",
                                   options.unoptimized, options.preshader,
                                   options.goal == UG_GOAL_TIME, .tiers = options.tiers}};
    const ug_batch batch = {options,
                            examine_file,
                            collect_file,
                            ug_print_diagnostics,
                            &state,
                            baseline ? "report with a baseline" : "report",
                            .transcribe = transcribe};
    bool fine = ug_run_batch(&batch, &arguments->paths);
    ug_cost_changes changes = {0};
    if (!state.page.rows.size || (baseline && !compare_with_baseline(&state.baseline, &changes)))
        return UG_FAILED;
    ug_bytes page = ug_finish_page(&state.page, baseline ? &state.baseline : NULL, &changes);
    return write_page(arena, output, page) && fine ? UG_FINE : UG_FAILED;
}

const ug_command ug_report_command = {
    .name = "report",
    .usage = "PATH... -o X.html",
    .summary = "write a web page of costs and live previews",
    .description = "Writes one HTML file that works offline: a table of every material, and for\n"
                   "each its tiers drawn side by side, its costs by term and line, and its code.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_SHADER_FLAGS, UG_FLAG(OUTPUT), UG_FLAG(TARGET),
              UG_FLAG(REPORT_BASELINE), UG_CACHE_FLAGS},
    .required = {UG_FLAG(OUTPUT)},
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run,
};
