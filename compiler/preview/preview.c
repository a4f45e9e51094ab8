/* A view is a list of shots, and each shot is taken on each tier. */
#include "compiler/preview/preview.h"
#include "compiler/support/text.h"

#include <math.h>
#include <string.h>

#include "compiler/driver/stages.h"
#include "compiler/preview/outputs.h"
#include "compiler/preview/selection.h"
#include "compiler/preview/settings.h"
#include "compiler/preview/staging.h"
#include "compiler/support/color.h"
#include "compiler/support/numbers.h"

/* What becomes of the drawn values. */
typedef enum finish {
    AS_COLOR,
    AS_NUMBERS,
    AS_DIRECTION,
    AS_OUTPUT,
    AS_ALBEDO,
    AS_DIFFERENCE
} finish;

typedef struct light {
    const char *name;
    float direction[3]; /* With Y up. */
    float color[3], ambient[3];
} light;

static const light lights[] = {
    {"light in front", {0, 0.5F, 1}, {1, 1, 1}, {0.45F, 0.5F, 0.6F}},
    {"light on the right", {1, 0.5F, 0}, {1, 1, 1}, {0.45F, 0.5F, 0.6F}},
    {"light behind", {0, 0.5F, -1}, {1, 1, 1}, {0.45F, 0.5F, 0.6F}},
    {"light on the left", {-1, 0.5F, 0}, {1, 1, 1}, {0.45F, 0.5F, 0.6F}},
    {"overcast", {0, 1, 0.15F}, {0.3F, 0.32F, 0.35F}, {0.7F, 0.73F, 0.78F}},
    {"direct sun", {-0.55F, 0.65F, 0.55F}, {2, 1.85F, 1.6F}, {0.15F, 0.2F, 0.3F}},
};

typedef struct shot {
    const char *label;
    const char *view; /* The shading's, or null for the lit colour. */
    finish finish;
    const light *light;
    ug_shown_output output; /* For AS_OUTPUT. */
} shot;

typedef struct session {
    ug_arena *arena;
    ug_diagnostics *diagnostics;
    ug_jobs *jobs;
    ug_subject subject;
    ug_subject counted; /* Under the project's own contract. */
    uint32_t options, pass;
    UG_ARRAY(shot) shots;
    ug_studio studio;
    uint32_t samples;
    ug_canvas canvas, other; /* The other holds what a view compares with. */
} session;

/* ---- Choosing the shots ---------------------------------------------------------------------- */

static const char SURFACE[] = "surface.";
static const char TERM[] = "term.";

static shot shot_of(const char *view) {
    const char *channel = view ? ug_after(view, SURFACE) : NULL;
    if (!channel)
        return (shot){view, view, .finish = AS_COLOR};
    bool is_color = strcmp(channel, "base_color") == 0 || strcmp(channel, "emissive") == 0;
    return (shot){channel, view,
                  is_color                         ? AS_COLOR
                  : strcmp(channel, "normal") == 0 ? AS_DIRECTION
                                                   : AS_NUMBERS,
                  .light = NULL};
}

static bool choose_outputs(session *s, const char *name) {
    const ug_pass *pass = ug_find_pass(s->subject.material, s->options, name, s->diagnostics);
    if (!pass)
        return false;
    s->pass = pass->index;
    const ug_shown_outputs outputs = ug_list_outputs(s->arena, pass);
    for (uint32_t i = 0; i < outputs.count; i++)
        UG_PUSH(s->arena, &s->shots,
                (shot){outputs.items[i].label, .finish = AS_OUTPUT, .output = outputs.items[i]});
    return true;
}

static bool choose_views(session *s, const char *view) {
    const ug_source_material *material = s->subject.material;
    const ug_probes *views = &ug_find_shading(material, s->options)->views;
    static const char *const common[] = {"lit", "albedo", "difference", "light", "terms"};
    ug_strings names = {0};
    for (size_t i = 0; i < UG_COUNT(common); i++)
        UG_PUSH(s->arena, &names, common[i]);
    if (s->subject.shader && strcmp(view, "lit") != 0 && strcmp(view, "difference") != 0 &&
        strcmp(view, "light") != 0)
        return ug_report(s->diagnostics, UG_ERROR, material->where,
                         "'%s' is a hand-written shader, whose views are lit, difference and light",
                         material->name);

    if (strcmp(view, "lit") == 0 || strcmp(view, "terms") == 0)
        UG_PUSH(s->arena, &s->shots, (shot){0});
    if (strcmp(view, "albedo") == 0)
        UG_PUSH(s->arena, &s->shots,
                (shot){"blue: under 30, red: over 240", "surface.base_color", .finish = AS_ALBEDO});
    if (strcmp(view, "difference") == 0)
        UG_PUSH(s->arena, &s->shots, (shot){.finish = AS_DIFFERENCE});
    for (size_t i = 0; strcmp(view, "light") == 0 && i < UG_COUNT(lights); i++)
        UG_PUSH(s->arena, &s->shots, (shot){lights[i].name, .light = &lights[i]});
    for (uint32_t i = 0; i < views->count; i++) {
        shot one = shot_of(views->items[i].name);
        /* A project's channel may have the name of a common view. */
        const char *name = ug_strings_find(&names, one.label) < 0 ? one.label : one.view;
        UG_PUSH(s->arena, &names, name);
        if (strcmp(view, name) == 0 || strcmp(view, one.view) == 0 ||
            (strcmp(view, "terms") == 0 && one.view && ug_starts_with(one.view, TERM)))
            UG_PUSH(s->arena, &s->shots, one);
    }
    if (s->shots.count)
        return true;
    ug_report(s->diagnostics, UG_ERROR, material->where, "material '%s' has no view '%s'%s",
              material->name, view, ug_suggest(s->arena, view, names.items, names.count));
    ug_buffer list = {.arena = s->arena};
    for (uint32_t i = 0; i < names.count; i++)
        ug_buffer_print(&list, "%s%s", i ? ", " : "", names.items[i]);
    return ug_report(s->diagnostics, UG_NOTE, (ug_location){0}, "its views are %s", list.data);
}

static bool choose_shots(session *s, const ug_preview_desc *desc) {
    const ug_source_material *material = s->subject.material;
    if (desc->pass || (!desc->view && !ug_has_color_pass(material)))
        return choose_outputs(s, desc->pass ? desc->pass : material->passes.items[0]);
    return choose_views(s, desc->view ? desc->view : "lit") &&
           (s->shots.items[0].view ||
            ug_require_color_pass(material, "for this view: leave out --view to see what it writes",
                                  s->diagnostics));
}

/* ---- Finishing the pixels -------------------------------------------------------------------- */

static size_t pixel_count(const session *s) {
    return (size_t)s->canvas.width * s->canvas.height;
}

static double as_shown(float linear) {
    return 255 * ug_srgb_encode(ug_clampf(linear, 0, 1));
}

/* Metals may be as bright as they like. What is in range is grey, so that no colour is mistaken for
 * a mark. */
static void mark_albedo(float *color, float metallic) {
    float brightest = fmaxf(color[0], fmaxf(color[1], color[2]));
    bool dark = rint(as_shown(brightest)) < 30;
    bool bright = rint(as_shown(brightest)) > 240 && metallic < 0.5F;
    color[0] = dark || bright ? bright : brightest;
    color[1] = dark || bright ? 0 : brightest;
    color[2] = dark || bright ? dark : brightest;
}

/* A view was drawn with an alpha of 1 over zeros. Numbers are decoded so that the file holds them.
 */
static void finish_view(const session *s, finish how) {
    for (size_t i = 0; i < pixel_count(s) * 4; i += 4) {
        float *color = s->canvas.colors[0] + i;
        if (color[3] == 0)
            memcpy(color, s->studio.backdrop.colors[0] + i, 3 * sizeof *color);
        else if (how == AS_ALBEDO)
            mark_albedo(color, s->other.colors[0][i]);
        else
            for (int c = 0; how != AS_COLOR && c < 3; c++)
                color[c] =
                    ug_srgb_decode_pixel(how == AS_DIRECTION ? color[c] / 2 + 0.5F : color[c]);
    }
}

/* Black, through purple and orange, to white at a difference of 128. Returns a note of the sizes.
 */
static const char *finish_difference(const session *s) {
    static const float heat[][3] = {
        {0, 0, 0}, {0.12F, 0.01F, 0.25F}, {0.8F, 0.1F, 0.03F}, {1, 0.6F, 0.03F}, {1, 1, 1}};
    double sum = 0;
    double most = 0;
    size_t covered = 0;
    for (size_t i = 0; i < pixel_count(s) * 4; i += 4) {
        float *color = s->canvas.colors[0] + i;
        const float *best = s->other.colors[0] + i;
        double difference = 0;
        bool drawn = false;
        for (size_t c = 0; c < 3; c++) {
            float behind = s->studio.backdrop.colors[0][i + c];
            drawn |= color[c] != behind || best[c] != behind;
            if (color[c] != best[c])
                difference = fmax(difference, fabs(as_shown(color[c]) - as_shown(best[c])));
        }
        if (!drawn)
            continue;
        covered++;
        sum += difference;
        most = fmax(most, difference);
        float along = (float)fmin(difference / 32, 3.999);
        size_t stop = (size_t)along;
        for (size_t c = 0; c < 3; c++)
            color[c] = heat[stop][c] + (heat[stop + 1][c] - heat[stop][c]) * (along - (float)stop);
    }
    return ug_format_string(s->arena, "differs by %.1f on average, %.0f at most",
                            covered ? sum / (double)covered : 0, most);
}

/* ---- Taking the shots ------------------------------------------------------------------------ */

/* Such a material draws to a target that holds the display's signal, and blends there. */
static void render_encoded(const session *s, const ug_drawable *drawable, const ug_scene *scene,
                           const ug_canvas *canvas) {
    float *color = canvas->colors[0];
    const float *behind = s->studio.backdrop.colors[0];
    for (size_t i = 0; i < pixel_count(s) * 4; i++)
        if (i % 4 != 3)
            color[i] = (float)ug_srgb_encode(behind[i]);
    ug_render(drawable, scene, s->jobs, canvas);
    for (size_t i = 0; i < pixel_count(s) * 4; i++)
        if (i % 4 != 3)
            color[i] = color[i] == (float)ug_srgb_encode(behind[i])
                           ? behind[i]
                           : ug_srgb_decode_pixel(color[i]);
}

static bool draw(const session *s, uint32_t tier, shot taken, const ug_canvas *canvas) {
    ug_clear_to_backdrop(&s->studio, canvas);
    if (taken.view)
        memset(canvas->colors[0], 0, pixel_count(s) * 4 * sizeof(float));
    if (tier < s->subject.material->first_tier)
        return true;
    ug_scene scene = s->studio.scene;
    if (taken.light) {
        memcpy(scene.light_direction, taken.light->direction, sizeof scene.light_direction);
        memcpy(scene.light_color, taken.light->color, sizeof scene.light_color);
        memcpy(scene.ambient, taken.light->ambient, sizeof scene.ambient);
        ug_from_y_up(scene.z_up, scene.light_direction);
    }
    ug_drawable drawable;
    if (!ug_make_drawable(s->arena, &s->subject,
                          (ug_drawable_desc){tier, s->options, s->pass, .view = taken.view},
                          &drawable, s->diagnostics))
        return false;
    ug_warn_of_unset_inputs(&drawable, &scene, s->diagnostics);
    if (taken.finish == AS_OUTPUT)
        ug_show_output(&s->studio, drawable, taken.output, s->jobs, canvas);
    else if (!taken.view &&
             ug_encodes_output(ug_find_shading(s->subject.material, s->options), tier))
        render_encoded(s, &drawable, &scene, canvas);
    else
        ug_render(&drawable, &scene, s->jobs, canvas);
    return true;
}

static ug_caption caption_of(const session *s, uint32_t tier, const ug_compiled_variant *variant,
                             shot taken) {
    const ug_source_material *material = s->subject.material;
    ug_caption caption = {s->subject.unit->tiers.items[tier], .notes = {taken.label}};
    if (tier < material->first_tier) {
        caption.count = "absent";
        return caption;
    }
    const char *term = taken.view ? ug_after(taken.view, TERM) : NULL;
    for (uint32_t i = 0; term && i < variant->terms.count; i++) {
        const ug_term_cost *row = &variant->terms.items[i];
        if (strcmp(row->name, term) == 0)
            return (ug_caption){term, ug_format_string(s->arena, "%u", row->instructions),
                                .notes = {row->form}};
    }
    ug_cost cost = variant->cost;
    uint32_t budget = material->budgets[tier].instructions;
    caption.alarming = cost.instructions > budget;
    caption.count = budget == UG_UNLIMITED
                        ? ug_format_string(s->arena, "%u", cost.instructions)
                        : ug_format_string(s->arena, "%u/%u", cost.instructions, budget);
    caption.notes[taken.label || taken.finish == AS_DIFFERENCE] =
        ug_format_string(s->arena, "samples %u  vertex %u  scalar %u", cost.samples,
                         cost.vertex_instructions, cost.scalar_ops);
    return caption;
}

/* One shot puts the tiers in a row. With more, each tier has a row of its own. */
static bool shoot_tier(const session *s, uint32_t tier, uint32_t place, const ug_sheet *sheet) {
    ug_drawable counted = {0};
    if (tier >= s->subject.material->first_tier &&
        !ug_make_drawable(s->arena, &s->counted,
                          (ug_drawable_desc){tier, s->options, s->pass, .count = true}, &counted,
                          s->diagnostics))
        return false;
    for (uint32_t i = 0; i < s->shots.count; i++) {
        shot taken = s->shots.items[i];
        ug_caption caption = caption_of(s, tier, &counted.variant, taken);
        if (!draw(s, tier, taken, &s->canvas) ||
            (taken.finish == AS_ALBEDO && !draw(s, tier, shot_of("surface.metallic"), &s->other)))
            return false;
        if (taken.view)
            finish_view(s, taken.finish);
        else if (taken.finish == AS_DIFFERENCE)
            caption.notes[0] = finish_difference(s);
        bool alone = s->shots.count == 1;
        ug_paint_tile(sheet, alone ? place : i, alone ? 0 : place, s->canvas.colors[0], s->samples,
                      &caption);
    }
    return true;
}

static void set_up_studio(session *s, const ug_preview_desc *desc, ug_studio_desc studio,
                          uint32_t tile_size) {
    s->samples = tile_size > UG_LARGEST_PREVIEW / 2 ? 2 : 3;
    studio.size = tile_size * s->samples;
    studio.segments = studio.segments ? studio.segments : UG_PREVIEW_SEGMENTS;
    s->studio = ug_open_studio(s->arena, &s->subject, studio);
    for (uint32_t i = 0; i < desc->settings.count; i++)
        UG_PUSH(s->arena, &s->studio.scene.settings, desc->settings.items[i]);
    const float nothing[4] = {0};
    s->canvas =
        ug_make_canvas(s->arena, studio.size, studio.size, nothing, s->studio.scene.convention);
    if (s->shots.items[0].finish >= AS_ALBEDO)
        s->other =
            ug_make_canvas(s->arena, studio.size, studio.size, nothing, s->studio.scene.convention);
    s->canvas.samples = s->other.samples = s->samples;
}

/* An outline shows only round a mesh that has been drawn already. */
static bool add_grey_shape(const session *s, ug_compile_options options) {
    static const char grey[] = "return material { name = 'grey', surface = { base_color = "
                               "0.25 + 0.2 * dot(world.normal, frame.up) } }";
    options.unlocked = true;
    const ug_unit *unit = ug_load_unit(s->arena, s->subject.unit->source->path,
                                       (ug_bytes){(const uint8_t *)grey, strlen(grey)}, &options,
                                       &(ug_strings){0}, s->diagnostics);
    ug_subject subject;
    ug_drawable drawable;
    if (!unit ||
        !ug_open_stand_in(s->arena, unit, &unit->materials.items[0], &subject, s->diagnostics) ||
        !ug_make_drawable(s->arena, &subject, (ug_drawable_desc){0}, &drawable, s->diagnostics))
        return false;
    ug_render(&drawable, &s->studio.scene, s->jobs, &s->studio.backdrop);
    return true;
}

static bool check_shows(const session *s) {
    const ug_drawable_desc best = {s->subject.unit->tiers.count - 1, s->options, .pass = s->pass};
    ug_drawable drawable;
    if (!ug_make_drawable(s->arena, &s->subject, best, &drawable, s->diagnostics))
        return false;
    ug_warn_of_unset_inputs(&drawable, &s->studio.scene, s->diagnostics);
    return (
        (s->shots.items[0].finish == AS_OUTPUT
             ? ug_show_output(&s->studio, drawable, s->shots.items[0].output, s->jobs, &s->canvas)
             : ug_leaves_a_mark(&s->studio, &drawable, s->jobs, &s->canvas)) ||
        ug_refuse_empty_picture(s->subject.material, s->diagnostics));
}

bool ug_preview(ug_arena *arena, const ug_unit *unit, const ug_source_material *material,
                const ug_preview_desc *desc, const ug_compile_options *options, ug_sheet *sheet,
                ug_diagnostics *diagnostics) {
    session s = {arena, diagnostics, .jobs = options->jobs};
    uint32_t tiers = ug_choose_tiers(unit, &options->tiers, diagnostics);
    if (!tiers || !ug_open_subject(arena, unit, material, &s.counted, diagnostics))
        return false;
    s.subject = s.counted;
    if ((!s.subject.shader && !ug_open_stand_in(arena, unit, material, &s.subject, diagnostics)) ||
        !ug_select_options(material, &desc->options, &s.options, diagnostics) ||
        !choose_shots(&s, desc))
        return false;
    for (uint32_t i = 0; i < desc->settings.count; i++)
        if (!ug_check_setting(&s.subject, &desc->settings.items[i], diagnostics))
            return false;

    uint32_t count = 0;
    for (uint32_t tier = 0; tier < unit->tiers.count; tier++)
        count += tiers >> tier & 1;
    uint32_t size = desc->studio.size ? desc->studio.size : 256;
    *sheet = s.shots.count == 1 ? ug_make_sheet(arena, count, 1, size)
                                : ug_make_sheet(arena, s.shots.count, count, size);
    if (!sheet->rgba)
        return ug_report(diagnostics, UG_ERROR, material->where,
                         "%u tiles of %u pixels make too large a picture: lower --size",
                         count * s.shots.count, size);
    sheet->shots = s.shots.count;
    ug_studio_desc studio = desc->studio;
    if (!ug_stage_material(arena, material, options->mesh, &studio,
                           desc->files ? desc->files : &(ug_strings){0}, diagnostics) ||
        !ug_load_subject_textures(arena, &s.subject, options, diagnostics))
        return false;
    set_up_studio(&s, desc, studio, size);
    if (s.shots.items[0].finish != AS_OUTPUT &&
        ug_is_inverted_hull(ug_find_shading(s.subject.material, s.options)) &&
        !add_grey_shape(&s, *options))
        return false;
    /* Nothing else would tell that a hand-written shader lacks its inputs. */
    if ((desc->must_show || s.subject.shader) && !check_shows(&s))
        return false;
    if (s.shots.items[0].finish == AS_DIFFERENCE &&
        !draw(&s, unit->tiers.count - 1, (shot){0}, &s.other))
        return false;
    for (uint32_t tier = 0, place = 0; tier < unit->tiers.count; tier++)
        if (tiers >> tier & 1 && !shoot_tier(&s, tier, place++, sheet))
            return false;
    return true;
}
