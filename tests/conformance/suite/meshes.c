#include "tests/conformance/suite/suite.h"

typedef struct point {
    vector position, normal, tangent;
} point;

/* A surface over u and v from 0 to 1. Its normal is on the side of cross(d/du, d/dv). */
typedef point surface(double u, double v, int part);

static vertex make_vertex(point at, double u, double v) {
    vector p = at.position;
    float bend = (float)saturate(0.5 + 0.4 * p.y);
    vertex made = {.tangent = {[3] = 1},
                   .uv = {(float)u, (float)v},
                   .uv1 = {(float)(0.1 + 0.7 * v), (float)(0.9 - 0.6 * u)},
                   .color = {[3] = (float)(0.7 + 0.2 * sin(p.x + p.y))},
                   .joints = {0, 3, 1, 2},
                   .weights = {bend * 0.6F, (1 - bend) * 0.7F, bend * 0.4F, (1 - bend) * 0.3F}};
    store(made.position, p);
    store(made.normal, at.normal);
    store(made.tangent, at.tangent);
    store(made.color, VECTOR(0.5 + 0.5 * sin(2 * p.x), 0.5 + 0.3 * p.y, 0.5 + 0.4 * cos(p.z)));
    return made;
}

static void add_grid(mesh *made, surface *shape, int part, uint32_t columns, uint32_t rows) {
    uint32_t first = made->vertices.count;
    uint32_t stride = columns + 1;
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            double u = (double)column / columns;
            double v = (double)row / rows;
            UG_PUSH(&memory, &made->vertices, make_vertex(shape(u, v, part), u, v));
            uint32_t corners[] = {0, 1, stride + 1, 0, stride + 1, stride};
            for (int i = 0; i < 6 && row < rows && column < columns; i++)
                UG_PUSH(&memory, &made->indices, first + row * stride + column + corners[i]);
        }
    }
}

static mesh make_mesh(surface *shape, int parts, uint32_t columns, uint32_t rows) {
    mesh made = {0};
    for (int part = 0; part < parts; part++)
        add_grid(&made, shape, part, columns, rows);
    return made;
}

static point on_square(double u, double v, int part) {
    (void)part;
    return (point){{2 * u - 1, 2 * v - 1, 0}, {0, 0, 1}, {1, 0, 0}};
}

mesh make_square(void) {
    return make_mesh(on_square, 1, 1, 1);
}

static point on_sphere(double u, double v, int part) {
    (void)part;
    double around = 2 * PI * (u - 0.5);
    double up = PI * (v - 0.5);
    vector normal = {sin(around) * cos(up), sin(up), cos(around) * cos(up)};
    return (point){normal, normal, {cos(around), 0, -sin(around)}};
}

mesh make_sphere(void) {
    return make_mesh(on_sphere, 1, 48, 24);
}

static vector pebble_position(vector p) {
    return scale(p, 1 + 0.12 * sin(3 * p.x + 1) + 0.1 * sin(2 * p.y + 3 * p.z));
}

static point on_pebble(double u, double v, int part) {
    point round = on_sphere(u, v, part);
    vector at = pebble_position(round.position);
    vector steps[] = {round.tangent, cross(round.normal, round.tangent)};
    for (int i = 0; i < 2; i++)
        steps[i] = subtract(pebble_position(add(round.position, scale(steps[i], 1e-6))), at);
    return (point){at, normalize(cross(steps[0], steps[1])), normalize(steps[0])};
}

mesh make_pebble(void) {
    return make_mesh(on_pebble, 1, 20, 12);
}

static point on_box(double u, double v, int face) {
    static const double lines[] = {-1, -0.85, -0.7, -0.5, 0, 0.5, 0.7, 0.85, 1};
    matrix turn = face < 4 ? rotation(0, face * PI / 2) : rotation((face - 4.5) * PI, 0);
    vector on_cube = {lines[lround(u * 8)], lines[lround(v * 8)], 1};
    vector core = {clamp(on_cube.x, -0.7, 0.7), clamp(on_cube.y, -0.7, 0.7), 0.7};
    vector normal = normalize(subtract(on_cube, core));
    vector tangent = normalize(cross(VECTOR(0, 1, 0), normal));
    return (point){transform(turn, add(core, scale(normal, 0.3)), 0), transform(turn, normal, 0),
                   transform(turn, tangent, 0)};
}

mesh make_rounded_box(void) {
    return make_mesh(on_box, 6, 8, 8);
}

static point on_swatch(double u, double v, int pixel) {
    int row = SWATCH_SIDE - 1 - pixel / SWATCH_SIDE;
    int column = pixel % SWATCH_SIDE;
    point at = on_square((column + u) / SWATCH_SIDE, (row + v) / SWATCH_SIDE, 0);
    vector centre = on_square((column + 0.5) / SWATCH_SIDE, (row + 0.5) / SWATCH_SIDE, 0).position;
    double tilt = 1.9 * length(centre);
    at.normal = add(scale(normalize(centre), sin(tilt)), VECTOR(0, 0, cos(tilt)));
    at.tangent = normalize(cross(VECTOR(0.2, 1, 0), at.normal));
    return at;
}

mesh make_swatches(void) {
    mesh made = make_mesh(on_swatch, SWATCH_COUNT, 1, 1);
    for (uint32_t i = 0; i < made.vertices.count; i++) {
        vertex *corner = &made.vertices.items[i];
        memcpy(corner->uv1, corner->position, sizeof corner->uv1);
        memmove(corner->color, swatch(&made, i / 4)->color, sizeof corner->color);
    }
    return made;
}
