#!/usr/bin/env bash
# refusals.sh [UNDERGLOW]: prints each kind of bad input, with the seconds of processor time and the
# megabytes that it takes to refuse. Fails if one is not refused for the right reason.
set -euo pipefail
export LC_ALL=C

here=$(realpath "$(dirname "$0")")
underglow=$(realpath "${1:-$here/../../build/underglow}")
# shellcheck source=tests/cli/hostile.sh
source "$here/../cli/hostile.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

refusal() {
    rm -rf out
    /usr/bin/time --quiet --output usage.txt --format '%U %S %M %x' \
        "$underglow" build "$1" -o out -j1 2>errors.txt || true
    if ! grep -Eq -- "$2" errors.txt || ! grep -q ' 1$' usage.txt; then
        echo "$0: $1 was not refused with '$2': $(head -c 300 errors.txt)" >&2
        exit 1
    fi
    awk -v name="$1" '{ printf "%-24s %6.2f %5d\n", name, $1 + $2, $3 * 1024 / 1e6 }' usage.txt
}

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
