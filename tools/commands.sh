#!/usr/bin/env bash
# commands.sh UNDERGLOW: prints the manual's page of commands, from the program's own help.
set -euo pipefail
underglow=$1

# describe HEADING WORD...: a command, and then each that its help lists.
describe() {
    local help name
    help=$("$underglow" help "${@:2}")
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    printf '\n%s\n\n```\n%s\n```\n' "$1" "$help"
    sed -nE 's/^  ([a-z]+)  +[a-z].*/\1/p' <<<"$help" | while read -r name; do
        describe "$(echo "## ${*:2} $name" | tr -s ' ')" "${@:2}" "$name"
    done
}

describe '# Commands and flags

<!-- "./run reference" writes this from the help of the program. -->

[Inputs and outputs](command-line.md) has what all commands share.' | tail -n +2
