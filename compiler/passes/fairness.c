/* What affects play must not depend on the quality setting. Tiers resolve into one hash-consed
 * graph, so "the same computation" is "the same ref". */
#include "compiler/passes/passes.h"

typedef struct comparison {
    const ug_job *job;
    const ug_resolution *low, *high;
} comparison;

static bool differs(const comparison *c, ug_ref ref) {
    return c->low->values[ref] != c->high->values[ref];
}

static ug_ref chosen_operand(const ug_resolution *tier, const ug_node *node) {
    return node->operands[node->op == UG_OP_TERM ? tier->forms[node->immediate] : tier->tier];
}

/* Follows a difference down to the term or `by_tier` that causes it. */
static ug_ref find_parting(const comparison *c, ug_ref ref) {
    for (;;) {
        const ug_node *node = ug_node_of(c->job->shading->graph, ref);
        if (node->op == UG_OP_TERM || node->op == UG_OP_BY_TIER) {
            if (chosen_operand(c->low, node) != chosen_operand(c->high, node))
                return ref;
            ref = chosen_operand(c->low, node);
            continue;
        }
        uint32_t i = 0;
        while (i < node->count && !differs(c, node->operands[i]))
            i++;
        if (i == node->count)
            return ref;
        ref = node->operands[i];
    }
}

static bool report_parting(const comparison *c, const ug_probe *probe) {
    const ug_job *job = c->job;
    const char *low = job->unit->tiers.items[c->low->tier];
    const char *high = job->unit->tiers.items[c->high->tier];
    ug_ref parting = find_parting(c, probe->value);
    const ug_node *node = ug_node_of(job->shading->graph, parting);
    ug_location where = ug_origin_of(job->shading->graph, parting)->where;
    const char *cause = "this by_tier picks different values";
    if (node->op == UG_OP_TERM) {
        const ug_term *term = &job->shading->terms.items[node->immediate];
        where = term->where;
        cause = ug_format_string(job->arena, "term '%s' is '%s' on '%s' but '%s' on '%s'",
                                 term->name, term->forms.items[c->low->forms[node->immediate]], low,
                                 term->forms.items[c->high->forms[node->immediate]], high);
    }
    ug_report(job->diagnostics, UG_ERROR, where,
              "unfair tiers in '%s': %s differs between '%s' and '%s', because %s",
              job->material->name, probe->name, low, high, cause);
    if (probe->where.source != where.source || probe->where.line != where.line)
        ug_report(job->diagnostics, UG_NOTE, probe->where, "this must be the same on every tier");
    return false;
}

/* By the shading's refs: whether the tier draws with that `gameplay` node. */
static bool *find_drawn_marks(const ug_job *job, const ug_resolution *tier) {
    const ug_shading *shading = job->shading;
    bool *live = UG_NEW(job->arena, bool, ug_graph_size(tier->graph));
    bool *drawn = UG_NEW(job->arena, bool, ug_graph_size(shading->graph));
    for (uint32_t i = 0; i < shading->passes.count; i++)
        for (uint32_t output = 0; output < UG_OUTPUT_COUNT; output++)
            live[tier->values[shading->passes.items[i].outputs[output]]] = true;
    for (ug_ref ref = ug_graph_size(tier->graph) - 1; ref; ref--) {
        const ug_node *node = ug_node_of(tier->graph, ref);
        for (uint32_t i = 0; live[ref] && i < node->count; i++)
            live[node->operands[i]] = true;
        if (live[ref] && node->op == UG_OP_GAMEPLAY)
            drawn[node->immediate] = true;
    }
    return drawn;
}

static bool check_marks(const comparison *c) {
    const ug_job *job = c->job;
    const bool *on_low = find_drawn_marks(job, c->low);
    const bool *on_high = find_drawn_marks(job, c->high);
    for (ug_ref ref = 1; ref < ug_graph_size(job->shading->graph); ref++) {
        ug_location where = ug_origin_of(job->shading->graph, ref)->where;
        if (on_low[ref] != on_high[ref])
            return ug_report(job->diagnostics, UG_ERROR, where,
                             "unfair tiers in '%s': this gameplay value is drawn on '%s' but not "
                             "on '%s'",
                             job->material->name,
                             job->unit->tiers.items[(on_low[ref] ? c->low : c->high)->tier],
                             job->unit->tiers.items[(on_low[ref] ? c->high : c->low)->tier]);
        if (on_low[ref] && differs(c, ref))
            return report_parting(c, &(ug_probe){"a gameplay value", ref, where});
    }
    return true;
}

/* A material that is absent from the lowest tier can show nothing that affects play. */
static bool check_absence(const ug_job *job) {
    const ug_graph *graph = job->shading->graph;
    for (ug_ref ref = 1; ref < ug_graph_size(graph); ref++) {
        const ug_node *node = ug_node_of(graph, ref);
        if (node->op == UG_OP_GAMEPLAY ||
            (node->op == UG_OP_TERM && job->shading->terms.items[node->immediate].gameplay))
            return ug_report(job->diagnostics, UG_ERROR, ug_origin_of(graph, ref)->where,
                             "unfair tiers in '%s': this affects play, but the material is drawn "
                             "on '%s' and absent from '%s'",
                             job->material->name, job->unit->tiers.items[job->material->first_tier],
                             job->unit->tiers.items[0]);
    }
    return true;
}

bool ug_check_fairness(const ug_job *job, const ug_resolution *tiers, uint32_t count) {
    if (job->material->first_tier && !check_absence(job))
        return false;
    for (uint32_t i = 1; i < count; i++) {
        const comparison c = {job, &tiers[i - 1], &tiers[i]};
        for (uint32_t p = 0; p < job->shading->fair.count; p++)
            if (differs(&c, job->shading->fair.items[p].value))
                return report_parting(&c, &job->shading->fair.items[p]);
        if (!check_marks(&c))
            return false;
    }
    return true;
}
