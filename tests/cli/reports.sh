#!/usr/bin/env bash
# What stats and explain print.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

with_option() {
    cat >a.lua <<'LUA'
local lighting = { light.half_lambert {} }
if option("shiny") then lighting[2] = light.specular { model = "ggx" } end
return material { name = "a", surface = { base_color = mesh.color.rgb }, lighting = lighting }
LUA
}

test_table_agrees_with_json() {
    expect 0 stats "$materials/crate.lua" --format json
    rows=$(jq -r '.materials[0].tiers[] | ["crate", .name, .cost.instructions, .budget.instructions,
        (.cost | .vertex_instructions, .scalar_ops, .samples, .textures, .varyings)]
        | map(tostring) | join(" ")' "$stdout")
    expect 0 stats "$materials/crate.lua"
    same "$(tail -n +2 "$stdout" | tr -s ' ')" "$rows"
    prints '^crate +low +[0-9]+ +41 '
}

test_columns_align_for_any_script() {
    material a.lua größe
    material b.lua 材質の名前です
    expect 0 stats a.lua b.lua
    widths=$(while read -r row; do LC_ALL=C.UTF-8 wc -L <<<"$row"; done <"$stdout")
    same "$(sort -u <<<"$widths" | wc -l)" 1
}

test_terms_add_up_to_the_variant() {
    expect 0 stats "$materials" --format json
    json '[.materials[].variants[]] | length > 0 and all(
        ([.terms[].instructions] | add // 0) == .instructions and
        ([.terms[].vertex_instructions] | add // 0) == .vertex_instructions)'
    json '[.materials[].variants[].terms[]] | all(
        (.form == null) == (.name == "shared" or .name == "base"))'
}

test_json_stays_whole_when_a_file_fails() {
    material a.lua a 'budget = = 1,'
    material b.lua b
    expect 1 stats a.lua b.lua --format json
    json '[.materials[].name] == ["b"]'
}

test_variants_are_listed() {
    with_option
    expect 0 stats a.lua --variants --tier high
    prints '^a +high\.color +[0-9]'
    prints '^a +high\.color\.shiny +[0-9]'
    prints '^a +high\.depth +[0-9]'
}

test_explain_takes_the_costliest_variant_unless_told() {
    with_option
    expect 0 explain a.lua --tier high
    prints '^a: high\.color\.shiny$'
    prints '^specular +ggx +[1-9]'
    expect 0 explain a.lua --tier high --option=
    prints '^a: high\.color$'
    expect 0 explain a.lua --pass depth --option shiny
    prints '^a: low\.depth\.shiny$'
    expect 1 explain a.lua --option shiney
    says "did you mean 'shiny'"
}

test_explain_chooses_a_material() {
    echo 'return { material { name = "one" }, material { name = "two" } }' >a.lua
    expect 0 explain a.lua --material two
    same "$(grep -Eo '^(one|two):' "$stdout" | sort -u)" two:
    expect 1 explain a.lua --material tow
    says "did you mean 'two'"
}

test_explain_prints_the_ir() {
    expect 0 explain "$materials/crate.lua" --ir
    prints half_lambert
}

test_explain_prints_the_code_that_build_writes() {
    material a.lua a
    expect 0 build a.lua -o out --loose
    expect 0 explain a.lua --code hlsl
    grep -v '^// a/high\.color\.' "$stdout" | diff -B - <(cat out/a/high.color.{vert,frag}.hlsl)
}

run_tests
