#!/usr/bin/env bash
# The man page and the completion scripts, each read by the program that it is for.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

listed() { "$program" help "$@" | sed -nE 's/^  ([a-z]+)  .*/\1/p'; }
flags_of() { "$program" help "$@" | sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p'; }

# Each command that takes flags, sub-commands included, on a line.
all_commands() {
    for command in $(listed); do
        listed "$command" | sed "s/^/$command /" | grep . || echo "$command"
    done
}

# SHELL_offers WORD...: what the last word may become, sorted.
bash_offers() {
    # shellcheck source=/dev/null
    source <("$program" --completion bash)
    COMP_WORDS=(underglow "$@") COMP_CWORD=$#
    _underglow underglow "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" | sort | paste -sd ' '
}

fish_offers() {
    "$program" --completion fish >"$scratch/script"
    HOME=$scratch fish -N -c "source $scratch/script; complete -C 'underglow $*'" | cut -f 1 | sort |
        paste -sd ' '
}

test_bash_and_fish_complete_commands_values_and_paths() {
    touch rock.lua
    for offers in bash_offers fish_offers; do
        same "$($offers bui)" build
        same "$($offers help bui)" build
        same "$($offers build --wat)" --watch
        same "$($offers build ro)" rock.lua
        same "$($offers build -o ro)" rock.lua
        same "$($offers build -j '')" ''
        same "$($offers build rock.lua --target glsl,ms)" glsl,msl
        same "$($offers stats --format '')" 'json text'
        same "$($offers check --format sar)" sarif
    done
    same "$(bash_offers stats --format = js)" json
    same "$(fish_offers stats --format=js)" --format=json
}

test_zsh_completes_a_typed_line() {
    touch rock.lua
    "$program" --completion zsh >_underglow
    cat >type.zsh <<'END'
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -uD; underglow() { print $@ >typed }'
zpty -w shell $'underglow bui\tro\t--tar\tglsl,ms\t; exit'
zpty -r shell >/dev/null
END
    TERM=xterm timeout 60 zsh -f type.zsh
    same "$(<typed)" 'build rock.lua --target glsl,msl'
}

test_every_command_and_flag_is_offered_and_described() {
    "$program" --manual >underglow.1
    groff -man -ww -Tascii -P-cbou underglow.1 >page 2>"$stderr"
    [[ ! -s $stderr ]] || fail "groff complains"
    all_commands >commands
    grep -qx build commands
    while read -ra command; do
        flags=$(flags_of "${command[@]}" | sort | paste -sd ' ')
        same "$(bash_offers "${command[@]}" --)" "$flags"
        sed -nE "/^   underglow ${command[*]}( |$)/,/^ {0,3}[^ ]/p" page >section
        for flag in $flags; do grep -qe "$flag" section || fail "no ${command[*]} $flag in the page"; done
    done <commands
}

test_an_unknown_shell_is_a_wrong_call() {
    expect 2 --completion tcsh
    says 'bash, zsh or fish'
    expect 2 --completion
}

run_tests
