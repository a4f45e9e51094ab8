#!/usr/bin/env bash
# `build` compiles only what a change reaches, and leaves what a clean build would.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# compiles COUNT ARGUMENT...: builds, and that many files are compiled.
compiles() {
    expect 0 build --verbose "${@:2}"
    says "^$1 files? compiled, [0-9]+ unchanged"
}

three() {
    dependent m
    material m/b.lua b
    material m/c.lua c
}

test_a_change_compiles_what_it_reaches() {
    local output
    for output in out all.ugpack all.ugpack.zst; do
        three
        expect 0 build m -o "$output"
        compiles 0 m -o "$output"
        touch m/*
        compiles 0 m -o "$output"
        material m/b.lua b 'cull = "none",'
        compiles 1 m -o "$output"
        echo 'return 0.25' >m/_tint.lua
        compiles 1 m -o "$output"
        sky m/sky.hdr B
        compiles 1 m -o "$output"
        expect 0 build m -o "clean/$output"
        same_files "$output" "clean/$output"
    done
}

test_a_change_that_keeps_the_size_and_the_time_is_seen() {
    three
    expect 0 build m -o out
    touch -r m/_tint.lua time
    echo 'return 0.7' >m/_tint.lua
    touch -r time m/_tint.lua
    compiles 1 m -o out
}

test_each_setting_is_part_of_the_key() {
    local flags
    three
    for flags in '' --strip '--target glsl' '--tier low' -O0 -Otime --preshader '--profile mali' --loose; do
        rm -rf clean
        expect 0 build m -o out
        # shellcheck disable=SC2086
        expect 0 build m -o out $flags && expect 0 build m -o clean $flags
        same_files out clean
    done
}

test_a_file_that_appears_where_one_was_looked_for_is_seen() {
    mkdir -p p/m
    echo 'return project {}' >p/underglow.lua
    echo 'return 0.5' >p/_tint.lua
    echo 'return material { name = "a", surface = { emissive = vec3(require("_tint")) } }' >p/m/a.lua
    material p/m/b.lua b
    expect 0 build p/m -o out
    echo 'return 0.25' >p/m/_tint.lua
    compiles 1 p/m -o out
    echo 'return project { tiers = { "only" } }' >p/m/underglow.lua
    expect 0 build p/m -o out
    expect 0 build p/m -o clean
    same_files out clean
}

test_a_link_that_comes_to_lead_outside_is_refused() {
    three
    expect 0 build m -o out
    mv m/_tint.lua outside.lua
    ln -s ../outside.lua m/_tint.lua
    lacks Wine 'symbolic links'
    expect 1 build m -o out
    says 'outside the project'
}

test_an_entry_of_the_lock_file_reaches_its_material_alone() {
    three
    expect 0 build m -o out
    printf 'format = 2\n\n[b]\nterms = %s\nprecision.low = half\n' "'half_lambert'" >m/underglow.lock
    compiles 1 m -o out
    expect 0 build m -o clean
    same_files out clean
}

test_warnings_come_again() {
    material m/a.lua a 'budget = 1,'
    expect 0 build m -o out
    cp "$stderr" first
    expect 0 build m -o out
    says 'over its budget|limit'
    cmp first "$stderr"
}

test_an_output_that_was_changed_or_removed_is_made_again() {
    three
    expect 0 build m -o out --loose && expect 0 build m -o clean --loose
    printf X | dd of=out/a.ugpack bs=1 seek=200 conv=notrunc status=none
    echo >>out/b/low.color.frag.glsl
    compiles 2 m -o out --loose
    rm out/c.ugpack
    compiles 1 m -o out --loose
    same_files out clean
    expect 0 build m -o all.ugpack
    cp all.ugpack whole
    printf X | dd of=all.ugpack bs=1 seek=9000 conv=notrunc status=none
    expect 0 build m -o all.ugpack
    cmp all.ugpack whole
}

test_a_damaged_record_costs_only_time() {
    local output file
    three
    for output in out out/all.ugpack; do
        expect 0 build m -o "$output" && expect 0 build m -o "clean${output#out}"
        while read -r file; do truncate -s -3 "$file"; done < <(find out/.underglow-record -type f)
        expect 0 build m -o "$output"
        quiet
        compiles 0 m -o "$output"
    done
    same_files out clean
}

test_packs_go_with_their_materials() {
    three
    expect 0 build m -o out --loose
    echo mine >out/c/notes.txt
    mv m/a.lua m/moved.lua
    material m/b.lua renamed
    rm m/c.lua
    expect 0 build m -o out --loose && expect 0 build m -o clean --loose
    same "$(files_in out/c)" notes.txt
    rm -r out/c
    same_files out clean
}

test_the_packs_of_other_builds_stay() {
    material m/a.lua a && material n/b.lua b && material c.lua c
    expect 0 build n -o out && expect 0 build c.lua -o out
    rm -r n c.lua
    expect 0 build m -o out
    same "$(files_in out)" 'a.ugpack b.ugpack c.ugpack'
    # The material has moved to another build's folder.
    mkdir n && mv m/a.lua n && material m/d.lua d
    expect 0 build n -o out && expect 0 build m -o out
    same "$(files_in out)" 'a.ugpack c.ugpack d.ugpack'
}

test_a_file_that_fails_keeps_its_pack() {
    three
    expect 0 build m -o out
    echo 'return nonsense' >m/b.lua
    expect 1 build m -o out
    same "$(files_in out)" 'a.ugpack b.ugpack c.ugpack'
    material m/b.lua b
    compiles 0 m -o out
}

test_an_error_does_not_lose_the_work_on_one_pack() {
    three
    echo 'return nonsense' >m/d.lua
    expect 1 build m -o all.ugpack
    material m/b.lua b 'cull = "none",'
    expect 1 build m -o all.ugpack
    material m/d.lua d
    compiles 1 m -o all.ugpack
    expect 0 build m -o clean/all.ugpack
    cmp all.ugpack clean/all.ugpack
    same "$(find .underglow-record -name 'spool*')" ''
}

test_a_name_that_another_file_takes_is_still_an_error() {
    three
    expect 0 build m -o out
    material m/b.lua c
    expect 1 build m -o out
    cp "$stderr" first
    expect 1 build m -o clean
    cmp first "$stderr"
}

test_the_header_and_the_depfile_are_whole() {
    three
    expect 0 build m -o out
    expect 0 build m -o out --header out/all.h --depfile out/all.d
    mv out/all.h out/all.d .
    compiles 0 m -o out --header out/all.h --depfile out/all.d
    cmp all.h out/all.h
    cmp all.d out/all.d
}

test_one_pack_is_what_the_packs_of_its_materials_merge_into() {
    expect 0 build "$root/examples" -o each --header each.h
    expect 0 build "$root/examples" -o all.ugpack
    expect 0 build each -o merged.ugpack --header merged.h
    cmp all.ugpack merged.ugpack
    expect 0 build "$root/examples/materials/crate.lua" -o crate.ugpack
    cmp crate.ugpack each/crate.ugpack
}

run_tests
