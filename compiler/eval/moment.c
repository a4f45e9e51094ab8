#include "compiler/eval/moment.h"

#include <math.h>
#include <string.h>

#include "compiler/support/numbers.h"

typedef ug_matrix matrix;

static const matrix IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

/* ---- Matrices -------------------------------------------------------------------------------- */

static matrix multiply(matrix a, matrix b) {
    matrix product = {0};
    for (int column = 0; column < 4; column++)
        for (int i = 0; i < 4; i++)
            for (int row = 0; row < 4; row++)
                product.at[column][row] += a.at[i][row] * b.at[column][i];
    return product;
}

static matrix rotation(int axis, float degrees) {
    int from = (axis + 1) % 3;
    int to = (axis + 2) % 3;
    matrix turned = IDENTITY;
    turned.at[from][from] = turned.at[to][to] = ug_cosf(ug_radians(degrees));
    turned.at[from][to] = ug_sinf(ug_radians(degrees));
    turned.at[to][from] = -turned.at[from][to];
    return turned;
}

/* Returns the length that it had. */
static float normalize(float vector[3]) {
    float length = sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (int i = 0; length > 0 && i < 3; i++)
        vector[i] /= length;
    return length;
}

static void cross(const float a[3], const float b[3], float product[3]) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* The view from `eye` against the unit vector `back`. */
static matrix look(const float eye[3], const float back[3], bool z_up) {
    float right[3];
    float up[3];
    cross((float[]){0, !z_up, z_up}, back, right);
    if (normalize(right) == 0)
        right[0] = 1;
    cross(back, right, up);
    const float *rows[] = {right, up, back};
    matrix view = IDENTITY;
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 3; i++) {
            view.at[i][row] = rows[row][i];
            view.at[3][row] -= rows[row][i] * eye[i];
        }
    return view;
}

/* The half sizes are of the picture: at a distance of 1, unless it is orthographic. */
static matrix project(ug_convention convention, bool orthographic, float half_width,
                      float half_height, float nearest, float furthest) {
    float least = convention.negative_depth ? -1 : 0;
    float at_nearest = (convention.reversed_z ? 1 : least) * (orthographic ? 1 : nearest);
    float at_furthest = (convention.reversed_z ? least : 1) * (orthographic ? 1 : furthest);
    float slope = (at_furthest - at_nearest) / (furthest - nearest);
    float up = convention.y_up != convention.flips_rows ? 1 : -1;
    return (matrix){{{1 / half_width, 0, 0, 0},
                     {0, up / half_height, 0, 0},
                     {0, 0, -slope, orthographic ? 0 : -1},
                     {0, 0, at_nearest - slope * nearest, orthographic}}};
}

static void place_camera(ug_moment *now) {
    const ug_scene *scene = &now->scene;
    float back[3];
    for (int i = 0; i < 3; i++)
        back[i] = scene->camera_position[i] - scene->camera_target[i];
    float distance = normalize(back);
    float half_height =
        ug_tanf(ug_radians(scene->field_of_view) / 2) * (scene->orthographic ? distance : 1);
    now->view = look(scene->camera_position, back, scene->z_up);
    now->view_projection =
        multiply(project(scene->convention, scene->orthographic,
                         half_height * (float)scene->width / (float)scene->height, half_height,
                         scene->near_plane, scene->far_plane),
                 now->view);
}

/* From clip space to where a point lands in a depth target, and what is stored there. */
static matrix to_texture(ug_convention convention) {
    float down = convention.flips_rows ? -0.5F : 0.5F;
    float depth = convention.negative_depth ? 0.5F : 1;
    return (matrix){
        {{0.5F, 0, 0, 0}, {0, down, 0, 0}, {0, 0, depth, 0}, {0.5F, 0.5F, 1 - depth, 1}}};
}

static float diagonal_of(const ug_scene *scene) {
    return scene->reach * normalize((float[]){scene->scale[0], scene->scale[1], scene->scale[2]});
}

/* 1 for a shape of unit scale. */
static float size_of(const ug_scene *scene) {
    return diagonal_of(scene) / sqrtf(3);
}

/* The key light's view of all that is within `reach` of the object. */
static matrix light_box(const ug_moment *now, float reach) {
    return multiply(project(now->scene.convention, true, reach, reach, -reach, reach),
                    look(now->scene.position, now->light_direction, now->scene.z_up));
}

/* Its shadow map takes in the whole object. */
static void place_light(ug_moment *now) {
    const ug_scene *scene = &now->scene;
    memcpy(now->light_direction, scene->light_direction, sizeof now->light_direction);
    normalize(now->light_direction);
    float reach = 1.25F * diagonal_of(scene);
    now->light_view_projection = light_box(now, reach);
    now->shadow_matrix = multiply(to_texture(scene->convention), now->light_view_projection);
    /* One ball hangs between the light and the object, a little to one side. */
    float *blob = now->shadow_blobs[0];
    blob[0] = 0.16F * reach;
    for (int i = 0; i < 3; i++)
        blob[i] += scene->position[i] + 0.8F * reach * now->light_direction[i];
    blob[3] = 0.15F * reach;
}

/* The first three meet on the object's near side, and each is coarser than the one before. */
static void place_cascades(ug_moment *now) {
    static const float ends[UG_CASCADES] = {-0.8F, -0.5F, 2, 20};
    const ug_scene *scene = &now->scene;
    float size = size_of(scene);
    float depth = -now->view.at[3][2];
    for (int i = 0; i < 3; i++)
        depth -= now->view.at[i][2] * scene->position[i];
    for (int i = 0; i < UG_CASCADES; i++) {
        float reach = size * (2.2F + 0.5F * (float)i);
        now->cascade_matrices[i] = multiply(to_texture(scene->convention), light_box(now, reach));
        now->cascade_ends[i] = depth + size * ends[i];
        now->cascade_texels[i] = 2 * reach / UG_CASCADE_SIDE;
    }
}

/* A warm lamp at the upper right, with a small ball between it and the object. */
static void place_point_shadow(ug_moment *now) {
    const ug_scene *scene = &now->scene;
    float size = size_of(scene);
    float lamp[] = {1.3F, 1.3F, 2.1F};
    float ball[] = {0.8F, 0.95F, 1.5F};
    ug_from_y_up(scene->z_up, lamp);
    ug_from_y_up(scene->z_up, ball);
    for (int i = 0; i < 3; i++) {
        now->point_shadow_position[i] = scene->position[i] + size * lamp[i];
        now->point_shadow_ball[i] = scene->position[i] + size * ball[i];
        now->point_shadow_color[i] = size * size * (3.6F - 0.7F * (float)i);
    }
    now->point_shadow_ball[3] = 0.13F * size;
    float at_zero = size * (scene->convention.reversed_z ? 12 : 0.1F);
    float at_one = size * (scene->convention.reversed_z ? 0.1F : 12);
    now->point_shadow_position[3] = 1 / (12 * size);
    now->point_shadow_depth[0] = at_one / (at_one - at_zero);
    now->point_shadow_depth[1] = -at_zero * at_one / (at_one - at_zero);
}

/* Lamps of every hue spiral out from before the object, each fainter than the last. Every third is
 * a spot light that aims at it. */
static void place_clustered_lamps(ug_moment *now) {
    const ug_scene *scene = &now->scene;
    float size = size_of(scene);
    now->lamps.inverse_range = 1 / (2.5F * size);
    for (int i = 0; i < UG_LAMPS; i++) {
        float turn = 2.4F * (float)i;
        float out = sqrtf(((float)i + 4) / (UG_LAMPS + 4));
        float way[] = {out * ug_cosf(turn), out * ug_sinf(turn), 1.1F - out};
        normalize(way);
        ug_from_y_up(scene->z_up, way);
        bool is_spot = i % 3 == 2;
        float power = size * size * (is_spot ? 4 : 1) * 0.5F / ((float)i + 4);
        for (int c = 0; c < 3; c++) {
            float hue = 0.5F + 0.5F * ug_cosf(turn - 2.1F * (float)c);
            now->lamps.positions[i][c] =
                scene->position[c] + size * (is_spot ? 1.9F : 1.45F) * way[c];
            now->lamps.directions[i][c] = -way[c];
            now->lamps.colors[i][c] = power * hue * hue;
        }
        now->lamps.numbers[i] = (float)i;
        now->lamps.cone_scales[i] = is_spot ? 1 / (0.99F - 0.96F) : 0;
        now->lamps.cone_offsets[i] = is_spot ? -0.96F * now->lamps.cone_scales[i] : 1;
    }
}

/* Point lights ring the object from the camera's right, and spot lights aim at it from above. */
static void place_lamps(ug_moment *now) {
    const ug_scene *scene = &now->scene;
    for (size_t i = 0; i < UG_COUNT(now->point_positions); i++) {
        float angle = 1.1F - 2.4F * (float)i;
        float *point = now->point_positions[i];
        memcpy(point, (float[]){2.4F * ug_sinf(angle), -0.3F, 2.4F * ug_cosf(angle), 0.1F},
               sizeof now->point_positions[i]);
        ug_from_y_up(scene->z_up, point);
    }
    for (size_t i = 0; i < UG_COUNT(now->spot_positions); i++) {
        float angle = 0.5F - 1.3F * (float)i;
        float *axis = now->spot_directions[i];
        memcpy(axis, (float[]){-0.8F * ug_sinf(angle), -0.6F, -0.8F * ug_cosf(angle)},
               sizeof now->spot_directions[i]);
        ug_from_y_up(scene->z_up, axis);
        for (int c = 0; c < 3; c++)
            now->spot_positions[i][c] = -3.2F * axis[c];
    }
}

/* A blue sky over brown ground, and a warm glow from +X. */
static void place_probe(ug_moment *now) {
    static const float mean[] = {0.85F, 0.9F, 1.05F};
    static const float upward[] = {0.3F, 0.45F, 0.7F};
    static const float glow[] = {0.45F, 0.22F, 0.05F};
    for (int c = 0; c < 3; c++) {
        now->harmonics[0][c] = mean[c];
        now->harmonics[now->scene.z_up ? 2 : 1][c] = upward[c];
        now->harmonics[3][c] = now->harmonics[8][c] = glow[c];
        now->harmonics[6][c] = -0.577F * glow[c];
    }
}

static void place_object(ug_moment *now) {
    const ug_scene *scene = &now->scene;
    now->model = rotation(scene->z_up ? 2 : 1, scene->turn);
    memcpy(now->model.at[3], scene->position, sizeof scene->position);
    for (int i = 0; i < 3; i++) {
        for (int row = 0; row < 3; row++) {
            now->model.at[i][row] *= scene->scale[i];
            now->model.at[3][row] -= now->model.at[i][row] * scene->centre[i];
        }
        now->bounds_min[i] = scene->mesh->bounds_min[i];
        now->bounds_max[i] = scene->mesh->bounds_max[i];
    }
    now->joints[0] = IDENTITY;
    now->joints[1] = rotation(0, scene->bend);
}

ug_moment ug_moment_of(const ug_scene *scene, bool previous) {
    ug_moment now = {*scene, .resolution = {(float)scene->width, (float)scene->height},
                     .y_up = scene->convention.y_up ? 1 : -1,
                     .least_clip_z = scene->convention.negative_depth ? -1 : 0};
    if (previous) {
        now.scene.time -= 1.0F / 60;
        now.scene.camera_position[0] -= 0.05F;
        now.scene.turn -= 2;
        now.scene.bend *= 0.9F;
    }
    place_camera(&now);
    place_light(&now);
    place_cascades(&now);
    place_point_shadow(&now);
    place_lamps(&now);
    place_clustered_lamps(&now);
    place_probe(&now);
    place_object(&now);
    return now;
}
