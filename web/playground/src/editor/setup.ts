// The text editor's features and keys.
import { acceptCompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { nextDiagnostic } from '@codemirror/lint';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import type { Extension } from '@codemirror/state';
import { EditorView, drawSelection, keymap, lineNumbers } from '@codemirror/view';
import { highlightActiveLine, highlightActiveLineGutter } from '@codemirror/view';
import { highlightSpecialChars } from '@codemirror/view';
import type { Field } from '../scene/fields.ts';
import { completion } from './completion.ts';
import { colorSwatches, hangingIndent } from './decorations.ts';
import { hoverHelp } from './help.ts';
import { indentation } from './indentation.ts';
import { sceneLanguage } from './language.ts';
import { problemNotes } from './problems.ts';
import './editor.css';

export function editorSetup(root: Field): Extension {
  return [
    sceneLanguage(root),
    completion(root),
    hoverHelp(root),
    problemNotes,

    EditorView.darkTheme.of(true),
    EditorView.editorAttributes.of({ class: 'scene-editor' }),
    EditorView.contentAttributes.of({
      'aria-label': 'Scene text',
      'aria-description': 'Tab indents. To leave the editor, press Escape and then Tab.',
    }),
    EditorView.lineWrapping,
    hangingIndent,
    colorSwatches,
    lineNumbers(),
    drawSelection(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSpecialChars({ addSpecialChars: /[\u00a0\u3000]/ }),
    highlightSelectionMatches(),

    bracketMatching(),
    closeBrackets(),
    indentation,
    indentOnInput(),
    search({ top: true }),
    keymap.of([
      { key: 'Tab', run: acceptCompletion },
      { key: 'F8', run: nextDiagnostic },
      indentWithTab,
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...historyKeymap,
    ]),
  ];
}
