#!/usr/bin/env bash
# Checks that programs for several systems write the same bytes from the examples.
#
#     same.sh PROGRAM PROGRAM...
#
# Each is for x86-64 Linux, Arm Linux or Windows, and all are built from the same libraries.
# shellcheck source=tests/systems/launch.sh
source "$(dirname "$0")/launch.sh"
(($# > 1)) || { echo "usage: $0 PROGRAM PROGRAM..." >&2 && exit 2; }

write_all() {
    "$launcher" build examples -o out/packs --loose --header out/materials.h --depfile out/packs.d
    "$launcher" build examples -o out/time.ugpack -O time --preshader --target spirv
    "$launcher" stats examples --format json >out/stats.json
    "$launcher" report examples -o out/report.html
    "$launcher" bake mesh examples/models/crate.glb -o out/crate --size 48
    node "$root/tests/meshes/shapes.js" lumps.obj
    "$launcher" bake mesh lumps.obj -o out/lumps --size 24 --rays 8
    "$launcher" preview examples/materials/water.lua -o out/water.png --size 128 --preshader
}

status=0 first=
for program; do
    launcher "$program"
    folder=$(mktemp -d -p "$work")
    cp -r "$root/examples" "$folder"
    (cd "$folder" && write_all)
    if [[ ! $first ]]; then
        first=$folder
    elif diff -rq -x .underglow-record "$first/out" "$folder/out"; then
        echo "$program: the same $(find "$folder/out" -type f | wc -l) files as $1"
    else
        status=1
    fi
done
exit "$status"
