// The page's handle on an engine, which runs in a worker so that no scene can block the page.
import type { Call, Calls, Reply } from './protocol.ts';

export class Engine {
  readonly #worker = new Worker(new URL('worker.ts', import.meta.url), { type: 'module' });
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #failure: string | null = null;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#waiting.shift()?.(data);
    this.#worker.onerror = (event) => this.stop(event.message || 'its script did not load');
  }

  /** Calls are answered in order. One that rejects leaves the engine unfit for use. */
  async call<Name extends keyof Calls>(
    name: Name,
    request: Parameters<Calls[Name]>[0],
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.#failure !== null) throw new Error(this.#failure);

    this.#worker.postMessage({ name, request } satisfies Call);
    const reply = await new Promise<Reply>((resolve) => this.#waiting.push(resolve));
    if ('failure' in reply) throw new Error(reply.failure);
    return reply.result as Awaited<ReturnType<Calls[Name]>>;
  }

  /** Ends the worker, even in the middle of a step. Calls then reject with `reason`. */
  stop(reason: string): void {
    this.#failure ??= reason;
    this.#worker.terminate();
    for (const resolve of this.#waiting.splice(0)) resolve({ failure: reason });
  }
}
