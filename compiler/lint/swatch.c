#include "compiler/lint/swatch.h"

#include <string.h>

#include "compiler/bake/bake.h"
#include "compiler/ir/control.h"
#include "compiler/ir/rewrite.h"
#include "compiler/lint/trace.h"

enum { SMALLEST_GRID = 64, TILE = 8 };
enum { UNKNOWN = 1, VARIES = 2, POSED = 4 };

/* The normal, and a time by which what pans has left the square. They are not constants, so that a
 * mask of slope or curvature is still seen to be one that varies. */
static const double POSE[] = {0, 0, 1, 10.37};

/* A strip's number among the sources. */
static const uint32_t STRIP = 1U << 31;

typedef struct maker {
    ug_swatch *swatch;
    ug_album *album;
    const ug_source_material *material;
    bool lit;
} maker;

/* ---- Inputs --------------------------------------------------------------------------------- */

static ug_ref attribute(ug_graph *graph, ug_ir_type type, uint32_t which) {
    return ug_graph_add(graph, (ug_node){.op = UG_OP_ATTRIBUTE, .type = type, .immediate = which});
}

static ug_ref pose(const maker *m, uint32_t first, uint32_t count) {
    ug_graph *graph = m->swatch->graph;
    ug_ref all =
        m->lit ? ug_constant(graph, UG_VEC4, POSE) : attribute(graph, UG_VEC4, UG_SWATCH_POSE);
    return ug_slice(graph, all, first, count);
}

/* From -1 to 1, with v = 0 at the top. */
static ug_ref position(const maker *m) {
    ug_graph *graph = m->swatch->graph;
    ug_ref scale = ug_constant(graph, UG_VEC2, (double[]){2, -2});
    ug_ref scaled = ug_apply(graph, UG_OP_MUL, attribute(graph, UG_VEC2, UG_SWATCH_UV), scale, 0);
    const ug_ref parts[] = {
        ug_apply(graph, UG_OP_ADD, scaled, ug_constant(graph, UG_VEC2, (double[]){-1, 1}), 0),
        pose(m, 0, 1)};
    return ug_construct(graph, UG_VEC3, parts, 2);
}

static bool is_among(const char *name, const char *names) {
    const char *found = strstr(names, name);
    return found && found[strlen(name)] == ' ';
}

/* What the square has for an input of this name, or 0. */
static ug_ref read_input(const maker *m, const char *name) {
    ug_graph *graph = m->swatch->graph;
    if (is_among(name, "mesh.uv mesh.uv1 "))
        return attribute(graph, UG_VEC2, UG_SWATCH_UV);
    if (is_among(name, "mesh.position vertex.position world.position "))
        return position(m);
    if (is_among(name, "mesh.normal vertex.normal world.normal world.interpolated_normal "
                       "world.view "))
        return pose(m, 0, 3);
    if (is_among(name, "mesh.tangent vertex.tangent world.tangent "))
        return ug_constant(graph, UG_VEC4, (double[]){1, 0, 0, 1});
    if (is_among(name, "frame.time "))
        return pose(m, 3, 1);
    if (m->lit && is_among(name, "world.distance screen.depth "))
        return ug_float(graph, 1);
    if (m->lit && is_among(name, "frame.light_direction "))
        return attribute(graph, UG_VEC3, UG_SWATCH_LIGHT_DIRECTION);
    if (m->lit && is_among(name, "frame.light_color "))
        return attribute(graph, UG_VEC3, UG_SWATCH_LIGHT_COLOR);
    return 0;
}

static ug_ref read_parameter(const maker *m, const ug_node *node) {
    const ug_declared_parameter *declared = &m->album->unit->parameters.items[node->immediate];
    ug_graph *graph = m->swatch->graph;
    uint32_t size = ug_components(node->type);
    uint32_t first = 0;
    if (node->count) {
        if (!ug_is_constant(graph, node->operands[0]))
            return 0;
        double index = ug_node_of(graph, node->operands[0])->value[0];
        if (!(index >= 0 && index < declared->member.count))
            return 0;
        first = (uint32_t)index * size;
    }
    ug_default given = {.value = declared->value, .count = first + size};
    for (uint32_t i = 0; i < m->material->defaults.count; i++)
        if (strcmp(m->material->defaults.items[i].name, declared->member.name) == 0)
            given = m->material->defaults.items[i];
    double value[UG_MOST_COMPONENTS];
    for (uint32_t i = 0; i < size; i++)
        value[i] = given.value[(first + i) % given.count];
    return ug_constant(graph, node->type, value);
}

/* ---- Textures ------------------------------------------------------------------------------- */

static const ug_texels *bake_strip(ug_arena *arena, const ug_strip *strip, ug_texture *texture) {
    *texture = (ug_texture){.kind = UG_TEXTURE_2D,
                            .wrap = UG_WRAP_CLAMP,
                            .filter = UG_FILTER_LINEAR,
                            .width = UG_RAMP_WIDTH,
                            .height = strip->count,
                            .face_count = 1,
                            .mip_count = 1};
    return ug_baked_texels(arena, texture, ug_bake_ramps(arena, strip->rows, strip->count).data);
}

static const ug_texels *show_picture(ug_swatch *swatch, const ug_picture *picture) {
    swatch->width = picture->copy_width > swatch->width ? picture->copy_width : swatch->width;
    swatch->height = picture->copy_height > swatch->height ? picture->copy_height : swatch->height;
    ug_texels *texels = UG_NEW(swatch->arena, ug_texels, 1);
    *texels = (ug_texels){
        UG_TEXTURE_2D,
        1,
        {{picture->copy_width, picture->copy_height, 1, .rgba = (float *)picture->copy}}};
    return texels;
}

/* The swatch's number for a source, or -1. A texture that is unknown has no path. */
static int bind(const maker *m, uint32_t source) {
    ug_swatch *swatch = m->swatch;
    const ug_unit *unit = m->album->unit;
    uint32_t slot = swatch->layout.textures.count;
    for (uint32_t i = 0; i < slot; i++)
        if (swatch->sources[i] == source)
            return (int)i;
    ug_declared_texture bound =
        source & STRIP ? (ug_declared_texture){.path = ""} : unit->textures.items[source];
    if (slot == UG_MOST_RESOURCES || bound.texture.kind != UG_TEXTURE_2D)
        return -1;
    const ug_texels **texels = &swatch->bindings.textures[slot];
    if (source & STRIP) {
        *texels = bake_strip(swatch->arena, &unit->strips.items[source - STRIP], &bound.texture);
    } else {
        const ug_picture *picture = ug_picture_of(m->album, source);
        *texels = picture ? show_picture(swatch, picture)
                          : ug_default_texels(swatch->arena, &bound.texture);
        bound.path = picture ? bound.path : NULL;
        bound.texture.filter = UG_FILTER_NEAREST;
    }
    swatch->sources[slot] = source;
    UG_PUSH(swatch->arena, &swatch->layout.textures, bound);
    return (int)slot;
}

static ug_ref read_ramp(const maker *m, const ug_node *node) {
    ug_graph *graph = m->swatch->graph;
    int slot = bind(m, STRIP + node->immediate);
    if (slot < 0)
        return 0;
    const double size[] = {UG_RAMP_WIDTH, m->album->unit->strips.items[node->immediate].count};
    const double span[] = {1 - 1 / size[0], 1 - 1 / size[1]};
    const double start[] = {0.5 / size[0], 0.5 / size[1]};
    ug_ref uv = ug_construct(graph, UG_VEC2, node->operands, 2);
    uv = ug_apply(graph, UG_OP_MUL, uv, ug_constant(graph, UG_VEC2, span), 0);
    uv = ug_apply(graph, UG_OP_ADD, uv, ug_constant(graph, UG_VEC2, start), 0);
    return ug_graph_add(graph, (ug_node){UG_OP_SAMPLE, UG_VEC4, (uint32_t)slot, 1, &uv, NULL});
}

static ug_ref read_texture(const maker *m, ug_node node) {
    ug_graph *graph = m->swatch->graph;
    if (ug_compares(node.op))
        return m->lit ? ug_filled(graph, node.type, 1) : 0;
    if (node.op == UG_OP_GATHER || node.op == UG_OP_FETCH)
        return 0;
    if (node.op == UG_OP_TEXTURE_SIZE) {
        const ug_picture *picture = ug_picture_of(m->album, node.immediate);
        return picture && node.type == UG_IVEC2
                   ? ug_constant(graph, node.type, (double[]){picture->width, picture->height})
                   : 0;
    }
    int slot = bind(m, node.immediate);
    /* There are no mips, so only the coordinate matters. */
    return slot < 0 ? 0
                    : ug_graph_add(graph, (ug_node){UG_OP_SAMPLE, node.type, (uint32_t)slot, 1,
                                                    node.operands, NULL});
}

/* ---- The graph ------------------------------------------------------------------------------ */

static ug_ref make_node(const ug_rewrite *rewrite, ug_ref ref, ug_node node) {
    const maker *m = rewrite->context;
    ug_ref made = 0;
    if (node.op == UG_OP_INPUT)
        made = node.operands[0];
    else if (node.op == UG_OP_PARAMETER)
        made = read_parameter(m, &node);
    else if (node.op == UG_OP_RAMP)
        made = read_ramp(m, &node);
    else if (ug_ops[node.op].rule == UG_RULE_SAMPLE)
        made = read_texture(m, node);
    else if (node.op == UG_OP_CONSTANT || ug_ops[node.op].rule != UG_RULE_SOURCE)
        made = ug_fold(rewrite->to, node);
    return made ? made : attribute(rewrite->to, node.type, UG_SWATCH_UNKNOWN + ref);
}

static uint32_t grid_size(uint32_t texels) {
    return (SMALLEST_GRID + texels - 1) / texels * texels;
}

ug_swatch *ug_make_swatch(ug_arena *arena, ug_album *album, const ug_source_material *material,
                          const ug_specimen *specimen, bool lit) {
    uint32_t size = ug_graph_size(specimen->graph);
    ug_swatch *swatch = UG_NEW(arena, ug_swatch, 1);
    *swatch = (ug_swatch){arena,
                          specimen,
                          ug_graph_create(arena, 63),
                          UG_NEW(arena, ug_ref, size),
                          .bindings.layout = &swatch->layout,
                          .width = 1,
                          .height = 1};
    maker m = {swatch, album, material, lit};
    ug_rewrite rewrite = {specimen->graph, swatch->graph, .make = make_node, .context = &m};
    ug_rewrite_begin(&rewrite);
    for (ug_ref ref = 1; ref < size; ref++) {
        const ug_node *node = ug_node_of(specimen->graph, ref);
        ug_ref value = node->op == UG_OP_INPUT
                           ? read_input(&m, album->unit->names.keys.items[node->immediate].data)
                           : 0;
        if (value && ug_type_of(swatch->graph, value) == node->type)
            ug_rewrite_set(&rewrite, ref, value);
    }
    if (lit && specimen->parts[UG_PART_NORMAL])
        ug_rewrite_set(&rewrite, specimen->parts[UG_PART_NORMAL], pose(&m, 0, 3));
    for (int part = 0; part < UG_PART_COUNT; part++)
        if (part != UG_PART_LIT || lit)
            swatch->parts[part] = ug_rewrite_value(&rewrite, specimen->parts[part]);
    for (ug_ref ref = 1; ref < size; ref++)
        swatch->refs[ref] = ug_copy_of(specimen->graph, ref);
    swatch->width = grid_size(swatch->width);
    swatch->height = grid_size(swatch->height);
    swatch->traits = UG_NEW(arena, ug_traits, 1);
    return swatch;
}

/* A branch's result owes nothing to its other slots. A loop's may, through its state. */
static uint8_t inherited(const ug_swatch *swatch, const ug_node *node) {
    const uint8_t *traits = swatch->traits->items;
    const ug_node *whole =
        node->op == UG_OP_RESULT ? ug_node_of(swatch->graph, node->operands[0]) : NULL;
    if (whole && whole->op == UG_OP_BRANCH) {
        const ug_ref *sides =
            ug_pair_of(swatch->graph, node->operands[0], node->immediate)->operands;
        return traits[whole->operands[0]] | traits[sides[0]] | traits[sides[1]];
    }
    uint8_t all = 0;
    for (uint32_t i = 0; i < node->count; i++)
        all |= traits[node->operands[i]];
    return all;
}

static uint8_t traits_of(const ug_swatch *swatch, ug_ref value) {
    ug_traits *traits = swatch->traits;
    while (traits->count <= value) {
        const ug_node *node = ug_node_of(swatch->graph, traits->count);
        uint8_t own = 0;
        if (node->op == UG_OP_ATTRIBUTE && node->immediate == UG_SWATCH_POSE)
            own = VARIES | POSED;
        else if (node->op == UG_OP_ATTRIBUTE)
            own = node->immediate == UG_SWATCH_UV ? VARIES : UNKNOWN;
        else if (ug_is_sample(node) && !swatch->layout.textures.items[node->immediate].path)
            own = UNKNOWN;
        UG_PUSH(swatch->arena, traits, own | inherited(swatch, node));
    }
    return traits->items[value];
}

bool ug_is_known(const ug_swatch *swatch, ug_ref value) {
    return !(traits_of(swatch, value) & UNKNOWN) && !ug_loops_of(swatch->graph, value);
}

bool ug_varies(const ug_swatch *swatch, ug_ref value) {
    return traits_of(swatch, value) & VARIES;
}

bool ug_is_posed(const ug_swatch *swatch, ug_ref value) {
    return traits_of(swatch, value) & POSED;
}

/* ---- Values --------------------------------------------------------------------------------- */

typedef struct tile {
    uint32_t x, y;
    const ug_field *field;
} tile;

/* Each four lanes are a quad. */
static uint32_t x_of(const tile *at, uint32_t lane) {
    return at->x + (lane >> 2 & 3) * 2 + (lane & 1);
}

static uint32_t y_of(const tile *at, uint32_t lane) {
    return at->y + (lane >> 4) * 2 + (lane >> 1 & 1);
}

static void read_tile(void *context, const ug_node *node, float *value) {
    const tile *at = context;
    memset(value, 0, ug_components(node->type) * sizeof(float[UG_LANES]));
    for (size_t i = 0; node->immediate == UG_SWATCH_POSE && i < UG_COUNT(POSE) * UG_LANES; i++)
        value[i] = (float)POSE[i / UG_LANES];
    for (uint32_t lane = 0; node->immediate == UG_SWATCH_UV && lane < UG_LANES; lane++) {
        value[lane] = ((float)x_of(at, lane) + 0.5F) / (float)at->field->width;
        value[UG_LANES + lane] = ((float)y_of(at, lane) + 0.5F) / (float)at->field->height;
    }
}

static void store_tile(const tile *at, const float *output, float *values) {
    const ug_field *field = at->field;
    for (uint32_t lane = 0; lane < UG_LANES; lane++) {
        size_t x = x_of(at, lane);
        size_t y = y_of(at, lane);
        for (size_t c = 0; x < field->width && y < field->height && c < field->components; c++)
            values[(y * field->width + x) * field->components + c] = output[c * UG_LANES + lane];
    }
}

typedef struct survey {
    const ug_swatch *swatch;
    ug_ref value;
    const ug_field *field;
    float *values;
    ug_arena scratch; /* A kernel is as large as the graph, and a rule may ask for many. */
} survey;

static void fill_field(void *context) {
    survey *work = context;
    const ug_kernel *kernel = ug_make_kernel(&work->scratch, work->swatch->graph, &work->value, 1,
                                             &work->swatch->bindings);
    float *registers = UG_NEW(&work->scratch, float, ug_kernel_size(kernel));
    tile at = {.field = work->field};
    for (at.y = 0; at.y < at.field->height; at.y += TILE)
        for (at.x = 0; at.x < at.field->width; at.x += TILE) {
            ug_run_kernel(kernel, registers, UG_ALL_LANES, read_tile, &at);
            store_tile(&at, ug_kernel_output(kernel, registers, 0), work->values);
        }
}

ug_field ug_survey(const ug_swatch *swatch, ug_ref value, bool coarse) {
    ug_field field = {1, 1, ug_components(ug_type_of(swatch->graph, value)), NULL};
    if (ug_varies(swatch, value)) {
        field.width = coarse ? TILE : swatch->width;
        field.height = coarse ? TILE : swatch->height;
    }
    survey work = {swatch, value, &field,
                   .values =
                       UG_NEW(swatch->arena, float, ug_field_size(&field) * field.components)};
    ug_with_scratch(&work.scratch, fill_field, &work);
    field.values = work.values;
    return field;
}

void ug_field_mean(const ug_field *field, double mean[4]) {
    memset(mean, 0, 4 * sizeof *mean);
    for (size_t i = 0; i < ug_field_size(field); i++)
        for (size_t c = 0; c < field->components && c < 4; c++)
            mean[c] += ug_field_at(field, i)[c] / (double)ug_field_size(field);
}
