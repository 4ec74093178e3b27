// A turntable: the camera circles its target, about its own `up`. Moves and places on the picture
// are in picture heights, from its centre, with y up.
import type { Camera, Vec3 } from 'mote-engine';

export interface Offset {
  x: number;
  y: number;
}

const RADIANS_PER_HEIGHT = 3.5;
const NEAREST_POLE = 0.02; // radians

// The picture's height stays within these multiples of the target's distance from the origin, plus
// a metre, so that floats can still tell its pixels apart.
const MIN_SPAN = 1e-4;
const MAX_SPAN = 1e9;

const scale = (a: Vec3, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];
const add = (a: Vec3, b: Vec3, by = 1): Vec3 => [
  a[0] + b[0] * by,
  a[1] + b[1] * by,
  a[2] + b[2] * by,
];
const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const unit = (a: Vec3): Vec3 => scale(a, 1 / Math.hypot(...a));
const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

// Rodrigues' formula.
function rotate(a: Vec3, axis: Vec3, angle: number): Vec3 {
  const turned = add(scale(a, Math.cos(angle)), cross(axis, a), Math.sin(angle));
  return add(turned, axis, dot(axis, a) * (1 - Math.cos(angle)));
}

const armOf = (camera: Camera): Vec3 => add(camera.position, camera.target, -1);

function rightOf(camera: Camera): Vec3 {
  const right = cross(camera.up, armOf(camera));
  return Math.hypot(...right) > 0 ? unit(right) : [1, 0, 0];
}

/** The picture's height at the target, in metres. */
function spanOf(camera: Camera): number {
  if (camera.projection === 'orthographic') return camera.height;
  return 2 * Math.tan((camera.fov * Math.PI) / 360) * Math.hypot(...armOf(camera));
}

export function orbit(camera: Camera, move: Offset): Camera {
  const arm = armOf(camera);
  const up = unit(camera.up);
  const fromPole = Math.atan2(Math.hypot(...cross(arm, up)), dot(arm, up));
  const wanted = fromPole + move.y * RADIANS_PER_HEIGHT;
  const tilt = Math.min(Math.max(wanted, NEAREST_POLE), Math.PI - NEAREST_POLE) - fromPole;
  const turned = rotate(rotate(arm, rightOf(camera), tilt), up, -move.x * RADIANS_PER_HEIGHT);
  return { ...camera, position: add(camera.target, turned) };
}

export function pan(camera: Camera, move: Offset): Camera {
  const right = rightOf(camera);
  const shift = add(scale(right, move.x), cross(unit(armOf(camera)), right), move.y);
  const span = spanOf(camera);
  return {
    ...camera,
    position: add(camera.position, shift, -span),
    target: add(camera.target, shift, -span),
  };
}

/** A factor below 1 zooms in. An orthographic camera keeps the place `at` still. */
export function zoom(camera: Camera, factor: number, at: Offset): Camera {
  const span = (spanOf(camera) * factor) / (Math.hypot(...camera.target) + 1);
  if (factor < 1 ? span < MIN_SPAN : span > MAX_SPAN) return camera;

  if (camera.projection === 'perspective')
    return { ...camera, position: add(camera.target, armOf(camera), factor) };
  const panned = pan(camera, { x: at.x * (factor - 1), y: at.y * (factor - 1) });
  return { ...panned, height: camera.height * factor };
}
