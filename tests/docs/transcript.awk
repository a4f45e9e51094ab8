# Turns a page of the manual into a shell script that follows it.
#
# A listing whose first line is a comment with a file's name is saved there, or added to it if the
# name is followed by ", continued". In a console listing, "$ " starts a command and other lines are
# what it prints. The script calls `typed COMMAND` and `shown LINE` for them.
function quoted(text) {
    gsub(/'/, "'\\''", text)
    return "'" text "'"
}

/^```/ {
    if (saving)
        print "END_OF_LISTING"
    language = substr($0, 4)
    first = NR + 1
    saving = 0
    next
}
language == "console" && /^\$ / { print "typed " quoted(substr($0, 3)); next }
language == "console" && $0 != "..." { print "shown " quoted($0); next }
language && NR == first && /^(--|#|\/\/) [^ ]+\.[a-z]+(, continued)?$/ {
    saving = 1
    if (sub(/,$/, "", $2)) {
        print "cat >>" quoted($2) " <<'END_OF_LISTING'"
        next
    }
    print "cat >" quoted($2) " <<'END_OF_LISTING'"
}
saving
