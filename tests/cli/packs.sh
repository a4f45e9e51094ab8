#!/usr/bin/env bash
# Packs as inputs.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

write_named_pack=$(realpath "$2")

test_a_pack_has_the_costs_of_its_source() {
    expect 0 build "$materials/character.lua" -o out
    expect 0 stats "$materials/character.lua" --variants
    cp "$stdout" from_source
    expect 0 stats out/character.ugpack --variants
    cmp from_source "$stdout"
}

test_recutting_gives_the_shaders_of_a_direct_build() {
    expect 0 build "$materials/crate.lua" -o whole
    expect 0 build whole/crate.ugpack -o cut --tier low,high --target essl --loose
    expect 0 build "$materials/crate.lua" -o direct --tier low,high --target essl --loose
    same_files cut/crate direct/crate
    expect 0 stats cut --format json
    json '[.materials[0].variants[].tier] | unique == ["high", "low"]'
}

test_metadata_alone_drops_code_and_images() {
    expect 0 build "$materials/character.lua" -o whole
    expect 0 build whole -o server --target none
    (($(stat -c %s server/character.ugpack) < 16384))
    expect 0 check server
}

test_sizes_are_those_of_the_distinct_shaders_and_add_up_to_the_file() {
    dependent .
    local glsl pack='a "b".ugpack'
    if on_windows; then pack='a b.ugpack'; fi # Its names have no quotation marks.
    expect 0 build a.lua -o "$pack" --target glsl,msl --loose
    glsl=$(md5sum a/*.glsl | sort -uk1,1 | cut -d' ' -f3 | xargs cat | wc -c)
    expect 0 stats "$pack" --sizes --format json
    same "$(jq -r '.packs[0].file' "$stdout")" "$pack"
    json ".packs[0].bytes | .glsl == $glsl and .hlsl == 0 and .total == $(stat -c %s ./*.ugpack)"
    json '.packs[0].bytes | add == 2 * .total and .images >= 6 * 8 * 8 * 8'
    expect 0 stats a.lua --sizes
    prints '^file +spirv +glsl +essl +hlsl +msl +images +metadata +total$'
    prints "^a.lua +[0-9]+ +$glsl "
}

test_what_a_pack_lacks_is_an_error() {
    material a.lua a
    expect 0 build a.lua -o a.ugpack --target glsl
    expect 1 build a.ugpack -o out --target msl
    says "^a.ugpack: error: .*'msl'"
    expect 1 stats a.ugpack --tier hihg
    says "did you mean 'high'"
}

test_damaged_pack_is_an_error() {
    material a.lua a
    expect 0 build a.lua -o a.ugpack
    truncate -s -16 a.ugpack
    expect 1 stats a.ugpack
    says '^a.ugpack: error: .*cut short'
}

test_unsafe_names_are_not_written() {
    for names in '../escaped low' '.. low' 'a\b low' 'a ../../escaped'; do
        "$write_named_pack" bad.ugpack "${names% *}" "${names#* }"
        expect 1 build bad.ugpack -o deep/out --loose
        says 'not safe as a file name'
    done
    same "$(files_in .)" bad.ugpack
}

test_a_name_need_suit_files_only_when_it_becomes_one() {
    material a.lua 'what?'
    expect 0 build a.lua -o a.ugpack
    expect 0 build a.ugpack -o merged.ugpack
    expect 1 build a.lua -o out
    says "^a.lua:1: error: .*'what\?' is not safe as a file name"
}

test_a_slash_suits_a_single_pack() {
    material a.lua 'props/crate'
    expect 0 build a.lua -o a.ugpack --header a.h
    expect 0 stats a.ugpack --format json
    json '.materials[0].name == "props/crate"'
    expect 0 check a.lua --baseline costs --update
    expect 0 check a.lua --baseline costs
    local call
    for call in 'build a.lua -o out' 'build a.lua -o b.ugpack --loose' 'check a.lua --images out --update'; do
        # shellcheck disable=SC2086
        expect 1 $call
        grep -q "'props/crate' is not safe as a file name" "$stdout" "$stderr"
    done
    same "$(files_in .)" 'a.h a.lua a.ugpack costs'
}

test_sizes_name_any_path_in_valid_json() {
    lacks Windows 'names that are not Unicode'
    material $'\xff.lua' a
    expect 0 stats . --sizes --format json
    json '.packs[0].file == "\\xff.lua"'
}

run_tests
