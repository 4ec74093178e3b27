#!/usr/bin/env bash
# Checks that the manual's links lead somewhere, and that its whole scenes compile:
# tests/cli/manual.sh MOTE PROJECT_ROOT
set -uo pipefail

program=$1
cd "$2" || exit 1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

passed=0
failed=0

# tally STATUS DESCRIPTION
tally() {
    if [ "$1" -eq 0 ]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $2"
    fi
}

anchors() {
    sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

leads_somewhere() {
    local page=$1 file=${2%%#*} target
    target=$([ -z "$file" ] && echo "$page" || echo "$(dirname "$page")/$file")
    [ -e "$target" ] && { [[ $2 != *#* ]] || anchors "$target" | grep -xF -- "${2#*#}" >/dev/null; }
}

for page in README.md docs/*.md; do
    while read -r link; do
        leads_somewhere "$page" "$link"
        tally $? "$page links to $link"
    done < <(grep -oE '(\]\(|src=")[^)"]+' "$page" | sed -E 's/^(\]\(|src=")//; /^https?:/d')

    # A scene that names shader.glsl means the GLSL just above it.
    rm -f "$folder"/*
    awk -v folder="$folder" '
        /^```/ { close(file); file = $0 == "```glsl" ? folder "/shader.glsl" : ""; next }
        /^mote: 1$/ { file = folder "/" NR ".yaml" }
        file { print >file }' "$page"
    for scene in "$folder"/*.yaml; do
        [ -e "$scene" ] || continue
        "$program" check "$scene" >/dev/null
        tally $? "the scene at $page:$(basename "$scene" .yaml) compiles"
    done
done

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
