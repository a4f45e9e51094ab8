/* Each shape is a function of two parameters. Its normals and tangents follow from that. */
#include "compiler/eval/mesh.h"

#include <math.h>
#include <string.h>

#include "compiler/support/numbers.h"

const char *const ug_shape_names[] = {"sphere", "plane", "torus", "box", NULL};

enum { POSITION, NORMAL, TANGENT, UV, UV1, COLOR, JOINTS, WEIGHTS, STREAM_COUNT };

static const ug_stream vertex_streams[STREAM_COUNT] = {
    {"position", .components = 3}, {"normal", .components = 3},  {"tangent", .components = 4},
    {"uv", .components = 2},       {"uv1", .components = 2},     {"color", .components = 4},
    {"joints", .components = 4},   {"weights", .components = 4},
};

typedef struct point {
    double x, y, z;
} point;

/* Seen from outside, `a` runs from 0 to 1 to the right, and `b` downwards. Y is up. */
typedef point surface_point(uint32_t face, double a, double b);

typedef struct surface {
    surface_point *at;
    uint32_t faces, columns, rows;
    double repeats;      /* Of the texture along `a`, which keeps its texels about square. */
    const double *lines; /* Where the columns and rows lie, or null for even steps. */
} surface;

static point on_sphere(uint32_t face, double a, double b) {
    (void)face;
    double around = (2 * a - 1) * UG_PI;
    return (point){ug_sin(b * UG_PI) * ug_sin(around), ug_cos(b * UG_PI),
                   ug_sin(b * UG_PI) * ug_cos(around)};
}

static point on_plane(uint32_t face, double a, double b) {
    (void)face;
    return (point){2 * a - 1, 1 - 2 * b, 0};
}

static point on_screen(uint32_t face, double a, double b) {
    (void)face;
    return (point){2 * a - 1, 2 * b - 1, 0};
}

static point on_torus(uint32_t face, double a, double b) {
    (void)face;
    const double tube = 0.34;
    double around = (2 * a - 1) * UG_PI;
    double reach = 1 - tube + tube * ug_sin(2 * UG_PI * b);
    return (point){reach * ug_sin(around), reach * ug_cos(around), -tube * ug_cos(2 * UG_PI * b)};
}

/* 1 on a face's sunken panel, and 0 on its frame. */
static double in_panel(double s) {
    double t = ug_clamp((0.78 - fabs(s)) / 0.08, 0, 1);
    return t * t * (3 - 2 * t);
}

static point on_box(uint32_t face, double a, double b) {
    const double bevel = 0.1;
    double s = 2 * a - 1;
    double t = 1 - 2 * b;
    point core = {ug_clamp(s, bevel - 1, 1 - bevel), ug_clamp(t, bevel - 1, 1 - bevel), 1 - bevel};
    point out = {s - core.x, t - core.y, bevel};
    double scale = bevel / sqrt(out.x * out.x + out.y * out.y + out.z * out.z);
    point p = {core.x + out.x * scale, core.y + out.y * scale,
               core.z + out.z * scale - 0.05 * in_panel(s) * in_panel(t)};
    const point turned[] = {{p.z, p.y, -p.x}, {-p.z, p.y, p.x}, {p.x, p.z, -p.y},
                            {p.x, -p.z, p.y}, {p.x, p.y, p.z},  {-p.x, p.y, -p.z}};
    return turned[face];
}

static const double box_lines[] = {0,     0.03, 0.05,  0.11,  0.125, 0.135, 0.15, 0.325, 0.5,
                                   0.675, 0.85, 0.865, 0.875, 0.89,  0.95,  0.97, 1};

static surface surface_of(ug_shape shape, uint32_t segments) {
    const uint32_t cells = UG_COUNT(box_lines) - 1;
    switch (shape) {
    case UG_SHAPE_SPHERE: return (surface){on_sphere, 1, segments, (segments + 1) / 2, 2, NULL};
    case UG_SHAPE_TORUS: return (surface){on_torus, 1, segments, (segments + 1) / 2, 3, NULL};
    case UG_SHAPE_BOX: return (surface){on_box, 6, cells, cells, 1, box_lines};
    case UG_SHAPE_PLANE:
        return (surface){on_plane, 1, (segments + 3) / 4, (segments + 3) / 4, 1, NULL};
    default: return (surface){on_screen, 1, 0, 0, 1, NULL};
    }
}

static point direction(point from, point to) {
    point d = {to.x - from.x, to.y - from.y, to.z - from.z};
    double length = sqrt(d.x * d.x + d.y * d.y + d.z * d.z);
    return (point){d.x / length, d.y / length, d.z / length};
}

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

typedef struct builder {
    ug_mesh mesh;
    surface surface;
    bool z_up;
    float *streams[STREAM_COUNT];
    uint32_t *indices;
} builder;

static void put_vertex(builder *to, double values[STREAM_COUNT][4]) {
    for (uint32_t i = 0; i < STREAM_COUNT; i++) {
        uint32_t components = vertex_streams[i].components;
        float *value = to->streams[i] + (size_t)to->mesh.vertex_count * components;
        for (uint32_t c = 0; c < components; c++)
            value[c] = (float)values[i][c];
        if (i <= TANGENT)
            ug_from_y_up(to->z_up, value);
    }
    to->mesh.vertex_count++;
}

static void add_vertex(builder *to, uint32_t face, double a, double b) {
    const double step = 1e-6;
    surface_point *at = to->surface.at;
    double off_pole = ug_clamp(b, step, 1 - step);
    point p = at(face, a, b);
    point right = direction(at(face, a - step, off_pole), at(face, a + step, off_pole));
    point down = direction(at(face, a, b - step), at(face, a, b + step));
    point normal = direction((point){0}, cross(down, right));
    /* uv1 gives each face its own cell of a lightmap. */
    uint32_t across = (to->surface.faces + 1) / 2;
    uint32_t cell_row = face / across;
    uint32_t cell_rows = to->surface.faces / across;
    double height = ug_clamp(p.y / 2 + 0.5, 0, 1);
    double values[STREAM_COUNT][4] = {
        [POSITION] = {p.x, p.y, p.z},
        [NORMAL] = {normal.x, normal.y, normal.z},
        [TANGENT] = {right.x, right.y, right.z, 1},
        [UV] = {(a - 0.5) * to->surface.repeats + 0.5, b},
        [UV1] = {(face % across + a) / across, (cell_row + b) / cell_rows},
        [COLOR] = {p.x / 2 + 0.5, p.y / 2 + 0.5, p.z / 2 + 0.5, 1},
        [JOINTS] = {0, 1},
        [WEIGHTS] = {1 - height, height},
    };
    put_vertex(to, values);
}

static void add_geometry(builder *to, const ug_geometry *geometry) {
    for (const ug_vertex *v = geometry->vertices; v < geometry->vertices + geometry->vertex_count;
         v++) {
        const float *const fields[] = {v->position, v->normal, v->tangent, v->uv, v->uv1, v->color};
        double values[STREAM_COUNT][4] = {[JOINTS] = {0, 1}, [WEIGHTS] = {1}};
        for (size_t i = 0; i < UG_COUNT(fields); i++)
            for (uint32_t c = 0; c < vertex_streams[i].components; c++)
                values[i][c] = fields[i][c];
        put_vertex(to, values);
    }
    to->mesh.indices = geometry->indices;
    to->mesh.index_count = geometry->index_count;
}

static void add_triangle(builder *to, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(to->indices + to->mesh.index_count, (uint32_t[]){a, b, c}, 3 * sizeof a);
    to->mesh.index_count += 3;
}

static void add_face(builder *to, uint32_t face) {
    const surface *of = &to->surface;
    for (uint32_t row = 0; row <= of->rows; row++)
        for (uint32_t column = 0; column <= of->columns; column++) {
            uint32_t here = to->mesh.vertex_count;
            uint32_t above = here - of->columns - 1;
            add_vertex(to, face, of->lines ? of->lines[column] : (double)column / of->columns,
                       of->lines ? of->lines[row] : (double)row / of->rows);
            if (!row || !column)
                continue;
            /* Diagonals run towards the corners, so that all four of a panel's look alike. */
            bool falls = (2 * row > of->rows) == (2 * column > of->columns);
            add_triangle(to, above - 1, here - 1, falls ? here : above);
            add_triangle(to, falls ? above - 1 : here - 1, here, above);
        }
}

float ug_measure_geometry(const ug_geometry *geometry, float centre[3]) {
    float reach = 0;
    for (int c = 0; c < 3; c++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < geometry->vertex_count; i++) {
            low = fminf(low, geometry->vertices[i].position[c]);
            high = fmaxf(high, geometry->vertices[i].position[c]);
        }
        centre[c] = (low + high) / 2;
        reach = fmaxf(reach, (high - low) / 2);
    }
    return reach;
}

static void find_bounds(ug_mesh *mesh, const float *positions) {
    memcpy(mesh->bounds_min, positions, sizeof mesh->bounds_min);
    memcpy(mesh->bounds_max, positions, sizeof mesh->bounds_max);
    for (size_t i = 0; i < (size_t)mesh->vertex_count * 3; i++) {
        mesh->bounds_min[i % 3] = fminf(mesh->bounds_min[i % 3], positions[i]);
        mesh->bounds_max[i % 3] = fmaxf(mesh->bounds_max[i % 3], positions[i]);
    }
}

/* The rows of each instance's matrix: side by side along X, each turned further about it. */
static void add_instances(ug_arena *arena, ug_mesh *mesh) {
    static const char *const names[] = {"row0",          "row1",          "row2",
                                        "previous_row0", "previous_row1", "previous_row2"};
    uint32_t count = mesh->instance_count;
    for (uint32_t row = 0; row < 3; row++) {
        float *values = UG_NEW(arena, float, (size_t)count * 4);
        for (uint32_t i = 0; i < count; i++) {
            float size = 1 / (float)count;
            float cosine = size * ug_cosf(0.4F * (float)i);
            float sine = size * ug_sinf(0.4F * (float)i);
            const float matrix[3][4] = {{size, 0, 0, (float)(2 * i + 1) * size - 1},
                                        {0, cosine, -sine, 0},
                                        {0, sine, cosine, 0}};
            memcpy(values + (size_t)i * 4, matrix[row], sizeof matrix[row]);
        }
        UG_PUSH(arena, &mesh->streams, (ug_stream){names[row], 4, true, values});
        UG_PUSH(arena, &mesh->streams, (ug_stream){names[row + 3], 4, true, values});
    }
}

ug_mesh ug_make_mesh(ug_arena *arena, ug_mesh_desc desc) {
    bool screen = desc.shape == UG_SHAPE_SCREEN;
    builder to = {.mesh.instance_count = desc.instances ? desc.instances : 1,
                  .surface = surface_of(desc.shape, desc.segments ? desc.segments : 64),
                  .z_up = desc.z_up && !screen};
    size_t most = 3 + (size_t)to.surface.faces * (to.surface.columns + 1) * (to.surface.rows + 1);
    to.mesh.indices = to.indices = UG_NEW(arena, uint32_t, most * 6);
    most = desc.geometry ? desc.geometry->vertex_count : most;
    for (uint32_t i = 0; i < STREAM_COUNT; i++) {
        ug_stream stream = vertex_streams[i];
        stream.values = to.streams[i] = UG_NEW(arena, float, most *stream.components);
        UG_PUSH(arena, &to.mesh.streams, stream);
    }
    if (desc.geometry) {
        add_geometry(&to, desc.geometry);
    } else if (screen) {
        add_vertex(&to, 0, 0, 0);
        add_vertex(&to, 0, 2, 0);
        add_vertex(&to, 0, 0, 2);
        add_triangle(&to, 0, 1, 2);
    } else {
        for (uint32_t face = 0; face < to.surface.faces; face++)
            add_face(&to, face);
    }
    find_bounds(&to.mesh, to.streams[POSITION]);
    add_instances(arena, &to.mesh);
    return to.mesh;
}

const ug_stream *ug_find_stream(const ug_mesh *mesh, const char *name, bool per_instance) {
    for (uint32_t i = 0; i < mesh->streams.count; i++) {
        const ug_stream *stream = &mesh->streams.items[i];
        if (stream->per_instance == per_instance && strcmp(stream->name, name) == 0)
            return stream;
    }
    return NULL;
}
