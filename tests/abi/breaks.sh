#!/usr/bin/env bash
# Proves that scripts/abi refuses each kind of break and allows additions, on a tiny library.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ABI_HEADERS=$work ABI_LIBRARIES=$work ABI_RECORD=$work/record.txt
mkdir "$work/mote"

header='#include <stdbool.h>
#include <stddef.h>
#define MOTE_LIMIT 64
typedef enum mote_kind { MOTE_FIRST, MOTE_SECOND } mote_kind;
typedef void mote_task(int index);
typedef struct mote_pair { int left; int right; } mote_pair;
typedef struct mote_desc { size_t size; bool flag; } mote_desc;
typedef struct mote_camera { size_t size; double fov; } mote_camera;
typedef struct mote_event { double time; } mote_event;
typedef struct mote_points { const mote_event *events; size_t event_stride; int count; } mote_points;
typedef struct mote_geometry { mote_camera camera; } mote_geometry;
void mote_desc_init(mote_desc *desc, size_t size);
void mote_camera_init(mote_camera *camera, size_t size);
void mote_step(double seconds);'

# build EDIT FUNCTION...: the header after that edit, and a library that exports those functions
# and the initialisers.
build() {
    sed "$1" <<<"$header" >"$work/mote/all.h"
    echo "mote_0 { global: *; };" >"$work/map"
    printf 'void %s(void) {}\n' mote_desc_init mote_camera_init "${@:2}" |
        cc -shared -x c - "-Wl,--version-script=$work/map" -o "$work/libmote.so"
}

# expect STATUS WORDS EDIT [FUNCTION]...
expect() {
    local said status=0 functions=("${@:4}")
    build "$3" "${functions[@]:-mote_step}"
    said=$(scripts/abi check) || status=$?
    if [ $status != "$1" ] || [[ $said != *$2* ]]; then
        echo "FAILED: after $3, expected $1 and \"$2\", not $status and: $said"
        exit 1
    fi
    echo "ok: $said"
}

build "" mote_step
scripts/abi record

expect 1 "function mote_step is gone" /mote_step/d
expect 1 "mote_step@@mote_0 is gone" "" mote_other
expect 1 "mote_step void (float)" "s/double seconds/float seconds/"
expect 1 "mote_pair.left 4 int" "s/int left; int right;/int right; int left;/"
expect 1 "mote_pair.left 0 float" "s/int left/float left/"
expect 1 "size mote_pair 12" "s/int right;/& int more;/"
expect 1 "MOTE_SECOND 2" "s/MOTE_FIRST,/& MOTE_BETWEEN,/"
expect 1 "MOTE_LIMIT 65" s/64/65/
expect 1 "mote_task void (long)" "s/int index/long index/"
expect 1 "mote_desc.more is new" "s/bool flag;/& bool more;/"
expect 1 "mote_new is declared, but" "\$a void mote_new(void);"
expect 1 "mote_camera cannot change its size, because mote_geometry embeds it" \
    "s/double fov;/& double more;/"
expect 1 "mote_event cannot change its size, because mote_points.events is an array" \
    "s/double time;/& double more;/"
expect 1 "there is no mote_points.pair_stride" "s/int count;/& const mote_pair *pairs;/"
expect 1 "there is no mote_late_init" "\$a typedef struct mote_late { size_t size; } mote_late;"

expect 0 "2 additions" "s/int count;/& const mote_pair *pairs; size_t pair_stride;/"
expect 0 "0 additions" s/seconds/time/
expect 0 "5 additions" "s/MOTE_SECOND/&, MOTE_THIRD/; s/bool flag;/& void *more;/
    s/int count;/& int more;/; \$a void mote_new(void);" mote_step mote_new
