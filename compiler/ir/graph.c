#include "compiler/ir/graph.h"

#include <string.h>

#include "compiler/support/set.h"

ug_graph *ug_graph_create(ug_arena *arena, uint32_t expected_size) {
    ug_graph *graph = UG_NEW(arena, ug_graph, 1);
    graph->arena = arena;
    graph->entries.items = ug_reserve(arena, expected_size + 1, sizeof(ug_graph_entry));
    graph->entries.items[0] = (ug_graph_entry){0};
    graph->entries.capacity = expected_size + 1;
    graph->entries.count = 1;
    return graph;
}

static bool commutes(ug_op op) {
    return op == UG_OP_ADD || op == UG_OP_MUL || op == UG_OP_DOT || op == UG_OP_MIN ||
           op == UG_OP_MAX || op == UG_OP_AND || op == UG_OP_OR || op == UG_OP_EQUAL ||
           op == UG_OP_NOT_EQUAL || op == UG_OP_BIT_AND || op == UG_OP_BIT_OR ||
           op == UG_OP_BIT_XOR;
}

static size_t value_size(const ug_node *node) {
    return ug_components(node->type) * sizeof *node->value;
}

static uint32_t hash_node(const ug_node *node) {
    uint64_t hash = ug_hash_word(0, (uint64_t)node->immediate << 16 | node->op << 8 | node->type);
    if (node->op == UG_OP_CONSTANT)
        return (uint32_t)ug_hash(hash, node->value, value_size(node));
    bool swapped = commutes(node->op) && node->operands[0] > node->operands[1];
    for (uint32_t i = 0; i < node->count; i++)
        hash = ug_hash_word(hash, node->operands[i ^ swapped]);
    return (uint32_t)(hash >> 32);
}

static bool same_node(const ug_node *a, const ug_node *b) {
    if (a->op != b->op || a->type != b->type || a->immediate != b->immediate ||
        a->count != b->count)
        return false;
    if (a->op == UG_OP_CONSTANT)
        return memcmp(a->value, b->value, value_size(a)) == 0;
    if (commutes(a->op) && a->operands[0] == b->operands[1] && a->operands[1] == b->operands[0])
        return true;
    uint32_t same = 0;
    while (same < a->count && a->operands[same] == b->operands[same])
        same++;
    return same == a->count;
}

/* The slot that holds the node, or the empty one where it belongs. */
static ug_ref *find_slot(const ug_graph *graph, const ug_node *node, uint32_t hash) {
    for (uint32_t probe = hash;; probe++) {
        ug_ref *slot = &graph->slots[probe & (graph->slot_count - 1)];
        const ug_graph_entry *entry = &graph->entries.items[*slot];
        if (!*slot || (entry->hash == hash && same_node(&entry->node, node)))
            return slot;
    }
}

static void grow_slots(ug_graph *graph) {
    uint32_t count = 64;
    while (count <= graph->entries.capacity * 2)
        count *= 2;
    graph->slots = UG_NEW(graph->arena, ug_ref, count);
    graph->slot_count = count;
    for (ug_ref ref = 1; ref < ug_graph_size(graph); ref++)
        *find_slot(graph, ug_node_of(graph, ref), graph->entries.items[ref].hash) = ref;
}

ug_ref ug_graph_append(ug_graph *graph, ug_node node) {
    const double *value =
        node.op == UG_OP_CONSTANT ? ug_copy(graph->arena, node.value, value_size(&node)) : NULL;
    ug_ref *operands = node.count ? ug_reserve(graph->arena, node.count, sizeof(ug_ref)) : NULL;
    uint32_t loops = 0;
    for (uint32_t i = 0; i < node.count; i++) {
        operands[i] = node.operands[i];
        loops |= operands[i] < ug_graph_size(graph) ? ug_loops_of(graph, operands[i]) : 0;
    }
    if (node.op == UG_OP_CARRIED || node.op == UG_OP_COUNTER)
        loops |= 1U << UG_CARRIED_DEPTH(node.immediate);
    else if (node.op == UG_OP_LOOP)
        loops &= ~(1U << node.immediate);
    graph->origin.precision = 0;
    graph->has_control |= ug_ops[node.op].rule == UG_RULE_CONTROL;
    UG_PUSH(graph->arena, &graph->entries,
            (ug_graph_entry){{node.op, node.type, node.immediate, node.count, operands, value},
                             graph->origin,
                             .loops = loops});
    return ug_graph_size(graph) - 1;
}

ug_ref ug_graph_add(ug_graph *graph, ug_node node) {
    if (ug_graph_size(graph) * 2 >= graph->slot_count)
        grow_slots(graph);
    uint32_t hash = hash_node(&node);
    ug_ref *slot = find_slot(graph, &node, hash);
    if (!*slot) {
        *slot = ug_graph_append(graph, node);
        graph->entries.items[*slot].hash = hash;
    }
    return *slot;
}

void ug_append_graph_key(const ug_graph *graph, ug_buffer *key) {
    for (ug_ref ref = 1; ref < ug_graph_size(graph); ref++) {
        const ug_node *node = ug_node_of(graph, ref);
        const ug_origin *origin = ug_origin_of(graph, ref);
        const uint32_t words[] = {node->op,           node->type,    node->immediate,  node->count,
                                  origin->where.line, origin->owner, origin->precision};
        const void *const places[] = {origin->where.source, origin->name};
        ug_buffer_append(key, words, sizeof words);
        ug_buffer_append(key, places, sizeof places);
        if (node->op == UG_OP_CONSTANT)
            ug_buffer_append(key, node->value, value_size(node));
        else
            ug_buffer_append(key, node->operands, node->count * sizeof *node->operands);
    }
}
