#!/usr/bin/env bash
# The lint on the measured materials of physicallybased.info, which are not part of the repository.
# shellcheck disable=SC2016 # The variables are those of jq.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

data=$root/../shared/data/physicallybased/materials.json
[[ -f $data ]] || { echo "skipped: no $data" && exit 77; }

# A measurement has one roughness, so that rule is rightly raised by all. The other flags are fair
# too: two coatings made to be blacker than anything, the white that instruments are calibrated
# with, and two pastes that are lighter than the fresh snow in the same set.
test_only_what_is_darker_than_charcoal_or_lighter_than_snow_is_flagged() {
    jq -r '"return {", (.data[] |
      (.color[] | select(.colorSpace == "srgb-linear").color | map(tostring) | join(", ")) as $rgb |
      "material { name = \(.name | tojson), lighting = { light.pbr {} },
        blend = \(if .transmission then "alpha" else "opaque" end | tojson),
        surface = { base_color = rgb(\($rgb)), metallic = \(.metalness), roughness = \(.roughness),
          alpha = \(1 - 0.9 * (.transmission // 0)) } },"), "}"' "$data" >measured.lua
    expect 3 check measured.lua --format json
    json --argjson count "$(jq '.data | length' "$data")" '(.materials | length) == $count and
      ([.findings[] | select(.rule == "uniform_roughness")] | length) == $count'
    same "$(jq -r '[.findings[] | select(.rule != "uniform_roughness") | "\(.material) \(.rule)"] |
      join(", ")' "$stdout")" \
        "Cream albedo, MIT Black albedo, Musou Black albedo, Spectralon albedo, Toothpaste albedo"
}

run_tests
