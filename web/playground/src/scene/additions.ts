// Adds operators and systems, with unique names and with enough parameters to be seen at once.
import { memberOf, type Field } from './fields.ts';
import { gridParameters, takesKey } from './grids.ts';
import { STAGES, type Scene } from './scene.ts';
import { itemsOf, keysOf, operatorName, valueAt, type Value, type ValueMap } from './value.ts';

const POINTS = [
  [-1, 0, 0],
  [0, 1, 0],
  [1, 0, 0],
];

const REQUIRED: Record<string, ValueMap | undefined> = {
  collide_field: { distance: 'length(P) - 0.5' },
  collide_height: { height: '0.2 * sin(2.0 * P.x)' },
  crowd: { map: { size: [32, 32] }, goals: [{ position: [16, 16] }] },
  curve: { points: POINTS },
  field: { vector: 'vec3(-P.z, 0.0, P.x)' },
  follow_curve: { points: POINTS },
  kernel: { code: 'void main() {\n    // Runs on every particle.\n}\n' },
  plexus: { radius: 0.1 },
  point: { speed: 1, spread: 25 },
  raise_event: { when: 'P.y < 0.0' },
  text: { string: 'mote' },
};

function unique(name: string, taken: (Value | undefined)[]): string {
  let candidate = name;
  for (let i = 2; taken.includes(candidate); i++) candidate = `${name}_${i}`;
  return candidate;
}

function systemNames(scene: Scene): (Value | undefined)[] {
  return itemsOf(scene.get(['systems'])).map((system) => valueAt(system, ['name']));
}

export function startingParameters(scene: Scene, system: number, operator: Field): ValueMap {
  const other = systemNames(scene).find((_, index) => index !== system);
  const spawns = memberOf(operator, 'per_metre') && !['lattice', 'points'].includes(operator.name);
  return {
    ...(spawns && { rate: 2000, life: 2 }),
    ...(other && operator.name === 'chase' && { prey: other }),
    ...(other && operator.name === 'flee' && { from: other }),
    ...(other && operator.name === 'morph' && { to: other }),
    ...gridParameters(itemsOf(scene.get(['systems'])), system, operator),
    ...REQUIRED[operator.name],
  };
}

export function addOperator(
  scene: Scene,
  system: number,
  list: string,
  name: string,
  parameters: ValueMap,
): Scene {
  const path = ['systems', system, list];
  const given = scene.get(['systems', system]);
  if (given === undefined || !takesKey(given, list)) return scene;
  if (name === 'crowd') return scene.set(['systems', system, name], parameters);

  const items = STAGES.flatMap((stage) => itemsOf(scene.get(['systems', system, stage])));
  const taken = items.map(
    (item) => valueAt(item, [operatorName(item), 'name']) ?? operatorName(item),
  );
  const label = list === 'draw' ? name : unique(name, taken);
  const named = label === name ? parameters : { name: label, ...parameters };
  if (keysOf(named).length > 0) return scene.append(path, { [name]: named });

  // A new list is laid out in lines only if it holds a map, so the name gets an empty one at first.
  const added = scene.append(path, { [name]: {} });
  return added.prune([...path, itemsOf(scene.get(path)).length, name]);
}

export function addSystem(scene: Scene): Scene {
  const emitter = { sphere: { radius: 0.2, rate: 2000, life: 2, normal_speed: 0.5 } };
  return scene.append(['systems'], { name: unique('sparks', systemNames(scene)), emit: [emitter] });
}
