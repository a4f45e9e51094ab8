#!/usr/bin/env bash
# Has Dawn compile every distinct WGSL shader of the examples, of shaders/, and of the materials
# that between them use every operation, optimised and not.
#
#     conformance.sh UNDERGLOW
set -euo pipefail

underglow=$(readlink -f "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=build/wgsl
rm -rf "$work"

"$underglow" build examples -o "$work/examples" --loose --target wgsl
"$underglow" build tests/dawn/shaders -o "$work/shaders" --loose --target wgsl
for level in 0 1; do
    "$underglow" build tests/microsoft/materials -O "$level" -o "$work/$level" --loose --target wgsl
done
"$underglow" build examples tests/dawn/shaders -o "$work/stripped" --loose --target wgsl --strip
tests/dawn/run.sh validate "$work"
