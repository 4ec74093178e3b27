// Draws sims on a canvas, with either of mote's renderers.
import { type Camera, putCamera, readCamera } from './camera.ts';
import { checkOptions } from './error.ts';
import {
  mote_gl_renderer_info,
  mote_gl_target,
  mote_image,
  mote_renderer_desc,
} from './generated/c.ts';
import { chooseGpu, type Gpu } from './gpu/gpu.ts';
import { Resource } from './resource.ts';
import { Sim } from './sim.ts';
import type { Backend } from './types.ts';
import type { Engine } from './wasm/engine.ts';
import { array, expect, text } from './wasm/layout.ts';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

export interface ViewOptions {
  /** By default `'gpu'` for a sim on the GPU, and otherwise `'auto'`. */
  renderer?: Backend;

  /** The automatic camera, sizes and exposure are fitted to this much of the run. */
  seconds?: number;

  /** Fit them only to the moment at `seconds`, for a single picture. */
  still?: boolean;

  /** The systems to draw; by default, all. */
  systems?: readonly string[];
}

// One of the C API's two renderers, and the way from it to a canvas.
interface Painter {
  destroy: (renderer: number) => void;
  resize: (renderer: number, width: number, height: number, error: number) => number;
  choice: (renderer: number, index: number) => number;
  create(sim: number, desc: number, error: number): number;
  camera(renderer: number): number;
  paint(renderer: number, sim: number, camera: number, error: number): number;
}

function getContext(canvas: Canvas, kind: '2d' | 'webgpu'): unknown {
  const context = (canvas as OffscreenCanvas).getContext(kind);
  if (!context) throw new TypeError(`the canvas has another kind of context than "${kind}"`);
  return context;
}

function softwarePainter({ c, heap }: Engine, canvas: Canvas): Painter {
  const context = getContext(canvas, '2d') as CanvasRenderingContext2D;
  let picture: ImageData | undefined;

  function show({ width, height, format, pixels }: ReturnType<typeof mote_image.read>): void {
    if (picture?.width !== width || picture.height !== height)
      picture = context.createImageData(width, height);

    const to = new Uint32Array(picture.data.buffer);
    const { view } = heap;
    const [stride, alpha] = format === 'rgba8' ? [4, 0] : [3, 0xff000000];
    for (let i = 0; i < to.length; i++) to[i] = view.getUint32(pixels + i * stride, true) | alpha;
    context.putImageData(picture, 0, 0);
  }

  return {
    create: c.mote_renderer_create,
    destroy: c.mote_renderer_destroy,
    resize: c.mote_renderer_resize,
    choice: c.mote_renderer_choice,
    camera: c.mote_renderer_camera,
    paint(renderer, sim, camera, error) {
      const image =
        c.mote_renderer_set_camera(renderer, camera, error) && c.mote_render(renderer, sim, error);
      if (image) show(mote_image.read(heap, image));
      return image;
    },
  };
}

function gpuPainter({ c, heap }: Engine, canvas: Canvas, gpu: Gpu, gl: number): Painter {
  const context = getContext(canvas, 'webgpu') as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device: gpu.device, format, alphaMode: 'premultiplied' });

  return {
    create: (sim, desc, error) => c.mote_gl_renderer_create(gl, sim, desc, error),
    destroy: c.mote_gl_renderer_destroy,
    resize: c.mote_gl_renderer_resize,
    choice: c.mote_gl_renderer_choice,
    camera: (renderer) =>
      c.mote_gl_renderer_describe(renderer) + mote_gl_renderer_info.offsets.camera,
    paint: (renderer, sim, camera, error) =>
      gpu.withTarget(context.getCurrentTexture(), (webgpuTexture) => {
        const target = heap.describe(mote_gl_target, c.mote_gl_target_init, { webgpuTexture });
        return c.mote_gl_render_to(renderer, sim, camera, target, error);
      }),
  };
}

/** Draws an effect's sims on one canvas, as its scene says. It lasts as long as the effect. */
export class View extends Resource {
  readonly renderer: 'cpu' | 'gpu';
  readonly canvas: Canvas;
  readonly #painter: Painter;
  #size: [width: number, height: number];

  /** @internal */
  constructor(sim: Sim, canvas: Canvas, options: ViewOptions) {
    checkOptions(options, ['renderer', 'seconds', 'still', 'systems']);
    expect(typeof (canvas as Canvas | null)?.getContext === 'function', 'canvas', 'one', canvas);

    const { engine } = sim;
    const { c, heap, gpu } = engine;
    const { renderer = sim.backend === 'gpu' ? 'gpu' : 'auto', systems = [], ...fields } = options;
    const gl = chooseGpu(engine, renderer, 'renderer');
    const painter =
      gl && gpu ? gpuPainter(engine, canvas, gpu, gl) : softwarePainter(engine, canvas);
    const [width, height] = [Math.max(canvas.width, 1), Math.max(canvas.height, 1)];
    const pointer = engine.call((error) => {
      const desc = heap.describe(mote_renderer_desc, c.mote_renderer_desc_init, {
        ...fields,
        width,
        height,
        systems: heap.put(array(text, systems.length), systems, 'systems'),
        systemCount: systems.length,
      });
      return painter.create(sim.pointer, desc, error);
    });

    super('view', engine, [sim.effect], pointer, painter.destroy);
    this.renderer = gl ? 'gpu' : 'cpu';
    this.canvas = canvas;
    this.#painter = painter;
    this.#size = [width, height];
  }

  /** The camera of the last picture, with any automatic values. */
  get camera(): Camera {
    return readCamera(this.engine, this.#painter.camera(this.pointer));
  }

  /** What was chosen for the scene, as `settings` that give the same pictures with no fitting. */
  get choices(): string[] {
    const choices = [];
    for (let at; (at = this.#painter.choice(this.pointer, choices.length));)
      choices.push(this.engine.heap.readText(at));
    return choices;
  }

  /**
   * Draws any sim of the effect, at the canvas's present size. With no `camera` it uses the
   * scene's, and what `camera` omits stays as in the last picture.
   */
  draw(sim: Sim, camera?: Partial<Camera>): void {
    const { engine, pointer } = this;
    const shown = this.pointerOf(sim, Sim, 'the sim');
    const { width, height } = this.canvas;
    if (width === 0 || height === 0) return;

    if (width !== this.#size[0] || height !== this.#size[1]) {
      engine.call((error) => this.#painter.resize(pointer, width, height, error));
      this.#size = [width, height];
    }
    engine.call((error) =>
      this.#painter.paint(pointer, shown, putCamera(engine, camera, camera && this.camera), error),
    );
  }

  /** Resolves when the GPU has done its work so far. Await it, so that frames do not pile up. */
  async finished(): Promise<void> {
    if (this.renderer === 'gpu') await this.engine.gpu?.device.queue.onSubmittedWorkDone();
  }
}
