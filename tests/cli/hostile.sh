# shellcheck shell=bash
# Extreme inputs, shared by limits.sh and the benchmark.

# each_bad_input FUNCTION: makes each input in a folder of its own, below the current one, and
# calls FUNCTION FOLDER PATTERN, where the pattern is what the message must say.
each_bad_input() {
    visit=$1
    bad loop 'a.lua:1: error: .*endless loop' 'while true do end'
    bad recursion 'a.lua:1: error: .*endless recursion' 'local function f() return 1 + f() end f()'
    bad memory 'a.lua:1: error: .*256 MB of memory' 'local s = "x" while true do s = s .. s end'
    bad pattern 'a.lua:1: error: .*limit of (150 million steps|4 seconds)' \
        'string.find(("a"):rep(60), ("a*"):rep(60) .. "b")'
    bad nodes 'a.lua:1: error: .*limit of 500000 nodes' \
        'local x = mesh.uv.x for _ = 1, 1e6 do x = sin(x) end'
    bad options 'a.lua:1: error: .*limit of 1024 combinations' \
        'for i = 1, 30 do option("o" .. i) end return material { name = "a" }'
    bad climbing_name "a.lua:1: error: '../x' cannot be a material's name" 'return material { name = "../x" }'
    bad one_name_in_a_file "error: .*'twin'" \
        'return { material { name = "twin" }, material { name = "twin" } }'
    bad empty 'a.lua.* error: .*material' ''

    mkdir cycle one_name_in_two_files linked binary truncated
    echo 'return require "_c"' >cycle/_b.lua
    echo 'return require "_b"' >cycle/_c.lua
    bad cycle 'require cycle: _b -> _c -> _b' 'require "_b"'
    echo 'return material { name = "Twin" }' >one_name_in_two_files/b.lua
    bad one_name_in_two_files "'Twin' has the name of 'twin' at .*a.lua:1" \
        'return material { name = "twin" }'
    echo 'return 1' >secret.lua
    bad outside 'a.lua:1: error: .*outside the project' 'require "../secret"'
    ln -s ../secret.lua linked/_link.lua
    bad linked 'a.lua:1: error: .*outside the project' 'require "_link"'
    printf '\177ELF\2\1\1\0\0\0' >binary/a.lua
    "$visit" binary 'a.lua: error: .*binary file'
    printf '\211PNG\r\n\32\n\0\0\0\rIHDR\0\0\0\100\0\0\0\40\10\2\0\0\0\55\377\351\323\0\0\1\0IDATx\234' \
        >truncated/sky.png
    bad truncated 'error: .*sky.png.*(damaged|truncated|cut short|corrupt)' \
        'local sky = panorama("sky", { file = "sky.png" })
         return material { name = "a", surface = { base_color = sky:sample(world.normal).rgb } }'
}

bad() {
    mkdir -p "$1"
    printf '%s' "$3" >"$1/a.lua"
    "$visit" "$1" "$2"
}

export chain_shapes='single_use used_twice constants deform'

# chain SHAPE OPERATIONS: prints a material with one chain of that many operations.
chain() {
    local step start=mesh.uv.x use='surface = { base_color = vec3(x) }'
    case $1 in
    single_use) step='sin(x) * k' ;;
    used_twice) step='sin(x) * x' ;;
    constants) step='sin(x) + i / 7' ;;
    deform)
        step='sin(x) * k' start=mesh.position.x
        use='deform = { term { name = "bend", role = "deform", forms = { { "exact", function(_, vertex)
               return { position = vertex.position + x } end } } } {} }'
        ;;
    esac
    echo "local k, x = param.float('k', 1), $start
          for i = 1, $2 // 2 do x = $step end
          return material { name = 'chain', $use }"
}
