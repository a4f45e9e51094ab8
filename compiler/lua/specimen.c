/* Takes what the lint needs out of Lua. */
#include "compiler/ir/rewrite.h"
#include "compiler/lua/run.h"

ug_lint_settings ug_read_lint_settings(lua_State *L) {
    if (lua_getfield(L, -1, "lint") != LUA_TTABLE) {
        lua_pop(L, 1);
        lua_newtable(L);
    }
    ug_lint_settings settings = {.max_texture_size = ug_field_count(L, "max_texture_size"),
                                 .first_person = ug_field_flag(L, "first_person"),
                                 .missed_pattern = ug_field_text(L, "missed_pattern"),
                                 .name_where = ug_field_location(L, "name_where")};
    for (int i = 0; i < UG_LINT_RULE_COUNT; i++)
        settings.levels[i] =
            (uint8_t)(ug_field_flag(L, ug_lint_rule_names[i])
                          ? ug_field_name(L, ug_lint_rule_names[i], ug_lint_level_names)
                          : (int)ug_default_lint_levels[i]);
    lua_pop(L, 1);
    return settings;
}

static ug_ref choose_highest(const ug_rewrite *rewrite, const ug_node *node) {
    const ug_run *run = rewrite->context;
    uint32_t tier = run->loader->unit->tiers.count - 1;
    switch (node->op) {
    case UG_OP_TERM:
        return node->operands[ug_form_on_tier(&run->terms.items[node->immediate], tier)];
    case UG_OP_BY_TIER: return node->operands[tier];
    case UG_OP_GAMEPLAY:
    case UG_OP_PER_VERTEX: return node->operands[0];
    default: return 0;
    }
}

const ug_specimen *ug_read_specimen(lua_State *L) {
    static const char *const keys[UG_PART_COUNT] = {"base_color", "metallic", "roughness",
                                                    "occlusion",  "normal",   "alpha",
                                                    "discard",    "lit",      "shiny"};
    ug_run *run = ug_run_of(L);
    if (lua_getfield(L, -1, "specimen") != LUA_TTABLE) {
        lua_pop(L, 1);
        return NULL;
    }
    ug_specimen *specimen = UG_NEW(run->loader->arena, ug_specimen, 1);
    specimen->graph = ug_graph_create(run->loader->arena, 127);
    specimen->has_color = ug_field_flag(L, "has_color");
    ug_rewrite rewrite = {run->graph, specimen->graph, choose_highest, .context = run};
    ug_rewrite_begin(&rewrite);
    for (int i = 0; i < UG_PART_COUNT; i++)
        specimen->parts[i] = ug_rewrite_value(&rewrite, ug_field_value(L, keys[i]));
    lua_getfield(L, -1, "places");
    for (int i = 0; i < UG_PART_COUNT; i++)
        specimen->places[i] = ug_field_location(L, keys[i]);
    lua_pop(L, 2);
    return specimen;
}
