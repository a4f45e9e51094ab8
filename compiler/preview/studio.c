#include "compiler/preview/studio.h"

#include <math.h>
#include <string.h>

#include "compiler/eval/moment.h"
#include "compiler/eval/shadow_maps.h"
#include "compiler/support/names.h"
#include "compiler/support/numbers.h"

/* ---- The landscape --------------------------------------------------------------------------- */

/* Y is up, and the view is along -Z but for its tilt downwards. */
typedef struct viewpoint {
    float eye[3], tilt;
} viewpoint;

static const float GROUND = -2.6F;
static const viewpoint OVERLOOK = {{0}, 0.2F};

/* A decal's box stands half sunk in the ground here, with the first ball on its side. */
static const float DECAL_SITE[] = {-0.2F, -6.5F};
static const float DECAL_TILT = 0.7F;

static const struct ball {
    float x, z, radius, color[3];
} balls[] = {
    {-1.1F, -7, 0.6F, {0.8F, 0.12F, 0.08F}},  {1.5F, -10, 0.8F, {0.9F, 0.6F, 0.08F}},
    {-1.4F, -15, 1.1F, {0.12F, 0.55F, 0.2F}}, {2.6F, -23, 1.6F, {0.1F, 0.3F, 0.8F}},
    {-5, -38, 2.6F, {0.5F, 0.2F, 0.7F}},
};

static const float SUN[] = {-0.53F, 0.72F, 0.45F};

/* How many times `ray` fits between `from` and the ball, or infinity. */
static float hit_ball(const struct ball *ball, const float from[3], const float ray[3],
                      float normal[3]) {
    const float centre[] = {ball->x - from[0], GROUND + ball->radius - from[1], ball->z - from[2]};
    float a = 0;
    float b = 0;
    float c = -ball->radius * ball->radius;
    for (int i = 0; i < 3; i++) {
        a += ray[i] * ray[i];
        b += ray[i] * centre[i];
        c += centre[i] * centre[i];
    }
    if (b <= 0 || b * b < a * c)
        return INFINITY;
    float distance = (b - sqrtf(b * b - a * c)) / a;
    for (int i = 0; i < 3; i++)
        normal[i] = (ray[i] * distance - centre[i]) / ball->radius;
    return distance;
}

static float shade_ground(const float at[3]) {
    float shade = fmodf(floorf(at[0]) + floorf(at[2]), 2) == 0 ? 0.42F : 0.24F;
    for (size_t i = 0; i < UG_COUNT(balls); i++)
        if (isfinite(hit_ball(&balls[i], at, SUN, (float[3]){0})))
            return shade * 0.4F;
    return shade;
}

/* Returns how far in front of the camera the ray ends, or `furthest` for the sky. */
static float trace(const float eye[3], const float ray[3], float furthest, float color[3]) {
    static const float haze[] = {0.6F, 0.68F, 0.78F};
    static const float zenith[] = {0.15F, 0.3F, 0.7F};
    float distance = ray[1] < 0 ? fminf((GROUND - eye[1]) / ray[1], furthest) : furthest;
    color[0] = color[1] = color[2] =
        shade_ground((float[]){eye[0] + ray[0] * distance, GROUND, eye[2] + ray[2] * distance});
    for (size_t i = 0; i < UG_COUNT(balls); i++) {
        float normal[3] = {0};
        float to_ball = hit_ball(&balls[i], eye, ray, normal);
        float lit = fmaxf(normal[0] * SUN[0] + normal[1] * SUN[1] + normal[2] * SUN[2], 0);
        for (int c = 0; to_ball < distance && c < 3; c++)
            color[c] = balls[i].color[c] * (0.15F + 0.85F * lit);
        distance = fminf(distance, to_ball);
    }
    for (int c = 0; c < 3; c++) {
        float sky = haze[c] + (zenith[c] - haze[c]) * ug_clampf(5 * ray[1], 0, 1);
        color[c] += (sky - color[c]) * fminf(distance * distance / 3600, 1);
    }
    return distance;
}

static void paint_landscape(const ug_scene *scene, viewpoint from, const ug_canvas *canvas) {
    float reach = ug_tanf(ug_radians(scene->field_of_view) / 2);
    for (uint32_t y = 0; y < canvas->height; y++)
        for (uint32_t x = 0; x < canvas->width; x++) {
            size_t i = (size_t)y * canvas->width + x;
            float right = reach * ((float)(2 * x + 1) / (float)canvas->width - 1);
            float up = reach * (1 - (float)(2 * y + 1) / (float)canvas->height);
            const float ray[] = {right, up * ug_cosf(from.tilt) - ug_sinf(from.tilt),
                                 -up * ug_sinf(from.tilt) - ug_cosf(from.tilt)};
            float distance = trace(from.eye, ray, scene->far_plane, canvas->colors[0] + i * 4);
            float depth = (1 / scene->near_plane - 1 / distance) /
                          (1 / scene->near_plane - 1 / scene->far_plane);
            canvas->depth[i] = scene->convention.reversed_z ? 1 - depth : depth;
        }
}

/* ---- The set --------------------------------------------------------------------------------- */

static void paint_grey(const ug_canvas *canvas, bool chequered) {
    float *color = canvas->colors[0];
    for (uint32_t y = 0; y < canvas->height; y++)
        for (uint32_t x = 0; x < canvas->width; x++, color += 4) {
            bool light = (x * 16 / canvas->width + y * 16 / canvas->height) % 2;
            float grey = chequered ? (light ? 0.075F : 0.045F)
                                   : 0.07F - 0.045F * (float)y / (float)canvas->height;
            memcpy(color, (float[]){grey, grey * 1.05F, grey * 1.2F}, 3 * sizeof grey);
        }
}

/* Moves the camera back until the shape fits, however it is turned, or else as far as is wanted.
 * Returns how far. */
static float frame(ug_scene *scene, bool flat, float rise, float wanted) {
    const float *positions = ug_find_stream(scene->mesh, "position", false)->values;
    float radius = 0;
    for (size_t i = 0; i < scene->mesh->vertex_count; i++) {
        float squared = 0;
        for (size_t c = 0; c < 3; c++) {
            float part = (positions[i * 3 + c] - scene->centre[c]) * scene->scale[c];
            squared = flat ? fmaxf(squared, part * part) : squared + part * part;
        }
        radius = fmaxf(radius, sqrtf(squared));
    }
    float fitted = 1.12F * radius / ug_sinf(ug_radians(scene->field_of_view) / 2);
    float distance = wanted > 0 && !scene->orthographic ? wanted : fitted;
    memcpy(scene->camera_position, (float[]){0, distance * ug_sinf(rise), distance * ug_cosf(rise)},
           sizeof scene->camera_position);
    ug_from_y_up(scene->z_up, scene->camera_position);
    scene->near_plane =
        fminf(scene->near_plane, fitted / 10) * fmaxf(radius, 1) * (distance / fitted);
    scene->far_plane *= fmaxf(radius, 1) * (distance / fitted);
    return distance;
}

/* Or null if the material does not have it. */
static const ug_texels **scene_texture(ug_subject *subject, const char *name,
                                       ug_texture_kind kind) {
    for (uint32_t i = 0; i < subject->layout->textures.count; i++) {
        const ug_texture *texture = &subject->layout->textures.items[i].texture;
        const char *dot = strrchr(texture->name, '.');
        if (texture->origin == UG_ORIGIN_ENGINE && texture->kind == kind &&
            strcmp(dot ? dot + 1 : texture->name, name) == 0)
            return &subject->textures[i];
    }
    return NULL;
}

static const ug_texels *texels_of(ug_arena *arena, uint32_t size, const float *values,
                                  size_t repeats) {
    ug_texels *texels = ug_make_texels(arena, UG_TEXTURE_2D, size, size, 1);
    for (size_t i = 0; i < (size_t)size * size * 4; i++)
        texels->mips[0].rgba[i] = values[i / repeats];
    ug_add_mips(arena, texels);
    return texels;
}

static void paint_backdrop(ug_arena *arena, ug_subject *subject, const ug_studio *studio,
                           viewpoint from) {
    const ug_source_material *material = subject->material;
    const ug_canvas *backdrop = &studio->backdrop;
    const ug_texels **color = scene_texture(subject, "color", UG_TEXTURE_2D);
    const ug_texels **depth = scene_texture(subject, "depth", UG_TEXTURE_2D);
    if (!color && !depth && material->domain != UG_DOMAIN_POST) {
        paint_grey(backdrop,
                   material->shadings.items[0].passes.items[0].state.blend != UG_BLEND_OPAQUE);
        return;
    }
    uint32_t size = backdrop->width << backdrop->sparse;
    const ug_canvas whole =
        backdrop->sparse
            ? ug_make_canvas(arena, size, size, (float[]){0, 0, 0, 1}, studio->scene.convention)
            : *backdrop;
    paint_landscape(&studio->scene, from, &whole);
    if (color)
        *color = texels_of(arena, size, whole.colors[0], 1);
    if (depth)
        *depth = texels_of(arena, size, whole.depth, 4);
    for (uint32_t i = 0; backdrop->sparse && i < backdrop->width * backdrop->height; i++) {
        ug_pixel at = ug_picture_pixel(backdrop, (int32_t)(i % backdrop->width),
                                       (int32_t)(i / backdrop->width));
        memcpy(backdrop->colors[0] + (size_t)i * 4,
               whole.colors[0] + ((size_t)at.y * size + (size_t)at.x) * 4, 4 * sizeof(float));
    }
    /* The landscape never hides the shape. */
    for (size_t i = 0; i < (size_t)backdrop->width * backdrop->height; i++)
        backdrop->depth[i] = (float)!studio->scene.convention.reversed_z;
}

/* Puts the mesh's one instance where the object is. Each row's name ends in its number. */
static void place_instance(ug_arena *arena, ug_mesh *mesh, const ug_scene *scene) {
    const ug_matrix model = ug_moment_of(scene, false).model;
    for (uint32_t i = 0; i < mesh->streams.count; i++) {
        ug_stream *stream = &mesh->streams.items[i];
        if (!stream->per_instance)
            continue;
        float *row = UG_NEW(arena, float, 4);
        for (int column = 0; column < 4; column++)
            row[column] = model.at[column][stream->name[strlen(stream->name) - 1] - '0'];
        stream->values = row;
    }
}

const char *ug_studio_shape(const ug_source_material *material, const ug_studio_desc *desc) {
    if (material->domain == UG_DOMAIN_POST)
        return "screen";
    if (desc->mesh || desc->shape)
        return desc->mesh ? "mesh" : desc->shape;
    return material->domain == UG_DOMAIN_UI ? "plane" : ug_is_decal(material) ? "box" : "sphere";
}

ug_studio ug_open_studio(ug_arena *arena, ug_subject *subject, ug_studio_desc desc) {
    static const float white[] = {1};
    ug_domain domain = subject->material->domain;
    bool is_decal = ug_is_decal(subject->material);
    const char *name = ug_studio_shape(subject->material, &desc);
    const ug_geometry *own = domain == UG_DOMAIN_POST ? NULL : desc.mesh;
    ug_shape shape = domain == UG_DOMAIN_POST ? UG_SHAPE_SCREEN
                     : own                    ? UG_SHAPE_SPHERE
                                              : (ug_shape)ug_name_index(ug_shape_names, name);
    ug_mesh *mesh = UG_NEW(arena, ug_mesh, 1);
    *mesh = ug_make_mesh(
        arena, (ug_mesh_desc){shape, desc.segments, .z_up = subject->unit->z_up, .geometry = own});

    ug_scene scene = ug_default_scene(mesh, desc.size, desc.size, subject->unit->z_up);
    scene.convention.reversed_z = subject->unit->contract.reversed_z;
    scene.orthographic = domain == UG_DOMAIN_UI;
    scene.turn = shape == UG_SHAPE_BOX || shape == UG_SHAPE_TORUS ? -32
                 : own && !scene.orthographic                     ? -20
                                                                  : 0;
    if (own) {
        scene.reach = ug_measure_geometry(own, scene.centre);
        ug_from_y_up(scene.z_up, scene.centre);
    }
    if (desc.scale[0] != 0)
        memcpy(scene.scale, desc.scale, sizeof scene.scale);
    viewpoint from = OVERLOOK;
    if (is_decal) {
        float distance = frame(&scene, shape == UG_SHAPE_PLANE, DECAL_TILT, desc.distance);
        from = (viewpoint){{DECAL_SITE[0], GROUND + distance * ug_sinf(DECAL_TILT),
                            DECAL_SITE[1] + distance * ug_cosf(DECAL_TILT)},
                           DECAL_TILT};
        scene.field_of_view *= 0.7F; /* The box's corners are mostly empty. */
    } else if (domain != UG_DOMAIN_POST) {
        frame(&scene, shape == UG_SHAPE_PLANE, shape == UG_SHAPE_PLANE ? 0 : ug_radians(18),
              desc.distance);
    }
    place_instance(arena, mesh, &scene);
    if (domain != UG_DOMAIN_SURFACE)
        UG_PUSH(arena, &scene.settings, (ug_setting){"mesh.color", white, 1, NULL});

    uint32_t held = desc.size >> desc.sparse;
    ug_studio studio = {scene,
                        ug_make_canvas(arena, held, held, (float[]){0, 0, 0, 1}, scene.convention)};
    studio.backdrop.sparse = desc.sparse;
    paint_backdrop(arena, subject, &studio, from);
    for (uint32_t i = 0; i < subject->layout->textures.count; i++) {
        ug_shadow_pass *draw = ug_find_shadow_pass(&subject->layout->textures.items[i].texture);
        if (draw)
            subject->textures[i] = draw(arena, &scene);
    }
    return studio;
}

ug_canvas ug_make_studio_canvas(ug_arena *arena, const ug_studio *studio) {
    ug_canvas canvas = ug_make_canvas(arena, studio->backdrop.width, studio->backdrop.height,
                                      (float[4]){0}, studio->scene.convention);
    canvas.sparse = studio->backdrop.sparse;
    return canvas;
}

void ug_clear_to_backdrop(const ug_studio *studio, const ug_canvas *canvas) {
    size_t count = (size_t)canvas->width * canvas->height;
    memcpy(canvas->colors[0], studio->backdrop.colors[0], count * 4 * sizeof(float));
    memcpy(canvas->depth, studio->backdrop.depth, count * sizeof(float));
}

bool ug_leaves_a_mark(const ug_studio *studio, const ug_drawable *drawable, ug_jobs *jobs,
                      const ug_canvas *canvas) {
    static const float plain[] = {0.317F, 0.113F, 0.571F};
    size_t count = (size_t)canvas->width * canvas->height * 4;
    ug_clear_to_backdrop(studio, canvas);
    for (size_t i = 0; i < count; i += 4)
        memcpy(canvas->colors[0] + i, plain, sizeof plain);
    ug_render(drawable, &studio->scene, jobs, canvas);
    for (size_t i = 0; i < count; i++)
        if (i % 4 != 3 && canvas->colors[0][i] != plain[i % 4])
            return true;
    return false;
}

bool ug_refuse_empty_picture(const ug_source_material *material, ug_diagnostics *diagnostics) {
    ug_report(diagnostics, UG_ERROR, material->where,
              "material '%s' draws nothing on its highest tier, so there is no picture to judge by",
              material->name);
    return ug_report(diagnostics, UG_NOTE, (ug_location){0},
                     "'underglow preview' shows what is drawn: parameters have their defaults, and "
                     "inputs that only your engine knows are 0");
}

bool ug_encodes_output(const ug_shading *shading, uint32_t tier) {
    for (uint32_t i = 0; i < shading->terms.count; i++) {
        const ug_term *term = &shading->terms.items[i];
        if (term->encodes && (term->pins[tier] == UG_UNPINNED ||
                              strcmp(term->forms.items[term->pins[tier]], "off") != 0))
            return true;
    }
    return false;
}

static bool has_term(const ug_shading *shading, const char *kind) {
    for (uint32_t i = 0; i < shading->terms.count; i++)
        if (strcmp(shading->terms.items[i].kind, kind) == 0)
            return true;
    return false;
}

bool ug_is_inverted_hull(const ug_shading *shading) {
    return has_term(shading, "push") && shading->passes.items[0].state.cull == UG_CULL_FRONT;
}

bool ug_is_decal(const ug_source_material *material) {
    return material->domain == UG_DOMAIN_SURFACE && material->shadings.count &&
           has_term(material->shadings.items, "box_decal");
}
