// The sidebar: tabs for the code and the controls, and under them the scene's problems and files.
import { iconButton, part } from './controls.ts';
import { el } from './dom.ts';
import type { Authoring, Problem } from './editor/authoring.ts';
import { icon, type IconName } from './icons.ts';

const MIN_WIDTH = 300; // pixels
const KEY_RESIZE = 40;

type Tab = 'editor' | 'panel';

const sizeText = (bytes: number): string =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

function createResizer(sidebar: HTMLElement): HTMLElement {
  const handle = el('div', {
    class: 'resizer',
    role: 'separator',
    tabIndex: 0,
    ariaLabel: 'Sidebar width',
    ariaOrientation: 'vertical',
  });

  function resize(wanted: number): void {
    const width = Math.max(Math.min(wanted, innerWidth - MIN_WIDTH), MIN_WIDTH);
    document.body.style.setProperty('--sidebar', `${width}px`);
    handle.ariaValueNow = String(Math.round((100 * width) / innerWidth));
  }

  handle.onfocus = () => resize(sidebar.offsetWidth);
  handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
  handle.onpointermove = ({ pointerId, clientX }) => {
    if (handle.hasPointerCapture(pointerId)) resize(innerWidth - clientX);
  };
  handle.onkeydown = ({ key }) => {
    const change = { ArrowLeft: KEY_RESIZE, ArrowRight: -KEY_RESIZE }[key];
    if (change) resize(sidebar.offsetWidth + change);
  };
  return handle;
}

export class Sidebar {
  readonly panes = {
    editor: el('div', { id: 'editor', role: 'tabpanel', ariaLabel: 'Code' }),
    panel: el('div', { id: 'panel', role: 'tabpanel', ariaLabel: 'Controls' }),
  };
  /** Null until the editor has downloaded. */
  authoring: Authoring | null = null;

  readonly #element = part('#sidebar');
  readonly #tabs = {
    editor: this.#createTab('editor', 'code', 'Code'),
    panel: this.#createTab('panel', 'sliders', 'Controls'),
  };
  readonly #problems = el('ul', { id: 'problems', ariaLabel: 'Problems', ariaLive: 'polite' });
  readonly #files = el('ul', { id: 'files', ariaLabel: 'Files' });

  constructor() {
    this.#element.append(
      el(
        'header',
        {},
        el('div', { role: 'tablist' }, ...Object.values(this.#tabs)),
        iconButton('undo', 'Undo', () => this.authoring?.undo()),
        iconButton('redo', 'Redo', () => this.authoring?.redo()),
      ),
      el('div', { class: 'panes' }, ...Object.values(this.panes)),
      this.#problems,
      this.#files,
      createResizer(this.#element),
    );
    this.#select(matchMedia('(pointer: coarse)').matches ? 'panel' : 'editor');
  }

  toggle(): void {
    this.#element.hidden = !this.#element.hidden;
  }

  reveal({ line, column }: Problem): void {
    this.#select('editor');
    if (line > 0) this.authoring?.reveal(line, column);
  }

  showProblems(problems: Problem[]): void {
    const items = problems.map((problem) => {
      const button = el(
        'button',
        { class: problem.severity, onclick: () => this.reveal(problem) },
        icon('alert'),
        el('span', {}, problem.line > 0 && el('b', {}, `Line ${problem.line} `), problem.message),
      );
      return el('li', {}, button);
    });
    this.#problems.replaceChildren(...items);
    this.authoring?.showProblems(problems);
  }

  showFiles(files: Record<string, Blob>, remove: (name: string) => void): void {
    const items = Object.entries(files).map(([name, { size }]) =>
      el(
        'li',
        { title: name },
        icon('file'),
        el('span', {}, name),
        el('small', {}, sizeText(size)),
        iconButton('close', `Remove ${name}`, () => remove(name)),
      ),
    );
    this.#files.replaceChildren(...items);
  }

  #createTab(tab: Tab, name: IconName, label: string): HTMLElement {
    const button = el('button', { role: 'tab', 'aria-controls': tab }, icon(name), label);
    button.onclick = () => this.#select(tab);
    button.onkeydown = ({ key }) => {
      if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
      const other = tab === 'editor' ? 'panel' : 'editor';
      this.#select(other);
      this.#tabs[other].focus();
    };
    return button;
  }

  #select(chosen: Tab): void {
    this.#element.hidden = false;
    for (const tab of ['editor', 'panel'] as const) {
      this.#tabs[tab].ariaSelected = String(tab === chosen);
      this.panes[tab].inert = tab !== chosen;
    }
  }
}
