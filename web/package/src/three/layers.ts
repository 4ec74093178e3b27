// Makes a mesh for each part of mote's geometry, and keeps it filled.
import {
  type DataArrayTexture,
  DataTexture,
  DoubleSide,
  FloatType,
  FrontSide,
  InterleavedBuffer,
  RedFormat,
  RepeatWrapping,
  StreamDrawUsage,
} from 'three';
import type { Dots, Geometry, Solid, Texture } from '../index.ts';
import { type Fields, Instances, refill } from './instances.ts';
import { DOT_COLUMNS, type Shading, type Uniforms, VERTICES_PER_ROW } from './shading.ts';
import { createChangingTextures, refillTexture } from './textures.ts';

export interface Layer {
  mesh: Instances;
  update(frame: Geometry): void;
}

// No attribute is called `position`, so an override material draws nothing, and not the bare mesh.
const VERTEX: Fields = { vertex: [0, 3], vertexNormal: [3, 3], vertexColor: [6, 3] };
const SKIN: Fields = { vertexUv: [0, 2] };
const INSTANCE: Fields = { origin: [0, 4], rotation: [4, 4], tint: [8, 3] };
const CARD: Fields = {
  startMiddle: [0, 4],
  startSide: [4, 4],
  startColor: [8, 4],
  endMiddle: [12, 4],
  endSide: [16, 4],
  endColor: [20, 4],
  sheet: [24, 3],
};

const asInts = ({ buffer, byteOffset, length }: Float32Array | Uint32Array): Int32Array =>
  new Int32Array(buffer, byteOffset, length);

function dotLayer(shading: Shading, uniforms: Uniforms, first: Dots, index: number): Layer {
  const mesh = new Instances(shading.dots(uniforms, first));
  return {
    mesh,
    update(frame) {
      const { count, columns } = frame.dots[index] as Dots;
      const streams = Object.entries(DOT_COLUMNS).flatMap(([name, column]) => {
        const fields: Fields = { [name]: [0, 1] };
        return columns[column] ? { fields, stride: 1, values: columns[column] } : [];
      });
      mesh.fill(count, streams);
    },
  };
}

// A card has one int among its floats, and a GPU may change a float's bits. So all go as ints.
function cardLayer(mesh: Instances, multiplies = false, isNeeded = () => true): Layer {
  return {
    mesh,
    update({ cards: { stride, values }, multiplyingCardCount }) {
      const split = multiplyingCardCount * stride;
      const own = asInts(multiplies ? values.subarray(0, split) : values.subarray(split));
      mesh.fill(isNeeded() ? own.length / stride : 0, [{ fields: CARD, stride, values: own }]);
    },
  };
}

// The cards, and the textures of this object's own grids, which follow the `first` others.
function paintedLayer(cards: Layer, changing: DataArrayTexture[], first: number): Layer {
  cards.mesh.material.addEventListener('dispose', () => {
    for (const texture of changing) texture.dispose();
  });
  return {
    mesh: cards.mesh,
    update(frame) {
      changing.forEach((texture, i) =>
        refillTexture(texture, frame.textures[first + i] as Texture),
      );
      cards.update(frame);
    },
  };
}

function triangleLayer(
  shading: Shading,
  uniforms: Uniforms,
  first: Solid,
  index: number,
  textures: DataArrayTexture[],
): Layer {
  const buffer = new InterleavedBuffer(first.vertices.values.slice(), first.vertices.stride);
  if (first.deforms) buffer.setUsage(StreamDrawUsage);
  const streams: [InterleavedBuffer, Fields][] = [[buffer, VERTEX]];
  if (first.skin) streams.push([new InterleavedBuffer(first.skin.uvs.slice(), 2), SKIN]);

  // Cards may use the same texture, and theirs does not repeat.
  const skin = first.skin && textures[first.skin.texture]?.clone();
  if (skin) skin.wrapS = skin.wrapT = RepeatWrapping;
  const mesh = new Instances(shading.triangles(uniforms, skin), first.indices, streams);
  mesh.material.addEventListener('dispose', () => skin?.dispose());
  mesh.material.side = first.isClosed && !skin ? FrontSide : DoubleSide;
  return {
    mesh,
    update(frame) {
      const { vertices, instances, deforms } = frame.solids[index] as Solid;
      if (deforms) refill(buffer, vertices.values);
      mesh.fill(instances.count, [{ fields: INSTANCE, ...instances }]);
    },
  };
}

// Each pair of indices is an instance, which looks up its two ends.
function lineLayer(shading: Shading, uniforms: Uniforms, first: Solid, index: number): Layer {
  const [columns, rows] = [
    VERTICES_PER_ROW * first.vertices.stride,
    Math.ceil(first.vertices.count / VERTICES_PER_ROW),
  ];
  const texels = new Float32Array(columns * rows);
  const texture = new DataTexture(texels, columns, rows, RedFormat, FloatType);
  const width = { value: 0 };
  const mesh = new Instances(shading.lines(uniforms, texture, width));
  mesh.material.side = DoubleSide;
  mesh.material.addEventListener('dispose', () => texture.dispose());

  const values = asInts(first.indices);
  mesh.fill(values.length / 2, [{ fields: { ends: [0, 2] }, stride: 2, values }]);
  return {
    mesh,
    update(frame) {
      const { vertices, instances, lineWidth } = frame.solids[index] as Solid;
      mesh.visible = instances.count > 0;
      texels.set(vertices.values);
      texture.needsUpdate = true;
      width.value = lineWidth;
    },
  };
}

// In the order in which they are drawn. `isClear` says whether the page shows through the canvas.
export function createLayers(
  shading: Shading,
  uniforms: Uniforms,
  frame: Geometry,
  fixed: DataArrayTexture[],
  isClear: () => boolean,
): Layer[] {
  const changing = createChangingTextures(frame);
  const textures = [...fixed, ...changing];
  const alpha = shading.cardAlpha?.(uniforms, textures);
  return [
    ...frame.solids.map((solid, i) =>
      solid.lineWidth > 0
        ? lineLayer(shading, uniforms, solid, i)
        : triangleLayer(shading, uniforms, solid, i, fixed),
    ),
    ...frame.dots.map((dots, i) => dotLayer(shading, uniforms, dots, i)),
    cardLayer(new Instances(shading.tints(uniforms, fixed)), true),
    paintedLayer(
      cardLayer(new Instances(shading.cards(uniforms, textures))),
      changing,
      fixed.length,
    ),
    ...(alpha ? [cardLayer(new Instances(alpha), false, isClear)] : []),
  ];
}
