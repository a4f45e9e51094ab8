#include "compiler/analysis/gpu_budget.h"

#include <string.h>

#include "compiler/pack/reflection.h"

const ug_compiled_variant *ug_costliest_on_gpu(const ug_compiled *material, uint32_t tier,
                                               uint32_t gpu, int metric) {
    const ug_compiled_variant *costliest = NULL;
    for (uint32_t i = 0; i < material->variants.count; i++) {
        const ug_compiled_variant *variant = &material->variants.items[i];
        if (variant->tier == tier &&
            (!costliest || variant->gpu_costs.items[gpu].counts[metric] >
                               costliest->gpu_costs.items[gpu].counts[metric]))
            costliest = variant;
    }
    return costliest;
}

static void check_limit(const ug_compiled *material, uint32_t tier, uint32_t gpu,
                        const ug_gpu_limit *limit, ug_findings *findings) {
    const ug_compiled_variant *variant = ug_costliest_on_gpu(material, tier, gpu, limit->metric);
    uint32_t count = variant ? variant->gpu_costs.items[gpu].counts[limit->metric] : 0;
    const char *metric = ug_gpu_metric_names[limit->metric];
    const ug_finding about = {"gpu_budget", UG_ERROR, .fails = true, .material = material->name,
                              .tier = limit->tier};
    if (count == UG_GPU_UNREPORTED)
        ug_add_finding(findings, about, material->budget_where,
                       "material '%s' limits %s on tier '%s', which GPU '%s' does not report",
                       material->name, metric, limit->tier, limit->gpu);
    else if (count > limit->most)
        ug_add_finding(
            findings, about, material->budget_where,
            "material '%s' is over budget on tier '%s': %u %s on %s, limit %u (variant %s)",
            material->name, limit->tier, count, metric, limit->gpu, limit->most,
            ug_variant_stem(findings->arena, material, variant));
}

void ug_check_gpu_budgets(const ug_compiled *material, const ug_gpus *gpus, ug_findings *findings) {
    const ug_finding unchecked = {"gpu_unchecked", UG_WARNING, .material = material->name};
    if (gpus && material->from_pack)
        ug_add_finding(findings, unchecked, material->where,
                       "material '%s' was not checked on a GPU: a pack holds no budgets for GPUs, "
                       "so check its source",
                       material->name);
    ug_strings missing = {0};
    for (uint32_t i = 0; i < material->gpu_limits.count; i++) {
        const ug_gpu_limit *limit = &material->gpu_limits.items[i];
        int gpu = gpus ? ug_strings_find(&gpus->names, limit->gpu) : -1;
        for (uint32_t tier = 0; tier < material->tiers.count; tier++) {
            if (strcmp(material->tiers.items[tier].name, limit->tier) != 0)
                continue;
            if (gpu >= 0)
                check_limit(material, tier, (uint32_t)gpu, limit, findings);
            else if (ug_strings_find(&missing, limit->gpu) < 0)
                UG_PUSH(findings->arena, &missing, limit->gpu);
        }
    }
    for (uint32_t i = 0; i < missing.count; i++)
        ug_add_finding(findings, unchecked, material->budget_where,
                       "the budget of material '%s' for %s was not checked: add '--gpu %s'",
                       material->name, missing.items[i], missing.items[i]);
}
