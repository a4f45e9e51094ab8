#include "compiler/analysis/blame.h"
#include "compiler/analysis/budget.h"
#include "compiler/analysis/findings.h"
#include "compiler/analysis/gpu_budget.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/driver/batch.h"

typedef struct gate {
    const ug_flag_value *flags;
    ug_compile_options options;
    ug_findings findings;
    uint32_t limited, unlimited;
} gate;

/* Every analysis of one material. Any thread. */
static void check_material(const gate *state, ug_batch_file *file, const ug_compiled *material) {
    ug_findings *findings = file->product;
    ug_blame_budget(file->result.unit, material, findings);
    ug_check_gpu_budgets(material, state->options.gpus, findings);
}

static void check_file(void *context, ug_batch_file *file) {
    ug_findings *findings = UG_NEW(&file->result.arena, ug_findings, 1);
    findings->arena = &file->result.arena;
    file->product = findings;
    for (uint32_t i = 0; i < file->result.materials.count; i++)
        check_material(context, file, &file->result.materials.items[i]);
}

static void collect_file(void *context, ug_batch_file *file) {
    gate *state = context;
    ug_add_diagnostics(&state->findings, (ug_finding){.rule = "compile"},
                       &file->result.diagnostics);
    if (file->product)
        ug_findings_merge(&state->findings, file->product);
    for (uint32_t i = 0; i < file->result.materials.count; i++)
        ++*(ug_has_budget(&file->result.materials.items[i]) ? &state->limited : &state->unlimited);
}

static void print_findings(const ug_findings *findings) {
    ug_diagnostics all = {.arena = findings->arena};
    for (uint32_t i = 0; i < findings->list.count; i++) {
        const ug_finding *finding = &findings->list.items[i];
        UG_PUSH(all.arena, &all.list, ug_diagnostic_of(finding));
        for (uint32_t note = 0; note < finding->notes.count; note++)
            UG_PUSH(all.arena, &all.list, finding->notes.items[note]);
    }
    ug_print_diagnostics(&all);
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    options.count_only = true;
    gate state = {arguments->flags, options, .findings.arena = arena};
    const ug_batch batch = {options, check_file, collect_file, NULL, &state};
    bool fine = ug_run_batch(&batch, &arguments->paths);
    print_findings(&state.findings);
    if (!fine)
        return UG_FAILED;
    if (ug_any_fails(&state.findings))
        return UG_GATE_FAILED;
    ug_buffer summary = {.arena = arena};
    ug_buffer_print(&summary, "%s within budget", ug_counted(arena, state.limited, "material"));
    if (state.unlimited)
        ug_buffer_print(&summary, ", %u without a budget", state.unlimited);
    ug_buffer_print(&summary, "\n");
    ug_print(summary.data);
    return UG_FINE;
}

const ug_command ug_check_command = {
    .name = "check",
    .usage = "PATH...",
    .summary = "fail if a tier is over its budget",
    .description = "Compares each metric of each tier with its budget. Exits with 3 if one is "
                   "over.\nA PATH is a .lua file, a pack or a folder.",
    .flags = UG_COMMON_FLAGS | UG_CODE_FLAGS | UG_FLAG(GPU),
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run,
};
