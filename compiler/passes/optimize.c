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

/* Rounding across zero or a whole number would show, as under sqrt or floor. */
static bool needs_exact(const ug_node *node, uint32_t operand, bool is_exact) {
    switch (node->op) {
    case UG_OP_DIV: return operand == 1 || is_exact;
    case UG_OP_POW: return operand == 0;
    case UG_OP_MOD:
    case UG_OP_SIGN:
    case UG_OP_FLOOR:
    case UG_OP_CEIL:
    case UG_OP_ROUND:
    case UG_OP_TRUNC:
    case UG_OP_FRACT:
    case UG_OP_STEP:
    case UG_OP_TO_INT:
    case UG_OP_SQRT:
    case UG_OP_INVERSESQRT:
    case UG_OP_LOG:
    case UG_OP_LOG2:
    case UG_OP_ASIN:
    case UG_OP_ACOS:
    case UG_OP_ATAN2: return true;
    case UG_OP_SATURATE:
    case UG_OP_DOT: return false;
    default:
        return ug_ops[node->op].rule == UG_RULE_COMPARE ||
               (is_exact && ug_ops[node->op].rule != UG_RULE_SAMPLE);
    }
}

bool *ug_find_rigid(ug_arena *arena, const ug_variant_graph *variant) {
    bool *rigid = ug_find_frozen(arena, variant);
    bool *exact = UG_NEW(arena, bool, ug_graph_size(variant->graph));
    for (ug_ref ref = ug_graph_size(variant->graph) - 1; ref; ref--) {
        const ug_node *node = ug_node_of(variant->graph, ref);
        for (uint32_t i = 0; i < node->count; i++)
            exact[node->operands[i]] |= needs_exact(node, i, exact[ref]);
        rigid[ref] |= exact[ref] || ug_normalized_from(variant->graph, node);
    }
    return rigid;
}

void ug_optimize(const ug_job *job, ug_variant_graph *variant) {
    if (job->unit->unoptimized)
        return;
    variant->graph = ug_compact(job->arena, variant->graph, variant->outputs, UG_OUTPUT_COUNT);
    ug_narrow_vectors(job, variant);
    ug_apply_ranges(job, variant);
    ug_postpone_scales(job, variant);
    ug_factor_sums(job, variant);
    ug_regroup(job, variant);
}
