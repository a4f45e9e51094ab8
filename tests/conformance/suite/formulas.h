/* The formulas of the terms in doubles, written from their definitions and not from the library. */
#ifndef CONFORMANCE_FORMULAS_H
#define CONFORMANCE_FORMULAS_H

#include "tests/conformance/suite/suite.h"

/* What one pixel of a flat scene of swatches sees. */
typedef struct sight {
    vector position, normal, tangent, vertex_color;
    vector view, light, light_color;
    double distance;
    double wrapped; /* 0.5 N.L + 0.5 */
} sight;

sight look_at(const scene *swatches, uint32_t pixel);

/* Draws the scene, and compares every pixel with the formula. */
typedef vector formula(const sight *at, const void *context);
void expect_formula(const scene *swatches, formula *expected, const void *context,
                    double tolerance);

/* Arithmetic in floats, and what passes through a baked texture of halves. */
#define FLOAT_TOLERANCE 1e-4
#define BAKED_TOLERANCE 5e-3

typedef struct stop {
    double position;
    vector color;
} stop;

vector ramp_at(const stop *stops, size_t count, double x);
#define RAMP_AT(stops, x) ramp_at(stops, UG_COUNT(stops), x)

vector from_hex(uint32_t srgb);
double luminance(vector color);
double farness(const sight *at, double near, double far);

/* The g of the fresnel term, and the product of its two biases. */
double rim_angle(const sight *at, double widening);
double rim_bias(const sight *at, double up_bias, double top_bias);

#endif
