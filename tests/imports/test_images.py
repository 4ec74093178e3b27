"""JPEG, HDR and EXR, as ImageMagick and ffmpeg write them, serve wherever an image is taken."""

import struct
import unittest

import numpy as np
from numpy.testing import assert_allclose

from harness import Case, linear

# Six blocks, in rows from the top.
BLOCKS = np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255]], [[128] * 3, [255] * 3, [0, 0, 0]]])
BLOCK = 16


def exif(orientation):
    body = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
    return b"\xff\xe1" + struct.pack(">H", len(body) + 2) + body


def sampling(file, columns=3, rows=2):
    at = f"(vec2(id % {columns}u, {rows - 1}u - id / {columns}u) + 0.5) / vec2({columns}, {rows})"
    kernel = {"uniforms": {"map": file}, "code": f"void main() {{ Cd = texture(map, {at}); }}"}
    return {"emit": [{"point": {"count": columns * rows}}], "init": [{"kernel": kernel}]}


class Images(Case):
    def blocks(self, file, columns=3, rows=2):
        return self.points(sampling(file, columns, rows))["Cd"].reshape(rows, columns, 4)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def convert(self, name, *options):
        pixels = BLOCKS.repeat(BLOCK, 0).repeat(BLOCK, 1).astype("u1")
        self.write("a.ppm", b"P6 48 32 255\n" + pixels.tobytes())
        self.tool("convert", "a.ppm", *options, name)
        return name

    def exr(self, values, *options):
        planes = {1: ("grayf32le", [0]), 3: ("gbrpf32le", [1, 2, 0]),
                  4: ("gbrapf32le", [1, 2, 0, 3])}
        pixel_format, order = planes[values.shape[2]]
        pixels = values.repeat(BLOCK, 0).repeat(BLOCK, 1).astype("<f4")
        self.write("a.raw", pixels.transpose(2, 0, 1)[order].tobytes())
        self.tool("ffmpeg", "-y", "-f", "rawvideo", "-pix_fmt", pixel_format, "-s", "48x32",
                  "-i", "a.raw", *options, "a.exr")
        return "a.exr"

    def hdr(self):
        """The blocks, with 255 as 4, in runs."""
        text = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 48\n"
        for row in BLOCKS.repeat(BLOCK, 0):
            samples = [*row.T.ravel(), 130, 130, 130]
            text += b"\2\2\0\x30" + b"".join(bytes([128 + BLOCK, each]) for each in samples)
        return self.write("a.hdr", text)

    def test_kinds_of_jpeg(self):
        for options in ([], ["-interlace", "Plane"], ["-sampling-factor", "2x2"],
                        ["-colorspace", "CMYK"]):
            with self.subTest(options):
                found = self.blocks(self.convert("a.JPG", *options))
                assert_allclose(found[..., :3], BLOCKS / 255, atol=0.02)
                assert_allclose(found[..., 3], 1)
        assert_allclose(self.blocks(self.convert("a.jpeg", "-type", "Grayscale"))[1, 0],
                        [0.5, 0.5, 0.5, 1], atol=0.02)

    def test_a_photograph_is_turned_upright(self):
        plain = self.read(self.convert("a.jpg"))
        across = BLOCKS.transpose(1, 0, 2)
        upright = [BLOCKS, BLOCKS[:, ::-1], BLOCKS[::-1, ::-1], BLOCKS[::-1],
                   across, np.rot90(BLOCKS, -1), across[::-1, ::-1], np.rot90(BLOCKS)]
        for number, expected in enumerate(upright, 1):
            self.write("b.jpg", plain[:2] + exif(number) + plain[2:])
            found = self.blocks("b.jpg", *expected.shape[1::-1])
            assert_allclose(found[..., :3], expected / 255, atol=0.02, err_msg=str(number))

    def test_an_image_may_have_another_kinds_extension(self):
        self.write("b.png", self.read(self.convert("a.jpg")))
        assert_allclose(self.blocks("b.png")[..., :3], BLOCKS / 255, atol=0.02)

    def test_hdr(self):
        assert_allclose(self.blocks(self.hdr())[..., :3], BLOCKS / 64)

    def test_exr_keeps_floats(self):
        values = np.dstack([BLOCKS / 64 - 1, np.full((2, 3), 0.5)])
        for options in (["-compression", "zip16"], ["-compression", "rle", "-format", "half"]):
            assert_allclose(self.blocks(self.exr(values, *options)), values)
        assert_allclose(self.blocks(self.exr(values[..., :1] + 0.123456789))[..., 2],
                        values[..., 0] + 0.123456789, 1e-6)

    def test_what_is_not_finite_is_mended_with_a_warning(self):
        values = np.ones((2, 3, 3))
        values[0, 0] = [np.inf, np.nan, 2]
        assert_allclose(self.blocks(self.exr(values))[0, 0], [65504, 0, 2, 1])
        self.assertIn("512 values are not finite", self.said)

    def test_an_emitter_gets_linear_straight_colour_from_each(self):
        gray = np.dstack([np.full((2, 3, 3), 0.75), np.full((2, 3), 0.5)])
        for file, expected in ((self.exr(gray), 1.5), (self.hdr(), 2),
                               (self.convert("a.jpg"), linear(128 / 255))):
            found = self.points({"emit": [{"image": {"file": file, "count": 400, "size": 3}}]})
            in_gray = (abs(found["P.x"] + 1) < 0.3) & (abs(found["P.y"] + 0.5) < 0.3)
            self.assertTrue(in_gray.any())
            assert_allclose(found["Cd"][in_gray, :3], expected, atol=0.01, err_msg=file)

    def test_a_sprite_looks_the_same_from_each(self):
        pictures = []
        for file in (self.convert("a.png"), self.exr(linear(BLOCKS / 255))):
            draw = [{"sprites": {"texture": file, "size": 1, "blend": "alpha"}}]
            self.points({"emit": [{"point": {"count": 1}}], "draw": draw}, "--size", "32x32",
                        "-o", "out.png", "--set", "camera={position: [0, 0, 2], target: [0, 0, 0]}")
            self.tool("convert", "out.png", "-depth", "8", "out.rgb")
            pictures.append(np.frombuffer(self.read("out.rgb"), "u1").astype(int))
        self.assertGreater(pictures[0].std(), 30)
        assert_allclose(*pictures, atol=1)

    def test_a_height_map_may_be_floats(self):
        ground = {"file": self.exr(np.full((2, 3, 1), 2.5)), "size": [9, 1, 9], "response": "stick"}
        drop = {"count": 1, "position": [0, 4, 0], "velocity": [0, -3, 0]}
        found = self.points({"emit": [{"point": drop}], "update": [{"collide_height": ground}]},
                            "--steps", "60")
        assert_allclose(found["P.y"], 2.5, atol=0.02)

    def test_a_size_that_the_file_cannot_hold_is_refused(self):
        sides = struct.pack(">HH", 32, 48)
        self.write("b.jpg", self.read(self.convert("a.jpg")).replace(sides, b"\x20\0\x20\0", 1))
        self.refused(sampling("b.jpg"), "too short for its size")

    def test_a_file_that_is_cut_off_is_refused(self):
        for name in (self.convert("a.jpg"), self.convert("b.jpg", "-interlace", "Plane"),
                     self.hdr(), self.exr(BLOCKS / 255, "-compression", "zip1")):
            whole = self.read(name)
            for size in (0, 3, 30, len(whole) // 2, len(whole) - 9, len(whole) - 3):
                with self.subTest(name=name, size=size):
                    self.refused(sampling(self.write(name, whole[:size])), name)


unittest.main()
