#!/usr/bin/env bash
# A project's own engine contract: its errors, its hash and the examples in its manual.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# project [SED SCRIPT]: a small contract, changed by the script, and a material for it.
project() {
    sed -e "${1:-}" >underglow.lua <<'LUA'
return project { up = "y", contract = {
  blocks = {
    { name = "camera", set = 0, binding = 0, slot = 0, members = {
      { name = "clip", type = "mat4" },
      { name = "sun", type = "vec3", offset = 64 },
    } },
    { name = "draw", scope = "object", set = 2, binding = 0, slot = 2, members = {
      { name = "model", type = "mat4" },
      { name = "previous_model", type = "mat4" },
    } },
  },
  attributes = {
    { name = "position", type = "vec3", location = 0 },
    { name = "uv", type = "vec2", location = 1 },
  },
  textures = {
    { name = "depth", space = "linear", kind = "2d", set = 0, binding = 5, slot = 9 },
  },
  inputs = {
    ["frame.view_projection"] = function(engine) return engine.camera.clip end,
    ["frame.light_direction"] = function(engine) return engine.camera.sun * 2 end,
  },
  screen_origin = "top", depth_range = "zero_to_one", reversed_z = false,
} }
LUA
    echo 'return material { passes = { "motion" } }' >plain.lua
}

hash() {
    expect 0 build plain.lua -o out --loose --target spirv
    jq -er .contract out/plain/reflection.json
}

# refused LINE MESSAGE SCRIPT
refused() {
    project "$3"
    expect 1 stats plain.lua
    says "underglow.lua:$1: error: .*$2"
}

# extend LINE...: a project whose contract has these lines, from line 2 on.
extend() {
    printf '%s\n' 'return project { contract = {' "$@" '} }' >underglow.lua
    echo 'return material { usage = { "skinned" } }' >plain.lua
}

test_a_base_alone_is_that_contract() {
    extend 'base = require "underglow.contract",'
    same "$(hash)" 39106aa774839220
    project
    local alone
    alone=$(hash)
    project '1s/{$/{ base = {/; s/^} }$/} } }/'
    same "$(hash)" "$alone"
}

test_items_merge_by_name() {
    extend 'base = { require "underglow.unsigned_joints",' \
        '  { base = require "underglow.contract", blocks = { { name = "frame", members = { { name = "wind", type = "vec3" } } } } } },' \
        'blocks = { { name = "frame", slot = 12, members = { { name = "rain", type = "float" } } } },'
    echo 'return material { usage = { "skinned" }, surface = { emissive = frame.wind * frame.rain } }' >plain.lua
    hash >/dev/null
    cp out/plain/reflection.json "$stdout"
    # Two matrices and four vectors come first.
    json '.blocks[] | select(.name == "frame") | [.binding, .slot, .members[-2:][].offset] == [0, 12, 192, 204]'
    json '.attributes[] | select(.name == "joints") | [.type, .location] == ["uvec4", 6]'
}

test_collisions_with_a_base_point_to_their_line() {
    local base='base = require "underglow.contract",' sun='{ name = "sun", type = "vec3" }'
    extend "$base" 'blocks = {' "{ name = 'sky', set = 3, binding = 0, slot = 2, members = { $sun } } },"
    expect 1 stats plain.lua
    says "underglow.lua:4: error: block 'object' and block 'sky' both take block slot 2"
    extend "$base" 'attributes = {' '{ name = "sway", type = "float", location = 3 },' '{ name = "color", type = "vec3" } },'
    expect 1 stats plain.lua
    says "underglow.lua:4: error: .*both take location 3"
    extend '' 'base = { require "underglow.unsigned_joints", { attributes = { { name = "joints", type = "vec4" } } } },'
    expect 1 stats plain.lua
    says "underglow.lua:3: error: two contracts in 'base' disagree on 'type' of attribute 'joints'"
    extend 'base = (function() local a = {}; a.base = { a }; return a end)(),'
    expect 1 stats plain.lua
    says "underglow.lua:2: error: a contract is its own base"
    extend 'base = require "underglow.cascade",'
    expect 1 stats plain.lua
    says "underglow.lua:2: error: .*did you mean 'underglow.cascades'"
}

test_errors_point_to_their_line() {
    refused 5 'multiple of 16' 's/offset = 64/offset = 68/'
    refused 5 overlaps 's/offset = 64/offset = 48/'
    refused 5 "unknown type 'vec5'" '5s/vec3/vec5/'
    refused 9 'both take the name object.model' 's/previous_model/model/'
    refused 7 'both take block slot 0' 's/slot = 2/slot = 0/'
    refused 14 'both take location 0' 's/location = 1/location = 0/'
    refused 17 "unknown kind '4d'" 's/2d/4d/'
    refused 21 "has no 'son'" 's/camera.sun/camera.son/'
    refused 21 'must be a vec3' 's/camera.sun/camera.clip/'
    refused 21 "like 'frame.time'" 's/frame.light/frames.light/'
    refused 21 'defined by itself' 's/engine.camera.sun/frame.light_direction/'
    refused 23 'unknown depth_range' 's/zero_to_one/zero_to_two/'
}

test_errors_point_into_a_required_contract() {
    project 's/location = 1/location = 0/; 1s/.*/return {/; 24s/.*/}/'
    mv underglow.lua _engine.lua
    echo 'return project { contract = require "_engine" }' >underglow.lua
    expect 1 stats plain.lua
    says '_engine.lua:14: error: '
}

test_the_hash_follows_all_that_an_engine_relies_on() {
    local change
    for change in '' s/64/80/ 5s/sun/sol/\;21s/sun/sol/ 's/slot = 2/slot = 3/' 's/set = 2/set = 3/' \
        's/binding = 5/binding = 6/' 's/location = 1/location = 2/' 14s/vec2/vec4/ s/2d/cube/ \
        s/linear/srgb/ 's/kind =/filter = "nearest", &/' 's/kind =/wrap = "clamp", &/' \
        's/\* 2/* 3/' 's/\* 2/+ 2/' 's/sun \*/sun.zyx */' s/top/bottom/ s/zero_to/minus_one_to/ \
        s/false/true/ 's/"y"/"z"/' '1a parameters = { set = 1, binding = 0, slot = 5 },' \
        '1a first_texture = { set = 1, binding = 1, slot = 1 },'; do
        project "$change"
        hash >>hashes
    done
    same "$(sort hashes | uniq -d)" ''
}

test_the_hash_ignores_spelling_and_materials() {
    project
    first=$(hash)
    project 's/, offset = 64//; s/(engine)/(e)/; s/engine\./e./; 1i -- A comment.'
    echo 'return material { surface = { base_color = param.float("x", 2) } }' >plain.lua
    same "$(hash)" "$first"
    rm underglow.lua
    first=$(hash)
    echo 'return project { contract = {} }' >underglow.lua
    same "$(hash)" "$first"
}

# Each project in the manual must build the materials that follow it.
test_the_manuals_examples_compile() {
    local example
    awk '/^```$/ { file = "" } file { print >file } /^```lua$/ { file = sprintf("_%02d.lua", ++n) }' \
        "$root/docs/reference/engine.md"
    for example in _??.lua; do
        if grep -q '^return project' "$example"; then
            cp "$example" underglow.lua
        else
            cp "$example" example.lua
            expect 0 build example.lua -o out --validate
        fi
    done
    [[ -e underglow.lua ]] || fail "the manual has no project"
}

test_there_are_14_blocks_with_the_parameters() {
    echo 'return material { name = "m", domain = "post" }' >m.lua
    for last in 13 14; do
        echo "local blocks = {}
            for i = 1, $last do
              blocks[i] = { name = 'b' .. i, set = 3, binding = i, slot = i == 1 and 0 or i,
                members = { { name = 'x', type = 'float' } } }
            end
            return project { contract = { blocks = blocks } }" >underglow.lua
        expect $((last - 13)) build m.lua -o m.ugpack
    done
    says "block 'b14' must be a whole number from 0 to 13"
}

run_tests
