/* SPIR-V to every target. It is most of a build's time, so each distinct module is done once. */
#include <stdlib.h>
#include <string.h>

#include "backends/backends.h"
#include "backends/result.h"
#include "backends/words.h"
#include "compiler/driver/signatures.h"
#include "compiler/driver/stages.h"
#include "compiler/driver/trials.h"
#include "compiler/driver/versions.h"
#include "compiler/ir/verify.h"
#include "compiler/support/cache.h"
#include "compiler/support/names.h"

/* One module for one target. For SPIR-V, the work is to validate it. */
typedef struct task {
    ug_target target;
    ug_translation translation;
    ug_bytes key, code;
    ug_backend_result result;
    uint32_t needed; /* If a hand-written shader failed: the first version at which it does not. */
    struct task *twin; /* Of GLSL: the ESSL, if that is likely to follow from it. */
    bool is_twin;
} task;

typedef struct edition {
    ug_digest module;
    uint32_t versions[UG_TARGET_COUNT];
} edition;

typedef struct translator {
    ug_material_build *build;
    ug_translation bindings;
    ug_set addresses;            /* Of modules: variants that were made once have the same. */
    UG_ARRAY(ug_digest) digests; /* By number in `addresses`. */
    ug_set editions; /* A stage that variants share may be wanted at more than one version. */
    task *tasks;     /* By edition, then target. */
    UG_ARRAY(task *) pending;
} translator;

static ug_translation list_bindings(ug_arena *arena, const ug_layout *layout) {
    ug_slot *slots = UG_NEW(arena, ug_slot, layout->blocks.count + layout->textures.count);
    size_t count = 0;
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        ug_binding at = layout->blocks.items[i].block.binding;
        slots[count++] = (ug_slot){at.set, at.binding, at.slot};
    }
    for (uint32_t i = 0; i < layout->textures.count; i++) {
        ug_binding at = layout->textures.items[i].texture.binding;
        slots[count++] = (ug_slot){at.set, at.binding, at.slot};
    }
    ug_semantic *semantics = UG_NEW(arena, ug_semantic, layout->attributes.count);
    for (uint32_t i = 0; i < layout->attributes.count; i++)
        semantics[i] = (ug_semantic){layout->attributes.items[i].location,
                                     layout->attributes.items[i].semantic};
    return (ug_translation){.slots = slots,
                            .slot_count = count,
                            .semantics = semantics,
                            .semantic_count = layout->attributes.count};
}

/* All that the code depends on. The contract fixes the slots of blocks and the semantics. */
static ug_bytes make_key(const translator *t, const task *work, uint32_t number,
                         uint32_t textures) {
    ug_buffer key = {.arena = &t->build->arena};
    const edition *of = t->editions.keys.items[number].data;
    const uint64_t traits[] = {work->target, work->translation.version, work->translation.half,
                               t->build->unit->contract.hash};
    ug_buffer_append(&key, traits, sizeof traits);
    ug_buffer_append(&key, &of->module, sizeof of->module);
    for (uint32_t i = 0; i < t->build->layout->textures.count; i++)
        if (textures >> i & 1)
            ug_buffer_append(&key, &t->build->layout->textures.items[i].texture.binding,
                             sizeof(ug_binding));
    for (uint32_t i = 0; i < t->build->layout->blocks.count; i++)
        if (ug_is_buffer(&t->build->layout->blocks.items[i]))
            ug_buffer_append(&key, &t->bindings.slots[i], sizeof(ug_slot));
    if (t->build->material->written.count) { /* It has blocks and attributes of its own. */
        ug_buffer_append(&key, t->bindings.slots, t->bindings.slot_count * sizeof(ug_slot));
        for (size_t i = 0; i < t->bindings.semantic_count; i++)
            ug_buffer_print(&key, "%u %s,", t->bindings.semantics[i].location,
                            t->bindings.semantics[i].name);
    }
    return (ug_bytes){key.data, key.size};
}

/* OpenGL cannot link a program without a fragment stage; the other APIs can. */
static bool has_stage(const ug_compiled_variant *variant, ug_target target, ug_stage stage) {
    return stage == UG_VERTEX || ug_needs_fragment(variant) || target == UG_TARGET_GLSL ||
           target == UG_TARGET_ESSL;
}

/* A stage's modules, by their numbers in `editions`. They differ only if it reads a buffer. */
typedef struct numbers {
    uint32_t own, textured;
} numbers;

static uint32_t add_edition(translator *t, const ug_compiled_variant *variant, ug_bytes module) {
    if (!module.size)
        return 0;
    uint32_t number = ug_set_add(&t->addresses, &module, sizeof module);
    if (number == t->digests.count)
        UG_PUSH(&t->build->arena, &t->digests, ug_digest_of(module.data, module.size));
    edition wanted = {.module = t->digests.items[number]};
    memcpy(wanted.versions, variant->versions, sizeof wanted.versions);
    return ug_set_add(&t->editions, &wanted, sizeof wanted);
}

static bool takes_textured(const ug_compiled_variant *variant, ug_target target) {
    return variant->textured[UG_VERTEX].size &&
           ug_buffers_are_textures(target, variant->versions[target]);
}

static void add_task(translator *t, const ug_compiled_variant *variant, ug_target target,
                     ug_bytes module, uint32_t number) {
    ug_material_build *build = t->build;
    task *work = &t->tasks[(size_t)number * UG_TARGET_COUNT + target];
    if (work->target)
        return;
    *work = (task){.target = target, .translation = t->bindings};
    work->translation.spirv = (ug_spirv){module.data, module.size / 4};
    work->translation.version = target == UG_TARGET_SPIRV ? 0 : variant->versions[target];
    work->translation.half = build->material->half_tiers != 0;
    work->key = make_key(t, work, number, variant->textures);
    work->code = ug_cache_find(build->options->cache, &build->arena, work->key);
    if (!work->code.data)
        UG_PUSH(&build->arena, &t->pending, work);
    task *essl = &t->tasks[(size_t)number * UG_TARGET_COUNT + UG_TARGET_ESSL];
    if (target == UG_TARGET_GLSL && !work->code.data && essl->target && !essl->code.data &&
        !build->material->written.count && essl->translation.version == 300) {
        work->twin = essl;
        essl->is_twin = true;
    }
}

/* unit/emit shows that every operation of straight code is valid, on every type. */
static bool needs_validation(const ug_material_build *build, ug_bytes module) {
    bool needs = build->options->validate || build->material->written.count ||
                 build->unit->imports_code || ug_is_verifying();
    const ug_spirv spirv = {module.data, module.size / 4};
    UG_EACH_INSTRUCTION(at, spirv) {
        needs |= ug_opcode(at) == SpvOpBranchConditional;
    }
    return needs;
}

static void plan(translator *t, const ug_compiled_variant *variant, ug_stage stage,
                 numbers number) {
    ug_bytes module = variant->code[UG_TARGET_SPIRV][stage];
    if (!module.size)
        return;
    for (ug_target target = UG_TARGET_MSL; target >= UG_TARGET_SPIRV;
         target--) { /* Slowest first. */
        bool wanted = target == UG_TARGET_SPIRV ? needs_validation(t->build, module)
                                                : t->build->targets >> target & 1;
        if (!wanted || !has_stage(variant, target, stage))
            continue;
        if (takes_textured(variant, target)) {
            add_task(t, variant, target, variant->textured[stage], number.textured);
            add_task(t, variant, UG_TARGET_SPIRV, variant->textured[stage], number.textured);
        } else {
            add_task(t, variant, target, module, number.own);
        }
    }
}

static void finish_task(const translator *t, task *work) {
    const char *text = work->result.text ? work->result.text : "";
    work->code = (ug_bytes){text, strlen(text)};
    if (work->result.ok)
        ug_cache_store(t->build->options->cache, work->key, work->code);
}

/* Where the compiler checks its own work, SPIRV-Cross must agree to the byte. */
static ug_backend_result follow_glsl(const translator *t, const task *glsl) {
    const ug_translation *translation = &glsl->twin->translation;
    ug_backend_result quick = glsl->result.ok
                                  ? ug_essl_from_glsl(translation->spirv, glsl->result.text)
                                  : (ug_backend_result){0};
    if (quick.ok && !t->build->options->validate && !ug_is_verifying())
        return quick;
    ug_backend_result full = ug_translate_essl(translation);
    if (quick.ok && full.ok && strcmp(quick.text, full.text) != 0) {
        free(full.text);
        full = ug_backend_result_copy(false, "it does not follow from the GLSL");
    }
    free(quick.text);
    return full;
}

static void run_task(void *context, uint32_t index) {
    const translator *t = context;
    task *work = t->pending.items[index];
    if (work->is_twin)
        return;
    if (work->target == UG_TARGET_SPIRV)
        work->result = ug_validate_spirv(work->translation.spirv);
    else if (t->build->material->written.count)
        work->result = ug_try_versions(work->target, &work->translation, &work->needed);
    else
        work->result = ug_translate(work->target, &work->translation);
    finish_task(t, work);
    if (work->twin) {
        work->twin->result = follow_glsl(t, work);
        finish_task(t, work->twin);
    }
}

static bool report_failure(ug_material_build *build, ug_target target, const char *reason) {
    if (build->material->written.count)
        return ug_report(&build->diagnostics, UG_ERROR, build->material->where,
                         "'%s' cannot be translated to %s, which --target can leave out: %s",
                         build->material->name, ug_asked_name(build, target), reason);
    return ug_report(&build->diagnostics, UG_ERROR, build->material->where,
                     "internal error: the %s code of '%s' was refused: %s", ug_target_names[target],
                     build->material->name, reason);
}

static void collect_results(void *context) {
    const translator *t = context;
    for (uint32_t i = 0; i < t->pending.count; i++) {
        task *work = t->pending.items[i];
        work->code.data = ug_copy(&t->build->arena, work->code.data, work->code.size);
        if (!work->result.ok && !work->needed && !t->build->diagnostics.error_count)
            report_failure(t->build, work->target, work->code.data);
    }
}

static void give_code(const translator *t, ug_compiled_variant *variant, ug_stage stage,
                      numbers number) {
    ug_bytes module = variant->code[UG_TARGET_SPIRV][stage];
    if (!module.size)
        return;
    for (ug_target target = UG_TARGET_SPIRV; target <= UG_TARGET_MSL; target++) {
        size_t chosen = takes_textured(variant, target) ? number.textured : number.own;
        const task *tasks = &t->tasks[chosen * UG_TARGET_COUNT];
        bool wanted = t->build->targets >> target & 1 && has_stage(variant, target, stage);
        ug_bytes code = target == UG_TARGET_SPIRV ? module : tasks[target].code;
        variant->code[target][stage] = wanted ? code : (ug_bytes){0};
    }
}

/* Raises the variant's versions to those that a stage turned out to need, and says if any was.
 * `refused` has a bit for each target that there is an error about. */
static bool meet_trials(const translator *t, uint32_t index, ug_stage stage, uint32_t number,
                        uint32_t *refused) {
    ug_material_build *build = t->build;
    ug_compiled_variant *variant = &build->compiled.variants.items[index];
    bool raised = false;
    for (ug_target target = UG_TARGET_GLSL; target <= UG_TARGET_MSL; target++) {
        const task *work = &t->tasks[(size_t)number * UG_TARGET_COUNT + target];
        if (!variant->code[UG_TARGET_SPIRV][stage].size || !work->needed || *refused >> target & 1)
            continue;
        const ug_trial trial = {target, work->translation, work->needed, work->code.data};
        raised = true;
        if (!ug_meet_trial(build, variant, &build->written.items[index][stage], &trial))
            *refused |= 1U << target;
    }
    return raised;
}

/* ---- glslang's opinion of the text ---------------------------------------------------------- */

typedef struct pair {
    const char *vertex, *fragment;
    uintptr_t target;
} pair;

typedef struct checker {
    ug_set pairs;
    char (*failures)[1024];
} checker;

static void check_pair(void *context, uint32_t index) {
    const checker *c = context;
    const pair *p = c->pairs.keys.items[index].data;
    ug_backend_result result = p->target == UG_TARGET_HLSL
                                   ? ug_validate_hlsl(p->vertex, p->fragment)
                                   : ug_validate_glsl(p->vertex, p->fragment);
    if (!result.ok)
        strncpy(c->failures[index], result.text ? result.text : "?", sizeof *c->failures - 1);
    free(result.text);
}

static bool validate_text(ug_material_build *build) {
    checker c = {.pairs.arena = &build->arena};
    for (uint32_t i = 0; i < build->compiled.variants.count; i++) {
        for (ug_target target = UG_TARGET_GLSL; target <= UG_TARGET_HLSL; target++) {
            const ug_bytes *code = build->compiled.variants.items[i].code[target];
            if (code[UG_VERTEX].data)
                ug_set_add(&c.pairs, &(pair){code[UG_VERTEX].data, code[UG_FRAGMENT].data, target},
                           sizeof(pair));
        }
    }
    c.failures = ug_alloc(&build->arena, c.pairs.keys.count, sizeof *c.failures);
    ug_jobs_run(build->options->jobs, c.pairs.keys.count, check_pair, &c);
    for (uint32_t i = 0; i < c.pairs.keys.count; i++)
        if (c.failures[i][0])
            return report_failure(build,
                                  (ug_target)((const pair *)c.pairs.keys.items[i].data)->target,
                                  c.failures[i]);
    return true;
}

/* False if it raised versions, and so gave no code. */
static bool translate_all(ug_material_build *build) {
    translator t = {.build = build,
                    .bindings = list_bindings(&build->arena, build->layout),
                    .addresses.arena = &build->arena,
                    .editions.arena = &build->arena};
    ug_compiled_variant *variants = build->compiled.variants.items;
    uint32_t count = build->compiled.variants.count * UG_STAGE_COUNT;
    numbers *of = UG_NEW(&build->arena, numbers, count);
    for (uint32_t i = 0; i < count; i++) {
        const ug_compiled_variant *variant = &variants[i / 2];
        of[i].own = add_edition(&t, variant, variant->code[UG_TARGET_SPIRV][i % 2]);
        of[i].textured = add_edition(&t, variant, variant->textured[i % 2]);
    }
    t.tasks = UG_NEW(&build->arena, task, (size_t)t.editions.keys.count * UG_TARGET_COUNT);
    for (uint32_t i = 0; i < count; i++)
        plan(&t, &variants[i / 2], (ug_stage)(i % 2), of[i]);

    ug_jobs_run(build->options->jobs, t.pending.count, run_task, &t);
    bool had_memory = ug_guard(collect_results, &t);
    for (uint32_t i = 0; i < t.pending.count; i++)
        free(t.pending.items[i]->result.text);
    if (!had_memory)
        ug_out_of_memory();

    bool raised = false;
    for (uint32_t i = 0, refused = 0; i < count; i++)
        raised |= meet_trials(&t, i / 2, (ug_stage)(i % 2), of[i].own, &refused);
    for (uint32_t i = 0; i < count && !raised; i++)
        give_code(&t, &variants[i / 2], (ug_stage)(i % 2), of[i]);
    return !raised;
}

bool ug_translate_variants(ug_material_build *build) {
    /* A variant's stages link only if they have one version, so a raise starts it all again. */
    while (!translate_all(build) && !build->diagnostics.error_count)
        ug_record_versions(&build->compiled);
    bool needs_matching = build->material->written.count && !build->diagnostics.error_count &&
                          build->material->domain != UG_DOMAIN_COMPUTE;
    for (uint32_t i = 0; needs_matching && i < build->compiled.variants.count; i++) {
        ug_bytes *code = build->compiled.variants.items[i].code[UG_TARGET_HLSL];
        ug_match_signatures(&build->arena, &code[UG_VERTEX], &code[UG_FRAGMENT],
                            build->material->where, &build->diagnostics);
    }
    return !build->diagnostics.error_count && (!build->options->validate || validate_text(build));
}
