/* Control flow: how often each block runs on the costliest way through a module. */
#ifndef UG_COUNT_FLOW_H
#define UG_COUNT_FLOW_H

#include "backends/count/module.h"
#include "backends/words.h"

/* How many times `condition` is `staying` before it first is not, as the loop that `header` starts
 * and `latch` closes goes round. Negative unless that is certain. */
double ug_count_trips(const ug_count_module *module, uint32_t header, uint32_t latch,
                      uint32_t condition, bool staying);

/* Turns a tally that has each instruction once, and is broken down in `module->graph.work`, into
 * that of the costliest way. False if memory ran out. */
bool ug_count_flow(const ug_count_module *module, ug_spirv spirv, const ug_loop_bounds *bounds,
                   ug_counts *counts, uint32_t *slots_by_id);

#endif
