#!/usr/bin/env bash
# Uses the viewer in a real window: tests/viewer/window.sh MOTE
#
# What it should show comes from `mote run`, or from the geometry of the scene.
set -uo pipefail

program=$1
# shellcheck source=tests/viewer/desktop.sh
source "$(dirname "$0")/desktop.sh"

passed=0
failed=0
leeway=0 # pixels

# check DESCRIPTION COMMAND...
check() {
    if "${@:2}"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $1: ${*:2}"
        tail -5 err
    fi
}

has_lines() {
    [ "$(grep -cF -- "$2" "$1")" -ge "$3" ]
}

# answered FILE TEXT COMMAND... runs the command, and waits for one more such line in the file.
answered() {
    local before
    before=$(grep -cF -- "$2" "$1")
    "${@:3}"
    await has_lines "$1" "$2" $((before + 1))
}

screenshot() {
    answered err "Saved " xdotool key s
    mv "$(sed -n 's/^Saved //p' err | tail -1)" shot.png
}

print_flags() {
    answered out "" xdotool key p
    flags=$(tail -1 out)
}

# differ_by LEAST MOST A B, in pixels that are visibly different.
differ_by() {
    local count
    count=$(compare -metric AE -fuzz 4% "$3" "$4" null: 2>&1)
    if ! [[ $count =~ ^[0-9]+$ ]] || [ "$count" -lt "$1" ] || [ "$count" -gt "$2" ]; then
        echo "$count pixels differ"
        return 1
    fi
}

# shows_run STEPS [FLAGS]
shows_run() {
    local -a arguments
    eval "arguments=(${2:-})"
    screenshot
    "$program" run scene.yaml --steps "$1" --size "$size" -o run.png "${arguments[@]}" &&
        differ_by 0 "$leeway" shot.png run.png
}

# The screenshot is white at X Y.
is_lit() {
    [ "$(convert shot.png -format "%[fx:p{$1,$2}.g > 0.8]" info:)" = 1 ]
}

list_colors() {
    import -window "$window" window.png && convert window.png -format %c histogram:info:colors
}

window_has_color() {
    list_colors && grep -qi "$1" colors
}

window_shows() {
    import -window "$window" window.png && differ_by 0 0 window.png "$1" >/dev/null
}

window_lacks_color() {
    list_colors && ! grep -qi "$1" colors
}

# As many editors do, by renaming.
save() {
    echo "$2" >saving
    mv saving "$1"
}

paused_at() {
    await is_titled "scene.yaml, paused at $1 s${2:-}"
}

spray() {
    save scene.yaml 'mote: 1
step_rate: 10
seconds: 4
parameters: {lift: 2}
systems:
  - name: spray
    emit: [sphere: {radius: 0.5, rate: 300, life: 2, speed: 2, spread: 50}]
    forces: [kernel: {code: "void main() { accel.y += lift - 4.0; }"}]
    draw: [sprites: {size: 0.06}]
camera: {position: [0, 1, 8], target: [0, 0.5, 0]}
render: {exposure: 4}'
}

timeline() {
    "$program" run scene.yaml --steps 0 --size "$size" -o start.png
    paused_at 0.000
    xdotool key Right Right Right
    paused_at 0.300
    check "Right takes steps" shows_run 3
    check "and the picture is not blank" differ_by 500 100000 shot.png start.png
    xdotool key shift+Right Left
    paused_at 1.200
    check "Left goes back" shows_run 12

    # The track runs from x = 124 to 556.
    drag 1 500 332 340 332
    paused_at 2.000
    check "the timeline scrubs" shows_run 20

    xdotool key r
    paused_at 0.000
    xdotool key space
    await is_titled scene.yaml
    await has_moved_on
    xdotool key space
    await is_paused
    check "play and pause" shows_run "$(paused_step)"
}

has_moved_on() {
    screenshot
    differ_by 500 100000 shot.png start.png >/dev/null
}

is_paused() {
    [ -n "$(paused_step)" ]
}

paused_step() {
    xdotool getwindowname "$window" | sed -En 's/.*paused at ([0-9]+)\.([0-9]).*/\1\2/p' | sed 's/^0//'
}

go_to_one_second() {
    xdotool key r
    paused_at 0.000
    xdotool key shift+Right
    paused_at 1.000
}

sliders() {
    # The first slider is `lift`, 180 points for a span from -5 to 5.
    drag 1 500 50 536 50
    print_flags
    check "a slider prints as a flag" test "$flags" = "--set lift=4"
    go_to_one_second
    check "which gives mote run the same picture" shows_run 10 "$flags"

    answered err "Reloaded" touch scene.yaml
    print_flags
    check "a reload keeps the slider" test "$flags" = "--set lift=4"
    point 500 50 click 3
    print_flags
    check "a right click resets it" test -z "$flags"
    paused_at 1.000
    check "which shows while paused" await shows_run 10
}

camera() {
    "$program" run scene.yaml --steps 10 --size "$size" -o before.png
    for move in "drag 1 100 200 190 230" "drag 2 100 200 150 180" "point 100 200 click 4 click 4"; do
        $move
        print_flags
        screenshot
        check "$move moves the camera" differ_by 500 100000 shot.png before.png
        check "to where its flags say" shows_run 10 "$flags"
        cp shot.png before.png
    done
    xdotool key c
    check "C goes back to the scene's" shows_run 10
}

resize() {
    size=700x400
    xdotool windowsize --sync "$window" 700 400
    await has_size
    check "the picture follows the window's size" shows_run 10
}

has_size() {
    screenshot
    [ "$(convert shot.png -format %wx%h info:)" = "$size" ]
}

help() {
    xdotool key Tab
    await window_shows shot.png
    xdotool key h
    await window_has_color FFB454
    xdotool key Escape
    await window_shows shot.png
    check "Escape closes the help first" kill -0 "$viewer"
}

# One dot, seen so that a metre is 36 pixels and the origin is at 320, 180.
dot() {
    save dot.csv $'x,y,z\n-5,0,0'
    save move.glsl 'void main() { P.x += dt; }'
    save scene.yaml "mote: 1
step_rate: 10
$1
systems:
  - name: dot
    integrator: none
    emit: [points: {file: dot.csv}]
    update: [kernel: {file: move.glsl}]
    draw: [sprites: {size: 0.3, color: '#ffffff'}]
camera: {projection: orthographic, height: 10, position: [0, 0, 10], target: [0, 0, 0]}
render: {exposure: 8, bloom: 0}"
}

# dot_is_at X Y, at the next whole second.
dot_is_at() {
    seconds=$((seconds + 1))
    xdotool key shift+Right
    paused_at $seconds.000 "${3:-}"
    screenshot
    is_lit "$1" "$2" && ! is_lit $(($1 + 12)) "$2"
}

reloads() {
    seconds=0
    check "the dot moves right" dot_is_at 176 180
    answered err "Reloaded" save move.glsl 'void main() { P.y += dt; }'
    paused_at 1.000
    screenshot
    check "a shader that is saved while paused shows at once" is_lit 140 144
    check "and moves it on" dot_is_at 140 108

    answered err "move.glsl:1:22: " save move.glsl 'void main() { P.y -= dtt; }'
    await window_has_color FF7A70
    check "a broken one leaves the last running" dot_is_at 140 72 ", with an error"
    answered err "scene.yaml:8:" sed -i s/move.glsl/fall.glsl/ scene.yaml
    answered err "Reloaded" save fall.glsl 'void main() { P.y -= 0.25 * dt; }'
    await window_lacks_color FF7A70
    check "a missing file is noticed when it comes" dot_is_at 140 216

    answered err "Reloaded, from the start" save dot.csv $'x,y,z\n2,4,0\n0,0,0'
    check "a saved asset is read again" dot_is_at 392 81

    xdotool key space
    await is_titled scene.yaml
    answered err "Reloaded, with the same points" touch fall.glsl
    answered err "max_iterations" save fall.glsl 'void main() { while (P.z < 1.0) P.x += 1.0; }'
    await is_titled "scene.yaml, with an error"
}

mouse() {
    seconds=0
    paused_at 0.000
    xdotool key Right
    paused_at 0.100
    xdotool key Left
    paused_at 0.000
    point 212 72 mousedown 1
    check "the scene's mouse is under the pointer" dot_is_at 212 72
    point 140 252
    check "and follows it" dot_is_at 140 252
    xdotool mouseup 1
    point 100 100
    check "until the button comes up" dot_is_at 140 216

    # Each new sim warns of the system that is too small.
    local warnings
    warnings=$(grep -c capacity err)
    xdotool key shift+Left shift+Left shift+Left
    seconds=0
    paused_at 0.000
    check "going back undoes the mouse" dot_is_at 320 144
    check "by a snapshot" test "$(grep -c capacity err)" -eq "$warnings"
    answered err capacity xdotool key r
}

# The renderer chooses the framing, sizes, blending and exposure, and would choose anew in a run.
automatic() {
    save scene.yaml 'mote: 1
step_rate: 10
systems:
  - name: spray
    emit: [sphere: {rate: 900, speed: 2, spread: 50}]
    draw: [sprites: {color: "#201000"}, sprites, streaks: {width: 0.02, color: [9, 9, 9]}]
  - {name: hidden, emit: [box: {count: 99}]}
camera: {aperture: 1, focus: 30}
render: {background: "#90b0d0"}'
    open_viewer "$program" scene.yaml --paused --size $size --seed 5 --system spray
    go_to_one_second
    print_flags
    check "the flags hold what was automatic" shows_run 10 "$flags"
    point 100 200 click 4 click 4 click 4
    print_flags
    check "and the lens of a moved camera" shows_run 10 "$flags"
    check "Escape quits" close_viewer
}

# send FORMAT: one packet to the viewer's own port, written as for printf.
send() {
    # shellcheck disable=SC2059
    printf "$1" >packet
    cat packet >"/dev/udp/127.0.0.1/$port"
}

flags_are() {
    print_flags
    [ "$flags" = "$1" ]
}

has_played() {
    xdotool key space
    await is_paused
    [ "$(paused_step)" -ge "$1" ] && return
    xdotool key space
    await is_titled scene.yaml
    false
}

controllers() {
    dot "parameters: {x: {value: 0, max: 4, osc: /x}}"
    save move.glsl 'void main() { P.x = x; }'
    open_viewer "$program" scene.yaml --paused --size $size --osc-port 0 --record take.csv
    await grep -q OSC err
    if grep -q liblo err; then
        echo "skipped OSC: $(cat err)"
        close_viewer
        return
    fi

    port=$(sed -n 's/^Listening for OSC on 127.0.0.1://p' err)
    check "OSC is for this machine alone" grep -qi "0100007F:$(printf %04X "$port") " /proc/net/udp
    send '/x\0\0,f\0\0\x40\0\0\0'
    check "a message sets a parameter" await flags_are "--set x=2"

    local bundle='#bundle\0\0\0\0\0\0\0\0\1'
    for packet in '/x' '/x\0\0,f\0\0\x40' '/x\0\0,ff\0\x40\0\0\0' '/x\0\0,s\0\0one\0' \
        '/x\0\0,f\0\0\x7f\xc0\0\0' '/x\0\0,b\0\0\x7f\0\0\0' "$bundle"'\xff\xff\xff\xfc/x\0\0' \
        "$bundle"'\0\0' "$bundle"'\0\0\0\0'; do
        send "$packet"
    done
    answered err "does not have" send '/y\0\0,f\0\0\x40\0\0\0'
    check "malformed packets change nothing" flags_are "--set x=2"
    check "and are reported once" test "$(grep -c malformed err)" -eq 1

    xdotool key space
    await is_titled scene.yaml
    await has_played 2
    local step
    step=$(paused_step)
    send "$bundle"'\0\0\0\x0c/x\0\0,i\0\0\0\0\0\x09'
    check "a bundle's value is kept within the limits" await flags_are "--set x=4"
    await is_paused
    xdotool key space
    await is_titled scene.yaml
    await has_played $((step + 2))
    check "Escape saves the recording" close_viewer

    local -a arguments
    eval "arguments=($(tail -1 out))"
    "$program" run scene.yaml --steps 1 --size $size -o shot.png "${arguments[@]}"
    check "which starts as the performance did" is_lit 392 180
    "$program" run scene.yaml --steps $((step + 2)) --size $size -o shot.png "${arguments[@]}"
    check "and changes as it did" is_lit 464 180
}

# Drawn on a GPU, and perhaps moved by it too.
with_gl() {
    size=640x360
    leeway=20
    open_viewer "$program" scene.yaml --paused --size $size "$@"
    go_to_one_second
    check "$* shows the scene" shows_run 10
    answered err "Reloaded" touch scene.yaml
    paused_at 1.000
    resize
    help
    check "and quits" close_viewer
}

writes_no_faulty_frame() {
    local kernel="kernel: {code: 'void main() { while (P.x >= 0.0) P.y++; }'}"
    save endless.yaml "{mote: 1, systems: [{name: s, emit: [point: {count: 1}], update: [$kernel]}]}"
    ! "$program" run endless.yaml --backend gpu --steps 1 -o endless.csv -o endless.png 2>err &&
        grep -q "this loop" err && [ ! -e endless.csv ] && [ ! -e endless.png ]
}

# A GPU's pictures are written a frame late.
numbers_its_frames() {
    "$program" run scene.yaml --size $size --steps 3 -o cpu%d.png &&
        "$program" run scene.yaml --size $size --steps 3 -o gpu%d.png -o last.png "$@" 2>err &&
        cmp -s gpu3.png last.png && differ_by 0 $leeway cpu1.png gpu1.png &&
        differ_by 0 $leeway cpu3.png gpu3.png && ! differ_by 0 $leeway gpu2.png gpu3.png
}

size=640x360
spray
open_viewer "$program" scene.yaml --paused --size $size
timeline
sliders
camera
resize
help
check "Escape quits" close_viewer

if "$program" run scene.yaml --backend gpu --steps 1 2>err; then
    with_gl --draw gl
    with_gl --backend gpu
    check "a frame that failed on the GPU is not written" writes_no_faulty_frame
    check "a run on the GPU draws each frame" numbers_its_frames --backend gpu
else
    echo "skipped the viewer with GL: $(cat err)"
fi

if "$program" run scene.yaml --backend webgpu --steps 1 2>err; then
    with_gl --backend webgpu
else
    echo "skipped the viewer with WebGPU: $(cat err)"
fi

size=640x360
leeway=0
automatic

dot ""
open_viewer "$program" scene.yaml --paused --size $size
reloads
check "Escape quits after an error" close_viewer

dot "parameters: {mouse: [0, 0], mouse_down: 0}"
sed -i '/^systems:/a\  - {name: small, capacity: 1, emit: [point: {count: 2}], draw: []}' scene.yaml
save move.glsl 'void main() { P.xy = mouse + vec2(0, 1.0 - mouse_down); }'
open_viewer "$program" scene.yaml --paused --size $size
mouse
check "Escape quits" close_viewer

controllers

SDL_VIDEODRIVER=offscreen "$program" view scene.yaml 2>err
check "an invisible driver is a failure" test $? -eq 1
check "that says why" grep -q "there is no display" err

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
