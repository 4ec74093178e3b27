// Paces the engine from the page. One call is under way at a time, and it carries the newest wishes,
// so edits and drags that come faster than the engine can follow are merged.
import type { Camera } from 'mote-engine';
import { reframe, wideningFor } from '../engine/lens.ts';
import type * as protocol from '../engine/protocol.ts';
import { Runner } from './runner.ts';
import { Screen } from './screen.ts';

// Milliseconds.
const STATS_INTERVAL = 500;
const SHARPEN_AFTER = 180;
const REPLAY_GRACE = 600; // an edit waits this long for the last one's replay to give a picture
const LONG_SEEK = 500;

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

export interface Stats {
  systems: protocol.SystemStats[];
  framesPerSecond: number;
  /** Sim seconds for each second. */
  speed: number;
  drawSeconds: number;
}

export interface Microphone {
  read(): protocol.Heard;
  close(): void;
}

export class Player extends EventTarget {
  readonly runner = new Runner(() => this.#announce());
  readonly screen: Screen;
  isPlaying = true;
  loops = false;
  /** Where the sim is, and where it is going. */
  time = 0;
  goal = 0;
  furthest = 0;
  stats: Stats | null = null;
  hasPicture = false;
  /** Null while the scene's own camera is used. */
  userCamera: Camera | null = null;
  microphone: Microphone | null = null;

  readonly #midi = new Map<number, number>();
  #shownCamera: Camera | null = null;
  #seek: number | undefined;
  #pointer: protocol.Pointer | undefined;
  #widening = 1;
  #isStale = false;
  #isWorking = false;
  #holds = 0;
  #seekingSince: number | null = null;
  #touchedAt = -Infinity;
  #playedAt: number | null = null;
  #meter = { since: 0, time: 0, frames: 0 };
  #wake: (() => void) | null = null;

  constructor(canvas: HTMLCanvasElement) {
    super();
    this.screen = new Screen(canvas, () => this.#touch());
  }

  get camera(): Camera | null {
    return this.userCamera ?? this.#shownCamera;
  }

  /** Whether the picture will stay as it is, but for playing. */
  get isSettled(): boolean {
    if (this.runner.hasPending || this.#isWorking) return false;
    return !this.runner.info || (!this.#isStale && (this.#isRunning || !this.#needsFrame));
  }

  /** Whether time is passing, as it does not during a pause, a scrub or a seek. */
  get isAdvancing(): boolean {
    return this.#isRunning && this.#seekingSince === null;
  }

  get isIdle(): boolean {
    return this.#wake !== null;
  }

  get isSeekingSlowly(): boolean {
    return this.#seekingSince !== null && performance.now() - this.#seekingSince > LONG_SEEK;
  }

  /** Calls `listener` now, and whenever anything here or in the runner may have changed. */
  observe(listener: () => void): void {
    this.addEventListener('change', listener);
    listener();
  }

  open(source: protocol.Source): void {
    this.#useMicrophone(null);
    this.#midi.clear();
    this.runner.open(source);
    this.screen.show(null);
    this.userCamera = this.#shownCamera = this.stats = this.#seekingSince = null;
    this.hasPicture = false;
    this.isPlaying = true;
    this.#rewind();
  }

  submit(source: protocol.Source, mode: protocol.LoadRequest['mode']): void {
    this.runner.submit(source, mode);
    if (mode === 'open') this.#rewind();
    this.#touch();
  }

  restart(): void {
    this.runner.restart();
    this.#rewind();
  }

  retry(): void {
    this.runner.retry();
    this.#rewind();
  }

  stop(): void {
    if (this.runner.isBusy) {
      this.runner.stop();
      return;
    }
    this.setPlaying(false);
    this.seek(this.time);
  }

  setPlaying(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.#redraw();
  }

  setLooping(loops: boolean): void {
    this.loops = loops;
    this.#announce();
  }

  seek(time: number): void {
    const stepRate = this.runner.info?.stepRate ?? 1;
    this.goal = this.#seek = Math.max(Math.round(time * stepRate), 0) / stepRate;
    this.#touch();
  }

  step(steps: number): void {
    this.isPlaying = false;
    this.seek(this.goal + steps / (this.runner.info?.stepRate ?? 1));
  }

  setCamera(camera: Camera | null): void {
    this.userCamera = camera;
    this.#touch();
  }

  point(pointer: protocol.Pointer): void {
    this.#pointer = pointer;
    this.#touch();
  }

  setMicrophone(microphone: Microphone | null): void {
    this.#useMicrophone(microphone);
    this.runner.refit();
    this.#touch();
  }

  /** `share` is from 0 to 1. */
  setMidiControl(control: number, share: number): void {
    this.#midi.set(control, share);
    this.#touch();
  }

  /** Keeps time still, as for a scrub or a dialog, until the returned function is called. */
  hold(): () => void {
    this.#holds++;
    return () => {
      this.#holds--;
      this.#redraw();
    };
  }

  /** All that the picture shows, at another size. */
  async picture(size: protocol.Size): Promise<ImageBitmap> {
    const camera = this.camera && reframe(this.camera, this.screen.sharpSize, size);
    return this.runner.picture({ size, camera });
  }

  /** Rejects if the engine cannot start, and otherwise never ends. */
  async run(): Promise<never> {
    await this.runner.start();
    for (;;) {
      if (wideningFor(this.screen.sharpSize) !== this.#widening) this.runner.refit();
      const isReplaying = performance.now() - (this.#seekingSince ?? -Infinity) < REPLAY_GRACE;
      if (this.runner.hasPending && !isReplaying) await this.#load();

      if (this.runner.info && (this.#isRunning || this.#needsFrame)) await this.#frame();
      else if (!this.runner.hasPending) await this.#sleep();
      else this.#seekingSince = null;
    }
  }

  get #isRunning(): boolean {
    return this.isPlaying && this.#holds === 0 && !this.runner.hasFailed;
  }

  get #needsFrame(): boolean {
    const isBlurred = this.#holds === 0 && !this.runner.hasFailed && !this.screen.isSharp;
    return this.#isStale || this.#seekingSince !== null || isBlurred;
  }

  #useMicrophone(microphone: Microphone | null): void {
    this.microphone?.close();
    this.microphone = microphone;
    this.runner.isListening = microphone !== null;
  }

  async #load(): Promise<void> {
    this.#isWorking = true;
    this.#widening = wideningFor(this.screen.sharpSize);
    if (await this.runner.load(this.isPlaying, this.screen.movingSize)) {
      this.#isStale = true;
      this.#seekingSince = null;
      this.#meter.since = -Infinity;
    }
    this.#isWorking = false;
    this.#announce();
  }

  async #frame(): Promise<void> {
    const now = performance.now();
    const isRunning = this.#isRunning;
    const isMoving = isRunning || now - this.#touchedAt < SHARPEN_AFTER;
    const paced = this.#seekingSince === null ? nextFrame() : null;
    if (isMoving && !isRunning && !this.#isStale && paced) {
      await paced;
      return;
    }

    const request: protocol.FrameRequest = {
      size: isMoving ? this.screen.movingSize : this.screen.sharpSize,
      camera: this.userCamera,
      elapsed: isRunning ? (now - (this.#playedAt ?? now)) / 1000 : 0,
      seek: this.#seek,
      pointer: this.#pointer,
      heard: isRunning ? this.microphone?.read() : undefined,
      midi: this.#midi,
      wantsStats: !isRunning || now - this.#meter.since > STATS_INTERVAL,
    };
    this.#playedAt = isRunning ? now : null;
    this.#seek = this.#pointer = undefined;
    this.#isWorking = this.#isStale;
    this.#isStale = false;

    const frame = await this.runner.frame(request);
    this.#isWorking = false;
    this.#seekingSince = frame?.isSeeking ? (this.#seekingSince ?? now) : null;
    if (frame) this.#show(frame, isMoving);
    this.#announce();
    await paced;
  }

  #show(frame: protocol.Frame, isMoving: boolean): void {
    const { info, machine } = this.runner;
    this.time = frame.time;
    this.goal = this.#seek ?? frame.goal;
    this.furthest = Math.max(this.furthest, this.goal);

    if (frame.picture) {
      const isSoftware = info?.renderer === 'cpu' || machine?.gpu?.isSoftware;
      if (isMoving) this.screen.adapt(isSoftware ? frame.drawSeconds : 0);
      this.screen.show(frame.picture);
      this.#shownCamera = frame.camera;
      this.#meter.frames++;
      this.hasPicture = true;
    }

    if (frame.stats) {
      const now = performance.now();
      const seconds = (now - this.#meter.since) / 1000;
      this.stats = {
        systems: frame.stats,
        framesPerSecond: this.#isRunning ? this.#meter.frames / seconds : 0,
        speed: (frame.time - this.#meter.time) / seconds,
        drawSeconds: frame.drawSeconds,
      };
      this.#meter = { since: now, time: frame.time, frames: 0 };
    }

    const isAtEnd = this.goal > (info?.seconds ?? Infinity) && (this.loops || frame.isOver);
    if (this.#isRunning && isAtEnd) this.seek(0);
  }

  async #sleep(): Promise<void> {
    this.#playedAt = null;
    const woken = new Promise<void>((resolve) => (this.#wake = resolve));
    this.#announce();
    await woken;
    this.#wake = null;
  }

  #rewind(): void {
    this.time = this.goal = this.furthest = 0;
    this.#seek = undefined;
    this.#touch();
  }

  /** For a change that more of its kind may follow, so that it is drawn quickly first. */
  #touch(): void {
    this.#touchedAt = performance.now();
    this.#redraw();
  }

  #redraw(): void {
    this.#isStale = true;
    this.#wake?.();
    this.#announce();
  }

  #announce(): void {
    this.dispatchEvent(new Event('change'));
  }
}
