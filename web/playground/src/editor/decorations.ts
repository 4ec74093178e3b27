// Aids to reading in a narrow editor: wrapped lines keep their indentation, and colours show.
import type { Extension } from '@codemirror/state';
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';

function decorate(matcher: MatchDecorator): Extension {
  return ViewPlugin.define(
    (view) => ({
      decorations: matcher.createDeco(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged)
          this.decorations = matcher.createDeco(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}

export const hangingIndent = decorate(
  new MatchDecorator({
    regexp: /^ *\S/g,
    decorate(add, from, to) {
      const style = `--hang: ${Math.min(to - from + 3, 20)}ch`;
      add(from, from, Decoration.line({ attributes: { style } }));
    },
  }),
);

export const colorSwatches = decorate(
  new MatchDecorator({
    regexp: /["'](#[\da-f]{6})(?:[\da-f]{2})?["']/gi,
    decoration: ([, color = '']) =>
      Decoration.mark({ class: 'cm-color', attributes: { style: `--color: ${color}` } }),
  }),
);
