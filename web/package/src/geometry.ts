// One frame of a drawing, as views of the engine's memory. docs/geometry.md has the shaders.
import { type Camera, readCamera } from './camera.ts';
import { mote_dots, mote_geometry, mote_skin, mote_solid, mote_texture } from './generated/c.ts';
import type { Sim } from './sim.ts';
import type { Vec3 } from './types.ts';
import { array, type ValueOf } from './wasm/layout.ts';

/** Records of 32-bit values, one after another, to upload as a vertex buffer. */
export interface Records {
  count: number;

  /** Values from one record to the next. Later releases may append values to a record. */
  stride: number;
  values: Float32Array;
}

/** A texture, or a flipbook's frames one after another. */
export interface Texture {
  width: number;
  height: number;
  frames: number;

  /** RGBA with premultiplied alpha, in rows from the bottom up. */
  texels: Float32Array;
}

/** A lit, instanced mesh: particles, a collider, cloth or rope. What is translucent comes as cards. */
export interface Solid {
  /** Each has a position at 0, a normal at 3 and a colour at 6. A dead one's position is NaN. */
  vertices: Records;

  /** The same in every frame. */
  indices: Uint32Array;

  /** Each has a position at 0, a scale at 3, a quaternion at 4, a colour at 8, a velocity at 11. */
  instances: Records;

  /** In metres if the indices are pairs for lines; 0 for anticlockwise triangles. */
  lineWidth: number;

  /** The vertices change from frame to frame. */
  deforms: boolean;

  /** Back faces can be culled. */
  isClosed: boolean;

  /**
   * An index into `textures`, and two coordinates for each vertex. The texture repeats, multiplies
   * the colour, and cuts a hole where its alpha is below a half.
   */
  skin: { texture: number; uvs: Float32Array } | undefined;
}

/** A layer of plain additive sprites. */
export interface Dots {
  system: string;
  count: number;

  /** The diameter in metres, which `pscale` multiplies. */
  size: number;

  /** It multiplies `Cd`. */
  color: Vec3;

  /** `P.x`, `P.y` and `P.z` in world space; and `pscale` and `Cd.r` to `Cd.a`, if it has them. */
  columns: Record<string, Float32Array>;
}

/** The light on solids. `from` and `sky` point toward the direct and most of the ambient light. */
export interface Light {
  from: Vec3;
  color: Vec3;
  sky: Vec3;
  ambient: Vec3;
}

/** In world space and linear colours. Its three lists have the same length in every frame. */
export interface Geometry {
  camera: Camera;
  light: Light;
  exposure: number;
  bloom: number;

  /** Its alpha is 0 for a transparent background. */
  background: [red: number, green: number, blue: number, alpha: number];

  /** They never change, but for the last `changingTextureCount`. */
  textures: Texture[];

  /** Those of grids' images and volumes, which have new sizes and texels in each frame. */
  changingTextureCount: number;
  solids: Solid[];
  dots: Dots[];

  /**
   * Blended quads, back to front. Each has two ends, at 0 and 12: a middle (3 values), a u, a side
   * (3), a blur and a premultiplied colour (4). At 24 is its texture's index, as the bits of an
   * int, or -1 for a soft spot; at 25 its flipbook frame; and at 26 its softness in metres.
   */
  cards: Records;

  /** The first cards, those of `blend: multiply`. Blend them by DST_COLOR, ONE_MINUS_SRC_ALPHA. */
  multiplyingCardCount: number;

  /** The background's image, or its gradient, which is one texel wide. */
  backdrop: Texture | undefined;
}

const DOT_COLUMN = /^(P\.[xyz]|pscale|Cd\.[rgba])$/;

function viewDots(sim: Sim, { system: index, size, color }: ValueOf<typeof mote_dots>): Dots {
  const { name: system = '', columns: all = [] } = sim.effect.systems[index] ?? {};
  const columns: Dots['columns'] = {};
  for (const name of all)
    if (DOT_COLUMN.test(name)) columns[name] = sim.displayColumn(system, name) as Float32Array;
  return { system, count: columns['P.x']?.length ?? 0, size, color, columns };
}

/** @internal */
export function viewGeometry(sim: Sim, at: number): Geometry {
  const { heap } = sim.engine;
  const { buffer } = heap.memory;
  const frame = mote_geometry.read(heap, at);
  const records = (first: number, count: number, bytes: number): Records => ({
    count,
    stride: bytes / 4,
    values: new Float32Array(buffer, first, (count * bytes) / 4),
  });
  const texture = ({ width, height, frames, texels }: ValueOf<typeof mote_texture>): Texture => ({
    width,
    height,
    frames,
    texels: new Float32Array(buffer, texels, 4 * width * height * frames),
  });

  const skins = array(mote_skin, frame.solidCount, frame.skinStride).read(heap, frame.skins);
  const skin = (index: number, vertexCount: number): Solid['skin'] => {
    const found = skins[index];
    if (!found?.uvs) return undefined;
    return { texture: found.texture, uvs: new Float32Array(buffer, found.uvs, 2 * vertexCount) };
  };

  return {
    camera: readCamera(sim.engine, at + mote_geometry.offsets.camera),
    light: frame.light,
    exposure: frame.exposure,
    bloom: frame.bloom,
    background: frame.background,
    textures: array(mote_texture, frame.textureCount, frame.textureStride)
      .read(heap, frame.textures)
      .map(texture),
    changingTextureCount: frame.changingTextureCount,
    solids: array(mote_solid, frame.solidCount, frame.solidStride)
      .read(heap, frame.solids)
      .map((solid, index) => ({
        vertices: records(solid.vertices, solid.vertexCount, frame.vertexStride),
        indices: new Uint32Array(buffer, solid.indices, solid.indexCount),
        instances: records(solid.instances, solid.instanceCount, frame.instanceStride),
        lineWidth: solid.lineWidth,
        deforms: solid.deforms,
        isClosed: solid.isClosed,
        skin: skin(index, solid.vertexCount),
      })),
    dots: array(mote_dots, frame.dotsCount, frame.dotsStride)
      .read(heap, frame.dots)
      .map((dots) => viewDots(sim, dots)),
    cards: records(frame.cards, frame.cardCount, frame.cardStride),
    multiplyingCardCount: frame.multiplyingCardCount,
    backdrop: frame.backdrop.width > 0 ? texture(frame.backdrop) : undefined,
  };
}
