// Tells what a dropped file holds, and so which scene it starts.
import type { Size } from '../engine/protocol.ts';
import { extensionOf } from './scene.ts';
import { cloudScene, fieldScene, imageScene, mapScene, meshScene, soundScene } from './starters.ts';
import { toWav } from './wav.ts';

const HEAD_BYTES = 2 ** 16;
const MAX_IMAGE_PIXELS = 2 ** 24; // that an emitter takes

export interface Asset {
  /** As it was dropped. */
  originalName: string;
  name: string;
  blob: Blob;
  /** Of an image. */
  size?: Size;
  /** Of a sound. */
  seconds?: number;
}

const NOT_READ: Record<string, string> = {
  fbx: 'Export the mesh as GLB or OBJ.',
  blend: 'Export the mesh as GLB or OBJ.',
  exr: 'Save the image as PNG.',
  hdr: 'Save the image as PNG.',
  svg: 'Save the image as PNG.',
  tmx: 'Save the map from Tiled as JSON.',
};
const SOUNDS = ['wav', 'mp3', 'flac', 'ogg', 'oga', 'opus', 'm4a', 'aac', 'aif', 'aiff'];
const IMAGES = ['png', 'jpg', 'jpeg'];
const OTHER_IMAGES = ['webp', 'avif', 'gif', 'bmp', 'ico', 'heic', 'jfif', 'jxl', 'tif', 'tiff'];

/**
 * Copies the file, which may change on disk. An image that the engine cannot use becomes a PNG, and
 * a sound becomes a WAV.
 */
export async function readAsset(name: string, file: Blob): Promise<Asset> {
  const extension = extensionOf(name);
  const advice = Object.hasOwn(NOT_READ, extension) && NOT_READ[extension];
  if (advice) throw new Error(`The playground cannot read ${name}. ${advice}`);

  if (SOUNDS.includes(extension)) {
    const sound = await toWav(file).catch(() => {
      throw new Error(`This browser cannot read the sound ${name}.`);
    });
    return { originalName: name, name: name.replace(/[^.]*$/, 'wav'), ...sound };
  }

  const asset = { originalName: name, name, blob: new Blob([await file.arrayBuffer()]) };
  if (![...IMAGES, ...OTHER_IMAGES].includes(extension)) return asset;

  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`This browser cannot read the image ${name}.`);
  });
  const scale = Math.min(Math.sqrt(MAX_IMAGE_PIXELS / (image.width * image.height)), 1);
  const size = { width: Math.floor(image.width * scale), height: Math.floor(image.height * scale) };
  if (scale === 1 && IMAGES.includes(extension)) return { ...asset, size };

  const canvas = new OffscreenCanvas(size.width, size.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, size.width, size.height);
  const blob = await canvas.convertToBlob({ type: 'image/png' });
  return { ...asset, name: name.replace(/[^.]*$/, 'png'), blob, size };
}

async function parseJson(blob: Blob): Promise<Record<string, unknown>> {
  try {
    return { ...(JSON.parse(await textOf(blob)) as object) };
  } catch {
    return {};
  }
}

export async function isScene({ name, blob }: Asset): Promise<boolean> {
  const extension = extensionOf(name);
  if (extension === 'json') return 'mote' in (await parseJson(blob));
  return extension === 'yaml' || extension === 'yml';
}

export const isShader = ({ name }: Asset): boolean => extensionOf(name) === 'glsl';

/** As UTF-8, or as UTF-16 if a byte order mark says so. */
export async function textOf(blob: Blob, options?: TextDecoderOptions): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8';
  return new TextDecoder(encoding, options).decode(bytes).replace(/\r\n?/g, '\n');
}

const headOf = (blob: Blob): Promise<string> => textOf(blob.slice(0, HEAD_BYTES));

// A map has only whole numbers. Points have fractions, or at least a label such as x or pos_x.
async function tableScene({ name, blob }: Asset): Promise<string> {
  if (/\d\.\d|x\b|points:0/i.test(await headOf(blob))) return cloudScene(name);

  const rows = (await textOf(blob)).split('\n').filter((row) => /^[\s"-]*\d/.test(row));
  return mapScene(name, { width: rows[0]?.match(/\d+/g)?.length ?? 1, height: rows.length });
}

/** Null for a file that is of use only to another, such as an OBJ's materials. */
export async function starterFor(asset: Asset): Promise<string | null> {
  const { name, blob } = asset;
  if (asset.size) return imageScene(name);
  if (asset.seconds !== undefined) return soundScene(name, asset.seconds);

  switch (extensionOf(name)) {
    case 'stl':
    case 'gltf':
    case 'glb':
      return meshScene(name);
    case 'obj':
      return (/^\s*f\s/m.test(await textOf(blob)) ? meshScene : cloudScene)(name);
    case 'ply': {
      const hasFaces = /^element\s+(face|tristrips)\s+[1-9]/m.test(await headOf(blob));
      return (hasFaces ? meshScene : cloudScene)(name);
    }
    case 'xyz':
    case 'pts':
      return cloudScene(name);
    case 'csv':
      return tableScene(asset);
    case 'fga':
    case 'vf':
      return fieldScene(name);
    case 'map': {
      const head = await headOf(blob);
      const side = (key: string): number => Number(RegExp(`${key}\\s+(\\d+)`).exec(head)?.[1] ?? 1);
      return mapScene(name, { width: side('width'), height: side('height') });
    }
    case 'tmj':
    case 'json': {
      const { layers, width, height } = await parseJson(blob);
      return layers ? mapScene(name, { width: Number(width), height: Number(height) }) : null;
    }
    default:
      return null;
  }
}
