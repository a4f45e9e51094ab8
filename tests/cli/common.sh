# shellcheck shell=bash
# Sourced by each test, whose first argument is the program. A test defines functions named test_*
# and calls run_tests, which runs each in an empty folder.
set -u

program=$(realpath "$1")
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export materials=$root/tests/materials
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
stdout=$scratch/stdout
stderr=$scratch/stderr
touch "$stdout" "$stderr"

fail() {
    echo "$*" >&2
    tail -n 20 "$scratch"/std{out,err} >&2
    exit 1
}

on_windows() { [[ $program == *.exe ]]; }

# lacks SYSTEM THING: with the Windows program, ends a test whose rest is about that thing. SYSTEM
# is Windows, or Wine if only that lacks it.
lacks() {
    if on_windows; then echo "absent ${FUNCNAME[1]}: $1 lacks $2" && exit 0; fi
}

# expect STATUS ARGUMENT...: runs the program, and keeps what it prints for the checks below.
expect() {
    local status=0
    "$program" "${@:2}" >"$stdout" 2>"$stderr" || status=$?
    [[ $status == "$1" ]] || fail "underglow ${*:2}: exit status $status, not $1"
}

prints() { grep -Eq -- "$1" "$stdout" || fail "standard output lacks /$1/"; }
says() { grep -Eq -- "$1" "$stderr" || fail "standard error lacks /$1/"; }
quiet() { [[ ! -s $stdout && ! -s $stderr ]] || fail "it printed something"; }
json() { jq -e "$@" "$stdout" >/dev/null || fail "the JSON fails: $*"; }
same() { [[ $1 == "$2" ]] || fail "got '$1', not '$2'"; }

# The files below a folder, sorted, on one line. These two pass over a build's record.
files_in() { find "$1" -name .underglow-record -prune -o -type f -printf '%P\n' | LC_ALL=C sort | paste -sd ' '; }
same_files() { diff -r -x .underglow-record "$1" "$2"; }

# material FILE NAME [FIELDS]: a small lit material, with FIELDS on line 3.
material() {
    mkdir -p "$(dirname "$1")"
    cat >"$1" <<LUA
return material {
  name = "$2",
  ${3:-}
  surface = { base_color = texture("paint", { space = "srgb" }):sample().rgb },
  lighting = { light.half_lambert {} },
}
LUA
}

# Moves a file's time past all that was written so far, however coarse the file system's clock is.
renew() {
    touch "$scratch/now"
    until [[ $1 -nt $scratch/now ]]; do touch "$1"; done
}

# sky FILE LETTER: a 2x1 Radiance image, all of whose channels have that letter's code.
sky() { printf '#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n%s\200%s\200' "$2$2$2" "$2$2$2" >"$1"; }

# dependent FOLDER: a.lua, with the module _tint.lua, the image sky.hdr and a project file.
dependent() {
    mkdir -p "$1"
    echo 'return project {}' >"$1/underglow.lua"
    echo 'return 0.5' >"$1/_tint.lua"
    sky "$1/sky.hdr" A
    cat >"$1/a.lua" <<'LUA'
local sky = panorama("sky", { file = "sky.hdr", size = 8 })
return material { name = "a", surface = { emissive = sky:sample(world.normal).rgb * require("_tint") } }
LUA
}

run_tests() {
    local name status failures=0
    for name in $(compgen -A function test_); do
        mkdir "$scratch/$name"
        # Not in a condition, where bash would ignore -e.
        (
            set -e
            cd "$scratch/$name"
            "$name"
        )
        status=$?
        if ((status)); then echo "FAILED $name" && ((++failures)); else echo "ok     $name"; fi
    done
    ((failures == 0))
}
