#!/usr/bin/env bash
# The contract's extensions: what their terms say without them, and their values in pictures.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

terms=(cascaded_shadow:cascades point_shadow:point_shadows clustered:clusters)

# extended FILE [PROJECT KEYS] [CONTRACT KEYS]
extended() {
    echo "return project { ${2:-} contract = { ${3:-} base = { require 'underglow.cascades',
        require 'underglow.clusters', require 'underglow.point_shadows' } } }" >"$1"
}

# lit TERM [ARGUMENTS] [KEYS]: the term is on line 2.
lit() {
    printf '%s\n' "return material { name = 'm', ${3:-} lighting = { light.lambert { form = 'exact'," \
        "source = light.$1 { ${2:-} }" '} } }' >m.lua
}

test_a_term_without_its_extension_says_what_to_add() {
    for pair in "${terms[@]}"; do
        rm -f underglow.lua
        lit "${pair%:*}"
        expect 1 stats m.lua
        says "m.lua:2: error: .*require \"underglow.${pair#*:}\""
        echo "return project { $(grep -o 'contract = {.*}' "$stderr") }" >underglow.lua
        expect 0 stats m.lua
    done
}

test_a_max_that_is_no_count_is_refused() {
    extended underglow.lua
    for most in 0 2.5 'param.float("most", 4)'; do
        lit clustered "max = $most"
        expect 1 stats m.lua
        says "m.lua:[12]: error: .*'max'"
    done
}

test_a_projects_own_file_comes_before_a_built_in_module() {
    mkdir underglow
    echo 'print("mine")' >underglow/cascades.lua
    echo 'require "underglow.cascades" return material {}' >m.lua
    expect 0 stats m.lua
    says mine
}

test_pictures_are_the_same_under_other_conventions() {
    extended plain.lua
    extended turned.lua 'up = "z",' 'reversed_z = true, screen_origin = "bottom",'
    for pair in "${terms[@]}"; do
        lit "${pair%:*}"
        expect 0 check m.lua --tier high --project plain.lua --images stored --update
        expect 0 check m.lua --tier high --project turned.lua --images stored
        lit "${pair%:*}" 'form = "off"'
        expect 3 check m.lua --tier high --project plain.lua --images stored
    done
}

test_pictures_are_the_same_where_an_engine_packs_the_inputs_itself() {
    extended plain.lua
    cat >packed.lua <<'LUA'
return project { contract = {
  base = require "underglow.contract",
  blocks = { { name = "mine", set = 3, binding = 0, slot = 11, members = {
    { name = "splits", type = "mat4", count = 4 }, { name = "rest", type = "vec4", count = 3 },
  } } },
  textures = { { name = "sun", kind = "shadow_array", set = 3, binding = 1, slot = 12 } },
  buffers = { { name = "all", count = 64, set = 3, binding = 2, slot = 16, members = {
    { name = "first", type = "uint" }, { name = "count", type = "uint" },
    { name = "light", type = "uint" }, { name = "position", type = "vec3" },
    { name = "inverse_range", type = "float" }, { name = "color", type = "vec3" },
    { name = "cone_scale", type = "float" }, { name = "direction", type = "vec3" },
    { name = "cone_offset", type = "float" },
  } } },
  inputs = {
    ["frame.cascade_matrices"] = function(engine) return engine.mine.splits end,
    ["frame.cascade_ends"] = function(engine) return engine.mine.rest[1] end,
    ["frame.cascade_texels"] = function(engine) return 1 / engine.mine.rest[2] end,
    ["scene.cascades"] = function(engine) return engine.scene.sun end,
    ["frame.cluster_grid"] = function() return vec3(4, 4, 4) end,
    ["frame.cluster_slicing"] = function(engine) return engine.mine.rest[3].xy end,
    ["scene.clusters"] = function(engine) return engine.scene.all end,
    ["scene.cluster_entries"] = function(engine) return engine.scene.all end,
    ["scene.cluster_lights"] = function(engine) return engine.scene.all end,
  },
} }
LUA
    for term in cascaded_shadow clustered; do
        lit "$term"
        expect 0 check m.lua --tier high --project plain.lua --images stored --update
        expect 0 check m.lua --tier high --project packed.lua --images stored
    done
}

# One instruction too few for the best form.
test_fit_takes_the_next_form_and_sees_a_loss() {
    extended underglow.lua
    for pair in cascaded_shadow:filtered point_shadow:single_tap clustered:sixteen; do
        rm -f underglow.lock
        lit "${pair%:*}"
        expect 0 stats m.lua --format json
        lit "${pair%:*}" '' "budget = { low = $(jq '.materials[0].tiers[0].cost.instructions - 1' "$stdout"), medium = 9999 },"
        expect 0 fit m.lua
        grep -q "^low: ${pair%:*} = ${pair#*:}$" underglow.lock || fail "$(cat underglow.lock)"
        awk '$2 == "low" { seen = $NF > 0 } END { exit !seen }' "$stdout" || fail "nothing is lost"
    done
}

test_the_manuals_example_compiles() {
    awk '/^```$/ { file = "" } file { print >file } /^```lua$/ { file = n++ ? "m.lua" : "underglow.lua" }' \
        "$root/docs/reference/extensions.md"
    expect 0 build m.lua -o out --validate
}

run_tests
