#!/usr/bin/env bash
# Remakes docs/tiers.png and docs/examples.png from previews. The argument is the program.
set -euo pipefail
underglow=$(realpath "$1")
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$underglow" preview examples/materials/character.lua --size 240 -o docs/tiers.png

# In the order of the table in docs/examples.md.
sheet=(
    character weapon environment crate M_Copper_Aged_001
    M_Steel_Exhaust_001 terrain atlas tiles
    'standard --set night=1 --set mesh.color=1' smoke nearsight dissolve foliage water outline
    resource_globe grade decal
    paving hair velvet flame banner sign
)
tiles=()
for entry in "${sheet[@]}"; do
    read -ra words <<<"$entry"
    tiles+=("$scratch/${words[0]}.png")
    "$underglow" preview "examples/materials/${words[0]}.lua" "${words[@]:1}" --tier high --size 144 \
        -o "${tiles[-1]}"
done
# The crop leaves out each preview's margin and counts.
convert "${tiles[@]}" -crop 144x144+8+8 +repage miff:- |
    montage - -tile 5x -geometry +2+2 -background '#18191c' -depth 8 -strip docs/examples.png
