#!/usr/bin/env bash
# Bad materials.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# rejects LINE: the source on standard input fails at that line, a pattern. It spoils no earlier
# output and stops no other file.
rejects() {
    material in/a.lua a
    expect 0 build in -o out --loose
    cp -r out before
    cat >in/a.lua
    material in/b.lua b
    expect 1 build in -o out --loose
    says "^in/a.lua:$1: error: "
    rm -r out/b out/b.ugpack
    same_files before out
    expect 1 check in
}

test_syntax_error() {
    rejects 2 <<'LUA'
local fine = 1
local broken = = 2
return material { name = "a" }
LUA
}

test_type_error() {
    rejects 2 <<'LUA'
local uv = mesh.uv
local sum = uv + world.normal
return material { name = "a", surface = { base_color = sum } }
LUA
}

test_misspelt_key() {
    rejects 2 <<'LUA'
local grey = vec3(0.5)
return material { name = "a", surface = { base_colour = grey } }
LUA
    says "did you mean 'base_color'"
}

test_unfair_tier() {
    rejects '[12]' <<'LUA'
local color = by_tier { low = vec3(1, 0, 0), high = vec3(0, 1, 0) }
local rim = light.fresnel { color = color, gameplay = true }
return material {
  name = "a",
  surface = { base_color = vec3(0.5) },
  lighting = { light.lambert {}, rim },
}
LUA
    says fresnel
}

test_broken_project_is_reported_once() {
    material a.lua a
    material b.lua b
    echo 'return project { tiers = = 1 }' >_project.lua
    expect 1 check a.lua b.lua --project _project.lua
    same "$(grep -c '_project.lua:1: error: ' "$stderr")" 1
}

run_tests
