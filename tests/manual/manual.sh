#!/usr/bin/env bash
# Checks that the manual's links lead somewhere, that its whole scenes compile, and that its commands
# and its C run: tests/manual/manual.sh MOTE MANUAL_CODE PROJECT_ROOT
set -uo pipefail

export MOTE=$1
cd "$3" || exit 1
tools=$(mktemp -d)
folder=$tools/page
export XDG_CACHE_HOME=$tools/cache
trap 'rm -rf "$tools"' EXIT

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

# Saves the page's whole scenes as LINE.yaml, and under the name of a "# NAME.yaml" above them. One that
# names shader.glsl means the GLSL just above it. It prints what to do, in the page's order.
tasks() {
    awk -v folder="$folder" '
        /^```/ { close(file); kind = $0; name = ""; file = kind == "```glsl" ? folder "/shader.glsl" : ""; next }
        kind == "```yaml" && /^# [a-z_]+\.yaml$/ { name = $2 }
        /^mote: 1$/ {
            file = folder "/" NR ".yaml"
            print NR, "mote check " NR ".yaml && tee last.yaml " name " <" NR ".yaml"
        }
        file { print >file }
        kind == "```sh" {
            command = command $0
            if (sub(/\\$/, "", command))
                next
            if (sub(/^build\/mote /, "mote ", command) || command ~ /^mote |parallel .*mote /)
                print NR, command
            command = ""
        }
        kind == "```c" { print NR, "manual_code " page ":" NR; kind = "" }
        END { close(file) }' page="$1" "$1"
}

# The manual's commands run on small pictures, and for a few steps unless they say how long. A scene
# that the page does not give is a template. A quick run only checks their scenes.
cat >"$tools/mote" <<'SCRIPT'
#!/usr/bin/env bash
command=$1
shift
[[ $1 != *.yaml || -e $1 ]] || "$MOTE" new "${1%.yaml}" || exit
if [[ $* == *"--backend gpu"* ]] && "$MOTE" run "$1" --backend gpu --steps 0 2>&1 | grep OpenGL; then
    exec echo "skipped: there is no OpenGL 4.3"
fi
[[ -z ${MOTE_QUICK_TESTS:-} || $command != @(run|bench) ]] || exec "$MOTE" check "$1"
case "$command $*" in
view*) exec "$MOTE" check "$1" ;;
bench*) set -- "$@" --steps 3 ;;
run*--seconds* | run*--steps* | run*--frames*) set -- "$@" --size 64x36 ;;
run*) set -- "$@" --size 64x36 --steps 3 ;;
esac
exec "$MOTE" "$command" "$@"
SCRIPT
chmod +x "$tools/mote"
ln -s "$2" "$tools/manual_code"

for page in README.md docs/*.md; do
    while read -r link; do
        leads_somewhere "$page" "$link"
        tally $? "$page links to $link"
    done < <(grep -oE '(\]\(|src=")[^)"]+' "$page" | sed -E 's/^(\]\(|src=")//; /^https?:/d')

    rm -rf "$folder"
    mkdir -p "$folder/cache" "$folder/frames"
    cp examples/fountain.yaml "$folder/last.yaml"
    grep -qx 'mote new fountain' "$page" || cp examples/fountain.yaml "$folder"
    ! grep -q song.wav "$page" || ffmpeg -nostdin -v error -f lavfi -i sine=d=1 "$folder/song.wav"
    while read -r line task; do
        (cd "$folder" && PATH=$tools:$PATH bash -c "$task" </dev/null >"$tools/said" 2>&1)
        tally $? "$page:$line: $task: $(cat "$tools/said")"
        sed -n "s|^skipped|$page:$line: &|p" "$tools/said"
    done <<<"$(tasks "$page")"
done

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
