#!/usr/bin/env bash
# The packages that CPack makes, unpacked somewhere else.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

read -ra flags <<<"${PACKAGE_FLAGS:-}"
prefix=$scratch/prefix
mkdir "$prefix"
logged cpack --config "$(dirname "$program")/CPackConfig.cmake" -B "$scratch/packages"
logged tar -xf "$scratch"/packages/*.tar.gz -C "$prefix" --strip-components 1

# With these, CMake finds no library and no package but those under the prefix.
bare=(-DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,LIBRARY,INCLUDE}"=ONLY"
    -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS="${flags[*]}" --no-warn-unused-cli)

test_a_project_builds_with_make() { check_project -G 'Unix Makefiles' "${bare[@]}"; }
test_a_project_builds_with_ninja() { check_project -G Ninja "${bare[@]}"; }

test_pkg_config_serves_c99_and_cpp() {
    local found library
    library=$(dirname "$(find "$prefix" -name pkgconfig)")
    read -ra found < <(PKG_CONFIG_LIBDIR=$library/pkgconfig pkg-config --cflags --libs underglow-compiler)
    for compiler in 'cc -std=c99' 'c++ -std=c++11 -x c++'; do
        $compiler -pedantic -Wall -Wextra -Werror "${flags[@]}" "$root/tests/install/project/editor.c" \
            -o editor "${found[@]}"
        same "$(LD_LIBRARY_PATH=$library ./editor)" typed
    done
}

test_the_man_page_and_completions_are_installed() {
    "$program" --manual | cmp - "$prefix/share/man/man1/underglow.1"
    "$program" --completion bash | cmp - "$prefix/share/bash-completion/completions/underglow"
    "$program" --completion zsh | cmp - "$prefix/share/zsh/site-functions/_underglow"
    "$program" --completion fish | cmp - "$prefix/share/fish/vendor_completions.d/underglow.fish"
}

test_the_library_exports_its_header_alone() {
    same "$(nm -D --defined-only -j "$(find "$prefix" -name libunderglow_compiler.so)" |
        grep -v '^_[_e]' | paste -sd ' ')" 'ug_compilation_free ug_compile'
}

test_the_runtime_source_needs_no_dependencies() {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.20)
project(Game LANGUAGES C)
add_subdirectory("$prefix/share/underglow/runtime" runtime)
add_executable(counts "$root/examples/hosts/counts.c")
target_link_libraries(counts Underglow::runtime)
END
    logged cmake -S . -B build -G Ninja "${bare[@]}" -DCMAKE_CXX_COMPILER=false
    logged cmake --build build
    "$prefix/bin/underglow" build "$materials/crate.lua" -o crate.ugpack
    logged build/counts crate.ugpack
    prints 'low +instructions [0-9]+/41'
}

if [[ -e /etc/debian_version ]]; then
    test_the_deb_depends_on_what_the_program_loads() {
        dpkg-deb --field "$scratch"/packages/*.deb Depends >"$stdout"
        for package in libc6 liblua5.4-0 libuv1 libcjson1 'libstdc\+\+6'; do prints "$package"; done
        if grep -e -dev "$stdout"; then fail "it needs a development package"; fi
        dpkg-deb --extract "$scratch"/packages/*.deb .
        same "$(usr/bin/underglow --version)" "$("$program" --version)"
    }
fi

run_tests
