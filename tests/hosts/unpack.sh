#!/usr/bin/env bash
# The host that opens a compressed pack. The arguments are the compiler and that host.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"
host=$(realpath "$2")

test_it_opens_a_stripped_and_compressed_pack_but_no_damaged_one() {
    material a.lua rock
    material b.lua sand
    expect 0 build . --strip -o game.ugpack.zst
    same "$("$host" game.ugpack.zst | paste -sd ' ')" 'rock sand'
    head -c -9 game.ugpack.zst >cut.ugpack.zst
    if "$host" cut.ugpack.zst 2>"$stderr"; then fail "it opened a cut file"; fi
    says usage
}

run_tests
