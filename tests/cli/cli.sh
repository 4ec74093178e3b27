#!/usr/bin/env bash
# Uses the program as a person would: tests/cli/cli.sh MOTE PROJECT_ROOT
set -uo pipefail

root=$2
# shellcheck source=tests/cli/harness.sh
. "$root/tests/cli/harness.sh"

video_facts() {
    ffprobe -v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0 "$1"
}

cat >glide.yaml <<'SCENE'
mote: 1
step_rate: 10
systems:
  - name: ball
    emit:
      - point: {count: 1, velocity: [10, 0, 0]}
SCENE

usage() {
    mote 0 --version
    says out "mote 0."
    mote 0 --help
    says out "bench"
    says out "cell-edge"
    mote 0 schema --help
    check "a command with no operand ends its usage there" grep -qx "Usage: mote schema" out
    "$root/scripts/describe-program" "$program" man page 2>err
    says page '\fB\-\-frames\fR \fIA-B\fR'
    mote 0 run --help
    says out "--seconds"
    mote 2
    mote 2 rnu glide.yaml
    says err "did you mean run?"
    mote 2 run
    mote 2 run glide.yaml --step 3
    says err "did you mean --steps?"
    mote 2 run glide.yaml --steps -1
    mote 2 run glide.yaml --steps 1 --seconds 1
    mote 2 run glide.yaml --size 100
    mote 2 run glide.yaml --simd mmx
    mote 2 run glide.yaml -o picture.bmp
    mote 2 run glide.yaml --system bal
    says err '"ball"'
    mote 1 run absent.yaml
    says err "absent.yaml"
    mote 1 run glide.yaml -o nowhere/points.csv
}

frames() {
    mote 0 run glide.yaml --steps 0 -o start.csv
    check "step 0 has not moved" test "$(tail -n 1 start.csv)" = 0,0,0,0,10,0,0
    check "a quiet run prints nothing" test ! -s out -a ! -s err

    mote 0 run glide.yaml --steps 3 -o 'step %04d.csv' -o 'last%s.CSV'
    check "frames count from 1" test "$(echo step*)" = "step 0001.csv step 0002.csv step 0003.csv"
    says "step 0002.csv" 0,2,0,0
    check "a plain name gets the last frame" cmp -s "step 0003.csv" 'last%s.CSV'

    for name in 50%dust.csv my%20dust.csv; do
        mote 0 run glide.yaml --steps 3 -o $name
        check "a word is no frame number" cmp -s "step 0003.csv" $name
    done
    mote 0 run glide.yaml --steps 1 -o eye%02dL.csv
    check "but one with a zero always is" cmp -s "step 0001.csv" eye01L.csv

    mote 0 run glide.yaml --seconds 1 --fps 4 -o quarter%d.csv
    says quarter1.csv 0,2.5,0,0
    says quarter4.csv 0,10,0,0
    check "there is no fifth quarter" test ! -e quarter5.csv

    mote 0 run glide.yaml --set 'ball.point.velocity=[0, 0, 20]' -o set.csv
    says set.csv 0,0,0,100,
}

hashes() {
    local scene=("$root/examples/fountain.yaml" --seconds 0.3 --hash)
    mote 0 run "${scene[@]}" --threads 1 --simd scalar
    check "the hash is alone" grep -qxE '[0-9a-f]{16}' out
    mv out expected

    mote 0 run "${scene[@]}" --threads 7
    check "threads change nothing" cmp -s out expected
    mote 0 run "${scene[@]}" --fps 7 -o sample.ply
    check "the frame rate changes nothing" cmp -s out expected

    # The hash covers the seed itself, so only the points can show that it was used.
    mote 0 run "${scene[@]}" -o usual.csv
    mote 0 run "${scene[@]}" --seed 8 -o reseeded.csv
    check "the seed changes the points" differ usual.csv reseeded.csv
}

threads() {
    (taskset -cp "$(taskset -cp $$ | sed 's/.*[ ,-]//')" $BASHPID && mote 0 bench glide.yaml) >/dev/null
    says out "on 1 thread "
}

pictures() {
    mote 0 run "$root/examples/fountain.yaml" --seconds 0.2 --fps 25 --size 64x48 \
        -o a.png -o a.mp4 -o a.gif
    check "the picture has its size" test "$(video_facts a.png)" = 64,48,1
    check "the MP4 has every frame" test "$(video_facts a.mp4)" = 64,48,5
    check "the GIF has every frame" test "$(video_facts a.gif)" = 64,48,5

    # The tone starts at 0.2 s, which the video's fifth frame shows, 0.16 s after its first.
    ffmpeg -v error -f lavfi -i 'aevalsrc=cos(500*t)*gte(t\,0.2):d=1' tone.wav
    mote 0 run "$root/examples/fountain.yaml" --seconds 0.4 --fps 25 --size 16x16 \
        --set audio=tone.wav -o tone.mp4
    ffmpeg -nostdin -i tone.mp4 -af silencedetect=n=0.3:d=0.1 -f null - 2>heard
    check "the MP4 has the sound in step" grep -qE 'silence_end: 0\.(16|159)' heard
}

systems() {
    echo '{mote: 1, systems: [{name: a, emit: &one [point: {count: 1}]}, {name: b, emit: *one},
        {name: c, emit: *one}]}' >three.yaml
    mote 0 run three.yaml --steps 0 --system c --system a -o two.usda
    check "--system may be repeated" test "$(grep -o 'Points "."' two.usda | xargs)" = "Points a Points c"
    mote 2 run three.yaml --steps 0 --system c --system a -o two.csv
    says err "holds one system"
}

# Signals a run that is under way, and its ffmpeg, as a terminal does. It returns the run's status.
stop_with() {
    rm -f kept/2.csv
    set -m
    "$program" run glide.yaml --seconds 1e5 --size 32x32 -o kept/a.mp4 -o kept/a.usda \
        -o kept/%d.csv 2>err &
    set +m
    until [ -e kept/2.csv ] || ! kill -0 $! 2>/dev/null; do
        sleep 0.05
    done
    kill "-$1" -- -$!
    wait $! 2>/dev/null
}

failures() {
    cp glide.yaml endless.yaml
    cat >>endless.yaml <<'SCENE'
    integrator: none
    update:
      - kernel: {code: "void main() { while (time > 0.25) P.x += 1.0; }"}
SCENE
    mkdir kept
    for name in kept/a.csv kept/a.mp4 kept/a.png; do
        echo earlier >$name
    done

    # The camera is given, since framing would hit the endless loop before any frame did.
    mote 1 run endless.yaml -o kept/a.csv -o kept/a.mp4 -o kept/a.png --size 32x32 \
        --set max_iterations=1000 --set 'camera={position: [0, 0, 9], target: [0, 0, 0]}' \
        --set render.exposure=1 --set ball.sprites.size=0.1
    says err "endless.yaml:9:39: "
    check "earlier outputs are whole" test "$(cat kept/* | uniq)" = earlier
    check "nothing else is left" test "$(find kept -type f | wc -l)" -eq 3

    echo earlier >kept/a.usda
    stop_with TERM
    check "a stopped run fails" test $? -eq 1
    stop_with INT
    check "and so does one that gets Ctrl-C" test $? -eq 1
    check "neither leaves a temporary file" test -z "$(find kept -name '.*')"
    stop_with KILL
    check "each leaves earlier outputs whole" test "$(cat kept/a.* | uniq)" = earlier
    check "and whole frames" test "$(cat kept/[0-9]*.csv | wc -l)" -eq \
        $((2 * $(find kept -name '[0-9]*.csv' | wc -l)))
}

progress() {
    if ! script -qc true /dev/null >/dev/null; then
        echo "skipped the progress line: there is no pseudo-terminal"
        return
    fi
    script -qec "'$program' run '$root/examples/fountain.yaml' --seconds 0.1" terminal >/dev/null
    says terminal " left"
}

templates() {
    mote 0 new
    check "the default is the fountain" cmp -s fountain.yaml "$root/examples/fountain.yaml"
    mote 1 new fountain
    says err "already there"
    mote 2 new fontain

    # Past the limit, the system ends the program; or else the write fails, as on a full disk.
    mkdir full
    (ulimit -c 0 -f 0 && trap '' XFSZ && exec "$program" new -o full/a.yaml) 2>/dev/null
    check "a full disk fails, and leaves nothing" test $? -eq 1 -a -z "$(ls -A full)"
    { (ulimit -c 0 -f 0 && exec "$program" new -o full/a.yaml); } 2>/dev/null
    check "a kill leaves no scene" test $? -ne 0 -a ! -e full/a.yaml

    mote 0 new --list
    check "each template's summary is a whole sentence" test -z "$(grep -v '\.$' out)"
    cut -d ' ' -f 3 out >names
    while read -r name; do
        mote 0 new "$name" -o "new_$name.yaml"
        mote 0 check "new_$name.yaml"
        check "$name gives no warning" test ! -s err
    done <names

    grep -oE 'examples/[a-z_]+' "$root/docs/gallery.md" | cut -d / -f 2 >shown
    check "the gallery has eight scenes or more" test "$(sort -u shown | wc -l)" -ge 8
    while read -r name; do
        check "$name of the gallery is a template" cmp -s "new_$name.yaml" "$root/examples/$name.yaml"
        check "and a script makes its picture" grep -qw "$name" "$root/scripts/pictures"
    done <shown
}

descriptions() {
    mote 0 check glide.yaml
    says out "vel.z"
    mote 0 bench glide.yaml --steps 5
    says out "5 steps of 1 points"
    mote 0 ops
    says out "collide_plane"
    mote 0 ops radial
    says out "inverse_square"
    mote 0 ops rope
    check "a rope has no schedule" test "$(grep -cE '^  (life|start_time):' out)" -eq 1
    mote 1 ops sprites
    says err "a way to draw"
    mote 1 ops gravty
    says err '"gravity"'
    mote 0 ops --markdown
    check "docs/operators.md is what \`mote ops --markdown\` writes" \
        cmp -s out "$root/docs/operators.md"
}

# The width, height, bit depth and colour type in a PNG's header.
png_facts() {
    od -An -tu1 -j16 -N10 "$1" | awk '{ print 256 * $3 + $4, 256 * $7 + $8, $9, $10 }'
}

noise() {
    mote 0 noise
    check "the default is 8-bit gray" test "$(png_facts noise.png)" = "512 512 8 0"
    mote 0 noise curl --z 1 --size 30x20 -o flow.png
    check "curl is in colour" test "$(png_facts flow.png)" = "30 20 8 2"

    # Four samples a cell, so every fourth one of the first row is on the lattice.
    mote 0 noise perlin --size 8x2 --cells 2 -o perlin.csv
    check "Perlin noise is 0 there" grep -qE '^-?0,[^,]{4,},[^,]+,[^,]+,-?0,' perlin.csv
    mote 0 noise perlin --size 8x2 --cells 2 --seed 1 -o other.csv
    check "the seed counts" differ perlin.csv other.csv

    mote 0 noise value --size 1x1 --x 0.3 --zero-to-one -o dot.csv
    mote 0 noise value --size 1x1 --x 0.3 --bits 16 -o dot.png
    check "16 bits are written" test "$(png_facts dot.png)" = "1 1 16 0"
    level=$(ffmpeg -v error -i dot.png -f rawvideo -pix_fmt gray16le - | od -An -tu2)
    check "and hold the CSV's value" test "$level" -eq "$(awk '{ printf "%.0f", 65535 * $1 }' dot.csv)"

    mote 0 noise cellular --tile --cells 4 --size 16x8 --octaves 2 -o tile.csv
    mote 0 noise cellular --tile --cells 4 --size 16x8 --octaves 2 --x 4 --y 2 -o next.csv
    check "the next tile is the same" cmp -s tile.csv next.csv

    mote 2 noise simplx
    says err "simplex"
    mote 2 noise simplex --tile
    says err "cannot tile"
    mote 2 noise --tile --cells 2.5
    mote 2 noise cellular --w 1
    mote 2 noise --bits 12
    mote 2 noise curl -o flow.csv
    mote 1 noise -o noise.jpg
}

hashes
pictures
failures
progress
noise
adds_no_races usage frames threads systems templates descriptions

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
