#!/usr/bin/env bash
# Whatever draws a material draws the same picture under any contract, and none judges an empty one.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

other=$root/tests/conformance/fixtures/other_engine/underglow.lua

# An engine that packs everything, renders relative to its camera, and lacks most inputs.
packed() {
    cat >packed.lua <<'LUA'
local function from(block, name) return function(engine) return engine[block][name] end end
return project {
  contract = {
    reversed_z = true, screen_origin = "bottom", depth_range = "minus_one_to_one",
    blocks = {
      { name = "frame", set = 0, binding = 0, slot = 0, members = {
        { name = "eye_to_clip", type = "mat4" }, { name = "sun", type = "vec4", count = 2 },
        { name = "time", type = "vec4" }, { name = "wind", type = "float" },
        { name = "resolution", type = "vec2" }, { name = "lamps", type = "vec4", count = 4 } } },
      { name = "draw", scope = "object", set = 2, binding = 0, slot = 2, members = {
        { name = "to_eye", type = "mat4" }, { name = "normal_matrix", type = "mat3" } } },
    },
    attributes = {
      { name = "position", type = "vec4", location = 0 },
      { name = "octahedral", type = "vec2", location = 1 },
      { name = "uv", type = "vec4", location = 2 },
    },
    textures = { { name = "z", space = "linear", set = 0, binding = 1, slot = 9 } },
    inputs = {
      ["frame.view_projection"] = from("frame", "eye_to_clip"),
      ["frame.time"] = function(engine) return engine.frame.time.y * 20 end,
      ["frame.light_direction"] = function(engine) return -engine.frame.sun[1].xyz end,
      ["frame.light_color"] = function(engine) return engine.frame.sun[2].rgb end,
      ["object.model"] = from("draw", "to_eye"),
      ["object.point_positions"] = function(e) return { e.frame.lamps[1], e.frame.lamps[2] } end,
      ["object.point_colors"] = function(e) return { e.frame.lamps[3].rgb, e.frame.lamps[4].rgb } end,
      ["world.view"] = function() return normalize(-world.position) end,
      ["mesh.position"] = function(engine) return engine.mesh.position.xyz end,
      ["mesh.baked"] = function(engine) return engine.mesh.position.w end,
      ["mesh.normal"] = function(e) return vec3(e.mesh.octahedral, 1 - length(e.mesh.octahedral)) end,
      ["mesh.uv"] = function(engine) return engine.mesh.uv.zw end,
      ["scene.depth_at"] = function(e) return function(uv) return e.scene.z:sample(uv).r end end,
    },
  },
  passes = { wind = function() return { color = vec4(frame.wind) } end },
}
LUA
}

lit() {
    cat >m.lua <<LUA
return material {
  name = "m", ${2:-lint = false,}
  surface = { base_color = ${1:-vec3(mesh.uv, 0.4)}, roughness = 0.4 },
  lighting = { light.half_lambert {}, light.specular {} },
}
LUA
}

# alike PROJECT [PROJECT]: m.lua looks under the first as under the second, or the default contract.
alike() {
    echo 'return project {}' >plain.lua
    expect 0 check m.lua --project "${2:-plain.lua}" --images stored --update
    expect 0 check m.lua --project "$1" --images stored
}

test_packed_and_renamed_inputs_draw_as_the_default_ones() {
    packed
    for color in 'vec3(mesh.uv, fract(frame.time / 3))' 'vec3(screen.uv, dFdy(mesh.uv.y) * 40 + 0.5)' \
        'object.point_colors[2] / 2' 'vec3(scene.depth_at(screen.uv) / 100)'; do
        lit "$color"
        alike packed.lua
    done
    lit 'vec3(0.3)'
    expect 3 check m.lua --project packed.lua --images stored
    says 'looks different'
}

test_z_up_and_reversed_depth_draw_as_the_default_contract() {
    lit 'vec3(mesh.uv, mesh.height)'
    alike "$other"
}

test_an_array_keeps_the_length_that_the_contract_gives_it() {
    packed
    lit 'vec3(#object.point_positions / 4)'
    expect 0 check m.lua --project packed.lua --images stored --update
    lit 'vec3(0.5)'
    expect 0 check m.lua --images stored
}

test_a_contracts_own_inputs_and_passes_stay() {
    packed
    lit 'vec3(frame.wind * mesh.baked)' 'passes = { "wind" },'
    expect 0 preview m.lua --project packed.lua --size 32 -o own.png
    says "the engine's 'wind' is 0"
    expect 0 preview m.lua --project packed.lua --size 32 -o own.png --set frame.wind=0.25
    quiet
    lit 'vec3(0.25)'
    expect 0 preview m.lua --size 32 -o plain.png
    same "$(convert own.png -crop 32x32+8+8 rgb:- | cksum)" \
        "$(convert plain.png -crop 32x32+8+8 rgb:- | cksum)"
}

test_fitting_loses_the_same_and_counts_under_the_contract() {
    packed
    lit '' 'budget = { low = 30 },'
    expect 0 fit m.lua --max-error 0.2
    local losses
    losses=$(awk '$2 == "low" { print $(NF - 1), $NF }' "$stdout")
    [[ $losses == 0.* && $losses != '0.0000 0.0000' ]] || fail "the losses are '$losses'"
    rm underglow.lock
    expect 0 fit m.lua --max-error 0.2 --project packed.lua
    same "$(awk '$2 == "low" { print $(NF - 1), $NF }' "$stdout")" "$losses"
    local counted
    counted=$(awk '$2 == "low" { print $(NF - 3) }' "$stdout")
    expect 0 stats m.lua --project packed.lua --format json
    json ".materials[0].tiers[0].cost.instructions == $counted"
}

test_baking_and_the_lint_see_the_same() {
    packed
    lit 'vec3(mesh.uv, 0.4) * 0.01' 'lint = { albedo = "warning" },'
    expect 0 bake color m.lua --size 8 -o plain.png
    expect 0 bake color m.lua --size 8 -o packed.png --project packed.lua
    cmp plain.png packed.png
    expect 0 check m.lua
    says '\[albedo\]'
    cp "$stderr" plain.txt
    expect 0 check m.lua --project packed.lua
    cmp plain.txt "$stderr"
}

test_an_empty_picture_is_not_judged() {
    for fields in 'alpha_cutoff = param.float("cut", 2),' 'blend = "additive",'; do
        lit 'vec3(0)' "budget = 999, lint = false, $fields"
        sed -i 's/, light.specular {}//' m.lua
        expect 1 check m.lua --images stored --update
        says "^m.lua:1.*'m' draws nothing"
        expect 1 fit m.lua
        says "^m.lua:1.*'m' draws nothing"
        same "$(files_in .)" m.lua
    done
}

test_a_copy_of_the_scene_is_not_empty() {
    echo 'return material { domain = "post", budget = 99,
        surface = { base_color = scene.color:sample(screen.uv).rgb } }' >m.lua
    expect 0 check m.lua --images stored --update
    expect 0 fit m.lua
}

test_dfdy_takes_an_unset_y_up_as_1() {
    lit 'vec3(0.5 + 4 * dFdy(mesh.uv.y))'
    for sign in 1 0 -1; do expect 0 preview m.lua --size 32 --set frame.y_up=$sign -o "y$sign.png"; done
    cmp y1.png y0.png
    if cmp -s y1.png y-1.png; then fail "the sign does not show"; fi
}

test_terms_that_need_no_sign_do_not_read_y_up() {
    lit 'map.level_of_detail(texture("t", { space = "linear" })) + dFdy(mesh.uv.x, { any_sign = true })'
    expect 0 build m.lua --loose --target glsl -o out
    grep -q dFdy out/m/high.color.frag.glsl
    if grep -q '\.m_y_up' out/m/*.glsl; then fail "it reads y_up"; fi
}

test_the_shipped_contract_can_be_copied() {
    cp "$root/templates/engine/contract.lua" _contract.lua
    echo 'return project { contract = require "_contract" }' >copy.lua
    echo 'return material { name = "m", domain = "post",
        surface = { base_color = scene.depth:sample(mesh.uv, { lod = 0 }).r } }' >m.lua
    expect 0 build m.lua --loose -o plain
    expect 0 build m.lua --loose -o copy --project copy.lua
    same_files plain copy
    jq -e '.contract == "39106aa774839220" and .textures[0].filter == "nearest"' \
        copy/m/reflection.json >/dev/null
}

test_the_standard_material_is_opaque_unless_blended() {
    local standard=$root/examples/materials/standard.lua
    for options in '' masked; do
        expect 0 bake color "$standard" --size 2 -o solid.png ${options:+--option $options} \
            --set base_color=1,1,1,0.75
        same "$(convert solid.png -format '%[fx:p{0,0}.a]' info:)" 1
    done
}

run_tests
