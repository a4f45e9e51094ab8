#!/usr/bin/env bash
# Has FXC and DXC compile every distinct HLSL shader of the examples, of materials/ and of the
# conformance suite's parallax.
#
#     conformance.sh UNDERGLOW
set -euo pipefail

underglow=$(readlink -f "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
here=$PWD/tests/microsoft
work=$PWD/build/hlsl
rm -rf "$work"

# Constants are printed in place. Varyings and statements appear only once the stages are placed.
mapfile -t unused < <(comm -23 \
    <(sed -nE '/ STATEMENT,/d; s/^ +X\([A-Z0-9_]+, +"([^"]+)".*/\1/p' compiler/ir/ops.h |
        grep -vxE 'constant|varying' | sort) \
    <(for file in "$here"/materials/*.lua; do "$underglow" explain --ir "$file"; done |
        awk '$3 == "=" { print $4 }' | sort -u))
if ((${#unused[@]})); then
    echo "nothing in tests/microsoft/materials/ uses these operations: ${unused[*]}" >&2
    exit 1
fi

"$underglow" build examples -o "$work/examples" --loose --target hlsl
"$underglow" build tests/conformance/fixtures/parallax.lua -o "$work/parallax" --loose --target hlsl
"$underglow" build "$here/materials" -o "$work/materials" --loose --target hlsl
"$underglow" build "$here/materials" -o "$work/stripped" --loose --target hlsl --strip

cd "$work"
mapfile -t shaders < <(find . -name '*.hlsl' -exec sha256sum {} + | sort | uniq -w 64 | cut -c 67-)
echo "${#shaders[@]} distinct HLSL shaders"

status=0
for compiler in FXC DXC; do
    flags=()
    [[ $compiler == FXC ]] || flags=(--dxc)
    printf '%s\0' "${shaders[@]}" |
        xargs -0 -n 32 -P "$(nproc)" "$here/compile.sh" "${flags[@]}" >"$compiler.log" || status=1
    accepted=$(grep -cE '\.hlsl: ([0-9]+|ok)$' "$compiler.log" || true)
    grep -vE '\.hlsl: ([0-9]+|ok)$' "$compiler.log" || true
    echo "$compiler accepted $accepted"
    ((accepted > 0 && accepted == ${#shaders[@]})) || status=1
done
"$here/registers.sh" "$underglow" || status=1
exit "$status"
