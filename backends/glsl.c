/* GLSL and GLSL ES. The oldest versions cannot spell a binding, so hosts bind by name. */
#include <stdlib.h>
#include <string.h>

#include "backends/cross.h"
#include "backends/widen.h"
#include "backends/words.h"

/* Vulkan numbers bindings within each set, and OpenGL has no sets. */
static bool bind(spvc_compiler compiler, const ug_translation *translation) {
    static const spvc_resource_type kinds[] = {
        SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, SPVC_RESOURCE_TYPE_STORAGE_BUFFER,
        SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,  SPVC_RESOURCE_TYPE_STORAGE_IMAGE,
        SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, SPVC_RESOURCE_TYPE_SUBPASS_INPUT};
    spvc_resources resources;
    if (spvc_compiler_create_shader_resources(compiler, &resources) != SPVC_SUCCESS)
        return false;
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++) {
        const spvc_reflected_resource *list;
        size_t count;
        if (spvc_resources_get_resource_list_for_type(resources, kinds[kind], &list, &count) !=
            SPVC_SUCCESS)
            return false;
        for (size_t i = 0; i < count; i++) {
            SpvId id = list[i].id;
            unsigned set = spvc_compiler_get_decoration(compiler, id, SpvDecorationDescriptorSet);
            unsigned binding = spvc_compiler_get_decoration(compiler, id, SpvDecorationBinding);
            for (size_t j = 0; j < translation->slot_count; j++) {
                ug_slot slot = translation->slots[j];
                if (slot.set == set && slot.binding == binding)
                    spvc_compiler_set_decoration(compiler, id, SpvDecorationBinding, slot.slot);
            }
        }
    }
    return true;
}

static ug_backend_result translate(const ug_translation *translation, bool embedded) {
    const ug_cross_option options[] = {
        {SPVC_COMPILER_OPTION_GLSL_VERSION, translation->version},
        {SPVC_COMPILER_OPTION_GLSL_ES, embedded},
        {SPVC_COMPILER_OPTION_EMIT_LINE_DIRECTIVES, translation->keeps_lines},
        {SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION, false},
        /* Otherwise the instance index needs a uniform that no engine knows about. */
        {SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE, false},
        /* A block that both stages declare links only if its precisions agree. */
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true},
        {SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_INT_PRECISION_HIGHP, true},
    };
    bool has_bindings = translation->version >= (embedded ? 310 : 420);
    ug_cross_target target = {SPVC_BACKEND_GLSL, options, sizeof options / sizeof *options,
                              has_bindings ? bind : NULL};
    return ug_cross_translate(&target, translation);
}

ug_backend_result ug_translate_glsl(const ug_translation *translation) {
    return translate(translation, false);
}

ug_backend_result ug_translate_essl(const ug_translation *translation) {
    ug_translation widened = *translation;
    widened.spirv = ug_widen_results(translation->spirv);
    if (!widened.spirv.words)
        return (ug_backend_result){0};
    ug_backend_result result = translate(&widened, true);
    free((void *)widened.spirv.words);
    return result;
}

static char *append(char *to, const char *text, size_t size) {
    return (char *)memcpy(to, text, size) + size;
}

/* Constants have no precision, so in ESSL alone SPIRV-Cross gives such a result a variable. True
 * too if memory ran out. */
static bool computes_on_constants(ug_spirv spirv) {
    bool *is_constant = calloc(spirv.words[3], sizeof *is_constant);
    bool found = !is_constant;
    UG_EACH_INSTRUCTION(at, spirv) {
        SpvOp op = ug_opcode(at);
        if (!found && (op == SpvOpUndef || (op >= SpvOpConstantTrue && op <= SpvOpConstantNull)))
            is_constant[at[2]] = true;
        if (found || (op != SpvOpExtInst && (op < SpvOpConvertFToU || op > SpvOpFwidthCoarse)))
            continue;
        found = true;
        for (uint32_t i = op == SpvOpExtInst ? 5 : 3; i < ug_word_count(at); i++)
            found &= is_constant[at[i]];
    }
    free(is_constant);
    return found;
}

ug_backend_result ug_essl_from_glsl(ug_spirv spirv, const char *glsl) {
    static const char old_start[] = "#version 330\n", start[] = "#version 300 es\n";
    static const char precisions[] = "precision highp float;\nprecision highp int;\n";
    static const char sampler[] = "\nuniform ", high[] = "highp ";
    bool is_fragment = false;
    bool is_plain = strncmp(glsl, old_start, sizeof old_start - 1) == 0 && !strchr(glsl + 1, '#');
    UG_EACH_INSTRUCTION(at, spirv) {
        is_fragment |= ug_opcode(at) == SpvOpEntryPoint && at[1] == SpvExecutionModelFragment;
        is_plain &= ug_opcode(at) != SpvOpDecorate || at[2] != SpvDecorationRelaxedPrecision;
    }
    is_plain = is_plain && !computes_on_constants(spirv);
    char *essl = is_plain ? malloc(2 * strlen(glsl) + sizeof start + sizeof precisions) : NULL;
    if (!essl)
        return (ug_backend_result){0};
    char *end = append(essl, start, sizeof start - 1);
    end = append(end, precisions, is_fragment ? sizeof precisions - 1 : 0);
    const char *rest = glsl + sizeof old_start - 1;
    for (const char *next; (next = strstr(rest, sampler)); rest = next) {
        next += sizeof sampler - 1;
        end = append(append(end, rest, (size_t)(next - rest)), high, sizeof high - 1);
    }
    append(end, rest, strlen(rest) + 1);
    return (ug_backend_result){true, essl};
}
