# shellcheck shell=bash
# Reads pictures with ImageMagick, for the tests that have sourced common.sh.

# pixel FILE X Y: its four bytes.
pixel() { convert "$1" -crop "1x1+$2+$3" -depth 8 rgba:- | od -An -tu1 | xargs; }

# differs_by METRIC A B BYTES: by no more, on average (MAE, RMSE) or at worst (PAE).
differs_by() {
    local found
    found=$(convert "$2" "$3" -metric "$1" -compare -format '%[distortion]' info:)
    awk -v found="$found" -v most="$4" 'BEGIN { exit !(found != "" && found * 255 <= most) }' ||
        fail "$2 and $3 differ by $found of 1 in $1, over $4 bytes"
}
