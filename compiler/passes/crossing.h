/* Which values the vertex stage sends to the fragment stage. */
#ifndef UG_CROSSING_H
#define UG_CROSSING_H

#include "compiler/passes/passes.h"
#include "compiler/passes/rates.h"

/* By ref. Without optimisation, just the attributes and `per_vertex` values that pixels read. */
bool *ug_choose_crossings(const ug_job *job, const ug_variant_graph *variant, ug_rates *rates);

#endif
