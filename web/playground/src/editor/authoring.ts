// The authoring side of the playground: a text editor and a panel, over one text and one history.
import { history, isolateHistory, redo, undo } from '@codemirror/commands';
import { Annotation, EditorState, Transaction } from '@codemirror/state';
import { EditorView, type ViewUpdate } from '@codemirror/view';
import type { OperatorInfo } from 'mote-engine';
import { createPanel } from '../panel/panel.ts';
import { addOperator } from '../scene/additions.ts';
import { difference } from '../scene/changes.ts';
import { sceneField } from '../scene/fields.ts';
import { Scene } from '../scene/scene.ts';
import type { Path, ValueMap } from '../scene/value.ts';
import { markProblems, offsetOf, type Problem } from './problems.ts';
import { editorSetup } from './setup.ts';

export type { Problem };

export interface Authoring {
  text(): string;
  /** Opens another document, with a fresh undo history. Does not call onChange. */
  open(text: string): void;
  /** An undoable edit. Calls onChange. */
  replace(text: string): void;
  /** Adds to the first system, undoably. */
  addOperator(list: string, name: string, parameters: Record<string, unknown>): void;
  showProblems(problems: Problem[]): void;
  reveal(line: number, column: number): void;
  undo(): void;
  redo(): void;
}

const fromPanel = Annotation.define<true>();

export function createAuthoring(options: {
  editor: HTMLElement;
  panel: HTMLElement;
  operators: OperatorInfo[];
  text: string;
  onChange(text: string, cause: 'typing' | 'panel'): void;
}): Authoring {
  const root = sceneField(options.operators);
  const extensions = [
    editorSetup(root),
    history({ joinToEvent: (edit, isAdjacent) => edit.annotation(fromPanel) ?? isAdjacent }),
    EditorView.updateListener.of(follow),
  ];
  const stateOf = (doc: string): EditorState => EditorState.create({ doc, extensions });
  const view = new EditorView({ parent: options.editor, state: stateOf(options.text) });
  const text = (): string => view.state.sliceDoc();

  let latest = Scene.read(text());
  let gestureTime = 0;

  function scene(): Scene {
    if (latest.text !== text()) latest = Scene.read(text());
    return latest;
  }

  function follow({ docChanged, transactions }: ViewUpdate): void {
    if (!docChanged) return;

    const isTyping = transactions.some(
      (edit) => edit.isUserEvent('input') || edit.isUserEvent('delete'),
    );
    if (isTyping) panel.refreshSoon();
    else panel.refresh();
    options.onChange(text(), isTyping ? 'typing' : 'panel');
  }

  // The history joins edits that are close in time, so a gesture's edits all carry one time.
  function commit(edited: Scene, startsGesture: boolean): void {
    if (edited.text === text()) return;
    if (startsGesture) gestureTime = Date.now();

    latest = edited;
    const annotations = [fromPanel.of(true), Transaction.time.of(gestureTime)];
    view.dispatch({
      changes: difference(text(), edited.text),
      annotations: startsGesture ? [...annotations, isolateHistory.of('before')] : annotations,
    });
  }

  const steps = { undo: () => void undo(view), redo: () => void redo(view) };
  const panel = createPanel(options.panel, root, { scene, commit, ...steps });

  return {
    text,
    ...steps,
    open(doc) {
      view.setState(stateOf(doc));
      view.scrollDOM.scrollTo(0, 0);
      panel.reset();
    },
    replace(doc) {
      commit(Scene.read(view.state.toText(doc).toString()), true);
    },
    addOperator(list, name, parameters) {
      commit(addOperator(scene(), 0, list, name, parameters as ValueMap), true);
    },
    showProblems(problems) {
      view.dispatch(markProblems(view.state, problems));
      const pathOf = ({ line, column }: Problem): Path =>
        line > 0 ? scene().pathAt(offsetOf(view.state.doc, line, column)) : [];
      panel.showProblems(problems.map((problem) => ({ ...problem, path: pathOf(problem) })));
    },
    reveal(line, column) {
      const anchor = offsetOf(view.state.doc, line, column);
      const effects = EditorView.scrollIntoView(anchor, { y: 'center' });
      view.dispatch({ selection: { anchor }, effects });
      view.focus();
    },
  };
}
