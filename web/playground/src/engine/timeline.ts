// Brings a sim to the time that is to be shown: forward by steps, in slices that leave the worker
// free to answer, and backward through a snapshot or a restart.
import type { LoadedScene } from './loaded-scene.ts';

// The seconds that one frame's steps may take.
const PLAYING_BUDGET = 0.02;
const SEEKING_BUDGET = 0.1;
const LONGEST_FRAME = 0.1;

// The fractions of wall-clock time that snapshots may take. A GPU sim saves none while it plays.
const PLAYING_SHARE = 0.02;
const SEEKING_SHARE = 0.2;

// A frame within this fraction of a step's length counts as one step, or jitter would give frames
// of zero steps and of two.
const NEARLY_A_STEP = 0.12;
const ON_A_STEP = 1e-6;
const MOST_QUEUED_STEPS = 8;

const now = (): number => performance.now() / 1000;

export class Timeline {
  goal: number;
  isSeeking = false;
  /** The wall-clock time that a step has taken lately. */
  stepSeconds = 0;

  /** Seconds that the sim has run ahead of the wall clock, which the next frame gives back. */
  lead = 0;

  constructor(readonly scene: LoadedScene) {
    this.goal = scene.sim.time;
  }

  get stepsToGo(): number {
    return this.#wantedStep - Math.round(this.scene.sim.time * this.#stepRate);
  }

  play(elapsed: number): void {
    if (this.isSeeking) return;

    const isAStep = Math.abs(elapsed * this.#stepRate - 1) < NEARLY_A_STEP;
    const seconds = isAStep ? 1 / this.#stepRate : Math.min(elapsed, LONGEST_FRAME);
    this.goal += Math.max(seconds - this.lead, 0);
    this.lead = 0;
  }

  seek(time: number): void {
    const { scene } = this;
    this.goal = time;
    this.isSeeking = true;
    if (this.stepsToGo !== 0)
      scene.history.restore(scene.sim, (this.#wantedStep + ON_A_STEP) / this.#stepRate);
    if (this.stepsToGo < 0) scene.restart();
  }

  /** While playing, the steps may take as long as the drawing does. */
  async advance(drawSeconds: number): Promise<void> {
    const { scene } = this;
    const isOnGpu = scene.sim.backend === 'gpu';
    const share = this.isSeeking ? SEEKING_SHARE : isOnGpu ? 0 : PLAYING_SHARE;
    const budget = this.isSeeking ? SEEKING_BUDGET : Math.max(PLAYING_BUDGET, drawSeconds);

    const start = now();
    let steps = 0;
    while (this.stepsToGo > 0 && (steps === 0 || now() < start + budget)) {
      scene.history.save(scene.sim, share);
      scene.step();
      steps++;

      // A GPU's steps are only queued, so the budget means nothing unless some are waited for.
      const isDue = steps === 1 || steps % MOST_QUEUED_STEPS === 0;
      if (isOnGpu && isDue && this.stepsToGo > 0) await scene.view.finished();
    }
    if (steps > 0) this.stepSeconds = (now() - start) / steps;

    if (this.stepsToGo <= 0) {
      scene.sim.seek(this.goal);
      this.isSeeking = false;
    } else if (!this.isSeeking) {
      this.halt(); // so a scene too heavy for real time plays in slow motion
    }
  }

  halt(): void {
    this.goal = this.scene.sim.time;
    this.isSeeking = false;
  }

  get #stepRate(): number {
    return this.scene.effect.stepRate;
  }

  get #wantedStep(): number {
    return Math.ceil(this.goal * this.#stepRate - ON_A_STEP);
  }
}
