#!/usr/bin/env bash
# Small packs: --strip and .ugpack.zst. glslang, SPIRV-Tools and zstd judge them.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

sources=("$root"/examples/{materials/{character,crate,paving,sign},effects/shield,lighting/arcade}.lua
    "$root/tests/microsoft/materials")

# One of each file that ends so, as paths inside the folder.
distinct() { (cd "$1" && find . -name "*.$2" -exec sha256sum {} + | sort | uniq -w 64 | cut -c 67-); }

# meaning FILE: what glslang makes of it, without names. Ids come in the order of use.
meaning() {
    local stage=${1%.*}
    glslangValidator "${@:2}" -S "${stage##*.}" --aml --amb -o meant.spv "$1" >log || fail "$1: $(cat log)"
    spirv-opt --strip-debug --skip-validation meant.spv -o - | sha256sum
}

test_stripped_text_compiles_to_the_same_program() {
    local file count=0
    expect 0 build "${sources[@]}" -o plain --loose --tier high --target glsl,essl,hlsl
    expect 0 build "${sources[@]}" -o small --loose --tier high --target glsl,essl,hlsl --strip
    while read -r file; do
        same "$(meaning "small/$file" -G) $file" "$(meaning "plain/$file" -G) $file"
        ((++count))
    done < <(distinct plain 'color.frag.glsl')
    while read -r file; do
        same "$(meaning "small/$file" -V -D -e main) $file" "$(meaning "plain/$file" -V -D -e main) $file"
        ((++count))
    done < <(distinct plain 'color.vert.hlsl' | head -n 6)
    while read -r file; do
        cp "small/$file" a.frag && cp "small/${file/frag/vert}" a.vert
        glslangValidator -l a.vert a.frag >log || fail "$file: $(cat log)"
    done < <(distinct plain 'color.frag.essl' | head -n 12)
    ((count > 20)) || fail "only $count shaders"
}

test_stripped_spirv_is_the_same_but_for_the_names_of_locals() {
    local file
    expect 0 build "${sources[@]:0:5}" -o plain --loose --target spirv --tier high
    expect 0 build plain -o small --loose --strip
    while read -r file; do
        spirv-val --target-env vulkan1.0 "small/$file"
        cmp <(spirv-opt --strip-debug "plain/$file" -o -) <(spirv-opt --strip-debug "small/$file" -o -)
    done < <(distinct plain spv)
    spirv-dis plain/character/high.color.frag.spv | grep -q 'OpName %l_'
    spirv-dis small/character/high.color.frag.spv >listing
    if grep -q 'OpName %l_' listing; then fail "a local has a name"; fi
    grep -q 'OpName %t_albedo' listing
    grep -q OpMemberName listing
}

test_what_an_engine_binds_by_keeps_its_name() {
    local file bound='\b(block|t|a|m)_\w+'
    expect 0 build "$materials/character.lua" -o plain --loose --target glsl,essl,hlsl,msl,wgsl
    expect 0 build "$materials/character.lua" -o small --loose --target glsl,essl,hlsl,msl,wgsl --strip
    for file in plain/character/high.color.*; do
        diff <(grep -Eo "$bound" "$file") <(grep -Eo "$bound" "${file/plain/small}")
        if grep -Eq '\bl_|  ' "${file/plain/small}"; then fail "$file is not stripped"; fi
    done
    diff <(jq 'del(.. | .terms?)' plain/character/reflection.json) <(jq 'del(.. | .terms?)' small/character/reflection.json)
}

test_a_stripped_pack_passes_the_baseline_of_its_sources() {
    expect 0 check "${sources[@]:0:5}" --baseline costs.txt --update
    expect 0 build "${sources[@]:0:5}" -o all.ugpack --strip --target essl
    expect 0 check all.ugpack --baseline costs.txt
}

test_a_compressed_pack_is_a_standard_frame() {
    expect 0 build "$materials" -o all.ugpack
    expect 0 build "$materials" -o all.UGPACK.Zst
    zstd -dcq all.UGPACK.Zst | cmp - all.ugpack
    zstd -lv all.UGPACK.Zst >listing 2>&1
    grep -q 'Frames: 1' listing
    grep -q "Decompressed Size.*($(wc -c <all.ugpack) B)" listing
}

test_every_command_that_reads_a_pack_reads_what_zstd_makes_of_one() {
    local command
    expect 0 build "$materials" -o all.ugpack
    mkdir folder
    # With no size in its header, and in two frames.
    { head -c 1000 all.ugpack | zstd -q && tail -c +1001 all.ugpack | zstd -q; } >folder/all.ugpack.zst
    for command in stats check 'explain --material crate'; do
        # shellcheck disable=SC2086
        expect 0 $command all.ugpack && cp "$stdout" plain && expect 0 $command folder/all.ugpack.zst
        diff <(sed 's/all.ugpack//' plain) <(sed 's|folder/all.ugpack.zst||' "$stdout")
    done
    expect 0 report folder -o report.html
    expect 0 build folder -o again.ugpack
    cmp all.ugpack again.ugpack
}

test_a_bad_frame_is_refused_with_its_cause() {
    expect 0 build "$materials" -o all.ugpack.zst
    head -c -10 all.ugpack.zst >cut.ugpack.zst
    expect 1 stats cut.ugpack.zst && says 'truncated'
    echo 'not a frame' >text.ugpack.zst
    expect 1 stats text.ugpack.zst && says 'zstd cannot unpack it'
    : >empty.ugpack.zst
    expect 1 stats empty.ugpack.zst && says 'truncated'
    head -c 3G /dev/zero | zstd -q1 >bomb.ugpack.zst
    expect 1 stats bomb.ugpack.zst && says 'not .*pack'
}

run_tests
