#!/usr/bin/env bash
# Checks that each kind of skip fails in CI, and only there:
#
#     tests/skips/skips.sh RUN_TESTS SKIPPING_PROGRAM
set -uo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

cat >"$folder/CTestTestfile.cmake" <<TESTS
add_test(whole sh -c "true skipped; echo '[ OK ] what_is_skipped_is_told'")
add_test(status sh -c "exit 77")
add_test(disabled true)
add_test(cmocka "$2")
add_test(script echo "skipped the rest: there is no tool")
add_test(unittest python3 -c "import unittest
class Case(unittest.TestCase):
    def test_one(self): pass
    def test_other(self): self.skipTest('')
unittest.main()")
add_test(failure false)
set_tests_properties(status PROPERTIES SKIP_RETURN_CODE 77)
set_tests_properties(disabled PROPERTIES DISABLED ON)
TESTS

run_tests=$1
failed=0

# expect passes|fails FAIL_ON_SKIP TEST
expect() {
    local outcome=passes
    MOTE_FAIL_ON_SKIP=$2 "$run_tests" "$folder" -R "whole|$3" >"$folder/said" 2>&1 || outcome=fails
    if [ $outcome != "$1" ]; then
        failed=1
        echo "FAILED: with MOTE_FAIL_ON_SKIP=$2, the test \"$3\" $outcome"
        cat "$folder/said"
    fi
}

expect passes 1 whole
expect fails 0 failure
for kind in status disabled cmocka script unittest; do
    expect passes 0 $kind
    expect fails 1 $kind
done
exit $failed
