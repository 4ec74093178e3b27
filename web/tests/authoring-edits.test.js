// The panel's edits of a scene's text. The `yaml` package and the engine judge what comes of them.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createMote } from 'mote-engine';
import { runnerImport } from 'vite';
import YAML from 'yaml';
import { hasText } from './support/native.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { module } = await runnerImport(here('support/authoring.js'), { logLevel: 'silent' });
const { Scene, STAGES, addOperator, addSystem, startingParameters, offeredOperators } = module;
const { sceneField, fieldAt, convert, readRamp, curveAt, colorAt, rangeAround } = module;

const mote = await createMote({ threads: 1, gpu: false, onWarning() {} });
const root = sceneField(mote.operators());
after(() => mote.dispose());

const examples = readdirSync(here('../../examples'))
  .filter((name) => name.endsWith('.yaml'))
  .map((name) => [name, readFileSync(here(`../../examples/${name}`), 'utf8')])
  .filter(([, text]) => !hasText(text));

const AWKWARD = `# A heading.
mote: 1
systems:
-   emit: [point: {rate: 9, life: &life 2}, {sphere: {count: 3, life: *life}},box: {count: 1}]  # emitters
    name: a
    forces: [   # forces
      gravity,  # down
      # between
      curl: ,
      drag: &drag {rate: 2}
    ]
    update:
    - size_over_life:   # size
        curve:
        - 1   # young
        - 0
    - kernel:
        code: |
          #define TWICE \\
            2.0

          void main() { pscale *= TWICE; }
    - limit_speed:
    #~ an ordinary comment
    draw:
      - sprites
- {name: b, emit: [point: {count: 1}], forces: [drag: *drag, wind,]}`;

const fire = YAML.parse(new Map(examples).get('fire.yaml'));
const scenes = [...examples, ['awkward', AWKWARD], ['JSON', JSON.stringify(fire, null, '\t')]];

const at = (value, path) => path.reduce((inner, key) => inner?.[key], value);
const nameOf = (item) => (typeof item === 'string' ? item : Object.keys(item)[0]);
const comments = (text) => text.match(/(?<=^|\s)#~? .*/gm) ?? [];

async function withEffect(text, use = () => {}) {
  const effect = await mote.load(text).catch((error) => assert.fail(`${error.message}\n${text}`));
  use(effect);
  effect.dispose();
}

// A scene's data, with each way of saying "no parameters" or "no operators" made the same.
function meaning(text) {
  const data = JSON.parse(JSON.stringify(YAML.parse(text)));
  const spelled = (item) => ({ [nameOf(item)]: item[nameOf(item)] ?? {} });
  for (const system of data.systems)
    for (const list of STAGES.filter((stage) => stage !== 'crowd'))
      if (list !== 'draw' || list in system) system[list] = (system[list] ?? []).map(spelled);
  return data;
}

function operatorPaths(text) {
  return meaning(text).systems.flatMap((system, i) =>
    STAGES.flatMap((list) => {
      if (!system[list]) return [];
      return list === 'crowd'
        ? [['systems', i, list]]
        : system[list].map((_, k) => ['systems', i, list, k]);
    }),
  );
}

function without(text, path) {
  const data = meaning(text);
  if (path.length === 3) delete data.systems[path[1]].crowd;
  else at(data, path.slice(0, 3)).splice(path[3], 1);
  return data;
}

for (const [name, text] of scenes) {
  const scene = Scene.read(text);
  const paths = operatorPaths(text);

  test(`${name}: a mute hides one operator, as a removal does, and comes off without a trace`, () => {
    assert.deepEqual(scene.get([]), YAML.parse(text));
    for (const path of paths) {
      const muted = Scene.read(scene.mute(path, true).text);
      assert.deepEqual(meaning(muted.text), without(text, path));
      assert.deepEqual(meaning(scene.remove(path).text), without(text, path));
      assert.deepEqual(
        paths.filter((other) => muted.isMuted(other)),
        [path],
      );
      assert.equal(muted.mute(path, false).text, text);
    }

    const mute = (isMuted) => (edited, path) => Scene.read(edited.mute(path, isMuted).text);
    assert.equal(paths.reduce(mute(false), paths.reduce(mute(true), scene)).text, text);
  });

  test(`${name}: the engine reports the values that were set, and comments stay`, async () => {
    const wanted = new Map();
    let edited = scene;
    for (const path of paths.filter(([, , list]) => list !== 'draw')) {
      const operator = path.length === 3 ? path : [...path, nameOf(scene.get(path))];
      const free = ['strength', 'bounce', 'scale', 'acceleration', 'angle'];
      const field = fieldAt(root, operator).fields.findLast(({ name }) => free.includes(name));
      if (!field) continue;

      const value = field.type === 'vec3' ? [0.5, -1, 2] : 0.25;
      const label = scene.get([...operator, 'name']) ?? operator.at(-1);
      wanted.set(
        `${scene.get([...path.slice(0, 2), 'name'])}.${label}.${field.name}`,
        [value].flat(),
      );
      edited = edited.set([...operator, field.name], value);
    }

    // The engine makes room for all of a sim's particles, and these need no more than one.
    const small = paths.reduce(
      (all, path) => {
        const count = [...path, nameOf(scene.get(path)), 'count'];
        return all.get(count) > 1000 ? all.set(count, 1) : all;
      },
      edited.remove(['prewarm']),
    );

    assert.ok(wanted.size > 0);
    assert.deepEqual(comments(small.text), comments(text));
    if (name === 'JSON') JSON.parse(small.text);
    await withEffect(small.text, (effect) => {
      const sim = effect.createSim();
      for (const [parameter, value] of wanted)
        assert.deepEqual([...sim.get(parameter)], value, parameter);
    });
  });

  test(`${name}: additions load, also beside a mute, and can be removed again`, async () => {
    const last = paths.findLast((path) => path[2] !== 'emit' && path[2] !== 'crowd') ?? [];
    let edited = addSystem(scene.mute(last, true));
    const { systems } = meaning(text);
    const moving = systems.findIndex(({ grid }) => !grid);
    for (const [i, { grid, integrator }] of systems.entries())
      if (grid || integrator === 'none')
        assert.equal(addOperator(edited, i, 'forces', 'drag', {}).text, edited.text);

    const [stage, operator] =
      systems[moving].integrator === 'none' ? ['update', 'limit_speed'] : ['forces', 'drag'];
    edited = addOperator(edited, moving, stage, operator, {});
    edited = addOperator(edited, moving, 'init', 'kernel', {
      code: 'void main() {\n    P.x += 1.0;\n}\n',
    });
    assert.equal(nameOf(meaning(edited.text).systems[moving][stage].at(-1)), operator);
    await withEffect(edited.text);

    for (const list of [['systems'], ['systems', moving, stage], ['systems', moving, 'init']])
      edited = edited.remove([...list, edited.get(list).length - 1]);
    assert.equal(Scene.read(edited.text).mute(last, false).text, text);
  });
}

const scene = (body) =>
  Scene.read(`mote: 1\nsystems:\n  - name: a\n    emit: [point: {count: 1}]\n${body}`);
const bodyOf = ({ text }) => text.split('\n').slice(4).join('\n');
const FORCE = ['systems', 0, 'forces', 0];
const RATE = [...FORCE, 'drag', 'rate'];

test('an edit follows the style of the text around it', () => {
  const cases = [
    ['    forces: [drag]', '    forces: [drag: {rate: 3}]'],
    ['    forces:\n      - drag  # slow', '    forces:\n      - drag: {rate: 3}  # slow'],
    ['    forces:\n      - drag:\n', '    forces:\n      - drag: {rate: 3}\n'],
    ['    forces: [{drag}]', '    forces: [{drag: {rate: 3}}]'],
    [
      '    forces: [drag: {rate: &r 1}, wind: {rate: *r}]',
      '    forces: [drag: {rate: &r 3}, wind: {rate: *r}]',
    ],
    [
      '    forces:\n      - drag:\n          name: x # x\n',
      '    forces:\n      - drag:\n          name: x # x\n          rate: 3\n',
    ],
    [
      '    forces:\n      - drag:\n          rate:\n            between: [1, 2] # why\n',
      '    forces:\n      - drag:\n          rate: 3 # why\n',
    ],
    [
      '    forces:\n      #~ - drag:\n      #~     name: x\n',
      '    forces:\n      #~ - drag:\n      #~     name: x\n      #~     rate: 3\n',
    ],
  ];
  for (const [before, wanted] of cases) assert.equal(bodyOf(scene(before).set(RATE, 3)), wanted);
});

test('a reset takes back what setting a value wrote', () => {
  const start = scene('    forces: [drag]\n');
  for (const path of [RATE, [...FORCE, 'drag', 'region', 'radius'], ['render', 'light', 'color']])
    assert.equal(start.set(path, 2).remove(path).text, start.text);
});

test('any text stays one string', () => {
  for (const text of [
    'a: b',
    '"',
    "it's",
    '# no',
    'x, y]',
    ' a\nb',
    'true',
    '1',
    'null',
    '*a',
    '\\',
  ])
    for (const body of [
      '    forces: [drag]',
      '    forces:\n      - drag:\n          rate: |\n            1\n',
    ])
      assert.equal(
        YAML.parse(scene(body).set(RATE, text).text).systems[0].forces[0].drag.rate.trimEnd(),
        text,
      );
});

test('a broken text is left alone', () => {
  for (const body of ['    forces: [drag', '    forces: [drag: {rate: *none}]', '    name: b']) {
    const broken = scene(body);
    assert.notEqual(broken.brokenAt, undefined);
    assert.equal(broken.set(RATE, 3).remove(FORCE).mute(FORCE, true).text, broken.text);
  }
});

test('every operator that is offered and needs no file can be added as it is', async () => {
  const grid = (cells) =>
    `  - {name: g, grid: {cells: ${cells}}, attributes: {ink: float, flow: vec3}}\n`;
  const starts = [
    [addSystem(scene('')), 1],
    [addSystem(scene(grid('[8, 8]'))), 2],
    [scene(grid('[8, 8]')), 1],
    [scene(grid('[8, 8, 8]')), 1],
  ];

  for (const list of ['emit', 'forces', 'update', 'draw']) {
    const declared = fieldAt(root, ['systems', list]);
    const neverOffered = new Set(declared.fields);
    for (const [start, system] of starts)
      for (const operator of offeredOperators(start.get(['systems']), system, declared)) {
        neverOffered.delete(operator);
        const parameters = startingParameters(start, system, operator);
        const hasFile = operator.fields.some(({ name }) => name === 'file');
        if (hasFile && !parameters.code && !parameters.distance && !parameters.height) continue;
        if (['constraints', 'lines', 'surface'].includes(operator.name)) continue;
        const loading = withEffect(
          addOperator(start, system, list, operator.name, parameters).text,
        );
        await (operator.name === 'text'
          ? assert.rejects(loading, /only a browser has fonts/)
          : loading);
      }
    assert.deepEqual(
      [...neverOffered].map(({ name }) => name),
      [],
    );
  }
});

test('a value can change from any kind to any other', async () => {
  const kinds = ['constant', 'between', 'keys', 'expression'];
  let edited = scene('');
  kinds.forEach((from, i) =>
    kinds.forEach((to, k) => {
      const emitter = { name: `e${i}${k}`, count: 1 };
      for (const key of ['speed', 'direction', 'color']) {
        const field = fieldAt(root, ['systems', 'emit', 'point', key]);
        emitter[key] = convert(field, convert(field, field.defaultValue, from), to);
        if (to === 'constant' && key !== 'color')
          assert.deepEqual(emitter[key], field.defaultValue);
      }
      edited = addOperator(edited, 0, 'emit', 'point', emitter);
    }),
  );
  await withEffect(edited.text);
});

test("a slider's range holds its value, within the declared limits", () => {
  for (const { fields } of ['emit', 'forces', 'update'].flatMap(
    (list) => fieldAt(root, ['systems', list]).fields,
  ))
    for (const field of fields.filter(({ defaultValue }) => typeof defaultValue === 'number')) {
      const { low, high, step } = rangeAround(field, field.defaultValue);
      assert.ok(field.min <= low && low <= field.defaultValue, field.name);
      assert.ok(field.defaultValue <= high && high <= field.max && low + step <= high, field.name);
    }
});

test('the editors draw the curve and the gradient that the engine uses', async () => {
  const curve = [[0.1, 1], [0.3, 4], [0.4, 3.5], [0.9, 0]]; // prettier-ignore
  const gradient = ['#ff8000', [0, 2, 1, 0.5], '#10204000'];
  const edited = scene('')
    .set(['systems', 0, 'emit', 0, 'point', 'life'], 1)
    .set(
      ['systems', 0, 'update'],
      [{ size_over_life: { curve } }, { color_over_life: { gradient } }],
    );

  await withEffect(edited.text, (effect) => {
    const sim = effect.createSim();
    for (let i = 0; i < 19; i++) {
      sim.step(3);
      const [age, size, ...color] = ['age', 'pscale', 'Cd.r', 'Cd.g', 'Cd.b', 'Cd.a'].map(
        (column) => sim.column('a', column)[0],
      );
      const drawn = [
        curveAt(
          readRamp(curve, () => true),
          age,
        ),
        ...colorAt(
          readRamp(gradient, () => true),
          age,
        ),
      ];
      [size, ...color].forEach((value, k) =>
        assert.ok(Math.abs(value - drawn[k]) < 1e-4, `at ${age}`),
      );
    }
  });
});
