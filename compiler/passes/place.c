/* Splits a variant into its stages. Work moves to the vertex stage only if it interpolates
 * exactly, and if that takes no more interpolated scalars than leaving it. */
#include "compiler/ir/blocks.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

/* How a value varies over a triangle. */
typedef enum variation { PER_DRAW, LINEAR, PER_PIXEL } variation;

typedef struct placement {
    variation varies;
    bool needed;   /* By the fragment stage. */
    bool frontier; /* A linear value that per-pixel work or an output reads. */
    bool tested;   /* The alpha test reads it. */
    ug_ref group;  /* Linear values that depend on each other move together. */
    int gain;      /* On a group's leader: the interpolated scalars that moving saves. */
    bool anchored; /* On a group's leader: it stays. */
} placement;

typedef struct placer {
    const ug_job *job;
    ug_graph *graph;
    placement *of;
    ug_program *program;
    ug_set identifiers;
    bool failed;
} placer;

static bool is_interpolated(const ug_node *node) {
    return node->op == UG_OP_ATTRIBUTE || node->op == UG_OP_PER_VERTEX;
}

static variation find_variation(const placer *p, const ug_node *node) {
    if (is_interpolated(node))
        return LINEAR;
    if (!ug_is_arithmetic(node->op) && node->op != UG_OP_CONSTANT && node->op != UG_OP_UNIFORM)
        return PER_PIXEL;
    uint32_t varying = 0; /* A bit for each operand that does. */
    for (uint32_t i = 0; i < node->count; i++) {
        if (p->of[node->operands[i]].varies == PER_PIXEL)
            return PER_PIXEL;
        varying |= (uint32_t)(p->of[node->operands[i]].varies == LINEAR) << i;
    }
    if (!varying)
        return PER_DRAW;
    if (ug_scalar_of(node->type) != UG_TYPE_FLOAT)
        return PER_PIXEL;
    switch (node->op) {
    case UG_OP_ADD:
    case UG_OP_SUB:
    case UG_OP_MINUS:
    case UG_OP_SWIZZLE:
    case UG_OP_COLUMN:
    case UG_OP_CONSTRUCT: return LINEAR;
    case UG_OP_MUL:
    case UG_OP_DOT:
    case UG_OP_CROSS:
    case UG_OP_PRODUCT: return varying != 3 ? LINEAR : PER_PIXEL;
    case UG_OP_DIV: return varying == 1 ? LINEAR : PER_PIXEL;
    case UG_OP_MIX: return varying <= 4 ? LINEAR : PER_PIXEL;
    case UG_OP_WHERE: return varying & 1 ? PER_PIXEL : LINEAR;
    default: return PER_PIXEL;
    }
}

static placement *leader_of(const placer *p, ug_ref ref) {
    while (p->of[ref].group != ref)
        ref = p->of[ref].group = p->of[p->of[ref].group].group;
    return &p->of[ref];
}

static void trace_fragment_needs(const placer *p, const ug_ref *outputs) {
    for (uint32_t i = UG_OUTPUT_DISCARD; i < UG_OUTPUT_COUNT; i++)
        p->of[outputs[i]].needed = p->of[outputs[i]].frontier = true;
    p->of[outputs[UG_OUTPUT_DISCARD]].tested = true;
    for (ug_ref ref = ug_graph_size(p->graph) - 1; ref; ref--) {
        const ug_node *node = ug_node_of(p->graph, ref);
        const placement *user = &p->of[ref];
        for (uint32_t i = 0; user->needed && !is_interpolated(node) && i < node->count; i++) {
            placement *operand = &p->of[node->operands[i]];
            operand->needed = true;
            operand->frontier |= user->varies == PER_PIXEL;
            operand->tested |= user->tested;
            if (user->varies == LINEAR && operand->varies == LINEAR)
                leader_of(p, node->operands[i])->group = leader_of(p, ref)->group;
        }
    }
}

static void weigh_groups(const placer *p) {
    for (ug_ref ref = 1; ref < ug_graph_size(p->graph); ref++) {
        const ug_node *node = ug_node_of(p->graph, ref);
        const placement *own = &p->of[ref];
        if (!own->needed || own->varies != LINEAR)
            continue;
        placement *leader = leader_of(p, ref);
        leader->gain += (int)ug_components(node->type) * (is_interpolated(node) - own->frontier);
        /* The colour and depth passes must round alike, or they would discard different pixels. */
        leader->anchored |= own->tested && !is_interpolated(node) && node->op != UG_OP_SWIZZLE;
    }
}

static bool crosses_stages(const placer *p, ug_ref ref) {
    if (!p->of[ref].needed || p->of[ref].varies != LINEAR)
        return false;
    const placement *leader = leader_of(p, ref);
    bool moves = leader->gain >= 0 && !leader->anchored;
    return moves ? p->of[ref].frontier : is_interpolated(ug_node_of(p->graph, ref));
}

static ug_ref skip_per_vertex(const ug_rewrite *rewrite, const ug_node *node) {
    (void)rewrite;
    return node->op == UG_OP_PER_VERTEX ? node->operands[0] : 0;
}

/* A vertex has no neighbours, so it reads the largest mip; and it faces the front. */
static ug_ref make_for_vertex(const ug_rewrite *rewrite, ug_ref ref, ug_node node) {
    placer *p = rewrite->context;
    if (node.op == UG_OP_FRONT_FACING)
        return ug_filled(rewrite->to, UG_TYPE_BOOL, 1);
    if (node.op == UG_OP_SAMPLE || node.op == UG_OP_SAMPLE_BIAS) {
        const ug_ref operands[] = {node.operands[0],
                                   node.count > 1 ? node.operands[1] : ug_float(rewrite->to, 0)};
        return ug_fold(rewrite->to,
                       (ug_node){UG_OP_SAMPLE_LOD, node.type, node.immediate, 2, operands, NULL});
    }
    if (!p->failed && (node.op == UG_OP_FRAG_COORD || ug_ops[node.op].rule == UG_RULE_DERIVATIVE))
        p->failed = !ug_report(p->job->diagnostics, UG_ERROR, ug_origin_of(p->graph, ref)->where,
                               "%s exists only for pixels, but a deform or per_vertex needs it",
                               node.op == UG_OP_FRAG_COORD ? "screen.uv" : ug_ops[node.op].name);
    return ug_fold(rewrite->to, node);
}

/* The name of a value, or of the first thing that it is made from. */
static const char *varying_name(const placer *p, ug_ref ref) {
    enum { DEEPEST = 4 };
    for (int depth = 0; depth < DEEPEST; depth++) {
        const ug_node *node = ug_node_of(p->graph, ref);
        if (ug_origin_of(p->graph, ref)->name)
            return ug_origin_of(p->graph, ref)->name;
        if (node->op == UG_OP_ATTRIBUTE)
            return p->job->layout->attributes.items[node->immediate].name;
        if (!node->count)
            break;
        ref = node->operands[node->count > 1 && p->of[node->operands[0]].varies == PER_DRAW];
    }
    return "value";
}

/* Sends a value across as floats, a column at a time, and returns the fragment stage's view. */
static ug_ref interpolate(placer *p, ug_ref ref, ug_ref in_vertex) {
    ug_program *program = p->program;
    ug_graph *fragment = program->fragment;
    ug_type type = ug_type_of(p->graph, ref);
    program->vertex->origin = fragment->origin = *ug_origin_of(p->graph, ref);
    ug_ref columns[4] = {0};
    for (uint32_t i = 0; i < ug_columns(type); i++) {
        ug_ref sent = ug_is_matrix(type) ? ug_column(program->vertex, in_vertex, i)
                                         : ug_convert(program->vertex, in_vertex, UG_TYPE_FLOAT);
        ug_varying varying = {ug_identifier(&p->identifiers, "v", varying_name(p, ref)),
                              ug_type_of(program->vertex, sent), sent};
        columns[i] = ug_fold(fragment, (ug_node){.op = UG_OP_VARYING,
                                                 .type = varying.type,
                                                 .immediate = program->varyings.count});
        UG_PUSH(p->job->arena, &program->varyings, varying);
    }
    if (ug_is_matrix(type))
        return ug_construct(fragment, type, columns, ug_columns(type));
    if (ug_scalar_of(type) == UG_TYPE_FLOAT)
        return columns[0];
    ug_ref whole = ug_apply(fragment, UG_OP_ROUND, columns[0], 0, 0);
    return ug_convert(fragment, whole, ug_scalar_of(type));
}

static void split(placer *p, const ug_ref *outputs) {
    ug_program *program = p->program;
    uint32_t size = ug_graph_size(p->graph);
    program->vertex = ug_graph_create(p->job->arena, size);
    program->fragment = ug_graph_create(p->job->arena, size);
    ug_ref *received = UG_NEW(p->job->arena, ug_ref, size);

    ug_rewrite vertex = {p->graph, program->vertex, skip_per_vertex, make_for_vertex, .context = p};
    ug_rewrite_begin(&vertex);
    program->outputs[UG_OUTPUT_POSITION] = ug_rewrite_value(&vertex, outputs[UG_OUTPUT_POSITION]);
    for (ug_ref ref = 1; ref < size; ref++)
        if (crosses_stages(p, ref))
            received[ref] = interpolate(p, ref, ug_rewrite_value(&vertex, ref));

    ug_rewrite fragment = {.from = p->graph, .to = program->fragment};
    ug_rewrite_begin(&fragment);
    for (ug_ref ref = 1; ref < size; ref++)
        if (received[ref])
            ug_rewrite_set(&fragment, ref, received[ref]);
    for (uint32_t i = UG_OUTPUT_DISCARD; i < UG_OUTPUT_COUNT; i++)
        program->outputs[i] = ug_rewrite_value(&fragment, outputs[i]);
}

/* Folding in the vertex stage can leave nodes behind. */
static void drop_unused_vertex_work(ug_arena *arena, ug_program *program) {
    uint32_t count = program->varyings.count;
    ug_ref *values = UG_NEW(arena, ug_ref, count + 1);
    values[0] = program->outputs[UG_OUTPUT_POSITION];
    for (uint32_t i = 0; i < count; i++)
        values[i + 1] = program->varyings.items[i].value;
    program->vertex = ug_compact(arena, program->vertex, values, count + 1);
    program->outputs[UG_OUTPUT_POSITION] = values[0];
    for (uint32_t i = 0; i < count; i++)
        program->varyings.items[i].value = values[i + 1];
}

bool ug_place_stages(const ug_job *job, const ug_variant_graph *variant, ug_program *program) {
    uint32_t size = ug_graph_size(variant->graph);
    *program = (ug_program){0};
    placer p = {.job = job,
                .graph = variant->graph,
                .of = UG_NEW(job->arena, placement, size),
                .program = program,
                .identifiers = {.arena = job->arena}};
    for (ug_ref ref = 1; ref < size; ref++)
        p.of[ref] =
            (placement){.varies = find_variation(&p, ug_node_of(p.graph, ref)), .group = ref};
    trace_fragment_needs(&p, variant->outputs);
    weigh_groups(&p);
    split(&p, variant->outputs);
    drop_unused_vertex_work(job->arena, program);
    return !p.failed;
}
