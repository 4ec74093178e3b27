// Plays a scene on a canvas: the engine, the sim, the view and the frame loop in one call.
import { type Camera, pointUnder } from './camera.ts';
import { checkOptions } from './error.ts';
import { LOAD_OPTIONS, type LoadOptions, type SceneSource } from './load.ts';
import { createMote, type Mote, MOTE_OPTIONS, type MoteOptions } from './mote.ts';
import { type Sim, SIM_OPTIONS, type SimOptions } from './sim.ts';
import type { View } from './view.ts';
import { expect } from './wasm/layout.ts';

/** Here `backend` is `'auto'` by default, and `interpolate` is true. */
export interface PlayOptions extends MoteOptions, LoadOptions, SimOptions {
  /** Called before each frame advances the sim by `seconds`. */
  onFrame?: (sim: Sim, seconds: number) => void;
}

// A scene that is too heavy plays in slow motion, and not in ever longer frames.
const LONGEST_FRAME = 1 / 20;

// The software renderer's time grows with the pixels.
const MOST_PIXELS = { cpu: 1280 * 720, gpu: 3840 * 2160 };

export class Player {
  paused = false;

  /** If set, it overrides the scene's camera. */
  camera: Partial<Camera> | undefined;

  readonly #canvas: HTMLCanvasElement;
  readonly #listeners = new AbortController();

  /** @internal */
  constructor(
    readonly mote: Mote,
    readonly sim: Sim,
    readonly view: View,
    onFrame: PlayOptions['onFrame'],
  ) {
    this.#canvas = view.canvas as HTMLCanvasElement;
    this.#followPointer();
    this.#run(onFrame).catch(reportError);
  }

  /** Stops, and frees the engine. */
  dispose(): void {
    this.#listeners.abort();
    this.mote.dispose();
  }

  async #run(onFrame: PlayOptions['onFrame']): Promise<void> {
    const { sim, view } = this;
    let last = await new Promise(requestAnimationFrame);
    for (let now = last; !sim.isDisposed; now = await new Promise(requestAnimationFrame)) {
      const seconds = Math.min((now - last) / 1000, LONGEST_FRAME);
      last = now;
      if (!this.paused) onFrame?.(sim, seconds);
      if (view.isDisposed) return;

      if (!this.paused) sim.advance(seconds);
      fit(this.#canvas, MOST_PIXELS[view.renderer]);
      view.draw(sim, this.camera);
      await view.finished();
    }
  }

  // Sets the scene's `mouse` and `mouse_down`, if it has them, as `mote view` does.
  #followPointer(): void {
    const { sim, view } = this;
    const has = (name: string): boolean => sim.effect.parameters.some((p) => p.name === name);
    const follow = ({ offsetX, offsetY, buttons, type }: PointerEvent): void => {
      const isDown = (buttons & 1) !== 0 && type !== 'pointerleave';
      if (has('mouse_down')) sim.set('mouse_down', isDown);
      if (!isDown || !has('mouse')) return;

      const { clientWidth: width, clientHeight: height } = this.#canvas;
      const previous = sim.get('mouse');
      const at = pointUnder(
        view.camera,
        width / height,
        offsetX / width,
        offsetY / height,
        previous,
      );
      if (at) sim.set('mouse', at);
    };

    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointerleave'] as const)
      this.#canvas.addEventListener(type, follow, { signal: this.#listeners.signal });
  }
}

// Gives the canvas the screen's pixels for its size on the page.
function fit(canvas: HTMLCanvasElement, mostPixels: number): void {
  const { clientWidth, clientHeight } = canvas;
  const scale = Math.min(devicePixelRatio, Math.sqrt(mostPixels / (clientWidth * clientHeight)));
  const [width, height] = [Math.round(clientWidth * scale), Math.round(clientHeight * scale)];
  if (width === 0 || height === 0 || (width === canvas.width && height === canvas.height)) return;

  Object.assign(canvas, { width, height });

  // With no size in CSS, a canvas follows its pixels, and would grow in every frame.
  if (canvas.clientWidth !== clientWidth) canvas.style.width = `${clientWidth}px`;
  if (canvas.clientHeight !== clientHeight) canvas.style.aspectRatio = `${width} / ${height}`;
}

function pick<T extends object, Key extends keyof T>(from: T, keys: readonly Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, from[key]])) as Pick<T, Key>;
}

/** Plays a scene on a canvas, with WebGPU if there is a real GPU, and else on the CPU. */
export async function play(
  canvas: HTMLCanvasElement,
  scene: SceneSource,
  options: PlayOptions = {},
): Promise<Player> {
  checkOptions(options, [...MOTE_OPTIONS, ...LOAD_OPTIONS, ...SIM_OPTIONS, 'onFrame']);
  expect(canvas instanceof HTMLCanvasElement, 'canvas', 'a <canvas>', canvas);

  const mote = await createMote(pick(options, MOTE_OPTIONS));
  try {
    const effect = await mote.load(scene, pick(options, LOAD_OPTIONS));
    const { backend = 'auto', interpolate = true } = options;
    const sim = effect.createSim({ ...pick(options, SIM_OPTIONS), backend, interpolate });

    fit(canvas, MOST_PIXELS.cpu);
    return new Player(mote, sim, sim.createView(canvas), options.onFrame);
  } catch (error) {
    mote.dispose();
    throw error;
  }
}
