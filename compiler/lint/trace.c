#include "compiler/lint/trace.h"

#include "compiler/ir/fold.h"

/* As in 2 x - 1. */
static bool unpacks_signed_data(const ug_graph *graph, const ug_node *node) {
    if (node->op != UG_OP_ADD && node->op != UG_OP_SUB)
        return false;
    const ug_node *first = ug_node_of(graph, node->operands[0]);
    return first->op == UG_OP_MUL && (ug_is_filled(graph, first->operands[0], 2) ||
                                      ug_is_filled(graph, first->operands[1], 2));
}

static bool follows(const ug_graph *graph, const ug_node *node, uint32_t operand, ug_reach reach) {
    ug_rule rule = ug_ops[node->op].rule;
    if (reach != UG_REACH_ALL && (rule == UG_RULE_SAMPLE || rule == UG_RULE_SOURCE))
        return false;
    if (reach != UG_REACH_COLORS)
        return true;
    return rule != UG_RULE_MEASURE && rule != UG_RULE_COMPARE &&
           !(node->op == UG_OP_MIX && operand == 2) && !unpacks_signed_data(graph, node);
}

static void pass_on(const ug_graph *graph, const ug_node *node, uint8_t lanes, ug_reach reach,
                    uint8_t *trace) {
    uint32_t first = 0; /* The component of a constructor at which this operand starts. */
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t rows = ug_rows(ug_type_of(graph, node->operands[i]));
        uint32_t needed = UG_LANES_RGBA;
        if (node->op == UG_OP_SWIZZLE) {
            needed = 0;
            for (uint32_t lane = 0; lane < ug_rows(node->type); lane++)
                needed |= (lanes >> lane & 1U) << ug_lane(node->immediate, lane);
        } else if (node->op == UG_OP_CONSTRUCT && !ug_is_matrix(node->type)) {
            needed = (uint32_t)lanes >> first;
        } else if (ug_is_componentwise(node->op) || ug_ops[node->op].rule == UG_RULE_MARKER) {
            needed = rows == 1 ? 1 : lanes;
        }
        first += rows;
        if (follows(graph, node, i, reach))
            trace[node->operands[i]] |= (uint8_t)(needed & ((1U << rows) - 1));
    }
}

uint8_t *ug_trace(ug_arena *arena, const ug_graph *graph, ug_ref root, uint8_t lanes,
                  ug_reach reach) {
    uint8_t *trace = UG_NEW(arena, uint8_t, ug_graph_size(graph));
    trace[root] = lanes;
    for (ug_ref ref = root; ref; ref--)
        if (trace[ref])
            pass_on(graph, ug_node_of(graph, ref), trace[ref], reach, trace);
    return trace;
}

ug_ref ug_choice_on_tier(const ug_shading *shading, const ug_node *node, uint32_t tier) {
    if (node->op == UG_OP_TERM)
        return node->operands[ug_form_on_tier(&shading->terms.items[node->immediate], tier)];
    return node->op == UG_OP_BY_TIER ? node->operands[tier] : 0;
}

uint8_t *ug_trace_tier(ug_arena *arena, const ug_shading *shading, uint32_t tier, ug_ref root,
                       uint8_t lanes) {
    uint8_t *trace = UG_NEW(arena, uint8_t, ug_graph_size(shading->graph));
    trace[root] = lanes;
    for (ug_ref ref = root; ref; ref--) {
        const ug_node *node = ug_node_of(shading->graph, ref);
        ug_ref chosen = ug_choice_on_tier(shading, node, tier);
        if (chosen)
            trace[chosen] |= trace[ref];
        else if (trace[ref])
            pass_on(shading->graph, node, trace[ref], UG_REACH_ALL, trace);
    }
    return trace;
}

uint8_t ug_channels_read(const ug_graph *graph, const uint8_t *trace, uint32_t texture) {
    uint8_t channels = 0;
    for (ug_ref ref = 1; ref < ug_graph_size(graph); ref++)
        if (trace[ref] && ug_is_sample(ug_node_of(graph, ref)) &&
            ug_node_of(graph, ref)->immediate == texture)
            channels |= trace[ref];
    return channels;
}
