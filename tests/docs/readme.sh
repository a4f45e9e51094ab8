#!/usr/bin/env bash
# The README's material and commands.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

test_its_material_builds_for_every_target_within_its_budget() {
    awk '/^```$/ { inside = 0 } inside; /^```lua$/ { inside = 1 }' "$root/README.md" >readme.lua
    expect 0 build readme.lua -o out --validate
    quiet
    expect 0 check readme.lua
    prints '^1 material within budget$'
}

test_its_commands_run() {
    local commands
    mapfile -t commands < <(sed -nE 's|^build/underglow ([^#]*).*|\1|p' "$root/README.md")
    ((${#commands[@]}))
    ln -s "$root/examples" examples
    for command in "${commands[@]}"; do
        # shellcheck disable=SC2086
        expect 0 $command
    done
}

run_tests
