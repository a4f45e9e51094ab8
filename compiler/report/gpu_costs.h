/* The counts of real GPUs, as a table. */
#ifndef UG_GPU_COSTS_H
#define UG_GPU_COSTS_H

#include "compiler/pack/compiled.h"
#include "compiler/report/table.h"

ug_table ug_gpu_table(ug_arena *arena, bool by_variant);

/* A row for each GPU, and each variant or else each tier that has one. */
void ug_add_gpu_rows(ug_table *table, const ug_compiled *material, bool by_variant);

#endif
