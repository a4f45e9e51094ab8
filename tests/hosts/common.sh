# shellcheck shell=bash
# Sourced by each test of the hosts, whose arguments are the compiler, the viewer and the Vulkan host.
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

viewer=$(realpath "$2")
vulkan=$(realpath "$3")
# Drivers keep memory until the process ends.
export SDL_VIDEODRIVER=offscreen ASAN_OPTIONS=detect_leaks=0

# draw MODEL FLAG...: draws test.ugpack into gl.png and vulkan.png. Validation must stay silent.
draw() {
    "$viewer" test.ugpack "$@" --screenshot gl.png >"$stdout" 2>"$stderr" || fail "the viewer fails"
    ! grep -q warning: "$stderr" || fail "a texture is missing"
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
        "$vulkan" test.ugpack "$@" --screenshot vulkan.png >"$stdout" || fail "the Vulkan host fails"
    [[ ! -s $stdout ]] || fail "Vulkan's validation complains"
}

# pixel_is FILE X Y RED GREEN BLUE, to within 3 of 255.
pixel_is() {
    convert "$1" -crop "1x1+$2+$3" -depth 8 rgb:- | od -An -tu1 |
        awk -v r="$4" -v g="$5" -v b="$6" \
            '{ got = $0; ok = ($1 - r)^2 <= 9 && ($2 - g)^2 <= 9 && ($3 - b)^2 <= 9 }
             END { if (!ok) print "got" got; exit !ok }' || fail "$1 at $2, $3 is not ${*:4}"
}

both_show() {
    pixel_is gl.png "$@"
    pixel_is vulkan.png "$@"
}

# unlit EXPRESSION: builds test.ugpack.
unlit() {
    echo "return material { surface = { base_color = $1 } }" >test.lua
    expect 0 build test.lua -o test.ugpack --target glsl,spirv
}

# square LEFT RIGHT: it faces +Z, with those values of u. An OBJ's v runs upwards.
square() {
    printf '%s\n' 'mtllib square.mtl' 'usemtl paint' 'v -1 -1 0' 'v 1 -1 0' 'v 1 1 0' 'v -1 1 0' \
        "vt $1 0" "vt $2 0" "vt $2 1" "vt $1 1" 'f 1/1 2/2 3/3 4/4' >square.obj
    echo 'newmtl paint' >square.mtl
}
