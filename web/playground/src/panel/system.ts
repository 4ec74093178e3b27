// A system: its lists of operators, each operator as a card that can be muted or removed.
import { el } from '../dom.ts';
import { icon } from '../icons.ts';
import { addOperator, startingParameters } from '../scene/additions.ts';
import { field, memberOf, type Field } from '../scene/fields.ts';
import { offeredOperators, takesKey } from '../scene/grids.ts';
import { STAGES } from '../scene/scene.ts';
import { flowText, itemsOf, keysOf, operatorName, type Path, type Value } from '../scene/value.ts';
import { combine, fold, iconButton, keyed, live, textButton } from './parts.ts';
import type { Editing, Part, Slot } from './parts.ts';
import { pickOperator } from './picker.ts';
import { heading, problemList, rows } from './rows.ts';

// How many operators of a list start open.
const OPEN_CARDS = 12;

function nameOf(value: Value | undefined): string {
  return typeof value === 'string' ? value : value === undefined ? '' : flowText(value);
}

/** `path` leads to a list's item, or to a system's `crowd`. */
function card(editing: Editing, operator: Field, path: Path): Part {
  const { name } = operator;
  const isItem = typeof path.at(-1) === 'number';
  const parameters = isItem ? [...path, name] : path;
  const isMuted = (): boolean => editing.scene().isMuted(path);
  const label = (): string => nameOf(editing.scene().get([...parameters, 'name']));

  function isLastEmitter(): boolean {
    const list = path.slice(0, -1);
    const isLive = (_: Value, i: number): boolean => !editing.scene().isMuted([...list, i]);
    return (
      path[2] === 'emit' &&
      !isMuted() &&
      itemsOf(editing.scene().get(list)).filter(isLive).length < 2
    );
  }

  const mute = iconButton('eye', `Mute ${name}`, () =>
    editing.edit((scene) => scene.mute(path, !isMuted())),
  );
  const remove = iconButton('trash', `Remove ${name}`, () =>
    editing.edit((scene) => scene.remove(path)),
  );
  mute.append(icon('eye-off'));

  const tools = live(el('div', { class: 'tools' }, mute, remove), () => {
    mute.ariaPressed = String(isMuted());
    part.element.classList.toggle('muted', isMuted());
    for (const button of [mute, remove]) {
      button.disabled = isLastEmitter();
      button.title = button.disabled ? 'A system needs an emitter' : (button.ariaLabel ?? '');
    }
  });
  const title = combine(
    el('span', { class: 'title' }),
    heading(editing, path, () => name),
    live(el('small'), (element) => (element.textContent = label())),
  );

  const identity = (): string => [...path.slice(0, 3), name, label()].join('/');
  const isOpen = !isItem || Number(path.at(-1)) < OPEN_CARDS;
  const body = (): Part =>
    combine(
      el('div'),
      isItem && problemList(editing, path, false),
      rows(editing, operator, parameters),
    );
  const part = fold(
    editing,
    { class: 'operator', name: identity, isOpen, title, tools: [tools] },
    body,
  );
  part.element.role = 'group';
  part.element.ariaLabel = name;
  editing.help.set(part.element, operator);
  return part;
}

/** The button that adds to one of a system's lists. */
function adder(editing: Editing, list: Field, system: number, button: HTMLElement): HTMLElement {
  function add(operator: Field): void {
    const section = button.closest('.section');
    editing.edit((scene) =>
      addOperator(
        scene,
        system,
        list.name,
        operator.name,
        startingParameters(scene, system, operator),
      ),
    );

    const added = section?.querySelector<HTMLElement>(
      `[data-list=${list.name}] .operator:last-child`,
    );
    added?.querySelector('button')?.focus();
    added?.scrollIntoView({ block: 'nearest' });
  }

  const offered = (): Field[] =>
    offeredOperators(itemsOf(editing.scene().get(['systems'])), system, list);

  button.ariaLabel = `Add to ${list.name}`;
  button.onclick = () =>
    list.name === 'crowd' ? add(list) : pickOperator(button, `Add to ${list.name}`, offered(), add);
  editing.help.set(button, list);
  return button;
}

function stage(editing: Editing, list: Field, system: number): Part {
  const path = ['systems', system, list.name];
  const cards = keyed(el('div', { class: 'operators' }), () => {
    if (list.name === 'crowd') return [['crowd', () => card(editing, list, path)]];

    return itemsOf(editing.scene().get(path)).map((item, i): Slot => {
      const name = operatorName(item);
      const operator = memberOf(list, name) ?? field(name, 'object');
      return [`${i} ${name}`, () => card(editing, operator, [...path, i])];
    });
  });

  const button = el('button', { class: 'quiet tool', title: `Add to ${list.name}` }, icon('plus'));
  const isList = list.name !== 'crowd';
  const header = el(
    'div',
    { class: 'stage-header' },
    list.name,
    isList && adder(editing, list, system, button),
  );
  editing.help.set(header, list);
  const element = el('div', { class: 'stage', 'data-list': list.name });
  return combine(element, header, isList && problemList(editing, path, false), cards);
}

function systemBody(editing: Editing, declared: Field, index: number): Part {
  const path = ['systems', index];
  const lists = STAGES.flatMap((name) => memberOf(declared, name) ?? []);
  const isUsed = ({ name }: Field): boolean => editing.scene().get([...path, name]) !== undefined;

  const stages = keyed(el('div'), () =>
    lists.filter(isUsed).map((list): Slot => [list.name, () => stage(editing, list, index)]),
  );
  const unused = lists.map((list) => {
    const button = textButton('plus', list.name, () => undefined);
    return live(adder(editing, list, index, button), () => {
      button.hidden = isUsed(list) || !takesKey(editing.scene().get(path), list.name);
    });
  });
  const settings = fold(
    editing,
    {
      class: 'subgroup',
      name: () => `${index}/settings`,
      isOpen: false,
      title: combine(el('span', {}, 'Settings')),
    },
    () => {
      const system = editing.scene().get(path);
      const unsuited = declared.fields
        .map(({ name }) => name)
        .filter((name) => !takesKey(system, name) && !keysOf(system).includes(name));
      return rows(editing, declared, path, { showsAll: true, omit: [...STAGES, ...unsuited] });
    },
  );
  return combine(el('div'), stages, combine(el('div', { class: 'unused' }), ...unused), settings);
}

export function systemSection(editing: Editing, declared: Field, index: number): Part {
  const path = ['systems', index];
  const name = (): string => nameOf(editing.scene().get([...path, 'name']));
  const remove = iconButton('trash', 'Remove the system', () =>
    editing.edit((scene) => scene.remove(path)),
  );
  const tool = live(remove, () => {
    remove.hidden = itemsOf(editing.scene().get(['systems'])).length < 2;
    remove.title = remove.ariaLabel = `Remove the system ${name()}`;
  });

  const title = combine(
    el('span', { class: 'title' }),
    heading(editing, path, name),
    el('small', {}, 'system'),
  );
  return fold(
    editing,
    { class: 'section', name: () => `system ${name()}`, isOpen: index === 0, title, tools: [tool] },
    () => systemBody(editing, declared, index),
  );
}
