/* The IR: a typed, hash-consed expression graph. A node's operands come before it, so
 * an analysis is a loop. */
#ifndef UG_GRAPH_H
#define UG_GRAPH_H

#include "compiler/ir/ops.h"
#include "compiler/ir/types.h"
#include "compiler/support/diagnostics.h"

/* A node's index. Equal expressions have equal refs. 0 is no node. */
typedef uint32_t ug_ref;

enum { UG_MOST_OPERANDS = 16 };

typedef struct ug_node {
    ug_op op;
    ug_ir_type type;
    uint32_t immediate; /* Which uniform, texture, term or lanes: see ops.h. */
    uint32_t count;
    const ug_ref *operands;
    const double *value; /* Of a constant. Integers are exact, and floats not yet rounded. */
} ug_node;

/* A uniform's immediate. */
#define UG_UNIFORM(block, member) ((uint32_t)(block) << 16 | (uint32_t)(member))
#define UG_UNIFORM_BLOCK(immediate) ((immediate) >> 16)
#define UG_UNIFORM_MEMBER(immediate) ((immediate)&0xffff)

/* The immediate of a loop, its counter and what it carries. The outermost loop has depth 0. */
#define UG_CARRIED(depth, slot) ((uint32_t)(slot) << 8 | (uint32_t)(depth))
#define UG_CARRIED_DEPTH(immediate) ((immediate)&0xff)
#define UG_CARRIED_SLOT(immediate) ((immediate) >> 8)

/* Who pays for a node. Term t is UG_OWNER_TERM + t. */
enum { UG_OWNER_NONE, UG_OWNER_BASE, UG_OWNER_SHARED, UG_OWNER_TERM };

/* What is known about a node that has no bearing on its value. */
typedef struct ug_origin {
    ug_location where;
    const char *name; /* What the source called it, or null. */
    uint32_t owner;
    uint8_t
        precision; /* The flags below. A new node starts with none, and a copy takes them all. */
} ug_origin;

enum {
    UG_SAID_HALF = 1, /* By the source: it is safe in 16 bits. */
    UG_SAID_FULL = 2, /* Likewise: it, and all that it is computed from, needs 32. */
    UG_IS_HALF = 4    /* By ug_choose_precision: it is computed in 16 bits. */
};

typedef struct ug_graph_entry {
    ug_node node;
    ug_origin origin;
    uint32_t hash;
    uint32_t rewrite; /* The last rewrite that reached it, and what that made of it. */
    ug_ref copy;
    uint32_t loops; /* Bit d: it changes from trip to trip of the loop at depth d around it. */
} ug_graph_entry;

typedef struct ug_graph {
    ug_arena *arena;
    UG_ARRAY(ug_graph_entry) entries;
    ug_ref *slots;
    uint32_t slot_count;
    uint32_t rewrite;
    bool has_control; /* Some node is part of a loop or a branch. */
    ug_origin origin; /* Given to the nodes that are added next. */
} ug_graph;

ug_graph *ug_graph_create(ug_arena *arena, uint32_t expected_size);

/* Refs run from 1 to one less than this. */
static inline uint32_t ug_graph_size(const ug_graph *graph) {
    return graph->entries.count;
}

/* These pointers last until the graph grows. A node's operands and value stay where they are. */
static inline const ug_node *ug_node_of(const ug_graph *graph, ug_ref ref) {
    return &graph->entries.items[ref].node;
}

static inline ug_origin *ug_origin_of(const ug_graph *graph, ug_ref ref) {
    return &graph->entries.items[ref].origin;
}

static inline ug_ir_type ug_type_of(const ug_graph *graph, ug_ref ref) {
    return ug_node_of(graph, ref)->type;
}

static inline bool ug_is_half(const ug_graph *graph, ug_ref ref) {
    return ug_origin_of(graph, ref)->precision & UG_IS_HALF;
}

static inline uint32_t ug_loops_of(const ug_graph *graph, ug_ref ref) {
    return graph->entries.items[ref].loops;
}

static inline uint32_t ug_join_owners(uint32_t a, uint32_t b) {
    if (!a || !b)
        return a | b;
    return a == b ? a : UG_OWNER_SHARED;
}

/* Finds or adds exactly this node. fold.h has the calls that simplify it first. */
ug_ref ug_graph_add(ug_graph *graph, ug_node node);

/* Adds a node even if it has an equal, for a graph that lists things to do. */
ug_ref ug_graph_append(ug_graph *graph, ug_node node);

/* Appends bytes that two graphs share only if their nodes and origins are the same, in order. */
void ug_append_graph_key(const ug_graph *graph, ug_buffer *key);

#endif
