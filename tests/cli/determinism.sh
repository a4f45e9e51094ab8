#!/usr/bin/env bash
# The same inputs give the same bytes.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

test_twenty_builds_in_different_folders_and_on_different_threads_agree() {
    for run in {1..20}; do
        local folder
        folder=$(printf "%0$((run * 3))d é" "$run")
        mkdir "$folder"
        cp "$materials"/{character,crate}.lua "$folder"
        cat >"$folder/order.lua" <<'LUA'
local weights, tags, sum = {}, {}, mesh.uv.x
for i = 1, 8 do
  weights[{}], weights["w" .. i], tags["t" .. i] = i, math.random(), tostring(weights)
end
for _, weight in pairs(weights) do
  sum = sum * (option("wet") and 2 or 3) + weight
end
return material { name = "order", tags = tags, surface = { base_color = vec3(sum) } }
LUA
        if ((run % 2)); then
            expect 0 build "$PWD/$folder" -o "$folder/out/all.ugpack" --loose -j $((run % 7 + 1))
        else
            (cd "$folder" && expect 0 build . -o out/all.ugpack --loose -j $((run % 7 + 1)))
        fi
        [[ -s $folder/out/all.ugpack ]] || fail "there is no pack"
        ((run > 1)) || cp -r "$folder/out" first
        same_files first "$folder/out"
    done
}

run_tests
