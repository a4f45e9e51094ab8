#!/usr/bin/env bash
# What the manual says of the example project.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

examples=$root/examples

# count TIER: the most instructions of any variant in the last JSON.
count() {
    jq --arg tier "$1" '[.materials[0].variants[] | select(.tier == $tier).instructions] | max' "$stdout"
}

# at_most MATERIAL HIGH LOW
at_most() {
    expect 0 stats "$examples/materials/$1.lua" --format json
    (($(count high) <= $2 && $(count low) <= $3)) || fail "$1 counts $(count high) and $(count low)"
}

# lobes TIER: the lighting terms that are on there, in the last JSON.
lobes() {
    jq -r --arg tier "$1" '[.materials[0].variants[] | select(.tier == $tier and .pass == "color") |
        .terms[] | select(.form != "off").name | select(test("lambert|specular|reflection|glint"))] |
        unique | join(" ")' "$stdout"
}

test_the_weapon_is_a_quarter_under_its_class_and_drops_diffuse_on_low() {
    at_most weapon 77 55
    same "$(lobes low)" specular
    same "$(lobes high)" 'smoothstep_lambert specular'
}

test_the_environment_is_a_quarter_under_its_class_and_drops_specular_on_low() {
    at_most environment 75 30
    same "$(lobes low)" lambert
    same "$(lobes high)" 'glint lambert reflection'
}

test_the_lock_file_is_what_fit_chooses() {
    cp -r "$examples"/{underglow.lua,materials,textures} .
    expect 0 fit materials/tiles.lua
    diff underglow.lock "$examples/underglow.lock" || fail "run: underglow fit examples/materials/tiles.lua"
}

# About 0.02 can just be seen.
test_budgets_alone_give_the_tiles_sensible_tiers() {
    cp -r "$examples"/{underglow.lua,materials,textures} .
    if grep -Eq 'from =|form =|by_tier' materials/tiles.lua; then fail "it has tier rules"; fi
    expect 0 fit materials/tiles.lua
    prints '^tiles +high +nothing '
    awk '$1 == "tiles" { count = $(NF - 3); mean = $(NF - 1)
        bad += count > $(NF - 2) || mean > 0.02 || (tiers++ && (count <= before || mean >= lost))
        before = count; lost = mean } END { exit bad || tiers != 4 }' "$stdout" ||
        fail "each tier should fit, cost more than the one below and lose less"
    if grep -q ' = off$' underglow.lock; then fail "a term is dropped where a cheaper form fits"; fi
    expect 0 check materials/tiles.lua
}

# The loss of each tier in the last table of fit.
losses() { awk '$1 == "environment" { print ($(NF - 1) + $NF) / 2 }' "$stdout"; }

test_fit_loses_no_more_than_the_environments_pins() {
    local tier budget='' file=materials/environment.lua
    cp -r "$examples"/{underglow.lua,materials,textures} .
    expect 0 stats "$file" --format json
    for tier in minimal low medium high; do budget+="$tier = $(count "$tier"), "; done
    sed -i "s/budget = .*/budget = { $budget},/" "$file"
    expect 0 fit "$file"
    losses >pinned
    sed -i -E 's/from = "[a-z]+",?//; s/form = \{[^}]*\},?//' "$file"
    rm -f underglow.lock
    expect 3 check "$file"
    expect 0 fit "$file"
    losses | paste - pinned >both
    awk '$1 > $2 { worse = 1 } $2 > 0 { lossy++ } END { exit worse || NR != 4 || lossy != 3 }' both ||
        fail "fitted and pinned losses: $(cat both)"
    expect 0 check "$file"
}

run_tests
