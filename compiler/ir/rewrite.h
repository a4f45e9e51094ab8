/* Copying values from one graph to another, changing them on the way. Only what a value needs is
 * copied, operands first, so a rewrite is also dead-code removal. */
#ifndef UG_REWRITE_H
#define UG_REWRITE_H

#include "compiler/ir/fold.h"

typedef struct ug_rewrite {
    ug_graph *from, *to; /* They may be the same. `from` has one rewrite under way at a time. */

    /* The operand that stands for the node, whose others are then not visited; or 0. Optional. */
    ug_ref (*forward)(const struct ug_rewrite *rewrite, const ug_node *node);

    /* Makes the node in `to`. Its operands are already there. Without it, the node is copied. */
    ug_ref (*make)(const struct ug_rewrite *rewrite, ug_ref ref, ug_node node);

    void *context;
    uint32_t visited; /* Nodes, so far. */
    UG_ARRAY(ug_ref) stack;
} ug_rewrite;

/* A `make` that folds. */
ug_ref ug_rewrite_fold(const ug_rewrite *rewrite, ug_ref ref, ug_node node);

/* Forgets what earlier rewrites made of `from`. */
void ug_rewrite_begin(ug_rewrite *rewrite);

/* Decides a node's copy beforehand. Its operands are then not visited. */
void ug_rewrite_set(const ug_rewrite *rewrite, ug_ref ref, ug_ref copy);

/* The copy of a value. 0 stays 0. */
ug_ref ug_rewrite_value(ug_rewrite *rewrite, ug_ref ref);

/* The copy that the latest rewrite made of a node, or 0 if it did not reach it. */
static inline ug_ref ug_copy_of(const ug_graph *graph, ug_ref ref) {
    const ug_graph_entry *entry = &graph->entries.items[ref];
    return entry->rewrite == graph->rewrite ? entry->copy : 0;
}

/* A new graph that holds just these values, whose refs are updated. */
ug_graph *ug_compact(ug_arena *arena, ug_graph *graph, ug_ref *values, uint32_t count);

#endif
