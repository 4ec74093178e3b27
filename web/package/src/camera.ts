// Cameras, and the point under the pointer.
import { checkOptions } from './error.ts';
import { mote_camera } from './generated/c.ts';
import type { Vec3 } from './types.ts';
import type { Engine } from './wasm/engine.ts';

export interface Camera {
  position: Vec3;

  /** The point at the centre of the picture. */
  target: Vec3;
  up: Vec3;
  projection: 'perspective' | 'orthographic';

  /** In perspective, the full vertical field of view, in degrees. */
  fov: number;

  /** If orthographic, the height of the view, in metres. */
  height: number;

  /** The lens diameter in metres; 0 for no depth of field. */
  aperture: number;

  /** The distance in focus; 0 focuses on `target`. */
  focus: number;
}

const KEYS = [
  'position',
  'target',
  'up',
  'projection',
  'fov',
  'height',
  'aperture',
  'focus',
] as const;

/** @internal */
export function readCamera({ heap }: Engine, at: number): Camera {
  const camera = mote_camera.read(heap, at);
  return Object.fromEntries(KEYS.map((key) => [key, camera[key]])) as unknown as Camera;
}

/**
 * Lends a mote_camera, or NULL for the scene's own. What `camera` omits is taken from `rest`.
 * @internal
 */
export function putCamera(engine: Engine, camera?: Partial<Camera>, rest?: Camera): number {
  if (camera === undefined) return 0;
  checkOptions(camera, KEYS);
  return engine.heap.describe(mote_camera, engine.c.mote_camera_init, { ...rest, ...camera });
}

const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const scale = (a: Vec3, s: number): Vec3 => [a[0] * s, a[1] * s, a[2] * s];
const add = (a: Vec3, b: Vec3, s = 1): Vec3 => [a[0] + b[0] * s, a[1] + b[1] * s, a[2] + b[2] * s];
const unit = (a: Vec3): Vec3 => scale(a, 1 / Math.hypot(...a));
const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/**
 * Where a position under the pointer goes. `x` and `y` run from 0 to 1, from the picture's upper
 * left. A `previous` of two numbers moves in the plane z = 0, where crowds walk; one of three keeps
 * its depth from the camera. Null if the pointer's ray misses that plane.
 */
export function pointUnder(
  camera: Camera,
  aspect: number,
  x: number,
  y: number,
  previous: readonly number[],
): number[] | null {
  const arm = add(camera.target, camera.position, -1);
  const right = unit(cross(arm, camera.up));
  const up = cross(right, unit(arm));
  const isPerspective = camera.projection === 'perspective';
  const span = isPerspective
    ? 2 * Math.hypot(...arm) * Math.tan((camera.fov * Math.PI) / 360)
    : camera.height;

  const offset = add(scale(right, (x - 0.5) * aspect * span), up, (0.5 - y) * span);
  const origin = isPerspective ? camera.position : add(camera.position, offset);
  const ray = isPerspective ? add(arm, offset) : arm;

  const [px = 0, py = 0, pz = 0] = previous;
  const normal: Vec3 = previous.length < 3 ? [0, 0, 1] : arm;
  const along = dot(add([px, py, pz], origin, -1), normal) / dot(ray, normal);
  return along > 0 && along < Infinity ? add(origin, ray, along).slice(0, previous.length) : null;
}
