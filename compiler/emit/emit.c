/* People read what SPIRV-Cross makes of this, so it is written to translate well. */
#include "compiler/emit/emit.h"

#include "compiler/emit/flow.h"
#include "compiler/emit/interface.h"
#include "compiler/emit/plan.h"
#include "compiler/ir/blocks.h"
#include "compiler/ir/fold.h"
#include "compiler/ir/opcodes.h"
#include "compiler/ir/textures.h"

typedef struct emitter {
    ug_module module;
    ug_interface interface;
    ug_plan plan;
    const ug_graph *graph; /* The plan's. */
    ug_flow flow;
    uint32_t *ids; /* By node: of its value, or of a statement's variable. */
    uint32_t extended_set, function;
    ug_set identifiers;
    bool half; /* What is being computed now is. */
    UG_ARRAY(ug_ref) node_of_id;
} emitter;

static uint32_t relax(emitter *e, uint32_t id) {
    if (e->half)
        ug_module_write(&e->module, UG_SECTION_DECORATIONS, SpvOpDecorate,
                        UG_WORDS(id, SpvDecorationRelaxedPrecision));
    return id;
}

static uint32_t compute(emitter *e, uint32_t opcode, ug_ir_type type, const uint32_t *operands,
                        uint32_t count) {
    uint32_t type_id = ug_module_type(&e->module, type);
    if (!(opcode & UG_EXTENDED))
        return relax(e, ug_module_compute(&e->module, (SpvOp)opcode, type_id, operands, count));
    uint32_t words[5] = {e->extended_set, opcode & ~(uint32_t)UG_EXTENDED};
    for (uint32_t i = 0; i < count; i++)
        words[i + 2] = operands[i];
    return relax(e, ug_module_compute(&e->module, SpvOpExtInst, type_id, words, count + 2));
}

static uint32_t repeat(emitter *e, uint32_t scalar, ug_ir_type type) {
    return compute(e, SpvOpCompositeConstruct, type, (uint32_t[]){scalar, scalar, scalar, scalar},
                   ug_rows(type));
}

static uint32_t emit_swizzle(emitter *e, const ug_node *node, uint32_t vector) {
    uint32_t rows = ug_rows(node->type);
    if (ug_rows(ug_type_of(e->graph, node->operands[0])) == 1)
        return repeat(e, vector, node->type);
    if (rows == 1)
        return compute(e, SpvOpCompositeExtract, node->type, UG_WORDS(vector, node->immediate));
    uint32_t words[6] = {vector, vector};
    for (uint32_t i = 0; i < rows; i++)
        words[i + 2] = ug_lane(node->immediate, i);
    return compute(e, SpvOpVectorShuffle, node->type, words, rows + 2);
}

static uint32_t use(emitter *e, ug_ref ref);

static uint32_t spell_in_place(emitter *e, const ug_node *node) {
    switch (node->op) {
    case UG_OP_CONSTANT: return ug_module_constant(&e->module, node->type, node->value, 1);
    case UG_OP_UNIFORM: return ug_load_uniform(&e->interface, node, 0);
    case UG_OP_SWIZZLE: return emit_swizzle(e, node, use(e, node->operands[0]));
    case UG_OP_COLUMN:
        return compute(e, SpvOpCompositeExtract, node->type,
                       (uint32_t[]){use(e, node->operands[0]), node->immediate}, 2);
    default: return relax(e, ug_load_input(&e->interface, node));
    }
}

static bool has_variable(const emitter *e, ug_ref ref) {
    return e->plan.nodes[ref].in_variable && ug_is_statement(ug_node_of(e->graph, ref));
}

/* An input is loaded once: SPIRV-Cross spells it out at each use all the same. */
static uint32_t read_value(emitter *e, ug_ref ref) {
    const ug_node *node = ug_node_of(e->graph, ref);
    if (e->ids[ref])
        return has_variable(e, ref) ? compute(e, SpvOpLoad, node->type, &e->ids[ref], 1)
                                    : e->ids[ref];
    uint32_t id = spell_in_place(e, node);
    if (!node->count && !e->flow.open.count)
        e->ids[ref] = id;
    return id;
}

/* The id of a value, at the point of one use. It goes no deeper than a swizzle of a column. */
static uint32_t use(emitter *e, ug_ref ref) {
    bool user_is_half = e->half;
    e->half = ug_is_half(e->graph, ref);
    uint32_t id = read_value(e, ref);
    e->half = user_is_half;
    return id;
}

static uint32_t use_broadcast(emitter *e, ug_ref ref, uint32_t rows) {
    const ug_node *node = ug_node_of(e->graph, ref);
    ug_ir_type wide = ug_vector_of(node->type, rows);
    if (node->type == wide)
        return use(e, ref);
    if (node->op == UG_OP_CONSTANT)
        return ug_module_constant(&e->module, wide, node->value, 0);
    return repeat(e, use(e, ref), wide);
}

static uint32_t emit_product(emitter *e, const ug_node *node) {
    ug_ref a = node->operands[0];
    ug_ref b = node->operands[1];
    SpvOp op = SpvOpVectorTimesScalar;
    if (ug_is_matrix(ug_type_of(e->graph, b)))
        op = ug_is_matrix(node->type) ? SpvOpMatrixTimesMatrix : SpvOpVectorTimesMatrix;
    else if (ug_is_matrix(ug_type_of(e->graph, a)))
        op = SpvOpMatrixTimesVector;
    bool swapped = ug_type_of(e->graph, a) == UG_FLOAT;
    uint32_t operands[2];
    operands[swapped] = use(e, a);
    operands[!swapped] = use(e, b);
    return compute(e, op, node->type, operands, 2);
}

/* GLSL 330 has no choice between vectors, so SPIRV-Cross spells one out for each component. */
static bool is_chosen_by_lane(const ug_node *node) {
    return node->op == UG_OP_WHERE && ug_rows(node->type) > 1;
}

static uint32_t use_lane(emitter *e, ug_ref ref, uint32_t lane) {
    const ug_node *node = ug_node_of(e->graph, ref);
    ug_ir_type scalar = ug_scalar_of(node->type);
    if (node->type == scalar)
        return use(e, ref);
    if (node->op == UG_OP_CONSTANT)
        return ug_module_constant(&e->module, scalar, node->value + lane, 0);
    return compute(e, SpvOpCompositeExtract, scalar, (uint32_t[]){use(e, ref), lane}, 2);
}

static uint32_t emit_choice(emitter *e, const ug_node *node) {
    uint32_t lanes[4] = {0};
    for (uint32_t lane = 0; lane < ug_rows(node->type); lane++) {
        uint32_t operands[3];
        for (uint32_t i = 0; i < 3; i++)
            operands[i] = use_lane(e, node->operands[i], lane);
        lanes[lane] = compute(e, SpvOpSelect, ug_scalar_of(node->type), operands, 3);
    }
    return compute(e, SpvOpCompositeConstruct, node->type, lanes, ug_rows(node->type));
}

static uint32_t emit_arithmetic(emitter *e, const ug_node *node) {
    if (is_chosen_by_lane(node))
        return emit_choice(e, node);
    ug_ir_type first = ug_type_of(e->graph, node->operands[0]);
    bool ints = ug_is_integer(first) && node->op != UG_OP_CONSTRUCT;
    if (node->op == UG_OP_PRODUCT ||
        (node->op == UG_OP_MUL && !ints && first != ug_type_of(e->graph, node->operands[1])))
        return emit_product(e, node);
    uint32_t operands[4];
    uint32_t count = node->count;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = ug_is_componentwise(node->op)
                          ? use_broadcast(e, node->operands[i], ug_rows(node->type))
                          : use(e, node->operands[i]);
    if (node->op == UG_OP_SATURATE) {
        operands[count++] = ug_module_constant(&e->module, node->type, &(double){0}, 0);
        operands[count++] = ug_module_constant(&e->module, node->type, &(double){1}, 0);
    }
    return compute(e, ug_opcode_on(node->op, ints ? first : UG_FLOAT), node->type, operands, count);
}

static uint32_t load_image(emitter *e, uint32_t texture) {
    uint32_t sampled = ug_load_texture(&e->interface, texture);
    return ug_module_compute(&e->module, SpvOpImage, ug_image_type(&e->interface, texture),
                             &sampled, 1);
}

static uint32_t emit_texture_size(emitter *e, const ug_node *node) {
    ug_module_require(&e->module, SpvCapabilityImageQuery);
    uint32_t image = load_image(e, node->immediate);
    uint32_t mip = ug_module_constant(&e->module, UG_INT, &(double){0}, 0);
    return compute(e, ug_opcodes[node->op][0], node->type, UG_WORDS(image, mip));
}

static uint32_t image_operands_of(ug_op op) {
    switch (op) {
    case UG_OP_SAMPLE_BIAS: return SpvImageOperandsBiasMask;
    case UG_OP_SAMPLE_GRAD: return SpvImageOperandsGradMask;
    case UG_OP_SAMPLE_LOD:
    case UG_OP_SAMPLE_COMPARE:
    case UG_OP_FETCH: return SpvImageOperandsLodMask;
    default: return 0;
    }
}

/* A comparison's lod is a constant 0. GLSL has none for a shadow array or a cube shadow, but for
 * that one SPIRV-Cross writes gradients of 0, which need no neighbours either. */
static uint32_t emit_sample(emitter *e, const ug_node *node) {
    uint32_t words[6];
    uint32_t count = 0;
    words[count++] = node->op == UG_OP_FETCH ? load_image(e, node->immediate)
                                             : ug_load_texture(&e->interface, node->immediate);
    uint32_t before_mask = 1U + (ug_compares(node->op) || node->op == UG_OP_GATHER);
    for (uint32_t i = 0; i < before_mask; i++)
        words[count++] = use(e, node->operands[i]);
    uint32_t mask =
        image_operands_of(node->op) | (ug_offset_of(node) ? SpvImageOperandsConstOffsetMask : 0U);
    if (mask)
        words[count++] = mask;
    if (node->op == UG_OP_SAMPLE_COMPARE)
        words[count++] = ug_module_constant(&e->module, UG_FLOAT, &(double){0}, 0);
    for (uint32_t i = before_mask; i < node->count; i++)
        words[count++] = use(e, node->operands[i]);
    return compute(e, ug_opcodes[node->op][0], node->type, words, count);
}

static uint32_t emit_value(emitter *e, const ug_node *node) {
    if (node->op == UG_OP_UNIFORM)
        return ug_load_uniform(&e->interface, node, use(e, node->operands[0]));
    if (node->op == UG_OP_TEXTURE_SIZE)
        return emit_texture_size(e, node);
    return ug_ops[node->op].rule == UG_RULE_SAMPLE ? emit_sample(e, node)
                                                   : emit_arithmetic(e, node);
}

static void store(emitter *e, uint32_t variable, uint32_t value) {
    ug_module_write(&e->module, UG_SECTION_CODE, SpvOpStore, UG_WORDS(variable, value));
}

static void attribute_ids(emitter *e, ug_ref ref) {
    while (e->node_of_id.count <= e->module.last_id)
        UG_PUSH(e->module.arena, &e->node_of_id, ref);
}

/* SPIRV-Cross declares a local for a copy, and does far less for one than for a variable. */
static uint32_t make_local(emitter *e, ug_ref ref, uint32_t value) {
    ug_module *module = &e->module;
    const char *name =
        ug_identifier(&e->identifiers, "l", ug_variable_name(&e->plan, e->interface.layout, ref));
    ug_ir_type type = ug_type_of(e->graph, ref);
    if (!has_variable(e, ref)) {
        uint32_t copy = compute(e, SpvOpCopyObject, type, &value, 1);
        ug_module_name(module, copy, name);
        return copy;
    }
    uint32_t variable = relax(
        e, ug_module_variable(module, SpvStorageClassFunction, ug_module_type(module, type), name));
    if (value)
        store(e, variable, value);
    return variable;
}

/* Returns the id of any value that it has. */
static uint32_t emit_statement(emitter *e, const ug_node *node) {
    uint32_t value =
        node->count && node->op != UG_OP_END_FOR ? use(e, node->operands[node->count - 1]) : 0;
    switch (node->op) {
    case UG_OP_ASSIGN: store(e, e->ids[node->operands[0]], value); break;
    case UG_OP_WHILE: ug_break_unless(&e->flow, value); break;
    case UG_OP_END_FOR: ug_end_loop(&e->flow, e->ids[node->operands[0]]); break;
    case UG_OP_IF: ug_begin_if(&e->flow, value); break;
    case UG_OP_ELSE: ug_begin_else(&e->flow); break;
    case UG_OP_END_IF: ug_end_if(&e->flow); break;
    case UG_OP_FOR: return ug_module_constant(&e->module, UG_INT, &(double){1}, 0);
    default: break;
    }
    return value;
}

static void emit_node(emitter *e, ug_ref ref) {
    const ug_node *node = ug_node_of(e->graph, ref);
    if (ug_is_spelled_in_place(node) || !e->plan.nodes[ref].uses)
        return;
    e->half = ug_is_half(e->graph, ref);
    uint32_t id = ug_is_statement(node) ? emit_statement(e, node) : emit_value(e, node);
    e->ids[ref] = e->plan.nodes[ref].in_variable ? make_local(e, ref, id) : id;
    if (node->op == UG_OP_FOR)
        ug_begin_loop(&e->flow, e->ids[ref], node->immediate);
    attribute_ids(e, ref);
}

static void emit_nodes(emitter *e) {
    attribute_ids(e, 0);
    for (ug_ref ref = 1; ref < ug_graph_size(e->graph); ref++)
        emit_node(e, ref);
}

static void begin_module(emitter *e, ug_arena *arena, const ug_layout *layout,
                         const ug_program *program, ug_stage stage) {
    const ug_plan plan = ug_plan_stage(arena, program, stage, is_chosen_by_lane);
    *e = (emitter){.module = {.arena = arena, .declared.arena = arena},
                   .interface = {.module = &e->module, .layout = layout, .program = program},
                   .plan = plan,
                   .graph = plan.graph,
                   .flow.module = &e->module,
                   .ids = UG_NEW(arena, uint32_t, ug_graph_size(plan.graph)),
                   .identifiers.arena = arena};
    ug_module *module = &e->module;
    e->extended_set = ug_module_id(module);
    e->function = ug_module_id(module);
    ug_module_require(module, SpvCapabilityShader);
    ug_module_write_text(module, UG_SECTION_PREAMBLE, SpvOpExtInstImport, &e->extended_set, 1,
                         "GLSL.std.450", NULL, 0);
    ug_module_write(module, UG_SECTION_PREAMBLE, SpvOpMemoryModel,
                    UG_WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    ug_module_name(module, e->function, "main");
    uint32_t nothing = ug_module_declare(module, SpvOpTypeVoid, 0, NULL, 0);
    uint32_t signature = ug_module_declare(module, SpvOpTypeFunction, 0, &nothing, 1);
    ug_module_write(module, UG_SECTION_LOCALS, SpvOpFunction,
                    UG_WORDS(nothing, e->function, SpvFunctionControlMaskNone, signature));
    uint32_t label = ug_module_id(module);
    ug_module_write(module, UG_SECTION_LOCALS, SpvOpLabel, &label, 1);
}

static ug_emitted end_module(emitter *e, SpvExecutionModel model) {
    ug_module *module = &e->module;
    const ug_interface *interface = &e->interface;
    ug_module_write(module, UG_SECTION_CODE, SpvOpReturn, NULL, 0);
    ug_module_write(module, UG_SECTION_CODE, SpvOpFunctionEnd, NULL, 0);
    ug_module_write_text(module, UG_SECTION_PREAMBLE, SpvOpEntryPoint, UG_WORDS(model, e->function),
                         "main", interface->located.items, interface->located.count);
    if (model == SpvExecutionModelFragment)
        ug_module_write(module, UG_SECTION_PREAMBLE, SpvOpExecutionMode,
                        UG_WORDS(e->function, SpvExecutionModeOriginUpperLeft));
    if (model == SpvExecutionModelFragment && interface->program->outputs[UG_OUTPUT_DEPTH])
        ug_module_write(module, UG_SECTION_PREAMBLE, SpvOpExecutionMode,
                        UG_WORDS(e->function, SpvExecutionModeDepthReplacing));
    attribute_ids(e, 0);
    ug_emitted emitted = {.spirv = ug_module_finish(module),
                          .graph = e->graph,
                          .id_count = e->node_of_id.count,
                          .node_of_id = e->node_of_id.items};
    for (uint32_t i = 0; i < UG_MOST_RESOURCES; i++) {
        emitted.blocks |= (uint32_t)(interface->blocks[i].id != 0) << i;
        emitted.textures |= (uint32_t)(interface->textures[i] != 0) << i;
        emitted.attributes |= (uint32_t)(interface->attributes[i] != 0) << i;
    }
    return emitted;
}

static ug_emitted emit_vertex(ug_arena *arena, const ug_layout *layout, const ug_program *program,
                              bool textured) {
    emitter e;
    begin_module(&e, arena, layout, program, UG_VERTEX);
    e.interface.buffers_are_textures = textured;
    ug_declare_varyings(&e.interface, SpvStorageClassOutput);
    emit_nodes(&e);
    uint32_t variable = ug_declare_position(&e.interface);
    store(&e, variable, use(&e, e.plan.outputs[UG_OUTPUT_POSITION]));
    for (uint32_t i = 0; i < program->varyings.count; i++)
        store(&e, e.interface.varyings[i], use(&e, e.plan.outputs[i + 1]));
    return end_module(&e, SpvExecutionModelVertex);
}

static ug_emitted emit_fragment(ug_arena *arena, const ug_layout *layout, const ug_program *program,
                                bool textured) {
    emitter e;
    begin_module(&e, arena, layout, program, UG_FRAGMENT);
    const ug_ref *outputs = e.plan.outputs;
    e.interface.buffers_are_textures = textured;
    ug_declare_varyings(&e.interface, SpvStorageClassInput);
    for (ug_ref ref = 1; ref < ug_graph_size(e.graph); ref++) {
        e.half = ug_node_of(e.graph, ref)->op == UG_OP_VARYING && ug_is_half(e.graph, ref);
        relax(&e, e.half ? e.interface.varyings[ug_node_of(e.graph, ref)->immediate] : 0);
    }
    emit_nodes(&e);
    /* It comes after every sample: derivatives are undefined once a neighbour is discarded. */
    if (outputs[UG_OUTPUT_DISCARD])
        ug_discard_if(&e.flow, use(&e, outputs[UG_OUTPUT_DISCARD]));
    for (uint32_t i = 0; i < UG_MOST_COLORS; i++) {
        ug_ref color = outputs[UG_OUTPUT_COLOR + i];
        uint32_t variable = color ? ug_declare_color(&e.interface, i) : 0;
        if (color)
            store(&e, variable, use(&e, color));
    }
    if (outputs[UG_OUTPUT_DEPTH]) {
        uint32_t variable = ug_declare_depth(&e.interface);
        store(&e, variable, use(&e, outputs[UG_OUTPUT_DEPTH]));
    }
    return end_module(&e, SpvExecutionModelFragment);
}

ug_emitted ug_emit_vertex(ug_arena *arena, const ug_layout *layout, const ug_program *program) {
    return emit_vertex(arena, layout, program, false);
}

ug_emitted ug_emit_fragment(ug_arena *arena, const ug_layout *layout, const ug_program *program) {
    return emit_fragment(arena, layout, program, false);
}

ug_bytes ug_emit_textured(ug_arena *arena, const ug_layout *layout, const ug_program *program,
                          ug_stage stage) {
    return (stage == UG_VERTEX ? emit_vertex : emit_fragment)(arena, layout, program, true).spirv;
}
