#!/usr/bin/env bash
# Files that a release wrote keep opening, whole. Never write tests/fixtures/stored1 anew.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

stored=$root/tests/fixtures/stored1

test_a_lock_file_of_format_1_gives_its_forms() {
    expect 0 stats "$stored" --format json
    json '[.materials[0].variants[] | select(.pass == "color") | .terms[]
        | select(.name == "specular") | .form] == ["off", "phong", "ggx"]'
}

test_a_baseline_of_format_1_gives_every_row() {
    cp -r "$stored" project
    expect 0 check project --baseline project/baseline.txt --tolerance 100% --format json
    json '.changes == []'
    sed -i 's/return material {/& name = "urn",/' project/vase.lua
    rm project/underglow.lock
    expect 3 check project --baseline project/baseline.txt --format json
    json '[.changes[] | select(.change == "removed") | .before] == [45, 0, 9, 0, 31, 0]'
}

run_tests
