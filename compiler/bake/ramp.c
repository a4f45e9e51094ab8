#include "compiler/bake/bake.h"

#include "compiler/support/color.h"

static void bake_row(const ug_ramp *ramp, uint8_t *texels) {
    uint32_t passed = 0;
    for (size_t i = 0; i < UG_RAMP_WIDTH; i++) {
        double x = (double)i / (UG_RAMP_WIDTH - 1);
        /* The first texel passes no stop, so it holds the first even under a hard step at 0. */
        while (i && passed < ramp->count && ramp->stops[passed].position <= x)
            passed++;
        const ug_ramp_stop *from = &ramp->stops[passed ? passed - 1 : 0];
        const ug_ramp_stop *to = &ramp->stops[passed < ramp->count ? passed : passed - 1];
        double t = from == to ? 0 : (x - from->position) / (to->position - from->position);
        float color[4];
        for (int c = 0; c < 4; c++)
            color[c] = (float)(from->color[c] + (to->color[c] - from->color[c]) * t);
        ug_rgba16f_store(texels + i * UG_RGBA16F_SIZE, color);
    }
}

ug_bytes ug_bake_ramps(ug_arena *arena, const ug_ramp *rows, uint32_t count) {
    const size_t row_size = (size_t)UG_RAMP_WIDTH * UG_RGBA16F_SIZE;
    uint8_t *texels = ug_alloc(arena, count, row_size);
    for (uint32_t i = 0; i < count; i++)
        bake_row(&rows[i], texels + i * row_size);
    return (ug_bytes){texels, count * row_size};
}
