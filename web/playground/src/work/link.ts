// A scene as the end of a link: `1.` and then, in base64url, the zlib stream of the JSON
// {name, text, files: {NAME: base64}}. Every later release must open version 1.
import { filesToBase64, fromBase64, toBase64 } from './base64.ts';
import { isOutside, MAX_NAME_LENGTH, type Scene } from './scene.ts';

const VERSION = '1';
const MAX_JSON_BYTES = 2 ** 20;
const MAX_TEXT_LENGTH = 100_000;
const MAX_FILES = 64;
const MAX_PATH_LENGTH = 1000;

// Files are left out of a link that they would make longer, since mail and chat would cut it.
const MAX_LENGTH_WITH_FILES = 32_000;

const DAMAGED = 'The link is damaged, or was cut short.';
const TOO_LARGE = 'The scene is too large for a link.';

export interface Link {
  code: string;
  /** The names of the files that did not fit. */
  leftOut: string[];
}

async function pack({ name, text }: Scene, files: Scene['files']): Promise<string | null> {
  const json = new Blob([JSON.stringify({ name, text, files: await filesToBase64(files) })]);
  if (json.size > MAX_JSON_BYTES || Object.keys(files).length > MAX_FILES) return null;

  const stream = json.stream().pipeThrough(new CompressionStream('deflate'));
  const base64 = await toBase64(await new Response(stream).blob());
  return `${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

export async function encodeLink(scene: Scene): Promise<Link> {
  const bare = scene.text.length <= MAX_TEXT_LENGTH && (await pack(scene, {}));
  if (!bare) throw new Error(TOO_LARGE);

  const bytes = Object.values(scene.files).reduce((sum, file) => sum + file.size, 0);
  const whole = bytes < MAX_JSON_BYTES && (await pack(scene, scene.files));
  if (whole && whole.length <= MAX_LENGTH_WITH_FILES) return { code: whole, leftOut: [] };
  return { code: bare, leftOut: Object.keys(scene.files) };
}

async function inflate(blob: Blob): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_JSON_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });

  // A small piece cannot expand to much before the limit is checked.
  const PIECE = 4096;
  const bytes = new Uint8Array(await blob.arrayBuffer());
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(output) {
      if (offset < bytes.length) output.enqueue(bytes.subarray(offset, (offset += PIECE)));
      else output.close();
    },
  });

  const stream = pieces.pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit);
  return new Response(stream).text().catch(() => {
    throw size > MAX_JSON_BYTES ? new RangeError() : new Error();
  });
}

async function unpack(base64url: string): Promise<Scene> {
  if (base64url.length > 2 * MAX_JSON_BYTES) throw new RangeError();

  const json = await inflate(fromBase64(base64url.replaceAll('-', '+').replaceAll('_', '/')));
  const { name, text, files } = JSON.parse(json) as Record<string, unknown>;
  if (typeof name !== 'string' || typeof text !== 'string') throw new TypeError();

  const entries = Object.entries(files as Record<string, string>);
  if (text.length > MAX_TEXT_LENGTH || entries.length > MAX_FILES) throw new RangeError();
  if (entries.some(([path]) => path.length > MAX_PATH_LENGTH)) throw new RangeError();

  // Save would put such a path into its archive.
  if (entries.some(([path]) => isOutside(path))) throw new TypeError();
  return {
    name: name.slice(0, MAX_NAME_LENGTH),
    text,
    files: Object.fromEntries(entries.map(([path, data]) => [path, fromBase64(data)])),
    isTrusted: false,
  };
}

export async function decodeLink(code: string): Promise<Scene> {
  const [, version, data = ''] = /^(\d+)\.([\w-]*)/.exec(code) ?? [];
  if (version === undefined) throw new Error(DAMAGED);
  if (version !== VERSION) throw new Error('The link is for a later version of the playground.');

  return unpack(data).catch((error: unknown) => {
    throw new Error(error instanceof RangeError ? TOO_LARGE : DAMAGED);
  });
}
