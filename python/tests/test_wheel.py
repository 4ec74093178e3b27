"""The wheel that scripts/dist writes, installed by pip outside the checkout."""

import re
import sys
from pathlib import Path

from support import PROGRAM, ROOT, InFolder, output_of, program

HASH = """
import mote
sim = mote.load("sparks.yaml").create_sim()
sim.step(90)
print(mote.__file__, sim.hash())
"""


class Wheel(InFolder):
    def test_it_needs_only_glibc_and_gives_the_programs_hash(self):
        packer = ROOT / "python/tools/packer.py"
        wheel = output_of(sys.executable, packer, PROGRAM.parent, ".").strip()
        self.assertRegex(wheel, r"^mote-[\d.]+-py3-none-manylinux_2_\d+_\w+\.whl$")

        options = "--quiet", "--no-index", "--no-deps", "--no-compile", "--no-cache-dir"
        output_of(sys.executable, "-m", "pip", "install", *options, "--target", "site", wheel)
        package = Path("site/mote").resolve()
        self.assertTrue((package / "py.typed").exists())

        found = re.findall(r"=> (\S+)", output_of("ldd", package / "libmote_python.so"))
        others = {Path(path).name for path in found if Path(path).parent != package}
        self.assertEqual(others, {"libc.so.6", "libm.so.6"})

        said = output_of(sys.executable, "-c", HASH, env={"PYTHONPATH": "site"}).split()
        expected = program("run", "sparks.yaml", "--steps", 90, "--hash")
        self.assertEqual(said, [str(package / "__init__.py"), expected])
