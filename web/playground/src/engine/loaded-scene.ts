// One version of a scene: its effect, a sim and a view, and how it takes over from the one before.
import { MoteError, pointUnder } from 'mote-engine';
import type { Camera, Effect, Listener, Mote, Sim, View } from 'mote-engine';
import { History } from './history.ts';
import { wideningFor } from './lens.ts';
import type { Outline } from './outline.ts';
import type { Heard, LoadRequest, Pointer, SceneInfo, Size, SystemStats } from './protocol.ts';

export const SCENE_FILE = 'scene.yaml';
const SMOOTH_STEP_RATE = 50; // from this rate up, a frame shows whole steps
const USUAL_SAMPLE_RATE = 48_000;

export interface Recipe {
  request: LoadRequest;
  files: Record<string, ArrayBuffer>;
  outline: Outline;
  /** What the renderer chose for an earlier version, as settings. */
  choices: string[];
  /** For a sim whose particles will be replaced. It cannot go back to time 0. */
  skipsPrewarm: boolean;
}

/** Whether the engine agreed to `action`. */
function succeeds(action: () => void): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (error instanceof MoteError) return false;
    throw error;
  }
}

export class LoadedScene {
  readonly history = new History();
  readonly view: View;
  sim: Sim;
  readonly #canvas: OffscreenCanvas;
  readonly #statedMouse: number[] | null;
  #listener: Listener;
  #profiledSteps = 0;
  #passes: ReturnType<Sim['costs']> = [];

  static async load(mote: Mote, recipe: Recipe): Promise<LoadedScene> {
    const { request, files, outline, choices, skipsPrewarm } = recipe;
    const settings = [...choices, ...outline.widened(wideningFor(request.size))];
    if (request.isListening) settings.push('audio=live');
    if (skipsPrewarm) settings.push('prewarm=0');

    // With no baseUrl, the engine fetches nothing.
    const effect = await mote.load(request.source.text, { name: SCENE_FILE, files, settings });
    try {
      return new LoadedScene(recipe, effect);
    } catch (error) {
      effect.dispose();
      throw error;
    }
  }

  private constructor(
    readonly recipe: Recipe,
    readonly effect: Effect,
  ) {
    const { size, source } = recipe.request;
    this.sim = this.#createSim();
    this.#listener = effect.createListener(USUAL_SAMPLE_RATE);
    this.#canvas = new OffscreenCanvas(size.width, size.height);
    this.view = this.sim.createView(this.#canvas, {
      renderer: source.isTrusted ? undefined : 'cpu',
      seconds: effect.seconds,
    });

    const hasMouse = this.#has('mouse', 'vec2') || this.#has('mouse', 'vec3');
    this.#statedMouse = hasMouse ? this.sim.get('mouse') : null;
  }

  get info(): SceneInfo {
    const { seconds, stepRate, audio, parameters } = this.effect;
    const hasSound = audio !== '' || this.#listener.parameters.length > 0;
    const hasMidi = parameters.some(({ midi }) => midi >= 0);
    const hasMouse = this.#statedMouse !== null;
    const { backend } = this.sim;
    return {
      backend,
      renderer: this.view.renderer,
      seconds,
      stepRate,
      hasMouse,
      hasSound,
      hasMidi,
      audio,
    };
  }

  get choices(): string[] {
    return [...this.recipe.choices, ...this.view.choices];
  }

  restart(): void {
    const fresh = this.#createSim();
    this.sim.dispose();
    this.sim = fresh;
    this.history.hasDiverged = false;
    this.#profiledSteps = 0;
  }

  step(): void {
    this.sim.step();
    this.#profiledSteps++;
  }

  /** Takes the particles of `earlier`, and returns whether every system got them. */
  inherit(earlier: LoadedScene): boolean {
    if (this.#statedMouse && String(this.#statedMouse) === String(earlier.#statedMouse))
      this.sim.set('mouse', earlier.sim.get('mouse'));
    this.history.hasDiverged = true;

    // The earlier sim may have failed, or lost its GPU.
    let kept = 0;
    succeeds(() => (kept = this.sim.inherit(earlier.sim)));
    return kept === this.effect.systems.length || this.#resume(earlier);
  }

  point(pointer: Pointer, camera: Camera): void {
    if (!this.#statedMouse) return;

    const aspect = this.#canvas.width / this.#canvas.height;
    const position = pointUnder(camera, aspect, pointer.x, pointer.y, this.sim.get('mouse'));
    if (position) succeeds(() => this.sim.set('mouse', position));
    if (this.#has('mouse_down')) succeeds(() => this.sim.set('mouse_down', Number(pointer.isDown)));
    this.history.hasDiverged = true;
  }

  hear({ sampleRate, samples }: Heard): void {
    if (sampleRate !== this.#listener.sampleRate) {
      this.#listener.dispose();
      this.#listener = this.effect.createListener(sampleRate);
    }
    this.#listener.hear(samples, this.sim);
    this.history.hasDiverged = true;
  }

  control(shares: Map<number, number>): void {
    for (const { name, type, midi, min, max } of this.effect.parameters) {
      const share = shares.get(midi);
      if (share === undefined) continue;

      const low = isFinite(min) ? min : Math.min(0, max - 1);
      const value = low + share * ((isFinite(max) ? max : low + 1) - low);
      succeeds(() => this.sim.set(name, type === 'float' ? value : Math.round(value)));
      this.history.hasDiverged = true;
    }
  }

  async draw({ width, height }: Size, camera: Camera | null): Promise<ImageBitmap> {
    if (this.#canvas.width !== width || this.#canvas.height !== height)
      Object.assign(this.#canvas, { width, height });

    this.view.draw(this.sim, camera ?? undefined);
    const picture = this.#canvas.transferToImageBitmap();
    await this.view.finished();
    return picture;
  }

  /** The times are those of the steps since the last call, if there were any. */
  async stats(): Promise<SystemStats[]> {
    const counts = await this.sim.request();
    const steps = this.#profiledSteps;
    if (steps > 0) {
      this.#passes = this.sim.costs().map((cost) => ({ ...cost, seconds: cost.seconds / steps }));
      this.#profiledSteps = 0;
      this.sim.profile();
    }

    return this.effect.systems.map(({ name }) => ({
      name,
      count: counts.count(name),
      passes: this.#passes.filter((pass) => pass.system === name),
    }));
  }

  #createSim(): Sim {
    const { source, backend, mode } = this.recipe.request;
    const sim = this.effect.createSim({
      backend: source.isTrusted ? backend : 'cpu',
      interpolate: mode === 'film' || this.effect.stepRate < SMOOTH_STEP_RATE,
    });
    sim.profile();
    return sim;
  }

  #has(parameter: string, type?: string): boolean {
    return this.effect.parameters.some(
      (each) => each.name === parameter && (type ?? each.type) === each.type,
    );
  }

  // Rope and cloth are never inherited, but a snapshot carries them over if only constants have
  // changed. The snapshot holds the old constants, so the new ones are set again.
  #resume(earlier: LoadedScene): boolean {
    const constants = this.effect.parameters.map(({ name }) => [name, this.sim.get(name)] as const);
    if (!succeeds(() => this.sim.restore(earlier.sim.save()))) return false;

    for (const [name, value] of constants) this.sim.set(name, value);
    return true;
  }
}
