/* Rules about tints. A tint is a coloured constant or parameter that multiplies a colour. These
 * walk the specimen, where a product of parameters has not yet folded, and ask the swatch for
 * values. */
#include <string.h>

#include "compiler/ir/fold.h"
#include "compiler/lint/rules.h"
#include "compiler/lint/trace.h"
#include "compiler/support/color.h"
#include "compiler/support/files.h"
#include "compiler/support/numbers.h"

/* What a node holds, as a product. */
typedef struct factors {
    bool has_color; /* Something to be tinted. Without it, the first tint is that colour. */
    uint32_t tints;
    uint32_t texture; /* The material's texture that it is a multiple of, plus one; or 0. */
} factors;

static double largest(const double *color) {
    return fmax(color[0], fmax(color[1], color[2]));
}

static double smallest(const double *color) {
    return fmin(color[0], fmin(color[1], color[2]));
}

static double saturation(const double *color) {
    return largest(color) > 0 ? 1 - smallest(color) / largest(color) : 0;
}

/* The node's value if it is a constant colour other than a grey, else null. */
static const double *as_tint(const ug_swatch *swatch, ug_ref ref) {
    const ug_node *node = ug_node_of(swatch->graph, swatch->refs[ref]);
    return swatch->refs[ref] && node->op == UG_OP_CONSTANT &&
                   (node->type == UG_VEC3 || node->type == UG_VEC4) && smallest(node->value) >= 0 &&
                   saturation(node->value) > 0.01
               ? node->value
               : NULL;
}

static uint32_t tints_on(factors of) {
    return of.has_color || !of.tints ? of.tints : of.tints - 1;
}

static factors factors_of(const ug_linter *linter, const ug_swatch *swatch, const factors *known,
                          ug_ref ref) {
    const ug_node *node = ug_node_of(swatch->specimen->graph, ref);
    bool constant = ug_is_constant(swatch->graph, swatch->refs[ref]);
    if (ug_rows(node->type) < 3 || (constant && !as_tint(swatch, ref)))
        return (factors){0};
    if (ug_is_sample(node)) {
        bool own = linter->unit->textures.items[node->immediate].texture.space == UG_SPACE_SRGB;
        return (factors){true, 0, own ? node->immediate + 1 : 0};
    }
    const factors a = node->count ? known[node->operands[0]] : (factors){0};
    const factors b = node->count > 1 ? known[node->operands[1]] : (factors){0};
    if (node->op == UG_OP_MUL)
        return (factors){a.has_color || b.has_color, a.tints + b.tints,
                         a.texture ? a.texture : b.texture};
    if (constant && !a.tints)
        return (factors){.tints = 1};
    if (node->op == UG_OP_DIV || node->op == UG_OP_SWIZZLE || node->op == UG_OP_INPUT)
        return a;
    if (constant)
        return (factors){.tints = 1};
    return (factors){true, tints_on(a) > tints_on(b) ? tints_on(a) : tints_on(b),
                     a.texture == b.texture || !b.has_color ? a.texture : 0};
}

/* ---- One tint on one texture ---------------------------------------------------------------- */

typedef struct tinting {
    ug_location where;
    const ug_declared_texture *texture;
    const double *tint;
    ug_ref color; /* In the swatch, before the tint. */
} tinting;

static double clipped_share(const ug_field *color, const double *tint) {
    size_t clipped = 0;
    for (size_t i = 0; i < ug_field_size(color); i++) {
        const float *texel = ug_field_at(color, i);
        clipped +=
            largest((double[]){texel[0] * tint[0], texel[1] * tint[1], texel[2] * tint[2]}) > 1.001;
    }
    return (double)clipped / (double)ug_field_size(color);
}

/* The angle about the axis of greys, in radians. */
static double hue(const double *color) {
    return ug_atan2(sqrt(3) * (color[1] - color[2]), 2 * color[0] - color[1] - color[2]);
}

/* What is wrong with it, or null. */
static const char *judge_raw_tint(ug_arena *arena, const ug_swatch *swatch, const tinting *t) {
    static const char *const channels[] = {"erases its red", "erases its green", "erases its blue"};
    for (size_t c = 0; c < 3; c++)
        if (t->tint[c] < 0.01 * largest(t->tint))
            return channels[c];
    if (!ug_is_known(swatch, t->color))
        return largest(t->tint) > 1.001 ? "is above 1, so that light texels clip" : NULL;
    const ug_field color = ug_survey(swatch, t->color, false);
    double clipped = clipped_share(&color, t->tint);
    if (clipped > UG_TOLERATED_SHARE)
        return ug_format_string(arena, "clips on %.0f%% of its texels", 100 * clipped);
    double mean[4];
    ug_field_mean(&color, mean);
    bool alike = ug_cos(hue(mean) - hue(t->tint)) > 0.94; /* Within 20 degrees. */
    return alike && saturation(mean) > 0.4 && saturation(t->tint) > 0.4
               ? "repeats its own hue, and so oversaturates it"
               : NULL;
}

static void note_use(ug_linter *linter, const tinting *t) {
    ug_lint_result *result = linter->result;
    ug_arena *arena = result->findings.arena;
    const char *file = t->texture->path ? ug_real_path(linter->arena, t->texture->path) : NULL;
    if (!file || !ug_is_on(linter, UG_LINT_REPEATED_TINT))
        return;
    const char *tint =
        ug_format_string(arena, "tint %.3f %.3f %.3f", t->tint[0], t->tint[1], t->tint[2]);
    const char *key = ug_format_string(linter->arena, "%s %s", tint, file);
    if (ug_set_insert(&linter->said, key, strlen(key)))
        UG_PUSH(arena, &result->tints,
                (ug_tint_use){tint, t->texture->path, linter->material->name,
                              t->texture->texture.name,
                              linter->material->lint.levels[UG_LINT_REPEATED_TINT], t->where});
}

static void lint_tinting(ug_linter *linter, const ug_swatch *swatch, const tinting *t) {
    note_use(linter, t);
    /* color.tint divides by the luminance. */
    bool raw = fabs(ug_luminance(t->tint[0], t->tint[1], t->tint[2]) - 1) > 1e-6;
    const char *problem = raw ? judge_raw_tint(linter->arena, swatch, t) : NULL;
    if (problem)
        ug_object(linter, UG_LINT_RAW_TINT, t->where, t->texture->texture.name,
                  "use color.tint for a subtle change, and color.hue_shift or color.recolor for a "
                  "strong one",
                  "multiplies texture '%s' by a tint that %s", t->texture->texture.name, problem);
}

void ug_lint_tints(ug_linter *linter, const ug_swatch *swatch) {
    const ug_graph *graph = swatch->specimen->graph;
    ug_ref root = swatch->specimen->parts[UG_PART_BASE_COLOR];
    const uint8_t *trace = ug_trace(swatch->arena, graph, root, UG_LANES_RGB, UG_REACH_COLORS);
    factors *known = UG_NEW(swatch->arena, factors, root + 1);
    for (ug_ref ref = 1; ref <= root; ref++) {
        if (!trace[ref] || !swatch->refs[ref])
            continue;
        known[ref] = factors_of(linter, swatch, known, ref);
        const ug_node *node = ug_node_of(graph, ref);
        if (node->op != UG_OP_MUL || !known[ref].tints)
            continue;
        ug_location where = ug_origin_of(graph, ref)->where;
        where = where.line ? where : swatch->specimen->places[UG_PART_BASE_COLOR];
        bool tint_first = !as_tint(swatch, node->operands[1]);
        const double *tint = as_tint(swatch, node->operands[!tint_first]);
        ug_ref color = node->operands[tint_first];
        if (tint && tints_on(known[ref]) > 1)
            ug_object(linter, UG_LINT_DOUBLE_TINT, where, "", "join them into one",
                      "tints its base colour more than once");
        if (tint && known[color].texture)
            lint_tinting(linter, swatch,
                         &(tinting){where, &linter->unit->textures.items[known[color].texture - 1],
                                    tint, swatch->refs[color]});
    }
}
