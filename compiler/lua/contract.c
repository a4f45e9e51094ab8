/* The project's settings and its engine contract. Every run states the same, so the first counts.
 */
#include <math.h>
#include <string.h>

#include "compiler/ir/blocks.h"
#include "compiler/lua/run.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"

/* ir.configure { tiers, targets = { glsl = true }, versions = { glsl = 330 }, z_up, paths } */
static int configure(lua_State *L) {
    ug_loader *loader = ug_run_of(L)->loader;
    ug_unit *unit = loader->unit;
    if (loader->run_index)
        return 0;
    for (int i = 0; ug_field_item(L, "tiers", i); i++)
        UG_PUSH(loader->arena, &unit->tiers, ug_copy_string(loader->arena, lua_tostring(L, -1)));
    luaL_argcheck(L, unit->tiers.count >= 1 && unit->tiers.count <= UG_MOST_TIERS, 1, "tiers");
    unit->preshader = ug_field_flag(L, "preshader");
    unit->z_up = ug_field_flag(L, "z_up");
    for (int target = UG_TARGET_SPIRV; target < UG_TARGET_COUNT; target++) {
        lua_getfield(L, 1, "targets");
        unit->targets |= (uint32_t)ug_field_flag(L, ug_target_names[target]) << target;
        lua_getfield(L, 1, "versions");
        unit->target_versions[target] = ug_field_count(L, ug_target_names[target]);
        lua_settop(L, 1);
    }
    for (int i = 0; ug_field_item(L, "paths", i); i++) {
        const char *folder = loader->roots.items[1];
        UG_PUSH(loader->arena, &loader->roots,
                ug_path_join(loader->arena, folder, lua_tostring(L, -1)));
    }
    return 0;
}

static void mix_in(ug_contract *contract, const char *name, const uint32_t *numbers, size_t count) {
    contract->hash = ug_hash(contract->hash, name, strlen(name));
    for (size_t i = 0; i < count; i++)
        contract->hash = ug_hash_word(contract->hash, numbers[i]);
}

/* { name, type, count, offset } */
static ug_member read_member(lua_State *L, uint32_t end, ug_set *identifiers) {
    ug_member member = {.name = ug_field_text(L, "name"),
                        .type = (ug_type)ug_field_name(L, "type", ug_type_names),
                        .count = ug_field_count(L, "count"),
                        .min = -INFINITY,
                        .max = INFINITY};
    member.identifier = ug_identifier(identifiers, "m", member.name);
    member.stride = ug_member_stride(&member);
    uint32_t alignment = ug_member_alignment(&member);
    member.offset =
        ug_field_flag(L, "offset") ? ug_field_count(L, "offset") : ug_round_up(end, alignment);
    if (member.offset % alignment)
        luaL_error(L, "the offset of '%s' must be a multiple of %d", member.name, (int)alignment);
    if (member.offset < end)
        luaL_error(L, "'%s' at offset %d overlaps the member before it, which ends at %d",
                   member.name, (int)member.offset, (int)end);
    if (member.offset + ug_member_size(&member) > UG_LARGEST_BLOCK)
        luaL_error(L, "'%s' takes its block past the limit of %d bytes", member.name,
                   UG_LARGEST_BLOCK);
    return member;
}

/* { name, set, binding, slot, members } */
static void read_block(lua_State *L, ug_arena *arena, ug_contract *contract) {
    ug_block block = {.name = ug_field_text(L, "name"), .binding = ug_field_binding(L)};
    UG_ARRAY(ug_member) members = {0};
    ug_set identifiers = {.arena = arena};
    for (int i = 0; ug_field_item(L, "members", i); i++) {
        ug_member member = read_member(L, block.size, &identifiers);
        block.size = member.offset + ug_member_size(&member);
        mix_in(contract, member.name, (uint32_t[]){member.type, member.count, member.offset}, 3);
        UG_PUSH(arena, &members, member);
    }
    block.size = ug_round_up(block.size, 16);
    block.member_count = members.count;
    UG_PUSH(arena, &contract->blocks, (ug_declared_block){block, members.items});
}

static ug_binding read_binding(lua_State *L, ug_contract *contract, const char *name) {
    ug_binding at = ug_field_binding(L);
    mix_in(contract, name, (uint32_t[]){at.set, at.binding, at.slot}, 3);
    return at;
}

/* ir.declare_contract { blocks, attributes, textures, parameters, first_texture, conventions }.
 * Its textures are only hashed here. */
static int declare_contract(lua_State *L) {
    ug_loader *loader = ug_run_of(L)->loader;
    ug_contract *contract = &loader->unit->contract;
    if (loader->run_index)
        return 0;
    for (int i = 0; ug_field_item(L, "blocks", i); i++) {
        read_block(L, loader->arena, contract);
        read_binding(L, contract, ug_field_string(L, "name"));
    }
    for (int i = 0; ug_field_item(L, "attributes", i); i++) {
        ug_attribute made = {.name = ug_field_text(L, "name"),
                             .semantic = ug_field_text(L, "semantic"),
                             .type = (ug_type)ug_field_name(L, "type", ug_type_names),
                             .location = ug_field_count(L, "location"),
                             .per_instance = ug_field_flag(L, "per_instance")};
        mix_in(contract, made.name, (uint32_t[]){made.type, made.location, made.per_instance}, 3);
        mix_in(contract, made.semantic, NULL, 0);
        UG_PUSH(loader->arena, &contract->attributes, made);
    }
    for (int i = 0; ug_field_item(L, "textures", i); i++)
        read_binding(L, contract, ug_field_string(L, "name"));
    mix_in(contract, ug_field_text(L, "conventions"), &(uint32_t){loader->unit->z_up}, 1);
    lua_getfield(L, 1, "parameters");
    contract->parameters = read_binding(L, contract, "parameters");
    lua_getfield(L, 1, "first_texture");
    contract->first_texture = read_binding(L, contract, "first_texture");
    return 0;
}

/* ir.names(list): how the runtime's enumeration of that name is spelled. */
static int names(lua_State *L) {
    static const char *const lists[] = {"domain", "blend", "cull",   "type",   "kind",
                                        "space",  "wrap",  "filter", "metric", NULL};
    static const char *const *const spellings[] = {
        ug_domain_names, ug_blend_names, ug_cull_names,   ug_type_names,  ug_texture_kind_names,
        ug_space_names,  ug_wrap_names,  ug_filter_names, ug_metric_names};
    const char *const *spelling = spellings[luaL_checkoption(L, 1, NULL, lists)];
    lua_createtable(L, 4, 0);
    for (int i = 0; spelling[i]; i++) {
        lua_pushstring(L, spelling[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

void ug_open_contract(lua_State *L) {
    static const luaL_Reg functions[] = {{"configure", configure},
                                         {"declare_contract", declare_contract},
                                         {"names", names},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
