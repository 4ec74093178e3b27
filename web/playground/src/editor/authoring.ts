// The authoring side of the playground: a text editor and a panel over one document.
import { history, redo, undo } from '@codemirror/commands';
import { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import type { OperatorInfo } from 'mote-engine';

export interface Problem {
  severity: 'error' | 'warning';
  message: string;
  line: number; // from 1; 0 if the problem has no place
  column: number; // from 1, in characters
}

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

export function createAuthoring(options: {
  editor: HTMLElement;
  panel: HTMLElement;
  operators: OperatorInfo[];
  text: string;
  onChange(text: string, cause: 'typing' | 'panel'): void;
}): Authoring {
  const extensions = [
    history(),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) options.onChange(update.state.doc.toString(), 'typing');
    }),
  ];
  const stateOf = (doc: string): EditorState => EditorState.create({ doc, extensions });
  const view = new EditorView({ parent: options.editor, state: stateOf(options.text) });
  return {
    text: () => view.state.doc.toString(),
    open: (text) => view.setState(stateOf(text)),
    replace: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    addOperator: () => undefined,
    showProblems: () => undefined,
    reveal: () => view.focus(),
    undo: () => void undo(view),
    redo: () => void redo(view),
  };
}
