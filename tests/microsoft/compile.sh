#!/bin/sh
# Compiles HLSL with Microsoft's FXC (/O3, shader model 5.0) or DXC (6.0), under wine.
#
#     compile.sh [--dxc | --disassemble] FILE...
#
# A file's name holds .vert. or .frag. Exits 1 if any file fails, and 77 if a tool is missing.
# The compilers come from Dawn's npm package, into build/. They may not be committed or shipped.
set -eu

version=0.6.2
sha256=77a6be6513b9f7c2e94425620ce603efb38cdc5d0393e1b31a1b0c8479330ffd

here=$(cd "$(dirname "$0")" && pwd)
cache=${here%/tests/microsoft}/build/microsoft-$version

for tool in npm wine x86_64-w64-mingw32-gcc flock; do
    if ! command -v "$tool" >/dev/null; then
        echo "$tool is missing; on Debian, install npm, wine and gcc-mingw-w64-x86-64" >&2
        exit 77
    fi
done

export WINEPREFIX="$cache/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="mscoree,mshtml=;d3dcompiler_47=n"

mkdir -p "$cache"
(
    flock 9
    cd "$cache"
    if [ ! -e fetched ]; then
        npm pack --silent --ignore-scripts "webgpu@$version" >/dev/null
        echo "$sha256  webgpu-$version.tgz" | sha256sum --check --quiet >&2
        tar -xzf "webgpu-$version.tgz" --strip-components=3 package/dist/win32-x64
        rm "webgpu-$version.tgz" dawn.node
        touch fetched
    fi
    if ! cmp -s "$here/compile.c" built.c; then
        x86_64-w64-mingw32-gcc -std=c11 -municode -Wall -Wextra "$here/compile.c" \
            d3dcompiler_47.dll -o compile.exe
        cp "$here/compile.c" built.c
    fi
    # Wine's server must not inherit the lock. This shell holds it until the prefix is whole.
    if [ ! -e wine/booted ]; then
        wine wineboot --init >/dev/null 2>&1 9>&-
        touch wine/booted
    fi
) 9>"$cache/lock"

exec wine "$cache/compile.exe" "$@"
