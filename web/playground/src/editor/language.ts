// YAML with GLSL inside it: in a kernel's code, and wherever a value is an expression.
import { yamlLanguage } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting, syntaxTree } from '@codemirror/language';
import type { EditorState, Extension } from '@codemirror/state';
import { NodeType, parseMixed, Tree } from '@lezer/common';
import type { Input, ParseWrapper, PartialParse, SyntaxNode } from '@lezer/common';
import { tagHighlighter, tags } from '@lezer/highlight';
import { fieldAt, type Field } from '../scene/fields.ts';
import { isTooLarge } from '../scene/tree.ts';
import { glslLanguage } from './glsl.ts';
import './language.css';

const TOKENS = [
  { tag: tags.comment, class: 'token-comment' },
  { tag: tags.definition(tags.propertyName), class: 'token-key' },
  { tag: [tags.number, tags.bool, tags.null], class: 'token-number' },
  { tag: [tags.string, tags.content], class: 'token-word' },
  { tag: [tags.keyword, tags.labelName, tags.meta], class: 'token-keyword' },
  { tag: tags.typeName, class: 'token-type' },
  { tag: tags.standard(tags.variableName), class: 'token-function' },
  { tag: tags.atom, class: 'token-attribute' },
  { tag: [tags.punctuation, tags.operator], class: 'token-punctuation' },
];

/** The editor's colours, for code that is shown outside it. */
export const highlighter = tagHighlighter(TOKENS);

function keysAbove(node: SyntaxNode, input: Input): string[] {
  const keys = [];
  for (let above = node.parent; above; above = above.parent) {
    const key = above.name === 'Pair' && above.getChild('Key');
    if (key) keys.unshift(input.read(key.from, key.to).replace(/^["']|["']$/g, ''));
  }
  return keys;
}

function isGlsl(declared: Field | undefined, text: string): boolean {
  if (declared?.type === 'code' || declared?.type === 'expression') return true;
  if (text.trimStart().startsWith('#')) return false; // a colour, or a map's wall
  if (declared?.kinds.includes('expression')) return true;

  // Uniforms, attributes and a crowd's goals have no declarations to go by.
  return !declared && /\w\(| [-+*/?<>] /.test(text);
}

function plainText({ length }: Input): PartialParse {
  const advance = (): Tree => new Tree(NodeType.none, [], [], length);
  return { advance, parsedPos: length, stoppedAt: null, stopAt: () => undefined };
}

export function sceneLanguage(root: Field): Extension {
  const withGlsl = parseMixed(({ node, name }, input) => {
    const isText = name === 'Literal' || name === 'QuotedLiteral' || name === 'BlockLiteralContent';
    if (!isText || node.matchContext(['Key'])) return null;

    const quote = name === 'QuotedLiteral' ? 1 : 0;
    const [from, to] = [node.from + quote, node.to - quote];
    if (from >= to || !isGlsl(fieldAt(root, keysAbove(node, input)), input.read(from, to)))
      return null;
    return { parser: glslLanguage.parser, overlay: [{ from, to }] };
  });

  const wrap: ParseWrapper = (inner, input, ...rest) =>
    isTooLarge(input.read(0, input.length)) ? plainText(input) : withGlsl(inner, input, ...rest);
  const language = yamlLanguage.configure({ dialect: 'coreSchema', wrap });
  return [language, syntaxHighlighting(HighlightStyle.define(TOKENS))];
}

/** Whether the character before an offset is GLSL, a comment, or other YAML. */
export function syntaxAt(state: EditorState, offset: number): 'glsl' | 'comment' | 'yaml' {
  if (/comment/i.test(syntaxTree(state).resolveInner(offset, -1).name)) return 'comment';
  return glslLanguage.isActiveAt(state, offset, -1) ? 'glsl' : 'yaml';
}
