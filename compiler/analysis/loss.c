#include "compiler/analysis/loss.h"

#include <math.h>
#include <string.h>

#include "compiler/preview/staging.h"
#include "compiler/support/color.h"
#include "compiler/support/numbers.h"

enum { SIZE = 512, SEGMENTS = 24, BINS = 4096 };

/* Each scene's shape, the light's azimuth and elevation from the camera in degrees, how far the
 * view is zoomed in and the camera drawn back, and where ranged parameters start (0: their
 * defaults). */
static const struct setup {
    uint32_t studio;
    float azimuth, elevation, zoom, distance, phase;
} setups[] = {
    {0, -40, 35, 1, 1, 0},     {0, 15, 10, 4, 1, 0},     {0, 125, 25, 1, 1, 0},
    {0, 70, -20, 2, 8, 0.15F}, {1, -70, 50, 1, 1, 0},    {1, 30, 60, 2, 3, 0.48F},
    {2, -25, 20, 1, 1, 0},     {2, 55, 30, 3, 1, 0.81F},
};

enum { SCENES = UG_COUNT(setups) };

typedef struct trial {
    ug_studio studio;
    uint32_t options;
    ug_canvas canvas;
    float (*best)[4];  /* The highest tier's pixels. */
    float (*oklab)[3]; /* The same, tonemapped. */
    float *distances;  /* Negative where neither picture shows the material. */
    const ug_drawable *drawable;
} trial;

struct ug_judge {
    const ug_subject *subject;
    ug_jobs *jobs;
    trial trials[SCENES];
    size_t pixels; /* Those of each scene that are drawn. */

    /* Tiers are searched from the same start, so they ask for many of the same pictures. */
    bool reads_tier; /* Two tiers may differ even with the same forms. */
    ug_set asked;
    UG_ARRAY(ug_loss) answers; /* By number in `asked`. */

    /* What is being drawn. */
    ug_arena scratch;
    ug_diagnostics *diagnostics;
    uint32_t tier;
    ug_picks picks;
    bool drawn;
    bool shows; /* Something has left a mark. The highest tier is drawn first. */
};

uint8_t ug_picked_form(const ug_term *term, uint32_t tier, ug_picks picks) {
    for (uint32_t i = 0; i < picks.count; i++)
        if (strcmp(term->name, picks.items[i].term) == 0 &&
            ug_strings_find(&term->forms, picks.items[i].form) >= 0)
            return (uint8_t)ug_strings_find(&term->forms, picks.items[i].form);
    return ug_form_on_tier(term, tier);
}

const uint8_t *ug_picked_forms(ug_arena *arena, const ug_shading *shading, uint32_t tier,
                               ug_picks picks) {
    uint8_t *forms = UG_NEW(arena, uint8_t, shading->terms.count);
    for (uint32_t i = 0; i < shading->terms.count; i++)
        forms[i] = ug_picked_form(&shading->terms.items[i], tier, picks);
    return forms;
}

/* After Reinhard's curve, so that a highlight counts for what a display can show of it. */
static void to_oklab(const float pixel[4], float lab[3]) {
    float mapped[3];
    for (int i = 0; i < 3; i++)
        mapped[i] = pixel[i] > 0 ? 1 - 1 / (1 + pixel[i]) : 0;
    ug_oklab_from_linear(mapped, lab);
}

static bool same_color(const float *a, const float *b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static void draw_trial(void *context, uint32_t index) {
    const ug_judge *judge = context;
    const trial *t = &judge->trials[index];
    ug_clear_to_backdrop(&t->studio, &t->canvas);
    ug_render(t->drawable, &t->studio.scene, NULL, &t->canvas);
    for (size_t i = 0; t->best && i < judge->pixels; i++) {
        const float *pixel = t->canvas.colors[0] + 4 * i;
        float squared = 0;
        float lab[3];
        if (same_color(pixel, t->best[i])) {
            t->distances[i] = same_color(pixel, t->studio.backdrop.colors[0] + 4 * i) ? -1 : 0;
            continue;
        }
        to_oklab(pixel, lab);
        for (int c = 0; c < 3; c++)
            squared += (lab[c] - t->oklab[i][c]) * (lab[c] - t->oklab[i][c]);
        t->distances[i] = sqrtf(squared);
    }
}

static void draw_trials(void *context) {
    ug_judge *judge = context;
    ug_diagnostics ignored = {.arena = &judge->scratch};
    for (uint32_t i = 0; i < SCENES; i++) {
        trial *t = &judge->trials[i];
        if (i && t->options == t[-1].options) {
            t->drawable = t[-1].drawable;
            continue;
        }
        const ug_shading *shading = ug_find_shading(judge->subject->material, t->options);
        ug_drawable *drawable = UG_NEW(&judge->scratch, ug_drawable, 1);
        const ug_drawable_desc desc = {
            judge->tier, t->options,
            .forms = ug_picked_forms(&judge->scratch, shading, judge->tier, judge->picks),
            .half = judge->picks.half};
        if (!ug_make_drawable(&judge->scratch, judge->subject, desc, drawable,
                              judge->diagnostics ? judge->diagnostics : &ignored))
            return;
        t->drawable = drawable;
    }
    for (const trial *t = judge->trials; !judge->shows && t < judge->trials + SCENES; t++)
        judge->shows = ug_leaves_a_mark(&t->studio, t->drawable, NULL, &t->canvas);
    ug_jobs_run(judge->jobs, SCENES, draw_trial, judge);
    judge->drawn = true;
}

static bool draw(ug_judge *judge, uint32_t tier, ug_picks picks) {
    judge->tier = tier;
    judge->picks = picks;
    judge->drawn = false;
    ug_with_scratch(&judge->scratch, draw_trials, judge);
    return judge->drawn;
}

/* Each parameter that has a range gets its own place in it, a golden ratio on from the last. */
static void vary_parameters(ug_arena *arena, const ug_layout *layout, float phase,
                            ug_scene *scene) {
    const ug_declared_block *block = &layout->blocks.items[layout->parameter_block];
    for (uint32_t i = 0; layout->defaults.size && i < block->block.member_count; i++) {
        const ug_member *member = &block->members[i];
        if (!isfinite(member->min) || !isfinite(member->max))
            continue;
        float value = member->min + (member->max - member->min) * phase;
        UG_PUSH(arena, &scene->settings,
                (ug_setting){member->name, ug_copy(arena, &value, sizeof value), 1, NULL});
        phase = fmodf(phase + 0.618034F, 1);
    }
}

static void arrange(ug_arena *arena, const ug_layout *layout, const struct setup *setup,
                    ug_scene *scene) {
    float azimuth = ug_radians(setup->azimuth);
    float elevation = ug_radians(setup->elevation);
    scene->light_direction[0] = ug_sinf(azimuth) * ug_cosf(elevation);
    scene->light_direction[1] = ug_sinf(elevation);
    scene->light_direction[2] = ug_cosf(azimuth) * ug_cosf(elevation);
    ug_from_y_up(scene->z_up, scene->light_direction);
    for (int i = 0; i < 3; i++)
        scene->camera_position[i] +=
            (scene->camera_position[i] - scene->camera_target[i]) * (setup->distance - 1);
    scene->field_of_view /= setup->zoom * setup->distance;
    scene->far_plane *= setup->distance;
    scene->time += setup->azimuth + 100;
    scene->turn += setup->elevation;
    scene->settings.capacity = 0; /* Scenes of one studio must not share what is added. */
    if (setup->phase > 0)
        vary_parameters(arena, layout, setup->phase, scene);
}

static bool reads_tier(const ug_source_material *material) {
    for (uint32_t i = 0; i < material->shadings.count; i++) {
        const ug_graph *graph = material->shadings.items[i].graph;
        for (ug_ref ref = 1; ref < ug_graph_size(graph); ref++)
            if (ug_node_of(graph, ref)->op == UG_OP_BY_TIER)
                return true;
    }
    return false;
}

ug_judge *ug_open_judge(ug_arena *arena, ug_subject *subject, uint32_t sparse,
                        const ug_compile_options *options, ug_diagnostics *diagnostics) {
    const ug_source_material *material = subject->material;
    ug_studio_desc own = {.size = SIZE, .segments = SEGMENTS, .sparse = sparse};
    if (!ug_stage_material(arena, material, options->mesh, &own, &(ug_strings){0}, diagnostics))
        return NULL;
    own.distance = 0; /* The scenes have their own. */
    bool is_named = own.mesh || own.shape;
    bool in_world = material->domain == UG_DOMAIN_SURFACE;
    ug_studio_desc shapes[] = {own, own, own};
    shapes[1].shape = "torus";
    shapes[2].shape = in_world ? "box" : NULL;
    if (own.scale[0] == 0)
        memcpy(shapes[2].scale, (float[]){1.6F, 1, 1}, sizeof own.scale);
    ug_studio studios[UG_COUNT(shapes)];
    for (size_t i = 0; i < UG_COUNT(shapes); i++)
        studios[i] = (i && is_named) || (i == 1 && !in_world)
                         ? studios[0]
                         : ug_open_studio(arena, subject, shapes[i]);

    ug_judge *judge = UG_NEW(arena, ug_judge, 1);
    *judge = (ug_judge){subject,
                        options->jobs,
                        .pixels = (size_t)(SIZE >> sparse) * (SIZE >> sparse),
                        .reads_tier = reads_tier(material),
                        .asked.arena = arena,
                        .diagnostics = diagnostics};
    for (uint32_t i = 0; i < SCENES; i++) {
        trial *t = &judge->trials[i];
        t->studio = studios[setups[i].studio];
        arrange(arena, subject->layout, &setups[i], &t->studio.scene);
        t->options = material->shadings.items[i * material->shadings.count / SCENES].options;
        t->canvas = ug_make_studio_canvas(arena, &t->studio);
    }
    if (!draw(judge, subject->unit->tiers.count - 1, (ug_picks){0}))
        return NULL;
    if (!judge->shows) {
        ug_refuse_empty_picture(material, diagnostics);
        return NULL;
    }
    judge->diagnostics = NULL;
    for (trial *t = judge->trials; t < judge->trials + SCENES; t++) {
        t->best = ug_copy(arena, t->canvas.colors[0], judge->pixels * sizeof *t->best);
        t->oklab = ug_alloc(arena, judge->pixels, sizeof *t->oklab);
        t->distances = UG_NEW(arena, float, judge->pixels);
        for (size_t i = 0; i < judge->pixels; i++)
            to_oklab(t->best[i], t->oklab[i]);
    }
    return judge;
}

static ug_loss compare(ug_judge *judge, uint32_t tier, ug_picks picks) {
    if (!draw(judge, tier, picks))
        return (ug_loss){INFINITY, INFINITY};
    uint32_t counts[BINS] = {0};
    uint32_t shown = 0;
    double sum = 0;
    for (const trial *t = judge->trials; t < judge->trials + SCENES; t++) {
        for (size_t i = 0; i < judge->pixels; i++) {
            if (t->distances[i] < 0)
                continue;
            shown++;
            sum += t->distances[i];
            counts[t->distances[i] < 1 ? (uint32_t)(t->distances[i] * (BINS - 1) + 0.5F)
                                       : BINS - 1]++;
        }
    }
    uint32_t bin = BINS - 1;
    for (uint32_t above = counts[bin]; bin && above * 100 <= shown;)
        above += counts[--bin];
    return (ug_loss){shown ? sum / shown : 0, (double)bin / (BINS - 1)};
}

ug_loss ug_measure_loss(ug_judge *judge, uint32_t tier, ug_picks picks) {
    const ug_source_material *material = judge->subject->material;
    ug_arena *arena = judge->asked.arena;
    ug_buffer key = {.arena = arena};
    ug_buffer_print(&key, "%u %d ", judge->reads_tier ? tier : 0,
                    picks.half || material->half_tiers >> tier & 1);
    for (const trial *t = judge->trials; t < judge->trials + SCENES; t++) {
        const ug_shading *shading = ug_find_shading(material, t->options);
        if (t == judge->trials || t->options != t[-1].options)
            ug_buffer_append(&key, ug_picked_forms(arena, shading, tier, picks),
                             shading->terms.count);
    }
    uint32_t number = ug_set_add(&judge->asked, key.data, key.size);
    if (number == judge->answers.count) {
        ug_loss loss = compare(judge, tier, picks);
        UG_PUSH(arena, &judge->answers, loss);
    }
    return judge->answers.items[number];
}
