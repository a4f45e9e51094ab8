#include "compiler/analysis/references.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/build/outputs.h"
#include "compiler/preview/preview.h"
#include "compiler/support/files.h"
#include "compiler/support/image.h"
#include "compiler/support/trail.h"

/* C libraries round some functions differently. That moves a channel by a level, and may tip a few
 * pixels across an edge. */
enum { SIZE = 128, PIXELS = SIZE * SIZE, MOST_LEVELS = 2, MOST_STRAY_PIXELS = 8 };

typedef struct session {
    const ug_references *references;
    const ug_unit *unit;
    const ug_compiled *material;
    ug_findings *findings;
    ug_arena scratch;
    ug_diagnostics errors;
} session;

/* Returns null, or why it cannot be compared. */
static const char *load_stored(ug_arena *arena, const char *path, uint8_t *rgba) {
    ug_bitmap image;
    const char *problem = ug_load_image(arena, path, UG_IMAGE_RAW, &image);
    if (problem)
        return problem;
    if (image.width != SIZE || image.height != SIZE || image.bits > 16)
        return ug_format_string(arena, "it is not a PNG of %d by %d pixels", SIZE, SIZE);
    for (size_t i = 0; i < (size_t)PIXELS * 4; i++)
        rgba[i] = (uint8_t)lrintf(image.pixels[i] * 255);
    return NULL;
}

static int distance(const uint8_t *a, const uint8_t *b) {
    int most = 0;
    for (int channel = 0; channel < 3; channel++)
        most = abs(a[channel] - b[channel]) > most ? abs(a[channel] - b[channel]) : most;
    return most;
}

/* The stored picture, the present one, and where they differ, from red to yellow on black. */
static ug_bytes draw_difference(ug_arena *arena, const uint8_t *stored, const uint8_t *present) {
    const size_t panel = (size_t)SIZE * 4;
    uint8_t *rgba = ug_alloc(arena, PIXELS, (size_t)3 * 4);
    for (size_t i = 0; i < (size_t)PIXELS * 4; i += 4) {
        uint8_t *at = rgba + i / panel * 3 * panel + i % panel;
        int levels = distance(stored + i, present + i);
        const uint8_t mark[4] = {255, (uint8_t)(levels < 64 ? levels * 4 : 255), 0, 255};
        const uint8_t black[4] = {0, 0, 0, 255};
        memcpy(at, stored + i, 4);
        memcpy(at + panel, present + i, 4);
        memcpy(at + 2 * panel, levels > MOST_LEVELS ? mark : black, 4);
    }
    return ug_encode_png(arena, rgba, 3 * SIZE, SIZE);
}

/* `part` tells apart the pictures of a tier that has several. */
static void check_tier(session *s, const char *tier, const char *part, const uint8_t *present) {
    ug_arena *arena = &s->scratch;
    const ug_compiled *material = s->material;
    const char *folder = s->references->folder;
    const char *name = ug_format_string(arena, "%s.%s%s.png", material->name, tier, part);
    const char *path = ug_path_join(arena, folder, name);
    const char *difference = ug_path_join(arena, ug_path_join(arena, folder, "differences"), name);
    uint8_t *stored = ug_alloc(arena, PIXELS, 4);
    const char *problem = load_stored(arena, path, stored);
    uint32_t differing = 0;
    for (size_t i = 0; !problem && i < (size_t)PIXELS * 4; i += 4)
        differing += distance(stored + i, present + i) > MOST_LEVELS;

    /* A cached result would leave an old one there, so the trail must show that there is none. */
    if (ug_file_kind_of(difference) != UG_MISSING && !ug_remove_file(difference) &&
        ug_current_trail())
        ug_current_trail()->is_broken = true;
    if (!problem && differing <= MOST_STRAY_PIXELS)
        return;
    if (s->references->update) {
        ug_save_file(path, ug_encode_png(arena, present, SIZE, SIZE), &s->errors);
        return;
    }
    const ug_finding about = {"image", UG_ERROR, true, material->name, .tier = tier};
    if (problem) {
        ug_add_finding(s->findings, about, material->where,
                       "material '%s' has no stored picture for tier '%s': %s: %s", material->name,
                       tier, path, problem);
    } else {
        ug_save_file(difference, draw_difference(arena, stored, present), &s->errors);
        ug_add_finding(
            s->findings, about, material->where,
            "material '%s' looks different on tier '%s': %u of %d pixels changed; see %s",
            material->name, tier, differing, PIXELS, difference);
    }
    ug_add_note(s->findings, (ug_location){0}, "to accept this, run: %s", s->references->command);
}

/* Not every hand-written shader can be drawn, so only one that has a stored picture must be. */
static bool is_optional(session *s) {
    const ug_compiled *material = s->material;
    if (!material->source->written.count)
        return false;
    for (uint32_t i = 0; i < material->tiers.count * 2; i++) {
        const char *name = ug_format_string(&s->scratch, "%s.%s%s.png", material->name,
                                            material->tiers.items[i / 2].name, i % 2 ? ".0" : "");
        if (ug_file_kind_of(ug_path_join(&s->scratch, s->references->folder, name)) != UG_MISSING)
            return false;
    }
    return true;
}

static void pass_over(session *s, const ug_diagnostics *drawing) {
    const ug_compiled *material = s->material;
    const ug_diagnostic *why = drawing->list.items;
    while (why->severity != UG_ERROR)
        why++;
    ug_add_finding(s->findings, (ug_finding){"image", UG_NOTE, .material = material->name},
                   why->path ? (ug_location){&(ug_source){.path = why->path}, why->line}
                             : material->where,
                   "'%s' has no picture to compare: %s", material->name, why->message);
}

static void check_material(void *context) {
    session *s = context;
    const ug_compiled *material = s->material;
    ug_diagnostics drawing = {.arena = &s->scratch};
    ug_sheet sheet = {0};
    if (!s->unit) {
        ug_report(&s->errors, UG_ERROR, material->where,
                  "--images needs the source of material '%s': a pack cannot be drawn",
                  material->name);
    } else if (ug_check_file_names(material, &s->errors) &&
               !ug_preview(&s->scratch, s->unit, material->source,
                           &(ug_preview_desc){.studio.size = SIZE, .must_show = true},
                           s->references->options, &sheet, &drawing)) {
        if (is_optional(s)) {
            pass_over(s, &drawing);
            return;
        }
        ug_diagnostics_merge(&s->errors, &drawing);
    } else if (!s->errors.error_count && !s->references->update && is_optional(s)) {
        ug_add_finding(s->findings, (ug_finding){"image", UG_WARNING, .material = material->name},
                       material->where, "'%s' has no picture stored yet; to store one, run: %s",
                       material->name, s->references->command);
        return;
    }
    for (uint32_t i = 0; !s->errors.error_count && i < material->tiers.count; i++)
        for (uint32_t shot = 0; shot < sheet.shots; shot++)
            check_tier(s, material->tiers.items[i].name,
                       sheet.shots > 1 ? ug_format_string(&s->scratch, ".%u", shot) : "",
                       sheet.shots > 1 ? ug_copy_tile(&s->scratch, &sheet, shot, i)
                                       : ug_copy_tile(&s->scratch, &sheet, i, 0));
    ug_add_diagnostics(s->findings, (ug_finding){"image", .material = material->name}, &s->errors);
}

bool ug_check_references(const ug_references *references, const ug_unit *unit,
                         const ug_compiled *material, ug_findings *findings) {
    session s = {references, unit, material, .findings = findings};
    s.errors.arena = &s.scratch;
    ug_with_scratch(&s.scratch, check_material, &s);
    return !s.errors.error_count;
}
