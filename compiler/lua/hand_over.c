/* Takes the materials that a run returns out of Lua and into the unit. */
#include <stdlib.h>
#include <string.h>

#include "compiler/ir/rewrite.h"
#include "compiler/lua/run.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"

enum { MOST_KEPT_NODES = 2000000, MOST_VARIANTS = 100000 };

/* ---- One shading ---------------------------------------------------------------------------- */

static int compare_numbers(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

typedef UG_ARRAY(uint32_t) numbers;

/* The run's terms that a graph has, in the order that they were made. */
static numbers find_terms(ug_arena *arena, const ug_graph *graph) {
    numbers terms = {0};
    ug_set seen = {.arena = arena};
    for (ug_ref ref = 1; ref < ug_graph_size(graph); ref++) {
        const ug_node *node = ug_node_of(graph, ref);
        if (node->op == UG_OP_TERM &&
            ug_set_add(&seen, &node->immediate, sizeof node->immediate) == terms.count)
            UG_PUSH(arena, &terms, node->immediate);
    }
    if (terms.count)
        qsort(terms.items, terms.count, sizeof *terms.items, compare_numbers);
    return terms;
}

static ug_ref renumber_term(const ug_rewrite *rewrite, ug_ref ref, ug_node node) {
    const numbers *terms = rewrite->context;
    (void)ref;
    if (node.op == UG_OP_TERM) {
        const uint32_t *found = bsearch(&node.immediate, terms->items, terms->count,
                                        sizeof *terms->items, compare_numbers);
        node.immediate = (uint32_t)(found - terms->items);
    }
    return ug_graph_add(rewrite->to, node);
}

/* A term without a name is called after its kind: "specular", then "specular_2". */
static void name_terms(ug_run *run, ug_shading *shading) {
    ug_loader *loader = run->loader;
    ug_set taken = {.arena = &run->arena};
    ug_set kinds = {.arena = &run->arena};
    uint32_t *repeats = UG_NEW(&run->arena, uint32_t, shading->terms.count); /* By kind. */
    ug_set_add(&taken, "base", strlen("base"));
    ug_set_add(&taken, "shared", strlen("shared"));
    for (uint32_t i = 0; i < shading->terms.count; i++) {
        const ug_term *term = &shading->terms.items[i];
        uint32_t next = taken.keys.count;
        if (term->name && ug_set_add(&taken, term->name, strlen(term->name)) != next)
            ug_report(loader->diagnostics, UG_ERROR, term->where,
                      "the name '%s' already labels another row of this material's costs",
                      term->name);
    }
    for (uint32_t i = 0; i < shading->terms.count; i++) {
        ug_term *term = &shading->terms.items[i];
        uint32_t kind = ug_set_add(&kinds, term->kind, strlen(term->kind));
        for (uint32_t next = taken.keys.count; !term->name;) {
            uint32_t number = ++repeats[kind];
            const char *name = number == 1
                                   ? term->kind
                                   : ug_format_string(loader->arena, "%s_%u", term->kind, number);
            term->name = ug_set_add(&taken, name, strlen(name)) == next ? name : NULL;
        }
    }
}

/* Gives the shading a graph and terms of its own, which outlive the run. */
static void extract(lua_State *L, ug_shading *shading) {
    ug_run *run = ug_run_of(L);
    ug_loader *loader = run->loader;
    ug_rewrite_shading(shading,
                       &(ug_rewrite){.from = run->graph, .to = ug_graph_create(&run->arena, 255)});
    uint32_t size = ug_graph_size(shading->graph);
    ug_sandbox_charge(L, 10 * (uint64_t)size);
    loader->kept_nodes += size;
    loader->kept_variants += shading->passes.count * loader->unit->tiers.count;
    if (loader->kept_nodes > MOST_KEPT_NODES)
        ug_sandbox_stop(L, "the file's materials, over all their options, have more than the "
                           "limit of 2000000 nodes");
    if (loader->kept_variants > MOST_VARIANTS)
        ug_sandbox_stop(L, "the file has more than the limit of 100000 variants");
    numbers terms = find_terms(&run->arena, shading->graph);
    for (uint32_t i = 0; i < terms.count; i++)
        UG_PUSH(loader->arena, &shading->terms, run->terms.items[terms.items[i]]);
    ug_rewrite_shading(shading, &(ug_rewrite){shading->graph, ug_graph_create(loader->arena, size),
                                              .make = renumber_term, .context = &terms});
    name_terms(run, shading);
}

static ug_stencil_face read_face(lua_State *L, const char *side) {
    lua_getfield(L, -1, side);
    ug_stencil_face face = {(ug_compare)ug_field_name(L, "compare", ug_compare_names),
                            (ug_stencil_op)ug_field_name(L, "fail", ug_stencil_op_names),
                            (ug_stencil_op)ug_field_name(L, "depth_fail", ug_stencil_op_names),
                            (ug_stencil_op)ug_field_name(L, "pass", ug_stencil_op_names)};
    lua_pop(L, 1);
    return face;
}

/* As language/state.lua makes it. */
static ug_state read_state(lua_State *L) {
    ug_state state = {.blend = (ug_blend)ug_field_name(L, "blend", ug_blend_names),
                      .cull = (ug_cull)ug_field_name(L, "cull", ug_cull_names),
                      .depth_test = ug_field_flag(L, "depth_test"),
                      .depth_write = ug_field_flag(L, "depth_write"),
                      .alpha_to_coverage = ug_field_flag(L, "alpha_to_coverage")};
    if (lua_getfield(L, -1, "depth_bias") == LUA_TTABLE) {
        state.depth_bias = (float)ug_field_number(L, "constant");
        state.depth_bias_slope = (float)ug_field_number(L, "slope");
    }
    lua_pop(L, 1);
    if (lua_getfield(L, -1, "stencil") == LUA_TTABLE) {
        state.stencil_test = true;
        state.stencil_reference = (uint8_t)ug_field_count(L, "reference");
        state.stencil_read_mask = (uint8_t)ug_field_count(L, "read_mask");
        state.stencil_write_mask = (uint8_t)ug_field_count(L, "write_mask");
        state.stencil_front = read_face(L, "front");
        state.stencil_back = read_face(L, "back");
    }
    lua_pop(L, 1);
    return state;
}

static uint32_t number_pass(lua_State *L, ug_source_material *material, const char *key) {
    if (ug_strings_find(&material->passes, ug_field_string(L, key)) < 0)
        UG_PUSH(ug_run_of(L)->loader->arena, &material->passes, ug_field_text(L, key));
    return (uint32_t)ug_strings_find(&material->passes, ug_field_string(L, key));
}

/* { name, position, discard, depth, colors, color_write }, and its state */
static ug_pass read_pass(lua_State *L, ug_source_material *material) {
    ug_pass pass = {.index = number_pass(L, material, "name"), .state = read_state(L)};
    pass.outputs[UG_OUTPUT_POSITION] = ug_field_value(L, "position");
    pass.outputs[UG_OUTPUT_DISCARD] = ug_field_value(L, "discard");
    pass.outputs[UG_OUTPUT_DEPTH] = ug_field_value(L, "depth");
    pass.state.replaces_depth = pass.outputs[UG_OUTPUT_DEPTH] != 0;
    pass.state.color_write = ug_field_flag(L, "color_write");
    for (int i = 0; ug_field_item(L, "colors", i); i++) {
        luaL_argcheck(L, i < UG_MOST_COLORS, 1, "too many colours");
        pass.outputs[UG_OUTPUT_COLOR + i] = ug_check_value(L, -1);
    }
    return pass;
}

static ug_probes read_probes(lua_State *L, const char *key) {
    ug_probes probes = {0};
    for (int i = 0; ug_field_item(L, key, i); i++)
        UG_PUSH(ug_run_of(L)->loader->arena, &probes,
                (ug_probe){ug_field_text(L, "name"), ug_field_value(L, "value"),
                           ug_field_location(L, "where"), ug_field_flag(L, "is_lit"),
                           ug_field_flag(L, "has_gameplay_term")});
    return probes;
}

static void read_usage(lua_State *L, uint32_t *options, uint32_t *options_read) {
    for (int i = 0; ug_field_item(L, "usage", i); i++) {
        uint32_t bit = ug_option_bit(L, ug_field_string(L, "name"));
        *options_read |= bit;
        *options = ug_field_flag(L, "on") ? *options | bit : *options & ~bit;
    }
}

/* { tier, pass, usage, modules = { { number }, ... } }, and its state */
static void read_written(lua_State *L, ug_source_material *material) {
    ug_run *run = ug_run_of(L);
    ug_loader *loader = run->loader;
    ug_written_variant variant = {ug_field_count(L, "tier"), run->choice.values, run->choice.read,
                                  .state = read_state(L)};
    read_usage(L, &variant.options, &variant.options_read);
    if ((variant.options ^ run->choice.values) & run->choice.read)
        return; /* The file read the option too, so another run has this variant. */
    for (int i = 0; ug_field_item(L, "modules", i); i++) {
        const ug_written_module *module = loader->shaders.items[ug_field_count(L, "number")];
        variant.modules[module->stage > 0] = module;
    }
    if (++loader->kept_variants > MOST_VARIANTS)
        ug_sandbox_stop(L, "the file has more than the limit of 100000 variants");
    variant.pass = number_pass(L, material, "pass");
    UG_PUSH(loader->arena, &material->written, variant);
}

/* { usage = { { name, on }, ... }, instanced, passes, fair, views, specimen } */
static void read_shading(lua_State *L, ug_source_material *material) {
    ug_run *run = ug_run_of(L);
    ug_shading shading = {.options = run->choice.values,
                          .options_read = run->choice.read,
                          .instanced = ug_field_flag(L, "instanced"),
                          .fair = read_probes(L, "fair"),
                          .views = read_probes(L, "views"),
                          .specimen = ug_read_specimen(L)};
    read_usage(L, &shading.options, &shading.options_read);
    for (int i = 0; ug_field_item(L, "passes", i); i++)
        UG_PUSH(run->loader->arena, &shading.passes, read_pass(L, material));
    if (shading.passes.count && shading.passes.items[0].index)
        luaL_error(L, "an option cannot change a material's main pass, as from '%s' to '%s'",
                   material->passes.items[0],
                   material->passes.items[shading.passes.items[0].index]);
    extract(L, &shading);
    UG_PUSH(run->loader->arena, &material->shadings, shading);
}

/* ---- One material --------------------------------------------------------------------------- */

static uint64_t hash_text(uint64_t seed, const char *text) {
    return ug_hash(seed, text, strlen(text));
}

static ug_tag read_tag(lua_State *L) {
    ug_tag tag = {ug_field_text(L, "name"), UG_TAG_NUMBER, 0, ug_field_text(L, "value")};
    int type = lua_getfield(L, -1, "value");
    if (type == LUA_TNUMBER)
        tag.number = lua_tonumber(L, -1);
    else
        tag.type = type == LUA_TSTRING ? UG_TAG_STRING : UG_TAG_BOOLEAN;
    if (type == LUA_TBOOLEAN)
        tag.number = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return tag;
}

static ug_showing read_preview(lua_State *L, ug_arena *arena) {
    ug_showing preview = {0};
    for (int i = 0; ug_field_item(L, "preview", i); i++) {
        const char *mesh = ug_field_string(L, "mesh");
        preview.where = ug_field_location(L, "where");
        if (mesh)
            preview.mesh =
                ug_path_join(arena, ug_path_folder(arena, preview.where.source->path), mesh);
        preview.shape = ug_field_text(L, "shape");
        preview.distance = (float)ug_field_number(L, "distance");
        uint32_t count;
        const double *scale = ug_field_numbers(L, "scale", &count);
        for (uint32_t c = 0; c < count && c < 3; c++)
            preview.scale[c] = (float)scale[c];
    }
    return preview;
}

/* Reads all that does not depend on options, and returns a hash of it. */
static uint64_t read_header(lua_State *L, ug_source_material *material) {
    ug_arena *arena = ug_run_of(L)->loader->arena;
    *material =
        (ug_source_material){.name = ug_field_text(L, "name"),
                             .class_name = ug_field_text(L, "class"),
                             .domain = (ug_domain)ug_field_name(L, "domain", ug_domain_names),
                             .where = ug_field_location(L, "where"),
                             .budget_where = ug_field_location(L, "budget_where"),
                             .cosmetic = ug_field_flag(L, "cosmetic"),
                             .keeps_bindings = ug_field_flag(L, "keeps_bindings"),
                             .half_tiers = ug_field_count(L, "half_tiers"),
                             .states_precision = ug_field_flag(L, "half_tiers"),
                             .first_tier = ug_field_count(L, "first_tier"),
                             .lint = ug_read_lint_settings(L)};
    material->preview = read_preview(L, arena);
    memset(material->budgets, 0xff, sizeof material->budgets); /* UG_UNLIMITED */
    for (int tier = 0; ug_field_item(L, "budgets", tier); tier++)
        for (int i = 0; i < UG_METRIC_COUNT; i++)
            if (tier < UG_MOST_TIERS && ug_field_flag(L, ug_metric_names[i]))
                ug_cost_set(&material->budgets[tier], i, ug_field_count(L, ug_metric_names[i]));
    uint64_t hash = ug_hash(material->first_tier << 8 | material->domain, material->budgets,
                            sizeof material->budgets);
    hash = ug_hash_word(hash, material->half_tiers);
    hash = ug_hash(hash + material->lint.max_texture_size, material->lint.levels,
                   sizeof material->lint.levels);
    hash = hash_text(hash + material->lint.first_person, material->lint.missed_pattern);
    for (int i = 0; ug_field_item(L, "gpu_limits", i); i++) {
        const ug_gpu_limit limit = {ug_field_text(L, "tier"), ug_field_text(L, "gpu"),
                                    ug_field_name(L, "metric", ug_gpu_metric_names),
                                    ug_field_count(L, "most")};
        hash = hash_text(hash_text(hash + (uint64_t)limit.metric, limit.tier), limit.gpu);
        hash = ug_hash(hash, &limit.most, sizeof limit.most);
        UG_PUSH(arena, &material->gpu_limits, limit);
    }
    for (int i = 0; ug_field_item(L, "tags", i); i++) {
        ug_tag tag = read_tag(L);
        hash =
            ug_hash(hash_text(hash_text(hash, tag.name), tag.string), &tag.number, sizeof(double));
        UG_PUSH(arena, &material->tags, tag);
    }
    for (int i = 0; ug_field_item(L, "defaults", i); i++) {
        ug_default given = {.name = ug_field_text(L, "name"),
                            .inherited = ug_field_flag(L, "inherited"),
                            .where = ug_field_location(L, "where")};
        const double *value = ug_field_numbers(L, "value", &given.count);
        given.value = ug_copy(arena, value, given.count * sizeof *value);
        hash = ug_hash(hash_text(hash, given.name), value, given.count * sizeof *value);
        UG_PUSH(arena, &material->defaults, given);
    }
    return hash_text(hash_text(hash, material->name), material->class_name);
}

/* The declarations that the file made on the way to this material. */
static void take_declarations(ug_run *run, ug_source_material *material, uint32_t end) {
    for (; run->declared_taken < end && run->declared_taken < run->declared.count;) {
        ug_declared what = run->declared.items[run->declared_taken++];
        if (what.kind == UG_PARAMETER_DECLARED)
            UG_PUSH(run->loader->arena, &material->parameters, what.index);
        else
            UG_PUSH(run->loader->arena, &material->textures, what.index);
    }
}

/* ir.hand_over { name, class, domain, where, budget_where, budgets, gpu_limits, cosmetic,
 * first_tier, tags, lint, preview, defaults, declared, shadings, last } */
static int hand_over(lua_State *L) {
    ug_run *run = ug_run_of(L);
    ug_loader *loader = run->loader;
    ug_unit *unit = loader->unit;
    ug_source_material header;
    uint64_t hash = read_header(L, &header);
    uint32_t index = run->materials_taken++;
    bool last = ug_field_flag(L, "last");
    if (!loader->run_index) {
        UG_PUSH(loader->arena, &unit->materials, header);
        UG_PUSH(loader->arena, &loader->material_hashes, hash);
    } else if (index >= unit->materials.count || last != (index + 1 == unit->materials.count) ||
               hash != loader->material_hashes.items[index]) {
        return luaL_error(L,
                          "an option cannot change which materials a file returns, nor their "
                          "name, class, domain, budget, from, precision, lint, tags or defaults");
    }
    ug_source_material *material = &unit->materials.items[index];
    take_declarations(run, material, last ? UINT32_MAX : ug_field_count(L, "declared"));
    for (int i = 0; ug_field_item(L, "shadings", i); i++)
        read_shading(L, material);
    for (int i = 0; ug_field_item(L, "written", i); i++)
        read_written(L, material);
    if (material->shadings.count && material->written.count)
        return luaL_error(L, "an option cannot turn a material into a shader");
    return 0;
}

void ug_open_hand_over(lua_State *L) {
    lua_pushcfunction(L, hand_over);
    lua_setfield(L, -2, "hand_over");
}
