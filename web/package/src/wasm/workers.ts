// Starts the threads that share the module's memory and run its tasks.
import type { Heap } from './heap.ts';
import { node } from './module.ts';

const STACK_BYTES = 1 << 20;
const USUAL_MOST_THREADS = 8;

// As text, a worker's code needs no file, and so works through any bundler and from any origin.
const WORKER = `
function run({ module, parts, team, memory, stack }) {
  const imports = { env: { memory } };
  for (const { module: from, name, kind } of WebAssembly.Module.imports(module))
    if (kind === 'function')
      (imports[from] ??= {})[name] = () => { throw new Error('a worker called ' + name); };

  const { exports } = new WebAssembly.Instance(module, imports);
  for (const part of parts) new WebAssembly.Instance(part, { primary: exports });
  exports.__stack_pointer.value = stack;
  try { exports.mote_web_run_worker(team); } catch (error) { exports.mote_web_stop_workers(); throw error; }
}`;

// Only a cross-origin isolated page may share memory with its workers.
export function canShareMemory(): boolean {
  return (globalThis as Partial<typeof globalThis>).crossOriginIsolated ?? node !== undefined;
}

export function usualThreads(): number {
  if (!canShareMemory()) return 1;
  const cores = node?.('node:os').availableParallelism() ?? navigator.hardwareConcurrency;
  return Math.min(cores, USUAL_MOST_THREADS);
}

// What each worker instantiates, and whose tasks it takes.
export interface Team {
  module: WebAssembly.Module;
  parts: WebAssembly.Module[];
  team: number;
}

interface Thread {
  terminate(): unknown;
}

function startWorker(job: object): Thread {
  if (node) {
    const source = `${WORKER} run(process.getBuiltinModule('node:worker_threads').workerData);`;
    const { Worker } = node('node:worker_threads');
    const worker = new Worker(source, { eval: true, workerData: job, execArgv: [] });
    worker.unref();
    return worker;
  }

  const source = `${WORKER} onmessage = (event) => run(event.data);`;
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  worker.postMessage(job);
  return worker;
}

// Nothing waits for a worker, so one that a page's policy forbids only leaves more for the others.
export function startWorkers(team: Team, heap: Heap, count: number): Thread[] {
  const stacks = heap.allocate(count * STACK_BYTES);
  return Array.from({ length: count }, (_, i) =>
    startWorker({ ...team, memory: heap.memory, stack: stacks + (i + 1) * STACK_BYTES }),
  );
}
