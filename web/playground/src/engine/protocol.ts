// What the page asks of the engine's worker, and what it gets back.
import type { Camera, OperatorInfo } from 'mote-engine';
import type { Problem } from '../editor/authoring.ts';

export type Backend = 'auto' | 'cpu' | 'gpu';

export interface Source {
  text: string;
  files: Record<string, Blob>;
  /** A GPU cannot be interrupted, so a scene that is not trusted neither runs nor draws on it. */
  isTrusted: boolean;
}

export interface Machine {
  operators: OperatorInfo[];
  threads: number;
  gpu: { name: string; isSoftware: boolean } | null;
}

export interface LoadRequest {
  source: Source;
  backend: Backend;
  /**
   * `open` starts at time 0. `edit` goes on from the running scene. `tweak` does too, and keeps the
   * automatic camera, sizes and exposure. `film` opens a scene that is drawn between its steps.
   */
  mode: 'open' | 'edit' | 'tweak' | 'film';
  isPlaying: boolean;
  /** The microphone takes the place of the scene's sound. */
  isListening?: boolean;
  size: Size;
}

export interface SceneInfo {
  backend: 'cpu' | 'gpu';
  renderer: 'cpu' | 'gpu';
  seconds: number;
  stepRate: number;
  hasMouse: boolean;
  hasSound: boolean;
  hasMidi: boolean;
  /** The sound's file, or ''. */
  audio: string;
}

export interface LoadResult {
  /** Null if the scene has an error. Then the earlier scene is still loaded. */
  info: SceneInfo | null;
  problems: Problem[];
}

export interface Size {
  width: number;
  height: number;
}

/** From 0 to 1, from the picture's upper left. */
export interface Pointer {
  x: number;
  y: number;
  isDown: boolean;
}

/** What the microphone has heard since the last frame. */
export interface Heard {
  sampleRate: number;
  samples: Float32Array;
}

export interface FrameRequest {
  size: Size;
  /** Null for the scene's own. */
  camera: Camera | null;
  /** Seconds to play. */
  elapsed?: number;
  seek?: number;
  pointer?: Pointer;
  heard?: Heard;
  /** From 0 to 1, for each MIDI control that has been moved. */
  midi?: Map<number, number>;
  wantsStats?: boolean;
}

export interface SystemStats {
  name: string;
  count: number;
  /** The mean of a step. */
  passes: { name: string; seconds: number }[];
}

export interface Frame {
  /** Null while the last picture is nearer to `goal` than the sim is. */
  picture: ImageBitmap | null;
  camera: Camera | null;
  time: number;
  /** The time that the sim is at, or is on its way to. */
  goal: number;
  isSeeking: boolean;
  isOver: boolean;
  drawSeconds: number;
  stats: SystemStats[] | null;
  /** After an error, the sim cannot go on. */
  problems: Problem[];
}

export interface Calls {
  machine(request: null): Machine;
  load(request: LoadRequest): Promise<LoadResult>;
  frame(request: FrameRequest): Promise<Frame>;
}

export interface Call {
  name: keyof Calls;
  request: unknown;
}

export type Reply = { result: unknown } | { failure: string };
