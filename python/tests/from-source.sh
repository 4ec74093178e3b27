#!/usr/bin/env bash
# Has pip build the package from the last commit, and compares its hash with build/mote's:
# python/tests/from-source.sh [PYTHON]. That Python must have NumPy and pip.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
python=${1:-/usr/bin/python3}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp "$root/examples/fountain.yaml" .

"$python" -m pip install --quiet --no-deps --no-cache-dir --target site "git+file://$root"
found=$(PYTHONPATH=site "$python" -c '
import mote
sim = mote.load("fountain.yaml").create_sim()
sim.step(90)
print(sim.hash())')
expected=$("$root/build/mote" run fountain.yaml --steps 90 --hash)

echo "The package gives $found, and the program $expected."
[ "$found" = "$expected" ]
