#!/usr/bin/env bash
# What docs/reference/platforms.md promises. tests/systems/cli.sh runs it, under wine.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"
[[ ${WINDOWS_LAUNCHER:-} ]] || exit 77

x86_64-w64-mingw32-gcc -Wall -Wextra -Werror "$root/tests/systems/hold.c" -o "$scratch/hold.exe" || exit

# Wine's drive Z is the root. This prints the current folder as Windows names it.
here() { echo "Z:${PWD//\//\\}"; }

test_arguments_may_be_in_any_script() {
    material '材質 Ω/ё😀.lua' a 'budget = { low = 1 },'
    expect 0 build '材質 Ω\ё😀.lua' -o 'שלום' --target glsl
    says '^材質 Ω/ё😀.lua:3: warning'
    same "$(files_in 'שלום')" a.ugpack
}

test_paths_may_be_longer_than_260_characters() {
    local deep
    deep=$(printf '%090d/' 1 2 3 4)
    dependent "$deep"
    expect 0 build "$deep" -o "${deep}out/../packs" --loose --target glsl --depfile "${deep}a.d"
    expect 0 stats "\\\\?\\$(here)\\${deep//\//\\}packs\\a.ugpack"
    grep -qF "${deep}sky.hdr" "${deep}a.d"
}

test_either_slash_gives_the_same_bytes() {
    dependent src/deep
    echo 'return material { name = "b", cull = 7 }' >src/b.lua
    local slash
    for slash in / "\\"; do
        expect 0 build ".${slash}src${slash}deep$slash" -o "out${slash}a.ugpack" --depfile "out${slash}a.d"
        expect 0 check "src${slash}deep" --baseline "out${slash}costs.txt" --update
        expect 1 check "src${slash}b.lua" --format sarif
        json '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri == "src/b.lua"'
        if [[ -e forward ]]; then same_files forward out; else mv out forward; fi
    done
}

# To the Ninja of this system, a path with a drive is below a folder named "Z:".
test_ninja_reads_drive_letters_in_a_depfile() {
    dependent 'my src'
    mkdir -p "Z:$PWD"
    ln -s "$PWD/my src" "Z:$PWD"
    printf '%s\n' 'rule materials' "  command = touch ran; '$program' build '$(here)\\my src' -o \$out --depfile a.d" \
        '  depfile = a.d' '  deps = gcc' 'build a.ugpack: materials' >build.ninja
    ninja >"$stdout"
    ninja -t deps >"$stdout"
    prints "^    Z:$PWD/my src/_tint.lua\$"
    rm ran
    ninja >"$stdout"
    [[ ! -e ran ]] || fail "it ran with nothing changed"
    renew 'my src/sky.hdr'
    ninja >"$stdout"
    [[ -e ran ]] || fail "it missed a change"
}

test_a_project_may_lie_at_the_root_of_a_drive_or_a_share() {
    dependent root
    mkdir root/deep
    mv root/{a.lua,sky.hdr} root/deep
    local devices=$WINEPREFIX/dosdevices place
    mkdir -p "$devices/unc/server"
    ln -sfn "$PWD/root" "$devices/p:"
    ln -sfn "$PWD/root" "$devices/unc/server/share"
    for place in P: //server/share; do
        expect 0 build "${place//\//\\}\\deep\\a.lua" -o "${place//\//\\}\\new\\folder" --depfile a.d --target glsl
        grep -qxF "$place/_tint.lua:" a.d || fail "$(<a.d)"
        rm -r root/new/folder/a.ugpack root/new
    done
    material root/b.lua b 'cull = 7,'
    expect 1 check '\\server\share\b.lua' --format sarif
    prints '"file://server/share/b.lua"'
    expect 0 stats 'P:deep\a.lua'
}

test_another_drive_is_not_inside_a_folder() {
    material q/a.lua a
    material src/b.lua b
    ln -sfn "$PWD/q" "$WINEPREFIX/dosdevices/q:"
    expect 0 check 'Q:\a.lua' src --baseline costs.txt --update
    expect 0 check src --baseline costs.txt --strict
}

test_letter_case_does_not_matter() {
    dependent src
    mv src/underglow.lua src/Underglow.LUA
    expect 0 stats SRC src/A.LUA --format json
    json '[.materials[].name] == ["a"]'
    echo 'return material { surface = { base_color = mesh.uv.x } }' >b.lua
    expect 0 bake color b.lua -o paint.png --size 4
    echo 'local paint = texture("paint", { space = "srgb", file = "paint.png" })
        return material { surface = { base_color = paint:sample().rgb } }' >c.lua
    expect 1 preview c.lua -o PAINT.png
    says 'it is one of the inputs'
}

test_the_program_expands_patterns() {
    local name
    for name in b a é .hidden ab; do material "src/$name.lua" "m${#name}${name//[^ab]/}"; done
    touch src/a.luac
    expect 0 stats 'src\?.LUA' --format json
    json '[.materials[].file] == ["src/a.lua", "src/b.lua", "src/é.lua"]'
    expect 0 stats 'src\*b*.lua' --format json
    json '[.materials[].file] == ["src/ab.lua", "src/b.lua"]'
    expect 1 stats 'src\*.frag'
    says '^src/\*.frag: error'
}

test_a_backslash_before_a_closing_quote_is_explained() {
    expect 2 build 'my src" -o out'
    says 'leave out the backslash'
}

test_a_device_is_no_output() {
    material a.lua aux
    expect 1 build a.lua -o out --target glsl
    says 'aux.ugpack: error: cannot write it: .*device'
}

test_output_has_no_carriage_returns() {
    material a.lua a 'budget = { low = 1 },'
    expect 3 check a.lua --format json
    [[ -s $stdout && -s $stderr ]] || fail "it printed too little"
    if grep -q $'\r' "$stdout" "$stderr"; then fail "it has one"; fi
}

test_a_suggested_command_is_quoted_for_windows() {
    material "it's here/a.lua" a
    expect 1 check "it's here" --baseline costs.txt
    says "underglow check \"it's here\" --baseline costs.txt --update"
}

# hold HOW FILE: until `release`, which sets $seen to what the holder then reads, old or new.
hold() {
    coproc "$WINDOWS_LAUNCHER" "$scratch/hold.exe" "$1" "$2"
    exec 3<&"${COPROC[0]}" 4>&"${COPROC[1]}"
    read -r -u 3 holder _ || fail "cannot hold it as $1"
}

release() {
    echo >&4
    IFS=$'\r' read -r -u 3 seen
    wait
}

old_and_new_packs() {
    material a.lua a
    expect 0 build a.lua -o old.ugpack --target glsl,msl
    material a.lua a 'cull = "none",'
    expect 0 build a.lua -o new.ugpack --target glsl
    mkdir out
}

test_an_open_pack_is_replaced_where_its_game_allows() {
    old_and_new_packs
    local case
    for case in {share_delete,share_all,map_and_close,map_share_delete}:old fopen:new; do
        cp old.ugpack out/a.ugpack
        hold "${case%:*}" out/a.ugpack
        expect 0 build a.lua -o out --target glsl
        cmp new.ugpack out/a.ugpack
        release
        same "${case%:*}:$seen" "$case"
        expect 0 build a.lua -o out --target glsl
        same "$(files_in out)" a.ugpack
    done
}

test_an_open_pack_stays_whole_where_its_game_forbids() {
    old_and_new_packs
    local how
    for how in alone share_read map_share_write; do
        cp old.ugpack out/a.ugpack
        hold "$how" out/a.ugpack
        expect 1 build a.lua -o out --target glsl
        says 'a.ugpack: error: cannot write it: another program has it open'
        release
        same "$how $seen $(files_in out)" "$how old a.ugpack"
        cmp old.ugpack out/a.ugpack
    done
}

test_a_build_waits_for_a_game_that_is_loading() {
    old_and_new_packs
    cp old.ugpack out/a.ugpack
    hold share_read out/a.ugpack
    (until compgen -G 'out/.*.tmp' >/dev/null; do sleep 0.02; done && echo >&4) &
    expect 0 build a.lua -o out --target glsl
    cmp new.ugpack out/a.ugpack
}

test_an_open_pack_that_comes_out_the_same_is_renewed() {
    material a.lua a
    expect 0 build a.lua -o a.ugpack --target glsl
    touch -d yesterday a.ugpack
    hold share_read a.ugpack
    expect 0 build a.lua -o a.ugpack --target glsl --depfile a.d
    release
    [[ a.ugpack -nt a.lua ]] || fail "make would build it for ever"
}

test_the_temporary_file_of_a_running_build_is_left_alone() {
    material a.lua a
    mkdir out
    hold share_all a.lua
    touch "out/.underglow-$holder-0.tmp"
    expect 0 build a.lua -o out --target glsl
    same "$(files_in out)" ".underglow-$holder-0.tmp a.ugpack"
    release
}

test_a_baseline_is_never_written_in_place() {
    material a.lua a
    expect 0 check a.lua --baseline costs.txt --update
    material a.lua b
    hold fopen costs.txt
    expect 1 check a.lua --baseline costs.txt --update
    release
    same "$seen" old
}

test_chips_that_are_not_there_take_linux() {
    material a.lua a
    expect 1 stats a.lua --gpu vangogh
    says "cannot use GPU 'vangogh': .*only on Linux; '--gpu installed'"
}

run_tests
