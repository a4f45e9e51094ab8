/* Compiles Vulkan GLSL to unoptimised SPIR-V, for tests of the back ends. Follows <cmocka.h>. */
#ifndef UG_TESTS_GLSL_H
#define UG_TESTS_GLSL_H

#include "backends/backends.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

/* The module lasts until the next call. */
static inline ug_spirv compile_glsl(glslang_stage_t stage, const char *code) {
    static uint32_t words[1 << 15];
    glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = stage,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_0,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_0,
        .code = code,
        .default_version = 450,
        .resource = glslang_default_resource(),
    };
    glslang_initialize_process();
    glslang_shader_t *shader = glslang_shader_create(&input);
    if (!glslang_shader_preprocess(shader, &input) || !glslang_shader_parse(shader, &input))
        fail_msg("%s", glslang_shader_get_info_log(shader));
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    assert_true(
        glslang_program_link(program, GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT));
    glslang_program_SPIRV_generate(program, stage);
    size_t count = glslang_program_SPIRV_get_size(program);
    assert_in_range(count, 1, sizeof words / sizeof *words);
    glslang_program_SPIRV_get(program, words);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return (ug_spirv){words, count};
}

#endif
