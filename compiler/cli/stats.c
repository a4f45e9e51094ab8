#include <string.h>

#include "compiler/build/batch.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/cli/sizes.h"
#include "compiler/driver/gpus.h"
#include "compiler/report/costs.h"
#include "compiler/report/gpu_costs.h"

typedef struct listing {
    ug_table table, gpu_table;
    bool by_variant;
    ug_buffer engines;
} listing;

static void collect_rows(void *context, ug_batch_file *file) {
    listing *state = context;
    ug_note_engine(&state->engines, &file->result);
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        ug_add_gpu_rows(&state->gpu_table, &file->result.materials.items[i], state->by_variant);
        if (state->by_variant)
            ug_add_variant_rows(&state->table, &file->result.materials.items[i]);
        else
            ug_add_tier_rows(&state->table, &file->result.materials.items[i]);
    }
}

static void print_gpus(const ug_gpus *gpus, const ug_table *table, ug_buffer *text) {
    ug_buffer_print(text, "\n");
    ug_table_print(table, text);
    for (uint32_t i = 0; i < gpus->names.count; i++)
        ug_buffer_print(text, "%s: %s\n", gpus->names.items[i],
                        ug_printable(text->arena, ug_gpu_device(gpus->running.items[i])));
}

static bool print_table(ug_arena *arena, const ug_arguments *arguments,
                        ug_compile_options options) {
    bool by_variant = arguments->flags[UG_FLAG_VARIANTS].given;
    listing state = {ug_cost_table(arena, by_variant), ug_gpu_table(arena, by_variant), by_variant,
                     .engines.arena = arena};
    const ug_batch batch = {options, NULL, collect_rows, ug_print_diagnostics, .context = &state};
    bool fine = ug_run_batch(&batch, &arguments->paths);
    if (state.table.cells.count > state.table.column_count) {
        ug_buffer text = {.arena = arena};
        ug_table_print(&state.table, &text);
        ug_buffer_print(&text, "%s", ug_buffer_text(&state.engines));
        if (options.gpus)
            print_gpus(options.gpus, &state.gpu_table, &text);
        ug_print_styled(stdout, &text);
    }
    return fine;
}

static void format_json(void *context, ug_batch_file *file) {
    (void)context;
    const ug_compiled_list *materials = &file->result.materials;
    const char **lines = UG_NEW(&file->result.arena, const char *, materials->count);
    for (uint32_t i = 0; i < materials->count; i++)
        lines[i] = ug_costs_json(&file->result.arena, &materials->items[i]);
    file->product = (void *)lines;
}

static void print_json_lines(void *context, ug_batch_file *file) {
    const char **separator = (const char **)context;
    const char *const *lines = (const char *const *)file->product;
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        ug_print(*separator);
        ug_print(lines[i]);
        *separator = ",\n";
    }
}

/* Streamed, so that memory does not grow with the number of materials. */
static bool print_json(const ug_arguments *arguments, ug_compile_options options) {
    const char *separator = "\n";
    const ug_batch batch = {options, format_json, print_json_lines, ug_print_diagnostics,
                            .context = (void *)&separator};
    ug_print("{\"materials\":[");
    bool fine = ug_run_batch(&batch, &arguments->paths);
    ug_print("\n]}\n");
    return fine;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    const char *format = arguments->flags[UG_FLAG_STATS_FORMAT].text;
    if (arguments->flags[UG_FLAG_SIZES].given &&
        (arguments->flags[UG_FLAG_VARIANTS].given || options.gpus))
        return ug_wrong_call(arena, &ug_stats_command,
                             "--sizes cannot go with --variants or --gpu");
    if (arguments->flags[UG_FLAG_SIZES].given)
        return ug_print_sizes(arena, arguments, options);
    options.count_only = true;
    bool fine = format && strcmp(format, "json") == 0 ? print_json(arguments, options)
                                                      : print_table(arena, arguments, options);
    return fine ? UG_FINE : UG_FAILED;
}

const ug_command ug_stats_command = {
    .name = "stats",
    .usage = "PATH...",
    .summary = "print what each tier costs",
    .description =
        "Prints the most that any variant of each tier costs, and its instruction "
        "budget.\nA PATH is a .lua file, a pack, a folder, or a GLSL, HLSL or SPIR-V file.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_SHADER_FLAGS, UG_FLAG(VARIANTS), UG_FLAG(SIZES),
              UG_FLAG(STATS_FORMAT), UG_FLAG(GPU)},
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run,
};
