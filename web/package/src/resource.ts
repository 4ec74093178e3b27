// The lifetime of an object in the engine's memory.
import type { Engine } from './wasm/engine.ts';

/**
 * Holds memory that the garbage collector cannot free, until you dispose of it or of anything that
 * it was made from. After that, using it throws.
 */
export abstract class Resource {
  /** @internal */
  readonly engine: Engine;

  #pointer: number;
  readonly #kind: string;
  readonly #destroy: (pointer: number) => void;
  readonly #parents: Resource[];
  readonly #children = new Set<Resource>();

  /** @internal */
  constructor(
    kind: string,
    engine: Engine,
    parents: Resource[],
    pointer: number,
    destroy: (pointer: number) => void,
  ) {
    this.engine = engine;
    this.#kind = kind;
    this.#parents = parents;
    this.#pointer = pointer;
    this.#destroy = destroy;
    for (const parent of parents) parent.#children.add(this);
  }

  get isDisposed(): boolean {
    return this.#pointer === 0;
  }

  /** @internal */
  get pointer(): number {
    this.checkAlive();
    return this.#pointer;
  }

  /** @internal */
  checkAlive(): void {
    if (this.isDisposed) throw new Error(`this ${this.#kind} has been disposed of`);
  }

  /**
   * The pointer of an argument, which must be of the same instance of the module.
   * @internal
   */
  pointerOf<T extends Resource>(other: T, kind: { prototype: T }, name: string): number {
    if (!Object.prototype.isPrototypeOf.call(kind.prototype, other) || other.engine !== this.engine)
      throw new TypeError(`${name} must come from the same mote as this ${this.#kind}`);
    return other.pointer;
  }

  /** Frees this, and all that was made from it. Calling it again does nothing. */
  dispose(): void {
    if (this.isDisposed) return;

    for (const child of [...this.#children].reverse()) child.dispose();
    for (const parent of this.#parents) parent.#children.delete(this);
    const pointer = this.#pointer;
    this.#pointer = 0;
    this.#destroy(pointer);
  }
}
