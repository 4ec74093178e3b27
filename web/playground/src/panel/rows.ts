// A map of the scene, such as an operator's parameters, as a row for each key.
import { el } from '../dom.ts';
import { prose } from '../editor/help.ts';
import { icon } from '../icons.ts';
import { field, inferField, memberOf, type Field } from '../scene/fields.ts';
import { isMap, itemsOf, keysOf, startsWith, type Path } from '../scene/value.ts';
import { control } from './controls.ts';
import { convert, kindOf, type Kind } from './kinds.ts';
import { combine, fold, iconButton, keyed, live } from './parts.ts';
import type { Binding, Editing, Part, Slot } from './parts.ts';

const KINDS: Record<Kind, { sign: string; name: string }> = {
  constant: { sign: '=', name: 'Constant' },
  between: { sign: '±', name: 'Random range' },
  keys: { sign: '◆', name: 'Keyframes' },
  expression: { sign: 'ƒ', name: 'Expression' },
};

// How many parameters an operator shows even if the scene leaves them at their defaults.
const FIRST_FEW = 2;

// How many items of a list, such as a crowd's goals, start open.
const OPEN_ITEMS = 4;

/** The engine's messages about what is at a path, or with `isDeep` also about what is inside it. */
export function problemList(editing: Editing, path: Path, isDeep: boolean): Part {
  return keyed(el('div', { class: 'messages' }), () =>
    editing
      .problems()
      .filter((one) => startsWith(one.path, path) && (isDeep || one.path.length === path.length))
      .map(({ severity, message }): Slot => {
        const create = (): Part => combine(el('p', { class: severity }, ...prose(message)));
        return [severity + message, create];
      }),
  );
}

/** A heading's text, with a dot if there is a problem under it. */
export function heading(editing: Editing, path: Path, text: () => string): Part {
  return live(el('span', { class: 'heading' }), (element) => {
    const inside = editing.problems().find((problem) => startsWith(problem.path, path));
    if (element.textContent !== text()) element.textContent = text();
    element.dataset.problem = inside?.severity ?? '';
  });
}

function kindMenu(declared: Field, binding: Binding): Part {
  const kinds: Kind[] = ['constant', ...declared.kinds];
  const options = kinds.map((value) => el('option', { value }, KINDS[value].name));
  const select = el('select', { 'aria-label': `Kind of ${binding.label}` }, ...options);
  select.onchange = () => binding.set(convert(declared, binding.get(), select.value as Kind));

  return live(el('span', { class: 'kind' }, select), (element) => {
    const kind = kindOf(binding.get());
    select.value = kind;
    select.title = `${KINDS[kind].name}. Click to change`;
    Object.assign(element.dataset, { kind, sign: KINDS[kind].sign });
  });
}

function row(editing: Editing, declared: Field, path: Path, canReset: boolean): Part {
  const { name, unit } = declared;
  const given = (): ReturnType<Binding['get']> => editing.scene().get(path);
  const binding: Binding = {
    label: name,
    get: () => given() ?? declared.defaultValue,
    set: (value) => editing.edit((scene) => scene.set(path, value)),
  };

  const shared = live(el('span', { class: 'shared' }, icon('link')), (element) => {
    const anchor = editing.scene().anchorOf(path);
    element.hidden = anchor === undefined;
    element.title = `Shared as &${anchor ?? ''}: a change applies wherever it is used`;
  });
  const units = el('small', {}, unit.replace('degrees', '°').replace('^2', '²').replace('^3', '³'));
  const reset = iconButton('reset', `Reset ${name}`, () =>
    editing.edit((scene) => scene.remove(path)),
  );
  reset.classList.add('reset');

  const element = el('div', { class: 'row', 'data-key': name });
  editing.help.set(element, declared);
  return combine(
    element,
    combine(el('div', { class: 'name' }, el('span', {}, name), units), shared),
    control(declared, binding),
    declared.kinds.length > 0 && kindMenu(declared, binding),
    live(reset, () => {
      reset.hidden = !canReset || given() === undefined;
      element.classList.toggle('unset', given() === undefined);
    }),
    problemList(editing, path, true),
  );
}

function subgroup(editing: Editing, declared: Field, path: Path): Part {
  const isBulky = declared.name === 'map' || Number(path.at(-1)) >= OPEN_ITEMS;
  const isOpen = editing.scene().get(path) !== undefined && !isBulky;
  const title = heading(editing, path, () => declared.name);
  const remove = iconButton('reset', `Reset ${declared.name}`, () =>
    editing.edit((scene) => scene.remove(path)),
  );
  const tool = live(remove, () => {
    remove.hidden = declared.type !== 'object' || editing.scene().get(path) === undefined;
  });

  const options = { class: 'subgroup', name: () => path.join('/'), isOpen, title, tools: [tool] };
  const part = fold(editing, options, () => rows(editing, declared, path, { showsAll: true }));
  editing.help.set(part.element, declared);
  return part;
}

// Keys that nothing declares, such as uniforms, get a control that suits their value.
function undeclared(editing: Editing, parent: Field, path: Path, key: string | number): Field {
  const value = editing.scene().get([...path, key]);
  if (typeof key === 'number') return field(String(key + 1), 'map');

  const attribute =
    key === 'group' ? 'uint' : editing.scene().get([...path.slice(0, 2), 'attributes', key]);
  if (path[2] === 'emit' && (attribute === 'int' || attribute === 'uint'))
    return field(key, attribute);
  if (parent.name === 'parameters') return inferField(key, value, ['between', 'keys']);
  if (parent.name === 'uniforms' || path[2] === 'emit')
    return inferField(key, value, ['between', 'keys', 'expression']);

  // Elsewhere, as in a crowd's map, a whole number may well have to stay one.
  const inferred = inferField(key, value, []);
  if (![value].flat().every(Number.isInteger)) return inferred;
  return { ...inferred, type: inferred.type.replace('float', 'int').replace('vec', 'ivec') };
}

function isGroup(editing: Editing, { type }: Field, path: Path): boolean {
  const value = editing.scene().get(path);
  if (type === 'map') return keysOf(value).length > 0 && kindOf(value) === 'constant';
  if (type === 'list') return itemsOf(value).length > 0 && itemsOf(value).every(isMap);
  return type === 'object';
}

export function rows(
  editing: Editing,
  parent: Field,
  path: Path,
  { showsAll = false, omit = [] as string[] } = {},
): Part {
  const declared = parent.fields.filter(({ name }) => !omit.includes(name));
  const isEmpty = keysOf(editing.scene().get(path)).length === 0;
  const first = isEmpty
    ? declared.filter((one) => one.type !== 'object' && one.name !== 'name')
    : [];

  // A row stays after a reset, or it would vanish from under the pointer.
  const shown = new Set(first.slice(0, FIRST_FEW).map(({ name }) => name));
  let isExpanded = showsAll;

  function slot(member: Field, key: string | number, canReset: boolean): Slot {
    const inner = [...path, key];
    return isGroup(editing, member, inner)
      ? [`group ${key}`, () => subgroup(editing, member, inner)]
      : [`${member.type} ${key}`, () => row(editing, member, inner, canReset)];
  }

  const list = keyed(el('div'), () => {
    const value = editing.scene().get(path);
    const keys = Array.isArray(value) ? [...value.keys()] : keysOf(value);
    for (const key of keys) shown.add(String(key));

    const visible = declared.filter(({ name }) => isExpanded || shown.has(name));
    const others = keys.filter((key) => !memberOf(parent, String(key)));
    const isRequired = (name: string): boolean => name === 'name' && path.length === 2;
    return [
      ...visible.map((member) => slot(member, member.name, !isRequired(member.name))),
      ...others.map((key) => slot(undeclared(editing, parent, path, key), key, false)),
    ];
  });

  const more = el('button', { class: 'quiet link more' });
  const whole = combine(
    el('div', { class: 'rows' }),
    problemList(editing, path, false),
    list,
    live(more, () => {
      const count = declared.filter(({ name }) => !shown.has(name)).length;
      more.hidden = showsAll || count === 0;
      more.ariaExpanded = String(isExpanded);
      more.textContent = isExpanded ? 'Fewer' : `${count} more`;
    }),
  );
  more.onclick = () => {
    isExpanded = !isExpanded;
    whole.refresh();
  };
  return whole;
}
