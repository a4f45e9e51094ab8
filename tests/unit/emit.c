/* Straight code is not validated in a build, so here SPIRV-Tools judges all that the emitter can
 * write of it: each operation on each type, and each way to read an input or a texture. */
#include "compiler/emit/emit.h"

#include "backends/backends.h"
#include "backends/words.h"
#include "compiler/driver/driver.h"
#include "compiler/ir/build.h"
#include "compiler/ir/fold.h"
#include "compiler/ir/opcodes.h"
#include "compiler/ir/verify.h"
#include "tests/unit/scratch.h"

static const ug_ir_type types[] = {UG_FLOAT, UG_VEC2,  UG_VEC3,  UG_VEC4,  UG_INT,
                                   UG_IVEC2, UG_IVEC3, UG_IVEC4, UG_BOOL,  UG_BVEC2,
                                   UG_BVEC3, UG_BVEC4, UG_UINT,  UG_UVEC2, UG_UVEC3,
                                   UG_UVEC4, UG_MAT2,  UG_MAT3,  UG_MAT4};
enum { TYPES = UG_COUNT(types), MOST_OPCODES = 1 << 17 };

static bool written[MOST_OPCODES];

static void judge(ug_bytes module, const char *what) {
    const ug_spirv spirv = {module.data, module.size / 4};
    ug_backend_result verdict = ug_validate_spirv(spirv);
    if (!verdict.ok)
        fail_msg("%s: %s", what, verdict.text);
    UG_EACH_INSTRUCTION(at, spirv) {
        written[ug_opcode(at) == SpvOpExtInst ? UG_EXTENDED | at[4] : ug_opcode(at)] = true;
    }
}

/* A value that nothing can fold. */
static ug_ref unknown(ug_program *program, ug_ir_type type) {
    ug_graph *graph = program->fragment;
    uint32_t rows = ug_rows(type);
    if (ug_is_matrix(type)) {
        ug_ref columns[4];
        for (uint32_t i = 0; i < rows; i++)
            columns[i] = unknown(program, ug_vector_of(UG_FLOAT, rows));
        return ug_construct(graph, type, columns, rows);
    }
    if (ug_scalar_of(type) == UG_BOOL)
        return ug_apply(graph, UG_OP_LESS, unknown(program, ug_vector_of(UG_FLOAT, rows)),
                        ug_float(graph, 0), 0);
    uint32_t index = program->varyings.count;
    UG_PUSH(graph->arena, &program->varyings,
            ((ug_varying){ug_format_string(graph->arena, "v_%u", index), type,
                          .flat = ug_is_integer(type)}));
    return ug_graph_add(graph, (ug_node){UG_OP_VARYING, type, .immediate = index});
}

static ug_ref as_color(ug_program *program, ug_ref value) {
    ug_graph *graph = program->fragment;
    ug_ir_type type = ug_type_of(graph, value);
    if (ug_is_matrix(type))
        value = ug_apply(graph, UG_OP_PRODUCT, value,
                         unknown(program, ug_vector_of(UG_FLOAT, ug_rows(type))), 0);
    return ug_swizzle(graph, ug_convert(graph, value, UG_FLOAT), 0, 4);
}

typedef ug_ref maker(ug_program *program, uint32_t choice);

/* Returns how many of the choices the type rules allow. Each is written plain, and named and
 * 16-bit. */
static uint32_t judge_choices(maker *make, uint32_t count, const char *what) {
    uint32_t allowed = 0;
    for (uint32_t choice = 0; choice < 2 * count; choice++) {
        ug_arena arena = {0};
        ug_program program = {.fragment = ug_graph_create(&arena, 64)};
        program.fragment->origin.name = choice % 2 ? "named" : NULL;
        ug_ref value = make(&program, choice / 2), culprit = 0;
        if (value) {
            program.outputs[UG_OUTPUT_COLOR] = as_color(&program, value);
            const char *broken = ug_find_broken_rule(program.fragment, &culprit);
            if (broken)
                fail_msg("%s, choice %u: %s", what, choice / 2, broken);
            if (choice % 2 && ug_is_float_vector(ug_type_of(program.fragment, value)))
                ug_origin_of(program.fragment, value)->precision = UG_IS_HALF;
            judge(ug_emit_fragment(&arena, &(ug_layout){0}, &program).spirv,
                  ug_format_string(&arena, "%s, choice %u", what, choice / 2));
            allowed += choice % 2;
        }
        ug_arena_free(&arena);
    }
    return allowed;
}

static ug_op tried;

static ug_ref make_operation(ug_program *program, uint32_t choice) {
    ug_ref operands[3] = {0};
    for (uint32_t i = 0; i < ug_ops[tried].operand_count; i++, choice /= TYPES)
        operands[i] = unknown(program, types[choice % TYPES]);
    ug_ir_type to = tried == UG_OP_TO_INT ? UG_INT : tried == UG_OP_TO_UINT ? UG_UINT : UG_FLOAT;
    if (ug_is_conversion(tried))
        return ug_is_matrix(ug_type_of(program->fragment, operands[0]))
                   ? 0
                   : ug_convert(program->fragment, operands[0], to);
    const char *problem = NULL;
    return ug_build(program->fragment, tried, operands, &problem);
}

static ug_ref make_constructor(ug_program *program, uint32_t choice) {
    ug_ir_type type = types[choice % TYPES];
    uint32_t count = choice / TYPES / TYPES / TYPES + 1;
    ug_ref parts[4];
    for (uint32_t i = 0; i < count; i++)
        parts[i] =
            unknown(program, types[(i % 2 ? choice / TYPES / TYPES : choice / TYPES) % TYPES]);
    const char *problem = NULL;
    return ug_build_constructor(program->fragment, type, parts, count, &problem);
}

static ug_ref make_swizzle(ug_program *program, uint32_t choice) {
    ug_ir_type type = types[choice % TYPES];
    ug_ref value = unknown(program, type);
    if (ug_is_matrix(type)) /* A product keeps the columns from folding. */
        value = ug_column(program->fragment,
                          ug_apply(program->fragment, UG_OP_PRODUCT, value, value, 0),
                          ug_rows(type) - 1);
    return ug_swizzle(program->fragment, value, (ug_rows(type) - 1) * 0x55, choice / TYPES + 1);
}

static ug_ref make_constant(ug_program *program, uint32_t choice) {
    ug_ir_type type = types[choice];
    const ug_ref both[3] = {unknown(program, type), ug_filled(program->fragment, type, 1)};
    ug_op op = ug_is_matrix(type)              ? UG_OP_MUL
               : ug_scalar_of(type) == UG_BOOL ? UG_OP_EQUAL
                                               : UG_OP_MAX;
    const char *problem = NULL;
    ug_ref made = ug_build(program->fragment, op, both, &problem);
    return made ? made : both[1];
}

static void judge_arithmetic(void) {
    for (tried = 0; ug_ops[tried].rule < UG_RULE_SHAPE; tried++) {
        uint32_t count = 1;
        for (uint32_t i = 0; i < ug_ops[tried].operand_count; i++)
            count *= TYPES;
        /* A product is what a multiplication of matrices becomes. */
        if (tried != UG_OP_PRODUCT && !judge_choices(make_operation, count, ug_ops[tried].name))
            fail_msg("no types suit %s", ug_ops[tried].name);
    }
    assert_true(judge_choices(make_constructor, TYPES * TYPES * TYPES * 4, "a constructor") >
                TYPES);
    assert_int_equal(judge_choices(make_swizzle, TYPES * 4, "a swizzle"), TYPES * 4);
    assert_int_equal(judge_choices(make_constant, TYPES, "a constant"), TYPES);
}

static void judge_sources(void) {
    ug_compile_result result;
    const ug_compile_options options = {.targets = 1U << UG_TARGET_SPIRV, .unoptimized = true};
    if (!ug_compile_file(SOURCE_FOLDER "/tests/unit/emit/sources.lua", (ug_bytes){0}, &options,
                         &result))
        fail_msg("%s", result.diagnostics.list.items[0].message);
    for (uint32_t m = 0; m < result.materials.count; m++) {
        const ug_compiled *material = &result.materials.items[m];
        for (uint32_t i = 0; i < material->variants.count * UG_STAGE_COUNT; i++) {
            ug_bytes module = material->variants.items[i / 2].code[UG_TARGET_SPIRV][i % 2];
            if (module.size)
                judge(module, material->name);
        }
    }
    ug_arena_free(&result.arena);
}

static void judge_all(void *context) {
    (void)context;
    judge_arithmetic();
    judge_sources();
}

TEST(every_operation_is_valid_on_every_type) {
    assert_true(ug_guard(judge_all, NULL));
    for (ug_op op = 0; op < UG_OP_COUNT; op++)
        for (int kind = 0; kind < 3; kind++)
            if (ug_opcodes[op][kind] && !written[ug_opcodes[op][kind]])
                fail_msg("no module has %s of kind %d", ug_ops[op].name, kind);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_operation_is_valid_on_every_type)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
