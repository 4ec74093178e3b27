// Indents what the YAML grammar cannot: the line below a key that has no value yet, the line below
// a whole operator, and GLSL.
import { indentService, syntaxTree } from '@codemirror/language';

const YAML_INDENT = 2;
const GLSL_INDENT = 4;

export const indentation = indentService.of((context, offset) => {
  const { state, simulatedBreak } = context;
  const isNewLine = simulatedBreak === offset;
  const end = isNewLine ? offset : Math.max(offset - 1, 0);
  const above = state.sliceDoc(state.doc.lineAt(end).from, end);

  if (syntaxTree(state).resolve(offset, -1).name === 'BlockLiteralContent') {
    const opens = above.trimEnd().endsWith('{');
    const closes = context.textAfterPos(offset).trimStart().startsWith('}');

    // Only a brace that has just been typed moves a line that is already there.
    if (!isNewLine && context.lineAt(offset).text.trim() !== '}') return null;
    return above.search(/\S|$/) + GLSL_INDENT * (Number(opens) - Number(closes));
  }

  const dash = /^( *)- \w+(: *\{.*\})?(\s+#.*)?\s*$/.exec(above)?.[1];
  if (isNewLine && dash !== undefined) return dash.length;

  const margin = /^([ -]*)\w+:\s*(\|[+-]?)?(\s+#.*)?\s*$/.exec(above)?.[1];
  return isNewLine && margin !== undefined ? margin.length + YAML_INDENT : undefined;
});
