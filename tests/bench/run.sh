#!/usr/bin/env bash
# run.sh [PART...]: speed beside a peer, in one run. A part is a function called part_NAME, and the
# default is all of them. Each time is a median, and every run writes to a place that is empty.
# RUNS sets how many runs there are (default 7; parts of 1,000 materials or more take fewer), and
# UNDERGLOW which compiler is measured.
set -euo pipefail
export LC_ALL=C

here=$(realpath "$(dirname "$0")")
underglow=$(realpath "${UNDERGLOW:-$here/../../build/underglow}")
runs=${RUNS:-7}
filtered=dynamicLighting,shadowReceiver,skinning,vsm,fog
for tool in matc matinfo hyperfine jq perf zstd /usr/bin/time; do
    command -v "$tool" >/dev/null || { echo "$0: $tool is missing" >&2 && exit 1; }
done

work=$(mktemp -d)
watcher=
trap '[[ -z $watcher ]] || kill "$watcher"; rm -rf "$work"' EXIT
cd "$work"
ln -s "$underglow" underglow
cp "$here/stylised.mat" "$here/../materials/stylised.lua" .
"$here/generate.sh" 200 materials

need_thousand() { [[ -d thousand ]] || "$here/generate.sh" 1000 thousand; }

median() { jq -s 'sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2'; }

# wall RUNS COMMAND: seconds from start to exit.
wall() {
    hyperfine --shell none --style none --warmup 1 --runs "$1" --prepare 'rm -rf out out.filamat' \
        --export-json wall.json "$2" 2>hyperfine.log || { cat hyperfine.log >&2 && exit 1; }
    jq '.results[0].median' wall.json
}

# usage RUNS COMMAND...: sets `cpu` and `elapsed` in seconds, and `megabytes`, the peak of all runs.
usage() {
    rm -f usage.txt
    for ((run = 0; run < $1; run++)); do
        rm -rf out out.filamat
        /usr/bin/time --append --output usage.txt --format '%U %S %M %e' "${@:2}" >output.txt
    done
    cpu=$(awk '{ print $1 + $2 }' usage.txt | median)
    elapsed=$(awk '{ print $4 }' usage.txt | median)
    megabytes=$(awk '{ print $3 * 1024 / 1e6 }' usage.txt | jq -s max)
}

# goal LABEL VALUE OPERATOR LIMIT: VALUE is an expression for jq.
goal() {
    printf '  %-34s %8.2f   goal %s %s: %s\n' "$1" "$(jq -n "$2")" "$3" "$4" \
        "$(jq -rn "if ($2) $3 $4 then \"met\" else \"MISSED\" end")"
}

row() { printf '  %-34s %8.2f %s\n' "$1" "$(jq -n "$2")" "$3"; }

part_latency() {
    echo "One material, whole process"
    ours=$(wall $((runs * 5)) './underglow build stylised.lua -o out')
    theirs=$(wall "$runs" \
        "matc -a all -p all -V $filtered -o out.filamat stylised.mat")
    row 'underglow, five targets' "$ours * 1000" ms
    row 'matc, variants filtered' "$theirs * 1000" ms
    goal 'times as fast' "$theirs / $ours" '>=' 40
}

part_throughput() {
    echo "CPU time per shader (one stage for one target)"
    usage "$runs" matc -a all -p all -o out.filamat stylised.mat
    their_shaders=$(matinfo out.filamat | grep -cE '^ +#[0-9]+ ')
    theirs="($cpu / $their_shaders)"
    usage "$runs" ./underglow build materials -o out --verbose
    our_shaders=$(sed -E 's/.* ([0-9]+) distinct shaders$/\1/' output.txt)
    ours="($cpu / $our_shaders)"
    row "underglow, $our_shaders distinct" "$ours * 1000" ms
    row "matc, $their_shaders" "$theirs * 1000" ms
    goal 'times less' "$theirs / $ours" '>=' 20
}

part_scaling() {
    echo "200 materials on one core and on two"
    if (($(nproc) < 2)); then
        echo "  skipped: this machine has one core"
        return
    fi
    one=$(wall "$runs" './underglow build materials -o out -j1')
    two=$(wall "$runs" './underglow build materials -o out -j2')
    usage "$runs" ./underglow build materials -o out -j2
    row 'one core' "$one * 1000" ms
    row 'two cores' "$two * 1000" ms
    goal 'times as fast' "$one / $two" '>=' 1.7
    goal 'peak memory, MB' "$megabytes" '<' 150
}

part_runtime() {
    echo "The runtime, on a pack of 1,000 materials for five targets"
    need_thousand
    ./underglow build thousand -o thousand.ugpack
    "${CC:-cc}" -O2 -I "$here/../.." "$here/runtime.c" "$here/../../runtime/underglow.c" -lm -o runtime
    local measured
    measured=$(./runtime thousand.ugpack)
    row 'the pack' "$measured | .bytes / 1e6" MB
    row 'memcpy' "$measured | .bytes / .copy / 1e9" GB/s
    goal 'opening, GB/s' "$measured | .bytes / .open / 1e9" '>=' 1
    goal 'finding a variant, microseconds' "$measured | .find * 1e6" '<' 1
}

part_fit() {
    echo "Fitting three tiers of twelve terms"
    cp "$here/twelve_terms.lua" .
    ours=$(wall "$runs" './underglow fit twelve_terms.lua')
    theirs=$(wall "$runs" 'matc -a all -p all -o out.filamat stylised.mat')
    rm underglow.lock
    row underglow "$ours * 1000" ms
    row 'matc, one material for all APIs' "$theirs * 1000" ms
    goal "share of matc's time" "$ours / $theirs" '<=' 1
}

# Two parts share these runs.
measure_thousand() {
    [[ ! -v thousand_elapsed ]] || return 0
    need_thousand
    usage 3 ./underglow build thousand -o out
    thousand_elapsed=$elapsed thousand_cpu=$cpu
}

part_check() {
    echo "check beside build, on 1,000 materials"
    need_thousand
    usage 3 ./underglow check thousand
    checking=$elapsed
    measure_thousand
    building=$thousand_elapsed
    row check "$checking * 1000" ms
    row build "$building * 1000" ms
    goal 'times as fast' "$building / $checking" '>=' 3
}

part_many() {
    echo "10,000 materials (one run) beside 1,000, for five targets, with a pack each"
    measure_thousand
    "$here/generate.sh" 10000 many
    usage 1 ./underglow build many -o out
    rm -rf many out
    row '1,000' "$thousand_elapsed" s
    row '10,000' "$elapsed" s
    goal 'times as long' "$elapsed / $thousand_elapsed" '<=' 11
    goal 'times the CPU time' "$cpu / $thousand_cpu" '<=' 11
    goal 'peak memory, MB' "$megabytes" '<' 300
}

# A sample is the libraries' if one of their functions is anywhere on its stack, so what they ask of
# the allocator, libc or the kernel is theirs. All else is ours, a stack that cannot be read too.
part_share() {
    echo "Our own share of build's CPU time: all but SPIRV-Cross and the validator, on 200 materials"
    rm -rf out
    if ! perf record --quiet --event cpu-clock --freq 1999 --call-graph dwarf --output perf.data \
        ./underglow build materials -o out -j1; then
        echo "  skipped: perf may not sample here"
        return
    fi
    perf script --input perf.data --no-inline --fields ip,sym >stacks.txt
    read -r ours all < <(awk -v RS= '!/spirv_cross::|spvtools::| spv[A-Zc]/ { n++ } END { print n, NR }' stacks.txt)
    rm perf.data
    row "samples, in thousands" "$all / 1000" ''
    goal 'percent' "100 * $ours / $all" '<=' 30
}

# rebuild FOLDER: sets `delay`, the median of the seconds from saving stylised.lua there, with a new
# colour each time, to the line that ends the rebuild.
rebuild() {
    local line start source text
    source=$(<stylised.lua)
    [[ $source == *'base_color = '* ]] || { echo "$0: stylised.lua has no colour to edit" >&2 && exit 1; }
    cp stylised.lua "$1"
    rm -rf out lines delays.txt
    mkfifo lines
    ./underglow build "$1" -o out --target glsl --watch >lines &
    watcher=$!
    exec 3<lines
    read -r -u 3 line
    for ((run = 0; run < runs * 5; run++)); do
        while read -r -t 0.05 -u 3 line; do :; done
        text=${source/'base_color = '/"base_color = 0.9${run}1 * "}
        start=$EPOCHREALTIME
        echo "$text" >"$1/stylised.lua"
        read -r -t 60 -u 3 line
        echo "$start $EPOCHREALTIME" >>delays.txt
        [[ $line == 'compiled 1 file in '*' ms' ]] || { echo "$0: $line" >&2 && exit 1; }
    done
    kill "$watcher" && wait "$watcher"
    watcher=
    rm "$1/stylised.lua"
    delay=$(awk '{ print $2 - $1 }' delays.txt | median)
}

part_watch() {
    echo "From saving one material to its new pack under --watch, for GLSL"
    theirs=$(wall "$runs" 'matc -a opengl -o out.filamat stylised.mat')
    row 'matc -a opengl' "$theirs * 1000" ms
    mkdir -p alone
    need_thousand
    for folder in alone thousand; do
        rebuild "$folder"
        row "${folder/thousand/among 1,000}" "$delay * 1000" ms
        goal 'times as fast' "$theirs / $delay" '>' 40
    done
}

part_options() {
    echo "One material with 256 combinations of options, for five targets"
    usage 1 ./underglow build "$here/eight_options.lua" -o out --verbose
    row "build, $(sed -E 's/.* ([0-9]+ variants).*/\1/' output.txt)" "$elapsed" s
    row 'peak memory' "$megabytes" MB
    usage 3 ./underglow check "$here/eight_options.lua"
    row check "$elapsed" s
}

# size LABEL FILE
size() { printf '  %-34s %8d %8d\n' "$1" "$(wc -c <"$2")" "$(zstd -19 --stdout "$2" | wc -c)"; }

part_sizes() {
    echo "Bytes for stylised, raw and after zstd -19"
    ./underglow build stylised.lua -o all.ugpack
    ./underglow build stylised.lua -o essl.ugpack --target essl
    matc -a all -p all -o all.filamat stylised.mat
    matc -a all -p all -V "$filtered" -o filtered.filamat stylised.mat
    matc -a opengl -p mobile -V "$filtered" -o essl.filamat stylised.mat
    size 'underglow, five targets' all.ugpack
    size 'matc, all APIs' all.filamat
    size 'matc, all APIs, variants filtered' filtered.filamat
    size 'underglow, ESSL' essl.ugpack
    size 'matc, ESSL, variants filtered' essl.filamat
}

part_limits() { "$here/limits.sh" "$underglow"; }

mapfile -t parts < <(sed -n 's/^part_\([a-z]*\)().*/\1/p' "$here/run.sh")
for part in "$@"; do
    if ! declare -F "part_$part" >/dev/null; then
        echo "$0: there is no part '$part'; the parts are: ${parts[*]}" >&2
        exit 2
    fi
done
(($# == 0)) || parts=("$@")
for part in "${parts[@]}"; do
    "part_$part"
done
