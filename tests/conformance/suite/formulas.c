#include "tests/conformance/suite/formulas.h"

sight look_at(const scene *swatches, uint32_t pixel) {
    const vertex *corners = swatch(&swatches->mesh, pixel);
    sight at = {.position = mix(load(corners[0].position), load(corners[3].position), 0.5),
                .normal = load(corners->normal),
                .tangent = load(corners->tangent),
                .vertex_color = load(corners->color),
                .light = swatches->light,
                .light_color = swatches->light_color};
    vector to_camera = subtract(swatches->camera, at.position);
    at.distance = length(to_camera);
    at.view = normalize(to_camera);
    at.wrapped = 0.5 * dot(at.normal, at.light) + 0.5;
    return at;
}

void expect_formula(const scene *swatches, formula *expected, const void *context,
                    double tolerance) {
    picture image = draw(swatches);
    for (uint32_t pixel = 0; pixel < SWATCH_COUNT; pixel++) {
        sight at = look_at(swatches, pixel);
        expect_pixel(&image, pixel, expected(&at, context), tolerance);
    }
}

vector ramp_at(const stop *stops, size_t count, double x) {
    vector color = stops[0].color;
    for (const stop *to = stops + 1; to < stops + count && x > to[-1].position; to++) {
        double through = (x - to[-1].position) / (to->position - to[-1].position);
        color = mix(to[-1].color, to->color, saturate(through));
    }
    return color;
}

static double decode(uint32_t byte) {
    double x = (byte & 255) / 255.0;
    return x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
}

vector from_hex(uint32_t srgb) {
    return (vector){decode(srgb >> 16), decode(srgb >> 8), decode(srgb)};
}

double luminance(vector color) {
    return dot(color, VECTOR(0.2126, 0.7152, 0.0722));
}

double farness(const sight *at, double near, double far) {
    return saturate((at->distance - near) / (far - near));
}

double rim_angle(const sight *at, double widening) {
    return saturate((1 - saturate(dot(at->normal, at->view))) * (1 + widening));
}

double rim_bias(const sight *at, double up_bias, double top_bias) {
    double upward = 0.5 * at->normal.y + 0.5;
    double height = 0.5 * at->position.y + 0.5;
    return (1 + (upward - 1) * up_bias) * (1 + (height - 1) * top_bias);
}
