// What a scene may hold, as one tree made from the schema and the operators' declarations. It
// drives completion, hover help and the panel. Only the engine says whether a scene is valid.
import type { OperatorInfo } from 'mote-engine';
import schema from '../../../../app/cli/schema.json';
import { HINTS, REGION } from './hints.ts';
import { STAGES } from './scene.ts';
import { parseValue } from './tree.ts';
import { flowText, isMap, isNumbers, valueAt, type Path, type Value } from './value.ts';

export interface Field {
  name: string;
  /**
   * One of the catalogue's types, or `object` (whose keys are `fields`), `operators` (a list of
   * some of `fields`), `array` (a list of objects with `fields`), `text` or `any`.
   */
  type: string;
  help: string;
  unit: string;
  min: number;
  max: number;
  choices: string[];
  fields: Field[];
  /** What the engine takes if the scene gives nothing. */
  defaultValue?: Value;
  /** Where a control starts from, if there is no default. */
  start?: Value;
  /** How far a slider reaches while the value is 0, and so gives no hint. */
  reach?: number;
  /** The kinds of value that it takes, beside a constant. */
  kinds: ('between' | 'keys' | 'expression')[];
  isOpaque?: boolean;
}

interface Schema {
  $ref?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  description?: string;
  type?: string | string[];
  enum?: string[];
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  properties?: Record<string, Schema | undefined>;
  items?: Schema;
}

const DEFINITIONS: Record<string, Schema | undefined> = schema.definitions;
const NAMED_TYPES: Record<string, string | undefined> = {
  scalar: 'float',
  vec3: 'vec3',
  color: 'color',
  file: 'file',
};
const JSON_TYPES: Record<string, string | undefined> = {
  number: 'float',
  integer: 'int',
  boolean: 'bool',
  string: 'text',
  'string,number': 'text',
  array: 'list',
  object: 'map',
};

// An emitter's timing is the same for all its particles.
const TIMING = ['rate', 'start_time', 'stop_time', 'every', 'per_metre'];

export function field(name: string, type: string, rest: Partial<Field> = {}): Field {
  const limits = { min: type.startsWith('u') ? 0 : -Infinity, max: Infinity };
  return { name, type, help: '', unit: '', ...limits, choices: [], fields: [], kinds: [], ...rest };
}

function kindsOf(type: string): Field['kinds'] {
  if (/^(float|vec\d|color)$/.test(type)) return ['between', 'keys', 'expression'];
  return type === 'bool' ? ['expression'] : [];
}

function fromSchema(name: string, given: Schema, parent: string): Field {
  const reference = (given.$ref ?? given.allOf?.[0]?.$ref)?.split('/').at(-1) ?? '';
  if (!NAMED_TYPES[reference] && DEFINITIONS[reference])
    return fromSchema(name, DEFINITIONS[reference], parent);

  const properties = Object.entries(given.properties ?? {}).filter(([key]) => key !== '$schema');
  const varies = given.anyOf?.[1]?.$ref?.endsWith('/varying');
  const plain = JSON_TYPES[String(varies ? given.anyOf?.[0]?.type : given.type)];
  const type = given.enum ? 'choice' : given.properties ? 'object' : plain;
  return field(name, NAMED_TYPES[reference] ?? type ?? 'any', {
    help: given.description ?? '',
    min: given.minimum ?? (given.exclusiveMinimum ?? -Infinity) + Number.MIN_VALUE,
    max: given.maximum ?? Infinity,
    choices: given.enum ?? [],
    kinds: varies ? ['keys', 'expression'] : [],
    fields: properties.map(([key, inner]) => fromSchema(key, inner ?? {}, name)),
    ...HINTS[name],
    ...HINTS[`${parent}.${name}`],
  });
}

function fromOperator({ name, help, lists, parameters }: OperatorInfo): Field {
  const fields = parameters.map((parameter) => {
    const { type, help, unit, min, max, choices, defaultValue } = parameter;
    if (parameter.name === 'region') {
      const keys = REGION.map((key) =>
        field(key.name, key.type, { kinds: kindsOf(key.type), ...key }),
      );
      return field('region', 'object', { help, fields: keys });
    }

    const isTiming = lists.includes('emit') && TIMING.includes(parameter.name);
    return field(parameter.name, type, {
      ...{ help, unit, max, choices: [...choices], defaultValue: parseValue(defaultValue) },
      min: type.startsWith('u') ? Math.max(min, 0) : min,
      reach: lists.includes('emit') && /^(rate|count)$/.test(parameter.name) ? 10_000 : undefined,
      kinds: kindsOf(type).filter((kind) => !isTiming || kind !== 'between'),
    });
  });

  const label = field('name', 'text', { help: 'Needed if a system uses the operator twice.' });
  return field(name, 'object', { help, fields: name === 'crowd' ? fields : [...fields, label] });
}

export function sceneField(operators: OperatorInfo[]): Field {
  const system = fromSchema('systems', schema.definitions.system, '');
  const layers = schema.definitions.system.properties.draw.items.anyOf[1] ?? {};

  system.fields = system.fields.map((list) => {
    const crowd = operators.find((operator) => operator.name === 'crowd');
    if (list.name === 'crowd' && crowd) return fromOperator(crowd);
    if (!STAGES.includes(list.name)) return list;

    const members = operators.filter((one) => one !== crowd && one.lists.includes(list.name));
    const fields =
      list.name === 'draw' ? fromSchema('draw', layers, '').fields : members.map(fromOperator);
    return { ...list, type: 'operators', fields };
  });

  const root = fromSchema('scene', schema, '');
  root.fields = root.fields.map((key) =>
    key.name === 'systems' ? { ...key, type: 'array', fields: system.fields } : key,
  );
  return root;
}

export function memberOf(parent: Field | undefined, name: string): Field | undefined {
  return parent?.fields.find((member) => member.name === name);
}

/** The declaration of what is at a path. A list and its items have the same one. */
export function fieldAt(root: Field, path: Path): Field | undefined {
  return path.reduce<Field | undefined>(
    (parent, key) => (typeof key === 'number' ? parent : memberOf(parent, key)),
    root,
  );
}

export function isHexColor(value: Value | undefined): value is string {
  return typeof value === 'string' && /^#[\da-f]{6}([\da-f]{2})?$/i.test(value);
}

/** A declaration for a key that has none, such as a uniform, from the value that it has. */
export function inferField(name: string, value: Value | undefined, kinds: Field['kinds']): Field {
  const sample = valueAt(value, ['between', 0]) ?? valueAt(value, ['keys', 0, 1]) ?? value;
  if (typeof sample === 'number') return field(name, 'float', { kinds });
  if (typeof sample === 'boolean') return field(name, 'bool');
  if (isHexColor(sample)) return field(name, 'color', { kinds });
  if (isNumbers(sample) && sample.length >= 2 && sample.length <= 4)
    return field(name, `vec${sample.length}`, { kinds });
  return field(name, isMap(sample) ? 'map' : typeof sample === 'string' ? 'expression' : 'any');
}

/** The type, unit, limits and default, in a line. */
export function summary({ type, unit, min, max, choices, defaultValue }: Field): string {
  const isAbove = min > 0 && min < 1e-30;
  const low = isAbove ? 'above 0' : isFinite(min) ? `${+min.toPrecision(6)} or more` : '';
  const limits =
    max < 1e6 && isFinite(min) ? `${isAbove ? 0 : +min.toPrecision(6)} to ${max}` : low;
  const kind = ['object', 'operators', 'array', 'any'].includes(type) ? '' : type;
  const fallback = defaultValue === undefined ? '' : `default ${flowText(defaultValue)}`;
  return [choices.join(' | ') || kind, unit, limits, fallback].filter(Boolean).join(' · ');
}
