// The canvas that shows the worker's pictures, and the size at which to ask for them.
import type { Size } from '../engine/protocol.ts';

const MOST_PIXELS = 2560 * 1600;
const FEWEST_PIXELS = 640 * 420;
const DRAW_BUDGET = 0.018; // seconds
const FRAMES_JUDGED = 5;

export class Screen {
  readonly #context: ImageBitmapRenderingContext | null;
  #box: Size;
  #movingPixels = FEWEST_PIXELS;
  #drawTimes: number[] = [];

  constructor(
    readonly canvas: HTMLCanvasElement,
    onResize: () => void,
  ) {
    this.#context = canvas.getContext('bitmaprenderer');
    const measure = (): Size => ({
      width: Math.max(canvas.clientWidth, 1),
      height: Math.max(canvas.clientHeight, 1),
    });
    this.#box = measure();
    new ResizeObserver(() => {
      this.#box = measure();
      onResize();
    }).observe(canvas);
  }

  get sharpSize(): Size {
    return this.#sizeWithin(MOST_PIXELS);
  }

  /** Software renderers cost by the pixel, so a moving picture may have fewer. */
  get movingSize(): Size {
    return this.#sizeWithin(this.#movingPixels);
  }

  get isSharp(): boolean {
    const { width, height } = this.sharpSize;
    return this.canvas.width === width && this.canvas.height === height;
  }

  /** Fits `movingSize` to the time that a picture of that size took. */
  adapt(drawSeconds: number): void {
    if (this.#drawTimes.push(drawSeconds) < FRAMES_JUDGED) return;

    // A resize allocates, so small differences are left alone.
    const median = this.#drawTimes.sort((a, b) => a - b)[FRAMES_JUDGED >> 1] ?? 0;
    const room = Math.min(DRAW_BUDGET / median, 3);
    this.#drawTimes = [];
    if (room > 0.8 && room < 1.3) return;

    const { width, height } = this.movingSize;
    this.#movingPixels = Math.min(Math.max(width * height * room, FEWEST_PIXELS), MOST_PIXELS);
  }

  show(picture: ImageBitmap | null): void {
    const { canvas } = this;
    if (picture && (canvas.width !== picture.width || canvas.height !== picture.height))
      Object.assign(canvas, { width: picture.width, height: picture.height });
    this.#context?.transferFromImageBitmap(picture);
  }

  thumbnail({ width, height }: Size): Promise<Blob> {
    const { canvas } = this;
    const scale = Math.max(width / canvas.width, height / canvas.height);
    const [across, down] = [canvas.width * scale, canvas.height * scale];
    const small = new OffscreenCanvas(width, height);
    const context = small.getContext('2d');
    if (context) context.imageSmoothingQuality = 'high';
    context?.drawImage(canvas, (width - across) / 2, (height - down) / 2, across, down);
    return small.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
  }

  #sizeWithin(pixels: number): Size {
    const { width, height } = this.#box;
    const scale = Math.min(devicePixelRatio, Math.sqrt(pixels / (width * height)));
    return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  }
}
