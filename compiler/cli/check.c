#include <stdio.h>
#include <string.h>

#include "compiler/analysis/blame.h"
#include "compiler/analysis/budget.h"
#include "compiler/analysis/gpu_budget.h"
#include "compiler/analysis/references.h"
#include "compiler/build/batch.h"
#include "compiler/build/outputs.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/lint/lint.h"
#include "compiler/report/verdict.h"
#include "compiler/support/extensions.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"
#include "compiler/support/system.h"

typedef struct gate {
    const ug_flag_value *flags;
    ug_compile_options options;
    ug_baseline baseline;
    ug_references references;
    ug_lint_history history;
    ug_verdict verdict;
    uint32_t limited, unlimited;
    ug_buffer engines;
} gate;

/* What checking one file leaves. */
typedef struct checked {
    ug_lint_result lint; /* With the findings of every analysis. */
    ug_baseline_part costs;
    uint32_t limited; /* Materials with a budget. */
} checked;

static checked *begin_product(ug_batch_file *file) {
    checked *made = file->product = UG_NEW(&file->result.arena, checked, 1);
    made->lint.findings.arena = &file->result.arena;
    return made;
}

/* Every analysis of one material. Any thread. */
static void check_material(const gate *state, ug_batch_file *file, const ug_compiled *material) {
    checked *made = file->product;
    ug_findings *findings = &made->lint.findings;
    made->limited += ug_has_budget(material);
    ug_blame_budget(file->result.unit, material, findings);
    ug_check_gpu_budgets(material, state->options.gpus, findings);
    ug_lint(file->result.unit, material, state->options.cache, &made->lint);
    if (!state->references.folder)
        return;
    uint32_t before = findings->list.count;
    file->failed |= !ug_check_references(&state->references, file->result.unit, material, findings);
    /* Then it has written pictures, which the cache would not do again. */
    if (state->references.update || findings->list.count > before)
        file->memo.trail.is_broken = true;
}

static void check_file(void *context, ug_batch_file *file) {
    const gate *state = context;
    checked *made = begin_product(file);
    for (uint32_t i = 0; i < file->result.materials.count; i++)
        check_material(state, file, &file->result.materials.items[i]);
    if (state->baseline.path && !file->failed)
        made->costs =
            ug_make_baseline_part(&file->result.arena, file->path, &file->result.materials);
}

static void transcribe(void *context, ug_coder *coder, ug_batch_file *file) {
    (void)context;
    checked *made = coder->reads ? begin_product(file) : file->product;
    ug_code_lint(coder, &made->lint);
    ug_code_baseline_part(coder, &made->costs);
    UG_CODE(coder, made->limited);
}

/* Other commands only warn of a lock file that no longer matches. */
static void add_diagnostics(ug_findings *findings, const ug_compile_result *result) {
    uint32_t first = findings->list.count;
    ug_add_diagnostics(findings, (ug_finding){.rule = "compile"}, &result->diagnostics);
    for (uint32_t i = first; result->lock && i < findings->list.count; i++) {
        ug_finding *finding = &findings->list.items[i];
        if (finding->path && strcmp(finding->path, result->lock) == 0) {
            finding->rule = "lock";
            finding->severity = UG_ERROR;
            finding->fails = true;
        }
    }
}

static void collect_file(void *context, ug_batch_file *file) {
    gate *state = context;
    ug_findings *findings = &state->verdict.findings;
    add_diagnostics(findings, &file->result);
    if (file->path && !state->verdict.first_file)
        state->verdict.first_file = ug_copy_string(findings->arena, file->path);
    const checked *made = file->product;
    if (!made)
        return;
    ug_note_engine(&state->engines, &file->result);
    ug_collect_lint(&state->history, &made->lint, findings);
    for (uint32_t i = 0; i < file->result.materials.count; i++)
        UG_PUSH(findings->arena, &state->verdict.materials,
                ug_copy_string(findings->arena, file->result.materials.items[i].name));
    state->limited += made->limited;
    state->unlimited += file->result.materials.count - made->limited;
    if (state->baseline.path && !file->failed)
        ug_add_to_baseline(&state->baseline, &file->result.arena, file->path, made->costs);
}

/* Quoted for a POSIX shell, or for both cmd.exe and PowerShell, where a comma parts words. */
static void add_word(ug_buffer *command, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./,:+";
    bool is_plain = !word[strspn(word, plain)] && !(UG_ON_WINDOWS && strchr(word, ','));
    const char *quote = is_plain ? "" : UG_ON_WINDOWS ? "\"" : "'";
    const char *escape = UG_ON_WINDOWS ? "\"" : "'\\'";
    ug_buffer_print(command, " %s%s", quote, *word == '-' ? "./" : "");
    for (; *word; word++)
        ug_buffer_print(command, "%s%c", *word == *quote ? escape : "", *word);
    ug_buffer_print(command, "%s", quote);
}

/* This call, as one that updates what `stored` names. */
static const char *update_command(ug_arena *arena, const ug_arguments *arguments, ug_flag stored) {
    const ug_flag repeated[] = {UG_FLAG_SHADERS, UG_FLAG_BINDINGS,       UG_FLAG_TIER,
                                UG_FLAG_PROJECT, UG_FLAG_OPTIMIZE,       UG_FLAG_PRESHADER,
                                UG_FLAG_STAGE,   UG_FLAG_ENTRY,          UG_FLAG_DEFINE,
                                UG_FLAG_INCLUDE, UG_FLAG_MAX_ITERATIONS, stored};
    ug_buffer command = {.arena = arena};
    ug_buffer_print(&command, "underglow check");
    for (uint32_t i = 0; i < arguments->paths.count; i++)
        add_word(&command, arguments->paths.items[i]);
    for (size_t i = 0; i < UG_COUNT(repeated); i++) {
        const ug_flag_value *value = &arguments->flags[repeated[i]];
        if (value->given && !value->list.count)
            ug_buffer_print(&command, " %s", ug_flags[repeated[i]].name);
        if (value->number)
            ug_buffer_print(&command, " %u", value->number);
        for (uint32_t item = 0; item < value->list.count; item++) {
            ug_buffer_print(&command, " %s", ug_flags[repeated[i]].name);
            add_word(&command, value->list.items[item]);
        }
    }
    ug_buffer_print(&command, " --update");
    return command.data;
}

static const char *read_call(ug_arena *arena, const ug_arguments *arguments, gate *state) {
    const ug_flag_value *flags = arguments->flags;
    const char *baseline = flags[UG_FLAG_BASELINE].text;
    const char *tolerance = flags[UG_FLAG_TOLERANCE].text;
    state->baseline = (ug_baseline){arena,
                                    baseline,
                                    update_command(arena, arguments, UG_FLAG_BASELINE),
                                    state->options.unoptimized,
                                    state->options.preshader,
                                    state->options.goal == UG_GOAL_TIME,
                                    .tiers = state->options.tiers,
                                    .paths = arguments->paths,
                                    .takes_shaders = state->options.lone.in_folders,
                                    .strict = flags[UG_FLAG_STRICT].given};
    state->references = (ug_references){flags[UG_FLAG_IMAGES].text,
                                        update_command(arena, arguments, UG_FLAG_IMAGES),
                                        flags[UG_FLAG_UPDATE].given, &state->options};
    if (flags[UG_FLAG_UPDATE].given && !baseline && !state->references.folder)
        return "--update needs --baseline or --images";
    if (flags[UG_FLAG_MESH].given && !state->references.folder)
        return "--mesh needs --images";
    if (baseline && ug_is_input_path(baseline))
        return "--baseline takes a text file of its own, not a source or a pack";
    const char *verdict = flags[UG_FLAG_VERDICT].text;
    if (verdict && (ug_is_input_path(verdict) || (baseline && strcmp(verdict, baseline) == 0)))
        return "--output takes a file of its own, not a source, a pack or the baseline";
    if (state->baseline.strict && !baseline)
        return "--strict needs --baseline";
    if (tolerance && !baseline)
        return "--tolerance needs --baseline";
    if (tolerance && !ug_parse_tolerance(tolerance, &state->baseline.tolerance))
        return ug_format_string(
            arena, "--tolerance takes a count or a percentage, such as 2 or 1.5%%, not '%s'",
            tolerance);
    return NULL;
}

static const char *summarize(ug_arena *arena, const gate *state) {
    const ug_findings *findings = &state->verdict.findings;
    uint32_t failures = 0;
    for (uint32_t i = 0; i < findings->list.count; i++)
        failures += findings->list.items[i].fails;
    if (!state->verdict.passed)
        return ug_format_string(arena, "%s checked, %s",
                                ug_counted(arena, state->verdict.materials.count, "material"),
                                ug_counted(arena, failures, "failure"));
    ug_buffer summary = {.arena = arena};
    ug_buffer_print(&summary, "%s within budget", ug_counted(arena, state->limited, "material"));
    if (state->unlimited)
        ug_buffer_print(&summary, ", %u without a budget", state->unlimited);
    return summary.data;
}

static bool print_verdict(ug_arena *arena, const ug_verdict *verdict, const char *format,
                          const char *path) {
    /* In the order of the flag's choices. */
    static ug_verdict_printer *const printers[] = {
        ug_print_verdict_text,  ug_print_verdict_json,  ug_print_verdict_markdown,
        ug_print_verdict_junit, ug_print_verdict_sarif, ug_print_verdict_github};
    ug_verdict_printer *print =
        printers[format ? ug_name_index(ug_flags[UG_FLAG_CHECK_FORMAT].choices, format) : 0];
    ug_buffer log = {.arena = arena};
    ug_buffer out = {.arena = arena};
    if (path || print != ug_print_verdict_github) /* GitHub reads commands from both streams. */
        ug_print_findings(verdict->findings.list.items, verdict->findings.list.count, &log);
    print(verdict, &out);
    ug_print_styled(stderr, &log);
    if (!path) {
        ug_print_styled(stdout, &out);
        return true;
    }
    ug_diagnostics diagnostics = {.arena = arena};
    bool saved = ug_save_product(path, (ug_bytes){out.data, out.size}, &diagnostics);
    ug_print_diagnostics(&diagnostics);
    return saved;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    options.count_only = options.specimens = options.pictures = true;
    gate state = {arguments->flags, options, .verdict = {UG_VERSION, .findings.arena = arena},
                  .engines.arena = arena};
    const char *problem = read_call(arena, arguments, &state);
    if (problem)
        return ug_wrong_call(arena, &ug_check_command, problem);
    const char *images = state.references.folder;
    const char *purpose = ug_format_string(arena, "check %d %d %s", state.baseline.path != NULL,
                                           images && state.references.update, images ? images : "");
    const ug_batch batch = {
        options, check_file, collect_file, NULL, &state, purpose, .transcribe = transcribe};
    bool fine = ug_run_batch(&batch, &arguments->paths);
    ug_verdict *verdict = &state.verdict;
    if (!verdict->first_file)
        verdict->first_file = arguments->paths.items[0];
    bool update = state.flags[UG_FLAG_UPDATE].given;
    if (state.baseline.path && (fine || !update))
        fine &= ug_settle_baseline(&state.baseline, update, &verdict->changes, &verdict->findings);
    verdict->passed = fine && !ug_any_fails(&verdict->findings);
    verdict->summary = summarize(arena, &state);
    ug_print_styled(stderr, &state.engines);
    fine &= print_verdict(arena, verdict, state.flags[UG_FLAG_CHECK_FORMAT].text,
                          state.flags[UG_FLAG_VERDICT].text);
    if (!fine)
        return UG_FAILED;
    return verdict->passed ? UG_FINE : UG_GATE_FAILED;
}

const ug_command ug_check_command = {
    .name = "check",
    .usage = "PATH...",
    .summary = "fail if a tier is over its budget, or the lint finds an error",
    .description = "Compares each tier with its budget, and with a baseline or stored previews.\n"
                   "Lints each source. Exits with 3 if anything fails. A PATH is a .lua file, a\n"
                   "pack, a folder, or a GLSL, HLSL or SPIR-V file.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_SHADER_FLAGS, UG_FLAG(GPU), UG_FLAG(BASELINE),
              UG_FLAG(TOLERANCE), UG_FLAG(STRICT), UG_FLAG(IMAGES), UG_FLAG(MESH), UG_FLAG(UPDATE),
              UG_FLAG(CHECK_FORMAT), UG_FLAG(VERDICT), UG_CACHE_FLAGS},
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run,
};
