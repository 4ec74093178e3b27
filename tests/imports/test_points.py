"""Scans, splats and surveys load with the right values, and other tools' axes become mote's."""

import struct
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from harness import Case, emitting, linear

POSITIONS = [[1, 2, 3], [4.5, 5, -6]]

# Where each tool has mote's right, up and forward, and its units in a metre.
TOOLS = {
    "blender": ([1, 0, 0], [0, 0, 1], [0, 1, 0], 1),
    "houdini": ([1, 0, 0], [0, 1, 0], [0, 0, -1], 1),
    "unity": ([1, 0, 0], [0, 1, 0], [0, 0, 1], 1),
    "unreal": ([0, 1, 0], [0, 0, 1], [1, 0, 0], 100),
}


def in_tool(tool, vectors):
    right, up, forward, scale = TOOLS[tool]
    return np.asarray(vectors) @ np.array([right, up, np.negative(forward)]) * scale


def loading(file):
    return {"emit": [{"points": {"file": file}}]}


class Scans(Case):
    def test_spellings_give_one_cloud(self):
        for name, text in (
            ("a.xyz", "1 2 3\n4.5 5 -6"),
            ("a.xyz", " 1\t2\t3 \r\n\r\n4.5\t5\t-6\r\n"),
            ("a.xyz", "1, 2, 3\n4.5, 5, -6\n"),
            ("a.xyz", "1;2;3\n4,5;5;-6\n"),
            ("a.xyz", "1,0 2 3\n4,5 5 -6\n"),
            ("a.xyz", "# scan 7\n1 2 3\n# more\n4.5 5 -6\n"),
            ("a.xyz", "//Y X Z\n2\n2 1 3\n5 4.5 -6\n"),
            ("a.PTS", "2\n1 2 3\n4.5 5 -6\n"),
            ("a.pts", "1\n1 2 3\n1\n4.5 5 -6\n"),
            ("a.obj", "o cloud\nv 1 2 3\nvn 0 1 0\n v 4.5 5 -6 # last\nf 1 2 1"),
        ):
            with self.subTest(text):
                assert_array_equal(self.cloud(self.write(name, text))["P"], POSITIONS)
                self.assertEqual(self.said, "")

    def test_columns_are_told_by_their_values(self):
        parts = {"i": ("7", "200"), "c": ("255 51 0", "0 0 255"), "f": ("1 0.2 0", "0 0 0.5"),
                 "n": ("0 0.6 0.8", "-1 0 0")}
        for layout in ("i", "c", "f", "n", "ic", "cn", "nc", "icn"):
            text = "".join(" ".join([str(POSITIONS[row])[1:-1].replace(",", "")]
                                    + [parts[part][row] for part in layout]) + "\n"
                           for row in range(2))
            with self.subTest(layout):
                found = self.cloud(self.write("a.pts", text))
                self.assertEqual("intensity" in found, "i" in layout)
                self.assertEqual("N.x" in found, "n" in layout)
                self.assertEqual("Cd.r" in found, "c" in layout or "f" in layout)
                if "i" in layout:
                    assert_array_equal(found["intensity"], [7, 200])
                if "n" in layout:
                    assert_allclose(found["N"][0], [0, 0.6, 0.8])
                if "Cd.r" in found:
                    assert_allclose(found["Cd"][0], [1, linear(0.2), 0, 1], 1e-5)

    def test_a_column_beside_the_colour_is_told_apart_or_refused(self):
        for text in ("0 0 0 255 51 0 255", "0 0 0 255 51 0 900", "0 0 0 -3 255 51 0"):
            assert_allclose(self.cloud(self.write("a.xyz", text))["Cd"][0],
                            [1, linear(0.2), 0, 1], 1e-5)
        self.refused(loading(self.write("a.xyz", "0 0 0 255 0 0 17")), "column 4 or at column 5")
        self.assertNotIn("Cd.r", self.cloud(self.write("a.xyz", "0 0 0 3400 2 6")))

    def test_other_columns_are_kept_with_a_warning(self):
        found = self.cloud(self.write("a.xyz", "1 2 3 -7 8.5\n"))
        self.assertEqual((found["column_4"], found["column_5"]), (-7, 8.5))
        self.assertIn("column_5", self.said)

    def test_mistakes_are_refused(self):
        for text, cause in (
            ("3\n1 2 3\n4 5 6\n", "a.pts:1:1: this counts the points that follow, but there are 1"),
            ("1 2 3\n4 5\n", "a.pts:2:4"),
            ("1 2 3\n4\n", "a.pts:2:2"),
            ("1 2 3\n4 x 6\n", "a.pts:2:3"),
            ("words\n", "no points"),
        ):
            with self.subTest(text):
                self.refused(loading(self.write("a.pts", text)), cause)


class Splats(Case):
    def save(self):
        names = "x y z f_dc_0 f_dc_1 f_dc_2 f_rest_0 opacity scale_0 scale_1 scale_2 rot_0".split()
        header = "".join(f"property float {name}\n" for name in names)
        rows = [[0, 0, 0, 1, 0, -9, 7, 0, *np.log([0.2, 0.001, 0.05]), 1],
                [1, 0, 0, 9, 9, 9, 7, np.inf, *np.log([0.3] * 3), 1]]
        return self.write("a.ply", f"ply\nformat binary_little_endian 1.0\nelement vertex 2\n"
                          f"{header}end_header\n".encode() + np.array(rows, "<f4").tobytes())

    def test_colour_opacity_and_size(self):
        found = self.cloud(self.save())
        assert_allclose(found["Cd"], [[*linear([0.5 + 0.5 / np.pi**0.5, 0.5, 0]), 0.5], [1] * 4],
                        1e-5)
        assert_allclose(found["pscale"], 12**0.5 * np.array([0.1, 0.3]), 1e-5)
        assert_array_equal(found["f_rest_0"], 7)

    def test_they_are_drawn_at_their_own_size(self):
        camera = "camera={position: [1, 0, 5], target: [1, 0, 0], fov: 10}"
        self.points(loading(self.save()), "-o", "plain.png", "--set", camera, "--size", "32x32")
        self.points(loading("a.ply") | {"draw": [{"sprites": {"size": 1, "blend": "alpha"}}]},
                    "-o", "told.png", "--set", camera, "--size", "32x32")
        self.assertEqual(*((self.folder / f"{n}.png").read_bytes() for n in ("plain", "told")))


class Surveys(Case):
    ROWS = [[500000.12, 4649776.22, 10], [500000.13, 4649776.01, 10], [500001, 4649777, 11]]

    def files(self):
        text = "".join(f"{x} {y} {z}\n" for x, y, z in self.ROWS)
        header = "element vertex 3\n" + "".join(f"property double {axis}\n" for axis in "xyz")
        yield self.write("a.csv", "x y z\n" + text)
        yield self.write("comma.csv", "x;y;z\n" + text.replace(".", ",").replace(" ", ";"))
        yield self.write("a.xyz", text)
        yield self.write("a.obj", "".join("v " + row for row in text.splitlines(True)) + "f 1 2 3")
        yield self.write("a.ply", f"ply\nformat ascii 1.0\n{header}end_header\n{text}")
        yield self.write("b.ply", f"ply\nformat binary_big_endian 1.0\n{header}end_header\n"
                         .encode() + struct.pack(">9d", *np.ravel(self.ROWS)))

    def test_the_proposed_origin_keeps_the_detail(self):
        origin = [500001, 4649777, 10]
        for name in self.files():
            with self.subTest(name):
                self.refused(loading(name), "32-bit floats", f"origin: {origin}")
                assert_allclose(self.cloud({"file": name, "origin": origin})["P"],
                                np.subtract(self.ROWS, origin), atol=1e-7)

        self.refused(emitting("a.obj"), f"origin: {origin}")
        self.assert_vertices({"file": "a.obj", "origin": origin}, np.subtract(self.ROWS, origin))

    def test_rays_that_met_nothing_hide_no_survey(self):
        self.write("a.xyz", "".join(f"{x} {y} {z}\n0 0 0\n" for x, y, z in self.ROWS))
        self.refused(loading("a.xyz"), "origin: [500001, 4649777, 10]")

    def test_degrees_of_a_street_are_refused_too(self):
        self.refused(loading(self.write("a.csv", "x,y\n139.691706,35.689487\n139.691709,35.68951")),
                     "origin: [139.69171, 35.68950, 0.00000]")

    def test_what_floats_hold_well_enough_loads(self):
        self.points({"emit": [{"box": {"count": 99, "position": [5e5, 4e6, 0]}}]}, "-o", "own.csv")
        self.cloud("own.csv")
        self.cloud(self.write("a.csv", "x,y\n-1234567.891,5\n7654321.123,1e-9"))
        self.cloud(self.write("a.csv", "x,y\n1000.123456789,5\n1001.987654321,6"))


class Tools(Case):
    def test_points(self):
        normals = [[0.6, 0, 0.8], [0, 1, 0]]
        for tool, (*_, scale) in TOOLS.items():
            rows = np.hstack([in_tool(tool, POSITIONS), in_tool(tool, POSITIONS[::-1]),
                              in_tool(tool, normals) / scale])
            np.savetxt(self.folder / "a.csv", rows, header="x y z vx vy vz nx ny nz")
            found = self.cloud({"file": "a.csv", "tool": tool})
            for name, expected in (("P", POSITIONS), ("vel", POSITIONS[::-1]), ("N", normals)):
                assert_allclose(found[name], expected, 1e-6, err_msg=tool)

    def test_a_mesh_keeps_its_outside_and_its_colours(self):
        corners = np.array([[0, 0, 2], [1, 0, 2], [0, 1, 2]])
        for tool, (right, up, forward, _) in TOOLS.items():
            is_left_handed = np.dot(np.cross(right, up), forward) > 0
            text = "".join(f"v {x} {y} {z} {int(i == 1)} 0 0\n"
                           for i, (x, y, z) in enumerate(in_tool(tool, corners)))
            self.write("a.obj", text + ("f 1 3 2" if is_left_handed else "f 1 2 3"))
            found = self.surface({"file": "a.obj", "tool": tool})
            assert_allclose(found["P.z"], 2, 1e-6)
            assert_allclose(found["vel.z"], 1, 1e-6)
            assert_allclose(found["Cd.r"], found["P.x"], atol=1e-5)

    def sample_field(self, file):
        code = "void main() { vel = sampleField(wind, P).xyz; }"
        kernel = {"uniforms": {"wind": file}, "code": code}
        box = {"count": 50, "position": [1, 2, 3], "size": [1, 1, 1]}
        return self.points({"emit": [{"box": box}], "init": [{"kernel": kernel}]})

    def test_a_swirl_turns_as_it_did_in_its_tool(self):
        def swirl(at):
            return np.cross([1, 2, -1], at) + [0, 1, 0]

        low, high = np.array([-2, -1, 0]), np.array([4, 7, 9])
        for tool in ("unreal", "unity"):
            ends = np.sort(in_tool(tool, [low, high]), axis=0)
            z, y, x = np.meshgrid(*((np.arange(n) + 0.5) / n for n in (6, 5, 4)), indexing="ij")
            cells = ends[0] + np.stack([x, y, z], -1).reshape(-1, 3) * (ends[1] - ends[0])
            vectors = in_tool(tool, swirl(cells @ np.linalg.inv(in_tool(tool, np.eye(3)))))

            if tool == "unreal":
                numbers = [4, 5, 6, *ends.ravel(), *vectors.ravel()]
                file = self.write("a.fga", ",".join(map(str, numbers)))
            else:
                self.write("a.vf", struct.pack("<4s3H360f", b"VF_V", 4, 5, 6, *vectors.ravel()))
                file = {"file": "a.vf", "bounds": [low.tolist(), high.tolist()]}
            found = self.sample_field(file)
            assert_allclose(found["vel"], swirl(found["P"]), atol=1e-4, err_msg=tool)

    def test_tool_none_leaves_a_field_as_stored(self):
        self.write("a.fga", "1,1,1, 0,0,0, 9,9,9, 1,2,3")
        assert_allclose(self.sample_field({"file": "a.fga", "tool": "none"})["vel"][0], [1, 2, 3])

    def test_a_distance_field_is_mirrored_too(self):
        # In Unity, the solid is where z is above 1. So here it is where z is below -1.
        self.write("a.vf", struct.pack("<4s3H4f", b"VF_F", 1, 1, 4, 4, 2, 0, -2))
        field = {"file": "a.vf", "bounds": [[-4, -4, -4], [4, 4, 4]], "response": "stick"}
        found = self.points({"emit": [{"point": {"count": 1, "velocity": [0, 0, -2]}}],
                             "update": [{"collide_field": field}]}, "--steps", "60")
        assert_allclose(found["P.z"], -1, atol=0.02)

    def test_options_that_mean_nothing_are_refused(self):
        self.write("a.csv", "x,y\n1,2")
        self.refused(loading({"file": "a.csv", "tool": "unrael"}), 'did you mean "unreal"')
        self.refused(loading({"file": "a.csv", "origin": 5}), "a list of x, y and z")
        self.refused(loading({"file": "a.csv", "wrap": "repeat"}), "wrap")


unittest.main()
