#include "compiler/cli/sizes.h"

#include <string.h>

#include "compiler/build/batch.h"
#include "compiler/cli/console.h"
#include "compiler/pack/json.h"
#include "compiler/pack/pack.h"
#include "compiler/report/table.h"
#include "compiler/support/names.h"
#include "compiler/support/set.h"
#include "compiler/support/text.h"

/* The parts before these are the targets. */
enum { FIRST_PART = UG_TARGET_SPIRV, IMAGES = UG_TARGET_COUNT, METADATA, TOTAL, PART_COUNT };

typedef struct row {
    const char *path;
    uint32_t sizes[PART_COUNT];
} row;

typedef struct listing {
    UG_ARRAY(row) rows;
    ug_buffer json;
} listing;

static const char *part_name(int part) {
    static const char *const others[] = {"images", "metadata", "total"};
    return part < IMAGES ? ug_target_names[part] : others[part - IMAGES];
}

/* A pack stores equal bytes once. */
static uint32_t new_size(ug_set *stored, ug_bytes bytes) {
    uint64_t key[] = {ug_hash(0, bytes.data, bytes.size), bytes.size};
    return ug_set_insert(stored, key, sizeof key) ? (uint32_t)bytes.size : 0;
}

static void add_material(uint32_t *sizes, ug_set *stored, const ug_compiled *material) {
    for (uint32_t i = 0; i < material->variants.count; i++)
        for (int target = FIRST_PART; target < UG_TARGET_COUNT; target++)
            for (int stage = 0; stage < UG_STAGE_COUNT; stage++)
                if (material->variants.items[i].code[target][stage].size)
                    sizes[target] +=
                        new_size(stored, material->variants.items[i].code[target][stage]);
    for (uint32_t i = 0; i < material->textures.count; i++)
        if (material->textures.items[i].pixels.size)
            sizes[IMAGES] += new_size(stored, material->textures.items[i].pixels);
}

static void measure(void *context, ug_batch_file *file) {
    (void)context;
    ug_arena *arena = &file->result.arena;
    const ug_compiled_list *materials = &file->result.materials;
    if (file->failed)
        return;
    uint32_t *sizes = UG_NEW(arena, uint32_t, PART_COUNT);
    sizes[TOTAL] = (uint32_t)ug_write_pack(arena, materials->items, materials->count).size;
    if (!sizes[TOTAL]) {
        file->failed = !ug_report(&file->result.diagnostics, UG_ERROR, UG_FILE(file->path),
                                  "the pack would pass the limit of 4 GiB");
        return;
    }
    ug_set stored = {.arena = arena};
    for (uint32_t i = 0; i < materials->count; i++)
        add_material(sizes, &stored, &materials->items[i]);
    sizes[METADATA] = sizes[TOTAL];
    for (int part = FIRST_PART; part < METADATA; part++)
        sizes[METADATA] -= sizes[part];
    file->product = sizes;
}

static void describe_file(ug_arena *arena, cJSON *root, const void *context) {
    const ug_batch_file *file = context;
    const uint32_t *sizes = file->product;
    ug_json_string(root, "file", ug_valid_text(arena, file->path));
    cJSON *bytes = ug_json_add(root, "bytes", cJSON_CreateObject());
    for (int part = FIRST_PART; part < PART_COUNT; part++)
        ug_json_number(bytes, part_name(part), sizes[part]);
}

static void add_row(void *context, ug_batch_file *file) {
    listing *state = context;
    const uint32_t *sizes = file->product;
    if (!sizes)
        return;
    row added = {.path = ug_copy_string(state->json.arena, file->path)};
    memcpy(added.sizes, sizes, sizeof added.sizes);
    UG_PUSH(state->json.arena, &state->rows, added);
    ug_buffer_print(&state->json, "%s\n%s", state->json.size ? "," : "",
                    ug_json_document(&file->result.arena, describe_file, file, false));
}

/* A target that is not a default one has a column only where it was built. */
static void print_table(const listing *state, ug_buffer *text) {
    ug_table table = {.arena = text->arena, .column_count = 1, .text_columns = 1};
    bool shown[PART_COUNT] = {0};
    for (int part = FIRST_PART; part < PART_COUNT; part++) {
        shown[part] = part <= UG_TARGET_MSL || part >= IMAGES;
        for (uint32_t i = 0; i < state->rows.count; i++)
            shown[part] |= state->rows.items[i].sizes[part] != 0;
        table.column_count += shown[part];
    }
    ug_table_text(&table, "file");
    for (int part = FIRST_PART; part < PART_COUNT; part++)
        if (shown[part])
            ug_table_text(&table, part_name(part));
    for (uint32_t i = 0; i < state->rows.count; i++) {
        ug_table_text(&table, state->rows.items[i].path);
        for (int part = FIRST_PART; part < PART_COUNT; part++)
            if (shown[part])
                ug_table_number(&table, state->rows.items[i].sizes[part]);
    }
    ug_table_print(&table, text);
}

ug_status ug_print_sizes(ug_arena *arena, const ug_arguments *arguments,
                         ug_compile_options options) {
    listing state = {.json.arena = arena};
    const ug_batch batch = {options, measure, add_row, ug_print_diagnostics, .context = &state};
    bool fine = ug_run_batch(&batch, &arguments->paths);

    const char *format = arguments->flags[UG_FLAG_STATS_FORMAT].text;
    ug_buffer text = {.arena = arena};
    if (format && strcmp(format, "json") == 0)
        ug_buffer_print(&text, "{\"packs\":[%s\n]}\n", ug_buffer_text(&state.json));
    else if (state.json.size)
        print_table(&state, &text);
    ug_print_styled(stdout, &text);
    return fine ? UG_FINE : UG_FAILED;
}
