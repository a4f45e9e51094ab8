#include <math.h>
#include <string.h>

#include "compiler/build/batch.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/cli/gpus.h"
#include "compiler/lua/profile.h"
#include "compiler/pack/json.h"
#include "compiler/pack/reflection.h"
#include "compiler/report/costs.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"
#include "compiler/timing/probes.h"

enum { DEFAULT_SIDE = 2048, LEAST_SIDE = 16, MOST_SIDE = 4096 };

/* A time below this many times the floor's may be the floor's, and not the shader's. */
static const double NEAR_FLOOR = 1.1;

typedef struct row {
    const char *material, *tier, *variant, *profile;
    ug_paced_time time;
    double measured; /* The same time, in the profile's cycles. */
    ug_cycles estimate;
    bool at_floor;
} row;

typedef struct session {
    ug_arena *arena;
    ug_pacer pacer;
    bool by_variant, failed;
    UG_ARRAY(row) rows;
} session;

static void add_row(session *s, const ug_unit *unit, const ug_compiled *material,
                    const ug_compiled_variant *variant, ug_diagnostics *diagnostics) {
    const char *stem = ug_variant_stem(s->arena, material, variant);
    const char *why = ug_why_untimed(material, variant);
    ug_paced_time time = {0};
    if (!why && !ug_pace_variant(&s->pacer, unit, material, variant, &time, diagnostics))
        return;
    if (!time.pixels) {
        ug_report(diagnostics, UG_WARNING, material->where, "material '%s' (%s) was not timed: %s",
                  material->name, stem,
                  why ? why : "it covers no pixel, as inputs that only your engine knows are 0");
        return;
    }
    double clocks = time.multiply_adds / unit->profile.rates[UG_WORK_ARITHMETIC];
    UG_PUSH(s->arena, &s->rows,
            (row){ug_copy_string(s->arena, material->name),
                  ug_copy_string(s->arena, material->tiers.items[variant->tier].name), stem,
                  ug_copy_string(s->arena, unit->profile.name), time, UG_CYCLE_PIXELS * clocks,
                  variant->cycles, time.multiply_adds < NEAR_FLOOR * s->pacer.floor});
}

/* A tier's row is that of the variant with most cycles, among those of its main pass. */
static bool is_wanted(const session *s, const ug_compiled *material,
                      const ug_compiled_variant *variant) {
    if (s->by_variant)
        return variant->state.color_write;
    const ug_compiled_variant *first = material->variants.items;
    const ug_compiled_variant *most = NULL;
    for (const ug_compiled_variant *at = first; at < first + material->variants.count; at++)
        if (at->tier == variant->tier && !at->pass &&
            (!most || at->cycles.total > most->cycles.total))
            most = at;
    return variant == most;
}

/* One draw at a time, or they would slow each other. */
static void time_file(void *context, ug_batch_file *file) {
    session *s = context;
    ug_compile_result *result = &file->result;
    ug_diagnostics diagnostics = {.arena = &result->arena};
    if (!result->unit && result->materials.count)
        ug_report(&diagnostics, UG_ERROR, UG_FILE(file->path),
                  "'measure' needs a source file: a pack does not hold the work of each unit");
    for (uint32_t i = 0; result->unit && i < result->materials.count; i++) {
        const ug_compiled *material = &result->materials.items[i];
        for (uint32_t v = 0; v < material->variants.count && !ug_gpu_problem(s->pacer.watch.gpu);
             v++)
            if (is_wanted(s, material, &material->variants.items[v]))
                add_row(s, result->unit, material, &material->variants.items[v], &diagnostics);
    }
    s->failed |= diagnostics.error_count > 0;
    ug_print_diagnostics(&diagnostics);
}

static void print_table(const session *s) {
    static const char *const headings[] = {"nanoseconds", "measured", "cycles", "bound"};
    ug_arena *arena = s->arena;
    ug_table table = {arena, UG_COUNT(headings) + 2, .text_columns = 2, .ends_in_text = true};
    ug_table_text(&table, "material");
    ug_table_text(&table, s->by_variant ? "variant" : "tier");
    for (size_t i = 0; i < UG_COUNT(headings); i++)
        ug_table_text(&table, headings[i]);
    for (const row *at = s->rows.items; at < s->rows.items + s->rows.count; at++) {
        ug_table_text(&table, at->material);
        ug_table_text(&table, s->by_variant ? at->variant : at->tier);
        ug_table_text(&table, ug_format_string(arena, "%s%.4f",
                                               !at->time.steady ? "~"
                                               : at->at_floor   ? "<="
                                                                : "",
                                               at->time.multiply_adds * s->pacer.fastest));
        ug_table_number(&table, ug_whole_cycles(at->measured));
        ug_table_number(&table, ug_whole_cycles(at->estimate.total));
        ug_table_text(&table, ug_unit_names[at->estimate.bound]);
    }
    ug_buffer text = {.arena = arena};
    ug_table_print(&table, &text);
    ug_buffer_print(&text, "\n%s\nAn empty shader takes %.4f nanoseconds for a pixel.\n",
                    ug_printable(arena, ug_gpu_device(s->pacer.watch.gpu)),
                    s->pacer.floor * s->pacer.fastest);
    ug_print_styled(stdout, &text);
}

static void fill_json(ug_arena *arena, cJSON *root, const void *context) {
    const session *s = context;
    ug_json_string(root, "device", ug_printable(arena, ug_gpu_device(s->pacer.watch.gpu)));
    ug_json_number(root, "floor_nanoseconds", s->pacer.floor * s->pacer.fastest);
    cJSON *list = ug_json_add(root, "variants", cJSON_CreateArray());
    for (uint32_t i = 0; i < s->rows.count; i++) {
        const row *at = &s->rows.items[i];
        cJSON *object = ug_json_add(list, NULL, cJSON_CreateObject());
        ug_json_string(object, "material", at->material);
        ug_json_string(object, "tier", at->tier);
        ug_json_string(object, "variant", at->variant);
        ug_json_number(object, "pixels", (double)at->time.pixels);
        ug_json_number(object, "nanoseconds", at->time.multiply_adds * s->pacer.fastest);
        ug_json_bool(object, "at_floor", at->at_floor);
        ug_json_bool(object, "steady", at->time.steady);
        ug_json_number(object, "measured", ug_whole_cycles(at->measured));
        ug_json_string(object, "profile", ug_printable(arena, at->profile));
        ug_json_cycles(object, &at->estimate);
    }
}

static bool write_profile(session *s, const char *path, ug_diagnostics *diagnostics) {
    ug_profile profile;
    if (!ug_measure_profile(&s->pacer, &profile, diagnostics))
        return false;
    const char *text = ug_profile_text(s->arena, &profile,
                                       ug_printable(s->arena, ug_gpu_device(s->pacer.watch.gpu)));
    const char *problem = ug_write_file(path, (ug_bytes){text, strlen(text)});
    return !problem ||
           ug_report(diagnostics, UG_ERROR, UG_FILE(path), "cannot write it: %s", problem);
}

static bool time_paths(session *s, const ug_arguments *arguments, ug_compile_options options) {
    options.targets = 1U << UG_TARGET_SPIRV;
    const ug_batch batch = {options, NULL, time_file, ug_print_diagnostics, .context = s};
    bool fine = ug_run_batch(&batch, &arguments->paths) && !s->failed;
    const char *format = arguments->flags[UG_FLAG_STATS_FORMAT].text;
    if (format && strcmp(format, "json") == 0)
        ug_print(ug_json_document(s->arena, fill_json, s, true));
    else if (s->rows.count)
        print_table(s);
    return fine;
}

static const char *check_call(ug_arena *arena, const ug_arguments *arguments, uint32_t side) {
    const char *profile = arguments->flags[UG_FLAG_WRITE_PROFILE].text;
    if (!profile == !arguments->paths.count)
        return "'measure' takes either paths or --write-profile";
    if (profile && !ug_path_has_extension(profile, ".lua"))
        return "the name of a profile's file must end in .lua";
    return side >= LEAST_SIDE && side <= MOST_SIDE
               ? NULL
               : ug_format_string(arena, "--size must be from %d to %d", LEAST_SIDE, MOST_SIDE);
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    const ug_flag_value *flags = arguments->flags;
    uint32_t side = flags[UG_FLAG_DRAW_SIZE].given ? flags[UG_FLAG_DRAW_SIZE].number : DEFAULT_SIDE;
    const char *problem = check_call(arena, arguments, side);
    if (problem)
        return ug_wrong_call(arena, &ug_measure_command, problem);
    ug_gpu *gpu = ug_start_gpu(UG_GPU_STOPWATCH);
    session s = {arena, {.watch = {gpu, side}}, .by_variant = flags[UG_FLAG_VARIANTS].given};
    ug_diagnostics diagnostics = {.arena = arena};
    bool fine = ug_gpu_problem(gpu)
                    ? ug_report(&diagnostics, UG_ERROR, (ug_location){0},
                                "cannot use the installed GPU: %s", ug_gpu_problem(gpu))
                    : ug_start_pacer(&s.pacer, &diagnostics);
    const char *profile = flags[UG_FLAG_WRITE_PROFILE].text;
    if (fine)
        fine =
            profile ? write_profile(&s, profile, &diagnostics) : time_paths(&s, arguments, options);
    ug_gpu_stop(gpu);
    ug_print_diagnostics(&diagnostics);
    return fine ? UG_FINE : UG_FAILED;
}

const ug_command ug_measure_command = {
    .name = "measure",
    .usage = "PATH...",
    .summary = "time each tier on the installed GPU",
    .description = "Draws each tier with Vulkan, in no window, and prints the time of a pixel\n"
                   "beside the estimate. With --write-profile it times small probes instead.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_SHADER_FLAGS, UG_FLAG(VARIANTS),
              UG_FLAG(STATS_FORMAT), UG_FLAG(DRAW_SIZE), UG_FLAG(WRITE_PROFILE)},
    .most_paths = UINT32_MAX,
    .run = run,
};
