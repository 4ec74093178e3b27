// The panel: a view of the scene's text as controls. It keeps no values of its own.
import { el } from '../dom.ts';
import { helpCard } from '../editor/help.ts';
import { addSystem } from '../scene/additions.ts';
import { memberOf, summary, type Field } from '../scene/fields.ts';
import type { Scene } from '../scene/scene.ts';
import { itemsOf, keysOf, type Path } from '../scene/value.ts';
import { combine, fold, keyed, textButton } from './parts.ts';
import type { Editing, Part, PlacedProblem, Slot } from './parts.ts';
import { heading, rows } from './rows.ts';
import { systemSection } from './system.ts';
import './panel.css';

/** The text that the panel edits. The edits of one gesture are undone together. */
export interface Source {
  scene(): Scene;
  commit(edited: Scene, startsGesture: boolean): void;
  undo(): void;
  redo(): void;
}

export interface Panel {
  refresh(): void;
  /** Before the next frame, so that a burst of typing costs one refresh. */
  refreshSoon(): void;
  /** Starts afresh, for another document. */
  reset(): void;
  showProblems(problems: PlacedProblem[]): void;
}

// More values than this would stall the page.
const MAX_SIZE = 3000;

const NOT_SETTINGS = ['mote', 'systems', 'parameters', 'camera', 'render'];

function sections(editing: Editing, root: Field): Part {
  function section(title: string, path: Path, isOpen: boolean): Slot {
    const declared = memberOf(root, String(path[0])) ?? root;
    const omit = declared === root ? NOT_SETTINGS : [];
    const create = (): Part => {
      const text =
        declared === root ? combine(el('span', {}, title)) : heading(editing, path, () => title);
      const options = { class: 'section', name: () => title, isOpen, title: text };
      return fold(editing, options, () => rows(editing, declared, path, { showsAll: true, omit }));
    };
    return [title, create];
  }

  function addButton(): Part {
    const button = textButton('plus', 'Add a system', () => {
      editing.edit(addSystem);
      const toggle = button.previousElementSibling?.querySelector('button');
      if (toggle?.ariaExpanded === 'false') toggle.click();
      toggle?.focus();
    });
    button.classList.add('add-system');
    return combine(button);
  }

  return keyed(el('div'), () => {
    const scene = editing.scene();
    const declared = memberOf(root, 'systems') ?? root;
    const systems = itemsOf(scene.get(['systems'])).map((_, i): Slot => [
      `system ${i}`,
      () => systemSection(editing, declared, i),
    ]);
    return [
      ...(keysOf(scene.get(['parameters'])).length > 0
        ? [section('Parameters', ['parameters'], true)]
        : []),
      ...systems,
      ['add', addButton],
      section('Camera', ['camera'], false),
      section('Render', ['render'], false),
      section('Scene', [], false),
    ];
  });
}

/** The strip that explains whatever the pointer or the focus is on. */
function helpStrip(area: HTMLElement, help: Editing['help']): HTMLElement {
  const hint = 'Every control edits the text. Drag a number sideways, or click it to type.';
  const strip = el('div', { class: 'help-strip' }, el('p', { class: 'help-card intro' }, hint));

  function explain({ target }: Event): void {
    let element = target as Element | null;
    while (element && !help.has(element)) element = element.parentElement;

    const field = element && help.get(element);
    if (field) strip.replaceChildren(helpCard(field.name, summary(field), field.help));
  }
  area.addEventListener('pointerover', explain);
  area.addEventListener('focusin', explain);
  return strip;
}

/** Runs an update. If that takes the focused element away, the focus goes to what is nearest. */
function keepingFocus(panel: HTMLElement, update: () => void): void {
  const around: Element[] = [];
  const focused = panel.contains(document.activeElement) ? document.activeElement : null;
  for (let element = focused; element && element !== panel; element = element.parentElement)
    around.push(element);

  update();
  const isUsable = (element: Element): boolean =>
    element.isConnected && !element.matches(':disabled') && !element.closest('[hidden], [inert]');
  if (!focused || isUsable(focused)) return;

  const nearby = around.filter(isUsable).map((element) => {
    const controls = element.querySelectorAll<HTMLElement>(
      'input, textarea, select, button, .stop',
    );
    return [...controls].find(isUsable);
  });
  (nearby.find(Boolean) ?? panel).focus({ preventScroll: true });
}

function onUndoKeys(event: KeyboardEvent, source: Source): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y')) return;
  event.stopPropagation();

  // What is being typed is not in the scene yet, and the box undoes that itself.
  if ((event.target as HTMLElement).dataset.typing !== undefined) return;
  event.preventDefault();
  if (key === 'z' && !event.shiftKey) source.undo();
  else source.redo();
}

export function createPanel(container: HTMLElement, root: Field, source: Source): Panel {
  let problems: PlacedProblem[] = [];
  let startsGesture = true;
  let frame = 0;

  // The scene that the controls show. While the text is broken, it is the last that could be read.
  let shown: Scene | undefined;
  const editing: Editing = {
    scene: () => shown ?? source.scene(),
    edit(change) {
      const edited = change(source.scene());
      if (edited.text === source.scene().text) return;

      const isFirst = startsGesture;
      startsGesture = false;
      source.commit(edited, isFirst);
    },
    problems: () => problems,
    folds: new Map(),
    help: new WeakMap(),
  };

  let content = sections(editing, root);
  const notice = el('div', { class: 'unreadable', hidden: true });
  const scroller = el('div', { class: 'scroller' }, content.element);
  const element = el('div', { class: 'scene-panel', tabIndex: -1 }, notice, scroller);
  element.append(helpStrip(scroller, editing.help));
  container.append(element);

  const beginGesture = (event: Event): void => {
    if (!(event instanceof KeyboardEvent && event.repeat)) startsGesture = true;
  };
  for (const type of ['pointerdown', 'keydown', 'focusin', 'click'])
    element.addEventListener(type, beginGesture, { capture: true });
  element.onkeydown = (event) => onUndoKeys(event, source);

  function refresh(): void {
    cancelAnimationFrame(frame);
    const scene = source.scene();
    const { brokenAt, text } = scene;
    const isUsable = brokenAt === undefined && scene.size <= MAX_SIZE;
    if (isUsable) shown = scene;

    const line = text.slice(0, brokenAt).split('\n').length;
    notice.textContent =
      scene.size > MAX_SIZE
        ? 'The scene is too large for controls. Edit it in Code.'
        : `The panel cannot read the text at line ${line}. Fix it there, or undo.`;
    notice.hidden = isUsable;
    keepingFocus(element, () => {
      content.element.inert = !isUsable;
      if (shown) content.refresh();
    });
  }

  refresh();
  return {
    refresh,
    refreshSoon() {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(refresh);
    },
    reset() {
      [problems, shown] = [[], undefined];
      editing.folds.clear();
      content = sections(editing, root);
      scroller.replaceChildren(content.element);
      scroller.scrollTop = 0;
      refresh();
    },
    showProblems(latest) {
      problems = latest.filter(({ path }) => path.length > 0);
      refresh();
    },
  };
}
