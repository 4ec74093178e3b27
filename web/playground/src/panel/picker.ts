// The searchable list from which an operator is added.
import { el } from '../dom.ts';
import { prose } from '../editor/help.ts';
import { icon } from '../icons.ts';
import type { Field } from '../scene/fields.ts';
import { clamp } from './numbers.ts';
import { iconButton } from './parts.ts';
import './picker.css';

/** Names that start with the query come first, and matches in the help text last. */
function search(operators: Field[], query: string): Field[] {
  const words = query
    .toLowerCase()
    .split(/[\s_]+/)
    .filter(Boolean);
  const matches = (text: string): boolean =>
    words.every((word) => text.toLowerCase().includes(word));
  const rank = ({ name }: Field): number =>
    !matches(name) ? 2 : name.startsWith(words[0] ?? '') ? 0 : 1;
  return operators
    .filter(({ name, help }) => matches(`${name} ${help}`))
    .sort((a, b) => rank(a) - rank(b));
}

export function pickOperator(
  opener: HTMLElement,
  title: string,
  operators: Field[],
  pick: (operator: Field) => void,
): void {
  const list = el('ul', { id: 'operator-list', role: 'listbox', 'aria-label': title });
  const input = el('input', {
    role: 'combobox',
    placeholder: title,
    spellcheck: false,
    autocapitalize: 'off',
    'aria-label': title,
    'aria-controls': list.id,
    'aria-expanded': true,
  });
  const close = iconButton('close', 'Close', () => dialog.close());
  const header = el('div', { class: 'picker-header' }, icon('search'), input, close);
  const dialog = el('dialog', { class: 'operator-picker', 'aria-label': title }, header, list);
  let found = operators;
  let active = 0;

  function choose(operator: Field | undefined): void {
    if (!operator) return;
    dialog.close();
    pick(operator);
  }

  function activate(index: number): void {
    active = clamp(index, 0, found.length - 1);
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === active)));
    input.setAttribute('aria-activedescendant', list.children[active]?.id ?? '');
  }

  function fill(): void {
    found = search(operators, input.value);
    const options = found.map((operator, i) =>
      el(
        'li',
        {
          id: `operator-${i}`,
          role: 'option',
          onclick: () => choose(operator),
          onpointermove: () => activate(i),
        },
        el('strong', {}, operator.name),
        el('span', {}, ...prose(operator.help)),
      ),
    );
    list.replaceChildren(...options);
    list.scrollTop = 0;
    activate(0);
  }

  input.oninput = fill;
  dialog.onclose = () => dialog.remove();
  dialog.onclick = ({ target }) => target === dialog && dialog.close();
  dialog.onkeydown = (event) => {
    event.stopPropagation();
    if (event.target !== input) return;
    if (event.key === 'Enter') choose(found[active]);
    else if (event.key === 'ArrowDown') activate(active + 1);
    else if (event.key === 'ArrowUp') activate(active - 1);
    else return;
    event.preventDefault();
    list.children[active]?.scrollIntoView({ block: 'nearest' });
  };

  // It opens over the panel, as near to its button as the window allows.
  const panel = opener.closest('.scene-panel') ?? document.body;
  const { left, width } = panel.getBoundingClientRect();
  dialog.style.cssText = `--left: ${left}px; --width: ${width}px; --top: ${opener.getBoundingClientRect().top}px`;
  panel.append(dialog);
  fill();
  dialog.showModal();
}
