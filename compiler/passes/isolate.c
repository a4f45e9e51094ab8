/* Takes one variant out of a resolved tier, and settles who pays for each node: the term through
 * whose values alone it is reached. */
#include <string.h>

#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

/* By resolved ref: the term that yields it. A form that is off yields what was there anyway. */
static uint32_t *find_yields(const ug_job *job, const ug_resolution *resolution) {
    const ug_graph *source = job->shading->graph;
    uint32_t *yielder = UG_NEW(job->arena, uint32_t, ug_graph_size(resolution->graph));
    for (ug_ref ref = 1; ref < ug_graph_size(source); ref++) {
        const ug_node *node = ug_node_of(source, ref);
        if (node->op != UG_OP_TERM)
            continue;
        uint32_t form = resolution->forms[node->immediate];
        const char *name = job->shading->terms.items[node->immediate].forms.items[form];
        bool passed_on = ug_node_of(source, node->operands[form])->op == UG_OP_TERM;
        uint32_t *owner = &yielder[resolution->values[ref]];
        if (strcmp(name, "off") != 0 && !passed_on)
            *owner = ug_join_owners(*owner, UG_OWNER_TERM + node->immediate);
    }
    return yielder;
}

static void assign_owners(const ug_job *job, const ug_resolution *resolution,
                          const ug_ref *outputs) {
    const ug_graph *graph = resolution->graph;
    const uint32_t *yielder = find_yields(job, resolution);
    uint32_t *users = UG_NEW(job->arena, uint32_t, ug_graph_size(graph));
    for (uint32_t i = 0; i < UG_OUTPUT_COUNT; i++)
        users[resolution->values[outputs[i]]] = UG_OWNER_BASE;
    for (ug_ref ref = ug_graph_size(graph) - 1; ref; ref--) {
        const ug_node *node = ug_node_of(graph, ref);
        uint32_t owner = yielder[ref] && users[ref] ? yielder[ref] : users[ref];
        ug_origin_of(graph, ref)->owner = owner;
        for (uint32_t i = 0; i < node->count; i++)
            users[node->operands[i]] = ug_join_owners(users[node->operands[i]], owner);
    }
}

static ug_ref skip_mark(const ug_rewrite *rewrite, const ug_node *node) {
    (void)rewrite;
    return node->op == UG_OP_GAMEPLAY ? node->operands[0] : 0;
}

ug_variant_graph ug_isolate_variant(const ug_job *job, const ug_resolution *resolution,
                                    const ug_ref *outputs) {
    assign_owners(job, resolution, outputs);
    ug_rewrite rewrite = {.from = resolution->graph,
                          .to = ug_graph_create(job->arena, ug_graph_size(resolution->graph)),
                          .forward = skip_mark,
                          .make = ug_rewrite_fold};
    ug_rewrite_begin(&rewrite);
    ug_variant_graph variant = {.graph = rewrite.to};
    for (uint32_t i = 0; i < UG_OUTPUT_COUNT; i++)
        variant.outputs[i] = ug_rewrite_value(&rewrite, resolution->values[outputs[i]]);
    if (ug_is_filled(variant.graph, variant.outputs[UG_OUTPUT_DISCARD], 0))
        variant.outputs[UG_OUTPUT_DISCARD] = 0;
    return variant;
}
