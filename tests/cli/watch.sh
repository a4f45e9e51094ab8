#!/usr/bin/env bash
# --watch. A test waits for the line that ends each rebuild; the limit only ends a hang.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

start() {
    mkfifo lines
    "$program" build --watch --target glsl "$@" >lines 2>"$scratch/watched" &
    watcher=$!
    trap 'kill "$watcher" 2>/dev/null' EXIT
    exec 3<lines
    await true
}

# await COMMAND...: reads rebuilds until the command succeeds.
await() {
    while read -r -t 60 -u 3 line; do
        if "$@"; then return; fi
    done
    fail "no rebuild after which: $* ($(cat "$scratch/watched"))"
}

failed() { [[ $line == *'with errors' ]]; }

# Waits until game.ugpack is what a new build of src gives.
catches_up() {
    expect 0 build src --target glsl -o fresh.ugpack
    if cmp -s fresh.ugpack previous.ugpack; then fail "the edit changed nothing"; fi
    await cmp -s game.ugpack fresh.ugpack
    cp fresh.ugpack previous.ugpack
}

test_follows_sources_modules_images_and_the_project() {
    dependent src
    material src/b.lua b
    start src -o game.ugpack
    cp game.ugpack previous.ugpack
    echo 'return 0.25' >src/_tint.lua
    catches_up
    sky src/sky.hdr Z
    catches_up
    echo 'return project { tiers = { "only" } }' >src/underglow.lua
    catches_up
    rm src/underglow.lua
    catches_up
    echo 'return project { tiers = { "above" } }' >underglow.lua
    catches_up
    material src/new/deep/c.lua c
    catches_up
    rm -r src/new
    catches_up
    material src/new/deep/c.lua d
    catches_up
    material src/new/deep/c.lua e
    catches_up
}

test_survives_errors_and_saving_by_renaming() {
    material src/a.lua a
    start src -o game.ugpack
    cp game.ugpack previous.ugpack
    for name in first second; do
        material draft "$name"
        mv src/a.lua src/a.lua~
        mv draft src/a.lua
        catches_up
    done
    echo 'return material { name = require("_lib.name") }' >draft
    mv draft src/a.lua
    await grep -q 'cannot require' "$scratch/watched"
    cmp game.ugpack previous.ugpack
    mkdir src/_lib
    echo 'return "third"' >src/_lib/name.lua
    catches_up
}

test_follows_a_shaders_includes() {
    mkdir -p src/_lib
    echo 'return shader { fragment = "a.frag" }' >src/a.lua
    printf '%s\n' '#version 330' '#include "_lib/a.glsl"' 'out float o; void main() { o = K; }' >src/a.frag
    echo '#define K 1.0' >src/_lib/a.glsl
    start src -o game.ugpack
    cp game.ugpack previous.ugpack
    echo '#include "later.glsl"' >src/_lib/a.glsl
    await grep -q 'cannot include' "$scratch/watched"
    echo '#define K 2.0' >src/_lib/later.glsl
    catches_up
}

test_a_name_is_free_again_once_its_owner_goes() {
    material src/a.lua same
    material src/b.lua same 'cull = "none",'
    start src -o game.ugpack
    failed
    rm src/a.lua
    catches_up
}

test_compiles_only_what_a_change_affects() {
    dependent src
    material src/b.lua b
    start src -o out
    # Files made just before the start may be compiled twice. After this rebuild, that is over.
    material src/c.lua c
    await test -e out/c.ugpack
    rm out/a.ugpack out/b.ugpack
    echo 'return 0.25' >src/_tint.lua
    await test -e out/a.ugpack
    [[ $line =~ ^compiled\ [12]\ files?\ in\ [0-9.]+\ ms && ! -e out/b.ugpack ]] || fail "$line"
}

test_a_header_keeps_the_materials_that_were_not_compiled_again() {
    dependent src
    material src/b.lua b
    start src -o out --header watched.h
    material src/c.lua c
    await test -e out/c.ugpack
    material src/d.lua d
    expect 0 build src -o fresh --target glsl --header fresh.h
    await cmp -s watched.h fresh.h
    same_files out fresh
}

test_a_signal_ends_it_with_success() {
    material a.lua a
    for signal in INT TERM; do
        # Wine makes the first Ctrl-C.
        [[ $signal == INT ]] || { trap - EXIT && lacks Windows SIGTERM; }
        start a.lua -o out
        kill -s "$signal" "$watcher"
        wait "$watcher"
        rm lines
    done
    trap - EXIT
}

run_tests
