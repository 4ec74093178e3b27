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
typedef struct mote_points { int count; } mote_points;
void mote_step(double seconds);'

# build EDIT FUNCTION...: the header after that edit, and a library that exports those functions.
build() {
    sed "$1" <<<"$header" >"$work/mote/all.h"
    echo "mote_0 { global: *; };" >"$work/map"
    printf 'void %s(void) {}\n' "${@:2}" |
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
expect 1 "mote_step void (float)" s/double/float/
expect 1 "mote_pair.left 4 int" "s/int left; int right;/int right; int left;/"
expect 1 "mote_pair.left 0 float" "s/int left/float left/"
expect 1 "size mote_pair 12" "s/int right;/& int more;/"
expect 1 "MOTE_SECOND 2" "s/MOTE_FIRST,/& MOTE_BETWEEN,/"
expect 1 "MOTE_LIMIT 65" s/64/65/
expect 1 "mote_task void (long)" "s/int index/long index/"
expect 1 "mote_desc.more is new" "s/bool flag;/& bool more;/"
expect 1 "mote_new is declared, but" "\$a void mote_new(void);"

expect 0 "0 additions" s/seconds/time/
expect 0 "5 additions" "s/MOTE_SECOND/&, MOTE_THIRD/; s/bool flag;/& void *more;/
    s/int count;/& int more;/; \$a void mote_new(void);" mote_step mote_new
