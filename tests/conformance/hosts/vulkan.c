/* SPIR-V on Vulkan. */
#include "tests/conformance/hosts/vulkan_device.h"
#include "tests/conformance/hosts/vulkan_draw.h"

static const char *draw(const host_draw *draws, uint32_t count, const host_target *target) {
    return vulkan_draw(draws, count, target, RULES_OF_VULKAN);
}

const host host_under_test = {
    .name = "vulkan",
    .target = UG_TARGET_SPIRV,
    .clip_y_down = true,
    .clip_depth_from_zero = true,
    .open = vulkan_open,
    .draw = draw,
    .close = vulkan_close,
};
