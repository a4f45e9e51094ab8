#!/usr/bin/env bash
# build.sh SYSTEM [CMAKE_ARGUMENT...]: builds Underglow for that system in build/SYSTEM, with Zig's
# C and C++ compiler and the pinned libraries. TARGET names one target to build.
#
# The libraries take most of the time, so they are kept in UNDERGLOW_RELEASE_CACHE, which checkouts
# can share.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../.."

system=${1:-}
case $system in
linux-x86_64) target=x86_64-linux-gnu.2.17 name=Linux ;;
linux-aarch64) target=aarch64-linux-gnu.2.17 name=Linux ;;
windows-x86_64) target=x86_64-windows-gnu name=Windows ;;
macos-arm64) target=aarch64-macos.11.0 name=Darwin ;;
*)
    echo "$0: '$system' is not linux-x86_64, linux-aarch64, windows-x86_64 or macos-arm64" >&2
    exit 2
    ;;
esac
cache=$(realpath -m "${UNDERGLOW_RELEASE_CACHE:-build/pinned}")
tools=$cache/$system
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

find_zig() {
    local version=0.15.2
    zig=$cache/zig/bin/zig
    if [[ -x $zig ]]; then
        return
    elif [[ $(zig version 2>/dev/null) == "$version" ]]; then
        zig=$(command -v zig)
    elif command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$cache/zig" --channel conda-forge "zig=$version"
    else
        echo "$0: put Zig $version on PATH, or micromamba, which will install it" >&2
        exit 1
    fi
}

# write FILE: keeps the file's time if its text stays, so that nothing is built again.
write() {
    cat >"$1.new"
    cmp -s "$1.new" "$1" || cp "$1.new" "$1"
    rm "$1.new"
}

# Zig compiles its C++ library anew for each set of these flags, so every call has the same.
write_toolchain() {
    local tool flags strip=-s
    # Windows keeps symbols in a file of their own.
    [[ $name != Windows ]] || strip=
    mkdir -p "$tools/bin"
    for tool in cc c++ ar ranlib rc; do
        if [[ $tool == c* ]]; then flags="-target $target -O2 -g0 -fPIC $strip"; else flags=; fi
        printf '#!/bin/bash\nexec %q %s %s "$@"\n' "$zig" "$tool" "$flags" | write "$tools/bin/$tool"
        chmod +x "$tools/bin/$tool"
    done
    {
        if [[ $system != linux-$(uname -m) ]]; then
            echo "set(CMAKE_SYSTEM_NAME $name)"
            echo "set(CMAKE_SYSTEM_PROCESSOR ${system#*-})"
        fi
        cat tools/release/toolchain.cmake
    } | write "$tools/toolchain.cmake"
}

configure() {
    cmake -G Ninja --log-level=WARNING -Wno-deprecated --no-warn-unused-cli \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_TOOLCHAIN_FILE="$tools/toolchain.cmake" "$@" >/dev/null
}

# CMake ties a build to the folder of its source, so that is copied beside it.
build_libraries() {
    local file
    mkdir -p "$cache/recipe"
    for file in cmake/libraries/*; do write "$cache/recipe/${file##*/}" <"$file"; done
    configure -S "$cache/recipe" -B "$tools/libraries" -DUNDERGLOW_SOURCES="$cache/sources"
    cmake --build "$tools/libraries" --parallel "$jobs"
}

mkdir -p "$tools"
{
    flock 9
    find_zig
    tools/release/sources.sh "$cache/sources"
} 9>"$cache/lock"
{
    flock 9
    write_toolchain
    build_libraries
} 9>"$tools/lock"
if [[ $name == Linux ]]; then lto=ON; else lto=OFF; fi
configure -S . -B "build/$system" -DUNDERGLOW_LIBRARIES="$tools/libraries" \
    -DCMAKE_INSTALL_LIBDIR=lib -DUNDERGLOW_LTO=$lto "${@:2}"
cmake --build "build/$system" --parallel "$jobs" ${TARGET:+--target "$TARGET"}

# What Zig links in has licences too.
zig_library=$("$zig" env | sed -n 's/^ *\.lib_dir = "\(.*\)",$/\1/p')
mkdir -p "build/$system/licenses"
cp "$zig_library/libcxx/LICENSE.TXT" "build/$system/licenses/libc++.txt"
if [[ $name == Windows ]]; then
    cp "$zig_library/libc/mingw/COPYING" "build/$system/licenses/mingw-w64.txt"
fi
