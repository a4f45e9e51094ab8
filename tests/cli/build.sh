#!/usr/bin/env bash
# What build writes, and what it leaves alone.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

test_success_is_quiet() {
    material in/a.lua a
    material in/b.lua b
    expect 0 build in -o deep/out
    quiet
    same "$(files_in deep/out)" 'a.ugpack b.ugpack'
}

test_one_pack_holds_every_material() {
    for i in {1..40}; do material "in/$i.lua" "m$i"; done
    expect 0 build in -o all.ugpack
    expect 0 stats all.ugpack --format json
    json '.materials | length == 40'
}

test_one_pack_is_not_written_if_an_input_fails() {
    material in/a.lua a
    material in/b.lua b 'budget = = 1,'
    expect 1 build in -o all.ugpack
    [[ ! -e all.ugpack ]]
}

test_unchanged_outputs_are_not_rewritten() {
    material a.lua a
    expect 0 build a.lua -o out --loose
    find out -type f -exec touch -d 2001-01-01 {} +
    expect 0 build a.lua -o out --loose
    same "$(find out -type f -newermt 2002-01-01)" ''
}

test_only_stale_shaders_are_removed() {
    material a.lua a
    expect 0 build a.lua -o out --loose
    touch out/a/notes.txt out/a/mine.frag.glsl
    expect 0 build a.lua -o out --loose --tier low --target hlsl
    same "$(files_in out/a)" "low.color.frag.hlsl low.color.vert.hlsl low.depth.vert.hlsl \
mine.frag.glsl notes.txt reflection.json"
}

test_loose_files_lie_beside_one_pack() {
    material a.lua a
    expect 0 build a.lua -o out/all.ugpack --loose --target none
    same "$(files_in out)" 'a/reflection.json all.ugpack'
    jq -e '.name == "a"' out/a/reflection.json >/dev/null
}

test_verbose_counts_shaders_by_content() {
    expect 0 build "$materials/crate.lua" "$materials/character.lua" -o out --loose -v
    distinct=$(sha256sum out/*/*.{vert,frag}.* | cut -c1-64 | sort -u | wc -l)
    prints "^built 2 materials, 12 variants, $distinct distinct shaders$"
}

# Its high tier takes 32 steps, and its medium one 12.
test_more_trips_of_a_loop_make_no_more_code() {
    local medium high
    expect 0 build "$root/tests/conformance/fixtures/parallax.lua" -o out --loose --target glsl
    medium=$(wc -c <out/parallax/medium.color.frag.glsl)
    high=$(wc -c <out/parallax/high.color.frag.glsl)
    grep -q 'for (' out/parallax/high.color.frag.glsl || fail "it has no loop"
    ((high - medium <= 16 && medium - high <= 16)) || fail "$high characters against $medium"
}

test_unwritable_output_exits_1() {
    material a.lua a
    touch file
    expect 1 build a.lua -o file
    says '^file: error: .*not a folder'
    mkdir -p out/a.ugpack
    expect 1 build a.lua -o out
    says '^out/a.ugpack: error: cannot write'
}

test_bytes_do_not_depend_on_threads() {
    "$root/tests/bench/generate.sh" 40 in
    for jobs in 1 5; do
        expect 0 build in -o "$jobs" -j "$jobs" --target spirv,glsl
        expect 0 build "$materials" -o "$jobs/all.ugpack" -j "$jobs" --loose
    done
    same_files 1 5
}

run_tests
