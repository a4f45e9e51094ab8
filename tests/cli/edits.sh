#!/usr/bin/env bash
# A seeded run of random edits, renames, deletions and kills. After each, an incremental build with a
# pack each, one into a single pack, and a build and a check from the cache all equal clean ones.
# STEPS and SEED change the run.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Lehmer's generator, since the sequence of $RANDOM depends on the version of bash.
state=${SEED:-20261231}
roll() {
    state=$((state * 48271 % 2147483647))
    rolled=$((state % $1))
}
pick() { roll $# && picked=${*:rolled+1:1}; }

# Values come from short lists, so that earlier states return, and the cache has a chance to be wrong.
write_material() {
    local name value
    pick rock moss sand Rock ice bark fern ash clay && name=$picked
    pick 0.2 0.4 0.6 && value=$picked
    pick "vec3(require('_tint') * $value)" "vec3($value)" "vec3(require('_shade'))" \
        "panorama('sky', { file = 'sky.hdr', size = 8 }):sample(world.normal).rgb * $value" \
        "texture('paint', { space = 'srgb', file = 'paint.tga' }):sample().rgb * $value"
    cat >"$1" <<END
return material {
  name = "$name", budget = { low = 14 },
  surface = { base_color = $picked },
  lighting = { light.specular { model = "ggx" } },
}
END
}

write_other() {
    pick 0.1 0.3 0.5
    case $1 in
    *_tint.lua) echo "return $picked" ;;
    *_shade.lua) echo "return require('_tint') + $picked" ;;
    *.hdr) pick A B C && sky /dev/stdout "$picked" ;;
    *.tga) pick '\001' '\200' '\377' && printf '\0\0\3\0\0\0\0\0\0\0\0\0\1\0\1\0\10\0%b' "$picked" ;;
    *.glsl) echo "const float level = $picked;" ;;
    *.frag) printf '#version 330\n#include "level.glsl"\nout vec4 o;\nvoid main() { o = vec4(level + %s); }\n' "$picked" ;;
    *underglow.lua)
        pick '' 'up = "z",' 'preshader = true,' 'tiers = { "low", "high" },'
        echo "return project { $picked paths = { 'lib' }, targets = { 'essl', 'spirv' } }"
        ;;
    *.lock)
        pick rock moss sand ice && printf "format = 2\n\n[%s]\nterms = 'specular'\n" "$picked"
        pick 'low: specular = off' 'precision.low = half' 'low: specular = gone' && echo "$picked"
        ;;
    esac >"$1"
}

write() {
    if [[ $1 == */[a-f].lua ]]; then write_material "$1"; else write_other "$1"; fi
}

slots=(m/{a,b,c,d}.lua m/sub/{e,f}.lua)
needed=(m/lib/_tint.lua m/_shade.lua m/sky.hdr m/sub/sky.hdr m/paint.tga m/sub/paint.tga m/level.glsl m/underglow.lua)
optional=(m/_tint.lua m/sub/_tint.lua m/underglow.lock m/underglow.lock)
each=(build m -o each --loose --header each/all.h --shaders)
one=(build m -o one/all.ugpack --shaders --cache cache)

change() {
    local from
    roll 20
    case $rolled in
    0 | 1 | 2 | 3 | 4 | 5 | 6) pick "${slots[@]}" && write "$picked" ;;
    7 | 8 | 9) pick "${needed[@]}" && write "$picked" ;;
    10 | 11) pick "${optional[@]}" && write "$picked" ;;
    12) pick "${optional[@]}" && rm -f "$picked" ;;
    13 | 14) pick "${slots[@]}" && rm -f "$picked" ;;
    15 | 16)
        pick "${slots[@]}" && from=$picked && pick "${slots[@]}"
        [[ ! -e $from || $from == "$picked" ]] || mv "$from" "$picked"
        ;;
    # glslang is slow to start, so the shader file is there only now and then.
    17) write m/glow.frag && write m/level.glsl ;;
    18) pick "${needed[@]}" && rm -f "$picked" ;;
    19) pick "${slots[@]}" && echo 'return nonsense(' >"$picked" ;;
    esac
}

# run NAME ARGUMENT...: keeps the status and what was printed.
run() { "$program" "${@:2}" >"$1.log" 2>&1 && echo 0 >>"$1.log" || echo $? >>"$1.log"; }

# Kills a build at a random moment of its first 20 ms.
kill_a_build() {
    local job
    roll 2
    if ((rolled)); then "$program" "${each[@]}" & else "$program" "${one[@]}" & fi >/dev/null 2>&1
    job=$!
    roll 20
    sleep "0.$(printf %03d "$rolled")"
    kill -KILL "$job" 2>/dev/null || true
    wait "$job" 2>/dev/null || kills=$((kills + ($? == 137)))
}

compare() {
    rm -rf clean cached
    run clean build m -o clean/each --loose --header clean/each/all.h --shaders
    run each "${each[@]}"
    run one "${one[@]}"
    run cached build m -o cached --loose --header cached/all.h --shaders --cache cache
    run checked check m --shaders --format json --cache cache
    run plain check m --shaders --format json
    diff clean.log each.log && diff clean.log one.log && diff clean.log cached.log && diff plain.log checked.log || return
    [[ ! -d clean/each ]] || same_files clean/each cached || return
    # After an error, the last good outputs stay.
    [[ $(tail -n 1 clean.log) == 0 ]] || return 0
    "$program" build clean/each -o clean/one/all.ugpack
    same_files clean/each each && same_files clean/one one && ((++sound))
}

# Most errors last a step, so that most steps compare outputs.
mend() {
    local file
    for file in "${needed[@]}"; do [[ -e $file ]] || write "$file"; done
    for file in "${slots[@]}"; do
        if grep -qs "^$file:[0-9]*: error" clean.log; then write "$file"; fi
    done
}

test_incremental_and_cached_outputs_equal_clean_ones() {
    on_windows && return
    local step file kills=0 sound=0 steps=${STEPS:-500}
    mkdir -p m/sub m/lib
    for file in "${slots[@]:0:3}" "${needed[@]}"; do write "$file"; done
    for ((step = 1; step <= steps; step++)); do
        change
        roll 4
        if ((rolled == 0)); then kill_a_build && change; fi
        compare || fail "step $step differs"
        mend
        roll 2
        ((rolled)) || rm -f m/glow.frag
    done
    echo "$steps steps, of which $sound built, and $kills builds killed"
    ((sound > steps / 3 && kills > steps / 50))
}

run_tests
