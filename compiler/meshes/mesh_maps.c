/* The texels of each 3 by 3 block cast different rays, and each then takes the mean of its block.
 * That gives nine times the directions for the work of one: Keller and Heidrich, "Interleaved
 * Sampling", 2001. */
#include "compiler/meshes/mesh_maps.h"

#include "compiler/meshes/chart.h"
#include "compiler/meshes/curvature.h"

const char *const ug_mesh_map_names[UG_MESH_MAPS] = {"occlusion", "curvature", "thickness"};

enum { SETS = 9, INWARD_RAYS = 3 };

/* The sine of the half angle of the cone in which thickness is measured. */
static const float INWARD_SINE = 0.14F;

typedef struct baking {
    const ug_model *model;
    const ug_mesh_maps_desc *desc;
    ug_chart chart;
    const ug_tree *tree;
    ug_curvature curvature;
    float lift;                        /* Keeps a ray off the triangle that it leaves. */
    const ug_vector *outward, *inward; /* By set, round +Z. */
    float *raw[UG_MESH_MAPS], **maps;
} baking;

/* A texel's place on the model. */
typedef struct spot {
    ug_vector position, normal, facing;
    float curvature;
} spot;

/* A golden spiral over a disc, dealt to the sets in turn, and lifted onto the hemisphere, where its
 * density is the cosine. */
static const ug_vector *spread_rays(ug_arena *arena, uint32_t count, double sine) {
    ug_vector *ways = UG_NEW(arena, ug_vector, (size_t)SETS * count);
    for (uint32_t set = 0; set < SETS; set++)
        for (uint32_t i = 0; i < count; i++) {
            double out = sine * sqrt((i + (set + 0.5) / SETS) / count);
            double angle = 2 * UG_PI * 0.6180339887498949 * (i * SETS + set);
            ways[set * count + i] =
                (ug_vector){(float)(out * ug_cos(angle)), (float)(out * ug_sin(angle)),
                            (float)sqrt(1 - out * out)};
        }
    return ways;
}

/* It keeps a little off the triangle's sides, where the next face may stand in a ray's start. */
static spot spot_of(const baking *b, const ug_chart_texel *texel) {
    uint32_t triangle = texel->triangle - 1;
    const float weights[] = {1 - texel->weights[0] - texel->weights[1], texel->weights[0],
                             texel->weights[1]};
    spot at = {.facing = ug_direction_of(ug_triangle_facing(b->model, triangle))};
    for (size_t c = 0; c < 3; c++) {
        at.position = ug_along(at.position, ug_corner_position(b->model, triangle, c),
                               0.9997F * weights[c] + 0.0001F);
        at.normal = ug_along(at.normal, ug_corner_normal(b->model, triangle, c), weights[c]);
        at.curvature += b->curvature.smooth[3 * (size_t)triangle + c] * weights[c];
    }
    at.normal = ug_length_of(at.normal) > 0.01F ? ug_direction_of(at.normal) : at.facing;
    at.facing = ug_times(at.facing, ug_inner(at.facing, at.normal) < 0 ? -1 : 1);
    return at;
}

static ug_vector round_normal(ug_vector normal, ug_vector way) {
    const ug_vector across = ug_across(normal);
    return ug_along(ug_along(ug_times(across, way.x), ug_outer(normal, across), way.y), normal,
                    way.z);
}

/* A smooth normal tilts some rays into their own triangle, and those do not count. */
static float measure_occlusion(const baking *b, const spot *at, const ug_vector *ways) {
    ug_ray ray = {ug_along(at->position, at->facing, b->lift), .reach = b->desc->distance};
    uint32_t cast = 0, open = 0;
    for (uint32_t i = 0; i < b->desc->rays; i++) {
        ray.way = round_normal(at->normal, ways[i]);
        if (ug_inner(ray.way, at->facing) <= 0)
            continue;
        cast++;
        open += !ug_is_blocked(b->tree, ray);
    }
    return cast ? (float)open / (float)cast : 1;
}

/* Along the normal. Rays that leave through a hole do not count, and a sheet has none. */
static float measure_thickness(const baking *b, const spot *at, const ug_vector *ways) {
    ug_ray ray = {ug_along(at->position, at->facing, -b->lift), .reach = 1e30F};
    float sum = 0, count = 0;
    for (uint32_t i = 0; i < INWARD_RAYS; i++) {
        ray.way = round_normal(ug_times(at->normal, -1), ways[i]);
        float distance = ug_distance_to_exit(b->tree, ray);
        sum += distance < ray.reach ? distance * ways[i].z + b->lift : 0;
        count += distance < ray.reach ? 1 : 0;
    }
    return count > 0 ? sum / count : 0;
}

static void measure_row(void *context, uint32_t y) {
    const baking *b = context;
    const ug_mesh_maps_desc *desc = b->desc;
    for (uint32_t x = 0; x < desc->width; x++) {
        size_t i = (size_t)y * desc->width + x, set = y % 3 * 3 + x % 3;
        if (!b->chart.texels[i].triangle)
            continue;
        const spot at = spot_of(b, &b->chart.texels[i]);
        float curvature =
            at.curvature + ug_crease_curvature(&b->curvature, at.position, desc->radius / 2);
        b->raw[UG_OCCLUSION_MAP][i] = measure_occlusion(b, &at, b->outward + set * desc->rays);
        b->raw[UG_THICKNESS_MAP][i] =
            measure_thickness(b, &at, b->inward + set * INWARD_RAYS) / desc->thickest;
        b->maps[UG_CURVATURE_MAP][i] = 0.5F + 0.5F * curvature * desc->radius;
    }
    ++*desc->rows_done;
}

/* The model's length across one of its texels, at most. */
static float texel_size(const baking *b, uint32_t triangle) {
    const uint32_t *corners = b->model->triangles.items[triangle].corners;
    float size = 0;
    for (size_t c = 0; c < 3; c++) {
        const ug_vertex *from = &b->model->vertices.items[corners[c]];
        const ug_vertex *to = &b->model->vertices.items[corners[(c + 1) % 3]];
        const ug_vector texels = {(to->uv[0] - from->uv[0]) * (float)b->chart.width,
                                  (to->uv[1] - from->uv[1]) * (float)b->chart.height, 0};
        size = fmaxf(
            size, ug_length_of(ug_minus(ug_vector_at(to->position), ug_vector_at(from->position))) /
                      fmaxf(ug_length_of(texels), 0.1F));
    }
    return size;
}

/* Neighbours in the image count only if they are neighbours on the model, with no corner between.
 */
static void mix_block(const baking *b, uint32_t x, uint32_t y) {
    size_t own = (size_t)y * b->chart.width + x;
    const spot at = spot_of(b, &b->chart.texels[own]);
    float reach = 4 * texel_size(b, b->chart.texels[own].triangle - 1);
    float occlusion = 0, thickness = 0, count = 0;
    for (uint32_t row = y ? y - 1 : 0; row <= y + 1 && row < b->chart.height; row++)
        for (uint32_t column = x ? x - 1 : 0; column <= x + 1 && column < b->chart.width;
             column++) {
            size_t i = (size_t)row * b->chart.width + column;
            if (!b->chart.texels[i].triangle)
                continue;
            const spot other = spot_of(b, &b->chart.texels[i]);
            if (ug_inner(other.normal, at.normal) < 0.8F ||
                ug_length_of(ug_minus(other.position, at.position)) > reach)
                continue;
            occlusion += b->raw[UG_OCCLUSION_MAP][i];
            thickness += b->raw[UG_THICKNESS_MAP][i];
            count++;
        }
    b->maps[UG_OCCLUSION_MAP][own] = occlusion / count;
    b->maps[UG_THICKNESS_MAP][own] = thickness / count;
}

static void mix_row(void *context, uint32_t y) {
    const baking *b = context;
    for (uint32_t x = 0; x < b->chart.width; x++)
        if (b->chart.texels[(size_t)y * b->chart.width + x].triangle)
            mix_block(b, x, y);
}

/* Floats are finest near the origin. Returns the model's longest side. */
static float centre_model(ug_model *model) {
    float centre[3];
    float side = 2 * ug_measure_geometry(&(ug_geometry){model->vertices.items,
                                                        .vertex_count = model->vertices.count},
                                         centre);
    for (uint32_t i = 0; i < model->vertices.count; i++)
        for (int c = 0; c < 3; c++)
            model->vertices.items[i].position[c] -= centre[c];
    return side;
}

bool ug_bake_mesh_maps(ug_model *model, ug_mesh_maps_desc *desc, float *maps[UG_MESH_MAPS]) {
    ug_arena *arena = model->arena;
    baking b = {model, desc, {desc->width, desc->height, NULL}, .maps = maps};
    if (!ug_require_uvs(model, desc->part) || !ug_draw_chart(model, desc->part, &b.chart))
        return false;
    float side = centre_model(model);
    desc->distance = desc->distance > 0 ? desc->distance : 2 * side;
    desc->radius = desc->radius > 0 ? desc->radius : side / 20;
    desc->thickest = desc->thickest > 0 ? desc->thickest : side;
    b.lift = side * 2e-6F;
    b.tree = ug_grow_tree(arena, model);
    b.curvature = ug_find_curvature(arena, model, b.tree);
    b.outward = spread_rays(arena, desc->rays, 1);
    b.inward = spread_rays(arena, INWARD_RAYS, INWARD_SINE);
    size_t size = (size_t)desc->width * desc->height;
    for (int i = 0; i < UG_MESH_MAPS; i++) {
        maps[i] = UG_NEW(arena, float, size);
        b.raw[i] = i == UG_CURVATURE_MAP ? NULL : UG_NEW(arena, float, size);
    }
    ug_jobs_run(desc->jobs, desc->height, measure_row, &b);
    ug_jobs_run(desc->jobs, desc->height, mix_row, &b);
    const uint32_t *nearest = ug_find_padding(arena, &b.chart);
    for (int i = 0; i < UG_MESH_MAPS; i++)
        for (size_t k = 0; k < size; k++)
            maps[i][k] = ug_clampf(maps[i][nearest[k]], 0, 1);
    return true;
}
