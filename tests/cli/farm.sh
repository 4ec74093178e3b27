#!/usr/bin/env bash
# Splits, stops and resumes a shot, as a render farm would: tests/cli/farm.sh MOTE PROJECT_ROOT
set -uo pipefail

root=$2
# shellcheck source=tests/cli/harness.sh
. "$root/tests/cli/harness.sh"

# It has trails, events, a crowd, cloth and grains. Its frames fall between its steps.
scene=$root/tests/snapshot/v1/scene.yaml
shot=(run "$scene" --seconds 1 --fps 24 --size 96x54 --set render.motion_blur=0.02)

same_frames() {
    check "$1 has 48 files" test "$(find "$1" -type f | wc -l)" -eq 48
    check "$1 equals one run" diff -rq whole "$1"
}

# A still, a range and a slow sequence all draw the moments that lead up to them.
trails() {
    local shot=(run "$root/examples/fountain.yaml" --seconds 0.25 --size 64x36 --set render.exposure=0.05
        --set sparks.disc.rate=500 --set "camera={position: [0, 1, 5], target: [0, 1, 0]}")
    mote 0 "${shot[@]}" --fps 24 -o bare.png
    shot+=(--set render.trails=1)
    mote 0 "${shot[@]}" --fps 24 -o all_%d.png
    mote 0 "${shot[@]}" --fps 24 -o still.png
    mote 0 "${shot[@]}" --fps 24 --frames 6 -o part_%d.png
    mote 0 "${shot[@]}" --fps 12 -o slow_%d.png
    for picture in still.png part_6.png slow_3.png; do
        check "$picture has the sequence's trails" cmp all_6.png "$picture"
    done
    check "trails show" differ bare.png still.png
}

ranges() {
    mkdir whole split
    mote 0 "${shot[@]}" -o whole/%04d.png -o whole/%04d.usda --hash
    cp out whole.hash
    check "frames differ" test "$(md5sum whole/*.png | cut -c-32 | sort -u | wc -l)" -eq 24

    check "GNU parallel" parallel --will-cite -q "$program" "${shot[@]}" --frames {} \
        -o split/%04d.png -o split/%04d.usda ::: 1-7 8 9-
    same_frames split

    mote 1 "${shot[@]}" --frames 20-30
    says err "the run has only 24"
    for range in 0-3 5-2 x 1-2-3 ""; do
        mote 2 "${shot[@]}" --frames "$range"
    done
}

sweep() {
    check "a sweep" parallel --will-cite -q "$program" run "$scene" --steps 9 --system shells \
        --set gust={} -o gust{}.csv ::: 0 1.5 4
    mote 0 run "$scene" --steps 9 --system shells -o plain.csv
    check "the scene's own value is among them" cmp -s plain.csv gust1.5.csv
    check "each differs" test "$(md5sum gust*.csv | cut -c-32 | sort -u | wc -l)" -eq 3
}

checkpoints() {
    mkdir resumed
    mote 0 "${shot[@]}" --frames 1-10 -o resumed/%04d.png -o resumed/%04d.usda \
        --checkpoint at%04d.snap --every 5
    mote 0 "${shot[@]}" --resume at0010.snap -o resumed/%04d.png -o resumed/%04d.usda --hash
    same_frames resumed
    check "the same state" cmp -s out whole.hash

    mote 0 "${shot[@]}" --resume at0005.snap --frames 17 -o one.png
    check "one frame from a checkpoint" cmp -s one.png whole/0017.png
    mote 1 "${shot[@]}" --resume at0010.snap --frames 3-12
    says err "its first frame is 10"

    mote 0 run "$scene" --resume at0005.snap --steps 30 --system shells -o calm.csv
    mote 0 run "$scene" --resume at0005.snap --steps 30 --system shells -o gusty.csv --set gust=9
    check "--set outranks the snapshot" differ calm.csv gusty.csv

    cat >tagged.yaml <<'END'
mote: 1
parameters: {mark: {type: int, value: 16777216}}
systems:
  - name: s
    attributes: {tag: int}
    emit: [point: {count: 1}]
    update: [kernel: {code: "void main() { tag = mark; }"}]
END
    mote 0 run tagged.yaml --steps 1 --checkpoint tagged.snap
    mote 0 run tagged.yaml --steps 2 --resume tagged.snap -o tagged.csv \
        --set "mark={type: int, value: 16777217}"
    says tagged.csv 16777217
}

interruption() {
    "$program" run "$scene" --seconds 100000 --checkpoint stopped.snap -o first%04d.csv \
        --frames 1-1000000 --system sheet 2>err &
    local job=$!
    while [ ! -e first0002.csv ] && kill -0 $job; do sleep 0.01; done
    kill -TERM $job
    wait $job
    check "a stopped run fails" test $? -eq 1

    local steps
    steps=$(($(sed -n 's/.*stopped at frame \([0-9]*\).*/\1/p' err) + 5))
    mote 0 run "$scene" --steps $steps --hash
    cp out straight.hash
    mote 0 run "$scene" --steps $steps --resume stopped.snap --hash
    check "it goes on as if never stopped" cmp -s out straight.hash
}

# Ctrl-C reaches ffmpeg too, which is then gone in the middle of a frame.
interrupted_video() {
    mkdir bin video
    cat >bin/ffmpeg <<'SCRIPT'
#!/bin/sh
head -c 1 >/dev/null
kill -INT $PPID
exit 255
SCRIPT
    chmod +x bin/ffmpeg

    PATH=$PWD/bin:$PATH mote 1 run "$scene" --seconds 1 --fps 24 --size 640x360 --system sheet \
        -o video/a.mp4 -o video/%d.csv --checkpoint video/%d.snap
    says err "stopped at frame 2 "
    check "its frames and its checkpoint are all that is left" \
        test "$(find video -type f | sort | xargs)" = "video/1.csv video/2.csv video/2.snap"
}

# Pictures are saved on other threads, several at a time.
queued_pictures() {
    mkdir serial queued blocked full stopped
    mote 0 "${shot[@]}" --threads 1 -o serial/%04d.png
    mote 0 "${shot[@]}" --threads 5 -o queued/%04d.png
    check "every frame is saved" test "$(find queued -type f | wc -l)" -eq 24
    check "threads change no picture" diff -rq serial queued

    mkdir blocked/0005.png
    mote 1 "${shot[@]}" --threads 5 -o blocked/%04d.png --checkpoint blocked/%d.snap --every 3
    says err 'cannot write "blocked/0005.png"'
    check "and that before any frame" test "$(echo blocked/*)" = blocked/0005.png

    # A limit on the size of a file stands in for a full disk.
    echo earlier >full/0001.png
    (trap '' XFSZ && ulimit -f 1 &&
        exec "$program" "${shot[@]}" --size 640x360 --threads 5 -o full/%04d.png \
            --checkpoint full/%d.snap --every 3 2>err)
    check "a full disk fails the run" test $? -eq 1
    check "it is reported once" test "$(grep -c 'cannot write' err)" -eq 1
    check "no checkpoint is tried after a frame that is missing" grep -q 'full/0001.png' err
    check "only the earlier file is left" test "$(find full -type f -exec cat {} +)" = earlier

    # Many frames in few seconds, since the framing first runs through all the seconds. With a
    # checkpoint, the run finishes its frame however slow the machine is.
    "$program" run "$scene" --seconds 2 --fps 1000 --size 640x360 --threads 5 --system sheet \
        -o stopped/%d.png --checkpoint queued.snap 2>err &
    local job=$!
    while [ ! -e stopped/2.png ] && kill -0 $job; do sleep 0.01; done
    kill -TERM $job
    wait $job

    says err "stopped at frame"
    check "a stopped run leaves whole pictures, and nothing else" \
        test "$(find stopped -type f -exec identify {} + | grep -c 'png PNG')" = "$(find stopped -type f | wc -l)"
}

refusals() {
    head -c 500 at0005.snap >cut.snap
    mote 1 run "$scene" --resume cut.snap
    says err "cut.snap: the snapshot is cut off"
    mote 1 run "$root/examples/fountain.yaml" --resume at0005.snap
    says err "another effect"
    mote 1 run "$scene" --resume at0010.snap --steps 2
    says err "give --seconds"

    mote 2 run "$scene" --checkpoint "$scene"
    mote 2 run "$scene" --every 5
    mote 2 run "$scene" --resume at0005.snap --seed 1
}

adds_no_races ranges sweep checkpoints refusals
interruption
interrupted_video
queued_pictures
trails

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
