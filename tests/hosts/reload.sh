#!/usr/bin/env bash
# The viewer while its pack changes. It prints the counts once each picture is written.
# shellcheck source=tests/hosts/common.sh
source "$(dirname "$0")/common.sh"

next_picture_is() {
    read -r -t 60 -u "${COPROC[0]}" counts || fail "the viewer drew nothing new"
    [[ $counts == *'medium: '*' instructions'* ]] || fail "no counts in '$counts'"
    pixel_is shot.png 32 32 "$@"
}

test_it_follows_good_packs_and_outlives_bad_ones() {
    square 0 1
    unlit 'vec3(1, 0, 0)'
    coproc { exec "$viewer" test.ugpack square.obj --size 64 --tier medium --screenshot shot.png --watch 2>log; }
    # shellcheck disable=SC2064 # The process is known now.
    trap "kill $COPROC_PID" EXIT
    next_picture_is 255 0 0

    unlit 'vec3(0, 1, 0)'
    next_picture_is 0 255 0

    head -c 200 test.ugpack >short && mv short test.ugpack
    next_picture_is 0 255 0
    grep -q 'cut short; keeping the last good pack' log

    expect 0 build test.lua -o test.ugpack --target spirv
    next_picture_is 0 255 0
    grep -q 'not built for that target; keeping' log

    rm test.ugpack
    unlit 'vec3(0, 0, 1)'
    next_picture_is 0 0 255
}

run_tests
