/* The cycle model: what each operation asks of a GPU's units, and how long a GPU takes over that.
 * The counter and the passes both price with it. docs/reference/cycles.md describes it. */
#ifndef UG_CYCLES_H
#define UG_CYCLES_H

#include <stdbool.h>
#include <stdint.h>

/* Each kind of work is an enumerator, and the key of its rate in a profile. */
#define UG_WORK_KINDS(X) \
    X(UG_WORK_ARITHMETIC, arithmetic) /* Sums, products and multiply-adds of 32-bit floats. */ \
    X(UG_WORK_HALF, half)             /* The same with RelaxedPrecision. */ \
    X(UG_WORK_LOGIC, logic)           /* Comparisons, selections, min, max, and integers. */ \
    X(UG_WORK_ROUNDING, rounding)     /* Floor and its like, and conversions to integers. */ \
    X(UG_WORK_SPECIAL, special)       /* Reciprocals, roots, exp2, log2, sin and cos. */ \
    X(UG_WORK_TEXTURE, texture)       /* Bilinear samples. */ \
    X(UG_WORK_VARYING, varying)       /* Interpolated scalars. */ \
    X(UG_WORK_OUTPUT, output)         /* Colours written, or 1 for a pixel that has none. */

#define UG_WORK_ENUMERATOR(name, key) name,
typedef enum ug_work_kind { UG_WORK_KINDS(UG_WORK_ENUMERATOR) UG_WORK_KIND_COUNT } ug_work_kind;

/* Scalar operations for one pixel. It is the same on every GPU. */
typedef struct ug_work {
    float of[UG_WORK_KIND_COUNT];
} ug_work;

static inline void ug_add_work(ug_work *sum, ug_work part, double times) {
    for (int kind = 0; kind < UG_WORK_KIND_COUNT; kind++)
        sum->of[kind] += (float)(part.of[kind] * times);
}

static inline bool ug_has_work(ug_work work) {
    bool any = false;
    for (int kind = 0; kind < UG_WORK_KIND_COUNT; kind++)
        any |= work.of[kind] > 0;
    return any;
}

/* One component of a SPIR-V operation: `code` is a core opcode, or UG_WORK_GLSL plus a number of
 * GLSL.std.450. It is of what does not break up into other operations, so a division is a product
 * and UG_WORK_RECIPROCAL. A product that only feeds sums is free, and so is a saturation. */
enum { UG_WORK_GLSL = 1 << 16, UG_WORK_RECIPROCAL = 2 << 16 };
ug_work ug_work_of(uint32_t code);

/* The same work on 16-bit floats. */
ug_work ug_halve_work(ug_work work);

/* `dimension` is a SpvDim. */
ug_work ug_work_of_sample(uint32_t dimension, bool has_gradients);

/* One core of a GPU. */
typedef struct ug_profile {
    const char *name;
    double rates[UG_WORK_KIND_COUNT]; /* Operations in a clock. */
    double interpolation;             /* The arithmetic that a varying takes as well. */
    bool measured;
} ug_profile;

extern const char *const ug_work_names[]; /* Ends in a null, as do the next two. */
extern const char *const ug_unit_names[];
extern const char *const ug_profile_names[];
extern const ug_profile ug_profiles[]; /* In the order of their names. The first is the default. */

typedef enum ug_gpu_unit {
    UG_UNIT_ARITHMETIC,
    UG_UNIT_SPECIAL,
    UG_UNIT_TEXTURE,
    UG_UNIT_VARYING,
    UG_UNIT_COUNT
} ug_gpu_unit;

enum { UG_CYCLE_PIXELS = 64 };

/* Clocks for that many pixels on one core. */
typedef struct ug_cycles {
    double total, units[UG_UNIT_COUNT];
    ug_gpu_unit bound; /* The busiest. */
} ug_cycles;

/* The total rises little with the work of a unit that has time to spare, and is at least the time
 * that the outputs take. */
ug_cycles ug_cycles_of(const ug_profile *profile, ug_work work);

/* The cycles that one operation of each kind is to blame for, in a shader that does this work. At
 * these prices, the parts of the work add up to the total. */
ug_work ug_cycle_prices(const ug_profile *profile, ug_work whole);

static inline double ug_price_work(ug_work prices, ug_work part) {
    double cycles = 0;
    for (int kind = 0; kind < UG_WORK_KIND_COUNT; kind++)
        cycles += (double)prices.of[kind] * part.of[kind];
    return cycles;
}

/* The nearest whole number, short of the one that stands for no limit. */
uint32_t ug_whole_cycles(double cycles);

#endif
