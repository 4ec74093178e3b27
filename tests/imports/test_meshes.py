"""OBJ, STL, PLY and FBX, as programs write them and people edit them."""

import struct
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from harness import Case, emitting, linear

OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 5 0 0\nv 6 0 0\nv 5 0.5 0\nf 4 5 6\n"
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [5, 0, 0], [6, 0, 0], [5, 0.5, 0]]
FACETS = [CORNERS[:3], CORNERS[3:]]


class Obj(Case):
    def test_spellings_give_one_mesh(self):
        for text in (
            OBJ,
            OBJ.strip(),
            OBJ.replace("\n", "\n \t"),
            OBJ.replace("\n", " # a note\n"),
            OBJ.replace("\n", "#1 2\r\n\r\n"),
            OBJ.replace("\n", "\r"),
            OBJ.replace(" ", "\t  "),
            OBJ.replace("0.5", ".5").replace("v 6", "v +6."),
            OBJ.replace("0.5", "5E-1"),
            OBJ.replace("0.5", "0,5"),
            OBJ.replace("4 5 6", "4 \\\r\n5\\\n 6"),
            OBJ.replace("4 5 6", "4/7 5/8 6/9"),
            OBJ.replace("4 5 6", "4//1 5//1 6//1"),
            OBJ.replace("4 5 6", "4/0/ 5/0/ 6/0/"),
            OBJ.replace("4 5 6\n", "4// 5// 6//"),
            OBJ.replace("v 1 0 0", "v 1 0 0 2"),
            OBJ.replace("v 1 0 0", "v 1 0 0 -0.000001 0.5 0.5"),
            OBJ.replace("v 5 0 0", "\ufeffv 5 0 0") + "v nan nan nan\n\x1a",
            "f 1 2 3\n" + OBJ.replace("f -3 -2 -1\n", ""),
            "# C:\\art\\\no thing\\\n// note\ng a b\ns off\n" + OBJ + "\0\0",
            b"# caf\xe9\n" + OBJ.encode(),
            OBJ.encode("utf-16"),
        ):
            with self.subTest(text):
                assert_array_equal(self.vertices(self.write("a.obj", text)), CORNERS)
                self.assertEqual(self.said, "")

    def test_mistakes_are_refused_at_their_place(self):
        for text, place, cause in (
            (OBJ.replace("4 5 6", "4 5 7"), "8:7", "no such vertex"),
            (OBJ.replace("4 5 6", "0 1 2"), "8:3", "no such vertex"),
            (OBJ.replace("-3", "-4"), "4:3", "no such vertex"),
            (OBJ.replace("4 5 6", "4 5 6.5"), "8:7", "expected a corner"),
            (OBJ.replace("v 1 0 0", "v 1 0"), "2:1", "needs x, y and z"),
            (OBJ.replace("v 1 0 0", "v 1 O 0"), "2:5", "no number"),
            (OBJ.replace("v 1 0 0", "v1 0 0"), "2:1", "plain space"),
            (OBJ.replace("v 1 0 0", "\u00a0v 1 0 0"), "2:1", "plain space"),
            (OBJ.replace("v 5 0 0", "\0v 5 0 0"), "5:1", "zero byte"),
            (OBJ[:-3], "8:6", "cut off"),
        ):
            with self.subTest(text):
                self.refused(emitting(self.write("a.obj", text)), f"a.obj:{place}", cause)

    def test_a_texture_coordinate_that_is_not_there_is_a_warning(self):
        text = "vt 0 0\n" + OBJ.replace("4 5 6", "4/1 5/2 6/1")
        assert_array_equal(self.vertices(self.write("a.obj", text)), CORNERS)
        self.assertIn("no such texture coordinate", self.said)

    def test_materials_colour_their_faces(self):
        self.write("my paint.mtl", "newmtl red #1\n Kd .5 0 0 # dark\nnewmtl gray\nKd 0.25")
        for library in ("my paint.mtl", "C:\\Users\\a\\my paint.mtl", "/home/a/my paint.mtl"):
            text = OBJ.replace("f -3", "usemtl gray #2\nf -3").replace("f 4", "usemtl red #1\nf 4")
            found = self.surface(self.write("a.obj", f"mtllib {library}\n{text}"))
            is_far = found["P.x"][:, None] > 2
            assert_allclose(found["Cd"], np.where(is_far, [0.5, 0, 0, 1], [0.25, 0.25, 0.25, 1]),
                            1e-6)
            self.assertEqual(self.said, "")

    def test_a_missing_material_is_white(self):
        found = self.surface(self.write("a.obj", "mtllib lost.mtl\nusemtl a\n" + OBJ))
        assert_allclose(found["Cd"], 1, 1e-6)
        self.assertIn("lost.mtl", self.said)

        self.write("lost.mtl", "newmtl b\nKd 1 0 0")
        assert_allclose(self.surface("a.obj")["Cd"], 1, 1e-6)
        self.assertIn('material "a"', self.said)

    def test_vertex_colours_have_either_scale(self):
        for color in ("1 0.2 0", "255 51 0"):
            text = "".join(f"v {x} {y} {z} {color}\n" for x, y, z in CORNERS[:3]) + "f 1 2 3"
            assert_allclose(self.surface(self.write("a.obj", text))["Cd"][0],
                            [1, linear(0.2), 0, 1], 1e-5)

    def test_concave_faces_are_covered_exactly(self):
        comb = [(0, 0), (2, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1),
                (1, 1), (1, 3), (0, 3)]
        for start in range(len(comb)):
            for way in (1, -1):
                polygon = (comb[start:] + comb[:start])[::way]
                text = "".join(f"v {x} 7 {y}\n" for x, y in polygon)
                text += "f " + " ".join(str(i + 1) for i in range(len(comb)))
                found = self.surface(self.write("a.obj", text), 2000)
                x, y = found["P.x"], found["P.z"]
                self.assertFalse(((y > 1.001) & (x % 2 > 1.001) & (x % 2 < 1.999)).any())
                assert_allclose((y > 1).mean(), 6 / 11, atol=0.04)
                assert_allclose(found["vel.y"], -way, 1e-5)

    def test_a_dart_is_split_at_its_inward_corner(self):
        found = self.surface(self.write("a.obj", "v -2 0 0\nv 0 1 0\nv 2 0 0\nv 0 2 0\nf 1 2 3 4"))
        self.assertTrue((found["P.y"] >= 1 - abs(found["P.x"]) / 2 - 1e-5).all())


def text_stl(facets, name="part"):
    body = "".join(
        " facet normal 0 0 1\n  outer loop\n"
        + "".join(f"   vertex {x} {y} {z}\n" for x, y, z in facet)
        + "  endloop\n endfacet\n" for facet in facets)
    return f"solid {name}\n{body}endsolid {name}\n"


def binary_stl(title=b"solid", count=2, attribute=0):
    facets = (struct.pack("<12fH", 0, 0, 1, *np.ravel(facet), attribute) for facet in FACETS)
    return title.ljust(80) + struct.pack("<I", count) + b"".join(facets)


class Stl(Case):
    def test_spellings_give_one_mesh(self):
        plain = text_stl(FACETS)
        for content in (
            plain,
            plain.strip(),
            plain.upper().replace("\n", "\r\n"),
            plain.replace("\n", " "),
            plain.replace("0 0 1", "-1.#IND nan 0"),
            plain.replace("endsolid part", "end solid"),
            text_stl(FACETS, "a facet of my vertex"),
            "# a note\n" + plain.replace("solid part\n f", "solidpart\ncolor 1 0 0\n f") + "bye\n",
            text_stl([], "") + text_stl(FACETS[:1]) + text_stl([]) + text_stl(FACETS[1:]),
            plain.encode("utf-8-sig"),
            plain.encode("utf-16"),
            binary_stl(),
            binary_stl(b"B\0"),
            binary_stl(count=0),
            binary_stl() + bytes(200),
        ):
            with self.subTest(content):
                assert_array_equal(self.vertices(self.write("a.stl", content)), CORNERS)

    def test_mistakes_are_refused(self):
        for content, cause in (
            (text_stl([]), "no faces"),
            (text_stl([CORNERS[:2]]), 'a.stl:6:3: expected vertex, not "endloop"'),
            (text_stl(FACETS).replace("0.5", "O.5"), "expected a number"),
            (text_stl(FACETS).replace(" facet n", " facte n"), 'expected facet, not "outer"'),
            (binary_stl(count=3), "cut off"),
            (binary_stl(count=1), "counts 1 facets, but the file has room for 2"),
        ):
            with self.subTest(content):
                self.refused(emitting(self.write("a.stl", content)), cause)

    def test_both_kinds_of_colour(self):
        for title, attribute, color in (
            (b"", 0x8000 | 31 << 10, [1, 0, 0]),
            (b"COLOR=\0\xff\0\xff", 31 << 10, [0, 0, 1]),
            (b"COLOR=\0\xff\0\xff", 0x8000, [0, 1, 0]),
        ):
            found = self.surface(self.write("a.stl", binary_stl(title, attribute=attribute)))
            assert_allclose(found["Cd"][0, :3], color, 1e-6)


VERTEX = "element vertex 6\nproperty float x\nproperty float y\nproperty float z\n"
FACE = "element face 2\nproperty list uchar int vertex_indices\n"
ROWS = "".join(f"{x} {y} {z}\n" for x, y, z in CORNERS)
FACES = "3 0 1 2\n3 3 4 5\n"


def ply(header, body, encoding="ascii"):
    body = body.encode() if isinstance(body, str) else body
    return f"ply\nformat {encoding} 1.0\n{header}end_header\n".encode() + body


class Ply(Case):
    def test_spellings_give_one_mesh(self):
        strips = "element tristrips 1\nproperty list int int vertex_indices\n"
        big = struct.pack(">B3iB3i18f", 3, 0, 1, 2, 3, 3, 4, 5, *np.ravel(CORNERS))
        for content in (
            ply(VERTEX + FACE, ROWS + FACES.strip()),
            ply(FACE + VERTEX, FACES + ROWS),
            ply(VERTEX.replace(" y", " y { up }").replace(" x", " x # east") + FACE, ROWS + FACES),
            ply("Exported in 2021\n" + VERTEX + FACE, ROWS + FACES),
            ply("3D scan, version 2.1\n" + VERTEX + "# a note\n\n" + FACE, ROWS + FACES),
            ply(VERTEX + "element light 1\nproperty int on\n" + FACE, ROWS + "1\n" + FACES),
            ply(VERTEX + FACE.replace("indices", "index") + "property int flags\n",
                ROWS + FACES.replace("\n", " 9\n")),
            ply(VERTEX + "property float nx\nproperty float ny\nproperty float nz\n" + FACE,
                ROWS.replace("\n", " nan nan nan\n") + FACES),
            ply(VERTEX + strips, ROWS + "7 0 1 2 -1 3 4 5"),
            ply(FACE + VERTEX, big, "binary_big_endian"),
        ):
            with self.subTest(content):
                assert_array_equal(self.vertices(self.write("a.ply", content)), CORNERS)
                self.assertEqual(self.said, "")

    def test_binary_data_may_start_with_any_byte(self):
        for first in b"\n\r \t\0":
            x = struct.unpack("<f", struct.pack("<I", 0x3F800000 | first))[0]
            corners = [[x, 0, 0], [0, 2, 0]] + CORNERS[2:]
            body = struct.pack("<18fB3iB3i", *np.ravel(corners), 3, 0, 1, 2, 3, 3, 4, 5)
            self.write("a.ply", ply(VERTEX + FACE, body, "binary_little_endian"))
            assert_array_equal(np.float32(self.vertices("a.ply")), np.float32(corners))

    def test_a_strip_keeps_its_winding(self):
        header = VERTEX + "element tristrips 1\nproperty list int int vertex_indices\n"
        rows = "".join(f"{i // 2} {1 - i % 2} 0\n" for i in range(6))
        found = self.surface(self.write("a.ply", ply(header, rows + "6 0 1 2 3 4 5")))
        assert_allclose(found["vel.z"], 1, 1e-6)
        self.assertGreater(found["P.x"].max(), 1.9)

    def test_faces_may_have_colours(self):
        for kind, color in (("uchar ", "255 51 0"), ("ushort diffuse_", "65535 13107 0"),
                            ("float ", "255 51 0"), ("float ", "1 0.2 0")):
            header = "".join(f"property {kind}{name}\n" for name in ("red", "green", "blue"))
            self.write("a.ply", ply(VERTEX + FACE + header,
                                    ROWS + FACES.replace("\n", f" {color}\n")))
            assert_allclose(self.surface("a.ply")["Cd"][0], [1, linear(0.2), 0, 1], 1e-5)

    def test_mistakes_are_refused(self):
        for content, cause in (
            (ply(VERTEX + FACE, ROWS + FACES.replace("5", "6")), "vertex that the file lacks"),
            (ply(VERTEX.replace("property float z", "proprety float z") + FACE, ROWS), "proprety"),
            (ply(VERTEX + "some faces follow now\n", ROWS + FACES), "no keyword of PLY"),
            (ply(VERTEX + FACE, ROWS.replace("6", "inf") + FACES), "not finite"),
        ):
            with self.subTest(content):
                self.refused(emitting(self.write("a.ply", content)), cause)


def fbx(settings="", placement=""):
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension:  {{
    FBXVersion: 7400
}}
GlobalSettings:  {{
    Properties70:  {{
{settings}    }}
}}
Objects:  {{
    Geometry: 1, "Geometry::", "Mesh" {{
        Vertices: *9 {{
            a: 0,0,0,100,0,0,0,200,0
        }}
        PolygonVertexIndex: *3 {{
            a: 0,1,-3
        }}
    }}
    Model: 2, "Model::a", "Mesh" {{
        Version: 232
        Properties70:  {{
{placement}        }}
    }}
}}
Connections:  {{
    C: "OO",2,0
    C: "OO",1,2
}}
"""


class Fbx(Case):
    def test_centimetres_become_metres(self):
        moved = 'P: "Lcl Translation", "Lcl Translation", "", "A",0,0,300\n'
        self.write("a.fbx", fbx(placement=moved))
        self.assert_vertices("a.fbx", [[0, 0, 3], [1, 0, 3], [0, 2, 3]])

    def test_the_files_own_axes_and_unit_count(self):
        settings = "".join(f'P: "{key}", "int", "Integer", "",{value}\n' for key, value in
                           (("UpAxis", 2), ("FrontAxis", 1), ("FrontAxisSign", -1)))
        settings += 'P: "UnitScaleFactor", "double", "Number", "",10\n'
        self.write("a.fbx", fbx(settings))
        self.assert_vertices("a.fbx", [[0, 0, 0], [10, 0, 0], [0, 0, -20]])

    def test_a_mirrored_model_faces_the_same_way(self):
        self.write("a.fbx", fbx(placement='P: "Lcl Scaling", "Lcl Scaling", "", "A",-1,1,1\n'))
        found = self.surface("a.fbx")
        self.assertLessEqual(found["P.x"].max(), 0)
        assert_allclose(found["vel.z"], 1, 1e-6)

    def test_what_is_no_fbx_is_refused(self):
        self.refused(emitting(self.write("a.fbx", OBJ)), "not an FBX file")
        self.refused(emitting(self.write("a.fbx", fbx()[:250])), "a.fbx", "FBX")


unittest.main()
