// Writes src/generated/c.ts, which declares the C functions and structs that the TypeScript names,
// and the linker's list of those functions. So neither can drift from the headers.
//
//     node bindings.js CLANG EXPORTS_FILE
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * A declaration in clang's syntax tree.
 * @typedef {{ kind: string, name: string, type: { qualType: string }, inner?: Node[] }} Node
 */

const folder = join(import.meta.dirname, '..');
const [clang = 'clang', exportsFile = 'exports.txt'] = process.argv.slice(2);

/** @type {Record<string, string>} */
const SCALARS = {
  bool: 'bool',
  _Bool: 'bool',
  int: 'i32',
  long: 'i32',
  'unsigned int': 'u32',
  'unsigned long': 'u32',
  'long long': 'i64',
  'unsigned long long': 'u64',
  float: 'f32',
  double: 'f64',
  'const char *': 'text',
  mote_vec2: 'vec2',
  mote_vec3: 'vec3',
  mote_vec4: 'vec4',
  mote_quat: 'vec4',
};

const flags = ['--target=wasm32-wasi', '-fsyntax-only', '-Xclang', '-ast-dump=json'];
const includes = ['include', 'src'].map((name) => `-I${join(folder, '../..', name)}`);
const tree = execFileSync(clang, [...flags, ...includes, join(folder, 'native/bindings.h')], {
  maxBuffer: Infinity,
});

/** @type {Node[]} */
const declarations = JSON.parse(tree.toString()).inner;

/** @type {(node: Node, kind: string) => Node[]} */
const parts = (node, kind) => node.inner?.filter((part) => part.kind === kind) ?? [];

/** @type {(kind: string, name: string) => Node | undefined} */
const find = (kind, name) => declarations.findLast((n) => n.kind === kind && n.name === name);

/** @type {(name: string) => string} */
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/**
 * The layouts so far, each after those that it uses.
 * @type {Map<string, string>}
 */
const layouts = new Map();

/**
 * MOTE_NOISE_CELL_EDGE, among other MOTE_NOISE_ constants, becomes 'cell-edge'.
 * @type {(node: Node) => string}
 */
function describeEnum(node) {
  const words = parts(node, 'EnumConstantDecl').map(({ name }) =>
    name.replace('MOTE_ERROR', 'MOTE').toLowerCase().split('_'),
  );
  while (words.every((name) => name[0] === words[0]?.[0])) words.forEach((name) => name.shift());
  return `t.choice(${JSON.stringify(words.map((name) => name.join('-')))})`;
}

/** @type {(node: Node) => string} */
function describeStruct(node) {
  const fields = parts(node, 'FieldDecl').map(
    ({ name, type }) => `  ${camelCase(name)}: ${layoutOf(type.qualType)},\n`,
  );
  return `t.struct({\n${fields.join('')}})`;
}

/**
 * A TypeScript expression for the layout of a C type.
 * @type {(type: string) => string}
 */
function layoutOf(type) {
  const [, element, length] = /^(.*?) ?\[(\d+)\]$/.exec(type) ?? [];
  if (element === 'char') return `t.chars(${length})`;
  if (element) return `t.array(${layoutOf(element)}, ${length})`;
  if (type in SCALARS) return `t.${SCALARS[type]}`;
  if (type.includes('*')) return 't.u32';

  const name = type.replace(/^(const|struct|enum) /, '');
  if (layouts.has(name)) return name;

  const [struct, choice] = [find('RecordDecl', name), find('EnumDecl', name)];
  const alias = find('TypedefDecl', name);
  if (struct) layouts.set(name, describeStruct(struct));
  else if (choice) layouts.set(name, describeEnum(choice));
  else if (alias) return layoutOf(alias.type.qualType);
  else throw new Error(`the C type "${type}" has no layout`);
  return name;
}

/**
 * WebAssembly passes a struct as a pointer to a copy, and returns one through a first argument.
 * @type {(node: Node) => string}
 */
function describeFunction(node) {
  /** @type {(type: string) => string} */
  const valueOf = (type) =>
    /^t\.[iu]64$/.test(find('RecordDecl', type) ? '' : layoutOf(type)) ? 'bigint' : 'number';

  const result = node.type.qualType.replace(/ ?\([^*].*/, '');
  const inputs = parts(node, 'ParmVarDecl').map(
    ({ name, type }, index) => `${name ?? `_${index}`}: ${valueOf(type.qualType)}`,
  );
  const returnsStruct = find('RecordDecl', result) !== undefined;
  if (returnsStruct) inputs.unshift('result: number');

  const output = returnsStruct || result === 'void' ? 'void' : valueOf(result);
  return `  ${node.name}: (${inputs.join(', ')}) => ${output};\n`;
}

const named = new Set(
  readdirSync(join(folder, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !path.startsWith('generated'))
    .map((path) => readFileSync(join(folder, 'src', path), 'utf8').replace(/\/\/.*/g, ''))
    .flatMap((code) => code.match(/\w+/g) ?? []),
);
const ours = [...named]
  .filter((name) => /^(mote_|gpu_|webgpu_|host_|malloc$|free$)/.test(name))
  .sort();

const functions = declarations.filter(({ kind }) => kind === 'FunctionDecl');
const imported = functions.filter((node) => parts(node, 'WebAssemblyImportModuleAttr').length > 0);
const exported = ours
  .flatMap((name) => find('FunctionDecl', name) ?? [])
  .filter((node) => !imported.includes(node));
ours.filter((name) => find('RecordDecl', name) ?? find('EnumDecl', name)).forEach(layoutOf);

const interfaces = `export interface Exports {\n${exported.map(describeFunction).join('')}}

export interface Imports {\n${imported.map(describeFunction).join('')}}\n`;

mkdirSync(join(folder, 'src/generated'), { recursive: true });
writeFileSync(
  join(folder, 'src/generated/c.ts'),
  `// Written by tools/bindings.js.
import * as t from '../wasm/layout.ts';

${[...layouts].map(([name, layout]) => `export const ${name} = ${layout};\n\n`).join('')}${interfaces}`,
);
writeFileSync(exportsFile, exported.map(({ name }) => `-Wl,--export=${name}\n`).join(''));
