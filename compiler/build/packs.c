#include "compiler/build/packs.h"

#include "compiler/build/depfile.h"
#include "compiler/build/link.h"
#include "compiler/build/loose.h"
#include "compiler/build/outputs.h"
#include "compiler/build/record.h"
#include "compiler/pack/header.h"
#include "compiler/pack/pack.h"
#include "compiler/pack/strip.h"
#include "compiler/support/drafts.h"
#include "compiler/support/extensions.h"

typedef struct build {
    const ug_build_desc *desc;
    ug_record record;
    ug_visits visits;
    ug_arena *arena;
    const ug_inputs *inputs;
    ug_watch *watch; /* Or null. */
    ug_link *link;   /* Null with a pack each. */
    ug_header header;
    ug_depfile depfile;
    uint32_t material_count, variant_count;
    ug_set shaders; /* Their hashes. */
    bool built;
} build;

/* What is recorded of one material. Each part is there only if the build has a use for it. */
typedef struct saved {
    uint64_t pack_hash, loose_hash;
    uint32_t variant_count;
    UG_ARRAY(uint64_t) shader_hashes;
    ug_outline outline;
} saved;

/* A file's product. */
typedef struct delivery {
    saved *materials;
    bool lost_material;
} delivery;

static bool needs_outlines(const build *state) {
    return state->link || state->desc->header_path;
}

static const char *pack_path(const build *state, ug_arena *arena, const char *name) {
    if (state->link)
        return state->desc->output;
    return ug_path_join(arena, state->record.outputs, ug_format_string(arena, "%s.ugpack", name));
}

/* ---- What the depot keeps ------------------------------------------------------------------- */

static void finish_materials(void *context, ug_batch_file *file) {
    const ug_build_desc *desc = ((const build *)context)->desc;
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        const ug_compiled *material = &file->result.materials.items[i];
        /* A pack had its warnings when it was compiled. */
        if (!ug_is_pack_path(file->path))
            desc->inspect(material, &file->result.diagnostics);
        if (desc->strip)
            ug_strip_code(&file->result.arena, material);
    }
}

static void transcribe_materials(void *context, ug_coder *coder, ug_batch_file *file) {
    (void)context;
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        ug_compiled *material = &file->result.materials.items[i];
        const ug_location where = material->where;
        ug_code_material(coder, material);
        material->where = where;
    }
}

/* ---- What the record keeps ------------------------------------------------------------------ */

static void code_delivery(const build *state, ug_coder *coder, ug_batch_file *file) {
    bool wants[] = {state->desc->loose, needs_outlines(state)}, has[] = {wants[0], wants[1]};
    UG_CODE(coder, has);
    coder->failed |= (wants[0] && !has[0]) || (wants[1] && !has[1]);
    ug_code_result(coder, &file->result);
    if (coder->reads)
        file->product = ug_copy(
            coder->arena,
            &(delivery){.materials = UG_NEW(coder->arena, saved, file->result.materials.count)},
            sizeof(delivery));
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        saved *of = &((delivery *)file->product)->materials[i];
        UG_CODE(coder, of->pack_hash);
        UG_CODE(coder, of->loose_hash);
        UG_CODE(coder, of->variant_count);
        UG_CODE_COUNT(coder, of->shader_hashes);
        ug_code_raw(coder, of->shader_hashes.items, of->shader_hashes.count * sizeof(uint64_t));
        ug_code_outline(coder, &of->outline);
    }
}

static bool is_intact(const build *state, ug_arena *arena, const char *name, const saved *of) {
    if (state->desc->loose && ug_hash_saved_loose(arena, ug_path_join(arena, state->record.outputs,
                                                                      name)) != of->loose_hash)
        return false;
    if (state->link)
        return ug_link_holds(state->link, &of->outline);
    ug_bytes pack;
    return !ug_read_file(arena, pack_path(state, arena, name), UINT32_MAX, &pack) &&
           ug_hash(0, pack.data, pack.size) == of->pack_hash;
}

static bool find_recorded(void *context, ug_batch_file *file) {
    const build *state = context;
    ug_coder coder = ug_open_entry(&state->record, file);
    code_delivery(state, &coder, file);
    const saved *materials = ((const delivery *)file->product)->materials;
    for (uint32_t i = 0; i < file->result.materials.count && !coder.failed; i++)
        coder.failed =
            !is_intact(state, coder.arena, file->result.materials.items[i].name, &materials[i]);
    if (state->watch && ug_watch_has_seen(state->watch, file))
        file->result.diagnostics.list.count = 0;
    return !coder.failed;
}

static bool recall_file(void *context, ug_batch_file *file) {
    return ug_watch_recall(((const build *)context)->watch, file);
}

/* ---- Outputs -------------------------------------------------------------------------------- */

typedef struct outputs {
    ug_bytes pack;
    ug_loose_files loose;
} outputs;

static void hash_shaders(ug_arena *arena, const ug_compiled *material, saved *of) {
    ug_set seen = {.arena = arena};
    for (uint32_t i = 0; i < material->variants.count; i++) {
        for (int slot = 0; slot < UG_TARGET_COUNT * UG_STAGE_COUNT; slot++) {
            const ug_bytes code =
                material->variants.items[i].code[slot / UG_STAGE_COUNT][slot % UG_STAGE_COUNT];
            uint64_t hash = code.size ? ug_hash(0, code.data, code.size) : 0;
            if (code.size && ug_set_insert(&seen, &hash, sizeof hash))
                UG_PUSH(arena, &of->shader_hashes, hash);
        }
    }
}

static bool make_outputs(const build *state, ug_diagnostics *diagnostics,
                         const ug_compiled *material, saved *of, outputs *made) {
    ug_arena *arena = diagnostics->arena;
    if ((!state->link || state->desc->loose) && !ug_check_file_names(material, diagnostics))
        return false;
    if (!state->link) {
        made->pack = ug_write_pack(arena, material, 1);
        if (!made->pack.size)
            return ug_check_written(pack_path(state, arena, material->name),
                                    "the pack would pass the limit of 4 GiB", diagnostics);
        of->pack_hash = ug_hash(0, made->pack.data, made->pack.size);
    }
    if (state->desc->loose) {
        made->loose = ug_list_loose(arena, material);
        of->loose_hash = ug_hash_loose(&made->loose);
    }
    if (needs_outlines(state))
        of->outline = ug_make_outline(arena, material);
    of->variant_count = material->variants.count;
    hash_shaders(arena, material, of);
    return true;
}

static bool save_outputs(const build *state, ug_diagnostics *diagnostics, const char *name,
                         const outputs *made) {
    ug_arena *arena = diagnostics->arena;
    return (state->link ||
            ug_save_product(pack_path(state, arena, name), made->pack, diagnostics)) &&
           (!state->desc->loose || ug_save_loose(ug_path_join(arena, state->record.outputs, name),
                                                 &made->loose, diagnostics));
}

/* Leaves the file with the materials that were saved. */
static void deliver_file(void *context, ug_batch_file *file) {
    const build *state = context;
    ug_arena *arena = &file->result.arena;
    ug_diagnostics *diagnostics = &file->result.diagnostics;
    ug_compiled_list *materials = &file->result.materials;
    delivery *done = file->product = UG_NEW(arena, delivery, 1);
    done->materials = UG_NEW(arena, saved, materials->count);
    outputs *made = UG_NEW(arena, outputs, materials->count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < materials->count; i++)
        if (make_outputs(state, diagnostics, &materials->items[i], &done->materials[kept],
                         &made[kept]))
            materials->items[kept++] = materials->items[i];
    file->failed |= kept < materials->count;
    materials->count = kept;

    if (!file->failed || (kept && !state->link)) {
        ug_coder coder = ug_writer(arena, file->home.base);
        code_delivery(state, &coder, file);
        done->lost_material =
            ug_write_entry(&state->record, file,
                           file->failed ? (ug_bytes){0} : ug_finish_result(&file->memo, &coder));
    }
    kept = 0;
    for (uint32_t i = 0; i < materials->count; i++) {
        if (!save_outputs(state, diagnostics, materials->items[i].name, &made[i]))
            continue;
        done->materials[kept] = done->materials[i];
        materials->items[kept++] = materials->items[i];
    }
    file->failed |= kept < materials->count;
    materials->count = kept;
}

static void collect_material(build *state, ug_batch_file *file, const ug_compiled *material,
                             const saved *of) {
    state->material_count++;
    state->variant_count += of->variant_count;
    for (uint32_t i = 0; state->desc->summarize && i < of->shader_hashes.count; i++)
        ug_set_add(&state->shaders, &of->shader_hashes.items[i], sizeof(uint64_t));
    if (state->link)
        ug_add_to_link(state->link, material->name, &of->outline);
    ug_compiled outline;
    if (state->desc->header_path && ug_read_outline(&file->result.arena, &of->outline, &outline))
        ug_header_add(&state->header, &outline);
}

static void collect_file(void *context, ug_batch_file *file) {
    build *state = context;
    const delivery *done = file->product;
    for (uint32_t i = 0; i < file->result.materials.count; i++) {
        const ug_compiled *material = &file->result.materials.items[i];
        UG_PUSH(state->arena, &state->visits.materials,
                ug_copy_string(state->arena, material->name));
        if (done)
            collect_material(state, file, material, &done->materials[i]);
        if (state->desc->depfile_path && (i == 0 || !state->link))
            ug_depfile_add(&state->depfile, pack_path(state, state->arena, material->name),
                           &file->result.dependencies);
    }
    if (!file->failed)
        UG_PUSH(state->arena, &state->visits.files, file->path);
    state->visits.lost_material |= done && done->lost_material;
    if (state->watch)
        ug_watch_remember(state->watch, file);
}

/* The files that speak for every input, and so need all of them to be sound. */
static bool save_shared_files(const build *state, ug_diagnostics *diagnostics) {
    return (!state->link || ug_finish_link(state->link, diagnostics)) &&
           (!state->desc->header_path ||
            ug_save_product(state->desc->header_path, ug_header_text(&state->header),
                            diagnostics)) &&
           (!state->desc->depfile_path ||
            ug_save_depfile(&state->depfile, state->desc->depfile_path, diagnostics));
}

/* A folder that could not be listed says nothing of what is gone. */
static bool is_time_to_sweep(const build *state, bool compiled) {
    bool may_have_lost =
        !state->watch || ug_watch_is_relisted(state->watch) || state->visits.lost_material;
    return state->link ? compiled : may_have_lost && !state->inputs->diagnostics.error_count;
}

static bool build_all(build *state, ug_diagnostics *diagnostics) {
    const ug_build_desc *desc = state->desc;
    if (!ug_check_folder(state->record.outputs, diagnostics))
        return false;
    if (state->link)
        ug_open_link(state->link);
    bool needs_every_file = needs_outlines(state) || desc->summarize;
    const ug_batch batch = {desc->options,
                            finish_materials,
                            collect_file,
                            desc->report,
                            state,
                            desc->strip ? "build stripped" : "build",
                            transcribe_materials,
                            state->watch && !needs_every_file ? recall_file : NULL,
                            find_recorded,
                            deliver_file};
    bool compiled = ug_rerun_batch(&batch, state->inputs);
    if (!compiled && state->link)
        ug_suspend_link(state->link);
    bool built = compiled && save_shared_files(state, diagnostics);
    if (is_time_to_sweep(state, compiled))
        ug_sweep_record(&state->record, &state->visits, diagnostics);
    if (desc->summarize && (built || !state->link))
        desc->summarize(state->arena, state->material_count, state->variant_count,
                        state->shaders.keys.count);
    return built && !diagnostics->error_count;
}

static void build_and_report(void *context) {
    build *state = context;
    ug_diagnostics diagnostics = {.arena = state->arena};
    state->built = build_all(state, &diagnostics);
    state->desc->report(&diagnostics);
}

static bool build_once(const void *settings, ug_arena *arena, const ug_inputs *inputs,
                       ug_watch *watch) {
    build state = *(const build *)settings;
    state.arena = state.shaders.arena = state.header.arena = state.depfile.arena = arena;
    state.inputs = inputs;
    state.watch = watch;
    if (!state.record.owns_packs)
        state.link = ug_make_link(arena, state.desc->output, state.record.folder);
    bool had_memory = ug_guard(build_and_report, &state);
    if (state.link)
        ug_close_link(state.link);
    if (!had_memory)
        ug_out_of_memory();
    return state.built;
}

bool ug_build_packs(ug_arena *arena, const ug_build_desc *desc, const ug_strings *paths) {
    const build settings = {
        desc, ug_locate_record(arena, desc->output),
        .visits = {paths, desc->options.lone.in_folders, .is_loose = desc->loose}};
    ug_remove_drafts(arena, settings.record.outputs);
    return ug_run_builds(arena, &(ug_watch_desc){paths, build_once, &settings, desc->announce,
                                                 desc->report, &desc->options.lone});
}
