#include "compiler/analysis/budget.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/driver/batch.h"

typedef struct tally {
    uint32_t within, over, unlimited;
} tally;

static void check_file(void *context, ug_batch_file *file) {
    (void)context;
    tally *own = UG_NEW(&file->result.arena, tally, 1);
    file->product = own;
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        const ug_compiled *material = &file->result.materials.items[i];
        if (!ug_has_budget(material))
            own->unlimited++;
        else if (ug_check_budget(material, UG_ERROR, &file->result.diagnostics))
            own->within++;
        else
            own->over++;
    }
}

static void add_up(void *context, ug_batch_file *file) {
    tally *total = context;
    const tally *own = file->product;
    total->within += own->within;
    total->over += own->over;
    total->unlimited += own->unlimited;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    tally total = {0};
    options.count_only = true;
    const ug_batch batch = {options, check_file, add_up, ug_print_diagnostics, &total};
    if (!ug_run_batch(&batch, &arguments->paths))
        return UG_FAILED;
    if (total.over)
        return UG_GATE_FAILED;
    ug_buffer summary = {.arena = arena};
    ug_buffer_print(&summary, "%s within budget", ug_counted(arena, total.within, "material"));
    if (total.unlimited)
        ug_buffer_print(&summary, ", %u without a budget", total.unlimited);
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
    .flags = UG_COMMON_FLAGS | UG_CODE_FLAGS,
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run,
};
