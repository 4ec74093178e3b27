// One instance of the module: its imports, its context, and calls that turn C's errors into throws.
import { MoteError } from '../error.ts';
import { type Exports, type Imports, mote_error } from '../generated/c.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { Heap } from './heap.ts';
import { compile, type WasmSource } from './module.ts';
import { wasiImports } from './wasi.ts';
import { startWorkers, type Team } from './workers.ts';

const PAGE_BYTES = 1 << 16;
export const LEAST_MEMORY = 4 << 20; // these two are the linker's
export const MOST_MEMORY = 2 ** 31;
const ERROR_TEXT_SIZE = 1536;

const ESCAPE = new Error('longjmp');

type Functions = Record<string, ((...values: unknown[]) => unknown) | undefined>;

// The parts of the module that are fetched when a scene or a call first needs them.
export const LAZY_PARTS = ['readers', 'solvers'] as const;
type LazyPart = (typeof LAZY_PARTS)[number];

interface Settings {
  threads: number;
  maxMemory: number;
  onWarning: (warning: MoteError) => void;
  parts: Record<LazyPart, () => WasmSource>;
}

// A shared memory reserves its greatest size at once, which a phone may refuse.
function createMemory(most: number): WebAssembly.Memory {
  const [initial, maximum] = [LEAST_MEMORY / PAGE_BYTES, Math.floor(most / PAGE_BYTES)];
  try {
    return new WebAssembly.Memory({ initial, maximum, shared: true });
  } catch (error) {
    if (most / 2 < LEAST_MEMORY) throw error;
    return createMemory(most / 2);
  }
}

export class Engine {
  readonly c: Exports;
  readonly heap: Heap;
  readonly context: number;

  // They wait until the call ends, since a handler that threw would leave C's work half done.
  warnings: MoteError[] = [];

  readonly #stack: WebAssembly.Global<'i32'>;
  readonly #error: number;
  readonly #parts: Partial<Record<LazyPart, Promise<void>>> = {};
  #team: Team;
  #workers: { terminate(): unknown }[] = [];
  #isClosed = false;
  #crash: unknown;

  static async create(
    module: WebAssembly.Module,
    gpu: Gpu | null,
    options: Settings,
  ): Promise<Engine> {
    const memory = createMemory(options.maxMemory);

    // The imports need the instance's exports, so each finds its function when it is called.
    const functions: Functions = {};
    const imports: Record<string, WebAssembly.ModuleImports> = { env: { memory } };
    for (const { module: from, name, kind } of WebAssembly.Module.imports(module))
      if (kind === 'function') {
        const key = LAZY_PARTS.includes(from as LazyPart) ? `missing_${from}` : name;
        (imports[from] ??= {})[name] = (...values: unknown[]) => functions[key]?.(...values);
      }

    const instance = await WebAssembly.instantiate(module, imports);
    const engine = new Engine(module, instance, memory, gpu, functions, options);
    Object.assign(functions, engine.#hostImports(), wasiImports(engine.heap));
    if (gpu) await engine.#link(gpu.module);
    engine.#startWorkers();
    return engine;
  }

  private constructor(
    module: WebAssembly.Module,
    instance: WebAssembly.Instance,
    memory: WebAssembly.Memory,
    readonly gpu: Gpu | null,
    readonly imports: Functions,
    private readonly settings: Settings,
  ) {
    this.#team = { module, parts: [], team: 0 };
    this.c = instance.exports as unknown as Exports;
    this.heap = new Heap(memory, this.c);
    this.#stack = instance.exports.__stack_pointer as WebAssembly.Global<'i32'>;
    this.#error = this.heap.allocate(mote_error.size);
    this.context = this.call((error) => this.c.mote_web_create_context(settings.threads, error));
  }

  // Runs `work` in a scope of the heap, and throws if C has filled in `error` and the result is
  // false, NULL or -1.
  call<T>(work: (error: number) => T): T {
    if (this.#crash)
      throw new Error('this mote has crashed; create another', { cause: this.#crash });

    const { heap } = this;
    try {
      heap.view.setInt32(this.#error, 0);
      const result = heap.scope(() => work(this.#error));
      if ((!result || result === -1) && heap.view.getInt32(this.#error) !== 0)
        throw this.#readError(this.#error);
      return result;
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) this.#crash = error;
      throw error;
    } finally {
      for (const warning of this.warnings.splice(0)) this.settings.onWarning(warning);
    }
  }

  // A failure may be retried.
  loadPart(name: LazyPart): Promise<void> {
    return (this.#parts[name] ??= this.#fetchPart(name).catch((error: unknown) => {
      this.#parts[name] = undefined;
      throw error;
    }));
  }

  close(): void {
    this.#isClosed = true;
    this.c.mote_web_stop_workers();
    for (const worker of this.#workers) worker.terminate();
    this.gpu?.close();
  }

  async #fetchPart(name: LazyPart): Promise<void> {
    const part = await compile(this.settings.parts[name]());
    await this.#link(part);
    if (name !== 'solvers' || this.#isClosed) return;

    // Workers run this part too, and a waiting worker reads no message, so new ones take over.
    this.#team = { ...this.#team, parts: [part], team: this.c.mote_web_replace_workers() };
    this.#startWorkers();
  }

  #startWorkers(): void {
    const workers = startWorkers(this.#team, this.heap, this.settings.threads - 1);
    for (const worker of this.#workers) worker.terminate();
    this.#workers = workers;
  }

  // A part puts its functions in the table, over their placeholders.
  #link(part: WebAssembly.Module): Promise<unknown> {
    const primary = this.c as unknown as WebAssembly.ModuleImports;
    return WebAssembly.instantiate(part, { primary });
  }

  #readError(at: number): MoteError {
    const { c, heap } = this;
    return heap.scope(() => {
      const full = c.mote_error_format(at, heap.zeros(ERROR_TEXT_SIZE), ERROR_TEXT_SIZE);
      return new MoteError(mote_error.read(heap, at), heap.readText(full).trimEnd());
    });
  }

  #hostImports(): Partial<Imports> {
    const { c } = this;
    return {
      host_warn: (_user, warning) => this.warnings.push(this.#readError(warning)),
      host_seconds: () => performance.now() / 1000,
      host_escape: () => {
        throw ESCAPE;
      },
      host_catch: (work, job) => {
        const top = this.#stack.value;
        try {
          return c.mote_web_work(work, job);
        } catch (error) {
          if (error !== ESCAPE) throw error;
          this.#stack.value = top;
          return 0;
        }
      },
    };
  }
}
