#!/usr/bin/env bash
# The README's material and commands, and the links of the whole manual.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../cli/common.sh"

test_its_material_builds_for_every_target_within_its_budget() {
    awk '/^```$/ { inside = 0 } inside; /^```lua$/ { inside = 1 }' "$root/README.md" >readme.lua
    expect 0 build readme.lua -o out --validate
    quiet
    expect 0 check readme.lua
    prints '^1 material within budget$'
}

test_its_commands_run() {
    local commands
    mapfile -t commands < <(sed -nE 's|^build/underglow ([^#]*).*|\1|p' "$root/README.md")
    ((${#commands[@]}))
    ln -s "$root/examples" examples
    for command in "${commands[@]}"; do
        # shellcheck disable=SC2086
        expect 0 $command
    done
}

test_the_index_lists_every_page() {
    for page in "$root"/docs/*/*.md; do
        grep -qF "(${page#"$root"/docs/})" "$root/docs/README.md" || fail "the index lacks ${page##*/}"
    done
}

test_the_written_pages_stay_short() {
    local words
    words=$(find "$root/docs" -name '*.md' ! -name terms.md ! -name commands.md -exec cat {} + | wc -w)
    ((words < 34000)) || fail "they have $words words"
}

# The headings of a page, as GitHub spells them in an address.
anchors() { sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

test_every_link_of_the_manual_leads_somewhere() {
    local page file anchor target
    for page in "$root"/README.md "$root"/docs/{.,*}/*.md; do
        [[ -e $page ]] || continue
        while IFS='#' read -r file anchor; do
            target=${page%/*}/${file:-${page##*/}}
            [[ -e $target ]] || fail "$page links to $file, which is missing"
            [[ -z $anchor ]] || grep -qxF "$anchor" <(anchors "$target") ||
                fail "$page links to $file#$anchor, which is no heading"
        done < <(cmark-gfm -e table "$page" | grep -oP '(href|src)="\K(?!https?:)[^"]+')
    done
}

run_tests
