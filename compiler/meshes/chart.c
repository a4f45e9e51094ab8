#include "compiler/meshes/chart.h"

/* How many times the triangles' rows and texels may add up to the whole image. */
enum { MOST_LAYERS = 256 };

typedef struct point {
    double x, y;
} point;

typedef struct drawing {
    const ug_model *model;
    const ug_chart *chart;
    uint32_t triangle;
    point corners[3]; /* In texels, with their centres at whole numbers. */
    double area;      /* Twice, and signed. */
    bool is_inside;
    size_t covered, contested;
} drawing;

static double side_of(point a, point b, point p) {
    return (b.x - a.x) * (p.y - a.y) - (p.x - a.x) * (b.y - a.y);
}

static void take_triangle(drawing *d, uint32_t triangle) {
    d->triangle = triangle;
    d->is_inside = true;
    for (int c = 0; c < 3; c++) {
        const float *uv =
            d->model->vertices.items[d->model->triangles.items[triangle].corners[c]].uv;
        d->corners[c] =
            (point){(double)uv[0] * d->chart->width - 0.5, (double)uv[1] * d->chart->height - 0.5};
        d->is_inside &= fabsf(uv[0] - 0.5F) < 0.501F && fabsf(uv[1] - 0.5F) < 0.501F;
    }
    d->area = side_of(d->corners[0], d->corners[1], d->corners[2]);
}

static ug_chart_texel *texel_at(const ug_chart *chart, int64_t x, int64_t y) {
    int64_t width = chart->width, height = chart->height;
    return &chart->texels[(y % height + height) % height * width + (x % width + width) % width];
}

/* A texel on a side goes to the triangle on its right or below it, so neighbours share none. */
static void draw_row(drawing *d, int64_t y) {
    const point *p = d->corners;
    double left = INFINITY, right = -INFINITY;
    for (int c = 0; c < 3; c++) {
        bool falls = p[c].y < p[(c + 1) % 3].y;
        const point top = p[(c + !falls) % 3], bottom = p[(c + falls) % 3];
        if (top.y > (double)y || bottom.y <= (double)y)
            continue;
        double x = top.x + (bottom.x - top.x) * ((double)y - top.y) / (bottom.y - top.y);
        left = fmin(left, x);
        right = fmax(right, x);
    }
    for (int64_t x = (int64_t)ceil(left); (double)x < right; x++) {
        ug_chart_texel *texel = texel_at(d->chart, x, y);
        const point at = {(double)x, (double)y};
        d->contested += texel->triangle != 0;
        d->covered += texel->triangle == 0;
        if (!texel->triangle)
            *texel = (ug_chart_texel){d->triangle + 1,
                                      {(float)(side_of(p[2], p[0], at) / d->area),
                                       (float)(side_of(p[0], p[1], at) / d->area)}};
    }
}

static double top_of(const point *p) {
    return fmin(fmin(p[0].y, p[1].y), p[2].y);
}

static double bottom_of(const point *p) {
    return fmax(fmax(p[0].y, p[1].y), p[2].y);
}

static void draw_triangle(drawing *d) {
    for (int64_t y = (int64_t)ceil(top_of(d->corners)); (double)y < bottom_of(d->corners); y++)
        draw_row(d, y);
}

/* An island that lies between the texels' centres would otherwise show its neighbour's values. */
static void draw_middle(drawing *d) {
    const point *p = d->corners;
    ug_chart_texel *texel = texel_at(d->chart, llround((p[0].x + p[1].x + p[2].x) / 3),
                                     llround((p[0].y + p[1].y + p[2].y) / 3));
    if (!texel->triangle)
        *texel = (ug_chart_texel){d->triangle + 1, {1.0F / 3, 1.0F / 3}};
}

bool ug_draw_chart(const ug_model *model, int part, ug_chart *chart) {
    enum { COUNTING, INSIDE, OUTSIDE, MIDDLES, STEPS };
    size_t size = (size_t)chart->width * chart->height;
    chart->texels = UG_NEW(model->arena, ug_chart_texel, size);
    drawing d = {model, .chart = chart};
    double work = 0;
    for (int step = 0; step < STEPS; step++) {
        for (uint32_t i = 0; i < model->triangles.count; i++) {
            take_triangle(&d, i);
            if (!ug_is_chosen(&model->triangles.items[i], part))
                continue;
            if (step == COUNTING)
                work += fabs(d.area) / 2 + bottom_of(d.corners) - top_of(d.corners);
            else if (step == MIDDLES)
                draw_middle(&d);
            else if (d.area != 0 && d.is_inside == (step == INSIDE))
                draw_triangle(&d);
        }
        if (work > MOST_LAYERS * (double)size + model->triangles.count)
            return ug_report(model->diagnostics, UG_ERROR, UG_FILE(model->path),
                             "its UVs cover the image more than %d times; a bake needs each point "
                             "to have a place of its own",
                             MOST_LAYERS);
    }
    if (d.contested > d.covered / 100)
        ug_report(model->diagnostics, UG_WARNING, UG_FILE(model->path),
                  "%.0f%% of its UVs overlap others, and take their values%s",
                  100.0 * (double)d.contested / (double)(d.contested + d.covered),
                  part < 0 && model->parts.count > 2 ? "; --material bakes one material's part"
                                                     : "");
    return true;
}

const uint32_t *ug_find_padding(ug_arena *arena, const ug_chart *chart) {
    uint32_t width = chart->width, size = width * chart->height, count = 0;
    uint32_t *nearest = UG_NEW(arena, uint32_t, size);
    uint32_t *queue = UG_NEW(arena, uint32_t, size);
    for (uint32_t i = 0; i < size; i++) {
        nearest[i] = chart->texels[i].triangle ? i : size;
        if (chart->texels[i].triangle)
            queue[count++] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = queue[i];
        const uint32_t around[] = {at % width ? at - 1 : at, (at + 1) % width ? at + 1 : at,
                                   at >= width ? at - width : at,
                                   at + width < size ? at + width : at};
        for (size_t k = 0; k < UG_COUNT(around); k++)
            if (nearest[around[k]] == size) {
                nearest[around[k]] = nearest[at];
                queue[count++] = around[k];
            }
    }
    return nearest;
}
