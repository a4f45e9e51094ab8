/* SPIR-V's arithmetic, spelled out as the instructions that FXC expands it to. */
#ifndef UG_COUNT_ARITHMETIC_H
#define UG_COUNT_ARITHMETIC_H

#include "backends/count/graph.h"

/* A scalar or a vector is a matrix of one column. */
typedef struct ug_lane_matrix {
    uint32_t count;
    ug_lanes columns[4];
} ug_lane_matrix;

/* Each takes three operands, the absent ones UG_NO_LANES. What they do not know takes one slot. */
ug_lane_matrix ug_lower_core(ug_lane_graph *graph, uint32_t opcode, const ug_lane_matrix *operands);
ug_lane_matrix ug_lower_glsl(ug_lane_graph *graph, uint32_t function,
                             const ug_lane_matrix *operands);

ug_lanes ug_lower_select(ug_lane_graph *graph, ug_lanes condition, ug_lanes chosen, ug_lanes other);

/* The multiply-adds in an operation's polynomial. Each takes a further slot if it may not fuse. */
uint32_t ug_count_fused(ug_lane_operation operation);

#endif
