// Renders a scene from time 0, frame by frame, in an engine of its own, and encodes the frames. So
// a video is smooth however slow the machine is.
import {
  BufferTarget,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  CanvasSource,
  WebMOutputFormat,
} from 'mediabunny';
import type { Camera } from 'mote-engine';
import type { Problem } from '../editor/authoring.ts';
import { Engine } from '../engine/client.ts';
import type { Backend, FrameRequest, Size, Source } from '../engine/protocol.ts';

// Particles are fine detail in constant motion, which needs far more bits than a camera's video.
const BITS_PER_PIXEL = 0.35;

export interface VideoOptions {
  source: Source;
  backend: Backend;
  camera: Camera | null;
  size: Size;
  seconds: number;
  framesPerSecond: number;
  signal: AbortSignal;
  onProgress: (done: number, frames: number) => void;
}

function throwErrors(problems: Problem[]): void {
  const error = problems.find(({ severity }) => severity === 'error');
  if (error) throw new Error(error.message);
}

async function renderAt(engine: Engine, time: number, view: FrameRequest): Promise<ImageBitmap> {
  for (;;) {
    const { picture, isSeeking, problems } = await engine.call('frame', { ...view, seek: time });
    throwErrors(problems);
    if (picture && !isSeeking) return picture;
    picture?.close();
  }
}

export async function createVideo(
  options: VideoOptions,
): Promise<{ blob: Blob; extension: string }> {
  const { source, backend, camera, size, framesPerSecond, signal } = options;
  const quality = new Quality({
    bitrate: Math.round(size.width * size.height * framesPerSecond * BITS_PER_PIXEL),
  });
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'vp8'], { ...size, quality });
  if (!codec) throw new Error('this browser cannot encode video of that size');
  signal.throwIfAborted();

  const format =
    codec === 'avc' ? new Mp4OutputFormat({ fastStart: 'in-memory' }) : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const canvas = new OffscreenCanvas(size.width, size.height);
  const context = canvas.getContext('2d', { alpha: false });
  const track = new CanvasSource(canvas, { codec, quality });
  output.addVideoTrack(track, { frameRate: framesPerSecond });

  const engine = new Engine();
  signal.addEventListener('abort', () => engine.stop('cancelled'));
  try {
    await output.start();
    const request = { source, backend, size, mode: 'film', isPlaying: false } as const;
    throwErrors((await engine.call('load', request)).problems);

    const frames = Math.max(Math.round(options.seconds * framesPerSecond), 1);
    for (let index = 0; index < frames; index++) {
      options.onProgress(index, frames);
      const picture = await renderAt(engine, (index + 1) / framesPerSecond, { size, camera });
      context?.clearRect(0, 0, size.width, size.height);
      context?.drawImage(picture, 0, 0);
      picture.close();
      await track.add(index / framesPerSecond, 1 / framesPerSecond);
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  } finally {
    engine.stop('finished');
  }

  const blob = new Blob([output.target.buffer ?? ''], { type: format.mimeType });
  return { blob, extension: format.fileExtension.slice(1) };
}
