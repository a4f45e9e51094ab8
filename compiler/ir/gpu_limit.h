/* Budgets that name a GPU. */
#ifndef UG_GPU_LIMIT_H
#define UG_GPU_LIMIT_H

#include "compiler/support/arena.h"

typedef struct ug_gpu_limit {
    const char *tier, *gpu;
    int metric; /* In ug_gpu_metric_names. */
    uint32_t most;
} ug_gpu_limit;

typedef UG_ARRAY(ug_gpu_limit) ug_gpu_limits;

#endif
