#!/usr/bin/env bash
# Khronos's sample models and a photographed sky, which are not part of the repository.
# shellcheck source=tests/hosts/common.sh
source "$(dirname "$0")/common.sh"

data=$root/../shared/data
[[ -d $data/gltf && -d $data/hdr ]] || { echo "skipped: no $data" && exit 77; }

# The upper squares show a green, a blue and a cyan tile only if their offsets are applied.
test_texture_transforms_choose_the_marked_tiles() {
    unlit 'step(0.2, texture("albedo", { space = "srgb" }):sample().rgb)'
    draw "$data/gltf/TextureTransformTest/TextureTransformTest.gltf" --size 200 --yaw 0 --pitch 0
    both_show 30 55 0 255 0
    both_show 82 55 0 0 255
    both_show 133 55 0 255 255
}

test_paths_with_spaces_load_under_a_photographed_sky() {
    cp "$data"/hdr/*.hdr sky.hdr
    cp "$root/examples/underglow.lua" .
    sed -e '/color = "#606878"/d' -e 's/^  hotspots = .*/file = "sky.hdr",/' \
        "$root/examples/materials/standard.lua" >test.lua
    grep -q sky.hdr test.lua
    expect 0 build test.lua -o test.ugpack --target glsl,spirv --tier high
    draw "$data/gltf/Box With Spaces/Box With Spaces.gltf" --size 200
    # The logo is green, and the rest of the box is not.
    same "$(convert gl.png -fx 'g > b + 0.1' -format '%[fx:mean > 0.005 && mean < 0.2]' info:)" 1
}

run_tests
