/* Normals and tangents for a file that has none. */
#include "compiler/meshes/fans.h"
#include "compiler/meshes/readers.h"
#include "compiler/support/set.h"

/* Faces that meet at more than 40 degrees keep a hard edge. */
static const float SMOOTH_COSINE = 0.766F;

/* Max, "Weights for Computing Vertex Normals from Facet Normals", 1999: exact on a sphere. */
static ug_vector smooth_normal(const ug_model *model, const ug_fans *fans, uint32_t corner) {
    const ug_vector own = ug_direction_of(ug_triangle_facing(model, corner / 3));
    const ug_fan fan = ug_fan_at(fans, corner);
    ug_vector sum = {0};
    for (uint32_t i = 0; i < fan.count; i += fan.step) {
        uint32_t triangle = fan.corners[i] / 3, at = fan.corners[i] % 3;
        const ug_vector point = ug_corner_position(model, triangle, at);
        const ug_vector a = ug_minus(ug_corner_position(model, triangle, at + 1), point);
        const ug_vector b = ug_minus(ug_corner_position(model, triangle, at + 2), point);
        const ug_vector sine = ug_outer(ug_direction_of(a), ug_direction_of(b));
        if (ug_length_of(sine) > 1e-4F && ug_inner(ug_direction_of(sine), own) > SMOOTH_COSINE)
            sum = ug_along(sum, sine, 1 / (ug_length_of(a) * ug_length_of(b)));
    }
    sum = ug_direction_of(sum);
    return ug_length_of(sum) > 0 ? sum : own;
}

/* The way in which u grows. `mirrored` is set if v grows the way that turns it over. */
static ug_vector tangent_of(const ug_model *model, uint32_t triangle, bool *mirrored) {
    const uint32_t *corners = model->triangles.items[triangle].corners;
    const ug_vertex *a = &model->vertices.items[corners[0]];
    const ug_vertex *b = &model->vertices.items[corners[1]];
    const ug_vertex *c = &model->vertices.items[corners[2]];
    float to_b = b->uv[1] - a->uv[1], to_c = c->uv[1] - a->uv[1];
    *mirrored = (b->uv[0] - a->uv[0]) * to_c > (c->uv[0] - a->uv[0]) * to_b;
    const ug_vector origin = ug_vector_at(a->position);
    const ug_vector way = ug_along(ug_times(ug_minus(ug_vector_at(b->position), origin), to_c),
                                   ug_minus(ug_vector_at(c->position), origin), -to_b);
    return ug_times(ug_direction_of(way), *mirrored ? 1 : -1);
}

/* What tells apart the copies of one vertex. */
typedef struct copy {
    uint32_t vertex, mirrored;
    ug_vector normal;
} copy;

static void finish_tangent(ug_vertex *vertex) {
    const ug_vector normal = ug_vector_at(vertex->normal);
    ug_vector tangent = ug_direction_of(ug_vector_at(vertex->tangent));
    tangent = ug_along(tangent, normal, -ug_inner(tangent, normal));
    ug_put_vector(ug_length_of(tangent) > 1e-3F ? ug_direction_of(tangent) : ug_across(normal),
                  vertex->tangent);
}

void ug_add_frames(ug_model *model) {
    ug_arena *arena = model->arena;
    ug_model made = {0};
    ug_fans fans = {0};
    ug_set copies = {.arena = arena};
    for (uint32_t i = 0; i < model->triangles.count; i++) {
        ug_model_triangle triangle = model->triangles.items[i];
        bool mirrored;
        const ug_vector tangent = tangent_of(model, i, &mirrored);
        for (uint32_t c = 0; c < 3; c++) {
            ug_vertex vertex = model->vertices.items[triangle.corners[c]];
            bool has_tangent = vertex.tangent[3] != 0;
            copy key = {triangle.corners[c], !has_tangent && mirrored,
                        ug_direction_of(ug_vector_at(vertex.normal))};
            if (ug_length_of(key.normal) == 0) {
                fans = fans.points ? fans : ug_find_fans(arena, model);
                key.normal = smooth_normal(model, &fans, 3 * i + c);
            }
            triangle.corners[c] = ug_set_add(&copies, &key, sizeof key);
            ug_put_vector(key.normal, vertex.normal);
            vertex.tangent[3] = vertex.tangent[3] < 0 || key.mirrored ? -1 : 1;
            if (triangle.corners[c] >= made.vertices.count)
                UG_PUSH(arena, &made.vertices, vertex);
            float *sum = made.vertices.items[triangle.corners[c]].tangent;
            ug_put_vector(ug_along(ug_vector_at(sum), tangent, has_tangent ? 0 : 1), sum);
        }
        UG_PUSH(arena, &made.triangles, triangle);
    }
    for (uint32_t i = 0; i < made.vertices.count; i++)
        finish_tangent(&made.vertices.items[i]);
    model->vertices = made.vertices;
    model->triangles = made.triangles;
}
