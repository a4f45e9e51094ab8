#include "compiler/ir/verify.h"

#include <math.h>
#include <stdlib.h>

#include "compiler/ir/textures.h"

#ifdef NDEBUG
enum { ALWAYS = false };
#else
enum { ALWAYS = true };
#endif

static ug_ir_type operand_type(const ug_graph *graph, const ug_node *node, uint32_t index) {
    return ug_type_of(graph, node->operands[index]);
}

static bool rule_takes(ug_rule rule, ug_ir_type scalar) {
    switch (rule) {
    case UG_RULE_NUMBERS:
    case UG_RULE_COMPARE: return scalar != UG_BOOL;
    case UG_RULE_INTEGERS:
    case UG_RULE_TO_FLOAT: return ug_is_integer(scalar);
    case UG_RULE_UINTS: return scalar == UG_UINT;
    case UG_RULE_BOOLS:
    case UG_RULE_REDUCE: return scalar == UG_BOOL;
    case UG_RULE_CHOOSE: return true;
    case UG_RULE_TO_INT: return scalar == UG_FLOAT || scalar == UG_UINT;
    case UG_RULE_TO_UINT: return scalar == UG_FLOAT || scalar == UG_INT;
    default: return scalar == UG_FLOAT;
    }
}

static const char *check_arithmetic(const ug_graph *graph, const ug_node *node) {
    ug_rule rule = ug_ops[node->op].rule;
    ug_ir_type last = operand_type(graph, node, node->count - 1);
    if (!rule_takes(rule, ug_scalar_of(last)))
        return "it does not take that kind of scalar";
    uint32_t rows = ug_is_componentwise(node->op) ? ug_rows(node->type) : ug_rows(last);
    for (uint32_t i = 0; i < node->count; i++) {
        ug_ir_type type = operand_type(graph, node, i);
        if (ug_scalar_of(type) != (rule == UG_RULE_CHOOSE && !i ? UG_BOOL : ug_scalar_of(last)))
            return "its operands are of different scalars";
        if (ug_is_matrix(type) && rule != UG_RULE_MATRIX)
            return "it does not take a matrix";
        if (ug_rows(type) != rows && !(ug_rows(type) == 1 && ug_is_componentwise(node->op)))
            return "its operands are of different sizes";
    }
    return node->type == ug_result_type(graph, node->op, node->operands)
               ? NULL
               : "its type does not follow from its operands";
}

static const char *check_shape(const ug_graph *graph, const ug_node *node) {
    uint32_t components = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        ug_ir_type type = operand_type(graph, node, i);
        if (ug_scalar_of(type) != ug_scalar_of(node->type) ||
            ug_is_matrix(type) != (node->op == UG_OP_COLUMN))
            return "it moves components of another type";
        components += ug_components(type);
    }
    if (node->op == UG_OP_CONSTRUCT)
        return components == ug_components(node->type) ? NULL : "its parts do not fill it";
    for (uint32_t i = 0; node->op == UG_OP_SWIZZLE && i < ug_rows(node->type); i++)
        if (ug_lane(node->immediate, i) >= components)
            return "it reads a component that is not there";
    return node->op == UG_OP_COLUMN && (node->immediate + 1) * ug_rows(node->type) > components
               ? "it reads a column that is not there"
               : NULL;
}

static const char *check_constant(const ug_node *node) {
    for (uint32_t i = 0; i < ug_components(node->type); i++) {
        double value = node->value[i];
        if (ug_scalar_of(node->type) == UG_BOOL && value != 0 && value != 1)
            return "it is a bool other than 0 and 1";
        if (ug_is_integer(node->type) &&
            (value != trunc(value) || !ug_integer_holds(node->type, value)))
            return "it is no integer of its type";
    }
    return NULL;
}

static const char *check_control(const ug_graph *graph, const ug_node *node) {
    ug_op last = node->count ? ug_node_of(graph, node->operands[node->count - 1])->op : node->op;
    switch (node->op) {
    case UG_OP_PAIR:
        if (node->count < 2 || (node->count > 2 && last != UG_OP_PAIR))
            return "it is no part of a list of pairs";
        return operand_type(graph, node, 0) == node->type &&
                       operand_type(graph, node, 1) == node->type
                   ? NULL
                   : "its two values are of different types";
    case UG_OP_LOOP:
    case UG_OP_BRANCH:
        return last == UG_OP_PAIR && operand_type(graph, node, node->count - 2) == UG_BOOL
                   ? NULL
                   : "it lacks a test or slots";
    case UG_OP_RESULT:
        return last == UG_OP_LOOP || last == UG_OP_BRANCH ? NULL : "it is of no loop or branch";
    default: return NULL;
    }
}

static const char *check_node(const ug_graph *graph, ug_ref ref) {
    const ug_node *node = ug_node_of(graph, ref);
    const ug_op_info *info = &ug_ops[node->op];
    bool has_offset = info->rule == UG_RULE_SAMPLE && ug_offset_of(node);
    if (info->operand_count && node->count != info->operand_count + has_offset)
        return "it has the wrong number of operands";
    for (uint32_t i = 0; i < node->count; i++) {
        if (!node->operands[i] || node->operands[i] >= ref)
            return "an operand does not come before it";
        if (info->rule == UG_RULE_MARKER && operand_type(graph, node, i) != node->type)
            return "it stands for a value of another type";
    }
    if (has_offset && !ug_is_constant(graph, ug_offset_of(node)))
        return "its offset is not a constant";
    if (info->rule == UG_RULE_CONTROL)
        return check_control(graph, node);
    if (info->rule <= UG_RULE_SHAPE)
        return (info->rule == UG_RULE_SHAPE ? check_shape : check_arithmetic)(graph, node);
    if ((node->op == UG_OP_UNIFORM || node->op == UG_OP_PARAMETER) && node->count &&
        operand_type(graph, node, 0) != UG_INT)
        return "its index is not an int";
    return node->op == UG_OP_CONSTANT ? check_constant(node) : NULL;
}

const char *ug_find_broken_rule(const ug_graph *graph, ug_ref *culprit) {
    for (*culprit = 1; *culprit < ug_graph_size(graph); ++*culprit) {
        const char *broken = check_node(graph, *culprit);
        if (broken)
            return broken;
    }
    return NULL;
}

bool ug_is_verifying(void) {
    return ALWAYS || getenv("UNDERGLOW_VERIFY");
}

bool ug_verify(const ug_graph *graph, const char *pass, ug_diagnostics *diagnostics) {
    ug_ref culprit = 0;
    const char *broken = ug_is_verifying() ? ug_find_broken_rule(graph, &culprit) : NULL;
    return !broken || ug_report(diagnostics, UG_ERROR, ug_origin_of(graph, culprit)->where,
                                "a fault in Underglow: the pass '%s' left a broken '%s': %s", pass,
                                ug_ops[ug_node_of(graph, culprit)->op].name, broken);
}
