# shellcheck shell=bash
# For a script to source: starts an X server of its own, and works a viewer there with real key and
# mouse events. It sets `folder`, goes there, and ends what it started when the script exits.

for tool in Xvfb xdotool import compare convert; do
    if ! command -v "$tool" >/dev/null; then
        echo "skipped: there is no $tool"
        exit 77
    fi
done

folder=$(mktemp -d)
server=
viewer=
window=
trap 'kill $viewer $server 2>/dev/null; wait; rm -rf "$folder"' EXIT
cd "$folder" || exit 1

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

# await COMMAND... waits until that succeeds, for as long as a loaded machine might need.
await() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        if [ "$SECONDS" -ge "$deadline" ] || { [ -n "$viewer" ] && has_ended "$viewer"; }; then
            "$@" && return # it may have come true since it was last tried
            echo "FAILED: gave up waiting for: $*"
            tail -5 err
            exit 1
        fi
        sleep 0.03
    done
}

# Without -r, a key would repeat whenever xdotool is held up between its press and its release.
Xvfb -displayfd 3 -screen 0 1400x900x24 -nolisten tcp -noreset -r 3>display 2>err &
server=$!
await test -s display
rm err # so that the server's later words don't land among the viewer's
DISPLAY=:$(cat display)
export DISPLAY SDL_VIDEODRIVER=x11

# The search fails, and is tried again, if it meets the window that the viewer opens to try GL.
find_window() {
    window=$(xdotool search --onlyvisible --name ' - mote$' 2>/dev/null)
}

# open_viewer MOTE ARGUMENT... leaves what it prints in `out` and `err`.
open_viewer() {
    "$1" view "${@:2}" >out 2>err &
    viewer=$!
    await find_window
    xdotool windowfocus --sync "$window"
}

# Gives the viewer's exit status.
close_viewer() {
    local closing=$viewer
    xdotool key Escape
    await has_ended "$closing"
    viewer=
    wait "$closing"
}

is_titled() {
    [ "$(xdotool getwindowname "$window")" = "$1 - mote" ]
}

# point X Y [MORE OF XDOTOOL]...
point() {
    xdotool mousemove --window "$window" "$@"
}

# drag BUTTON X Y TO_X TO_Y
drag() {
    point "$2" "$3" mousedown "$1" mousemove --window "$window" "$4" "$5" mouseup "$1"
}
