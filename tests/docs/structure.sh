#!/usr/bin/env bash
# The code has the shape that docs/internals/architecture.md gives it. The arguments are the program, nm, a C
# compiler, and the product's object files.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"
nm=$2
cc=$3
objects=("${@:4}")

# Each is a use that closes a circle because the work itself is recursive.
recursions=(
    # Folding an operation rearranges components, and a rearranged value is folded in its turn.
    'ir/shapes.c ir/fold.c'
    # HLSL's grammar: a declaration holds expressions and statements, which hold types and declarations.
    'hlsl/declarations.c hlsl/expressions.c'
    'hlsl/declarations.c hlsl/statements.c'
)

# uses OBJECT...: a line "A B" for each source A that needs a function or variable of source B.
uses() {
    "$nm" -A -P -g "$@" | sed -E 's#^.*\.dir/(\./|compiler/)*##; s#\.o(bj)?: # #' | awk '
        $3 == "U" { user[NR] = $1; symbol[NR] = $2 }
        $3 ~ /^[BDRST]$/ { home[$2] = $1 }
        END { for (i in user) if (symbol[i] in home) print user[i], home[symbol[i]] }' | sort -u
}

# Reads such lines, and fails with the files of each circle.
no_circles() { tsort >/dev/null; }

# stray_includes ROOT: each include of a folder that does not come earlier, and each unlisted stage.
stray_includes() {
    local stages folder
    # shellcheck disable=SC2016
    stages=$(sed -n '/^| Stage |/,/^$/s/^| `\([a-z]*\)\/` .*/compiler\/\1/p' "$1/docs/internals/architecture.md")
    for folder in "$1"/compiler/*/; do
        folder=compiler/$(basename "$folder")
        grep -qx "$folder" <<<"$stages" || echo "$folder is not in docs/internals/architecture.md"
    done
    local allowed=
    for folder in runtime backends $stages; do
        allowed+=${allowed:+|}$folder
        (cd "$1" && grep -rnE '^ *# *include *"[^"]*/' "$folder" 2>&1) | grep -vE "include *\"($allowed)/" || true
    done
}

test_no_two_files_need_each_other() {
    uses "${objects[@]}" >all
    printf '%s\n' "${recursions[@]}" >excused
    grep -vxFf excused all | no_circles || fail "move what these files share into one of its own"
    local use
    for use in "${recursions[@]}"; do
        if { grep -vxFf excused all && grep -xF "$use" all; } | no_circles 2>/dev/null; then
            fail "'$use' closes no circle: take it off the list"
        fi
    done
}

test_each_folder_includes_only_those_before_it() {
    same "$(stray_includes "$root")" ''
}

# inexact_calls OBJECT...: those of the C library's functions whose last bits vary between systems.
inexact_calls() {
    "$nm" -A -P -u "$@" |
        grep -E ' _?(a?(sin|cos|tan)h?|sincos|atan2|exp(2|m1)?|log(2|10|1p)?|pow|cbrt|hypot)[fl]? U' || true
}

test_no_file_calls_the_c_librarys_inexact_functions() {
    [[ ! $(inexact_calls "${objects[@]}") ]] || fail "use backends/elementary.h: $(inexact_calls "${objects[@]}")"
    echo 'float powf(float, float); float f(float x) { return powf(x, x); }' | "$cc" -c -x c - -o a.o
    [[ $(inexact_calls a.o) ]] || fail "powf was not found"
}

test_a_circle_through_three_files_is_found() {
    mkdir a.dir
    local pair
    for pair in ab bc ca; do
        echo "void ${pair:1}(void); void ${pair::1}(void) { ${pair:1}(); }" >"${pair::1}.c"
        "$cc" -c "${pair::1}.c" -o "a.dir/${pair::1}.c.o"
    done
    uses ./a.dir/[ab].c.o | no_circles
    if uses ./a.dir/*.o | no_circles 2>"$stderr"; then fail "it passed"; fi
    says 'c\.c'
}

test_an_include_of_a_later_folder_is_found() {
    cp -r "$root"/{runtime,backends,compiler} .
    mkdir -p docs/internals compiler/unlisted
    cp "$root/docs/internals/architecture.md" docs/internals
    echo '#include "compiler/lua/load.h"' | tee compiler/{ir,driver}/new.c >backends/new.c
    stray_includes . >"$stdout"
    same "$(cut -d: -f1 "$stdout" | paste -sd ,)" \
        'compiler/unlisted is not in docs/internals/architecture.md,backends/new.c,compiler/ir/new.c'
}

run_tests
