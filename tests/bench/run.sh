#!/usr/bin/env bash
# run.sh [PART...]: speed beside a peer, in one run. A part is a function called part_NAME, and the
# default is all of them. Times are medians, and every run writes to a place that is empty.
# RUNS sets how many runs there are (default 7; parts of 1,000 materials or more take fewer), and
# UNDERGLOW which compiler is measured; `latency` and `throughput` also measure RELEASE, if it is
# given. The status is 1 if a goal is missed.
set -euo pipefail
export LC_ALL=C

here=$(realpath "$(dirname "$0")")
underglow=$(realpath "${UNDERGLOW:-$here/../../build/underglow}")
release=${RELEASE:+$(realpath -m "$RELEASE")}
unset UNDERGLOW_CACHE
runs=${RUNS:-7}
filtered=dynamicLighting,shadowReceiver,skinning,vsm,fog
for tool in convert matc matinfo hyperfine jq node perf zstd /usr/bin/time; do
    command -v "$tool" >/dev/null || { echo "$0: $tool is missing" >&2 && exit 1; }
done

work=$(mktemp -d)
watcher=
missed=0
trap '[[ -z $watcher ]] || kill "$watcher"; rm -rf "$work"' EXIT
cd "$work"
ln -s "$underglow" underglow
programs=(underglow)
[[ ! -x $release ]] || { ln -s "$release" release && programs+=(release); }
# shellcheck source=tests/cli/hostile.sh
source "$here/../cli/hostile.sh"
cp "$here/stylised.mat" "$here/../materials/stylised.lua" .
"$here/generate.sh" 200 materials

need_thousand() { [[ -d thousand ]] || "$here/generate.sh" 1000 thousand; }

median() { jq -s 'sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2'; }

# measure RUNS COMMAND...: sets `elapsed`, from start to exit, and `cpu`, both in seconds.
measure() {
    rm -f times.txt
    for ((run = 0; run < $1; run++)); do
        rm -rf out out.filamat cache
        hyperfine --shell none --style none --runs 1 --export-json run.json "${*:2}" \
            2>hyperfine.log || { cat hyperfine.log >&2 && exit 1; }
        cat run.json >>times.txt
    done
    elapsed=$(jq '.results[0].median' times.txt | median)
    cpu=$(jq '.results[0] | .user + .system' times.txt | median)
}

# usage RUNS COMMAND...: the same for a long command, and `megabytes`, the peak of all runs. What
# it prints goes to output.txt.
usage() {
    rm -f usage.txt
    for ((run = 0; run < $1; run++)); do
        rm -rf out out.filamat cache
        /usr/bin/time --append --output usage.txt --format '%U %S %M %e' "${@:2}" \
            >output.txt 2>errors.txt || { tail errors.txt >&2 && exit 1; }
    done
    cpu=$(awk '{ print $1 + $2 }' usage.txt | median)
    elapsed=$(awk '{ print $4 }' usage.txt | median)
    megabytes=$(awk '{ print $3 * 1024 / 1e6 }' usage.txt | jq -s max)
}

# row LABEL VALUE UNIT: VALUE is an expression for jq.
row() { printf '  %-36s %8.2f %s\n' "$1" "$(jq -n "$2")" "$3"; }

# goal LABEL VALUE UNIT OPERATOR LIMIT
goal() {
    local verdict=met
    jq -en "($2) $4 $5" >/dev/null || { verdict=MISSED && missed=$((missed + 1)); }
    row "$1" "$2" "$(printf '%-6s goal %s %s: %s' "$3" "$4" "$5" "$verdict")"
}

# The machine's speed drifts, so each round measures every program, and a ratio is the rounds' median.
# The filter leaves out the variants of matc's that our material has no match for.
part_latency() {
    echo "one material, whole process"
    local program round
    for ((round = 0; round < runs; round++)); do
        measure 1 matc -a all -p all -V "$filtered" -o out.filamat stylised.mat
        theirs=$elapsed
        for program in "${programs[@]}"; do
            measure 5 "./$program" build stylised.lua -o out
            echo "$elapsed $theirs" >>"latency.$program"
        done
    done
    row 'matc, variants filtered' "$(awk '{ print $2 }' latency.underglow | median) * 1000" ms
    for program in "${programs[@]}"; do
        row "$program, five targets" "$(awk '{ print $1 }' "latency.$program" | median) * 1000" ms
        goal '  faster' "$(awk '{ print $2 / $1 }' "latency.$program" | median)" times '>=' 90
    done
}

# A shader is one stage for one target. Ours count once however often they recur.
part_throughput() {
    echo "CPU time for each distinct shader"
    local program round
    for ((round = 0; round < runs; round++)); do
        measure 1 matc -a all -p all -o out.filamat stylised.mat
        their_shaders=$(matinfo out.filamat | grep -cE '^ +#[0-9]+ ')
        theirs=$(jq -n "$cpu / $their_shaders")
        for program in "${programs[@]}"; do
            usage 1 "./$program" build materials -o out --verbose
            our_shaders=$(sed -E 's/.* ([0-9]+) distinct shaders$/\1/' output.txt)
            echo "$(jq -n "$cpu / $our_shaders") $theirs" >>"throughput.$program"
        done
    done
    row "matc, $their_shaders shaders" "$(awk '{ print $2 }' throughput.underglow | median) * 1000" ms
    for program in "${programs[@]}"; do
        row "$program, $our_shaders shaders" "$(awk '{ print $1 }' "throughput.$program" | median) * 1000" ms
        goal '  less' "$(awk '{ print $2 / $1 }' "throughput.$program" | median)" times '>=' 45
    done
}

part_cores() {
    echo "200 materials on one core and on two"
    if (($(nproc) < 2)); then
        echo "  skipped: this machine has one core"
        return
    fi
    usage "$runs" ./underglow build materials -o out -j1
    one=$elapsed
    usage "$runs" ./underglow build materials -o out -j2
    row 'one core' "$one" s
    row 'two cores' "$elapsed" s
    goal 'faster' "$one / $elapsed" times '>=' 1.7
    goal 'peak memory' "$megabytes" MB '<' 150
}

# A sample is the libraries' if one of their functions is anywhere on its stack, so what they ask of
# the allocator, libc or the kernel is theirs. All else is ours, a stack that cannot be read too.
part_share() {
    echo "build's CPU time outside SPIRV-Cross and the validator"
    need_thousand
    rm -rf out
    if ! perf record --quiet --event cpu-clock --freq 997 --call-graph dwarf --output perf.data \
        ./underglow build thousand -o out -j1; then
        echo "  skipped: perf may not sample here"
        return
    fi
    perf script --input perf.data --no-inline --fields ip,sym >stacks.txt
    read -r ours all < <(awk -v RS= '!/spirv_cross::|spvtools::| spv[A-Zc]/ { n++ } END { print n, NR }' stacks.txt)
    rm perf.data
    row "of $all samples" "100 * $ours / $all" %
}

part_check() {
    echo "check beside build, on 1,000 materials"
    need_thousand
    usage 3 ./underglow check thousand
    checking=$elapsed
    usage 3 ./underglow build thousand -o out
    row check "$checking" s
    row build "$elapsed" s
    goal 'faster' "$elapsed / $checking" times '>=' 3
}

# again LABEL LIMIT COMMAND...: runs it cold on a copy of the 1,000, and then after an edit to one.
again() {
    local round
    rm -f rounds.txt
    for round in 1 2 3; do
        rm -rf edited
        cp -r thousand edited
        measure 1 "${@:3}"
        for edit in 1 2 3; do
            sed -i "s/ \* 0\.9/&$edit/" "edited/material_00${round}0$edit.lua"
            hyperfine --shell none --style none --runs 1 --export-json run.json "${*:3}"
            echo "$elapsed $(jq '.results[0].median' run.json)" >>rounds.txt
        done
    done
    row "$1" "$(awk '{ print $1 }' rounds.txt | median)" s
    goal '  after one edit' "$(awk '{ print 100 * $2 / $1 }' rounds.txt | median)" % '<=' "$2"
}

part_incremental() {
    echo "1,000 materials, and again after one of them changes"
    need_thousand
    again 'build, a pack each' 3 ./underglow build edited -o out
    again 'build, one pack' 10 ./underglow build edited -o out/all.ugpack
    again 'check, with --cache' 10 ./underglow check edited --cache cache
}

part_textures() {
    echo "peak memory for a texture of 4096 x 4096, on one thread"
    local file
    mkdir -p textured
    convert -size 4096x4096 -seed 1 plasma: +level 25%,80% -alpha set -channel A -evaluate set 90% +channel \
        \( +clone -depth 16 -write PNG64:textured/16-bit.png +delete \) -depth 8 \
        -write PNG32:textured/8-bit.png -write textured/8-bit.tga textured/8-bit.jpg
    for file in 8-bit.png 16-bit.png 8-bit.jpg 8-bit.tga; do
        echo "return material { lighting = { light.lambert {} }, surface = { base_color =
            texture('paint', { space = 'srgb', file = '$file' }):sample().rgb } }" >textured/a.lua
        usage 1 ./underglow check textured -j1
        goal "check, $file" "$megabytes" MB '<=' 150
    done
    sed -i 's/8-bit.tga/8-bit.png/' textured/a.lua
    usage 1 ./underglow preview textured/a.lua -o out/a.png -j1
    row 'preview, 8-bit.png' "$megabytes" MB
    rm -r textured
}

# in_tenths COMMAND...: runs it on all of many/, halfway through a run on each of its ten folders,
# so that both see the same materials and the same drift in the machine's speed. Sets what `usage`
# does for the whole, and `tenth_elapsed` and `tenth_cpu`, the means of the parts.
in_tenths() {
    local tenth whole
    tenth_elapsed=0 tenth_cpu=0
    for tenth in {0..9}; do
        if ((tenth == 5)); then
            usage 1 "$@" many
            whole="$elapsed $cpu $megabytes"
        fi
        usage 1 "$@" "many/$tenth"
        tenth_elapsed=$(jq -n "$tenth_elapsed + $elapsed / 10")
        tenth_cpu=$(jq -n "$tenth_cpu + $cpu / 10")
    done
    read -r elapsed cpu megabytes <<<"$whole"
}

part_many() {
    echo "10,000 materials beside 1,000"
    "$here/generate.sh" 10000 many
    for tenth in {0..9}; do
        mkdir "many/$tenth"
        mv many/*"$tenth".lua "many/$tenth"
    done
    for _ in 1 2 3; do
        in_tenths ./underglow build -o out
        echo "$elapsed $tenth_elapsed $cpu $tenth_cpu $megabytes"
    done >rounds.txt
    row 'build, a pack each' "$(awk '{ print $1 }' rounds.txt | median)" s
    goal '  longer' "$(awk '{ print $1 / $2 }' rounds.txt | median)" times '<=' 11
    row '    least' "$(awk '{ print $1 / $2 }' rounds.txt | jq -s min)" times
    row '    most' "$(awk '{ print $1 / $2 }' rounds.txt | jq -s max)" times
    row '  more CPU time' "$(awk '{ print $3 / $4 }' rounds.txt | median)" times
    goal '  peak memory' "$(awk '{ print $5 }' rounds.txt | jq -s max)" MB '<' 300
    usage 1 ./underglow build many -o out/all.ugpack
    row 'build, one pack' "$elapsed" s
    row '  its size' "$(wc -c <out/all.ugpack) / 1e6" MB
    goal '  peak memory' "$megabytes" MB '<=' 500
    in_tenths ./underglow check
    row check "$elapsed" s
    row '  longer' "$elapsed / $tenth_elapsed" times
    row '  more CPU time' "$cpu / $tenth_cpu" times
    row '  peak memory' "$megabytes" MB
    rm -r many
}

part_options() {
    echo "one material with 256 combinations of options"
    usage 3 ./underglow build "$here/eight_options.lua" -o out --verbose
    row "build, $(sed -E 's/.* ([0-9]+ variants).*/\1/' output.txt)" "$elapsed" s
    row '  peak memory' "$megabytes" MB
    usage 3 ./underglow check "$here/eight_options.lua"
    row check "$elapsed" s
}

part_chain() {
    echo "CPU time for a chain of 50,000 operations beside 5,000"
    for shape in $chain_shapes; do
        chain "$shape" 5000 >short.lua
        chain "$shape" 50000 >long.lua
        for _ in 1 2 3; do
            measure 3 ./underglow build short.lua -o out -j1
            short=$cpu
            measure 1 ./underglow build long.lua -o out -j1
            echo "$cpu $short"
        done >pairs.txt
        row "${shape/_/ }" "$(awk '{ print $1 }' pairs.txt | median)" s
        goal '  longer' "$(awk '{ print $1 / $2 }' pairs.txt | median)" times '<=' 13
    done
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
        text=${source/'base_color = '/"base_color = 0.9$((1000 + run))1 * "}
        start=$EPOCHREALTIME
        echo "$text" 1<>"$1/stylised.lua" # In one write, so that no rebuild finds it empty.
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
    echo "from saving one material to its new pack, for GLSL"
    measure "$runs" matc -a opengl -o out.filamat stylised.mat
    row 'matc -a opengl' "$elapsed * 1000" ms
    mkdir -p alone
    need_thousand
    for folder in alone thousand; do
        rebuild "$folder"
        row "underglow, ${folder/thousand/among 1,000}" "$delay * 1000" ms
        goal '  faster' "$elapsed / $delay" times '>' 40
    done
}

part_fit() {
    echo "fitting three tiers of twelve terms"
    cp "$here/twelve_terms.lua" .
    measure "$runs" ./underglow fit twelve_terms.lua
    ours=$elapsed
    rm underglow.lock
    measure "$runs" matc -a all -p all -o out.filamat stylised.mat
    row underglow "$ours * 1000" ms
    row 'matc, one material for all APIs' "$elapsed * 1000" ms
    goal "share of matc's time" "100 * $ours / $elapsed" % '<=' 100
}

# growth COMMAND FEW MANY LIMIT
growth() {
    "$here/many_terms.sh" "$2" >few.lua
    "$here/many_terms.sh" "$3" >many.lua
    usage 3 ./underglow "$1" few.lua -j1
    few=$cpu
    usage 3 ./underglow "$1" many.lua -j1
    rm -f underglow.lock
    row "$1, $3 terms" "$cpu" s
    goal "  longer than $2" "$cpu / $few" times '<=' "$4"
}

# `fit` draws each term's forms with all the others there, so that part is quadratic, up to 64 terms.
part_terms() {
    echo "CPU time for four times as many terms"
    growth fit 10 40 10
    growth explain 100 400 5
}

part_runtime() {
    echo "reading one pack of 1,000 materials"
    need_thousand
    ./underglow build thousand -o thousand.ugpack
    "${CC:-cc}" -O2 -I "$here/../.." "$here/runtime.c" "$here/../../runtime/underglow.c" -lm -o runtime
    local measured
    measured=$(./runtime thousand.ugpack)
    row 'the pack' "$measured | .bytes / 1e6" MB
    row 'memcpy' "$measured | .bytes / .copy / 1e9" GB/s
    goal opening "$measured | .bytes / .open / 1e9" GB/s '>=' 1
    goal 'finding a variant' "$measured | .find * 1e9" ns '<' 1000
}

packed() { zstd -19 --stdout "$1" | wc -c; }

# size LABEL FILE
size() { printf '  %-36s %8d %8d\n' "$1" "$(wc -c <"$2")" "$(packed "$2")"; }

# Our pack has three tiers of two passes, and matc's has one tier.
part_sizes() {
    echo "bytes for stylised, raw and after zstd -19"
    ./underglow build stylised.lua -o all.ugpack
    ./underglow build stylised.lua -o essl.ugpack --target essl
    ./underglow build stylised.lua -o small.ugpack --target essl --strip
    matc -a all -p all -o all.filamat stylised.mat
    matc -a all -p all -V "$filtered" -o filtered.filamat stylised.mat
    matc -a opengl -p mobile -V "$filtered" -o essl.filamat stylised.mat
    size 'underglow, five targets' all.ugpack
    size 'matc, all APIs' all.filamat
    size 'matc, all APIs, variants filtered' filtered.filamat
    size 'underglow, ESSL' essl.ugpack
    size 'underglow, ESSL, stripped' small.ugpack
    size 'matc, ESSL, variants filtered' essl.filamat
    goal 'stripped, of matc' "100 * $(packed small.ugpack) / $(packed essl.filamat)" % '<' 100
}

part_mesh() {
    echo "bake mesh: 1024 x 1024 texels over 50,000 triangles, on two threads"
    node "$here/../meshes/shapes.js" lumps.obj
    usage 1 ./underglow bake mesh lumps.obj -o out --size 1024 -j2
    goal 'three maps' "$elapsed" s '<=' 30
    row '  CPU time' "$cpu" s
    row '  peak memory' "$megabytes" MB
}

part_refusals() {
    echo "refusing the worst of the bad inputs"
    "$here/refusals.sh" "$underglow" >refusals.txt
    read -r name seconds _ < <(sort -rnk2 refusals.txt)
    goal "CPU time, ${name//_/ }" "$seconds" s '<' 5
    read -r name _ megabytes < <(sort -rnk3 refusals.txt)
    goal "peak memory, ${name//_/ }" "$megabytes" MB '<' 1000
}

mapfile -t parts < <(sed -n 's/^part_\([a-z]*\)().*/\1/p' "$here/run.sh")
for part in "$@"; do
    if ! declare -F "part_$part" >/dev/null; then
        echo "$0: there is no part '$part'; the parts are: ${parts[*]}" >&2
        exit 2
    fi
done
(($# == 0)) || parts=("$@")
processor=$(sed -n '/^model name/ { s/.*: //p; q }' /proc/cpuinfo)
echo "$(./underglow --version | sed -n 1p) on $(nproc) cores of ${processor:-$(uname -m)}"
for part in "${parts[@]}"; do
    printf '\n%s: ' "$part"
    "part_$part"
done
((missed == 0))
