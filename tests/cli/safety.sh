#!/usr/bin/env bash
# A run loses nothing and leaks nothing: tests/cli/safety.sh MOTE PROJECT_ROOT
set -uo pipefail

# shellcheck source=tests/cli/harness.sh
. "$2/tests/cli/harness.sh"

inputs() {
    printf 'x,y\n1,2\n' | tee seed.csv seed3.csv >before.csv
    echo '{mote: 1, systems: [{name: a, emit: [points: {file: seed.csv}]}]}' >seeded.yaml
    ln -s seed.csv alias.csv
    ln -s . here

    for output in seed.csv ./here/seed.csv "$PWD/seed.csv" alias.csv; do
        mote 1 run seeded.yaml --steps 1 -o "$output"
        says err "this run reads that file"
    done
    mote 1 run seeded.yaml --steps 5 --set a.points.file=seed3.csv -o seed%d.csv
    check "a sequence is refused before its first frame" test ! -e seed1.csv
    check "the inputs are whole" test "$(cat seed.csv seed3.csv)" = "$(cat before.csv before.csv)"

    mote 0 run seeded.yaml --steps 2 --set a.points.file=seed3.csv -o seed%d.csv

    mote 0 run seeded.yaml --steps 1 --checkpoint kept.snap
    ln -s kept.snap kept.csv
    mote 1 run seeded.yaml --steps 2 --resume kept.snap -o kept.csv
    mote 0 run seeded.yaml --steps 2 --resume kept.snap --checkpoint kept.snap
}

baking() {
    echo 'int main(void) {}' >game.c
    mote 1 bake seeded.yaml -o game.c
    says err "mote did not bake it"
    says game.c "int main"

    mote 0 bake seeded.yaml -o effect.c
    mote 0 bake seeded.yaml -o effect.c --name again
    says effect.c again
}

links() {
    mkdir store
    echo earlier >store/old.csv
    ln -s store/old.csv old.csv
    ln -s store/new.png new.png
    mote 0 run seeded.yaml --steps 0 --size 8x8 -o old.csv -o new.png
    check "links stay links" test -L old.csv -a -L new.png -a -s store/new.png
    says store/old.csv P.x
}

# Each of these runs would take for ever, if it began.
unwritable() {
    mkdir taken.csv taken.snap
    ln -s nowhere/a.png lost.png
    for output in "-o taken.csv" "-o lost.png" "-o nowhere/%d.ply" "--checkpoint taken.snap"; do
        # shellcheck disable=SC2086 # an option and its value
        mote 1 run seeded.yaml --steps 1e12 $output
        says err "cannot write"
    done
}

folders() {
    mkdir download
    echo '{mote: 1, systems: [{name: a, emit: [points: {file: ../seed.csv}]}]}' >download/a.yaml
    for command in check "run --steps 0" "bench --steps 1" "bake -o wide.c"; do
        # shellcheck disable=SC2086 # a command and its options
        mote 1 $command download/a.yaml
        says err "--folder"
        # shellcheck disable=SC2086
        mote 0 $command download/a.yaml --folder "$PWD/here"
    done
    mote 0 check download/a.yaml --set a.points.file=seed.csv
    mote 2 check download/a.yaml --folder absent
}

# stop_at SIGNAL PATTERN ARGUMENT... signals a run, but not its children, once a file is there. A run
# that did not stop would hang the test.
stop_at() {
    local signal=$1 pattern=$2
    shift 2
    "$program" run "$@" 2>err &
    until compgen -G "$pattern" >/dev/null || ! kill -0 $! 2>/dev/null; do
        sleep 0.02
    done
    kill "-$signal" $!
    wait $!
    check "$signal fails the run" test $? -eq 1
    says err stopped
    check "and leaves no temporary file" test -z "$(find . -name '*.part')"
}

interrupts_while_stuck() {
    cat >slow.yaml <<'SCENE'
mote: 1
seconds: 1e6
max_iterations: 1000000000
systems:
  - name: a
    emit: [sphere: {count: 100000}]
    update:
      - kernel: {code: "void main() { for (int i = 0; i < 99999999; i++) P = sin(P) + 1.0; }"}
SCENE
    mkdir bin
    cat >bin/stuck <<'SCRIPT'
#!/bin/sh
echo $$ >stuck.tmp && mv stuck.tmp stuck.id
exec sleep 1000
SCRIPT
    chmod +x bin/stuck
    ln -s stuck bin/ffmpeg

    # In the renderer's pre-run, in a step, and while waiting for the C compiler.
    for signal in INT TERM HUP; do
        rm -f stuck.id
        PATH=$PWD/bin:$PATH stop_at $signal stuck.id slow.yaml -o a.gif -o a.usda --size 8x8
        check "nor its encoder" test -z "$(ps -o stat= -p "$(cat stuck.id)" | grep -v Z)"
    done
    stop_at TERM '.*-1.part' slow.yaml -o a.usda
    rm stuck.id
    CC=bin/stuck XDG_CACHE_HOME=$PWD/cache stop_at INT stuck.id slow.yaml --backend native
    check "no output appears" test ! -e a.gif -a ! -e a.usda
}

interrupts_while_running() {
    # As when Ctrl-C has ended a `tee` first.
    "$program" run seeded.yaml --steps 1e12 -o piped.usda 2> >(exit) &
    until compgen -G '.*-1.part' >/dev/null || ! kill -0 $! 2>/dev/null; do sleep 0.02; done
    kill $!
    wait $!
    check "a run with no reader for its messages tidies up" test -z "$(find . -name '*.part')"

    (trap '' HUP && exec "$program" run seeded.yaml --steps 1e12 --fps 0.01 -o hup%d.csv 2>err) &
    until [ -e hup1.csv ] || ! kill -0 $! 2>/dev/null; do sleep 0.02; done
    kill -HUP $!
    sleep 0.5
    check "under nohup, a run outlives its terminal" kill $!
    wait $!
}

inputs
baking
links
unwritable
folders
interrupts_while_running
# ThreadSanitizer holds a signal back until the thread next calls libc, which a stuck one never does.
[ -n "${TSAN_OPTIONS:-}" ] || interrupts_while_stuck

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
