#include "compiler/meshes/curvature.h"

#include "compiler/meshes/fans.h"

/* Normals within a degree are the same. */
static const float SAME_COSINE = 0.99985F;

typedef struct face {
    float area, curvature;
} face;

/* Half the divergence of the normal, as it is interpolated over the triangle. */
static face measure_face(const ug_model *model, uint32_t triangle) {
    const ug_vector facing = ug_triangle_facing(model, triangle);
    const ug_vector normal = ug_direction_of(facing);
    float sum = 0;
    for (size_t c = 0; c < 3; c++) {
        const ug_vector opposite = ug_minus(ug_corner_position(model, triangle, c + 2),
                                            ug_corner_position(model, triangle, c + 1));
        sum += ug_inner(ug_corner_normal(model, triangle, c), ug_outer(normal, opposite));
    }
    return (face){ug_length_of(facing), sum / (2 * ug_length_of(facing))};
}

/* The mean of the faces that meet smoothly there. Only those of about its size count, so that a
 * bevel neither fades nor spills over the wide face beside it. */
static float smooth_corner(const ug_model *model, const ug_fans *fans, const face *faces,
                           uint32_t corner) {
    const face own = faces[corner / 3];
    const ug_vector normal = ug_corner_normal(model, corner / 3, corner);
    const ug_fan fan = ug_fan_at(fans, corner);
    face sum = {0};
    for (uint32_t i = 0; i < fan.count; i += fan.step) {
        const face other = faces[fan.corners[i] / 3];
        if (other.area < 4 * own.area && own.area < 4 * other.area &&
            ug_inner(normal, ug_corner_normal(model, fan.corners[i] / 3, fan.corners[i])) >
                SAME_COSINE)
            sum = (face){sum.area + other.area, sum.curvature + other.area * other.curvature};
    }
    return sum.area > 0 ? sum.curvature / sum.area : own.curvature;
}

static ug_vector edge_normal(const ug_model *model, uint32_t corner, uint32_t towards) {
    return ug_direction_of(ug_along(ug_corner_normal(model, corner / 3, corner),
                                    ug_corner_normal(model, corner / 3, corner + towards), 1));
}

/* The triangle across the edge runs along it the other way. */
static float measure_crease(const ug_model *model, const ug_fans *fans, uint32_t corner) {
    uint32_t end = fans->points[corner / 3 * 3 + (corner + 1) % 3];
    const ug_fan fan = ug_fan_at(fans, corner);
    const ug_vector own = edge_normal(model, corner, 1);
    const ug_vector edge =
        ug_direction_of(ug_minus(ug_corner_position(model, corner / 3, corner + 1),
                                 ug_corner_position(model, corner / 3, corner)));
    for (uint32_t i = 0; i < fan.count; i += fan.step) {
        if (fans->points[fan.corners[i] / 3 * 3 + (fan.corners[i] + 2) % 3] != end)
            continue;
        const ug_vector other = edge_normal(model, fan.corners[i], 2);
        float cosine = ug_inner(own, other);
        if (cosine > -SAME_COSINE) /* Else it is the back of a sheet. */
            return cosine > SAME_COSINE
                       ? 0
                       : (float)ug_atan2(ug_inner(ug_outer(own, other), edge), cosine);
    }
    return 0;
}

ug_curvature ug_find_curvature(ug_arena *arena, const ug_model *model, const ug_tree *tree) {
    uint32_t count = model->triangles.count;
    const ug_fans fans = ug_find_fans(arena, model);
    face *faces = UG_NEW(arena, face, count);
    for (uint32_t i = 0; i < count; i++)
        faces[i] = measure_face(model, i);
    ug_curvature made = {model, tree, UG_NEW(arena, float, 3 * (size_t)count), NULL};
    for (uint32_t i = 0; i < 3 * count; i++) {
        made.smooth[i] = smooth_corner(model, &fans, faces, i);
        float angle = measure_crease(model, &fans, i);
        if (angle == 0)
            continue;
        made.creases = made.creases ? made.creases : UG_NEW(arena, float, 3 * (size_t)count);
        made.creases[i] = angle;
    }
    return made;
}

typedef struct gathering {
    const ug_curvature *curvature;
    ug_vector point;
    float spread, sum;
} gathering;

/* Integrates 1 - d^2 along each hard edge, where d is the distance from the point, in spreads. */
static void gather(void *context, uint32_t triangle) {
    gathering *g = context;
    for (size_t c = 0; c < 3; c++) {
        float angle = g->curvature->creases[3 * (size_t)triangle + c];
        if (angle == 0)
            continue;
        const ug_vector from = ug_corner_position(g->curvature->model, triangle, c);
        const ug_vector edge =
            ug_minus(ug_corner_position(g->curvature->model, triangle, c + 1), from);
        const ug_vector start = ug_times(ug_minus(from, g->point), 1 / g->spread);
        const ug_vector way = ug_direction_of(edge);
        float first = ug_inner(start, way);
        const ug_vector nearest = ug_along(start, way, -first);
        float peak = fmaxf(1 - ug_inner(nearest, nearest), 0), half = sqrtf(peak);
        float a = ug_clampf(first, -half, half);
        float b = ug_clampf(first + ug_length_of(edge) / g->spread, -half, half);
        g->sum += angle * (peak * (b - a) - (b * b * b - a * a * a) / 3);
    }
}

/* An edge's mean curvature sums to half its angle, both of its triangles list it, and the kernel's
 * volume is pi / 2. */
float ug_crease_curvature(const ug_curvature *curvature, ug_vector point, float spread) {
    gathering g = {curvature, point, spread, 0};
    if (curvature->creases)
        ug_visit_near(curvature->tree, point, spread, gather, &g);
    return g.sum / (2 * (float)UG_PI * spread);
}
