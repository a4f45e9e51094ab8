/* A 16-bit result gets a new id. Its old one becomes a conversion back, if anything still reads it,
 * so no other instruction has to change. */
#include "backends/half.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "backends/copy.h"
#include "backends/ids.h"

/* No instruction becomes more than this many times as long, and the types take this many words. */
enum { MOST_GROWTH = 6, TYPE_WORDS = 32 };

typedef struct value {
    bool relaxed, read_in_full;
    uint32_t half; /* Its 16-bit id, which for a variable is its own. */
} value;

typedef struct narrower {
    ug_spirv_copy out;
    const ug_spirv_id *ids;
    value *of;
    uint32_t types[5], pointers[5]; /* 16-bit, by the number of components. */
} narrower;

/* Of a 32-bit float, a vector of them, or a pointer to either. Else 0. */
static uint32_t count_floats(const narrower *n, uint32_t type) {
    const uint32_t *words = n->ids[type].words;
    if (ug_opcode(words) == SpvOpTypePointer)
        return count_floats(n, words[3]);
    if (ug_opcode(words) == SpvOpTypeVector)
        return count_floats(n, words[2]) * words[3];
    return ug_opcode(words) == SpvOpTypeFloat && words[2] == 32;
}

static uint32_t type_of(const narrower *n, uint32_t id) {
    uint32_t type = 0;
    if (n->ids[id].words)
        ug_result_of(n->ids[id].words, &type);
    return type;
}

static bool is_plain_function(const narrower *n, const uint32_t *at) {
    static const uint32_t others[] = {GLSLstd450Modf, GLSLstd450Frexp, GLSLstd450Ldexp,
                                      GLSLstd450Refract, GLSLstd450Determinant};
    bool is = strcmp((const char *)&n->ids[at[3]].words[2], "GLSL.std.450") == 0 &&
              (at[4] < GLSLstd450PackSnorm4x8 ||
               (at[4] >= GLSLstd450Length && at[4] <= GLSLstd450Reflect));
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        is = is && at[4] != others[i];
    return is;
}

/* Where the operands of a relaxed instruction start and end. Both are 0 if it stays 32-bit. */
typedef struct span {
    uint32_t first, end;
} span;

static span find_operands(const narrower *n, const uint32_t *at) {
    span all = {3, ug_word_count(at)};
    switch (ug_opcode(at)) {
    case SpvOpExtInst: return is_plain_function(n, at) ? (span){5, all.end} : (span){0};
    case SpvOpLoad:
    case SpvOpCompositeExtract: return n->of[at[3]].half ? (span){3, 4} : (span){0};
    case SpvOpVectorShuffle: return n->of[at[3]].half ? (span){3, 5} : (span){0};
    case SpvOpCopyObject:
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpVectorTimesScalar:
    case SpvOpDot:
    case SpvOpSelect:
    case SpvOpCompositeConstruct: return all;
    default: return (span){0};
    }
}

/* A local that is only ever loaded and stored whole. A load of one is 16-bit, relaxed or not. */
static void choose_variables(narrower *n, ug_spirv spirv) {
    bool in_code = false;
    UG_EACH_INSTRUCTION(at, spirv) {
        SpvOp op = ug_opcode(at);
        in_code |= op == SpvOpFunction;
        if (op == SpvOpDecorate && at[2] == SpvDecorationRelaxedPrecision)
            n->of[at[1]].relaxed = true;
        if (op == SpvOpVariable && in_code && n->of[at[2]].relaxed && count_floats(n, at[1]) &&
            ug_word_count(at) == 4)
            n->of[at[2]].half = at[2];
        if (op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpCopyObject)
            n->of[at[3]].half = 0;
        for (uint32_t i = 1;
             (op == SpvOpExtInst || op == SpvOpFunctionCall || op == SpvOpCopyMemory) &&
             i < ug_word_count(at);
             i++)
            if (at[i] < spirv.words[UG_SPIRV_BOUND])
                n->of[at[i]].half = 0;
    }
}

/* Any word of an instruction that stays may be an id, which at worst keeps a needless conversion.
 */
static void choose_values(narrower *n, ug_spirv spirv) {
    bool in_code = false;
    UG_EACH_INSTRUCTION(at, spirv) {
        SpvOp op = ug_opcode(at);
        in_code |= op == SpvOpFunction;
        if (!in_code || op == SpvOpVariable || (op == SpvOpStore && n->of[at[1]].half))
            continue;
        if (find_operands(n, at).end && count_floats(n, at[1]) &&
            (n->of[at[2]].relaxed || op == SpvOpLoad)) {
            n->of[at[2]].half = ug_new_id(&n->out);
            continue;
        }
        for (uint32_t i = 1; i < ug_word_count(at); i++)
            if (at[i] < spirv.words[UG_SPIRV_BOUND])
                n->of[at[i]].read_in_full = true;
    }
}

static void declare_types(narrower *n) {
    for (uint32_t count = 1; count <= 4; count++) {
        uint32_t type = n->types[count] = ug_new_id(&n->out);
        if (count == 1)
            ug_put(&n->out, SpvOpTypeFloat, (uint32_t[]){type, 16}, 2);
        else
            ug_put(&n->out, SpvOpTypeVector, (uint32_t[]){type, n->types[1], count}, 3);
        n->pointers[count] = ug_new_id(&n->out);
        ug_put(&n->out, SpvOpTypePointer,
               (uint32_t[]){n->pointers[count], SpvStorageClassFunction, type}, 3);
    }
}

static uint32_t as_half(narrower *n, uint32_t id) {
    uint32_t count = count_floats(n, type_of(n, id));
    if (n->of[id].half || !count)
        return count ? n->of[id].half : id;
    uint32_t converted = ug_new_id(&n->out);
    ug_put(&n->out, SpvOpFConvert, (uint32_t[]){n->types[count], converted, id}, 3);
    return converted;
}

static void put_in_halves(narrower *n, const uint32_t *at) {
    enum { LONGEST = 9 }; /* A shuffle of four components. */
    uint32_t words[LONGEST];
    uint32_t count = ug_word_count(at) < LONGEST ? ug_word_count(at) : LONGEST;
    memcpy(words, at, count * sizeof *words);
    const value *own = &n->of[at[2]];
    const span operands = find_operands(n, at);
    for (uint32_t i = operands.first; i < operands.end; i++)
        words[i] = as_half(n, at[i]);
    words[1] = (own->half == at[2] ? n->pointers : n->types)[count_floats(n, at[1])];
    words[2] = own->half;
    ug_put(&n->out, ug_opcode(at), words + 1, count - 1);
    if (own->read_in_full && own->half != at[2])
        ug_put(&n->out, SpvOpFConvert, (uint32_t[]){at[1], at[2], own->half}, 3);
}

static void copy_module(narrower *n, ug_spirv spirv) {
    UG_EACH_INSTRUCTION(at, spirv) {
        SpvOp op = ug_opcode(at);
        if (op == SpvOpFunction && !n->types[1])
            declare_types(n);
        if (n->of[ug_result_of(at, NULL)].half)
            put_in_halves(n, at);
        else if (op == SpvOpStore && n->of[at[1]].half)
            ug_put(&n->out, op, (uint32_t[]){at[1], as_half(n, at[2])}, 2);
        else if (op != SpvOpDecorate || at[2] != SpvDecorationRelaxedPrecision)
            ug_put(&n->out, op, at + 1, ug_word_count(at) - 1);
        if (op == SpvOpName && n->of[at[1]].half)
            n->out.words[n->out.count - ug_word_count(at) + 1] = n->of[at[1]].half;
    }
}

ug_spirv ug_use_halves(ug_spirv spirv) {
    void *table = calloc(ug_ids_size(spirv), 1);
    narrower n = {ug_begin_copy(spirv, spirv.count * MOST_GROWTH + TYPE_WORDS),
                  .of = calloc(spirv.words[UG_SPIRV_BOUND], sizeof *n.of)};
    bool has_memory = table && n.out.words && n.of;
    if (has_memory) {
        n.ids = ug_index_ids(spirv, table);
        choose_variables(&n, spirv);
        choose_values(&n, spirv);
        copy_module(&n, spirv);
    }
    free(table);
    free(n.of);
    return ug_end_copy(n.out, has_memory);
}
