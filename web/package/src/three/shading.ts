// What three.js's two renderers' materials have in common: their uniforms and their blending.
import {
  type Camera as ThreeCamera,
  CustomBlending,
  type DataArrayTexture,
  type DataTexture,
  DoubleSide,
  type Material,
  type MaterialParameters,
  OneFactor,
  OneMinusSrcAlphaFactor,
  SrcColorFactor,
  Vector3,
  ZeroFactor,
} from 'three';
import type { Camera, Dots, Geometry } from '../index.ts';

export interface Uniform<T> {
  value: T;
}

const vector = (): Uniform<Vector3> => ({ value: new Vector3() });

// In the effect's own metres, like all that the shaders compute.
export class Uniforms {
  eye = vector();
  right = vector();
  up = vector();
  forward = vector();
  perspective = { value: 1 }; // or 0
  pixel = { value: 1 }; // a pixel's height; in perspective, at a depth of 1
  exposure = { value: 1 };
  lightFrom = vector();
  lightColor = vector();
  sky = vector();
  ambient = vector();

  // Returns the same camera in mote's terms, aimed as far ahead as `subject` is.
  aim(
    camera: ThreeCamera,
    height: number,
    unitsPerMetre: number,
    subject: Vector3,
  ): Partial<Camera> {
    const { matrixWorld, projectionMatrix, near = 0 } = camera as ThreeCamera & { near?: number };
    const { 5: zoom, 11: divisor } = projectionMatrix.elements;
    const forward = this.forward.value.setFromMatrixColumn(matrixWorld, 2).normalize().negate();
    const up = this.up.value.setFromMatrixColumn(matrixWorld, 1).normalize();
    this.right.value.crossVectors(forward, up);

    // An orthographic camera may see behind itself, and mote's does not.
    const eye = this.eye.value.setFromMatrixPosition(matrixWorld);
    eye.addScaledVector(forward, Math.min(near, 0)).divideScalar(unitsPerMetre);

    const span = 2 / Math.abs(zoom) / (divisor ? 1 : unitsPerMetre);
    this.perspective.value = divisor ? 1 : 0;
    this.pixel.value = span / height;

    const ahead = Math.max(subject.dot(forward) - eye.dot(forward), 1);
    return {
      position: eye.toArray(),
      target: eye.clone().addScaledVector(forward, ahead).toArray(),
      up: up.toArray(),
      ...(divisor
        ? { fov: (Math.atan(span / 2) * 360) / Math.PI }
        : { projection: 'orthographic', height: span }),
    };
  }

  light({ light, exposure }: Geometry): void {
    this.exposure.value = exposure;
    this.lightFrom.value.fromArray(light.from);
    this.lightColor.value.fromArray(light.color);
    this.sky.value.fromArray(light.sky);
    this.ambient.value.fromArray(light.ambient);
  }
}

// A rope's vertices are looked up in a texture of single floats, with this many to a row.
export const VERTICES_PER_ROW = 128;

// The materials for one kind of renderer. They follow the shaders of docs/geometry.md.
export interface Shading {
  dots(uniforms: Uniforms, dots: Dots): Material;
  cards(uniforms: Uniforms, textures: DataArrayTexture[]): Material;
  tints(uniforms: Uniforms, textures: DataArrayTexture[]): Material; // cards that multiply
  triangles(uniforms: Uniforms, skin?: DataArrayTexture): Material;
  lines(uniforms: Uniforms, vertices: DataTexture, width: Uniform<number>): Material;

  // Draws only the alpha of cards' light, for a renderer that shows no colour where alpha is 0.
  cardAlpha?(uniforms: Uniforms, textures: DataArrayTexture[]): Material;
}

export const PREMULTIPLIED = {
  transparent: true,
  depthWrite: false,
  side: DoubleSide,
  forceSinglePass: true,
  blending: CustomBlending,
  blendSrc: OneFactor,
  blendDst: OneMinusSrcAlphaFactor,
  blendSrcAlpha: OneFactor,
  blendDstAlpha: OneMinusSrcAlphaFactor,
} satisfies MaterialParameters;

// These leave the target's alpha as it is.
export const MULTIPLYING = {
  ...PREMULTIPLIED,
  blendSrc: ZeroFactor,
  blendDst: SrcColorFactor,
  blendSrcAlpha: ZeroFactor,
  blendDstAlpha: OneFactor,
} satisfies MaterialParameters;

// Each of a dot's attributes, and the column that fills it. One that a system lacks is 1.
export const DOT_COLUMNS = {
  dotX: 'P.x',
  dotY: 'P.y',
  dotZ: 'P.z',
  dotScale: 'pscale',
  dotRed: 'Cd.r',
  dotGreen: 'Cd.g',
  dotBlue: 'Cd.b',
  dotAlpha: 'Cd.a',
};
