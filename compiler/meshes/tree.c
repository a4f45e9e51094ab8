/* Splits are chosen as in Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies",
 * 2007. A node has four children and a leaf four triangles, side by side, so that a compiler tests
 * them at once. */
#include "compiler/meshes/tree.h"

enum { WIDTH = 4, BINS = 16 };

/* Below this level spans are halved by count, so the last is at most 11 further down. */
enum { BINNED_LEVELS = 24, STACK_SIZE = (BINNED_LEVELS + 12) * WIDTH };

typedef struct box {
    float low[3], high[3];
} box;

static const box NOTHING = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

/* Items from `first`. As a child it is that leaf, or with a count of 0 that node. */
typedef struct span {
    uint32_t first, count;
} span;

typedef struct node {
    float sides[2][3][WIDTH]; /* Low, then high. A child that is missing has NOTHING. */
    span children[WIDTH];
} node;

typedef struct leaf {
    float vectors[3][3][WIDTH]; /* A corner, and the ways to the other two. Zero where unused. */
    uint32_t triangles[WIDTH];
} leaf;

struct ug_tree {
    UG_ARRAY(node) nodes;
    UG_ARRAY(leaf) leaves;
    const ug_model *model;
};

/* Unlike fminf and fmaxf, these are one instruction. */
static inline float least(float a, float b) {
    return a < b ? a : b;
}

static inline float most(float a, float b) {
    return a > b ? a : b;
}

/* ---- Growing -------------------------------------------------------------------------------- */

typedef struct item {
    box bounds;
    uint32_t triangle;
} item;

static void enclose(box *outer, const float low[3], const float high[3]) {
    for (int c = 0; c < 3; c++) {
        outer->low[c] = least(outer->low[c], low[c]);
        outer->high[c] = most(outer->high[c], high[c]);
    }
}

static float cost_of(const box *b, uint32_t count) {
    const ug_vector size = ug_minus(ug_vector_at(b->high), ug_vector_at(b->low));
    return count ? (float)count * (size.x * size.y + size.y * size.z + size.z * size.x) : INFINITY;
}

static box bounds_of(const item *items, span of) {
    box all = NOTHING;
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        enclose(&all, items[i].bounds.low, items[i].bounds.high);
    return all;
}

static int bin_of(const item *of, const box *all, int axis) {
    float middle = (of->bounds.low[axis] + of->bounds.high[axis]) / 2;
    return (int)ug_clampf(BINS * (middle - all->low[axis]) / (all->high[axis] - all->low[axis]), 0,
                          BINS - 1);
}

typedef struct cut {
    float cost;
    int axis, bin; /* The first bin of the second half. */
} cut;

static void try_cuts(const item *items, span of, const box *all, int axis, cut *best) {
    box bins[BINS];
    uint32_t counts[BINS] = {0};
    float costs[BINS];
    for (int i = 0; i < BINS; i++)
        bins[i] = NOTHING;
    for (uint32_t i = of.first; i < of.first + of.count; i++) {
        int bin = bin_of(&items[i], all, axis);
        enclose(&bins[bin], items[i].bounds.low, items[i].bounds.high);
        counts[bin]++;
    }
    box before = NOTHING, after = NOTHING;
    for (uint32_t i = 0, count = 0; i < BINS; count += counts[i++]) {
        costs[i] = cost_of(&before, count);
        enclose(&before, bins[i].low, bins[i].high);
    }
    for (uint32_t i = BINS - 1, count = 0; i > 0; i--) {
        enclose(&after, bins[i].low, bins[i].high);
        count += counts[i];
        if (costs[i] + cost_of(&after, count) < best->cost)
            *best = (cut){costs[i] + cost_of(&after, count), axis, (int)i};
    }
}

/* Orders the span's items, and returns how many make its first half. */
static uint32_t divide(item *items, span of, int level) {
    const box all = bounds_of(items, of);
    cut best = {.cost = INFINITY};
    for (int axis = 0; axis < 3 && level < BINNED_LEVELS; axis++)
        try_cuts(items, of, &all, axis, &best);
    if (!best.bin)
        return of.count / 2;
    uint32_t next = of.first;
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        if (bin_of(&items[i], &all, best.axis) < best.bin) {
            const item moved = items[next];
            items[next++] = items[i];
            items[i] = moved;
        }
    return next - of.first;
}

static span add_leaf(ug_arena *arena, ug_tree *tree, const item *items, span of) {
    leaf made = {0};
    for (uint32_t i = 0; i < of.count; i++) {
        made.triangles[i] = items[of.first + i].triangle;
        const ug_vector first = ug_corner_position(tree->model, made.triangles[i], 0);
        for (size_t k = 0; k < 3; k++) {
            const ug_vector v =
                k ? ug_minus(ug_corner_position(tree->model, made.triangles[i], k), first) : first;
            made.vectors[k][0][i] = v.x;
            made.vectors[k][1][i] = v.y;
            made.vectors[k][2][i] = v.z;
        }
    }
    UG_PUSH(arena, &tree->leaves, made);
    return (span){tree->leaves.count - 1, of.count};
}

static uint32_t grow(ug_arena *arena, ug_tree *tree, item *items, span of, int level) {
    uint32_t number = tree->nodes.count;
    UG_PUSH(arena, &tree->nodes, (node){0});
    span parts[WIDTH] = {of};
    for (int count = 1; count < WIDTH; count++) {
        span *largest = parts;
        for (int i = 1; i < count; i++)
            largest = parts[i].count > largest->count ? &parts[i] : largest;
        uint32_t half = largest->count > WIDTH ? divide(items, *largest, level) : largest->count;
        parts[count] = (span){largest->first + half, largest->count - half};
        largest->count = half;
    }
    node made;
    for (int i = 0; i < WIDTH; i++) {
        const box bounds = bounds_of(items, parts[i]);
        for (int c = 0; c < 3; c++) {
            made.sides[0][c][i] = bounds.low[c];
            made.sides[1][c][i] = bounds.high[c];
        }
        made.children[i] = parts[i].count > WIDTH
                               ? (span){grow(arena, tree, items, parts[i], level + 1), 0}
                               : add_leaf(arena, tree, items, parts[i]);
    }
    tree->nodes.items[number] = made;
    return number;
}

const ug_tree *ug_grow_tree(ug_arena *arena, const ug_model *model) {
    uint32_t count = model->triangles.count;
    item *items = UG_NEW(arena, item, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (item){NOTHING, i};
        for (int c = 0; c < 3; c++) {
            const float *at = model->vertices.items[model->triangles.items[i].corners[c]].position;
            enclose(&items[i].bounds, at, at);
        }
    }
    ug_tree *tree = UG_NEW(arena, ug_tree, 1);
    tree->model = model;
    grow(arena, tree, items, (span){0, count}, 0);
    return tree;
}

/* ---- Asking --------------------------------------------------------------------------------- */

static inline ug_vector vector_of(const leaf *l, int which, int i) {
    return (ug_vector){l->vectors[which][0][i], l->vectors[which][1][i], l->vectors[which][2][i]};
}

/* Moller and Trumbore, 1997, a little generous, so that no ray slips between two triangles. */
static inline float distance_to(const leaf *l, const ug_ray *ray, bool backs_only) {
    const float slack = 1e-5F, most_factor = backs_only ? 0 : INFINITY;
    float distances[WIDTH];
#pragma GCC unroll 1
    for (int i = 0; i < WIDTH; i++) {
        const ug_vector second = vector_of(l, 1, i), third = vector_of(l, 2, i);
        const ug_vector s = ug_minus(ray->from, vector_of(l, 0, i));
        const ug_vector p = ug_outer(ray->way, third), q = ug_outer(s, second);
        float factor = 1 / ug_inner(second, p);
        float u = ug_inner(s, p) * factor, v = ug_inner(ray->way, q) * factor;
        float distance = ug_inner(third, q) * factor;
        int meets = (u > -slack) & (v > -slack) & (u + v < 1 + slack) & (distance > 0) &
                    (factor < most_factor);
        distances[i] = meets ? distance : INFINITY;
    }
    return least(least(distances[0], distances[1]), least(distances[2], distances[3]));
}

/* To the nearest back, or else to whatever is found first. */
static inline float trace(const ug_tree *tree, ug_ray ray, bool to_exit) {
    const float from[] = {ray.from.x, ray.from.y, ray.from.z};
    const float steps[] = {1 / ray.way.x, 1 / ray.way.y, 1 / ray.way.z};
    const int first[] = {steps[0] < 0, steps[1] < 0, steps[2] < 0};
    span stack[STACK_SIZE];
    stack[0] = (span){0};
    for (size_t height = 1; height;) {
        const span top = stack[--height];
        if (top.count) {
            float distance = distance_to(&tree->leaves.items[top.first], &ray, to_exit);
            if (!to_exit && distance < ray.reach)
                return distance;
            ray.reach = least(distance, ray.reach);
            continue;
        }
        const node *at = &tree->nodes.items[top.first];
        int meets[WIDTH];
#pragma GCC unroll 1
        for (int i = 0; i < WIDTH; i++) {
            float enters = 0, leaves = ray.reach;
            for (int c = 0; c < 3; c++) {
                enters = most((at->sides[first[c]][c][i] - from[c]) * steps[c], enters);
                leaves = least((at->sides[!first[c]][c][i] - from[c]) * steps[c], leaves);
            }
            meets[i] = enters <= leaves * 1.000001F;
        }
        for (int i = 0; i < WIDTH; i++) {
            stack[height] = at->children[i];
            height += (size_t)meets[i];
        }
    }
    return ray.reach;
}

bool ug_is_blocked(const ug_tree *tree, ug_ray ray) {
    return trace(tree, ray, false) < ray.reach;
}

float ug_distance_to_exit(const ug_tree *tree, ug_ray ray) {
    return trace(tree, ray, true);
}

void ug_visit_near(const ug_tree *tree, ug_vector point, float radius,
                   void (*visit)(void *context, uint32_t triangle), void *context) {
    const float at[] = {point.x, point.y, point.z};
    span stack[STACK_SIZE];
    stack[0] = (span){0};
    for (size_t height = 1; height;) {
        const span top = stack[--height];
        for (uint32_t i = 0; i < top.count; i++)
            visit(context, tree->leaves.items[top.first].triangles[i]);
        for (int i = 0; !top.count && i < WIDTH; i++) {
            const node *here = &tree->nodes.items[top.first];
            bool is_near = true;
            for (int c = 0; c < 3; c++)
                is_near &= at[c] + radius >= here->sides[0][c][i] &&
                           at[c] - radius <= here->sides[1][c][i];
            if (is_near)
                stack[height++] = here->children[i];
        }
    }
}
