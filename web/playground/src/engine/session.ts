// The worker's state. It switches to a new version of the scene only when all of that works.
import { createMote, MoteError, type Camera, type Mote } from 'mote-engine';
import type { Problem } from '../editor/authoring.ts';
import { LoadedScene, SCENE_FILE, type Recipe } from './loaded-scene.ts';
import { Outline } from './outline.ts';
import type { Calls, Frame, FrameRequest, LoadRequest, LoadResult, Machine } from './protocol.ts';
import { Timeline } from './timeline.ts';

const MAX_MEMORY = 2 ** 30;
const MAX_WARNINGS = 20;
const LONGEST_REPLAY = 5; // seconds of wall-clock time

// The engine's advice on a missing file is for programs and the command line.
const NO_FILE = /([:;] )(the host has no such file|if you trust the scene.*)/;

function problemOf(error: unknown, severity: Problem['severity']): Problem {
  if (!(error instanceof MoteError)) throw error;

  const { file, line, column } = error;
  const reason = error.reason.replace(NO_FILE, '$1drop the file on this page');
  if (file === SCENE_FILE) return { severity, message: reason, line, column };

  const place = line > 0 ? `${file}, line ${line}` : file;
  return { severity, message: file ? `${place}: ${reason}` : reason, line: 0, column: 0 };
}

async function readFiles(files: Record<string, Blob>): Promise<Record<string, ArrayBuffer>> {
  const read = Object.entries(files).map(
    async ([name, file]) => [name, await file.arrayBuffer()] as const,
  );
  return Object.fromEntries(await Promise.all(read));
}

/** Disposes of `scene` if `start` throws. */
function startOrDispose<Result>(scene: LoadedScene, start: () => Result): Result {
  try {
    return start();
  } catch (error) {
    scene.effect.dispose();
    throw error;
  }
}

export class Session implements Calls {
  #timeline: Timeline | null = null;
  #camera: Camera | null = null;
  #shownTime = 0;
  #drawSeconds = 0;

  static async create(): Promise<Session> {
    const warnings = new Map<string, Problem>();
    const onWarning = (warning: MoteError): void => {
      if (warnings.size < MAX_WARNINGS)
        warnings.set(warning.message, problemOf(warning, 'warning'));
    };
    return new Session(await createMote({ maxMemory: MAX_MEMORY, onWarning }), warnings);
  }

  private constructor(
    private readonly mote: Mote,
    private readonly warnings: Map<string, Problem>,
  ) {}

  machine(): Machine {
    const { threads, gpu } = this.mote;
    return { operators: this.mote.operators(), threads, gpu };
  }

  async load(request: LoadRequest): Promise<LoadResult> {
    const earlier = this.#timeline;
    const recipe: Recipe = {
      request,
      files: await readFiles(request.source.files),
      outline: new Outline(request.source.text),
      choices: [],
      skipsPrewarm: false,
    };

    try {
      const isEdit = earlier && (request.mode === 'edit' || request.mode === 'tweak');
      const next = isEdit
        ? await this.#edit(earlier, recipe)
        : new Timeline(await LoadedScene.load(this.mote, recipe));
      this.#switchTo(next);
      return { info: next.scene.info, problems: this.#takeWarnings() };
    } catch (error) {
      return { info: null, problems: [problemOf(error, 'error'), ...this.#takeWarnings()] };
    }
  }

  async frame(request: FrameRequest): Promise<Frame> {
    const errors: Problem[] = [];
    const attempt = <Result>(work: Promise<Result>): Promise<Result | null> =>
      work.catch((error: unknown) => {
        errors.push(problemOf(error, 'error'));
        this.#current.halt();
        return null;
      });

    await attempt(this.#advance(request));
    const { scene, goal, isSeeking } = this.#current;
    const { time } = scene.sim;
    const isOnItsWay = isSeeking && (time < this.#shownTime || goal < this.#shownTime);
    const picture = isOnItsWay ? null : await attempt(this.#draw(request));
    const stats = request.wantsStats && !isSeeking ? await attempt(scene.stats()) : null;
    return {
      picture,
      camera: this.#camera,
      time,
      goal,
      isSeeking,
      isOver: stats !== null && stats.every(({ count }) => count === 0) && scene.sim.isOver,
      drawSeconds: this.#drawSeconds,
      stats,
      problems: [...errors.slice(0, 1), ...this.#takeWarnings()],
    };
  }

  get #current(): Timeline {
    if (!this.#timeline) throw new Error('no scene is loaded');
    return this.#timeline;
  }

  #switchTo(timeline: Timeline): void {
    this.#timeline?.scene.effect.dispose();
    this.#timeline = timeline;
  }

  #takeWarnings(): Problem[] {
    const warnings = [...this.warnings.values()];
    this.warnings.clear();
    return warnings;
  }

  async #edit(earlier: Timeline, recipe: Recipe): Promise<Timeline> {
    const { outline, request } = recipe;
    const before = earlier.scene;
    if (request.mode === 'tweak')
      recipe.choices = outline.keptChoices(before.recipe.outline, before.choices);

    // While paused, only a replay shows what a change to the simulation does.
    const inherits =
      !earlier.isSeeking && (request.isPlaying || outline.simulatesAs(before.recipe.outline));
    const quick = inherits && outline.hasPrewarm && (await this.#inheritQuickly(before, recipe));
    const scene = quick || (await LoadedScene.load(this.mote, recipe));

    return startOrDispose(scene, () => {
      const hasAll = Boolean(quick) || (inherits && scene.inherit(before));
      const replays = earlier.isSeeking || (!request.isPlaying && !hasAll);
      if (replays && inherits) scene.restart();

      // An endless loop compiles, and shows only when it runs.
      const goal = replays ? this.#replayGoal(earlier, scene) : null;
      if (goal === null ? request.isPlaying : goal > 0) {
        scene.step();
        if (request.mode === 'edit') scene.sim.finish();
      }

      const timeline = new Timeline(scene);
      timeline.stepSeconds = earlier.stepSeconds;
      if (goal !== null) timeline.seek(goal);
      else if (request.isPlaying) timeline.lead = 1 / scene.effect.stepRate;
      return timeline;
    });
  }

  // Prewarming can take seconds. It is not needed if all particles are inherited, and the renderer
  // has nothing to fit.
  async #inheritQuickly(before: LoadedScene, recipe: Recipe): Promise<LoadedScene | null> {
    const scene = await LoadedScene.load(this.mote, { ...recipe, skipsPrewarm: true });
    if (startOrDispose(scene, () => scene.view.choices.length === 0 && scene.inherit(before)))
      return scene;

    scene.effect.dispose();
    return null;
  }

  // Nobody wants to wait for the replay of a scene that was left playing for minutes.
  #replayGoal({ goal, stepSeconds }: Timeline, { effect }: LoadedScene): number {
    const isSlow = goal * effect.stepRate * stepSeconds > LONGEST_REPLAY;
    return isSlow ? Math.min(goal, effect.seconds) : goal;
  }

  async #advance({ seek, elapsed, pointer, heard, midi }: FrameRequest): Promise<void> {
    const { scene, goal } = this.#current;
    if (seek !== undefined && seek < goal && scene.recipe.skipsPrewarm) {
      const recipe = { ...scene.recipe, skipsPrewarm: false };
      this.#switchTo(new Timeline(await LoadedScene.load(this.mote, recipe)));
    }

    const timeline = this.#current;
    if (seek !== undefined) timeline.seek(seek);
    else if (elapsed) timeline.play(elapsed);
    if (pointer && this.#camera) timeline.scene.point(pointer, this.#camera);
    if (heard) timeline.scene.hear(heard);
    if (midi) timeline.scene.control(midi);
    await timeline.advance(this.#drawSeconds);
  }

  async #draw({ size, camera }: FrameRequest): Promise<ImageBitmap> {
    const { scene } = this.#current;
    const start = performance.now();
    const picture = await scene.draw(size, camera);
    this.#drawSeconds = (performance.now() - start) / 1000;
    this.#camera = scene.view.camera;
    this.#shownTime = scene.sim.time;
    return picture;
  }
}
