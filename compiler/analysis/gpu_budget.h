/* The counts of real GPUs against the budgets that name them. */
#ifndef UG_GPU_BUDGET_H
#define UG_GPU_BUDGET_H

#include "compiler/analysis/findings.h"
#include "compiler/driver/gpus.h"

/* Of the tier's variants, the first that takes the most of `metric` on the `gpu`th GPU that they
 * were counted on. Null if it has none. */
const ug_compiled_variant *ug_costliest_on_gpu(const ug_compiled *material, uint32_t tier,
                                               uint32_t gpu, int metric);

/* A limit fails if it is exceeded, or if the driver does not report its metric. Those for a GPU
 * that is not among `gpus`, which may be null, draw a warning. */
void ug_check_gpu_budgets(const ug_compiled *material, const ug_gpus *gpus, ug_findings *findings);

#endif
