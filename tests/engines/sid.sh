#!/usr/bin/env bash
# Runs a program among the libraries of Debian's unstable suite, which alone has Godot 4, raylib and
# BuildBox. They are unpacked into build/sid the first time, and the system's own packages are not touched.
#
#     sid.sh PROGRAM ARGUMENT...    a PROGRAM without a slash is one of that suite's
#     sid.sh                        prints the folder
#
# Exits 77 if the packages cannot be had.
set -euo pipefail
cache=$(realpath -m "$(dirname "$0")/../../build/sid")
sid=$cache/root
libraries=$sid/usr/lib/x86_64-linux-gnu
packages=(godot libraylib-dev buildbox libgl1 libgles2 mesa-vulkan-drivers)

unpack() {
    local address apt
    # shellcheck disable=SC2016 # The format is apt's.
    address=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p) || return
    mkdir -p "$cache"/apt/{lists,archives}/partial "$sid"
    echo "deb $address sid main" >"$cache/apt/sources.list"
    touch "$cache/apt/status"
    apt=(apt-get -qq -o Dir::Etc::sourcelist="$cache/apt/sources.list" -o Dir::Etc::sourceparts=-
        -o Dir::State::lists="$cache/apt/lists" -o Dir::State::status="$cache/apt/status"
        -o Dir::Cache="$cache/apt" -o APT::Sandbox::User="$(id -un)" -o APT::Architecture=amd64)
    "${apt[@]}" update || return
    "${apt[@]}" install -dy --no-install-recommends "${packages[@]}" || return
    # shellcheck disable=SC2016
    printf '%s\0' "$cache"/apt/archives/*.deb | xargs -0 -n 1 -P "$(nproc)" \
        sh -c 'dpkg-deb --fsys-tarfile "$1" | tar -x -C "$0" --no-same-owner' "$sid" || return
    rm -rf "$cache/apt"
    echo "${packages[*]}" >"$cache/fetched"
}

mkdir -p "$cache"
{
    flock 9
    if ! grep -qsxF "${packages[*]}" "$cache/fetched" &&
        ! { [[ $(uname -m) == x86_64 ]] && unpack >&2; }; then
        echo "Godot, raylib and BuildBox cannot be installed: that takes apt and Debian's archive, on x86-64" >&2
        exit 77
    fi
} 9>"$cache/lock"
(($#)) || exec echo "$sid"

program=$1
[[ $program == */* ]] || program=$(PATH=$sid/usr/bin:$sid/usr/games command -v "$program")
VK_DRIVER_FILES=${VK_DRIVER_FILES:-$(echo "$sid"/usr/share/vulkan/icd.d/lvp_icd*.json)}
export VK_DRIVER_FILES VK_LOADER_LAYERS_DISABLE='~all~' LIBGL_DRIVERS_PATH=$libraries/dri \
    GBM_BACKENDS_PATH=$libraries/gbm XKB_CONFIG_ROOT=$sid/usr/share/X11/xkb
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries:$libraries/pulseaudio" \
    "$program" "${@:2}"
