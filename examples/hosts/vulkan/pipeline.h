/* Layouts and pipelines, from a material's reflection alone. */
#ifndef PIPELINE_H
#define PIPELINE_H

#include <underglow.h>

#include "device.h"

/* One serves every variant of a material. */
typedef struct layout {
    VkPipelineLayout handle;
    VkDescriptorSetLayout sets[32];
    uint32_t set_count;
} layout;

layout create_layout(const device *gpu, const ug_material *material);
VkPipeline create_pipeline(const device *gpu, const layout *shared, const ug_material *material,
                           const ug_variant *variant);

#endif
