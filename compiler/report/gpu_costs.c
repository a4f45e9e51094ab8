#include "compiler/report/gpu_costs.h"

#include "compiler/analysis/gpu_budget.h"
#include "compiler/pack/reflection.h"

ug_table ug_gpu_table(ug_arena *arena, bool by_variant) {
    ug_table table = {.arena = arena, .column_count = UG_GPU_METRIC_COUNT + 3, .text_columns = 3};
    ug_table_text(&table, "material");
    ug_table_text(&table, by_variant ? "variant" : "tier");
    ug_table_text(&table, "gpu");
    for (int metric = 0; metric < UG_GPU_METRIC_COUNT; metric++)
        ug_table_text(&table, ug_gpu_metric_names[metric]);
    return table;
}

static void add_row(ug_table *table, const ug_compiled *material,
                    const ug_compiled_variant *variant, uint32_t gpu, bool by_variant) {
    ug_table_text(table, material->name);
    ug_table_text(table, by_variant ? ug_variant_stem(table->arena, material, variant)
                                    : material->tiers.items[variant->tier].name);
    ug_table_text(table, variant->gpu_costs.items[gpu].gpu);
    for (int metric = 0; metric < UG_GPU_METRIC_COUNT; metric++) {
        const ug_compiled_variant *shown =
            by_variant ? variant : ug_costliest_on_gpu(material, variant->tier, gpu, metric);
        uint32_t count = shown->gpu_costs.items[gpu].counts[metric];
        if (count == UG_GPU_UNREPORTED)
            ug_table_text(table, "-");
        else
            ug_table_number(table, count);
    }
}

void ug_add_gpu_rows(ug_table *table, const ug_compiled *material, bool by_variant) {
    for (uint32_t i = 0; i < material->variants.count; i++) {
        const ug_compiled_variant *variant = &material->variants.items[i];
        if (by_variant || i == 0 || variant[-1].tier != variant->tier)
            for (uint32_t gpu = 0; gpu < variant->gpu_costs.count; gpu++)
                add_row(table, material, variant, gpu, by_variant);
    }
}
