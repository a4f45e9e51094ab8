#!/usr/bin/env bash
# Follows the manual's walks in a new home folder, from the installation of this build on.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

# A command may fail only if the next one asks for its status.
typed() {
    if [[ $1 == 'echo $?' ]]; then
        ((last_status)) || fail "$last_command succeeds"
        echo "$last_status" >"$stdout"
        last_status=0
        return
    fi
    ((last_status == 0)) || fail "$last_command: exit status $last_status"
    last_command=$1
    eval "$1" >"$stdout" 2>&1 || last_status=$?
}

# Counts move with the optimiser, and the widths of columns with them.
without_counts() { sed -E 's/ [0-9][0-9.]*/ N/g; s/\([0-9]+/(N/g; s/ +/ /g'; }

shown() {
    grep -qxF -- "$(without_counts <<<"$1")" <(without_counts <"$stdout") ||
        fail "$last_command does not print: $1"
}

# holds X Y CONDITION, on the channels r, g and b of that pixel of the frame, from 0 to 1.
holds() {
    [[ $(convert frame.bmp -crop "1x1+$1+$2" -format "%[fx:$3]" info:) == 1 ]] ||
        fail "the frame fails $3 at $1, $2"
}

follow() {
    local last_status=0 last_command
    export HOME=$PWD
    # shellcheck source=/dev/null
    source <(awk -f "$root/tests/docs/transcript.awk" "$root/docs/$1")
    typed true
}

test_the_guide_to_models_leads_to_an_exported_crate() {
    PATH=$(dirname "$program"):$PATH
    cp "$root/examples/models/crate.glb" .
    follow guides/models.md
    grep -q curvature exported/painted.js
}

# The page leaves out the notes after each node.
test_the_architectures_material_becomes_what_it_shows() {
    # shellcheck disable=SC2317 # The page calls it.
    underglow() { "$program" "$@" | sed 's/ *; ember.lua.*//'; }
    follow internals/architecture.md
}

test_the_tutorial_leads_to_a_gated_build_and_a_frame() {
    local left
    export CMAKE_GENERATOR='Unix Makefiles'
    ln -s "$(dirname "$program")" build
    follow guides/tutorial.md

    # Far from the highlight and the rim, N is (-0.5, 0, 0.866), so N.L is 0.314 and half-Lambert
    # gives 0.432 of the tint. In sRGB that is (0.158, 0.325, 0.546).
    for left in 0 256 512; do
        holds $((left + 70)) 128 'abs(r - 0.158) < 0.04 && abs(g - 0.325) < 0.02 && abs(b - 0.546) < 0.02'
        holds $((left + 13)) 128 'r > 0.6 && r > b'
    done
}

run_tests
