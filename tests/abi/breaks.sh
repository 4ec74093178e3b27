#!/usr/bin/env bash
# Proves that scripts/abi refuses each kind of break, and allows additions: breaks.sh SHARED_FOLDER
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ABI_HEADERS=$work/include ABI_LIBRARIES=$1 ABI_RECORD=$work/record.txt

mkdir -p "$ABI_HEADERS/mote"
cp include/mote/{base,effect,sim}.h "$ABI_HEADERS/mote"
cp -r include/mote/math "$ABI_HEADERS/mote"
scripts/abi record

# after HEADER EDIT EXPECTED: the check of the edited header must say EXPECTED.
after() {
    local header=$ABI_HEADERS/mote/$1 said status=0
    sed -E "$2" "include/mote/$1" >"$header"
    if [ -n "$2" ] && cmp -s "$header" "include/mote/$1"; then
        echo "FAILED: $2 changes nothing in $1"
        exit 1
    fi

    said=$(scripts/abi check) || status=$?
    if [[ $said != *$3* ]] || [ $status != "$([ "$3" = holds ] && echo 0 || echo 1)" ]; then
        echo "FAILED: after $2, expected \"$3\", but the status is $status and it said: $said"
        exit 1
    fi
    echo "ok: $3"
    cp "include/mote/$1" "$header"
}

after sim.h '/^MOTE_API double mote_sim_time/d' "function mote_sim_time is gone"
after sim.h 's/double seconds, /float seconds, /' 'is now "function mote_sim_advance'
after sim.h 's/^\} mote_event;/double more; &/' 'is now "size mote_event'
after base.h 's/int line; /int column; /; t; s/int column; /int line; /' 'is now "field mote_error.line'
after base.h 's/^    MOTE_ERROR_INPUT,/MOTE_ERROR_NEW, &/' 'is now "constant MOTE_ERROR_INPUT'
after base.h 's/(TEXT_SIZE) [0-9]+/\1 64/' 'is now "constant MOTE_ERROR_TEXT_SIZE'
after base.h 's/(mote_task\(void \*argument), int/\1, long/' 'is now "type mote_task'
after sim.h 's/^    bool interpolate;/& bool more;/' "mote_sim_desc.more is new"
after base.h 's/^#define MOTE_BASE_H/&\nvoid mote_new(void);/' "mote_new is declared, but no library"

after base.h 's/^\} mote_status;/MOTE_ERROR_NEW, &/; s/^\} mote_context_desc;/void *more; &/' holds
after sim.h 's/^\} mote_points;/int more; &/' holds

# To the check, a function that the record lacks is an added one.
sed -i '/ mote_sim_time[ @]/d' "$ABI_RECORD"
after sim.h '' holds
echo "export libmote.so mote_gone@@mote_0" >>"$ABI_RECORD"
after sim.h '' "export libmote.so mote_gone@@mote_0 is gone"
