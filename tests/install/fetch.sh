#!/usr/bin/env bash
# FetchContent, from a new repository of the source as it stands.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

test_a_project_builds_from_a_git_url() {
    mkdir origin
    cp -r "$root"/{CMakeLists.txt,backends,cmake,compiler,runtime,templates,tools} origin
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C origin init -q -b main
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm Source
    check_project -G Ninja -DUNDERGLOW_URL="file://$PWD/origin"
    # The project keeps its own build type, and gets neither tests nor installed files.
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt
    grep -qx 'UNDERGLOW_TESTS:BOOL=OFF' build/CMakeCache.txt
    logged cmake --install build --prefix installed
    [[ ! -e installed ]]
}

run_tests
