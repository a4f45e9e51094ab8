#!/usr/bin/env bash
# A build that cannot finish leaves each output as it was, or complete.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/common.sh"

# Leaves an older build in out/ and in old/, and what a finished build would write in new/.
build_then_edit() {
    material a.lua a
    expect 0 build a.lua -o out --loose
    cp -r out old
    material a.lua a 'cull = "none",'
    expect 0 build a.lua -o new --loose
}

# A limit on the size of files fails a write part of the way through, as a full disk does.
test_a_full_disk_spoils_nothing() {
    lacks Windows 'a limit on the size of files'
    build_then_edit
    (trap '' XFSZ && ulimit -f 1 && expect 1 build a.lua -o out --loose)
    says 'out/a.ugpack: error: cannot write it: file too large'
    same_files old out
}

# Unless it is ignored, the signal for that limit kills the program in the middle of the write.
test_a_kill_spoils_nothing_and_the_next_build_tidies_up() {
    lacks Windows 'a signal for the size of files'
    build_then_edit
    local killed=$((128 + $(kill -l XFSZ))) output
    for output in out out/all.ugpack; do
        (ulimit -c 0 -f 1 && expect "$killed" build a.lua -o "$output" --loose) 2>/dev/null
        same "$(find out -name '.*.tmp' | wc -l)" 1
        for file in $(files_in old); do
            [[ ! -e out/$file ]] || cmp -s {old,out}/"$file" || cmp {new,out}/"$file"
        done
    done
    expect 0 build a.lua -o out --loose
    same_files new out
}

test_the_temporary_file_of_a_running_build_is_left_alone() {
    lacks Wine "this shell's process id; windows.sh has the test"
    material a.lua a
    mkdir out
    touch "out/.underglow-$$-0.tmp"
    expect 0 build a.lua -o out
    same "$(files_in out)" ".underglow-$$-0.tmp a.ugpack"
}

test_an_unwritable_folder_is_named() {
    lacks Wine 'rights of its own for one process'
    build_then_edit
    local as_user=() status=0
    ((EUID)) || as_user=(setpriv --inh-caps=-dac_override --bounding-set=-dac_override)
    chmod a-w out
    "${as_user[@]}" "$program" build a.lua -o out --loose 2>"$stderr" || status=$?
    chmod u+w out
    same "$status" 1
    says 'out/a.ugpack: error: cannot write it: permission denied'
    same_files old out
}

test_outputs_are_written_through_links_and_keep_their_mode() {
    lacks Wine 'a way to tell a link from its target'
    material a.lua a
    mkdir out store
    echo old >store/a.ugpack
    chmod 640 store/a.ugpack
    ln -s a.ugpack store/second
    ln -s ../store/second out/a.ugpack
    ln -s "$PWD/store/costs" costs
    expect 0 build a.lua -o out
    expect 0 check a.lua --baseline costs --update
    chmod 666 store/costs
    material a.lua b
    expect 0 check a.lua --baseline costs --update
    expect 0 check a.lua --baseline store/costs
    expect 0 stats store/a.ugpack
    same "$(files_in .)" 'a.lua store/a.ugpack store/costs'
    same "$(stat -c %a store/a.ugpack store/costs | paste -sd ' ')" '640 666'
}

test_a_link_that_leads_nowhere_is_an_error() {
    lacks Wine 'a way to tell a link from its target'
    material a.lua a
    ln -s missing/a.ugpack a.ugpack
    ln -s missing out
    ln -s loop.ugpack loop.ugpack
    local output
    for output in a.ugpack out out/deeper; do
        expect 1 build a.lua -o "$output"
        says 'a.ugpack: error: cannot write it: a link on its path leads to a missing folder'
    done
    expect 1 build a.lua -o loop.ugpack
    says 'too many symbolic links'
    same "$(find . -name .underglow-record -prune -o ! -type l -print | sort | paste -sd ' ')" '. ./a.lua'
}

test_no_output_replaces_an_input() {
    echo 'return material { surface = { base_color = mesh.uv.x } }' >a.lua
    expect 0 bake color a.lua -o b.png --size 4
    echo 'local paint = texture("paint", { space = "srgb", file = "b.png" })
        return material { surface = { base_color = paint:sample().rgb } }' >b.lua
    echo 'void main() {}' >c.frag
    local before
    before=$(cksum ./*)
    expect 1 preview b.lua -o ./b.png
    says 'it is one of the inputs'
    expect 2 build --header a.lua b.lua -o out
    expect 2 build b.lua -o out.ugpack --depfile out.ugpack
    expect 2 check --baseline c.frag b.lua --update
    same "$(cksum ./*)" "$before"
}

run_tests
