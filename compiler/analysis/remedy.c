#include "compiler/analysis/remedy.h"

#include <string.h>

#include "compiler/analysis/trial.h"
#include "compiler/support/names.h"

/* The nodes that trying every combination may compile, and the most terms in one. */
enum { MOST_COMBINED_NODES = 300000, MOST_COMBINED_TERMS = 8 };

typedef struct use {
    ug_term *term; /* In the copy. */
    int8_t pin;    /* As the source has it. */
} use;

/* One place in the source, and the terms that it makes under any options. */
typedef struct call {
    const ug_term *first;
    uint32_t current; /* Among the first's forms, as are the next two. */
    uint32_t chosen, best;
    UG_ARRAY(uint32_t) cheaper; /* Those that are fair and that all its terms have. */
    UG_ARRAY(use) uses;
} call;

typedef struct search {
    ug_arena *arena;
    const ug_unit *unit;
    ug_source_material copy;
    uint32_t tier;
    UG_ARRAY(call) calls;
    uint64_t nodes;
    uint64_t best_rank;
    ug_remedy remedy;
} search;

bool ug_same_call(const ug_term *a, const ug_term *b) {
    return a->where.source == b->where.source && a->where.line == b->where.line &&
           strcmp(a->kind, b->kind) == 0;
}

static void list_calls(search *s, const ug_source_material *material) {
    ug_set places = {.arena = s->arena};
    for (uint32_t i = 0; i < material->shadings.count; i++) {
        const ug_shading *shading = &material->shadings.items[i];
        for (uint32_t t = 0; t < shading->terms.count; t++) {
            const ug_term *term = &shading->terms.items[t];
            uint32_t form = ug_form_on_tier(term, s->tier);
            const char *key = ug_format_string(s->arena, "%s\n%u\n%s", term->where.source->path,
                                               term->where.line, term->kind);
            uint32_t index = ug_set_add(&places, key, strlen(key));
            if (index == s->calls.count)
                UG_PUSH(s->arena, &s->calls,
                        (call){term, .current = form, .chosen = form, .best = form});
            UG_PUSH(s->arena, &s->calls.items[index].uses,
                    (use){&s->copy.shadings.items[i].terms.items[t], term->pins[s->tier]});
        }
    }
}

/* False if one of the call's terms lacks the form. */
static bool choose(const search *s, call *at, uint32_t form) {
    bool available = true;
    at->chosen = form;
    for (uint32_t i = 0; i < at->uses.count; i++) {
        const use *one = &at->uses.items[i];
        int index = ug_strings_find(&one->term->forms, at->first->forms.items[form]);
        one->term->pins[s->tier] = (int8_t)(form == at->current ? one->pin : index);
        available &= index >= 0;
    }
    return available;
}

/* Less is better. */
static uint64_t rank(const search *s, const ug_cost *cost) {
    uint64_t terms = 0;
    uint64_t off = 0;
    uint64_t steps = 0;
    for (uint32_t i = 0; i < s->calls.count; i++) {
        const call *at = &s->calls.items[i];
        bool changed = at->chosen != at->current;
        terms += changed;
        off += changed && strcmp(at->first->forms.items[at->chosen], "off") == 0;
        steps += at->chosen - at->current;
    }
    return (terms << 52) + (off << 40) + (steps << 24) + (~cost->instructions & 0xffffff);
}

typedef enum outcome { REFUSED, OVER, FITS } outcome;

/* Compiles the chosen forms, and remembers them if they are the best so far. */
static outcome try_chosen(search *s) {
    ug_cost cost;
    s->nodes += ug_trial_nodes(&s->copy);
    if (s->nodes > UG_MOST_TRIAL_NODES || !ug_try_material(s->unit, &s->copy, s->tier, NULL, &cost))
        return REFUSED;
    bool fits = true;
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++) {
        uint32_t count = ug_cost_get(&cost, metric);
        fits &= count <= ug_cost_get(&s->copy.budgets[s->tier], metric);
        if (!s->remedy.fits && count < ug_cost_get(&s->remedy.cost, metric))
            ug_cost_set(&s->remedy.cost, metric, count);
    }
    if (fits && rank(s, &cost) < s->best_rank) {
        s->best_rank = rank(s, &cost);
        s->remedy = (ug_remedy){true, .cost = cost};
        for (uint32_t i = 0; i < s->calls.count; i++)
            s->calls.items[i].best = s->calls.items[i].chosen;
    }
    return fits ? FITS : OVER;
}

static void try_each_alone(search *s) {
    for (uint32_t i = 0; i < s->calls.count; i++) {
        call *at = &s->calls.items[i];
        for (uint32_t form = at->current + 1; form < at->first->forms.count; form++)
            if (choose(s, at, form) && try_chosen(s) != REFUSED)
                UG_PUSH(s->arena, &at->cheaper, form);
        choose(s, at, at->current);
    }
}

/* Each way to change `count` more calls, from `first` on. It goes no deeper than that. */
static void try_combinations(search *s, uint32_t first, uint32_t count) {
    if (!count) {
        try_chosen(s);
        return;
    }
    for (uint32_t i = first; i + count <= s->calls.count && s->nodes < MOST_COMBINED_NODES; i++) {
        call *at = &s->calls.items[i];
        for (uint32_t form = 0; form < at->cheaper.count; form++) {
            choose(s, at, at->cheaper.items[form]);
            try_combinations(s, i + 1, count - 1);
        }
        choose(s, at, at->current);
    }
}

/* Starts with every term at its cheapest, and gives each the best form that still fits. */
static void climb_from_cheapest(search *s) {
    for (uint32_t i = 0; i < s->calls.count; i++) {
        call *at = &s->calls.items[i];
        if (at->cheaper.count)
            choose(s, at, at->cheaper.items[at->cheaper.count - 1]);
    }
    if (try_chosen(s) != FITS)
        return;
    for (uint32_t i = 0; i < s->calls.count; i++) {
        call *at = &s->calls.items[i];
        choose(s, at, at->current);
        for (uint32_t form = 0; form < at->cheaper.count && try_chosen(s) != FITS; form++)
            choose(s, at, at->cheaper.items[form]);
    }
}

ug_remedy ug_find_remedy(ug_arena *arena, const ug_unit *unit, const ug_source_material *material,
                         uint32_t tier) {
    search s = {arena, unit, ug_copy_for_trials(arena, material, NULL), tier,
                .best_rank = UINT64_MAX};
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        ug_cost_set(&s.remedy.cost, metric, UG_UNLIMITED);
    list_calls(&s, material);
    try_each_alone(&s);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s.calls.count; i++)
        if (s.calls.items[i].cheaper.count)
            s.calls.items[kept++] = s.calls.items[i];
    s.calls.count = kept;
    for (uint32_t count = 2; !s.remedy.fits && count <= MOST_COMBINED_TERMS; count++)
        try_combinations(&s, 0, count);
    if (!s.remedy.fits)
        climb_from_cheapest(&s);
    for (uint32_t i = 0; i < s.calls.count; i++) {
        const call *at = &s.calls.items[i];
        if (at->best != at->current)
            UG_PUSH(arena, &s.remedy.changes,
                    (ug_form_change){at->first, at->first->forms.items[at->best]});
    }
    return s.remedy;
}
