// Underlines the engine's errors and warnings, and spells each out below its line.
import { forEachDiagnostic, setDiagnostics, setDiagnosticsEffect } from '@codemirror/lint';
import type { Diagnostic } from '@codemirror/lint';
import { StateField, type EditorState, type Range, type Text } from '@codemirror/state';
import type { TransactionSpec } from '@codemirror/state';
import { Decoration, EditorView, WidgetType, type DecorationSet } from '@codemirror/view';
import { el } from '../dom.ts';
import { prose } from './help.ts';

export interface Problem {
  severity: 'error' | 'warning';
  message: string;
  line: number; // from 1; 0 if the problem has no place
  column: number; // from 1, in characters
}

/** The engine counts characters, where the editor counts UTF-16 units. */
export function offsetOf(doc: Text, line: number, column: number): number {
  if (line > doc.lines) return doc.length;

  const { from, text } = doc.line(Math.max(line, 1));
  const before = Array.from(text).slice(0, Math.max(column - 1, 0));
  return from + before.join('').length;
}

export function markProblems(state: EditorState, problems: Problem[]): TransactionSpec {
  const placed = problems.filter(({ line }) => line > 0);
  const diagnostics = placed.map(({ severity, message, line, column }): Diagnostic => {
    const from = offsetOf(state.doc, line, column);
    const rest = state.sliceDoc(from, state.doc.lineAt(from).to);
    const token = /^("[^"]*"|-?[\d.]+\w*|[\p{L}\w]+|\S)/u.exec(rest)?.[0] ?? '';
    return { from, to: from + token.length, severity, message };
  });
  return setDiagnostics(state, diagnostics);
}

class Note extends WidgetType {
  constructor(private readonly problem: Diagnostic) {
    super();
  }

  override eq({ problem }: Note): boolean {
    return problem.message === this.problem.message && problem.severity === this.problem.severity;
  }

  toDOM(): HTMLElement {
    const { severity, message } = this.problem;
    return el('div', { class: `cm-problem ${severity}` }, ...prose(message));
  }
}

export const problemNotes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(notes, transaction) {
    const isNew = transaction.effects.some((effect) => effect.is(setDiagnosticsEffect));
    if (!isNew && !transaction.docChanged) return notes;

    const ranges: Range<Decoration>[] = [];
    forEachDiagnostic(transaction.state, (problem, from) => {
      const note = Decoration.widget({ widget: new Note(problem), block: true, side: 1 });
      ranges.push(note.range(transaction.newDoc.lineAt(from).to));
    });
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});
