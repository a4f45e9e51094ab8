/* Every operation of the IR. */
#ifndef UG_OPS_H
#define UG_OPS_H

#include <stdbool.h>
#include <stdint.h>

/* How the operands' types give the result's. Componentwise operations broadcast scalars. */
typedef enum ug_rule {
    UG_RULE_NUMBERS, /* Ints if all are, else floats. */
    UG_RULE_FLOATS,
    UG_RULE_COMPARE, /* Numbers to bools. */
    UG_RULE_BOOLS,
    UG_RULE_CHOOSE, /* A bool, then two of any scalar. */
    UG_RULE_TO_FLOAT,
    UG_RULE_TO_INT,
    UG_RULE_DERIVATIVE, /* Floats, from neighbouring pixels. The last componentwise rule. */
    UG_RULE_VECTORS,    /* Float vectors of one size, to another. */
    UG_RULE_MEASURE,    /* The same, to a float. */
    UG_RULE_REDUCE,     /* Bools to a bool. */
    UG_RULE_MATRIX,
    UG_RULE_SHAPE,  /* Moves components. The node states its type, as do all that follow. */
    UG_RULE_SOURCE, /* Reads from outside the graph. */
    UG_RULE_SAMPLE, /* Reads the texture that the immediate names. */
    UG_RULE_MARKER, /* Stands for one of its operands. Passes remove it. */
} ug_rule;

/* clang-format off */

/* Enumerator, name, operands, rule, SPIR-V on floats or bools, SPIR-V on ints, and the arithmetic
 * of one component from the operands' a, b and c. Ints and bools are held as reals. */
#define UG_COMPONENT_OPS(X) \
    X(ADD,         "add",         2, NUMBERS,  CORE(FAdd),        CORE(IAdd),    a + b) \
    X(SUB,         "subtract",    2, NUMBERS,  CORE(FSub),        CORE(ISub),    a - b) \
    X(MUL,         "multiply",    2, NUMBERS,  CORE(FMul),        CORE(IMul),    a * b) \
    X(DIV,         "divide",      2, FLOATS,   CORE(FDiv),        0,             a / b) \
    X(MOD,         "mod",         2, FLOATS,   CORE(FMod),        0,             a - b * floor(a / b)) \
    X(MINUS,       "minus",       1, NUMBERS,  CORE(FNegate),     CORE(SNegate), -a) \
    X(ABS,         "abs",         1, NUMBERS,  GLSL(FAbs),        GLSL(SAbs),    fabs(a)) \
    X(SIGN,        "sign",        1, NUMBERS,  GLSL(FSign),       GLSL(SSign),   (a > 0) - (a < 0)) \
    X(MIN,         "min",         2, NUMBERS,  GLSL(FMin),        GLSL(SMin),    b < a ? b : a) \
    X(MAX,         "max",         2, NUMBERS,  GLSL(FMax),        GLSL(SMax),    a < b ? b : a) \
    X(CLAMP,       "clamp",       3, NUMBERS,  GLSL(FClamp),      GLSL(SClamp),  (a < b ? b : a) < c ? (a < b ? b : a) : c) \
    X(SATURATE,    "saturate",    1, FLOATS,   GLSL(FClamp),      0,             UG_SATURATE(a)) \
    X(FLOOR,       "floor",       1, FLOATS,   GLSL(Floor),       0,             floor(a)) \
    X(CEIL,        "ceil",        1, FLOATS,   GLSL(Ceil),        0,             ceil(a)) \
    X(ROUND,       "round",       1, FLOATS,   GLSL(RoundEven),   0,             rint(a)) \
    X(TRUNC,       "trunc",       1, FLOATS,   GLSL(Trunc),       0,             trunc(a)) \
    X(FRACT,       "fract",       1, FLOATS,   GLSL(Fract),       0,             a - floor(a)) \
    X(SQRT,        "sqrt",        1, FLOATS,   GLSL(Sqrt),        0,             sqrt(a)) \
    X(INVERSESQRT, "inversesqrt", 1, FLOATS,   GLSL(InverseSqrt), 0,             1 / sqrt(a)) \
    X(POW,         "pow",         2, FLOATS,   GLSL(Pow),         0,             pow(a, b)) \
    X(EXP,         "exp",         1, FLOATS,   GLSL(Exp),         0,             exp(a)) \
    X(EXP2,        "exp2",        1, FLOATS,   GLSL(Exp2),        0,             exp2(a)) \
    X(LOG,         "log",         1, FLOATS,   GLSL(Log),         0,             log(a)) \
    X(LOG2,        "log2",        1, FLOATS,   GLSL(Log2),        0,             log2(a)) \
    X(SIN,         "sin",         1, FLOATS,   GLSL(Sin),         0,             sin(a)) \
    X(COS,         "cos",         1, FLOATS,   GLSL(Cos),         0,             cos(a)) \
    X(TAN,         "tan",         1, FLOATS,   GLSL(Tan),         0,             tan(a)) \
    X(ASIN,        "asin",        1, FLOATS,   GLSL(Asin),        0,             asin(a)) \
    X(ACOS,        "acos",        1, FLOATS,   GLSL(Acos),        0,             acos(a)) \
    X(ATAN,        "atan",        1, FLOATS,   GLSL(Atan),        0,             atan(a)) \
    X(ATAN2,       "atan2",       2, FLOATS,   GLSL(Atan2),       0,             atan2(a, b)) \
    X(SINH,        "sinh",        1, FLOATS,   GLSL(Sinh),        0,             sinh(a)) \
    X(COSH,        "cosh",        1, FLOATS,   GLSL(Cosh),        0,             cosh(a)) \
    X(TANH,        "tanh",        1, FLOATS,   GLSL(Tanh),        0,             tanh(a)) \
    X(MIX,         "mix",         3, FLOATS,   GLSL(FMix),        0,             a * (1 - c) + b * c) \
    X(STEP,        "step",        2, FLOATS,   GLSL(Step),        0,             b >= a) \
    X(SMOOTHSTEP,  "smoothstep",  3, FLOATS,   GLSL(SmoothStep),  0,             UG_HERMITE(UG_SATURATE((c - a) / (b - a)))) \
    X(LESS,        "less",        2, COMPARE,  CORE(FOrdLessThan),      CORE(SLessThan),      a < b) \
    X(LESS_EQUAL,  "less_equal",  2, COMPARE,  CORE(FOrdLessThanEqual), CORE(SLessThanEqual), a <= b) \
    X(EQUAL,       "equal",       2, COMPARE,  CORE(FOrdEqual),         CORE(IEqual),         a == b) \
    X(NOT_EQUAL,   "not_equal",   2, COMPARE,  CORE(FUnordNotEqual),    CORE(INotEqual),      a != b) \
    X(AND,         "and",         2, BOOLS,    CORE(LogicalAnd),  0,             a * b) \
    X(OR,          "or",          2, BOOLS,    CORE(LogicalOr),   0,             a + b > 0) \
    X(NOT,         "negate",      1, BOOLS,    CORE(LogicalNot),  0,             1 - a) \
    X(WHERE,       "where",       3, CHOOSE,   CORE(Select),      0,             a != 0 ? b : c) \
    X(TO_FLOAT,    "to_float",    1, TO_FLOAT, 0,                 CORE(ConvertSToF), a) \
    X(TO_INT,      "to_int",      1, TO_INT,   CORE(ConvertFToS), 0,             trunc(a))

/* The same columns but the last: arithmetic.h spells these out. 0 operands may mean any number. */
#define UG_OTHER_OPS(X) \
    X(DDX,          "dFdx",         1, DERIVATIVE, CORE(DPdx),       0, 0) \
    X(DDY,          "dFdy",         1, DERIVATIVE, CORE(DPdy),       0, 0) /* Towards greater frag_coord.y. */ \
    X(FWIDTH,       "fwidth",       1, DERIVATIVE, CORE(Fwidth),     0, 0) \
    X(CROSS,        "cross",        2, VECTORS,    GLSL(Cross),      0, 0) \
    X(NORMALIZE,    "normalize",    1, VECTORS,    GLSL(Normalize),  0, 0) \
    X(DOT,          "dot",          2, MEASURE,    CORE(Dot),        0, 0) \
    X(LENGTH,       "length",       1, MEASURE,    GLSL(Length),     0, 0) \
    X(ALL,          "all",          1, REDUCE,     CORE(All),        0, 0) \
    X(ANY,          "any",          1, REDUCE,     CORE(Any),        0, 0) \
    X(PRODUCT,      "product",      2, MATRIX,     0,                0, 0) /* Of a matrix and a matrix or vector. */ \
    X(TRANSPOSE,    "transpose",    1, MATRIX,     CORE(Transpose),  0, 0) \
    X(COLUMN,       "column",       1, SHAPE,      0,                0, 0) /* The immediate is its index. */ \
    X(SWIZZLE,      "swizzle",      1, SHAPE,      0,                0, 0) /* Two bits a lane. Also of a scalar. */ \
    X(CONSTRUCT,    "construct",    0, SHAPE,      CORE(CompositeConstruct), 0, 0) /* A vector's parts, a matrix's columns. */ \
    X(CONSTANT,     "constant",     0, SOURCE,     0, 0, 0) \
    X(PARAMETER,    "parameter",    0, SOURCE,     0, 0, 0) /* Becomes a uniform or an attribute. */ \
    X(UNIFORM,      "uniform",      0, SOURCE,     0, 0, 0) /* An array's element has its index for an operand. */ \
    X(ATTRIBUTE,    "attribute",    0, SOURCE,     0, 0, 0) \
    X(VARYING,      "varying",      0, SOURCE,     0, 0, 0) \
    X(FRAG_COORD,   "frag_coord",   0, SOURCE,     0, 0, 0) /* A vec4 whose x and y are in pixels. */ \
    X(FRONT_FACING, "front_facing", 0, SOURCE,     0, 0, 0) \
    X(RAMP,         "ramp",         2, SOURCE,     0, 0, 0) /* Along a strip, and across it. Becomes a sample. */ \
    X(SAMPLE,       "sample",       1, SAMPLE,     CORE(ImageSampleImplicitLod),     0, 0) \
    X(SAMPLE_BIAS,  "sample_bias",  2, SAMPLE,     CORE(ImageSampleImplicitLod),     0, 0) \
    X(SAMPLE_LOD,   "sample_lod",   2, SAMPLE,     CORE(ImageSampleExplicitLod),     0, 0) \
    X(SAMPLE_GRAD,  "sample_grad",  3, SAMPLE,     CORE(ImageSampleExplicitLod),     0, 0) \
    X(SAMPLE_COMPARE, "sample_compare", 2, SAMPLE, CORE(ImageSampleDrefExplicitLod), 0, 0) /* On mip 0. */ \
    X(TEXTURE_SIZE, "texture_size", 0, SAMPLE,     CORE(ImageQuerySizeLod),          0, 0) /* Of mip 0, as ints. */ \
    X(TERM,         "term",         0, MARKER,     0, 0, 0) /* An operand for each form. */ \
    X(BY_TIER,      "by_tier",      0, MARKER,     0, 0, 0) /* An operand for each tier. */ \
    X(INPUT,        "input",        1, MARKER,     0, 0, 0) /* A named input, which a material may bind anew. */ \
    X(GAMEPLAY,     "gameplay",     1, MARKER,     0, 0, 0) \
    X(PER_VERTEX,   "per_vertex",   1, MARKER,     0, 0, 0)

/* clang-format on */

#define UG_OPS(X) UG_COMPONENT_OPS(X) UG_OTHER_OPS(X)

#define UG_OP_ENUMERATOR(id, ...) UG_OP_##id,
typedef enum ug_op { UG_OPS(UG_OP_ENUMERATOR) UG_OP_COUNT } ug_op;

typedef struct ug_op_info {
    const char *name;
    uint32_t operand_count;
    ug_rule rule;
} ug_op_info;

extern const ug_op_info ug_ops[UG_OP_COUNT];

static inline bool ug_is_componentwise(ug_op op) {
    return ug_ops[op].rule <= UG_RULE_DERIVATIVE;
}

/* Its result depends on its operands' values alone. */
static inline bool ug_is_arithmetic(ug_op op) {
    return ug_ops[op].rule <= UG_RULE_SHAPE && ug_ops[op].rule != UG_RULE_DERIVATIVE;
}

/* Which component of its operand a swizzle puts in `lane`. */
static inline uint32_t ug_lane(uint32_t swizzle, uint32_t lane) {
    return swizzle >> (2 * lane) & 3;
}

#endif
