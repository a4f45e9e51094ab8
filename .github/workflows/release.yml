# Makes the archives, builds and tests on each system itself, and publishes the archives for a tag.
name: release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archives:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git xz-utils
      - uses: actions/checkout@v4
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - run: git config --global --add safe.directory "$PWD"
      - run: ./run release
      - run: ./run try-release
      - run: build/linux-x86_64/underglow build examples -o build/expected
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: build/release
      - uses: actions/upload-artifact@v4
        with:
          name: expected
          path: build/expected

  tests:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: ./run test

  native:
    needs: archives
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, system: linux-x86_64, flags: "" }
          - { os: ubuntu-24.04-arm, system: linux-aarch64, flags: "" }
          - { os: windows-2022, system: windows-x86_64, flags: "" }
          - { os: windows-2022, system: windows-x86_64, flags: -T ClangCL }
          - { os: macos-14, system: macos-arm64, flags: "" }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: build/artifacts
      - name: Install the GNU tools that the tests use
        if: runner.os == 'macOS'
        run: |
          brew install bash coreutils findutils gnu-sed grep
          for tools in coreutils findutils gnu-sed grep; do
            echo "$(brew --prefix "$tools")/libexec/gnubin"
          done >>"$GITHUB_PATH"
      - name: Build from source
        run: |
          cmake -S . -B build/native -DUNDERGLOW_LIBRARIES=pinned ${{ matrix.flags }}
          cmake --build build/native --config Release --parallel 4
          cmake --install build/native --config Release --prefix build/programs/source
      - name: Unpack the archive
        working-directory: build/programs
        run: cmake -E tar xf ../artifacts/release/underglow-*-${{ matrix.system }}.*
      - name: Test both programs, and compare their packs with Linux's
        run: |
          for prefix in build/programs/*; do
            program=$(find "$prefix/bin" -name underglow -o -name underglow.exe)
            tests/release/quick.sh "$program"
            "$program" build examples -o "$prefix/packs"
            diff -rq -x .underglow-record build/artifacts/expected "$prefix/packs"
          done

  publish:
    if: github.ref_type == 'tag'
    needs: [archives, tests, native]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Publish, if the tag names the archives' version
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes "underglow-${GITHUB_REF_NAME#v}"-* SHA256SUMS
