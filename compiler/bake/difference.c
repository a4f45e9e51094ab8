#include <math.h>

#include "compiler/bake/images.h"
#include "compiler/support/color.h"
#include "compiler/support/numbers.h"

static void convert(float color[3], bool in_oklab) {
    for (int c = 0; c < 3; c++)
        color[c] = ug_clampf(color[c], 0, 1);
    if (in_oklab)
        ug_oklab_from_linear(color, color);
}

void ug_bake_difference(const ug_bitmap *image, const float placeholder[3], bool in_oklab) {
    float origin[] = {placeholder[0], placeholder[1], placeholder[2]};
    convert(origin, in_oklab);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        float *color = image->pixels + i * 4;
        convert(color, in_oklab);
        for (int c = 0; c < 3; c++)
            color[c] = 0.5F + (color[c] - origin[c]) / 2;
    }
}
