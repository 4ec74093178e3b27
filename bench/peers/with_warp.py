"""The peer Warp, on the CPU: the two shaders over arrays of vectors, with no gradients."""

import sys

import numpy as np
import warp as wp
from serve import Column, load, serve

wp.config.log_level = wp.LOG_WARNING
wp.set_module_options({"enable_backward": False, "fast_math": True})

STEP = wp.constant(1 / 60)
REACH = wp.constant(0.01)
KEY = wp.constant(wp.uint32(0x01FCE552))  # the hash of seed 0


@wp.func
def corner(cell: wp.vec3, offset: wp.vec3) -> float:
    code = KEY + wp.uint32(int(cell[0])) * wp.uint32(0x41AB086D)
    code += wp.uint32(int(cell[1])) * wp.uint32(0x3526C16F)
    code += wp.uint32(int(cell[2])) * wp.uint32(0x107288B3)
    mixed = (code ^ (code >> wp.uint32(16))) * code
    slope = wp.vec3(
        float(wp.int32(mixed)),
        float(wp.int32(mixed << wp.uint32(8))),
        float(wp.int32(mixed << wp.uint32(16))),
    )
    t = wp.max(0.5 - wp.dot(offset, offset), 0.0)
    return float(t * t * t * wp.dot(slope, offset) / wp.sqrt(wp.dot(slope, slope) + 1.0))


@wp.func
def simplex(point: wp.vec3) -> float:
    skewed = point + wp.vec3((point[0] + point[1] + point[2]) * (1.0 / 3.0))
    cell = wp.vec3(wp.floor(skewed[0]), wp.floor(skewed[1]), wp.floor(skewed[2]))
    part = skewed - cell
    offset = part - wp.vec3((part[0] + part[1] + part[2]) * (1.0 / 6.0))

    xy = wp.where(part[0] >= part[1], 1.0, 0.0)
    xz = wp.where(part[0] >= part[2], 1.0, 0.0)
    yz = wp.where(part[1] >= part[2], 1.0, 0.0)
    first = wp.vec3(xy * xz, (1.0 - xy) * yz, (1.0 - xz) * (1.0 - yz))
    second = wp.vec3(xy + xz, 1.0 - xy + yz, 2.0 - xz - yz) - first

    total = corner(cell, offset) + corner(cell + first, offset - first + wp.vec3(1.0 / 6.0))
    total += corner(cell + second, offset - second + wp.vec3(1.0 / 3.0))
    return float(37.83 * (total + corner(cell + wp.vec3(1.0), offset - wp.vec3(0.5))))


@wp.func
def difference(at: wp.vec3, axis: wp.vec3) -> float:
    return float(simplex(at + REACH * axis) - simplex(at - REACH * axis))


@wp.kernel
def orbit(position: wp.array[wp.vec3], velocity: wp.array[wp.vec3], _time: float) -> None:
    i = wp.tid()
    push = wp.vec3(0.0, -9.81, 0.0) - wp.normalize(position[i]) * 4.0
    moving = (velocity[i] + push * STEP) * 0.99
    position[i] = position[i] + moving * STEP
    velocity[i] = moving


@wp.kernel
def curl(position: wp.array[wp.vec3], velocity: wp.array[wp.vec3], time: float) -> None:
    i = wp.tid()
    at = position[i] * 0.8 + wp.vec3(0.0, time * 0.1, 0.0)
    dx = difference(at, wp.vec3(1.0, 0.0, 0.0))
    dy = difference(at, wp.vec3(0.0, 1.0, 0.0))
    dz = difference(at, wp.vec3(0.0, 0.0, 1.0))

    swirl = wp.vec3(dy - dz, dz - dx, dx - dy) * (3.0 / (2.0 * REACH))
    moving = (velocity[i] + (swirl - wp.normalize(position[i]) * 1.5) * STEP) * 0.985
    position[i] = position[i] + moving * STEP
    velocity[i] = moving


def main() -> None:
    start = load()
    arrays = [wp.array(rows.T.copy(), dtype=wp.vec3, device="cpu") for rows in np.split(start, 2)]
    kernel = {"orbit": orbit, "curl": curl}[sys.argv[1]]

    def step(time: float) -> None:
        wp.launch(kernel, dim=start.shape[1], inputs=[*arrays, time], device="cpu")

    def state() -> Column:
        return np.concatenate([array.numpy().T for array in arrays])

    serve(step, state)


main()
