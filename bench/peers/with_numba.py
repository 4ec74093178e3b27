"""The peer numba: the two shaders over columns of floats, with fast maths."""

import sys

import numba
import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32
from numpy import uint32 as u32
from serve import Column, load, serve

STEP = f32(1 / 60)
REACH = f32(0.01)
KEY = u32(0x01FCE552)  # the hash of seed 0
STEP_X, STEP_Y, STEP_Z = u32(0x41AB086D), u32(0x3526C16F), u32(0x107288B3)

kernel = numba.njit(fastmath=True, error_model="numpy")
inline = numba.njit(fastmath=True, error_model="numpy", forceinline=True)


@inline
def corner(code: u32, x: f32, y: f32, z: f32) -> f32:
    mixed = u32(u32(code ^ u32(code >> u32(16))) * code)
    a, b, c = f32(i32(mixed)), f32(i32(mixed << u32(8))), f32(i32(mixed << u32(16)))
    t = max(f32(0.5) - (x * x + y * y + z * z), f32(0))
    return f32(t * t * t * (a * x + b * y + c * z) / np.sqrt(a * a + b * b + c * c + f32(1)))


@inline
def after(code: u32, x: f32, y: f32, z: f32, i: bool, j: bool, k: bool, unskew: f32) -> f32:
    """The corner that lies a step along each of the axes that are true."""
    added = u32(STEP_X if i else u32(0)) + u32(STEP_Y if j else u32(0))
    moved = u32(code + added + u32(STEP_Z if k else u32(0)))
    back = unskew - f32(1)
    x += back if i else unskew
    y += back if j else unskew
    z += back if k else unskew
    return f32(corner(moved, x, y, z))


@inline
def simplex(x: f32, y: f32, z: f32) -> f32:
    skew = (x + y + z) * f32(1 / 3)
    x, y, z = x + skew, y + skew, z + skew
    i, j, k = np.floor(x), np.floor(y), np.floor(z)
    code = u32(KEY + u32(i32(i)) * STEP_X + u32(i32(j)) * STEP_Y + u32(i32(k)) * STEP_Z)

    x, y, z = x - i, y - j, z - k
    xy, xz, yz = bool(x >= y), bool(x >= z), bool(y >= z)
    unskew = (x + y + z) * f32(1 / 6)
    x, y, z = x - unskew, y - unskew, z - unskew

    total = corner(code, x, y, z)
    total += after(code, x, y, z, xy & xz, (not xy) & yz, not (xz | yz), f32(1 / 6))
    total += after(code, x, y, z, xy | xz, (not xy) | yz, not (xz & yz), f32(1 / 3))
    total += after(code, x, y, z, True, True, True, f32(0.5))
    return f32(total * f32(37.83))


@kernel
def orbit(x: Column, y: Column, z: Column, u: Column, v: Column, w: Column, _time: f32) -> None:
    for i in range(x.size):
        pull = f32(-4) / np.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i])
        a = (u[i] + x[i] * pull * STEP) * f32(0.99)
        b = (v[i] + (y[i] * pull - f32(9.81)) * STEP) * f32(0.99)
        c = (w[i] + z[i] * pull * STEP) * f32(0.99)
        x[i], y[i], z[i] = x[i] + a * STEP, y[i] + b * STEP, z[i] + c * STEP
        u[i], v[i], w[i] = a, b, c


@kernel
def curl(x: Column, y: Column, z: Column, u: Column, v: Column, w: Column, time: f32) -> None:
    scale = f32(3) / (f32(2) * REACH)
    for i in range(x.size):
        p, q, r = x[i] * f32(0.8), y[i] * f32(0.8) + time * f32(0.1), z[i] * f32(0.8)
        dx = simplex(p + REACH, q, r) - simplex(p - REACH, q, r)
        dy = simplex(p, q + REACH, r) - simplex(p, q - REACH, r)
        dz = simplex(p, q, r + REACH) - simplex(p, q, r - REACH)

        pull = f32(-1.5) / np.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i])
        a = (u[i] + ((dy - dz) * scale + x[i] * pull) * STEP) * f32(0.985)
        b = (v[i] + ((dz - dx) * scale + y[i] * pull) * STEP) * f32(0.985)
        c = (w[i] + ((dx - dy) * scale + z[i] * pull) * STEP) * f32(0.985)
        x[i], y[i], z[i] = x[i] + a * STEP, y[i] + b * STEP, z[i] + c * STEP
        u[i], v[i], w[i] = a, b, c


def main() -> None:
    columns = [row.copy() for row in load()]
    run = {"orbit": orbit, "curl": curl}[sys.argv[1]]

    def step(time: float) -> None:
        run(*columns, f32(time))

    serve(step, lambda: np.stack(columns))


main()
