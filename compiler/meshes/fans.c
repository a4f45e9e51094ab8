#include "compiler/meshes/fans.h"

#include "compiler/support/set.h"

/* Places are rounded to a millionth of the model's reach, as the two sides of a seam that a program
 * has computed may differ in their last bit. */
static uint32_t *number_points(ug_arena *arena, const ug_model *model, uint32_t *count) {
    float reach = 0;
    for (uint32_t i = 0; i < model->vertices.count; i++)
        for (int c = 0; c < 3; c++)
            reach = fmaxf(reach, fabsf(model->vertices.items[i].position[c]));
    ug_set places = {.arena = arena};
    uint32_t *points = UG_NEW(arena, uint32_t, model->vertices.count);
    for (uint32_t i = 0; i < model->vertices.count; i++) {
        int32_t place[3];
        for (int c = 0; c < 3; c++)
            place[c] =
                (int32_t)lround(model->vertices.items[i].position[c] / (double)reach * 999983);
        points[i] = ug_set_add(&places, place, sizeof place);
    }
    *count = places.keys.count;
    return points;
}

ug_fans ug_find_fans(ug_arena *arena, const ug_model *model) {
    uint32_t point_count;
    const uint32_t *by_vertex = number_points(arena, model, &point_count);
    uint32_t count = model->triangles.count * 3;
    uint32_t *points = UG_NEW(arena, uint32_t, count);
    uint32_t *corners = UG_NEW(arena, uint32_t, count);
    uint32_t *starts = UG_NEW(arena, uint32_t, (size_t)point_count + 2);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = by_vertex[model->triangles.items[i / 3].corners[i % 3]];
        starts[points[i] + 2]++;
    }
    for (uint32_t i = 2; i < point_count + 2; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < count; i++)
        corners[starts[points[i] + 1]++] = i;
    return (ug_fans){points, starts, corners};
}
