// Finds and compiles mote.wasm and its parts.
import { MoteError } from '../error.ts';

export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

// Node's modules are reached at run time, so that bundlers for browsers do not look for them.
export const node: NodeJS.Process['getBuiltinModule'] | undefined = (
  globalThis as { process?: { getBuiltinModule?: NodeJS.Process['getBuiltinModule'] } }
).process?.getBuiltinModule;

// Undefined if there is no such file. A server for single-page sites answers that with its page.
export async function readUrl(url: URL): Promise<Uint8Array<ArrayBuffer> | undefined> {
  try {
    if (node && url.protocol === 'file:') return await node('node:fs').promises.readFile(url);

    const response = await fetch(url);
    const isPage = response.ok && response.headers.get('content-type')?.startsWith('text/html');
    if (response.status === 404 || isPage) return undefined;
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    const message = `cannot read ${url.href}: ${(error as Error).message}`;
    throw new MoteError({ status: 'system', message });
  }
}

export async function requireUrl(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await readUrl(url);
  if (!bytes) throw new MoteError({ status: 'system', message: `there is no file at ${url.href}` });
  return bytes;
}

// Relative to the page or the worker, or in Node to the working folder.
export function toUrl(url: URL | string): URL {
  const page = (globalThis as Partial<typeof globalThis>).document?.baseURI;
  const place = page ?? (globalThis as Partial<typeof globalThis>).location?.href;
  return new URL(url, place ?? node?.('node:url').pathToFileURL('./'));
}

// Bundlers find the files by these very expressions.
export const engineUrl = (): URL => new URL('./mote.wasm', import.meta.url);
export const readersUrl = (): URL => new URL('./mote.readers.wasm', import.meta.url);
export const solversUrl = (): URL => new URL('./mote.solvers.wasm', import.meta.url);
export const gpuUrl = (): URL => new URL('./mote.gpu.wasm', import.meta.url);

export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof URL || typeof source === 'string')
    return WebAssembly.compile(await requireUrl(toUrl(source)));
  return source instanceof WebAssembly.Module ? source : WebAssembly.compile(source);
}
