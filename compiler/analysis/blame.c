#include "compiler/analysis/blame.h"

#include <string.h>

#include "compiler/analysis/budget.h"
#include "compiler/analysis/loss.h"
#include "compiler/analysis/remedy.h"
#include "compiler/preview/subject.h"
#include "compiler/support/names.h"
#include "compiler/support/text.h"

enum { MOST_BLAMED = 3 };

typedef struct blame {
    const ug_unit *unit;
    const ug_compiled *material;
    ug_findings *findings;
    ug_judge *judge;                   /* Null if the material cannot be drawn. */
    ug_remedy remedies[UG_MOST_TIERS]; /* By the unit's tiers. */
} blame;

static uint32_t share_of(const ug_compiled_variant *variant, uint32_t term, int metric) {
    const ug_term_cost *row = &variant->terms.items[term];
    if (metric == UG_METRIC_CYCLES)
        return ug_whole_cycles(variant->term_cycles[term]);
    return metric == UG_METRIC_VERTEX_INSTRUCTIONS ? row->vertex_instructions : row->instructions;
}

static void name_costliest_terms(const blame *b, const ug_compiled_variant *variant, int metric) {
    if (metric == UG_METRIC_CYCLES && !variant->term_cycles)
        metric = UG_METRIC_INSTRUCTIONS;
    const char *unit = metric == UG_METRIC_CYCLES                ? "cycle"
                       : metric == UG_METRIC_VERTEX_INSTRUCTIONS ? "vertex instruction"
                                                                 : "instruction";
    const ug_shading *shading =
        b->unit ? ug_find_shading(b->material->source, variant->options) : NULL;
    bool *named = UG_NEW(b->findings->arena, bool, variant->terms.count);
    for (int place = 0; place < MOST_BLAMED; place++) {
        uint32_t most = 0;
        uint32_t index = 0;
        for (uint32_t i = 0; i < variant->terms.count; i++) {
            const ug_term_cost *row = &variant->terms.items[i];
            if (*row->form && !named[i] && share_of(variant, i, metric) > most) {
                most = share_of(variant, i, metric);
                index = i;
            }
        }
        if (!most)
            return;
        named[index] = true;
        ug_add_note(b->findings, shading ? shading->terms.items[index].where : b->material->where,
                    "term '%s' (%s) takes %u %s%s", variant->terms.items[index].name,
                    variant->terms.items[index].form, most, unit, most == 1 ? "" : "s");
    }
}

/* ---- The remedy, in Lua --------------------------------------------------------------------- */

static void print_key(ug_buffer *lua, const char *key) {
    static const char *const keywords[] = {
        "and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
        "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
        "repeat",   "return", "then", "true", "until",  "while", NULL};
    static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (!key[strspn(key, word)] && *key > '9' && ug_name_index(keywords, key) < 0)
        ug_buffer_print(lua, "%s", key);
    else
        ug_buffer_print(lua, "[%s]", ug_lua_string(lua->arena, key));
}

static const char *pinned_form(const blame *b, const ug_term *term, uint32_t tier) {
    const ug_remedy *remedy = &b->remedies[tier];
    for (uint32_t i = 0; i < remedy->changes.count; i++)
        if (ug_same_call(remedy->changes.items[i].term, term))
            return remedy->changes.items[i].form;
    return term->pins[tier] == UG_UNPINNED ? NULL : term->forms.items[term->pins[tier]];
}

/* The whole key, with the pins that the term has and those that other tiers need, so that it can
 * replace the one in the source. */
static const char *spell_forms(const blame *b, const ug_term *term) {
    ug_buffer lua = {.arena = b->findings->arena};
    for (uint32_t tier = 0; tier < b->unit->tiers.count; tier++) {
        const char *form = pinned_form(b, term, tier);
        if (!form)
            continue;
        ug_buffer_print(&lua, "%s", lua.size ? ", " : "form = { ");
        print_key(&lua, b->unit->tiers.items[tier]);
        ug_buffer_print(&lua, " = %s", ug_lua_string(lua.arena, form));
    }
    ug_buffer_print(&lua, " }");
    return lua.data;
}

static uint32_t place_in_unit(const blame *b, uint32_t tier) {
    return (uint32_t)ug_strings_find(&b->unit->tiers, b->material->tiers.items[tier].name);
}

/* Of the metrics that are over now. */
static const char *list_counts(const blame *b, uint32_t tier, const ug_cost *cost) {
    ug_buffer list = {.arena = b->findings->arena};
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        if (ug_is_over(b->material, tier, metric) && ug_cost_get(cost, metric) != UG_UNLIMITED)
            ug_buffer_print(&list, "%s%u %s", list.size ? ", " : "", ug_cost_get(cost, metric),
                            ug_metric_names[metric]);
    return list.data;
}

/* A phrase on how the remedy looks beside the highest tier, or "". */
static const char *describe_loss(const blame *b, uint32_t tier, const ug_remedy *remedy) {
    ug_arena *arena = b->findings->arena;
    const ug_source_material *material = b->material->source;
    if (!b->judge)
        return "";
    ug_picks picks = {0};
    for (uint32_t s = 0; s < material->shadings.count; s++) {
        const ug_shading *shading = &material->shadings.items[s];
        for (const ug_term *term = shading->terms.items;
             term && term < shading->terms.items + shading->terms.count; term++)
            for (uint32_t i = 0; i < remedy->changes.count; i++)
                if (ug_same_call(term, remedy->changes.items[i].term))
                    UG_PUSH(arena, &picks, (ug_pick){term->name, remedy->changes.items[i].form});
    }
    ug_loss loss = ug_measure_loss(b->judge, tier, picks);
    return ug_format_string(arena, " and a visual loss of %.4f (mean) to %.4f (p99)", loss.mean,
                            loss.p99);
}

/* The counts stand without pictures, so a texture that cannot be read only costs the loss. */
static ug_judge *open_judge(ug_arena *arena, const ug_unit *unit, const ug_compiled *material) {
    ug_diagnostics ignored = {.arena = arena};
    ug_subject *subject = UG_NEW(arena, ug_subject, 1);
    bool ready = ug_open_stand_in(arena, unit, material->source, subject, &ignored) &&
                 ug_load_subject_textures(arena, subject, &(ug_compile_options){0}, &ignored);
    return ready
               ? ug_open_judge(arena, subject, UG_JUDGE_SPARSE, &(ug_compile_options){0}, &ignored)
               : NULL;
}

static void suggest(const blame *b, uint32_t tier) {
    const ug_remedy *remedy = &b->remedies[place_in_unit(b, tier)];
    const char *counts = list_counts(b, tier, &remedy->cost);
    const ug_location where = b->material->where;
    if (remedy->fits)
        ug_add_note(b->findings, where,
                    "tier '%s' would fit, at %s%s, with %s:", b->material->tiers.items[tier].name,
                    counts, describe_loss(b, place_in_unit(b, tier), remedy),
                    remedy->changes.count == 1 ? "this change" : "these changes");
    else
        ug_add_note(b->findings, where, "found no fair change of forms that fits%s%s",
                    counts ? "; the least was " : "", counts ? counts : "");
    for (uint32_t i = 0; i < remedy->changes.count; i++) {
        const ug_term *term = remedy->changes.items[i].term;
        ug_add_note(b->findings, term->where, "in '%s', write %s", term->name,
                    spell_forms(b, term));
    }
}

/* ---- The findings --------------------------------------------------------------------------- */

static bool is_broken(const ug_compiled *material, uint32_t tier) {
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        if (ug_is_over(material, tier, metric))
            return true;
    return false;
}

static void blame_tier(const blame *b, uint32_t tier) {
    const ug_compiled *material = b->material;
    const ug_finding about = {"budget", UG_ERROR, true, material->name,
                              .tier = material->tiers.items[tier].name};
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++) {
        if (!ug_is_over(material, tier, metric))
            continue;
        ug_add_finding(b->findings, about, ug_budget_location(material), "%s",
                       ug_describe_excess(b->findings->arena, material, tier, metric));
        name_costliest_terms(b, ug_costliest_variant(material, tier, metric), metric);
    }
    if (b->unit)
        suggest(b, tier);
}

void ug_blame_budget(const ug_unit *unit, const ug_compiled *material, ug_findings *findings) {
    unit = unit && !material->source->written.count ? unit : NULL;
    for (uint32_t tier = 0; tier < material->tiers.count; tier++) {
        const ug_compiled_variant *variant = ug_unbounded_variant(material, tier);
        const char *name = material->tiers.items[tier].name;
        if (variant && ug_limits_tier(material, tier))
            ug_add_finding(
                findings, (ug_finding){"budget", UG_ERROR, true, material->name, .tier = name},
                variant->unbounded_where.source ? variant->unbounded_where : material->where,
                "material '%s' cannot meet its budget on tier '%s': a loop has no known bound",
                material->name, name);
    }
    blame b = {unit, material, .findings = findings};
    for (uint32_t tier = 0; unit && tier < material->tiers.count; tier++)
        if (is_broken(material, tier))
            b.remedies[place_in_unit(&b, tier)] =
                ug_find_remedy(findings->arena, unit, material->source, place_in_unit(&b, tier));
    for (uint32_t tier = 0; tier < UG_MOST_TIERS && !b.judge; tier++)
        b.judge = b.remedies[tier].fits ? open_judge(findings->arena, unit, material) : NULL;
    for (uint32_t tier = 0; tier < material->tiers.count; tier++)
        if (is_broken(material, tier))
            blame_tier(&b, tier);
}
