#!/usr/bin/env bash
# run.sh UNDERGLOW [ARCHIVE]: has Bazel build the examples on a remote executor, BuildBox, which it
# starts on this machine. The toolchain is the release archive, or else one made of the program.
#
# Bazel comes from conda-forge, into build/bazel. Exits 77 if it or BuildBox cannot be had.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"
set -e

archive=${2:+$(realpath "$2")}
tools=$root/build/bazel
sid=$("$root/tests/engines/sid.sh") || exit
if [[ ! -x $tools/bin/bazel ]] &&
    ! micromamba create --quiet --yes --prefix "$tools" --channel conda-forge 'bazel=9' >&2; then
    echo "Bazel cannot be installed: that takes micromamba" >&2
    exit 77
fi

# No registry is asked, so the modules that Bazel's own rules depend on are empty ones.
offline=(--registry="file://$scratch/registry" --lockfile_mode=off --repository_disable_download
    --incompatible_autoload_externally= --host_platform=//:here --platforms=//:here)
mkdir "$scratch/registry"
for name in rules_license buildozer platforms zlib protobuf rules_java rules_cc rules_python \
    rules_shell apple_support; do
    mkdir -p "$scratch/modules/$name"
    echo "module(name = '$name')" >"$scratch/modules/$name/MODULE.bazel"
    offline+=(--override_module="$name=$scratch/modules/$name")
done
stub() { mkdir -p "$(dirname "$scratch/modules/$1")" && echo "${2:-}" >"$scratch/modules/$1"; }
stub rules_shell/shell/BUILD.bazel
stub rules_shell/shell/sh_binary.bzl 'def sh_binary(**_): pass'
stub platforms/host/BUILD.bazel
stub platforms/host/constraints.bzl 'HOST_CONSTRAINTS = []'
stub platforms/os/BUILD.bazel 'constraint_setting(name = "os")
constraint_value(name = "windows", constraint_setting = ":os", visibility = ["//visibility:public"])'

remotely=(--remote_executor="unix:$scratch/executor.socket" --spawn_strategy=remote
    --remote_download_outputs=all)

bazel() {
    PATH=$tools/bin:$PATH CONDA_PREFIX=$tools JAVA_HOME=$tools/lib/jvm "$tools/bin/bazel" \
        --output_base="$scratch/bazel" --nohome_rc --nosystem_rc "$@" >"$stdout" 2>"$stderr"
}

# builds ARGUMENT...: keeps a log of the actions that were not up to date.
builds() {
    bazel build "${offline[@]}" --execution_log_json_file="$scratch/actions.json" "$@"
}

# The actions of the last build, counted by what ran them.
actions() { jq -rs 'group_by(.runner) | map("\(length) \(.[0].runner)") | join(", ")' "$scratch/actions.json"; }

start_executor() {
    printf '#!/bin/bash\nexec %q %q "$@"\n' "$root/tests/engines/sid.sh" \
        "$sid/usr/bin/buildbox-run-hosttools" >"$scratch/runner"
    chmod +x "$scratch/runner"
    "$root/tests/engines/sid.sh" buildbox-casd --bind="unix:$scratch/executor.socket" \
        --buildbox-run="$scratch/runner" --jobs=2 "$scratch/executor" >"$scratch/executor.log" 2>&1 &
    executor=$!
    until [[ -S $scratch/executor.socket ]]; do kill -0 "$executor" && sleep 0.1; done
}

make_workspace() {
    mkdir "$scratch/game"
    cd "$scratch/game"
    (cd "$root" && tar -c --exclude=hosts --exclude=engines --exclude=.underglow-record examples) | tar -x
    if [[ $archive ]]; then
        cp "$archive" underglow.tar.gz
    else
        mkdir -p "$scratch/release/bin" "$scratch/release/share/underglow"
        cp "$program" "$scratch/release/bin/underglow"
        cp -r "$root/bazel" "$scratch/release/share/underglow"
        tar -C "$scratch" -c release | gzip -1 >underglow.tar.gz
    fi
    mkdir third_party
    tar -xf underglow.tar.gz -C third_party --wildcards --strip-components=3 '*/share/underglow/bazel'
    echo 'platform(name = "here")' >BUILD.bazel
    cat >MODULE.bazel <<'END'
bazel_dep(name = "underglow")
local_path_override(module_name = "underglow", path = "third_party/bazel")

underglow = use_extension("@underglow//:extensions.bzl", "underglow")
underglow.release(archive = "//:underglow.tar.gz")
use_repo(underglow, "underglow_toolchains")
register_toolchains("@underglow_toolchains//:all")
END
}

# The packs that Bazel made, merged, are what one call makes of the sources.
matches_a_direct_build() {
    expect 0 build bazel-bin/examples/packs/ -o "$scratch/merged.ugpack"
    expect 0 build "${sources[@]}" -o "$scratch/direct.ugpack"
    cmp "$scratch/merged.ugpack" "$scratch/direct.ugpack"
}

step() { echo "ok     $*"; }

make_workspace
start_executor
trap 'bazel shutdown; kill "$executor"; wait; chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
sources=(examples/{materials,effects}/*.lua)
count=${#sources[@]}

builds "${remotely[@]}" //examples:packs || fail "the remote build failed"
same "$(actions)" "$count remote"
matches_a_direct_build
step "$count actions run on the executor"

bazel clean
builds "${remotely[@]}" //examples:packs || fail "the second build failed"
same "$(actions)" "$count remote cache hit"
step "the second build has only cache hits"

sed -i 's/^return material {/&  tags = { edited = true },/' examples/materials/water.lua
builds "${remotely[@]}" //examples:packs || fail "the build after an edit failed"
same "$(actions)" '1 remote'
matches_a_direct_build
step "one edit runs one action"

builds "${remotely[@]}" //examples:shipped //examples:check || fail "the merge or the check failed"
expect 0 build "${sources[@]}" --strip --target essl -o "$scratch/all.ugpack.zst" --header "$scratch/all.h"
cmp bazel-bin/examples/materials.ugpack.zst "$scratch/all.ugpack.zst"
cmp bazel-bin/examples/materials.h "$scratch/all.h"
jq -e .passed bazel-bin/examples/check/materials/water.json >/dev/null
step "batches merge into one pack and its header, and the check passes"

bazel clean
builds --spawn_strategy=sandboxed //examples:packs //examples:check || fail "the sandboxed build failed"
matches_a_direct_build
step "a local sandbox, whose inputs are links, gives the same"

sed -i 's/^return material {/&  budget = 1,/' examples/materials/water.lua
if builds "${remotely[@]}" //examples:check; then fail "a material over its budget passed"; fi
says "water.*over"
step "a material over its budget fails the check"
