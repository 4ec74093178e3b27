// Help on a key, an operator or one of the engine's GLSL names, shown on hover.
import type { Extension } from '@codemirror/state';
import { hoverTooltip } from '@codemirror/view';
import { el } from '../dom.ts';
import { fieldAt, summary, type Field } from '../scene/fields.ts';
import { entriesAround, parse } from '../scene/tree.ts';
import { ENGINE_NAMES } from './glsl.ts';
import { syntaxAt } from './language.ts';

/** Help text, with its `quoted` names set as code. */
export function prose(text: string): (Node | string)[] {
  return text.split('`').map((part, i) => (i % 2 ? el('code', {}, part) : part));
}

export function helpCard(title: string, detail: string, text: string): HTMLElement {
  return el(
    'div',
    { class: 'help-card' },
    el('div', {}, el('code', { class: 'help-title' }, title), ' ', el('small', {}, detail)),
    text !== '' && el('p', {}, ...prose(text)),
  );
}

export function fieldCard(field: Field): HTMLElement {
  const keys = field.type === 'object' ? field.fields.map(({ name }) => name) : [];
  const card = helpCard(field.name, summary(field), field.help);
  if (keys.length > 0) card.append(el('small', {}, keys.join(', ')));
  return card;
}

function declarationAt(root: Field, text: string, from: number, word: string): Field | undefined {
  const around = entriesAround(parse(text), from);
  const last = around.at(-1);
  const holder = fieldAt(
    root,
    around.map(({ key }) => key),
  );
  if (last?.key === word && from < last.node.from) return holder;
  if (holder?.type === 'operators') return fieldAt(holder, [word]);
  return holder?.choices.includes(word) ? holder : undefined;
}

export function hoverHelp(root: Field): Extension {
  return hoverTooltip(
    ({ state }, offset) => {
      const range = state.wordAt(offset);
      const syntax = range && syntaxAt(state, range.to);
      if (!range || syntax === 'comment') return null;

      const word = state.sliceDoc(range.from, range.to);
      const known = syntax === 'glsl' && ENGINE_NAMES.find(({ name }) => name === word);
      const field = syntax === 'yaml' && declarationAt(root, state.sliceDoc(), range.from, word);
      const dom = known ? helpCard(known.declaration, '', known.help) : field && fieldCard(field);
      return dom ? { pos: range.from, end: range.to, above: true, create: () => ({ dom }) } : null;
    },
    { hideOnChange: true },
  );
}
