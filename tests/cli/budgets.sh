#!/usr/bin/env bash
# The gate.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

test_limit_is_inclusive() {
    material a.lua a
    expect 0 stats a.lua --format json
    count=$(jq '.materials[0].tiers[0].cost.instructions' "$stdout")
    material a.lua a "budget = { low = $count },"
    expect 0 check a.lua --tier low
    same "$(<"$stdout")" '1 material within budget'
    material a.lua a "budget = { low = $((count - 1)) },"
    expect 3 check a.lua --tier low
    says "^a.lua:[0-9]+: error: .*'a'.*'low'.* $count instructions, limit $((count - 1)) .*low\.color"
}

test_other_metrics_are_gated() {
    material a.lua a 'budget = { low = 999, high = { varyings = 1 } },'
    expect 3 check a.lua
    says "tier 'high': [0-9]+ varyings, limit 1 "
    same "$(grep -c 'error:' "$stderr")" 1
}

test_build_only_warns_and_its_pack_keeps_the_budget() {
    material a.lua a 'budget = { low = 1 },'
    expect 0 build a.lua -o out
    says 'warning: .*over budget'
    expect 0 build out/a.ugpack -o merged.ugpack
    quiet
    expect 3 check out/a.ugpack
    says '^out/a.ugpack: error: .*over budget'
}

test_bad_input_wins_over_a_failed_gate() {
    material a.lua a 'budget = { low = 1 },'
    material b.lua b 'budget = = 1,'
    expect 1 check a.lua b.lua
    says 'over budget'
}

test_summary_tells_of_materials_without_a_budget() {
    material a.lua a
    expect 0 check a.lua
    prints '1 without a budget'
}

test_much_printing_hides_no_warning() {
    echo 'for i = 1, 300 do print(i) end return material { budget = 0 }' >a.lua
    expect 0 build a.lua -o out
    says 'warning: .* is over budget'
}

run_tests
