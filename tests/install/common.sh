# shellcheck shell=bash
# What both ways of getting Underglow must give to a project outside the checkout.
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

art="art #1 \$5 100%"

logged() { "$@" >"$stdout" 2>"$stderr" || fail "failed: $*"; }

# Builds, and prints the materials that were compiled.
compiled() {
    logged cmake --build build --parallel 2
    sed -n 's/.*Compiling material //p' "$stdout" | sort | paste -sd ' '
}

does_nothing() {
    logged cmake --build build
    if grep -E 'Compiling|Packing|Generating|Building|Linking' "$stdout"; then fail "it built again"; fi
}

# check_project CMAKE_ARGUMENT...
check_project() {
    cp -r "$root/tests/install/project" game
    dependent "game/$art"
    material "game/$art/b.lua" b
    logged cmake -S game -B build -DMATERIALS="$art" "$@"
    same "$(compiled)" 'a.lua b.lua b.lua'
    does_nothing

    expect 0 stats "game/$art/b.lua" --format json
    same "$(build/game)" "$(jq -r '.materials[0].tiers[] | "\(.name) \(.cost.instructions)"' "$stdout")"
    same "$(build/editor)" typed
    expect 0 build "game/$art" -o direct.ugpack --target glsl,spirv
    cmp direct.ugpack build/materials.ugpack
    expect 0 stats build/data/server.ugpack --sizes --format json
    json '.packs[0].bytes | .metadata == .total'

    for file in _tint.lua sky.hdr; do
        renew "game/$art/$file"
        same "$(compiled)" a.lua
        if grep 'game\.c' "$stdout"; then fail "an unchanged header rebuilt its includer"; fi
        does_nothing
    done
    renew "game/$art/underglow.lua"
    same "$(compiled)" 'a.lua b.lua b.lua'
    echo 'format = 1' >"game/$art/underglow.lock"
    same "$(compiled)" 'a.lua b.lua b.lua'
    material "game/$art/c.lua" c
    same "$(compiled)" c.lua
    rm "game/$art/c.lua"
    same "$(compiled)" ''
    cmp direct.ugpack build/materials.ugpack
    does_nothing
}
