// Makes the package's two modules from the linker's one. mote.readers.wasm has the code that reads
// points, meshes, images, maps, sounds and keys, and mote.wasm has a placeholder for each function.
//
//     node split.js BUILD_FOLDER
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const READERS =
  /\/src\/io\/(points\/|mesh\/|image\/|map\/|text\/(json|csv)|audio\/sound|scene\/key_file)|lib(png|z|jansson)\.a/;

const FEATURES = 'simd threads bulk-memory mutable-globals sign-ext nontrapping-float-to-int';
const OPTIONS = ['-Oz', '--low-memory-unused', '--one-caller-inline-max-function-size', '0'];
const MODULES = ['mote.wasm', 'mote.readers.wasm'];

/** @type {(program: string, ...words: string[]) => void} */
function binaryen(program, ...words) {
  const features = FEATURES.split(' ').map((name) => `--enable-${name}`);
  execFileSync(program, [...words, ...features], { stdio: 'inherit' });
}

process.chdir(process.argv[2] ?? '.');

// The map has a line with "object:(name)" for each function, in order. Binaryen numbers them so too.
const [, code = ''] = readFileSync('whole.map', 'utf8').split(/ (?:CODE|DATA)\n/);
const functions = code.split('\n').filter((line) => line.includes(':('));
const moved = functions.flatMap((line, index) => (READERS.test(line) ? index : []));

const [first = '', second = ''] = MODULES;
const outputs = ['-o1', first, '-o2', second, '--export-prefix=%'];
binaryen('wasm-split', 'whole.wasm', `--split-funcs=${moved.join()}`, ...outputs);
for (const name of MODULES) binaryen('wasm-opt', name, '-o', name, ...OPTIONS);
