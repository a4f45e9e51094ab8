/* Mip flooding: Feeley, "Interactive Wind and Vegetation in God of War", GDC 2019. */
#include <string.h>

#include "compiler/bake/images.h"

enum { MOST_LEVELS = 16 };

/* Mean colours, and how much lies under each. */
typedef struct level {
    size_t width, height;
    float *colors;
    const float *weights;
} level;

static size_t parent_of(const level *fine, size_t texel) {
    return texel / fine->width / 2 * ((fine->width + 1) / 2) + texel % fine->width / 2;
}

static level halve(ug_arena *arena, const level *fine) {
    level coarse = {.width = (fine->width + 1) / 2, .height = (fine->height + 1) / 2};
    float *weights = UG_NEW(arena, float, coarse.width *coarse.height);
    coarse.colors = UG_NEW(arena, float, coarse.width *coarse.height * 4);
    coarse.weights = weights;
    for (size_t i = 0; i < fine->width * fine->height; i++) {
        if (fine->weights[i] == 0)
            continue;
        size_t parent = parent_of(fine, i);
        weights[parent] += fine->weights[i];
        float *mean = coarse.colors + parent * 4;
        for (size_t c = 0; c < 3; c++)
            mean[c] += (fine->colors[i * 4 + c] - mean[c]) * (fine->weights[i] / weights[parent]);
    }
    return coarse;
}

bool ug_flood(ug_arena *arena, const ug_bitmap *image, const float *weights) {
    level levels[MOST_LEVELS] = {{image->width, image->height, image->pixels, weights}};
    level *at = levels;
    for (; at->width * at->height > 1; at++)
        at[1] = halve(arena, at);
    if (at->weights[0] == 0)
        return false;
    while (at > levels) {
        at--;
        for (size_t i = 0; i < at->width * at->height; i++)
            if (at->weights[i] == 0)
                memcpy(at->colors + i * 4, at[1].colors + parent_of(at, i) * 4, 3 * sizeof(float));
    }
    return true;
}
