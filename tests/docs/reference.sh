#!/usr/bin/env bash
# The manual's generated pages. The arguments are the program and tools/run_lua.c's.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"
run_lua=$(realpath "$2")

generate() { "$run_lua" tools/reference.lua "$program" "$1" >"$stdout" 2>"$stderr"; }

test_the_reference_is_current() {
    local here=$PWD
    (cd "$root" && generate "$here") || fail "the generator failed"
    diff "$root/docs/reference/terms.md" terms.md || fail "docs/reference/terms.md is out of date: run ./run reference"
}

test_the_page_of_commands_is_current() {
    "$root/tools/commands.sh" "$program" >"$stdout"
    prints '^## bake mesh$'
    diff "$root/docs/reference/commands.md" "$stdout" || fail "it is out of date: run ./run reference"
}

test_there_is_a_picture_for_each_term_and_no_other() {
    same "$(files_in "$root/docs/reference/terms")" "$(cat "$root"/templates/library/*.lua |
        sed -n 's/^\([a-z0-9_.]*\) = term {$/\1.jpg/p' | LC_ALL=C sort | paste -sd ' ')"
}

test_a_new_term_without_a_sample_is_named() {
    cp -r "$root/tools" "$root/templates" .
    echo 'fx.glitter = term { name = "glitter", role = "value", forms = { { "exact", print } } }' \
        >templates/library/glitter.lua
    if generate .; then fail "the generator passed"; fi
    says "fx.glitter needs a sample in tools/samples.lua"
}

run_tests
