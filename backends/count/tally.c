/* Finds the live nodes, lets instructions absorb their neighbours, and adds up the rest. */
#include "backends/count/graph.h"

#include <stdlib.h>

/* FXC's `ret`, and what ACO spends on set-up, waits and exports. */
enum { FIXED_SLOTS = 1, FIXED_SCALAR_OPS = 18 };

typedef struct usage {
    uint32_t uses;
    bool standalone; /* Some user needs this product in a register. */
    bool charged;    /* Of a group's first node: the group has been counted. */
} usage;

static bool can_fuse(const ug_lane_graph *graph, const usage *usages, ug_lane lane) {
    uint32_t index = lane >> UG_LANE_SHIFT;
    return graph->nodes[index].operation.kind == UG_LANE_MULTIPLY && !usages[index].standalone;
}

static void find_uses(const ug_lane_graph *graph, usage *usages) {
    for (uint32_t i = graph->count - 1; i > 0; i--) {
        const ug_lane_node *node = &graph->nodes[i];
        usages[i].uses += node->root;
        for (size_t j = 0; j < 3 && usages[i].uses; j++) {
            usage *argument = &usages[node->arguments[j] >> UG_LANE_SHIFT];
            argument->uses++;
            if (node->operation.kind != UG_LANE_ADD || node->arguments[j] & UG_LANE_ABSOLUTE)
                argument->standalone = true;
        }
    }
}

/* A product that only feeds sums is repeated in each as a multiply-add, which has room for one. */
static void fuse_products(const ug_lane_graph *graph, usage *usages) {
    for (uint32_t i = 1; i < graph->count; i++) {
        const ug_lane *arguments = graph->nodes[i].arguments;
        if (usages[i].uses && can_fuse(graph, usages, arguments[0]) &&
            can_fuse(graph, usages, arguments[1]))
            usages[arguments[0] >> UG_LANE_SHIFT].standalone = true;
    }
}

static bool is_absorbed(const ug_lane_graph *graph, const usage *usages, uint32_t index) {
    const ug_lane_node *node = &graph->nodes[index];
    ug_lane argument = node->arguments[0];
    switch (node->operation.kind) {
    case UG_LANE_MULTIPLY: return !usages[index].standalone;
    /* An instruction can clamp or export its result, if nothing else reads it. */
    case UG_LANE_SATURATE:
    case UG_LANE_OUTPUT:
        return !(argument & UG_LANE_MODIFIERS) && usages[argument >> UG_LANE_SHIFT].uses == 1 &&
               !ug_lane_is_source(&graph->nodes[argument >> UG_LANE_SHIFT]);
    default: return false;
    }
}

bool ug_lane_graph_tally(const ug_lane_graph *graph, ug_counts *counts, uint32_t *slots_by_id) {
    usage *usages = calloc(graph->count, sizeof *usages);
    if (!usages)
        return false;
    find_uses(graph, usages);
    fuse_products(graph, usages);

    *counts = (ug_counts){.slots = FIXED_SLOTS, .scalar_ops = FIXED_SCALAR_OPS};
    if (slots_by_id)
        slots_by_id[0] = FIXED_SLOTS;
    for (uint32_t i = 1; i < graph->count; i++) {
        const ug_lane_node *node = &graph->nodes[i];
        if (!usages[i].uses || is_absorbed(graph, usages, i))
            continue;
        counts->scalar_ops += node->operation.scalar_ops;
        counts->samples += node->operation.kind == UG_LANE_SAMPLE;
        counts->textures += node->operation.kind == UG_LANE_TEXTURE;
        counts->inputs += node->operation.kind == UG_LANE_VARYING;
        if (usages[node->group].charged || !node->operation.slots)
            continue;
        usages[node->group].charged = true;
        counts->slots += node->operation.slots;
        if (slots_by_id)
            slots_by_id[node->id] += node->operation.slots;
    }
    free(usages);
    return true;
}
