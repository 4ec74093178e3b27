// Makes the package's modules from the linker's one. Each part holds code that only some pages need,
// and mote.wasm has a placeholder for each of its functions, imported under the part's name.
//
//     node split.js BUILD_FOLDER
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';

const PARTS = {
  readers:
    /\/src\/io\/(points\/|mesh\/|image\/|map\/|text\/(json|csv)|audio\/sound|scene\/key_file)|lib(png|z|jansson)\.a/,
  gpu: /\/(gpu|device|compiler\/wgsl)\/|compiler\/emit\/glsl|\/gpu\.c/,
  solvers: /\/solvers\/(crowd|constraints)\/(?!gpu\/)/,
};

const FEATURES = 'simd threads bulk-memory mutable-globals sign-ext nontrapping-float-to-int';
const OPTIONS = ['-Oz', '--low-memory-unused', '--one-caller-inline-max-function-size', '0'];

/** @type {(program: string, ...words: string[]) => void} */
function binaryen(program, ...words) {
  const features = FEATURES.split(' ').map((name) => `--enable-${name}`);
  execFileSync(program, [...words, ...features], { stdio: 'inherit' });
}

process.chdir(process.argv[2] ?? '.');

// The map has a line with "object:(name)" for each function, in order. Binaryen names each function
// by that number, and -g keeps the names from one split to the next.
const [, code = ''] = readFileSync('whole.map', 'utf8').split(/ (?:CODE|DATA)\n/);
const functions = code.split('\n').filter((line) => line.includes(':('));

copyFileSync('whole.wasm', 'mote.wasm');
for (const [part, objects] of Object.entries(PARTS)) {
  const moved = functions.flatMap((line, index) => (objects.test(line) ? index : []));
  const file = `mote.${part}.wasm`;
  const names = [`--export-prefix=${part.charAt(0)}`, `--placeholder-namespace=${part}`];
  const outputs = ['-o1', 'mote.wasm', '-o2', file, '-g'];
  binaryen('wasm-split', 'mote.wasm', `--split-funcs=${moved.join()}`, ...names, ...outputs);
  binaryen('wasm-opt', file, '-o', file, ...OPTIONS);
}
binaryen('wasm-opt', 'mote.wasm', '-o', 'mote.wasm', ...OPTIONS);
