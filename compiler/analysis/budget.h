/* Costs against budgets. */
#ifndef UG_BUDGET_H
#define UG_BUDGET_H

#include "compiler/pack/compiled.h"

/* Of the tier's variants, the first that takes the most of `metric`. Null if it has none. */
const ug_compiled_variant *ug_costliest_variant(const ug_compiled *material, uint32_t tier,
                                                int metric);

/* The first of the tier's variants whose cost is only a lower bound, or null. */
const ug_compiled_variant *ug_unbounded_variant(const ug_compiled *material, uint32_t tier);

/* Whether the tier limits any metric. */
bool ug_limits_tier(const ug_compiled *material, uint32_t tier);

bool ug_is_over(const ug_compiled *material, uint32_t tier, int metric);

/* A message about a metric that is over. */
const char *ug_describe_excess(ug_arena *arena, const ug_compiled *material, uint32_t tier,
                               int metric);

/* Where the budget is written. */
ug_location ug_budget_location(const ug_compiled *material);

/* Reports each metric of each tier that is over its limit, and returns whether none is. */
bool ug_check_budget(const ug_compiled *material, ug_severity severity,
                     ug_diagnostics *diagnostics);

/* Whether any tier limits any metric. */
bool ug_has_budget(const ug_compiled *material);

#endif
