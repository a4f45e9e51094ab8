#include "compiler/passes/optimize.h"

void ug_rewrite_outputs(const ug_job *job, ug_variant_graph *variant, ug_rewrite *rewrite) {
    for (uint32_t i = 0; i < UG_OUTPUT_COUNT; i++)
        variant->outputs[i] = ug_rewrite_value(rewrite, variant->outputs[i]);
    variant->graph = ug_compact(job->arena, rewrite->to, variant->outputs, UG_OUTPUT_COUNT);
}

void ug_rewrite_variant(const ug_job *job, ug_variant_graph *variant, ug_rewrite *rewrite) {
    ug_rewrite_begin(rewrite);
    ug_rewrite_outputs(job, variant, rewrite);
}

uint32_t *ug_count_uses(ug_arena *arena, const ug_graph *graph, const ug_ref *outputs,
                        uint32_t count) {
    uint32_t *uses = UG_NEW(arena, uint32_t, ug_graph_size(graph));
    for (uint32_t i = 0; i < count; i++)
        uses[outputs[i]]++;
    for (ug_ref ref = ug_graph_size(graph) - 1; ref; ref--) {
        const ug_node *node = ug_node_of(graph, ref);
        for (uint32_t i = 0; uses[ref] && i < node->count; i++)
            uses[node->operands[i]]++;
    }
    return uses;
}

bool *ug_find_frozen(ug_arena *arena, const ug_variant_graph *variant) {
    bool *frozen = UG_NEW(arena, bool, ug_graph_size(variant->graph));
    frozen[variant->outputs[UG_OUTPUT_POSITION]] = frozen[variant->outputs[UG_OUTPUT_DISCARD]] =
        true;
    for (ug_ref ref = ug_graph_size(variant->graph) - 1; ref; ref--) {
        const ug_node *node = ug_node_of(variant->graph, ref);
        for (uint32_t i = 0; frozen[ref] && i < node->count; i++)
            frozen[node->operands[i]] = true;
    }
    return frozen;
}

void ug_optimize(const ug_job *job, ug_variant_graph *variant) {
    if (job->unit->unoptimized)
        return;
    variant->graph = ug_compact(job->arena, variant->graph, variant->outputs, UG_OUTPUT_COUNT);
    ug_narrow_vectors(job, variant);
    ug_apply_ranges(job, variant);
    ug_postpone_scales(job, variant);
    ug_regroup(job, variant);
}
