#!/usr/bin/env bash
# run.sh [PART...]: speed beside a peer, in one run. A part is a function called part_NAME, and the
# default is all of them. Each time is a median, and every run writes to a place that is empty.
# RUNS sets how many runs there are (default 7), and UNDERGLOW which compiler is measured.
set -euo pipefail
export LC_ALL=C

here=$(realpath "$(dirname "$0")")
underglow=$(realpath "${UNDERGLOW:-$here/../../build/underglow}")
runs=${RUNS:-7}
for tool in matc matinfo hyperfine jq /usr/bin/time; do
    command -v "$tool" >/dev/null || { echo "$0: $tool is missing" >&2 && exit 1; }
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ln -s "$underglow" underglow
cp "$here/stylised.mat" "$here/../materials/stylised.lua" .
"$here/generate.sh" 200 materials

median() { jq -s 'sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2'; }

# wall RUNS COMMAND: seconds from start to exit.
wall() {
    hyperfine --shell none --style none --warmup 1 --runs "$1" --prepare 'rm -rf out out.filamat' \
        --export-json wall.json "$2" 2>hyperfine.log || { cat hyperfine.log >&2 && exit 1; }
    jq '.results[0].median' wall.json
}

# usage COMMAND...: sets `cpu` in seconds, and `megabytes`, the peak of all runs.
usage() {
    rm -f usage.txt
    for ((run = 0; run < runs; run++)); do
        rm -rf out out.filamat
        /usr/bin/time --append --output usage.txt --format '%U %S %M' "$@" >output.txt
    done
    cpu=$(awk '{ print $1 + $2 }' usage.txt | median)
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
        'matc -a all -p all -V dynamicLighting,shadowReceiver,skinning,vsm,fog -o out.filamat stylised.mat')
    row 'underglow, five targets' "$ours * 1000" ms
    row 'matc, variants filtered' "$theirs * 1000" ms
    goal 'times as fast' "$theirs / $ours" '>=' 40
}

part_throughput() {
    echo "CPU time per shader (one stage for one target)"
    usage matc -a all -p all -o out.filamat stylised.mat
    their_shaders=$(matinfo out.filamat | grep -cE '^ +#[0-9]+ ')
    theirs="($cpu / $their_shaders)"
    usage ./underglow build materials -o out --verbose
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
    usage ./underglow build materials -o out -j2
    row 'one core' "$one * 1000" ms
    row 'two cores' "$two * 1000" ms
    goal 'times as fast' "$one / $two" '>=' 1.7
    goal 'peak memory, MB' "$megabytes" '<' 150
}

part_runtime() {
    echo "The runtime, on a pack of 1,000 materials for five targets"
    "$here/generate.sh" 1000 thousand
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

part_check() {
    echo "check beside build, on 1,000 materials"
    "$here/generate.sh" 1000 thousand
    checking=$(wall "$runs" './underglow check thousand')
    building=$(wall "$runs" './underglow build thousand -o out')
    row check "$checking * 1000" ms
    row build "$building * 1000" ms
    goal 'times as fast' "$building / $checking" '>=' 3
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
