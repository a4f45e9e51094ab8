#!/usr/bin/env bash
# Checks that our own sources compile for Windows with warnings as errors. It builds nothing, and
# reads the libraries' headers from this system.
#
#     compile.sh [gcc] [clang]
#
# gcc, the default, is MinGW's. clang stands in for MSVC: it allows Microsoft's extensions and none
# of GNU's, and its chars are unsigned, as on Arm.
set -euo pipefail
cd "$(dirname "$0")/../.."
headers=$(mktemp -d)
trap 'rm -rf "$headers"' EXIT

# The libraries' headers alone: the rest of /usr/include is Linux's C library.
ln -s /usr/include/{uv,uv.h,zlib.h,zconf.h,cjson,glslang,spirv,spirv-tools,vulkan,vk_video} \
    /usr/include/{spng,zstd,zstd_errors,blake2,tiny_obj_loader}.h \
    /usr/include/{lua5.4,spirv_cross,stb}/*.h /usr/include/*/lua5.4-deb-multiarch.h "$headers"
ln -s "$(tests/hosts/headers.sh)/cgltf.h" "$headers"
flags=(-fsyntax-only -I. -Iruntime -isystem "$headers" '-DUG_VERSION="0"' '-DUG_LIBRARIES="",'
    -Wall -Wextra -Wconversion -Werror)

# check PATTERN COMPILER...
check() {
    find backends compiler runtime templates tools -path tools/starter -prune -o -name "$1" -print0 |
        xargs -0 -n 8 -P "$(nproc)" "${@:2}" "${flags[@]}"
}

for compiler in "${@:-gcc}"; do
    case $compiler in
    gcc)
        check '*.c' x86_64-w64-mingw32-gcc -std=c11 -Wpedantic -Wvla
        check '*.cpp' x86_64-w64-mingw32-g++-posix -std=c++17
        ;;
    clang)
        check '*.c' clang --target=x86_64-w64-mingw32 -std=c11 -fms-extensions -funsigned-char \
            -Wpedantic -Wgnu -Wvla
        ;;
    *) echo "usage: $0 [gcc] [clang]" >&2 && exit 2 ;;
    esac
done
