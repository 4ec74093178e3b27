// A running effect as an object in a three.js scene, for either renderer.
import { type Camera, LOD, Quaternion, type RenderTarget, Vector3, Vector4 } from 'three';
import { checkOptions } from '../error.ts';
import type { Effect, Sim, SimOptions } from '../index.ts';
import { expect } from '../wasm/layout.ts';
import { Instances } from './instances.ts';
import { createLayers, type Layer } from './layers.ts';
import { type Shading, Uniforms } from './shading.ts';
import { Shared } from './shared.ts';

/** Here `interpolate` is true by default. */
export interface ParticlesOptions extends Omit<SimOptions, 'position' | 'rotation'> {
  /** With `false`, the sim stands still until you call `advance`. */
  autoAdvance?: boolean;

  /** How many of three.js's units one of the effect's metres takes up; 1 by default. */
  unitsPerMetre?: number;
}

/** @internal */
export const PARTICLES_OPTIONS = [
  'autoAdvance',
  'unitsPerMetre',
  'backend',
  'seed',
  'interpolate',
  'maxCatchUpSeconds',
  'colliders',
] as const;

/** What the two renderers have in common. */
export interface Renderer {
  getRenderTarget(): RenderTarget | null;
  getViewport(target: Vector4): Vector4;
  getPixelRatio(): number;
  getClearAlpha(): number;
}

// A scene that is too heavy plays in slow motion, and not in ever longer frames.
const LONGEST_FRAME = 1 / 20;

/**
 * The sim follows this object's world position and rotation, and emits along its path. Scale has no
 * effect on it, as on a light: see `unitsPerMetre`.
 *
 * It is an LOD because both renderers show an LOD the camera before they upload any geometry.
 */
export class Particles extends LOD {
  readonly sim: Sim;

  /** Each rendered frame advances the sim by the time since the last. Set it to false to pause. */
  autoAdvance: boolean;

  readonly #shading: Shading;
  readonly #renderer: Renderer;
  readonly #options: ParticlesOptions;
  readonly #unitsPerMetre: number;
  readonly #uniforms = new Uniforms();
  readonly #shared: Shared;
  #layers: Layer[];

  readonly #place = new Vector3();
  #isPlaced = false;
  #lastFrame: number | undefined;

  // The renders of one task make one frame.
  #isInFrame = false;
  #camera: Camera | undefined;
  #drawsLeft = 0;

  /** @internal */
  constructor(shading: Shading, renderer: Renderer, effect: Effect, options: ParticlesOptions) {
    super();
    checkOptions(options, PARTICLES_OPTIONS);
    const { autoAdvance = true, unitsPerMetre = 1, interpolate = true, ...rest } = options;
    const isLength = Number.isFinite(unitsPerMetre) && unitsPerMetre > 0;
    expect(isLength, 'unitsPerMetre', 'a number above 0', unitsPerMetre);
    expect(typeof autoAdvance === 'boolean', 'autoAdvance', 'true or false', autoAdvance);

    this.autoAdvance = autoAdvance;
    this.#shading = shading;
    this.#renderer = renderer;
    this.#options = { ...options };
    this.#unitsPerMetre = unitsPerMetre;
    this.sim = effect.createSim({ ...rest, interpolate });
    this.#shared = Shared.take(this.sim);

    const { drawing, textures } = this.#shared;
    const frame = drawing.update(this.sim, 1);
    this.#layers = createLayers(shading, this.#uniforms, frame, textures, () => this.#isClear());
    for (const { mesh } of this.#layers) {
      // The geometry is in world space already.
      mesh.matrixWorldAutoUpdate = false;
      mesh.matrixWorld.makeScale(unitsPerMetre, unitsPerMetre, unitsPerMetre);
      mesh.onAfterRender = (_renderer, _scene, camera) => {
        if (camera === this.#camera) this.#drawsLeft--;
      };
      this.add(mesh);
    }
  }

  /** Advances the sim, which meanwhile travels to where this object now is. */
  advance(seconds: number): void {
    this.#follow(this.#isPlaced ? 'move' : 'teleport');
    this.sim.advance(seconds);
  }

  /** Takes the sim to where this object now is, and emits nothing along the way. */
  teleport(): void {
    this.#follow('teleport');
  }

  /** The renderer calls this, to build the geometry for a camera. */
  override update(camera: Camera): void {
    if (this.sim.isDisposed) {
      this.dispose();
      return;
    }

    // A mirror renders in the middle of the main camera's draws, whose geometry must stay.
    if (this.#isInFrame && this.#drawsLeft > 0 && camera !== this.#camera) return;
    if (!this.#isInFrame) this.#startFrame();

    const height = this.#viewportHeight();
    const view = this.#uniforms.aim(camera, height, this.#unitsPerMetre, this.#place);
    const frame = this.#shared.drawing.update(this.sim, height, view);
    this.#uniforms.light(frame);
    for (const layer of this.#layers) {
      layer.update(frame);
      layer.mesh.layers = this.layers;
      layer.mesh.renderOrder = this.renderOrder;
      layer.mesh.geometry.boundingSphere?.center.copy(this.#place);
    }
    this.#camera = camera;
    this.#drawsLeft = this.#layers.filter(({ mesh }) => mesh.visible).length;
  }

  /** Another object of the same effect, with a new sim at time 0. */
  override clone(recursive = true): this {
    const options = { ...this.#options, autoAdvance: this.autoAdvance };
    const copy = new Particles(this.#shading, this.#renderer, this.sim.effect, options).copy(this);
    for (const child of this.children)
      if (recursive && !(child instanceof Instances)) copy.add(child.clone());
    return copy as this;
  }

  /** Frees the sim and the GPU's buffers. The object then shows nothing. */
  override dispose(): void {
    if (this.#layers.length === 0) return;

    for (const { mesh } of this.#layers) {
      mesh.removeFromParent();
      mesh.geometry.dispose();
      mesh.material.dispose();
    }
    this.#layers = [];
    this.sim.dispose();
    this.#shared.release();
    this.dispatchEvent({ type: 'dispose' });
  }

  #startFrame(): void {
    this.#isInFrame = true;
    queueMicrotask(() => (this.#isInFrame = false));

    const now = performance.now() / 1000;
    const seconds = Math.min(now - (this.#lastFrame ?? now), LONGEST_FRAME);
    this.#lastFrame = now;
    if (this.autoAdvance) this.advance(seconds);
    else if (!this.#isPlaced) this.teleport();
  }

  #follow(way: 'move' | 'teleport'): void {
    const rotation = this.getWorldQuaternion(new Quaternion()).normalize();
    this.#place.setFromMatrixPosition(this.matrixWorld).divideScalar(this.#unitsPerMetre);
    this.sim[way](this.#place.toArray(), rotation.toArray());
    this.#isPlaced = true;
  }

  #viewportHeight(): number {
    const renderer = this.#renderer;
    const height =
      renderer.getRenderTarget()?.viewport.height ??
      renderer.getViewport(new Vector4()).height * renderer.getPixelRatio();
    return Math.max(Math.round(height), 1);
  }

  #isClear(): boolean {
    let hasBackground = false as boolean;
    this.traverseAncestors((object) => {
      const { background, backgroundNode } = object as {
        background?: unknown;
        backgroundNode?: unknown;
      };
      hasBackground ||= Boolean(background ?? backgroundNode);
    });
    return !hasBackground && this.#renderer.getClearAlpha() < 1;
  }
}
