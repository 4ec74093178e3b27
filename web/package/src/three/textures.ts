// mote's textures as three.js's. They hold halves, since not every GPU can filter floats.
import {
  DataArrayTexture,
  DataUtils,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
} from 'three';
import type { Geometry, Texture } from '../index.ts';

const LARGEST_HALF = 65504;

export function refillTexture(
  to: DataArrayTexture,
  { texels, width, height, frames }: Texture,
): void {
  // three.js cannot resize what it has uploaded.
  if (to.image.width !== width || to.image.height !== height || to.image.depth !== frames) {
    to.dispose();
    to.image = { data: new Uint16Array(texels.length), width, height, depth: frames };
  }

  const halves = to.image.data as Uint16Array;
  for (let i = 0; i < texels.length; i++)
    halves[i] = DataUtils.toHalfFloat(Math.min(texels[i] as number, LARGEST_HALF));
  to.needsUpdate = true;
}

function createTexture(from: Texture, hasMipmaps: boolean): DataArrayTexture {
  const texture = new DataArrayTexture(new Uint16Array(4));
  texture.type = HalfFloatType;
  texture.magFilter = LinearFilter;
  texture.minFilter = hasMipmaps ? LinearMipmapLinearFilter : LinearFilter;
  texture.generateMipmaps = hasMipmaps;
  refillTexture(texture, from);
  return texture;
}

const fixedCount = (frame: Geometry): number => frame.textures.length - frame.changingTextureCount;

export const createFixedTextures = (frame: Geometry): DataArrayTexture[] =>
  frame.textures.slice(0, fixedCount(frame)).map((from) => createTexture(from, true));

export const createChangingTextures = (frame: Geometry): DataArrayTexture[] =>
  frame.textures.slice(fixedCount(frame)).map((from) => createTexture(from, false));
