/* HLSL. A slot is the register number in every class (b, t, s and u), in space 0. */
#include "backends/cross.h"

static bool bind(spvc_compiler compiler, const ug_translation *translation) {
    for (size_t i = 0; i < translation->slot_count; i++) {
        ug_slot slot = translation->slots[i];
        spvc_hlsl_resource_binding binding;
        spvc_hlsl_resource_binding_init(&binding);
        binding.stage = spvc_compiler_get_execution_model(compiler);
        binding.desc_set = slot.set;
        binding.binding = slot.binding;
        binding.cbv = binding.uav = binding.srv = binding.sampler =
            (spvc_hlsl_resource_binding_mapping){.register_binding = slot.slot};
        if (spvc_compiler_hlsl_add_resource_binding(compiler, &binding) != SPVC_SUCCESS)
            return false;
    }
    for (size_t i = 0; i < translation->semantic_count; i++) {
        ug_semantic semantic = translation->semantics[i];
        spvc_hlsl_vertex_attribute_remap remap = {semantic.location, semantic.name};
        if (spvc_compiler_hlsl_add_vertex_attribute_remap(compiler, &remap, 1) != SPVC_SUCCESS)
            return false;
    }
    return true;
}

ug_backend_result ug_translate_hlsl(const ug_translation *translation) {
    /* Direct3D's points are one pixel wide, whatever gl_PointSize is. */
    const ug_cross_option options[] = {
        {SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, translation->version},
        {SPVC_COMPILER_OPTION_HLSL_POINT_SIZE_COMPAT, true},
        {SPVC_COMPILER_OPTION_HLSL_POINT_COORD_COMPAT, true}};
    return ug_cross_translate(
        &(ug_cross_target){SPVC_BACKEND_HLSL, options, sizeof options / sizeof *options, bind},
        translation);
}
