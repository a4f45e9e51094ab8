#include "compiler/analysis/budget.h"

#include "compiler/pack/reflection.h"
#include "compiler/support/names.h"

const ug_compiled_variant *ug_costliest_variant(const ug_compiled *material, uint32_t tier,
                                                int metric) {
    const ug_compiled_variant *costliest = NULL;
    for (uint32_t i = 0; i < material->variants.count; i++) {
        const ug_compiled_variant *variant = &material->variants.items[i];
        if (variant->tier == tier && (!costliest || ug_cost_get(&variant->cost, metric) >
                                                        ug_cost_get(&costliest->cost, metric)))
            costliest = variant;
    }
    return costliest;
}

bool ug_check_budget(const ug_compiled *material, ug_severity severity,
                     ug_diagnostics *diagnostics) {
    ug_location where = material->budget_where.source ? material->budget_where : material->where;
    bool within = true;
    for (uint32_t i = 0; i < material->tiers.count; i++) {
        const ug_tier *tier = &material->tiers.items[i];
        for (int metric = 0; metric < UG_METRIC_COUNT; metric++) {
            const ug_compiled_variant *variant = ug_costliest_variant(material, i, metric);
            uint32_t count = variant ? ug_cost_get(&variant->cost, metric) : 0;
            uint32_t limit = ug_cost_get(&tier->budget, metric);
            if (count <= limit)
                continue;
            within = false;
            ug_report(diagnostics, severity, where,
                      "material '%s' is over budget on tier '%s': %u %s, limit %u (variant %s)",
                      material->name, tier->name, count, ug_metric_names[metric], limit,
                      ug_variant_stem(diagnostics->arena, material, variant));
        }
    }
    return within;
}

bool ug_has_budget(const ug_compiled *material) {
    for (uint32_t i = 0; i < material->tiers.count; i++)
        for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
            if (ug_cost_get(&material->tiers.items[i].budget, metric) != UG_UNLIMITED)
                return true;
    return material->gpu_limits.count > 0;
}
