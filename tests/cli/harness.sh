# shellcheck shell=bash
# Sourced by the tests of the program, which take MOTE PROJECT_ROOT. It moves to a scratch folder.

program=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit 1

passed=0
failed=0

# Runs parts of a test in which threads share no work that they do not share in the other parts. A
# quick search for races leaves them out.
adds_no_races() {
    [ -z "${TSAN_OPTIONS:-}" ] || [ -z "${MOTE_QUICK_TESTS:-}" ] || return 0
    local part
    for part in "$@"; do
        "$part"
    done
}

# check DESCRIPTION COMMAND...
check() {
    local description=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $description: $*"
        cat err
    fi
}

# mote STATUS ARGUMENT... leaves what the program printed in `out` and `err`.
mote() {
    local expected=$1
    shift
    "$program" "$@" >out 2>err
    check "mote $* exits with $expected" test $? -eq "$expected"
}

says() {
    check "$1 holds \"$2\"" grep -qF -- "$2" "$1"
}

# Both files are there, and are not the same.
differ() {
    cmp -s "$1" "$2"
    [ $? -eq 1 ]
}
