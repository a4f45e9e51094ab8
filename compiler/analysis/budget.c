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

const ug_compiled_variant *ug_unbounded_variant(const ug_compiled *material, uint32_t tier) {
    for (uint32_t i = 0; i < material->variants.count; i++)
        if (material->variants.items[i].tier == tier && material->variants.items[i].unbounded)
            return &material->variants.items[i];
    return NULL;
}

bool ug_limits_tier(const ug_compiled *material, uint32_t tier) {
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        if (ug_cost_get(&material->tiers.items[tier].budget, metric) != UG_UNLIMITED)
            return true;
    return false;
}

bool ug_is_over(const ug_compiled *material, uint32_t tier, int metric) {
    const ug_compiled_variant *variant = ug_costliest_variant(material, tier, metric);
    return variant && ug_cost_get(&variant->cost, metric) >
                          ug_cost_get(&material->tiers.items[tier].budget, metric);
}

const char *ug_describe_excess(ug_arena *arena, const ug_compiled *material, uint32_t tier,
                               int metric) {
    const ug_compiled_variant *variant = ug_costliest_variant(material, tier, metric);
    uint32_t count = ug_cost_get(&variant->cost, metric);
    uint32_t limit = ug_cost_get(&material->tiers.items[tier].budget, metric);
    return ug_format_string(
        arena, "material '%s' is over budget on tier '%s': %u %s, limit %u (%u over, in %s)",
        material->name, material->tiers.items[tier].name, count, ug_metric_names[metric], limit,
        count - limit, ug_variant_stem(arena, material, variant));
}

ug_location ug_budget_location(const ug_compiled *material) {
    return material->budget_where.source ? material->budget_where : material->where;
}

bool ug_check_budget(const ug_compiled *material, ug_severity severity,
                     ug_diagnostics *diagnostics) {
    bool within = true;
    for (uint32_t tier = 0; tier < material->tiers.count; tier++)
        for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
            if (ug_is_over(material, tier, metric))
                within = ug_report(diagnostics, severity, ug_budget_location(material), "%s",
                                   ug_describe_excess(diagnostics->arena, material, tier, metric));
    return within;
}

bool ug_has_budget(const ug_compiled *material) {
    for (uint32_t i = 0; i < material->tiers.count; i++)
        if (ug_limits_tier(material, i))
            return true;
    return material->gpu_limits.count > 0;
}
