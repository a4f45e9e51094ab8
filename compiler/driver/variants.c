/* The middle of the pipeline: a shading becomes the SPIR-V and the cost of each of its variants. */
#include <stdlib.h>

#include "backends/backends.h"
#include "backends/ids.h"
#include "compiler/driver/lines.h"
#include "compiler/driver/search.h"
#include "compiler/driver/stages.h"
#include "compiler/driver/versions.h"
#include "compiler/driver/wgsl.h"
#include "compiler/emit/emit.h"
#include "compiler/emit/statements.h"
#include "compiler/ir/verify.h"

typedef struct tally {
    ug_counts counts;
    uint32_t *slots; /* By id, as is the next. */
    ug_work *work;
} tally;

/* What one shading leaves. Its scratch memory goes back as soon as it is done. */
typedef struct shading_work {
    const ug_material_build *build;
    const ug_shading *shading;
    ug_arena scratch, variant_scratch, kept;
    ug_diagnostics diagnostics;
    UG_ARRAY(ug_compiled_variant) variants;
    ug_set graphs;               /* What each of `distinct` was made from. */
    UG_ARRAY(uint32_t) distinct; /* Indices of variants. */
    ug_set modules;              /* Those counted so far: tiers and passes often share a stage. */
    UG_ARRAY(tally) tallies;     /* By number in `modules`. */
} shading_work;

static uint32_t count_bits(uint32_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* A row for each term, then "shared" and "base". */
static void list_terms(shading_work *work, const uint8_t *forms, ug_compiled_variant *variant) {
    for (uint32_t i = 0; i < work->shading->terms.count; i++) {
        const ug_term *term = &work->shading->terms.items[i];
        UG_PUSH(&work->kept, &variant->terms,
                (ug_term_cost){.name = term->name, .form = term->forms.items[forms[i]]});
    }
    UG_PUSH(&work->kept, &variant->terms, (ug_term_cost){.name = "shared", .form = ""});
    UG_PUSH(&work->kept, &variant->terms, (ug_term_cost){.name = "base", .form = ""});
    variant->term_cycles = UG_NEW(&work->kept, double, variant->terms.count);
}

static ug_term_cost *row_of(const ug_compiled_variant *variant, uint32_t owner) {
    if (owner >= UG_OWNER_TERM)
        return &variant->terms.items[owner - UG_OWNER_TERM];
    return &variant->terms.items[variant->terms.count - (owner == UG_OWNER_SHARED ? 2 : 1)];
}

/* Work with no line of its own, such as writing the outputs, goes to the material's. */
static void charge(shading_work *work, ug_compiled_variant *variant, ug_stage stage,
                   const ug_origin *origin, uint32_t slots, double cycles) {
    const ug_line_cost line = ug_line_cost_of(
        origin->where.line ? origin->where : work->build->material->where, stage, slots, cycles);
    ug_term_cost *row = row_of(variant, origin->owner);
    row->instructions += line.instructions;
    row->vertex_instructions += line.vertex_instructions;
    variant->term_cycles[row - variant->terms.items] += line.cycles;
    UG_PUSH(&work->variant_scratch, &variant->lines, line);
}

/* A loop's labels belong to its `for`. */
static uint32_t find_trips(void *context, const uint32_t *loop_merge) {
    const ug_emitted *emitted = context;
    return ug_node_of(emitted->graph, emitted->node_of_id[loop_merge[1]])->immediate;
}

static tally count_emitted(ug_arena *arena, ug_emitted emitted) {
    tally made = {.slots = UG_NEW(arena, uint32_t, emitted.id_count),
                  .work = UG_NEW(arena, ug_work, emitted.id_count)};
    if (!ug_count_bounded((ug_spirv){emitted.spirv.data, emitted.spirv.size / 4},
                          &(ug_loop_bounds){find_trips, .context = &emitted}, &made.counts,
                          made.slots, made.work))
        ug_out_of_memory();
    return made;
}

static tally count_module(shading_work *work, ug_emitted emitted) {
    work->modules.arena = &work->scratch;
    uint32_t number = ug_set_add(&work->modules, emitted.spirv.data, emitted.spirv.size);
    if (number == work->tallies.count) {
        const tally made = count_emitted(&work->scratch, emitted);
        UG_PUSH(&work->scratch, &work->tallies, made);
    }
    return work->tallies.items[number];
}

/* A type belongs to the node that first needed it. */
static ug_location find_line(const void *context, const uint32_t *instruction) {
    const ug_emitted *emitted = context;
    if (ug_opcode(instruction) == SpvOpCapability)
        return (ug_location){0};
    uint32_t id = instruction[ug_declares_type(instruction) ? 1 : 2];
    return ug_origin_of(emitted->graph, emitted->node_of_id[id])->where;
}

static void finish_stage(shading_work *work, ug_compiled_variant *variant, ug_stage stage,
                         ug_emitted emitted, bool counted) {
    if (!work->diagnostics.error_count)
        ug_meet_needs(work->build, variant, (ug_spirv){emitted.spirv.data, emitted.spirv.size / 4},
                      &(ug_locator){find_line, &emitted}, &work->diagnostics);
    if (ug_keeps_spirv(work->build))
        variant->code[UG_TARGET_SPIRV][stage] = (ug_bytes){
            ug_copy(&work->kept, emitted.spirv.data, emitted.spirv.size), emitted.spirv.size};
    if (!counted)
        return;
    const tally found = count_module(work, emitted);
    ug_counts counts = found.counts;
    const uint32_t *slots = found.slots;
    const ug_profile *profile = &work->build->unit->profile;
    const ug_work prices =
        stage == UG_VERTEX ? (ug_work){0} : ug_cycle_prices(profile, counts.work);
    for (uint32_t id = 0; id < emitted.id_count; id++) {
        double cycles = ug_price_work(prices, found.work[id]);
        if (slots[id] || cycles > 0)
            charge(work, variant, stage, ug_origin_of(emitted.graph, emitted.node_of_id[id]),
                   slots[id], cycles);
    }
    counts.textures =
        count_bits(emitted.textures); /* Also those of which it reads only the size. */
    ug_add_stage(variant, profile, stage, counts,
                 (ug_stage_reads){emitted.blocks, emitted.textures, emitted.attributes});
}

static ug_counts count_fragment(const ug_job *job, const ug_program *program) {
    ug_emitted emitted = ug_emit_fragment(job->arena, job->layout, program);
    return count_emitted(job->arena, emitted).counts;
}

static bool isolate(const ug_job *job, const ug_resolution *tier, const ug_ref *outputs,
                    ug_variant_graph *graph) {
    ug_diagnostics *diagnostics = job->diagnostics;
    if (!ug_verify(job->shading->graph, "run", diagnostics) ||
        !ug_verify(tier->graph, "resolve", diagnostics))
        return false;
    *graph = ug_isolate_variant(job, tier, outputs);
    return ug_verify(graph->graph, "isolate", diagnostics) &&
           ug_check_divisors(job, graph, tier->tier) && ug_check_loops(job, graph, tier->tier);
}

static bool optimize_and_place(const ug_job *job, ug_variant_graph graph, uint32_t tier,
                               ug_program *program) {
    return ug_split_lights(job, &graph) && ug_simplify(job, &graph) &&
           ug_find_program(job, graph, tier, count_fragment, program);
}

bool ug_make_program(const ug_job *job, const ug_resolution *tier, const ug_ref *outputs,
                     ug_program *program) {
    ug_variant_graph graph;
    return isolate(job, tier, outputs, &graph) &&
           optimize_and_place(job, graph, tier->tier, program);
}

/* GLSL and ESSL may need a second module, by a version that depends on all of the variants. */
static void add_textured(shading_work *work, const ug_job *job, const ug_program *program,
                         ug_compiled_variant *variant) {
    bool reads_buffer = false;
    for (uint32_t i = 0; i < job->layout->blocks.count; i++)
        reads_buffer |= variant->blocks >> i & 1 && ug_is_buffer(&job->layout->blocks.items[i]);
    if (!reads_buffer || !(work->build->targets & (1U << UG_TARGET_GLSL | 1U << UG_TARGET_ESSL)))
        return;
    for (ug_stage stage = UG_VERTEX; stage < UG_STAGE_COUNT; stage++) {
        ug_bytes spirv = ug_emit_textured(job->arena, job->layout, program, stage);
        variant->textured[stage] =
            (ug_bytes){ug_copy(&work->kept, spirv.data, spirv.size), spirv.size};
    }
}

static uint32_t index_among_kept(const shading_work *work, const ug_resolution *tier) {
    return count_bits(work->build->tiers & ((1U << tier->tier) - 1));
}

static ug_compiled_variant emit_variant(shading_work *work, const ug_job *job,
                                        const ug_resolution *tier, const ug_pass *pass,
                                        ug_program program) {
    ug_compiled_variant variant = {.tier = index_among_kept(work, tier),
                                   .pass = pass->index,
                                   .options = work->shading->options,
                                   .options_read = work->shading->options_read,
                                   .state = pass->state};
    variant.state.discards = program.outputs[UG_OUTPUT_DISCARD] != 0;
    for (uint32_t i = 0; i < program.varyings.count; i++)
        variant.cost.varyings += ug_rows(program.varyings.items[i].type);
    list_terms(work, tier->forms, &variant);
    finish_stage(work, &variant, UG_VERTEX, ug_emit_vertex(job->arena, job->layout, &program),
                 true);
    finish_stage(work, &variant, UG_FRAGMENT, ug_emit_fragment(job->arena, job->layout, &program),
                 ug_needs_fragment(&variant));
    add_textured(work, job, &program, &variant);
    variant.lines = ug_sum_lines(&work->kept, variant.lines);
    return variant;
}

ug_compiled_variant ug_count_variant(const ug_job *job, const ug_resolution *tier,
                                     const ug_pass *pass, const ug_program *program) {
    const ug_material_build every_tier = {
        .unit = job->unit, .material = job->material, .tiers = UINT32_MAX, .layout = job->layout};
    shading_work work = {
        .build = &every_tier, .shading = job->shading, .diagnostics.arena = job->arena};
    ug_compiled_variant variant = emit_variant(&work, job, tier, pass, *program);
    ug_arena_free(&work.variant_scratch);
    ug_arena_free(&work.scratch);
    ug_arena_adopt(job->arena, &work.kept);
    return variant;
}

/* Tiers often share a pass, above all that of depth. If an earlier one had this graph, its variant
 * serves again. */
static bool reuse_variant(shading_work *work, const ug_job *job, const ug_resolution *tier,
                          const ug_pass *pass, const ug_variant_graph *graph) {
    ug_buffer key = {.arena = job->arena};
    const uint32_t traits[] = {pass->index, graph->half};
    ug_buffer_append(&key, traits, sizeof traits);
    ug_buffer_append(&key, graph->outputs, sizeof graph->outputs);
    if (job->unit->for_time) /* The search keeps within the budget. */
        ug_buffer_append(&key, &job->material->budgets[tier->tier], sizeof(ug_cost));
    ug_append_graph_key(graph->graph, &key);
    work->graphs.arena = &work->scratch;
    uint32_t number = ug_set_add(&work->graphs, key.data, key.size);
    if (number == work->distinct.count) {
        UG_PUSH(&work->scratch, &work->distinct, work->variants.count);
        return false;
    }
    ug_compiled_variant again = work->variants.items[work->distinct.items[number]];
    again.tier = index_among_kept(work, tier);
    again.terms.capacity = again.terms.count;
    again.terms.items =
        ug_copy(&work->kept, again.terms.items, again.terms.count * sizeof *again.terms.items);
    for (uint32_t i = 0; i < work->shading->terms.count; i++)
        again.terms.items[i].form = work->shading->terms.items[i].forms.items[tier->forms[i]];
    UG_PUSH(&work->kept, &work->variants, again);
    return true;
}

static bool add_variant(shading_work *work, const ug_job *job, const ug_resolution *tier,
                        const ug_pass *pass, ug_variant_graph graph) {
    ug_program program;
    if (!optimize_and_place(job, graph, tier->tier, &program))
        return false;
    ug_compiled_variant variant = emit_variant(work, job, tier, pass, program);
    bool made = ug_give_wgsl(work->build, job, &program, &work->kept, &variant);
    if (work->build->options->exports && job->unit->engine.takes_statements)
        variant.statements = ug_emit_statements(job, &program, &work->kept);
    UG_PUSH(&work->kept, &work->variants, variant);
    return made;
}

static bool compile_variant(shading_work *work, ug_job job, const ug_resolution *tier,
                            const ug_pass *pass) {
    ug_variant_graph graph;
    job.arena = &work->variant_scratch;
    bool made = isolate(&job, tier, pass->outputs, &graph) &&
                (reuse_variant(work, &job, tier, pass, &graph) ||
                 add_variant(work, &job, tier, pass, graph));
    ug_arena_free(&work->variant_scratch);
    return made && !work->diagnostics.error_count;
}

static void compile_shading(void *context, uint32_t index) {
    shading_work *work = (shading_work *)context + index;
    const ug_material_build *build = work->build;
    const ug_job job = {&work->scratch,  &work->diagnostics, build->unit,
                        build->material, build->layout,      work->shading};

    /* Fairness is judged on every tier, kept or not. */
    ug_resolution tiers[UG_MOST_TIERS];
    uint32_t count = 0;
    ug_graph *graph = ug_graph_create(job.arena, ug_graph_size(job.shading->graph));
    for (uint32_t tier = job.material->first_tier; tier < job.unit->tiers.count; tier++)
        tiers[count++] = ug_resolve_tier(&job, graph, tier, ug_choose_forms(&job, tier));
    bool fine = ug_check_fairness(&job, tiers, count);
    for (uint32_t i = 0; fine && i < count; i++)
        if (build->tiers >> tiers[i].tier & 1)
            ug_check_powers(&job, &tiers[i]);

    for (uint32_t i = 0; i < count; i++)
        for (uint32_t pass = 0; pass < job.shading->passes.count; pass++)
            if (fine && build->tiers >> tiers[i].tier & 1)
                fine = compile_variant(work, job, &tiers[i], &job.shading->passes.items[pass]);
    ug_arena_free(&work->scratch);
}

static int compare_variants(const void *left, const void *right) {
    const ug_compiled_variant *a = left;
    const ug_compiled_variant *b = right;
    if (a->tier != b->tier)
        return a->tier < b->tier ? -1 : 1;
    if (a->pass != b->pass)
        return a->pass < b->pass ? -1 : 1;
    return (a->options > b->options) - (a->options < b->options);
}

bool ug_compile_variants(ug_material_build *build) {
    uint32_t count = build->material->shadings.count;
    shading_work *works = UG_NEW(&build->arena, shading_work, count);
    for (uint32_t i = 0; i < count; i++)
        works[i] = (shading_work){.build = build,
                                  .shading = &build->material->shadings.items[i],
                                  .diagnostics.arena = &works[i].kept};
    bool had_memory = ug_jobs_try(build->options->jobs, count, compile_shading, works);
    for (uint32_t i = 0; i < count; i++) {
        ug_arena_free(&works[i].scratch);
        ug_arena_free(&works[i].variant_scratch);
        ug_arena_adopt(&build->arena, &works[i].kept);
    }
    if (!had_memory)
        ug_out_of_memory();

    ug_compiled *compiled = &build->compiled;
    for (uint32_t i = 0; i < count && !build->diagnostics.error_count; i++) {
        ug_diagnostics_merge(&build->diagnostics, &works[i].diagnostics);
        for (uint32_t v = 0; v < works[i].variants.count; v++)
            UG_PUSH(&build->arena, &compiled->variants, works[i].variants.items[v]);
    }
    if (compiled->variants.count)
        qsort(compiled->variants.items, compiled->variants.count, sizeof(ug_compiled_variant),
              compare_variants);
    return !build->diagnostics.error_count;
}
