#!/usr/bin/env bash
# The example materials, judged by other tools.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

test_spirv_validates_and_each_pair_links() {
    expect 0 build "$materials" -o out --loose --validate
    quiet
    for module in out/*/*.spv; do spirv-val --target-env vulkan1.0 "$module"; done
    for vertex in out/*/*.vert.glsl out/*/*.vert.essl; do
        cp "$vertex" pair.vert
        cp "${vertex/.vert./.frag.}" pair.frag 2>/dev/null ||
            [[ $vertex == *.depth.*glsl ]] || fail "$vertex has no fragment stage"
        glslangValidator -l pair.* >"$stdout" || fail "$vertex does not link"
        rm pair.*
    done
}

test_character_stays_near_hand_written_cost() {
    expect 0 stats "$materials/character.lua" --format json
    json '.materials[0].tiers | map({(.name): .cost.instructions}) | add
          | .high <= 96 and .low <= 63 and .low > 0'
}

test_each_lower_tier_is_cheaper() {
    for name in character crate; do
        expect 0 stats "$materials/$name.lua" --format json
        json '[.materials[0].tiers[].cost.instructions] | .[0] < .[1] and .[1] < .[2]'
    done
}

test_they_are_within_budget() {
    expect 0 check "$materials"
}

run_tests
