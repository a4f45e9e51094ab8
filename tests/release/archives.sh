#!/usr/bin/env bash
# archives.sh ARCHIVE...: tries what `./run release` wrote, as its users get it. The one for linux-x86_64
# must be among them, as the others' outputs are compared with its own. The bare Debian needs root,
# and Arm's tests need the target write_named_pack built in build/.
set -u
unpacked=$(mktemp -d)
declare -A prefixes
for archive in "$@"; do
    name=$(basename "${archive%.tar.gz}" .zip)
    (cd "$(dirname "$archive")" && grep -F " ${archive##*/}" SHA256SUMS | sha256sum --check --quiet) || exit
    case $archive in
    *.zip) unzip -q "$archive" -d "$unpacked" ;;
    *) tar -xf "$archive" -C "$unpacked" ;;
    esac || exit
    prefixes[${name#underglow-*-}]=$unpacked/$name
done
native=${prefixes[linux-x86_64]:?"the archive for linux-x86_64 must be among them"}

# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/../install/common.sh" "$native/bin/underglow"
trap 'rm -rf "$scratch" "$unpacked"' EXIT

writes_the_same_bytes() { logged "$root/tests/systems/same.sh" "$program" "$1"; }

test_each_archive_is_whole() {
    local prefix file name
    for prefix in "${prefixes[@]}"; do
        for file in include/underglow.h lib/libunderglow_runtime.a share/underglow/runtime/underglow.c \
            lib/cmake/Underglow/UnderglowConfig.cmake share/doc/underglow/{copyright,guides/tutorial.md}; do
            [[ -s $prefix/$file ]] || fail "${prefix##*/} lacks $file"
        done
        [[ $prefix == *-windows-* ]] || "$program" --manual | cmp - "$prefix/share/man/man1/underglow.1"
        for name in libc++ $("$program" --version | awk 'NR > 1 { print $1 }'); do
            [[ $name == mimalloc && $prefix != *-linux-* ]] ||
                compgen -G "$prefix/share/doc/underglow/licenses/$name*" >/dev/null ||
                fail "${prefix##*/} lacks the licence of $name"
        done
    done
}

test_linux_needs_glibc_2_17_alone() {
    local prefix file
    for prefix in "$unpacked"/*-linux-*; do
        for file in "$prefix"/{bin/underglow,lib/libunderglow_compiler.so}; do
            readelf --dynamic --version-info "$file" >"$stdout"
            prints 'NEEDED.*\[libc\.so\.6\]'
            if grep NEEDED "$stdout" | grep -Ev '\[(lib(c|m|dl|rt|pthread|util)\.so|ld-linux)'; then
                fail "$file needs more than the C library"
            fi
            same "$( (grep -o 'GLIBC_[0-9.]*' "$stdout" && echo GLIBC_2.17) | sort -V | tail -n 1)" GLIBC_2.17
        done
    done
}

test_a_bare_debian_runs_it() {
    # shellcheck disable=SC2016 # The format is apt's.
    logged debootstrap --foreign --variant=minbase bookworm bare \
        "$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)"
    # Debian's own tools bring these.
    find bare \( -name 'libz.so*' -o -name 'libstdc++*' -o -name 'libgcc_s*' \) -delete
    mkdir -p bare/opt
    cp -r "$native" bare/opt/underglow
    logged chroot bare /bin/sh -ec 'export PATH=/opt/underglow/bin; underglow init game; cd game
        underglow build materials -o out; underglow check materials
        underglow preview materials/stone.lua -o stone.png'
    [[ $(file -b bare/game/stone.png) == PNG* ]]
    expect 0 build bare/game/materials -o out
    diff -r -x .underglow-record out bare/game/out
}

test_a_project_builds_from_the_archive() {
    check_project -G Ninja -DCMAKE_PREFIX_PATH="$native"
}

test_the_library_exports_its_header_alone() {
    same "$(nm -D --defined-only -j "$native/lib/libunderglow_compiler.so" | paste -sd ' ')" \
        'ug_compilation_free ug_compile'
}

test_drivers_count_instructions() { logged bash "$root/tests/cli/gpus.sh" "$program"; }

if [[ -v prefixes[linux-aarch64] ]]; then
    arm=${prefixes[linux-aarch64]}/bin/underglow
    test_arm_writes_the_same_bytes() { writes_the_same_bytes "$arm"; }
    test_arm_passes_the_quick_tests() { logged "$root/tests/systems/cli.sh" "$arm"; }
fi

if [[ -v prefixes[windows-x86_64] ]]; then
    windows=${prefixes[windows-x86_64]}
    test_windows_writes_the_same_bytes() { writes_the_same_bytes "$windows/bin/underglow.exe"; }

    test_windows_needs_its_own_libraries_alone() {
        x86_64-w64-mingw32-objdump -p "$windows"/bin/* >"$stdout"
        prints 'DLL Name: KERNEL32'
        if grep 'DLL Name' "$stdout" |
            grep -Eiv ': (api-ms-win-|(kernel32|ntdll|advapi32|user32|userenv|shell32|ws2_32|iphlpapi|psapi)\.dll)'; then
            fail "it needs a library that Windows lacks"
        fi
    }

    test_a_windows_project_builds_from_the_archive() {
        cp -r "$root/tests/install/project" game
        dependent game/art
        material game/art/b.lua b
        logged cmake -S game -B build -G Ninja -DMATERIALS=art -DCMAKE_SYSTEM_NAME=Windows \
            -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_PREFIX_PATH="$windows" \
            -DUNDERGLOW_PROGRAM="$program"
        logged cmake --build build
        export WINEPREFIX=$root/build/systems-wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
        logged wine build/game.exe
        prints '^low [0-9]+'
        WINEPATH=$windows/bin logged wine build/editor.exe
        prints '^typed'
    }
fi

if [[ -v prefixes[macos-arm64] ]]; then
    test_macos_needs_its_own_library_alone() {
        local file=${prefixes[macos-arm64]}/bin/underglow
        [[ $(file -b "$file") == 'Mach-O 64-bit arm64 executable'* ]]
        same "$(llvm-objdump --macho --dylibs-used "$file" | awk 'NR > 1 { print $1 }')" \
            /usr/lib/libSystem.B.dylib
        # Apple's Arm machines start no program without a signature.
        llvm-objdump --macho --private-headers "$file" >"$stdout"
        prints LC_CODE_SIGNATURE
    }
fi

run_tests
