// A camera's `fov` and `height` are vertical, so a narrow picture would cut off a scene's sides.
import type { Camera } from 'mote-engine';
import type { Size } from './protocol.ts';

// The scene's own camera shows at least this much width for its height.
const LEAST_ASPECT = 4 / 3;
const MAX_FOV = 179;

/** In tenths, so that not every resize changes it. */
export function wideningFor({ width, height }: Size): number {
  return Math.max(Math.round((10 * LEAST_ASPECT * height) / width) / 10, 1);
}

export function widenFov(fov: number, factor: number): number {
  const radians = Math.atan(factor * Math.tan((fov * Math.PI) / 360));
  return Math.min((radians * 360) / Math.PI, MAX_FOV);
}

/** The camera with which a picture of size `to` shows all that one of size `from` does. */
export function reframe(camera: Camera, from: Size, to: Size): Camera {
  const factor = Math.max((from.width * to.height) / (from.height * to.width), 1);
  return { ...camera, fov: widenFov(camera.fov, factor), height: camera.height * factor };
}
