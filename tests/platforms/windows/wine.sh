#!/usr/bin/env bash
# Builds mote.exe, and checks under Wine that it does what build/mote does.
set -uo pipefail

root=$(cd "$(dirname "$0")/../../.." && pwd)
"$root/scripts/cross-build" windows || exit
"$root/scripts/build" build mote_cli || exit

export WINEDEBUG=-all WINEPREFIX=$root/build/platforms/wine LC_ALL=C.UTF-8
mkdir -p "$WINEPREFIX"
linux=$root/build/mote
windows() {
    wine "$root/build/cross/windows/mote.exe" "$@"
}

# shellcheck source=tests/cli/harness.sh
. "$root/tests/cli/harness.sh" windows

name="불꽃 café 😀"
mkdir "$name"
cp "$root"/examples/*.yaml "$root"/tests/faults/scenes/* "$name"
grep -lZ "text: {" "$name"/*.yaml | xargs -0 rm # this build has no fonts

for scene in "$name"/*.yaml; do
    mote 0 run "${scene/\//\\}" --steps 5 --hash
    check "$scene has Linux's hash" cmp -s out <("$linux" run "$scene" --steps 5 --hash 2>/dev/null)
done

picture=(run "$name/fountain.yaml" --seconds 0.5 --size 320x180)
mote 0 "${picture[@]}" -o "$name/花火.png" -o "$name/花火.usda" --checkpoint "$name/花火.snap"
"$linux" "${picture[@]}" -o linux.png -o linux.usda --checkpoint linux.snap
check "the PNG has Linux's pixels" compare -metric AE "$name/花火.png" linux.png null: 2>/dev/null
check "the export has Linux's bytes" cmp "$name/花火.usda" linux.usda
check "and so has the snapshot" cmp "$name/花火.snap" linux.snap

mote 1 check "$name/없음.yaml"
says err "$name/없음.yaml"

printf 'x,y\n1,2\n' >seed.csv
echo '{mote: 1, systems: [{name: a, emit: [points: {file: ..\seed.csv}]}]}' >"$name/up.yaml"
mote 1 check "$name/up.yaml"
says err "outside the scene's folder"
mote 0 check "$name/up.yaml" --folder "Z:${PWD^^}"
mote 1 run "$name/up.yaml" --folder . --steps 0 -o SEED.CSV
says err "this run reads that file"

mkdir bin
x86_64-w64-mingw32-gcc -municode "$root/tests/platforms/windows/stand_in.c" -o bin/ffmpeg.exe
video=("${picture[@]}" --fps 10 -o "$name/a b.mp4")
mote 1 "${video[@]}"
says err "not on the PATH"
WINEPATH=Z:$PWD/bin mote 0 "${video[@]}"
check "the encoder gets every frame" test "$(cat "$name/a b.mp4")" = $((5 * 320 * 180 * 3))
STAND_IN_FAILS=1 WINEPATH=Z:$PWD/bin mote 1 "${video[@]}"
says err "failed with status 3: no such codec"
check "no temporary file is left" test -z "$(find . -name '*.part')"

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
