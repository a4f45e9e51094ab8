#!/usr/bin/env bash
# Remakes the previews in docs/images. The argument is the program.
set -euo pipefail
underglow=$(realpath "$1")
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$underglow" preview examples/materials/character.lua --size 240 -o docs/images/tiers.png

# The guide's own commands make the crate.
cp examples/models/crate.glb "$scratch"
awk -f tests/docs/transcript.awk docs/guides/models.md >"$scratch/steps"
# shellcheck disable=SC2016 # They are for the inner shell.
HOME=$scratch PATH=${underglow%/*}:$PATH bash -ec 'typed() { eval "$1"; }; shown() { :; }; . ~/steps' >/dev/null 2>&1
"$underglow" preview "$scratch/yard/materials/crate/painted.lua" --set wear=0.5 -o docs/images/worn.png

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
    montage - -tile 5x -geometry +2+2 -background '#18191c' -depth 8 -strip docs/images/examples.png
