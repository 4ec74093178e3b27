// Completes keys, operators and choices from their declarations, and names in GLSL.
import { autocompletion, snippet, startCompletion } from '@codemirror/autocomplete';
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import type { Extension } from '@codemirror/state';
import { fieldAt, type Field } from '../scene/fields.ts';
import { takesKey } from '../scene/grids.ts';
import { entriesAround, parse } from '../scene/tree.ts';
import { itemsOf, keysOf, valueAt, type Path, type Value } from '../scene/value.ts';
import { ENGINE_NAMES, FUNCTIONS, KEYWORDS, TYPES } from './glsl.ts';
import { fieldCard, helpCard } from './help.ts';
import { syntaxAt } from './language.ts';

// Stands in for the word that is being typed, so that a half-written line parses.
const PROBE = 'probe_';

const plain = (labels: string[], type: string, boost = 0): Completion[] =>
  labels.map((label) => ({ label, type, boost }));

const GLSL: Completion[] = [
  ...ENGINE_NAMES.map(({ name, declaration, help }) => ({
    label: name,
    type: declaration.includes('(') ? 'function' : 'variable',
    detail: declaration.split(' ')[0],
    info: () => helpCard(declaration, '', help),
    boost: 1,
  })),
  ...plain(FUNCTIONS, 'function'),
  ...plain(TYPES, 'type'),
  ...plain([...KEYWORDS, 'true', 'false'], 'keyword', -1),
];

const KINDS: Completion[] = [
  {
    label: 'between',
    detail: 'random for each particle',
    apply: snippet('between: [${0.5}, ${1.5}]'),
  },
  { label: 'keys', detail: 'keyframes', apply: snippet('keys: [[0, ${0.5}], [1, ${1.5}]]') },
];

function pathAt(text: string, offset: number): Path {
  return entriesAround(parse(text), offset).map(({ key }) => key);
}

function glslOptions(text: string, offset: number): Completion[] {
  const scene = parse(text).root.value;
  const path = pathAt(text, offset);
  const maps = [
    ['parameters'],
    [...path.slice(0, 2), 'attributes'],
    [...path.slice(0, 5), 'uniforms'],
  ];
  const declared = maps.flatMap((map) => keysOf(valueAt(scene, map)));

  const code = valueAt(scene, path);
  const declarations = new RegExp(`\\b(?:${TYPES.join('|')})\\s+(\\w+)(?=\\s*[=;,()])`, 'g');
  const locals = typeof code === 'string' ? [...code.matchAll(declarations)] : [];
  const names = new Set([...declared, ...locals.map((match) => match[1] ?? '')]);
  return [...plain([...names], 'variable', 2), ...GLSL.filter(({ label }) => !names.has(label))];
}

function keyOption(field: Field, hasColon: boolean, isOperator: boolean): Completion {
  const option = { label: field.name, detail: field.unit, info: () => fieldCard(field) };
  if (hasColon) return option;

  // An operator opens its braces, and a choice its list, so that the next step is offered at once.
  const template = snippet(isOperator ? `${field.name}: {\${}}` : `${field.name}: \${}`);
  return {
    ...option,
    apply(view, completion, from, to) {
      template(view, completion, from, to);
      if (field.choices.length > 0 || field.type === 'bool') startCompletion(view);
    },
  };
}

function keyOptions(holder: Field, given: Value | undefined, hasColon: boolean): Completion[] {
  const isList = holder.type === 'operators';
  const unused = holder.fields
    .filter(({ name }) => isList || !keysOf(given).includes(name))
    .filter(({ name }) => holder.name !== 'systems' || takesKey(given, name));
  const kinds = KINDS.filter(({ label }) => holder.kinds.some((kind) => kind === label));
  return [...unused.map((field) => keyOption(field, hasColon, isList)), ...kinds];
}

function valueOptions(field: Field, scene: Value): Completion[] {
  if (field.type === 'bool') return plain(['true', 'false'], 'enum');
  if (field.name === 'event') return plain(['birth', 'death', 'collision'], 'enum');
  if (field.type !== 'name' && field.name !== 'follow') return plain(field.choices, 'enum');

  const names = itemsOf(valueAt(scene, ['systems'])).map((system) => valueAt(system, ['name']));
  return plain(
    names.filter((name) => typeof name === 'string'),
    'enum',
  );
}

function yamlOptions(root: Field, before: string, after: string): Completion[] {
  const isValue = /:[ \t]+["']?$/.test(before);
  const hasColon = /^["']?[ \t]*:/.test(after);
  if (!isValue && !/(^|\n|- |[[{,])[ \t]*["']?$/.test(before)) return [];

  // What follows the cursor may be broken, and has no bearing on the path.
  const quote = /["']$/.exec(before)?.[0] ?? '';
  const path = pathAt(before + PROBE + quote + (isValue ? '' : ': 0'), before.length);
  const scene = parse(before + PROBE + (isValue || hasColon || quote ? '' : ': 0') + after).root
    .value;

  const holder = isValue ? path : path.slice(0, -1);
  const field = fieldAt(root, holder);
  if (!field || (!isValue && path.at(-1) !== PROBE)) return [];
  if (isValue) return valueOptions(field, scene);

  // Only a list's items have keys, and the items of a vector have none.
  const isList = field.type === 'operators' || field.type === 'array';
  const isItem = typeof holder.at(-1) === 'number';
  return isList === isItem
    ? keyOptions(field, valueAt(scene, holder), hasColon || quote !== '')
    : [];
}

export function completion(root: Field): Extension {
  const complete = ({ state, pos, explicit }: CompletionContext): CompletionResult | null => {
    const text = state.sliceDoc();
    const word = state.wordAt(pos) ?? { from: pos, to: pos };
    const before = text.slice(0, word.from);
    const syntax = syntaxAt(state, pos);
    const isNumberOrMember = /^\d/.test(text.slice(word.from, pos)) || /[.#]$/.test(before);
    if (syntax === 'comment' || isNumberOrMember || (word.from === pos && !explicit)) return null;

    const options =
      syntax === 'glsl' ? glslOptions(text, pos) : yamlOptions(root, before, text.slice(word.to));
    return { from: word.from, options, validFor: /^\w*$/ };
  };
  return autocompletion({ override: [complete], icons: false });
}
