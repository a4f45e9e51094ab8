/* A broken budget, told so that whoever broke it knows what to do. */
#ifndef UG_BLAME_H
#define UG_BLAME_H

#include "compiler/analysis/findings.h"
#include "compiler/ir/unit.h"
#include "compiler/pack/compiled.h"

/* A finding for each metric of each tier that is over its limit, with the costliest terms. The last
 * of a tier has the change that would fit. `unit` is null for a pack, which has only the costs. */
void ug_blame_budget(const ug_unit *unit, const ug_compiled *material, ug_findings *findings);

#endif
