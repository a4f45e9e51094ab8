/* The whole pipeline: Lua, layout, variants, code, textures. */
#include "compiler/driver/driver.h"

#include "backends/fxc.h"
#include "compiler/driver/identifiers.h"
#include "compiler/driver/lock.h"
#include "compiler/driver/versions.h"
#include "compiler/driver/wgsl.h"
#include "compiler/driver/written.h"
#include "compiler/emit/wgsl.h"
#include "compiler/ir/print.h"
#include "compiler/lua/load.h"
#include "compiler/lua/profile.h"
#include "compiler/support/extensions.h"
#include "compiler/support/names.h"
#include "compiler/support/trail.h"

typedef struct compilation {
    const char *path;
    ug_bytes text;
    const ug_compile_options *options;
    ug_compile_result *result;
    ug_unit *unit;
} compilation;

static void describe_material(ug_material_build *build) {
    ug_arena *arena = &build->arena;
    const ug_source_material *source = build->material;
    const ug_layout *layout = build->layout;
    ug_compiled *compiled = &build->compiled;
    *compiled = (ug_compiled){.name = source->name,
                              .class_name = source->class_name,
                              .domain = source->domain,
                              .contract = build->unit->contract.hash,
                              .passes = source->passes,
                              .options = source->options,
                              .parameter_block = layout->parameter_block,
                              .defaults = layout->defaults,
                              .preshader = layout->preshader,
                              .gpu_limits = source->gpu_limits,
                              .where = source->where,
                              .budget_where = source->budget_where,
                              .source = source,
                              .layout = layout,
                              .engine = build->unit->engine.name ? &build->unit->engine : NULL};
    for (uint32_t i = 0; i < UG_TARGET_COUNT; i++)
        compiled->target_versions[i] =
            build->targets >> i & 1 ? build->unit->target_versions[i] : 0;
    for (uint32_t i = 0; i < build->unit->tiers.count; i++)
        if (build->tiers >> i & 1)
            UG_PUSH(arena, &compiled->tiers,
                    (ug_tier){.name = build->unit->tiers.items[i],
                              .absent = i < source->first_tier,
                              .budget = source->budgets[i]});
    for (uint32_t i = 0; i < source->tags.count; i++)
        UG_PUSH(arena, &compiled->tags, source->tags.items[i]);
    for (uint32_t i = 0; i < layout->blocks.count; i++)
        UG_PUSH(arena, &compiled->blocks, layout->blocks.items[i]);
    if (layout->hidden_count)
        compiled->blocks.items[layout->parameter_block].block.member_count -= layout->hidden_count;
    for (uint32_t i = 0; i < layout->textures.count; i++) {
        ug_texture texture = layout->textures.items[i].texture;
        if (build->targets >> UG_TARGET_WGSL & 1)
            texture.sampler_binding = ug_sampler_binding(&texture);
        UG_PUSH(arena, &compiled->textures, (ug_compiled_texture){.texture = texture});
    }
    for (uint32_t i = 0; i < layout->attributes.count; i++)
        UG_PUSH(arena, &compiled->attributes, layout->attributes.items[i]);
}

static void find_tier_costs(const ug_compiled *compiled) {
    for (uint32_t i = 0; i < compiled->variants.count; i++) {
        const ug_compiled_variant *variant = &compiled->variants.items[i];
        ug_cost *most = &compiled->tiers.items[variant->tier].cost;
        for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
            if (ug_cost_get(&variant->cost, metric) > ug_cost_get(most, metric))
                ug_cost_set(most, metric, ug_cost_get(&variant->cost, metric));
    }
}

void ug_compile_material(ug_material_build *build) {
    uint32_t written = build->material->written.count;
    ug_written_stage *stages =
        written ? UG_NEW(&build->arena, ug_written_stage, (size_t)written * UG_STAGE_COUNT) : NULL;
    build->layout =
        stages ? ug_lay_out_written(build, stages)
               : ug_lay_out(&build->arena, build->unit, build->material, &build->diagnostics);
    if (!build->layout)
        return;
    describe_material(build);
    build->compiled.profile = build->unit->profile.name;
    if (!(stages ? ug_compile_written(build, stages) && ug_import_wgsl(build)
                 : ug_compile_variants(build)))
        return;
    find_tier_costs(&build->compiled);
    ug_record_versions(&build->compiled);
    if (build->targets && !(ug_translate_variants(build) && (!stages || ug_give_own_code(build)) &&
                            ug_compile_bytecode(build)))
        return;
    if (!stages)
        ug_use_identifiers(build);
    if (build->targets || build->options->exports)
        ug_bake_textures(build);
}

static void compile_material(void *context, uint32_t index) {
    ug_compile_material((ug_material_build *)context + index);
}

uint32_t ug_choose_tiers(const ug_unit *unit, const ug_strings *names,
                         ug_diagnostics *diagnostics) {
    const ug_strings *known = &unit->tiers;
    uint32_t chosen = names->count ? 0 : (1U << known->count) - 1;
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        int index = ug_strings_find(known, name);
        if (index < 0)
            return ug_report(diagnostics, UG_ERROR, (ug_location){0}, "unknown tier '%s'%s", name,
                             ug_suggest(diagnostics->arena, name, known->items, known->count));
        chosen |= 1U << index;
    }
    return chosen;
}

static void collect(ug_compile_result *result, const ug_material_build *build) {
    ug_diagnostics_merge(&result->diagnostics, &build->diagnostics);
    for (uint32_t i = 0; i < build->dependencies.count; i++)
        if (ug_strings_find(&result->dependencies, build->dependencies.items[i]) < 0)
            UG_PUSH(&result->arena, &result->dependencies, build->dependencies.items[i]);
    if (!build->diagnostics.error_count)
        UG_PUSH(&result->arena, &result->materials, build->compiled);
}

ug_unit *ug_load_unit(ug_arena *arena, const char *path, ug_bytes text,
                      const ug_compile_options *options, ug_strings *dependencies,
                      ug_diagnostics *diagnostics) {
    const ug_load_desc desc = {path,
                               text,
                               options->project,
                               options->views,
                               ug_is_shader_path(path) ? &options->lone : NULL,
                               options->specimens,
                               options->pictures,
                               options->bindings,
                               .engine = options->engine};
    ug_unit *unit = UG_NEW(arena, ug_unit, 1);
    if (!ug_load(arena, &desc, unit, dependencies, diagnostics))
        return NULL;
    unit = options->stand_in && unit->stand_in ? unit->stand_in : unit;
    if (options->profile && !ug_find_profile(options->profile, ".", (ug_location){0},
                                             &unit->profile, dependencies, diagnostics))
        return NULL;
    ug_unit *each = unit;
    do {
        each->unoptimized = options->unoptimized;
        each->for_time = !options->unoptimized &&
                         (options->goal ? options->goal == UG_GOAL_TIME : each->for_time);
        each->profile = unit->profile;
        each->names_profile |= options->profile != NULL;
        /* Only the runtime can run a preshader, and it fills a block. */
        each->preshader = (each->preshader || options->preshader) && !unit->engine.name &&
                          !ug_has_loose_parameters(&unit->contract);
    } while ((each = each->stand_in));
    if (options->unlocked)
        return unit;
    UG_PUSH(arena, dependencies, ug_lock_path(arena, unit));
    /* What is wrong with the lock file is reported once, for the unit itself. */
    if (unit->stand_in)
        ug_apply_lock(arena, unit->stand_in, options->cache, &(ug_diagnostics){.arena = arena});
    return ug_apply_lock(arena, unit, options->cache, diagnostics) ? unit : NULL;
}

static uint32_t choose_targets(const ug_unit *unit, const ug_compile_options *options) {
    uint32_t targets = options->targets ? options->targets : unit->targets;
    if (options->for_reading && targets >> UG_TARGET_DXBC & 1)
        targets = (targets & ~(1U << UG_TARGET_DXBC)) | 1U << UG_TARGET_HLSL;
    return options->count_only ? 0 : targets & ~(1U << UG_TARGET_NONE);
}

/* Null, or why the options do not go with the unit's engine. */
static const char *check_engine(ug_arena *arena, const ug_unit *unit,
                                const ug_compile_options *options) {
    if (options->exports && !unit->engine.name)
        return "there is no engine to export to: give --engine, or the project's key 'engine'";
    if (unit->engine.takes_statements && !options->exports && !options->count_only &&
        !options->for_reading)
        return ug_format_string(arena,
                                "the project's engine, %s, takes no whole shaders: 'underglow "
                                "export' writes its code",
                                unit->engine.name);
    return NULL;
}

static void compile_unit(void *context) {
    compilation *c = context;
    const ug_compile_options *options = c->options;
    ug_compile_result *result = c->result;
    c->unit = ug_load_unit(&result->arena, c->path, c->text, options, &result->dependencies,
                           &result->diagnostics);
    result->unit = c->unit;
    if (!c->unit)
        return;
    result->lock = ug_lock_path(&result->arena, c->unit);
    uint32_t tiers = ug_choose_tiers(c->unit, &options->tiers, &result->diagnostics);
    uint32_t targets = choose_targets(c->unit, options);
    uint32_t hlsl = (targets >> UG_TARGET_DXBC & 1) << UG_TARGET_HLSL;
    const char *problem = check_engine(&result->arena, c->unit, options);
    if (!problem && hlsl)
        problem = ug_load_fxc();
    if (!problem && hlsl && ug_current_trail())
        ug_digest_file(options->cache, &result->arena, ug_fxc_path());
    if (problem)
        ug_report(&result->diagnostics, UG_ERROR, (ug_location){0}, "%s", problem);
    uint32_t count = tiers && !problem ? c->unit->materials.count : 0;

    ug_buffer ir = {.arena = &result->arena};
    for (uint32_t i = 0; options->print_ir && i < count; i++) {
        const ug_source_material *material = &c->unit->materials.items[i];
        ug_print_material(c->unit, material, &ir);
        if (material->written.count)
            ug_report(&result->diagnostics, UG_NOTE, material->where,
                      "'%s' is a hand-written shader, which has no IR; --code prints its code",
                      material->name);
    }
    result->ir = ug_buffer_text(&ir);

    ug_material_build *builds = UG_NEW(&result->arena, ug_material_build, count);
    for (uint32_t i = 0; i < count; i++)
        builds[i] = (ug_material_build){options,
                                        c->unit,
                                        &c->unit->materials.items[i],
                                        tiers,
                                        targets | hlsl,
                                        .diagnostics.arena = &builds[i].arena,
                                        .drops_hlsl = (hlsl & ~targets) != 0};
    result->out_of_memory = !ug_jobs_try(options->jobs, count, compile_material, builds);
    for (uint32_t i = 0; i < count; i++)
        ug_arena_adopt(&result->arena, &builds[i].arena);
    for (uint32_t i = 0; i < count && !result->out_of_memory; i++)
        collect(result, &builds[i]);
}

bool ug_compile_file(const char *path, ug_bytes text, const ug_compile_options *options,
                     ug_compile_result *result) {
    *result = (ug_compile_result){.diagnostics.arena = &result->arena};
    compilation c = {path, text, options, result, .unit = NULL};
    if (!ug_guard(compile_unit, &c))
        result->out_of_memory = true;
    return !result->out_of_memory && !result->diagnostics.error_count;
}
