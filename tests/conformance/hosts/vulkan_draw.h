/* Draws SPIR-V, with layouts and pipelines made from a pack's reflection. */
#ifndef CONFORMANCE_VULKAN_DRAW_H
#define CONFORMANCE_VULKAN_DRAW_H

#include "tests/conformance/host.h"

/* Under Direct3D's rules, clip space's +y is up, textures and samplers are apart, and each class
 * of register is a descriptor set whose bindings are the slots. */
typedef enum api_rules { RULES_OF_VULKAN, RULES_OF_DIRECT3D } api_rules;
enum { SET_OF_B_REGISTERS, SET_OF_T_REGISTERS, SET_OF_S_REGISTERS };

/* A host's `draw`, between vulkan_open and vulkan_close. */
const char *vulkan_draw(const host_draw *draws, uint32_t count, const host_target *target,
                        api_rules rules);

#endif
