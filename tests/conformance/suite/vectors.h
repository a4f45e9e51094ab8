/* Vectors, colours and matrices in doubles, in which tests work out what they expect. */
#ifndef CONFORMANCE_VECTORS_H
#define CONFORMANCE_VECTORS_H

#include <math.h>

#define PI 3.14159265358979323846

typedef struct vector {
    double x, y, z;
} vector;

#define VECTOR(...) ((vector){__VA_ARGS__})
#define XYZ(v) (v).x, (v).y, (v).z

typedef struct matrix {
    double at[4][4]; /* Column, then row. */
} matrix;

static inline double clamp(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

static inline double saturate(double x) {
    return clamp(x, 0, 1);
}

static inline vector grey(double x) {
    return (vector){x, x, x};
}

static inline vector add(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector times(vector a, vector b) {
    return (vector){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline vector scale(vector a, double factor) {
    return times(a, grey(factor));
}

static inline vector subtract(vector a, vector b) {
    return add(a, scale(b, -1));
}

static inline vector mix(vector a, vector b, double t) {
    return add(scale(a, 1 - t), scale(b, t));
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(vector a) {
    return sqrt(dot(a, a));
}

static inline vector normalize(vector a) {
    return scale(a, 1 / length(a));
}

static inline vector load(const float *numbers) {
    return (vector){numbers[0], numbers[1], numbers[2]};
}

static inline void store(float *numbers, vector a) {
    numbers[0] = (float)a.x;
    numbers[1] = (float)a.y;
    numbers[2] = (float)a.z;
}

static inline matrix from_columns(vector x, vector y, vector z, vector origin) {
    return (matrix){{{XYZ(x), 0}, {XYZ(y), 0}, {XYZ(z), 0}, {XYZ(origin), 1}}};
}

static inline matrix scaling(vector by) {
    return from_columns(VECTOR(by.x, 0, 0), VECTOR(0, by.y, 0), VECTOR(0, 0, by.z), grey(0));
}

static inline matrix translation(vector by) {
    return from_columns(VECTOR(1, 0, 0), VECTOR(0, 1, 0), VECTOR(0, 0, 1), by);
}

static inline matrix product(matrix a, matrix b) {
    matrix result = {0};
    for (int i = 0; i < 64; i++)
        result.at[i / 16][i / 4 % 4] += a.at[i % 4][i / 4 % 4] * b.at[i / 16][i % 4];
    return result;
}

/* About x, and then about y. */
static inline matrix rotation(double pitch, double yaw) {
    vector x = {cos(yaw), 0, -sin(yaw)};
    vector y = {sin(yaw) * sin(pitch), cos(pitch), cos(yaw) * sin(pitch)};
    return from_columns(x, y, cross(x, y), grey(0));
}

/* `w` is 1 for a point and 0 for a direction. */
static inline vector transform(matrix m, vector v, double w) {
    double rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = m.at[0][i] * v.x + m.at[1][i] * v.y + m.at[2][i] * v.z + m.at[3][i] * w;
    return (vector){rows[0], rows[1], rows[2]};
}

#endif
