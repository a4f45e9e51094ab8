#!/usr/bin/env bash
# --cache: results that commands, checkouts and processes share.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

checkout() { mkdir -p "$1" && cp -r "$root"/examples/{materials,effects,textures,models,underglow.*,baseline.txt} "$1"; }
small() { dependent "$1" && material "$1/b.lua" b 'budget = 1,'; }
all_hits() { says '^0 files compiled, 0 unchanged, [1-9][0-9]* from the cache'; }

# agrees STATUS ARGUMENT...: prints with a warm cache what it does with none.
agrees() {
    expect "$@"
    cp "$stdout" plain.out && cp "$stderr" plain.err
    expect "$@" --cache "$PWD/cache"
    expect "$@" --cache "$PWD/cache" --verbose
    all_hits
    cmp plain.out "$stdout"
    diff plain.err <(head -n -1 "$stderr")
}

test_a_build_comes_from_the_cache_of_another_checkout() {
    checkout one && checkout 'two é/deeper'
    expect 0 build "$PWD/one" -o first --cache cache --loose
    UNDERGLOW_CACHE=cache expect 0 build "$PWD/two é/deeper" -o out --loose --header out.h --verbose
    all_hits
    expect 0 build one -o clean --loose --header clean.h
    same_files out clean
    cmp out.h clean.h
    expect 0 build one -o all.ugpack --cache cache --verbose
    all_hits
    expect 0 build one -o clean.ugpack
    cmp all.ugpack clean.ugpack
}

test_messages_name_the_checkout_that_asks() {
    small one && small two
    expect 0 build one -o first --cache cache
    expect 0 build two -o second --cache cache --verbose
    all_hits
    says '^two/b.lua:3: warning'
}

test_an_absolute_path_in_a_source_means_that_file_in_every_checkout() {
    on_windows && return
    small one && small two
    sed -i "s|sky.hdr|$PWD/one/sky.hdr|" one/a.lua two/a.lua
    expect 0 build "$PWD/one" -o first --cache cache
    sky one/sky.hdr B
    expect 0 build "$PWD/two" -o out --cache cache && expect 0 build two -o clean
    same_files out clean
}

test_check_says_the_same() {
    local format
    checkout m
    sed -i 's/^return material {/&  budget = 1,/' m/materials/water.lua
    sed -i 's/^\(crate *high.color *\)[0-9]*/\11/' m/baseline.txt
    for format in text json sarif; do agrees 3 check m --baseline m/baseline.txt --format "$format"; done
    expect 3 check m --baseline a.txt --update && expect 3 check m --baseline b.txt --update --cache cache
    cmp a.txt b.txt
}

test_check_sees_a_changed_texture_and_a_changed_picture() {
    mkdir m
    echo 'return material { name = "a", surface = { base_color = texture("t", { space = "srgb", file = "t.png" }):sample().rgb }, lighting = { light.lambert {} } }' >m/a.lua
    convert -size 8x8 xc:gray m/t.png
    expect 0 check m --images kept --update --cache cache
    agrees 0 check m --images kept
    convert -size 8x8 xc:black m/t.png
    expect 3 check m --images kept --cache cache
    says 'looks different'
    says 'albedo|dark'
    rm -r kept/differences
    expect 3 check m --images kept --cache cache
    same "$(files_in kept/differences)" 'a.high.png a.low.png a.medium.png'
    convert -size 8x8 xc:gray m/t.png
    expect 0 check m --images kept --cache cache
    same "$(find kept -path '*differences/*')" ''
}

test_fit_chooses_the_same() {
    mkdir m
    cp "$root/tests/bench/twelve_terms.lua" m
    expect 0 fit m
    mv m/underglow.lock plain.lock && cp "$stdout" plain.out
    expect 0 fit m --cache cache
    rm m/underglow.lock
    expect 0 fit m --cache cache --verbose
    all_hits
    cmp plain.lock m/underglow.lock
    cmp plain.out "$stdout"
    expect 0 fit m --cache cache --max-error 0.2 --verbose
    says '^1 file compiled'
}

test_a_report_is_the_same_bytes() {
    checkout m
    local some=(m/materials/{crate,grade,character}.lua m/effects --baseline m/baseline.txt)
    expect 0 report "${some[@]}" -o plain.html
    expect 0 report "${some[@]}" -o cold.html --cache cache
    expect 0 report "${some[@]}" -o warm.html --cache cache --verbose
    all_hits
    cmp plain.html cold.html
    cmp plain.html warm.html
    cp m/textures/grunge.png m/textures/agent_albedo.png
    expect 0 report "${some[@]}" -o plain.html && expect 0 report "${some[@]}" -o warm.html --cache cache
    cmp plain.html warm.html
}

test_a_damaged_or_foreign_entry_is_a_miss() {
    local harm file files
    small m
    expect 0 build m -o clean
    for harm in empty half flipped swapped foreign unchecked folder; do
        rm -rf cache out
        expect 0 build m -o out --cache cache
        mapfile -t files < <(find cache -type f)
        cp "${files[0]}" first
        for file in "${files[@]}"; do
            case $harm in
            empty) : >"$file" ;;
            half) truncate -s $(($(wc -c <"$file") / 2)) "$file" ;;
            flipped) printf '\125\252' | dd of="$file" bs=1 seek=$(($(wc -c <"$file") * 2 / 3)) conv=notrunc status=none ;;
            swapped) cp "$file" next && cp first "$file" && mv next first ;;
            foreign) zstd -qf m/a.lua -o "$file" ;;
            unchecked) zstd -dcq "$file" | tr a b >plain && zstd -qf --no-check plain -o "$file" ;;
            folder) rm "$file" && mkdir "$file" ;;
            esac
        done
        rm -r out
        expect 0 build m -o out --cache cache --verbose
        says '^2 files compiled'
        same_files out clean
    done
}

test_the_limit_holds_and_spares_what_was_used_and_what_is_not_ours() {
    "$root/tests/bench/generate.sh" 150 m
    mkdir -p cache/0
    head -c 100000 /dev/zero >cache/0/notes.txt
    expect 0 build m -o out --cache cache --cache-limit 1
    local bytes
    bytes=$(find cache -type f ! -name notes.txt -printf '%s\n' | jq -s 'map((. / 4096 | ceil) * 4096) | add')
    ((bytes <= 1000000 && bytes > 300000)) || fail "the cache holds $bytes bytes"
    [[ -f cache/0/notes.txt ]]
    UNDERGLOW_CACHE_LIMIT=1GB expect 2 build m -o out --cache cache
    says 'UNDERGLOW_CACHE_LIMIT takes a number'
    expect 2 build m -o out --cache-limit 1
}

test_processes_share_it_at_once() {
    local i jobs=()
    "$root/tests/bench/generate.sh" 12 m
    for i in 1 2 3 4; do
        "$program" build m -o "$i" --cache cache --cache-limit $((i % 2 ? 1 : 100)) &
        jobs+=($!)
    done
    for i in "${jobs[@]}"; do wait "$i"; done
    expect 0 build m -o clean
    for i in 1 2 3 4; do same_files "$i" clean; done
}

test_a_cache_that_cannot_be_written_is_a_warning() {
    material a.lua a
    touch file
    expect 0 build a.lua -o out --cache file
    says '^file: warning: cannot write to the cache'
    same "$(files_in out)" a.ugpack
}

run_tests
