// Keeps a scene loaded in the engine: the newest version, or else the last one that worked. An
// engine that takes too long is replaced.
import type { Problem } from '../editor/authoring.ts';
import { Engine } from '../engine/client.ts';
import type * as protocol from '../engine/protocol.ts';
import { messageOf } from '../errors.ts';
import { forgive, hasHung, markHung, watch } from './watchdog.ts';

// Seconds that one call has taken.
const BUSY_AFTER = 0.5;
const YIELD_AFTER = 3; // to a newer edit
const GIVE_UP_AFTER = { trusted: 120, untrusted: 20 };

const MAX_PROBLEMS = 20;
const SUPERSEDED = 'superseded';

type Mode = protocol.LoadRequest['mode'];

export class Runner {
  backend: protocol.Backend = 'auto';
  machine: protocol.Machine | null = null;
  /** Of the scene that is loaded, if any. */
  info: protocol.SceneInfo | null = null;
  /** Of the newest version. */
  problems: Problem[] = [];
  /** Why the newest version was stopped. It runs again only after `retry` or an edit. */
  stopReason: string | null = null;
  /** The loaded scene had an error while it ran. */
  hasFailed = false;
  isBusy = false;
  isListening = false;

  #engine = new Engine();
  #newest: protocol.Source | null = null;
  #pending: { source: protocol.Source; mode: Mode } | null = null;
  #loaded: protocol.Source | null = null;
  #lastGood: protocol.Source | null = null;
  #isOpening = false;
  #scenesOpened = 0;

  constructor(private readonly onChange: () => void) {}

  get hasPending(): boolean {
    return this.#pending !== null;
  }

  /** Whether the picture is of an earlier version than the newest. */
  get isBehind(): boolean {
    return this.info !== null && this.#loaded !== this.#newest;
  }

  /** Of the picture. */
  get source(): protocol.Source | null {
    return this.#loaded;
  }

  /** Starts another scene, which has no earlier version to fall back on. */
  open(source: protocol.Source): void {
    this.#loaded = this.#lastGood = this.info = null;
    this.problems = [];
    this.#scenesOpened++;
    this.submit(source, 'open');
    if (hasHung(source.text)) {
      this.#pending = null;
      this.stopReason = 'It did not finish the last time that it ran.';
    }
  }

  /** Replaces any version that still waits. */
  submit(source: protocol.Source, mode: Mode): void {
    this.#isOpening ||= mode === 'open';
    this.#pending = { source, mode: this.#pending?.mode === 'edit' ? 'edit' : mode };
    this.#newest = source;
    this.stopReason = null;
  }

  retry(): void {
    if (!this.#newest) return;
    forgive(this.#newest.text);
    this.submit(this.#newest, 'open');
  }

  /** Goes back to time 0 of the newest version, or of the loaded one if that has an error. */
  restart(): void {
    if (this.#loaded && this.isBehind && !this.#pending) this.#fallBack(this.#loaded);
    else this.retry();
  }

  /** Loads the picture's version again, for a picture of another shape or for another sound. */
  refit(): void {
    if (this.#loaded) this.#pending ??= { source: this.#loaded, mode: 'edit' };
  }

  stop(): void {
    this.#engine.stop('You stopped it.');
  }

  /** Loads the version that waits, and returns whether that worked. */
  async load(isPlaying: boolean, size: protocol.Size): Promise<boolean> {
    if (!this.#pending) return false;

    const { source } = this.#pending;
    const mode = this.#isOpening || !this.info ? 'open' : this.#pending.mode;
    const request = {
      source,
      mode,
      backend: this.backend,
      isListening: this.isListening,
      isPlaying,
      size,
    };
    this.#pending = null;
    this.#isOpening = false;
    const opened = this.#scenesOpened;
    const result = await this.#guard(source, () => this.#engine.call('load', request));
    if (!result || opened !== this.#scenesOpened) return false;

    if (source === this.#newest) this.problems = result.problems;
    if (result.info) {
      this.info = result.info;
      this.#loaded = source;
      this.hasFailed = false;
    } else if (!this.info && this.#lastGood && this.#lastGood !== source) {
      this.#fallBack(this.#lastGood);
    }
    return result.info !== null;
  }

  async frame(request: protocol.FrameRequest): Promise<protocol.Frame | null> {
    const source = this.#loaded;
    const frame = source && (await this.#guard(source, () => this.#engine.call('frame', request)));
    if (!frame || source !== this.#loaded) return null;

    const hasError = frame.problems.some(({ severity }) => severity === 'error');
    this.hasFailed ||= hasError;
    if (!hasError && frame.picture) this.#lastGood = source;

    const news = frame.problems.filter(
      ({ message }) => !this.problems.some((known) => known.message === message),
    );
    if (news.length > 0 && !this.isBehind && (hasError || this.problems.length < MAX_PROBLEMS))
      this.problems = [...this.problems, ...news];
    return frame;
  }

  /** For an export. Its errors are not the scene's. */
  async picture(request: protocol.FrameRequest): Promise<ImageBitmap> {
    const source = this.#loaded;
    const frame = source && (await this.#guard(source, () => this.#engine.call('frame', request)));
    if (frame?.picture) return frame.picture;
    throw new Error(frame?.problems[0]?.message ?? 'the scene has no picture yet');
  }

  /** Waits for the engine's download, which the watchdog does not time. */
  async start(): Promise<void> {
    this.machine = await this.#engine.call('machine', null);
  }

  #fallBack(source: protocol.Source): void {
    this.#pending ??= { source, mode: 'open' };
  }

  async #guard<Result>(
    source: protocol.Source,
    call: () => Promise<Result>,
  ): Promise<Result | null> {
    const opened = this.#scenesOpened;
    const limit = GIVE_UP_AFTER[source.isTrusted ? 'trusted' : 'untrusted'];
    try {
      return await watch(source.text, call(), (seconds) => {
        const isLeft = opened !== this.#scenesOpened && seconds > BUSY_AFTER;
        const isOutdated = this.#pending !== null && seconds > YIELD_AFTER;
        if (seconds > limit) this.#engine.stop(`It gave no picture in ${limit} s.`);
        else if (isLeft || isOutdated) this.#engine.stop(SUPERSEDED);
        this.isBusy = seconds > BUSY_AFTER;
        this.onChange();
      });
    } catch (error) {
      this.#replaceEngine(source, messageOf(error));
      return null;
    } finally {
      this.isBusy = false;
    }
  }

  #replaceEngine(culprit: protocol.Source, reason: string): void {
    this.#engine.stop(reason);
    this.#engine = new Engine();
    this.#loaded = this.info = null;
    if (this.#lastGood === culprit) this.#lastGood = null;
    if (reason === SUPERSEDED) {
      forgive(culprit.text);
      return;
    }

    markHung(culprit.text);
    if (culprit === this.#newest) {
      this.stopReason = reason;
      this.problems = [];
    }
    if (this.#lastGood) this.#fallBack(this.#lastGood);
  }
}
