// Colliders that a program adds, moves and removes while sims run.
import { checkOptions } from './error.ts';
import { mote_collider_desc, mote_colliders_desc } from './generated/c.ts';
import { Resource } from './resource.ts';
import type { Quat, Vec3 } from './types.ts';
import { checked, copyNumbers } from './wasm/arguments.ts';
import { expect, i32, vec3, vec4 } from './wasm/layout.ts';

export interface CollidersOptions {
  /** Up to 4,096; 256 by default. It also limits the number of meshes. */
  maxColliders?: number;

  /** In all the meshes together; 10,000 by default. */
  maxTriangles?: number;
}

/** A plane is solid below its own y = 0, and a capsule lies along its own y axis. */
export type ColliderShape =
  | { shape: 'plane' }
  | { shape: 'sphere'; radius?: number; container?: boolean }
  | { shape: 'capsule'; radius?: number; height?: number; container?: boolean }
  | { shape: 'box'; size?: Vec3; container?: boolean }
  | { shape: 'mesh'; mesh: number; scale?: number };

/**
 * A `radius` is 0.5 by default, a box's whole `size` is 1 each way, and the `height` between the
 * centres of a capsule's caps is 1. A `container` keeps particles inside.
 */
export type ColliderOptions = ColliderShape & {
  position?: Vec3;
  rotation?: Quat;

  /** It stops the systems whose `layers` share a bit with this; 1 by default. */
  layers?: number;
};

const SHAPE_KEYS = {
  plane: [],
  sphere: ['radius', 'container'],
  capsule: ['radius', 'height', 'container'],
  box: ['size', 'container'],
  mesh: ['mesh', 'scale'],
};

/**
 * A set of colliders in world space. Give it to sims as their option `colliders`, and it stops the
 * particles of each system that has `collide_world`. Disposing of it disposes of those sims.
 */
export class Colliders extends Resource {
  /** @internal */
  constructor(mote: Resource, options: CollidersOptions) {
    checkOptions(options, ['maxColliders', 'maxTriangles']);
    const { engine } = mote;
    const { c, heap } = engine;
    const pointer = engine.call((error) => {
      const desc = heap.describe(mote_colliders_desc, c.mote_colliders_desc_init, options);
      return c.mote_colliders_create(mote.pointer, desc, error);
    });
    super('set of colliders', engine, [mote], pointer, c.mote_colliders_destroy);
  }

  /**
   * Copies a mesh, for any number of colliders to use, and returns its id. There are three
   * `positions` for each vertex, and three `indices` for each triangle. It may be open.
   */
  addMesh(positions: ArrayLike<number>, indices: ArrayLike<number>): number {
    const { c, heap } = this.engine;
    for (const [name, { length }] of Object.entries({ positions, indices }))
      expect(length % 3 === 0, `the length of ${name}`, 'a multiple of 3', length);

    return this.#call(c.mote_colliders_add_mesh, () => [
      copyNumbers(heap, Float32Array, positions, 'positions', positions.length),
      positions.length / 3,
      copyNumbers(heap, Uint32Array, indices, 'indices', indices.length),
      indices.length / 3,
    ]);
  }

  /** Throws while a collider uses the mesh. */
  removeMesh(mesh: number): void {
    this.#call(this.engine.c.mote_colliders_remove_mesh, () => [this.#id(mesh)]);
  }

  /** Returns the collider's id, which is also the `stuck` of a particle that sticks to it. */
  add(options: ColliderOptions): number {
    const { c, heap } = this.engine;
    const { size, ...fields } = options as ColliderOptions & { size?: Vec3 };
    const shapes = Object.keys(SHAPE_KEYS);
    expect(shapes.includes(options.shape), 'shape', `one of ${shapes.join(', ')}`, options.shape);
    const known = ['shape', 'position', 'rotation', 'layers', ...SHAPE_KEYS[options.shape]];
    checkOptions(options, known as (keyof ColliderOptions)[]);

    const boxSize = size === undefined ? size : checked(heap, vec3, size, 'size');
    return this.#call(c.mote_colliders_add, () => [
      heap.describe(mote_collider_desc, c.mote_collider_desc_init, { ...fields, boxSize }),
    ]);
  }

  /** Particles that are stuck to the collider come free. */
  remove(id: number): void {
    this.#call(this.engine.c.mote_colliders_remove, () => [this.#id(id)]);
  }

  /**
   * In each sim's next step or advance, the collider sweeps to this pose and pushes the particles
   * in its way. With no `rotation`, it keeps the one that it has.
   */
  move(id: number, position: Vec3, rotation?: Quat): void {
    this.#call(this.engine.c.mote_colliders_move, () => this.#place(id, position, rotation));
  }

  /** Moves the collider at once. It pushes nothing, and carries only the particles stuck to it. */
  teleport(id: number, position: Vec3, rotation?: Quat): void {
    this.#call(this.engine.c.mote_colliders_teleport, () => this.#place(id, position, rotation));
  }

  /** The pose that the collider was last given. */
  pose(id: number): { position: Vec3; rotation: Quat } {
    const { c, heap } = this.engine;
    return heap.scope(() => {
      const [position, rotation] = [heap.zeros(vec3.size), heap.zeros(vec4.size)];
      this.#call(c.mote_colliders_pose, () => [this.#id(id), position, rotation]);
      return { position: vec3.read(heap, position), rotation: vec4.read(heap, rotation) };
    });
  }

  /** A sim's `shiftOrigin` shifts its set too. If the set may have no sims, call this first. */
  shiftOrigin(origin: Vec3): void {
    const { c, heap } = this.engine;
    this.#call(c.mote_colliders_shift_origin, () => [heap.put(vec3, origin, 'origin')]);
  }

  #call(target: (...values: number[]) => number, middle: () => number[]): number {
    return this.engine.call((error) => target(this.pointer, ...middle(), error));
  }

  #id(id: number): number {
    return checked(this.engine.heap, i32, id, 'the id');
  }

  #place(id: number, position: Vec3, rotation = this.pose(id).rotation): number[] {
    const { heap } = this.engine;
    return [
      this.#id(id),
      heap.put(vec3, position, 'position'),
      heap.put(vec4, rotation, 'rotation'),
    ];
  }
}
