/* A graph becomes a list of steps over registers. What is the same for a whole draw is kept as
 * single floats, and spread over the lanes just before its first use. A register is taken again
 * after its value's last use, so that a long graph still runs in the nearest cache. In a loop or a
 * branch, a mask says which lanes are still taking part. */
#include "compiler/eval/kernel.h"

#include <string.h>

#include "compiler/eval/sample.h"
#include "compiler/ir/schedule.h"
#include "compiler/ir/textures.h"
#include "compiler/support/cube.h"

typedef float real;
enum { LANES = UG_LANES };

static uint32_t word_in(real bits) {
    uint32_t word;
    memcpy(&word, &bits, sizeof word);
    return word;
}

static real holding(uint32_t word, ug_ir_type type) {
    (void)type;
    real bits;
    memcpy(&bits, &word, sizeof bits);
    return bits;
}

#include "compiler/ir/arithmetic.h"

/* A value's first float among the registers. */
typedef struct place {
    size_t at;
    ug_ir_type type;
} place;

typedef struct step {
    ug_node node;
    const float *per_draw; /* Then the step only spreads this. */
    const place *in;
    size_t out;
    bool helpers_matter, half;
    uint32_t skip_to; /* Of a statement: the step that follows when no lane takes part, or a loop's
                         first. */
} step;

struct ug_kernel {
    ug_bindings bindings;
    step *steps;
    uint32_t step_count;
    size_t size;
    size_t *outputs;
    bool has_regions;
};

static const size_t NOWHERE = SIZE_MAX;

float ug_hold(double number, ug_ir_type type) {
    return ug_is_integer(type) ? holding((uint32_t)(int64_t)number, type) : (float)number;
}

/* ---- Operations that arithmetic.h leaves out ------------------------------------------------- */

static void spread(const float *values, ug_ir_type type, float *restrict out) {
    for (uint32_t i = 0; i < ug_components(type); i++)
        for (size_t lane = 0; lane < LANES; lane++)
            out[(size_t)i * LANES + lane] = values[i];
}

/* An index outside the array reads its nearest element. */
static void read_uniform(const ug_bindings *bindings, const ug_node *node, int64_t index,
                         float *out, size_t stride) {
    uint32_t block = UG_UNIFORM_BLOCK(node->immediate);
    const ug_member *member =
        &bindings->layout->blocks.items[block].members[UG_UNIFORM_MEMBER(node->immediate)];
    size_t element = index <= 0 ? 0 : index < member->count ? (size_t)index : member->count - 1;
    const char *bytes =
        (const char *)bindings->blocks[block] + member->offset + element * member->stride;
    uint32_t rows = ug_rows(node->type);
    for (size_t i = 0; i < ug_components(node->type); i++) {
        float word;
        memcpy(&word, bytes + i / rows * 16 + i % rows * 4, sizeof word);
        out[i * stride] = ug_scalar_of(node->type) == UG_BOOL ? (float)(word_in(word) != 0) : word;
    }
}

/* Fine derivatives: each row and each column of a quad has its own. */
static void differentiate(ug_op op, operand of, float *restrict out) {
    for (size_t quad = 0; quad < (size_t)ug_components(of.type) * LANES; quad += 4) {
        const float *in = of.values + quad;
        for (size_t i = 0; i < 4; i++) {
            float dx = in[i | 1] - in[i & 2];
            float dy = in[i | 2] - in[i & 1];
            out[quad + i] = op == UG_OP_DDX ? dx : op == UG_OP_DDY ? dy : fabsf(dx) + fabsf(dy);
        }
    }
}

static inline void read_lane(operand of, size_t lane, float vector[4]) {
    uint32_t rows = ug_rows(of.type);
    for (size_t i = 0; i < 4; i++)
        vector[i] = i < rows ? of.values[i * LANES + lane] : 0;
}

static void find_levels(const ug_texels *texels, ug_op op, const operand *in, float *levels) {
    if (op == UG_OP_SAMPLE_LOD) {
        memcpy(levels, in[1].values, LANES * sizeof *levels);
        return;
    }
    size_t sharing = op == UG_OP_SAMPLE_GRAD ? 1 : 4;
    for (size_t lane = 0; lane < LANES; lane += sharing) {
        float at[4];
        float change[2][4];
        read_lane(in[0], lane, at);
        for (size_t axis = 0; axis < 2; axis++) {
            if (op == UG_OP_SAMPLE_GRAD) {
                read_lane(in[1 + axis], lane, change[axis]);
                continue;
            }
            read_lane(in[0], lane + 1 + axis, change[axis]);
            for (size_t i = 0; i < 3; i++)
                change[axis][i] -= at[i];
        }
        float level = ug_level_of_detail(texels, at, change[0], change[1]);
        for (size_t i = lane; i < lane + sharing; i++)
            levels[i] = level + (op == UG_OP_SAMPLE_BIAS ? in[1].values[i] : 0);
    }
}

static void read_ints(operand of, size_t lane, int32_t ints[3]) {
    float words[4];
    read_lane(of, lane, words);
    memcpy(ints, words, 3 * sizeof *ints);
}

static void sample_lane(const ug_sampler *sampler, ug_op op, const operand *in, size_t lane,
                        float level, float color[4]) {
    float at[4];
    read_lane(in[0], lane, at);
    float second = in[1].values[lane];
    int32_t texel[3];
    switch (op) {
    case UG_OP_SAMPLE_COMPARE: color[0] = ug_sample_compare(sampler, at, second); break;
    case UG_OP_GATHER: ug_gather(sampler, at, word_in(second), color); break;
    case UG_OP_GATHER_COMPARE: ug_gather_compare(sampler, at, second, color); break;
    case UG_OP_FETCH:
        read_ints(in[0], lane, texel);
        ug_fetch_texel(sampler->texels, texel, (int32_t)word_in(second), color);
        break;
    default: ug_sample(sampler, at, level, color);
    }
}

static void sample(const ug_bindings *bindings, const ug_node *node, const operand *in,
                   uint64_t wanted, float *restrict out) {
    const ug_texture *texture = &bindings->layout->textures.items[node->immediate].texture;
    ug_sampler sampler = {bindings->textures[node->immediate], texture->wrap,
                          .filter = texture->filter};
    if (ug_offset_of(node))
        read_ints(in[node->count - 1], 0, sampler.offset);
    float levels[LANES] = {0};
    if (node->op <= UG_OP_SAMPLE_GRAD && sampler.texels->mip_count > 1)
        find_levels(sampler.texels, node->op, in, levels);
    float bias = node->op == UG_OP_SAMPLE_LOD ? 0 : bindings->mip_bias;
    size_t components = ug_components(node->type);
    memset(out, 0, components * sizeof(float[LANES]));
    for (size_t lane = 0; lane < LANES; lane++) {
        if (!(wanted >> lane & 1))
            continue;
        float color[4] = {0};
        sample_lane(&sampler, node->op, in, lane, levels[lane] + bias, color);
        for (size_t c = 0; c < components; c++)
            out[c * LANES + lane] = color[c];
    }
}

/* ---- Running --------------------------------------------------------------------------------- */

static void run_node(const ug_bindings *bindings, const ug_node *node, const operand *in,
                     uint64_t wanted, float *restrict out) {
    switch (ug_ops[node->op].rule) {
    case UG_RULE_DERIVATIVE: differentiate(node->op, in[0], out); break;
    case UG_RULE_SAMPLE: sample(bindings, node, in, wanted, out); break;
    case UG_RULE_MARKER:
        memcpy(out, in[0].values, ug_components(node->type) * sizeof(float[LANES]));
        break;
    case UG_RULE_SOURCE:
        for (size_t lane = 0; lane < LANES; lane++)
            read_uniform(bindings, node, ug_integer_of(word_in(in[0].values[lane]), UG_INT),
                         out + lane, LANES);
        break;
    default: compute(node, in, out);
    }
}

/* Those that a node lacks can still be read. */
static void clear_operands(operand *in, const float *registers) {
    for (size_t i = 0; i < UG_MOST_OPERANDS; i++)
        in[i] = (operand){registers, UG_FLOAT};
}

/* The lanes that run each open region, outermost first. */
typedef struct masks {
    uint64_t active;
    struct {
        uint64_t before, taken;
    } open[UG_DEEPEST_BRANCH + UG_DEEPEST_LOOP + 1];
    uint32_t depth;
} masks;

static uint64_t true_lanes(operand of) {
    uint64_t lanes = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        lanes |= (uint64_t)(of.values[lane] != 0) << lane;
    return lanes;
}

static void count_trip(float *counter, uint32_t trip) {
    spread(&(float){ug_hold(trip, UG_INT)}, UG_INT, counter);
}

/* Returns whether to go on at `skip_to`. */
static bool run_statement(const ug_kernel *kernel, const step *now, const operand *in,
                          float *registers, masks *lanes) {
    float *first = registers + (now->in && now->node.count ? now->in[0].at : 0);
    switch (now->node.op) {
    case UG_OP_ASSIGN:
        for (size_t i = 0; i < (size_t)ug_components(in[0].type) * LANES; i++)
            first[i] = lanes->active >> i % LANES & 1 ? in[1].values[i] : first[i];
        return false;
    case UG_OP_FOR:
        lanes->open[lanes->depth++].before = lanes->active;
        count_trip(registers + now->out, 1);
        lanes->active = now->node.immediate ? lanes->active : 0;
        return !lanes->active;
    case UG_OP_WHILE: return !(lanes->active &= true_lanes(in[0]));
    case UG_OP_END_FOR:
        if (lanes->active && word_in(*first) < kernel->steps[now->skip_to - 1].node.immediate) {
            count_trip(first, word_in(*first) + 1);
            return true;
        }
        lanes->active = lanes->open[--lanes->depth].before;
        return false;
    case UG_OP_IF:
        lanes->open[lanes->depth].before = lanes->active;
        lanes->open[lanes->depth++].taken = lanes->active &= true_lanes(in[0]);
        return !lanes->active;
    case UG_OP_ELSE:
        lanes->active = lanes->open[lanes->depth - 1].before & ~lanes->open[lanes->depth - 1].taken;
        return !lanes->active;
    case UG_OP_END_IF: lanes->active = lanes->open[--lanes->depth].before; return false;
    default:
        if (now->node.count)
            memcpy(registers + now->out, first, ug_components(in[0].type) * sizeof(float[LANES]));
        return false;
    }
}

static uint64_t whole_quads(uint64_t lanes) {
    lanes |= lanes >> 1;
    return ((lanes | lanes >> 2) & UG_ALL_LANES / 15) * 15;
}

/* To the nearest 16-bit float. As on most phones, one too small for all 11 bits is 0. */
static void round_to_halves(const float *from, ug_ir_type type, float *to) {
    enum { DROPPED = 13, LEAST = 0x38800000, TOO_LARGE = 0x47800000, INFINITE = 0x7f800000 };
    for (size_t i = 0; i < (size_t)ug_components(type) * LANES; i++) {
        uint32_t size = word_in(from[i]) & INT32_MAX;
        size = (size + (1U << (DROPPED - 1)) - 1 + (size >> DROPPED & 1)) >> DROPPED << DROPPED;
        size = size < LEAST ? 0 : size >= TOO_LARGE && size < INFINITE ? INFINITE : size;
        to[i] = holding(size | (word_in(from[i]) & ~(uint32_t)INT32_MAX), type);
    }
}

static void compute_in_halves(const ug_node *node, operand *in, float *restrict out) {
    float rounded[4][4 * LANES] = {0};
    for (uint32_t i = 0; i < node->count; i++) {
        round_to_halves(in[i].values, in[i].type, rounded[i]);
        in[i].values = rounded[i];
    }
    compute(node, in, out);
    clear_operands(in, out);
}

void ug_run_kernel(const ug_kernel *kernel, float *registers, uint64_t wanted, ug_read_input *read,
                   void *context) {
    operand in[UG_MOST_OPERANDS];
    clear_operands(in, registers);
    /* What a region gives may have its derivative taken, so helper pixels run it too. */
    masks lanes = {.active = kernel->has_regions ? whole_quads(wanted) : wanted};
    for (uint32_t index = 0; index < kernel->step_count;) {
        const step *next = &kernel->steps[index++];
        float *out = registers + next->out;
        for (uint32_t i = 0; next->in && i < next->node.count; i++)
            in[i] = (operand){registers + next->in[i].at, next->in[i].type};
        if (next->per_draw)
            spread(next->per_draw, next->node.type, out);
        else if (ug_ops[next->node.op].rule == UG_RULE_STATEMENT)
            index = run_statement(kernel, next, in, registers, &lanes) ? next->skip_to : index;
        else if (!next->node.count)
            read(context, &next->node, out);
        else if (next->half && ug_is_arithmetic(next->node.op))
            compute_in_halves(&next->node, in, out);
        else
            run_node(&kernel->bindings, &next->node, in,
                     next->helpers_matter && !kernel->has_regions ? UG_ALL_LANES : lanes.active,
                     out);
        if (next->half)
            round_to_halves(out, next->node.type, out);
    }
}

size_t ug_kernel_size(const ug_kernel *kernel) {
    return kernel->size;
}

const float *ug_kernel_output(const ug_kernel *kernel, const float *registers, uint32_t output) {
    return kernel->outputs[output] == NOWHERE ? NULL : registers + kernel->outputs[output];
}

/* ---- Planning -------------------------------------------------------------------------------- */

typedef struct planned {
    const float *per_draw;
    ug_ref needed_until;            /* 0 if it is not needed at all. */
    ug_ref first_freed, next_freed; /* Lists of the nodes that are needed until the same one. */
    size_t at;
    bool helpers_matter; /* It leads to a derivative, which reads every lane of a quad. */
} planned;

typedef struct planner {
    ug_arena *arena;
    ug_schedule schedule;
    const ug_graph *graph; /* The schedule's. */
    ug_kernel *kernel;
    planned *of;
    UG_ARRAY(size_t) idle[UG_MOST_COMPONENTS + 1]; /* Registers, by their components. */
} planner;

/* A texture that stands in for a missing one has one colour, wherever it is read. */
static bool is_flat(const ug_texels *texels) {
    const ug_mip *mip = &texels->mips[0];
    if (mip->width * mip->height > 1 || texels->mip_count > 1)
        return false;
    for (size_t i = 4; i < (size_t)mip->depth * 4; i++)
        if (word_in(mip->rgba[i]) != word_in(mip->rgba[i % 4]))
            return false;
    return true;
}

/* From operands that are all per draw. */
static void compute_once(const planner *p, const ug_node *node, float *value) {
    /* No node's operands hold more than two matrices do. */
    float registers[3 * UG_MOST_COMPONENTS * LANES] = {0};
    operand in[UG_MOST_OPERANDS];
    clear_operands(in, registers);
    float *next = registers;
    for (uint32_t i = 0; i < node->count; i++) {
        in[i] = (operand){next, ug_type_of(p->graph, node->operands[i])};
        spread(p->of[node->operands[i]].per_draw, in[i].type, next);
        next += (size_t)ug_components(in[i].type) * LANES;
    }
    run_node(&p->kernel->bindings, node, in, 1, next);
    for (size_t i = 0; i < ug_components(node->type); i++)
        value[i] = next[i * LANES];
}

/* The node's value if it is the same for the whole draw, else null. */
static const float *find_per_draw(const planner *p, const ug_node *node) {
    const ug_bindings *bindings = &p->kernel->bindings;
    if (ug_ops[node->op].rule == UG_RULE_STATEMENT)
        return NULL;
    bool samples = ug_ops[node->op].rule == UG_RULE_SAMPLE && node->count;
    if (samples && !ug_compares(node->op) && node->op != UG_OP_GATHER &&
        is_flat(bindings->textures[node->immediate]))
        return bindings->textures[node->immediate]->mips[0].rgba;
    for (uint32_t i = 0; i < node->count; i++)
        if (!p->of[node->operands[i]].per_draw)
            return NULL;
    float value[UG_MOST_COMPONENTS] = {0};
    if (node->count) {
        compute_once(p, node, value);
    } else if (node->op == UG_OP_CONSTANT) {
        for (uint32_t i = 0; i < ug_components(node->type); i++)
            value[i] = ug_hold(node->value[i], node->type);
    } else if (node->op == UG_OP_UNIFORM) {
        read_uniform(bindings, node, 0, value, 1);
    } else if (node->op == UG_OP_TEXTURE_SIZE) {
        const ug_texels *texels = bindings->textures[node->immediate];
        const ug_mip *mip = &texels->mips[0];
        uint32_t depth = mip->depth / (ug_kinds[texels->kind].is_cube ? UG_CUBE_FACES : 1);
        memcpy(value, (uint32_t[]){mip->width, mip->height, depth}, 3 * sizeof(float));
    } else {
        return NULL;
    }
    return ug_copy(p->arena, value, ug_components(node->type) * sizeof(float));
}

/* Finds the last reader of each node that the outputs need, stopping at per-draw values. */
static void find_readers(const planner *p, const ug_ref *outputs, uint32_t output_count) {
    uint32_t size = ug_graph_size(p->graph);
    for (ug_ref ref = 1; ref < size; ref++)
        p->of[ref].needed_until =
            ug_ops[ug_node_of(p->graph, ref)->op].rule == UG_RULE_STATEMENT ? ref : 0;
    for (uint32_t i = 0; i < output_count; i++)
        p->of[outputs[i]].needed_until = size;
    for (ug_ref ref = size - 1; ref; ref--) {
        const ug_node *node = ug_node_of(p->graph, ref);
        const planned *own = &p->of[ref];
        for (uint32_t i = 0; own->needed_until && !own->per_draw && i < node->count; i++) {
            planned *operand = &p->of[node->operands[i]];
            ug_ref until = ug_needed_until(&p->schedule, node->operands[i], ref);
            operand->needed_until = until > operand->needed_until ? until : operand->needed_until;
            operand->helpers_matter |= ug_differentiates(node->op) || own->helpers_matter;
        }
    }
}

static size_t add_step(planner *p, ug_ref ref, const place *in) {
    ug_kernel *kernel = p->kernel;
    const ug_node *node = ug_node_of(p->graph, ref);
    uint32_t components = ug_components(node->type);
    if (p->idle[components].count) {
        p->of[ref].at = p->idle[components].items[--p->idle[components].count];
    } else {
        p->of[ref].at = kernel->size;
        kernel->size += (size_t)components * LANES;
    }
    kernel->steps[kernel->step_count++] = (step){*node,
                                                 p->of[ref].per_draw,
                                                 in,
                                                 p->of[ref].at,
                                                 p->of[ref].helpers_matter,
                                                 ug_is_half(p->graph, ref),
                                                 0};
    return p->of[ref].at;
}

/* Values with no operands to compute wait for their first use, unless a region might skip that. */
static size_t place_of(planner *p, ug_ref ref) {
    return p->of[ref].at == NOWHERE ? add_step(p, ref, NULL) : p->of[ref].at;
}

static void plan_node(planner *p, ug_ref ref) {
    const ug_node *node = ug_node_of(p->graph, ref);
    if (node->count && !p->of[ref].per_draw) {
        place *in = UG_NEW(p->arena, place, node->count);
        for (uint32_t i = 0; i < node->count; i++)
            in[i] =
                (place){place_of(p, node->operands[i]), ug_type_of(p->graph, node->operands[i])};
        add_step(p, ref, in);
    } else if (p->kernel->has_regions) {
        add_step(p, ref, NULL);
    }
    for (ug_ref freed = p->of[ref].first_freed; freed; freed = p->of[freed].next_freed)
        UG_PUSH(p->arena, &p->idle[ug_components(ug_type_of(p->graph, freed))], p->of[freed].at);
}

static void link_statements(const planner *p) {
    step *steps = p->kernel->steps;
    uint32_t *waiting = UG_NEW(p->arena, uint32_t, p->kernel->step_count + 1), count = 0;
    for (uint32_t i = 0; i < p->kernel->step_count; i++) {
        ug_op op = steps[i].node.op;
        if (op == UG_OP_END_FOR && steps[waiting[count - 1]].node.op == UG_OP_WHILE)
            steps[waiting[--count]].skip_to = i;
        if (op == UG_OP_END_FOR)
            steps[i].skip_to = waiting[count - 1] + 1;
        if (op == UG_OP_END_FOR || op == UG_OP_ELSE || op == UG_OP_END_IF)
            steps[waiting[--count]].skip_to = i;
        if (op == UG_OP_FOR || op == UG_OP_WHILE || op == UG_OP_IF || op == UG_OP_ELSE)
            waiting[count++] = i;
    }
}

const ug_kernel *ug_make_kernel(ug_arena *arena, const ug_graph *graph, const ug_ref *values,
                                uint32_t output_count, const ug_bindings *bindings) {
    ug_ref *outputs = ug_copy(arena, values, output_count * sizeof *values);
    const ug_schedule schedule = ug_make_schedule(arena, graph, outputs, output_count);
    uint32_t size = ug_graph_size(schedule.graph);
    ug_kernel *kernel = UG_NEW(arena, ug_kernel, 1);
    *kernel = (ug_kernel){*bindings, UG_NEW(arena, step, size),
                          .outputs = UG_NEW(arena, size_t, output_count),
                          .has_regions = graph->has_control};
    planner p = {arena, schedule, schedule.graph, kernel, .of = UG_NEW(arena, planned, size + 1)};
    find_readers(&p, outputs, output_count);
    for (ug_ref ref = 0; ref < size; ref++) {
        p.of[ref].at = NOWHERE;
        if (ref && p.of[ref].needed_until)
            p.of[ref].per_draw = find_per_draw(&p, ug_node_of(p.graph, ref));
    }
    find_readers(&p, outputs, output_count);
    for (ug_ref ref = 1; ref < size; ref++) {
        planned *reader = &p.of[p.of[ref].needed_until];
        p.of[ref].next_freed = reader->first_freed;
        reader->first_freed = ref;
    }
    for (ug_ref ref = 1; ref < size; ref++)
        if (p.of[ref].needed_until)
            plan_node(&p, ref);
    for (uint32_t i = 0; i < output_count; i++)
        kernel->outputs[i] = outputs[i] ? place_of(&p, outputs[i]) : NOWHERE;
    link_statements(&p);
    return kernel;
}

const float *ug_evaluate(ug_arena *arena, const ug_graph *graph, ug_ref value,
                         const ug_bindings *bindings, ug_read_input *read, void *context) {
    const ug_kernel *kernel = ug_make_kernel(arena, graph, &value, 1, bindings);
    float *registers = UG_NEW(arena, float, kernel->size);
    ug_run_kernel(kernel, registers, UG_ALL_LANES, read, context);
    return ug_kernel_output(kernel, registers, 0);
}
