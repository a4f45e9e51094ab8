#include <stdlib.h>

#include "compiler/support/color.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"
#include "compiler/support/image.h"
#include "tests/conformance/suite/suite.h"

picture blank_picture(const scene *scene) {
    uint32_t count = scene->width * scene->height;
    return (picture){.width = scene->width,
                     .height = scene->height,
                     .clear = {0.03125F, 0.046875F, 0.0625F, 0.25F},
                     .color = UG_NEW(&memory, float, count * 4),
                     .depth = UG_NEW(&memory, float, count)};
}

picture submit(const scene *scene, const host_draw *draws, uint32_t count) {
    picture image = blank_picture(scene);
    const char *failure = host_under_test.draw(draws, count, &image);
    if (failure)
        fail_msg("%s, %s %s: %s", scene->material->name, draws->variant.tier, draws->variant.pass,
                 failure);
    return image;
}

picture draw(const scene *scene) {
    host_draw one = prepare(scene);
    return submit(scene, &one, 1);
}

bool is_drawn(const picture *image, uint32_t pixel) {
    return image->depth[pixel] != 1 || difference(color_at(image, pixel), load(image->clear)) != 0;
}

uint32_t count_drawn(const picture *image) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < image->width * image->height; i++)
        count += is_drawn(image, i);
    return count;
}

double difference(vector actual, vector expected) {
    const double have[] = {XYZ(actual)};
    const double want[] = {XYZ(expected)};
    double worst = 0;
    for (int i = 0; i < 3; i++) {
        double apart = fabs(have[i] - want[i]) / fmax(fabs(want[i]), 1);
        worst = isfinite(apart) ? fmax(worst, apart) : INFINITY;
    }
    return worst;
}

void expect_pixel(const picture *image, uint32_t pixel, vector expected, double tolerance) {
    vector actual = color_at(image, pixel);
    if (difference(actual, expected) > tolerance)
        fail_msg("pixel (%u, %u) is (%.7g, %.7g, %.7g), not (%.7g, %.7g, %.7g)",
                 pixel % image->width, pixel / image->width, XYZ(actual), XYZ(expected));
}

void save_picture(const picture *image, const char *format, ...) {
    const char *folder = getenv("UNDERGLOW_PICTURES");
    if (!folder)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *name = ug_format_list(&memory, format, arguments);
    va_end(arguments);
    uint32_t size = image->width * image->height * 4;
    uint8_t *bytes = UG_NEW(&memory, uint8_t, size);
    for (uint32_t i = 0; i < size; i++)
        bytes[i] =
            i % 4 == 3 ? 255 : (uint8_t)lround(255 * ug_srgb_encode(saturate(image->color[i])));
    const char *path =
        ug_format_string(&memory, "%s/%s/%s.png", folder, host_under_test.name, name);
    const char *failure =
        ug_write_file(path, ug_encode_png(&memory, bytes, image->width, image->height));
    if (failure)
        fail_msg("cannot write %s: %s", path, failure);
}
