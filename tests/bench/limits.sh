#!/usr/bin/env bash
# limits.sh [UNDERGLOW]: what it takes to refuse bad input, and how time grows with a chain of
# operations. Times are processor time. Fails if a goal is missed.
set -euo pipefail
export LC_ALL=C

here=$(realpath "$(dirname "$0")")
underglow=$(realpath "${1:-$here/../../build/underglow}")
# shellcheck source=tests/cli/hostile.sh
source "$here/../cli/hostile.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
missed=0

# measure PATH: sets `seconds`, `megabytes` and `status`.
measure() {
    rm -rf out
    /usr/bin/time --quiet --output usage.txt --format '%U %S %M %x' \
        "$underglow" build "$1" -o out -j1 2>errors.txt || true
    read -r seconds megabytes status < <(awk '{ print $1 + $2, int($3 / 1024), $4 }' usage.txt)
}

# verdict CONDITION: ends the line.
verdict() {
    if awk "BEGIN { exit !($1) }"; then echo; else echo '  MISSED' && missed=1; fi
}

refusal() {
    measure "$1"
    grep -Eq -- "$2" errors.txt || { head -c 300 errors.txt && status=0; }
    printf '  %-24s %6.2f s %5d MB' "$1" "$seconds" "$megabytes"
    verdict "$status == 1 && $seconds < 5 && $megabytes < 1024"
}

echo "Refusing bad input (goal: under 5 s and 1 GB)"
each_bad_input refusal
bad float_to_text 'limit of' 'while true do local _ = 1.5 .. "" end'
bad large_sine 'limit of' 'while true do math.sin(1e300) end'
bad index_chain 'limit of' 'local t = {} for _ = 1, 1900 do t = setmetatable({}, { __index = t }) end
    while true do local _ = t.missing end'
bad colliding_keys 'limit of' 'local t = {} for i = 1, 1e6 do t[1 + i * 2^-52] = i end'
bad emptied_table 'limit of' 'local t = {} for i = 1, 8e6 do t[i] = i end
    for i = 1, 8e6 do t[i] = nil end while true do next(t) end'
bad small_tables 'limit of' 'local t while true do t = { t } end'
bad declarations 'limit of' 'for i = 1, 1e9 do param.float(("p"):rep(180) .. i, 0) end'
bad terms 'limit of' 'for i = 1, 1e9 do
    material { name = "a", lighting = { light.lambert { name = ("t"):rep(30) .. i } } } end'
bad kept_graphs 'limit of' 'for i = 1, 10 do option("o" .. i) end
    local x = mesh.uv.x for _ = 1, 4e5 do x = sin(x) end
    return material { name = "a", surface = { base_color = vec3(x) } }'

echo "Chains of 5,000 and 50,000 operations, to all targets (goal: under 20 times as long)"
for shape in $chain_shapes; do
    chain "$shape" 5000 >chain.lua
    measure chain.lua
    short=$seconds
    chain "$shape" 50000 >chain.lua
    measure chain.lua
    printf '  %-24s %6.2f s %6.2f s %5.1f times %5d MB' "$shape" "$short" "$seconds" \
        "$(awk "BEGIN { print $seconds / $short }")" "$megabytes"
    verdict "$status == 0 && $seconds < 20 * $short"
done
((missed == 0))
