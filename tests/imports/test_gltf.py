"""glTF files give the mesh that the specification describes."""

import base64
import copy
import json
import struct
import unittest

import numpy as np
from numpy.testing import assert_allclose

from harness import Case, emitting

TRIANGLE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
WIDTHS = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]  # about z


class Gltf(Case):
    """Builds a document whose one node shows a triangle, for each test to change."""

    def setUp(self):
        super().setUp()
        self.data = b""
        self.root = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.attributes = {"POSITION": self.accessor(TRIANGLE)}
        self.primitive = {"attributes": self.attributes}
        self.node = {"mesh": 0}
        self.root |= {"meshes": [{"primitives": [self.primitive]}], "nodes": [self.node],
                      "scenes": [{"nodes": [0]}]}

    def view(self, data, **keys):
        self.data += bytes(-len(self.data) % 4)
        self.root["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **keys})
        self.data += data
        return len(self.root["bufferViews"]) - 1

    def accessor(self, values, kind="f4", **keys):
        """Rows of vectors are padded to four bytes, as the specification asks."""
        rows = np.array(values, "<" + kind).reshape(len(values), -1)
        size = rows[0].nbytes
        stride = size if rows.shape[1] == 1 else size + -size % 4
        view = self.view(b"".join(row.tobytes().ljust(stride, b"\x55") for row in rows),
                         **({"byteStride": stride} if stride != size else {}))
        self.root["accessors"].append({"bufferView": view, "componentType": TYPES[kind],
                                       "count": len(rows), "type": WIDTHS[rows.shape[1]], **keys})
        return len(self.root["accessors"]) - 1

    def save(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        buffers = [{"uri": uri, "byteLength": len(self.data)}]
        return self.write("a.gltf", json.dumps(self.root | {"buffers": buffers}))

    def test_containers(self):
        self.write("my data.bin", self.data)
        self.assert_vertices(self.save("my%20data.bin"), TRIANGLE)

        text = json.dumps(self.root | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * ((1 - len(text)) % 4)
        for counted, uncounted in ((b"   ", b""), (b"\0\0\0", b""), (b"", b""), (b"", b"\0\0\0")):
            chunks = struct.pack("<I4s", len(text + counted), b"JSON") + text + counted + uncounted
            chunks += struct.pack("<I4s", len(self.data) + 1, b"BIN") + self.data + b"\0"
            self.write("a.glb", struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
            self.assert_vertices("a.glb", TRIANGLE)

    def test_colours_of_each_type_multiply_the_materials(self):
        self.root["materials"] = [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 1]}}]
        self.primitive["material"] = 0
        for kind, one in (("f4", 1), ("u1", 255), ("u2", 65535)):
            for color in ([1, 0.2, 0], [1, 0.2, 0, 0.4]):
                self.attributes["COLOR_0"] = self.accessor(
                    np.round([np.multiply(color, one)] * 3, 6), kind, normalized=one > 1)
                assert_allclose(self.surface(self.save())["Cd"][0],
                                [0.5, 0.2, 0, (color + [1])[3]], 1e-5)

    def test_quantised_positions_and_normals(self):
        self.root["extensionsRequired"] = ["KHR_mesh_quantization"]
        for kind, one in (("i1", -128), ("i1", 127), ("u1", 255), ("i2", -32767), ("u2", 65535)):
            self.attributes["POSITION"] = self.accessor(TRIANGLE * one, kind, normalized=True)
            self.assert_vertices(self.save(), TRIANGLE * np.sign(one))
            self.attributes["POSITION"] = self.accessor(TRIANGLE * one, kind)
            self.assert_vertices(self.save(), TRIANGLE * one)

        self.attributes["NORMAL"] = self.accessor([[-75, 0, 100]] * 3, "i1", normalized=True)
        assert_allclose(self.surface(self.save())["vel"][0], [-0.6, 0, 0.8], 1e-5)

    def test_texture_coordinates_run_down_and_may_be_transformed(self):
        self.tool("convert", "-size", "1x1", "xc:red", "xc:blue", "-append", "paint.png")
        self.attributes["TEXCOORD_0"] = self.accessor([[0.5, 0.25]] * 3)
        assert_allclose(self.surface(self.save(), texture="paint.png")["Cd"][0], [1, 0, 0, 1])

        transform = {"KHR_texture_transform": {"scale": [0.01, 0.01], "offset": [0, 0.5]}}
        texture = {"index": 0, "texCoord": 1, "extensions": transform}
        self.root["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": texture}}]
        self.primitive["material"] = 0
        self.attributes["TEXCOORD_1"] = self.accessor([[50, 25]] * 3, "u1")
        assert_allclose(self.surface(self.save(), texture="paint.png")["Cd"][0], [0, 0, 1, 1],
                        atol=1e-5)

    def test_nodes_compose(self):
        self.node |= {"translation": [1, 0, 0], "rotation": QUARTER_TURN, "scale": [2, 3, 1]}
        matrix = [0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 5, 0, 1]
        self.root["nodes"] += [{"matrix": matrix, "children": [0]}, {"mesh": 0}]
        self.root |= {"scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [1, 0]}]}
        self.assert_vertices(self.save(), [[0, 5, 1], [0, 7, 1], [0, 5, -2]])

    def test_mirrors_and_stretches_keep_normals_outward(self):
        for scale, normal in (([-1, 1, 1], 1), ([1, 1, -1], -1), ([-1, -1, 1], 1)):
            self.node["scale"] = scale
            assert_allclose(self.surface(self.save())["vel.z"], normal, 1e-6)

        self.attributes["NORMAL"] = self.accessor([[0.6, 0, 0.8]] * 3)
        self.node["scale"] = [-0.75, 1, 1]
        assert_allclose(self.surface(self.save())["vel"][0], [-0.5**0.5, 0, 0.5**0.5], 1e-5)

    def test_a_skin_follows_its_joints_and_not_its_node(self):
        self.node |= {"skin": 0, "translation": [100, 0, 0]}
        self.root["nodes"] += [{"translation": [0, 0, 2], "children": [2]},
                               {"translation": [1, 0, 0], "rotation": QUARTER_TURN}]
        unbind = np.eye(4)
        unbind[3, 0] = -1
        self.root["skins"] = [{"joints": [1, 2], "inverseBindMatrices": self.accessor(
            [np.eye(4).ravel(), unbind.ravel()])}]
        self.attributes["JOINTS_0"] = self.accessor([[0, 1, 9, 9]] * 3, "u1")
        self.attributes["WEIGHTS_0"] = self.accessor(
            [[255, 0, 0, 0], [0, 255, 0, 0], [51, 204, 0, 0]], "u1", normalized=True)
        self.assert_vertices(self.save(), [[0, 0, 2], [1, 0, 2], [0, -0.6, 2]])

    def test_instances(self):
        self.root["extensionsRequired"] = ["EXT_mesh_gpu_instancing"]
        self.node["translation"] = [0, 0, 7]
        self.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {
            "TRANSLATION": self.accessor([[0, 0, 0], [5, 0, 0]]),
            "ROTATION": self.accessor([[0, 0, 0, 32767], [0, 0, 23170, 23170]], "i2",
                                      normalized=True),
            "SCALE": self.accessor([[1, 1, 1], [2, 2, 2]])}}}
        self.assert_vertices(self.save(), [[0, 0, 7], [1, 0, 7], [0, 1, 7],
                                           [5, 0, 7], [5, 2, 7], [3, 0, 7]])

    def test_sparse_morph_targets_have_their_default_weights(self):
        sparse = {"count": 1, "indices": {"bufferView": self.view(b"\2"), "componentType": 5121},
                  "values": {"bufferView": self.view(struct.pack("<3f", 0, 0, 4))}}
        self.root["accessors"].append(
            {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse})
        self.primitive["targets"] = [{"POSITION": 1}]
        self.root["meshes"][0]["weights"] = [0.5]
        self.assert_vertices(self.save(), [[0, 0, 0], [1, 0, 0], [0, 1, 2]])
        self.node["weights"] = [0.25]
        self.assert_vertices(self.save(), [[0, 0, 0], [1, 0, 0], [0, 1, 1]])

    def test_lists_strips_and_fans_cover_a_square(self):
        self.attributes["POSITION"] = self.accessor([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
        for mode, indices, kind in ((4, [0, 1, 2, 0, 2, 3], "u1"), (5, [0, 1, 3, 2], "u2"),
                                    (6, [0, 1, 2, 3], "u4")):
            self.primitive |= {"mode": mode, "indices": self.accessor(indices, kind)}
            found = self.surface(self.save(), 2000)
            assert_allclose(found["vel.z"], 1, 1e-6)
            assert_allclose(found["P"].mean(axis=0), [0.5, 0.5, 0], atol=0.03)

    def test_draco(self):
        corners = [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 3]]
        self.write("a.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in corners)
                   + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
        self.tool("draco_encoder", "-i", "a.obj", "-o", "a.drc", "-qp", "20")
        packed = (self.folder / "a.drc").read_bytes()
        self.root["accessors"] = [{"componentType": 5126, "count": 4, "type": "VEC3"},
                                  {"componentType": 5123, "count": 12, "type": "SCALAR"}]
        self.root["extensionsRequired"] = ["KHR_draco_mesh_compression"]
        extension = {"bufferView": self.view(packed), "attributes": {"POSITION": 0}}
        self.primitive |= {"indices": 1, "extensions": {"KHR_draco_mesh_compression": extension}}

        self.assert_vertices(self.save(), corners, 1e-3)
        found = self.surface("a.gltf")
        self.assertTrue((((found["P"] - 0.25) * found["vel"]).sum(axis=1) > 0).all())

        extension["bufferView"] = self.view(packed[:40])
        self.refused(emitting(self.save()), "Draco cannot decode")

    def test_a_distant_node_keeps_its_detail_by_an_origin(self):
        self.node |= {"translation": [4000000.3, 0, 0], "scale": [0.1] * 3}
        self.refused(emitting(self.save()), "origin: [4000000.3, 0.0, 0.0]")
        self.assert_vertices({"file": "a.gltf", "origin": [4000000.3, 0, 0]}, TRIANGLE / 10)

    def test_faults_are_named(self):
        whole = copy.deepcopy(self.root)
        for path, value, cause in (
            (["extensionsRequired"], ["EXT_meshopt_compression"], "EXT_meshopt_compression"),
            (["accessors", 0, "count"], 4, "does not fit its buffer view"),
            (["accessors", 0, "type"], "VEC2", 'wrong "type"'),
            (["bufferViews", 0, "byteOffset"], 4, "a buffer is cut off"),
            (["nodes", 0, "mesh"], 1, '"meshes" has no item 1'),
            (["nodes", 0, "scale"], [1, 2], '"scale" must be a list of 3'),
            (["nodes", 0, "translation"], "0 1 0", '"translation" must be a list'),
        ):
            holder = self.root = copy.deepcopy(whole)
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = value
            with self.subTest(path):
                self.refused(emitting(self.save()), "a.gltf", cause)

    def test_an_index_past_the_vertices_is_refused(self):
        self.primitive["indices"] = self.accessor([0, 1, 3], "u1")
        self.refused(emitting(self.save()), "an index is 3")


unittest.main()
