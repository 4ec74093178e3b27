// What suits a grid and what suits particles, so that the editors offer nothing else.
import { memberOf, type Field } from './fields.ts';
import { itemsOf, keysOf, operatorName, valueAt, type Value, type ValueMap } from './value.ts';

const PARTICLE_KEYS = ['emit', 'forces', 'integrator', 'capacity', 'crowd'];
const GRIDS_ONLY = ['update.diffuse', 'update.gas', 'draw.image'];
const GRID_OPERATORS = /^(kernel|diffuse|gas|collide_(?!depth).*)$/;

function isGrid(system: Value | undefined): boolean {
  return valueAt(system, ['grid']) !== undefined;
}

/** Whether a system may have a key, such as `forces`. */
export function takesKey(system: Value | undefined, key: string): boolean {
  if (isGrid(system)) return !PARTICLE_KEYS.includes(key);
  if (key === 'forces') return valueAt(system, ['integrator']) !== 'none';
  return key !== 'grid' || !keysOf(system).some((given) => PARTICLE_KEYS.includes(given));
}

function attributeOf(grid: Value | undefined, isVector: boolean): string | undefined {
  if (itemsOf(valueAt(grid, ['update'])).some((item) => operatorName(item) === 'gas'))
    return isVector ? 'vel' : 'density';

  const declared = valueAt(grid, ['attributes']);
  const type = isVector ? 'vec3' : 'float';
  return keysOf(declared).find((name) => valueAt(declared, [name]) === type);
}

/** The `grid` and `attribute` that an operator needs, or undefined if the scene has none for it. */
export function gridParameters(
  systems: Value[],
  system: number,
  operator: Field,
): ValueMap | undefined {
  if (['diffuse', 'volume'].includes(operator.name) && isGrid(systems[system])) {
    const attribute = attributeOf(systems[system], false);
    return attribute ? { attribute } : undefined;
  }
  if (memberOf(operator, 'grid')?.type !== 'name') return {};

  for (const other of systems.filter(isGrid)) {
    const grid = valueAt(other, ['name']);
    const attribute = attributeOf(other, operator.name === 'advect');
    if (grid && attribute) return { grid, attribute };
  }
  return undefined;
}

/** The operators of a list that can be added to a system. */
export function offeredOperators(systems: Value[], system: number, list: Field): Field[] {
  const given = systems[system];
  const isFlat = itemsOf(valueAt(given, ['grid', 'cells'])).length < 3;

  function suits({ name }: Field): boolean {
    if (!isGrid(given)) return !GRIDS_ONLY.includes(`${list.name}.${name}`);
    if (list.name !== 'draw') return GRID_OPERATORS.test(name);
    return name === 'volume' ? !isFlat : !['lines', 'surface', 'ribbons', 'plexus'].includes(name);
  }

  return takesKey(given, list.name)
    ? list.fields.filter((one) => suits(one) && gridParameters(systems, system, one))
    : [];
}
