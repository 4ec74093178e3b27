// Reads YAML into values that know their place in the text. It uses the editor's parser, which
// allows the same loose indentation inside brackets as the engine does.
import { yamlLanguage } from '@codemirror/lang-yaml';
import type { SyntaxNode } from '@lezer/common';
import { CST } from 'yaml';
import type { Path, Value } from './value.ts';

export interface Span {
  from: number;
  to: number;
}

/** The span leaves out the node's anchor, and is empty where a value is left out. */
export interface Node extends Span {
  kind: 'scalar' | 'map' | 'list' | 'alias';
  /** A `pair` is the map without braces in `[drag: {rate: 1}]`. A `block` scalar follows a `|`. */
  style: 'block' | 'flow' | 'pair';
  value: Value;
  entries: Entry[];
  anchor?: Span & { name: string };
  target?: Node; // of an alias
  size: number; // the number of values, with aliases written out; a long text counts as many
}

/** The span runs from the key or the dash to the end of the value. */
export interface Entry extends Span {
  key: string | number;
  node: Node;
  /** Just after the colon or the dash, if there is one. */
  mark?: number;
  /** Just after the comma that follows, if there is one. */
  comma?: number;
}

export interface Tree {
  text: string;
  root: Node;
  comments: Span[];
  aliases: Node[];
  /** Where the text first cannot be read. The rest of the tree is then a guess. */
  brokenAt?: number;
}

// The engine's own limit on nesting, and a limit on what aliases may expand to.
const MAX_DEPTH = 32;
const MAX_SIZE = 200_000;
const CHARACTERS_PER_VALUE = 32;
const MAX_OPENERS = 2000;
const MAX_ANCHORS_AND_TAGS = 400;

const VALUES = /^(\w*Literal|\w+Mapping|\w+Sequence|Anchored|Alias|Tagged)$/;

/** The parser's time grows with the square of the nesting, so what could nest is counted first. */
export function isTooLarge(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[-?:]\s|[[{]/g) > MAX_OPENERS || count(/[&!]+/g) > MAX_ANCHORS_AND_TAGS;
}

export function lineStart(text: string, offset: number): number {
  return offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;
}

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === '';
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.from <= inner.from && inner.to <= outer.to;
}

function childrenOf(syntax: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = syntax.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

function valueIn(syntax: SyntaxNode): SyntaxNode | undefined {
  return childrenOf(syntax).find((child) => VALUES.test(child.name));
}

function scalar(from: number, to: number, value: Value): Node {
  const size = 1 + Math.floor((to - from) / CHARACTERS_PER_VALUE);
  return { kind: 'scalar', style: 'flow', from, to, value, entries: [], size };
}

// As in the engine, which has no hexadecimal numbers, no `.inf` and no `True`.
function plainValue(text: string): Value {
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) && isFinite(+text)) return +text;
  if (text === 'true' || text === 'false') return text === 'true';
  return text === 'null' || text === '~' ? null : text;
}

class Reader {
  readonly aliases: Node[] = [];
  brokenAt?: number;
  private readonly anchors = new Map<string, Node>();

  constructor(private readonly text: string) {}

  fail(offset: number): void {
    this.brokenAt = Math.min(offset, this.brokenAt ?? offset);
  }

  /** `at` is where a value that is left out would go. */
  node(syntax: SyntaxNode | undefined, at: number, depth: number): Node {
    if (!syntax) return scalar(at, at, null);
    if (syntax.name === 'Tagged' || depth > MAX_DEPTH) {
      this.fail(syntax.from);
      return scalar(syntax.from, syntax.to, null);
    }

    if (syntax.name === 'Anchored') return this.anchored(syntax, depth);
    if (syntax.name === 'Alias') return this.alias(syntax);
    if (syntax.name === 'BlockLiteral') return this.blockScalar(syntax);
    return syntax.name.endsWith('Literal') ? this.scalar(syntax) : this.collection(syntax, depth);
  }

  private anchored(syntax: SyntaxNode, depth: number): Node {
    const { from, to } = syntax.firstChild ?? syntax;
    const node = this.node(valueIn(syntax), to, depth);
    node.anchor = { from, to, name: this.text.slice(from + 1, to) };
    this.anchors.set(node.anchor.name, node);
    return node;
  }

  private alias({ from, to }: Span): Node {
    const target = this.anchors.get(this.text.slice(from + 1, to));
    if (!target) this.fail(from);

    const size = target?.size ?? 1;
    const node: Node = { ...scalar(from, to, target?.value ?? null), kind: 'alias', target, size };
    this.aliases.push(node);
    return node;
  }

  private decode(token: CST.FlowScalar | CST.BlockScalar): string {
    return CST.resolveAsScalar(token, false, () => this.fail(token.offset)).value;
  }

  private scalar({ from, to }: Span): Node {
    const source = this.text.slice(from, to);
    const quote = source.startsWith('"') ? 'double' : source.startsWith("'") ? 'single' : undefined;
    const type = quote ? (`${quote}-quoted-scalar` as const) : 'scalar';
    const text = this.decode({ type, source, offset: from, indent: 0 });
    return scalar(from, to, quote ? text : plainValue(text));
  }

  private blockScalar(syntax: SyntaxNode): Node {
    const { text } = this;
    const header = text.slice(syntax.from, syntax.firstChild?.to);
    const indent = text.slice(lineStart(text, syntax.from)).search(/[^ -]/);
    const place = { offset: syntax.from, indent };
    const value = this.decode({
      ...place,
      type: 'block-scalar',
      props: [{ ...place, type: 'block-scalar-header', source: header }],
      source: text.slice(lineEnd(text, syntax.from) + 1, syntax.to) + '\n',
    });
    const to = syntax.from + text.slice(syntax.from, syntax.to).trimEnd().length;
    return { ...scalar(syntax.from, to, value), style: 'block' };
  }

  private pair(syntax: SyntaxNode, depth: number): Entry {
    const label = syntax.getChild('Key');
    if (!label) this.fail(syntax.from);

    const key = this.node(label ? valueIn(label) : undefined, syntax.from, depth);
    const mark = syntax.getChild(':')?.to;
    const node = this.node(valueIn(syntax), mark ?? key.to, depth);
    const name = typeof key.value === 'string' ? key.value : this.text.slice(key.from, key.to);
    return { key: name, node, mark, from: label?.from ?? syntax.from, to: node.to };
  }

  private collection(syntax: SyntaxNode, depth: number): Node {
    const entries: Entry[] = [];
    let dash: SyntaxNode | undefined;
    for (const child of childrenOf(syntax)) {
      const last = entries.at(-1);
      if (child.name === '?') this.fail(child.from);
      else if (child.name === '-') dash = child;
      else if (child.name === ',' && last) last.comma = child.to;
      else if (child.name === 'Pair') entries.push(this.pair(child, depth + 1));
      else if (child.name === 'Item') {
        const node = this.node(valueIn(child), dash?.to ?? child.from, depth + 1);
        const from = dash?.from ?? node.anchor?.from ?? node.from;
        entries.push({ key: entries.length, node, mark: dash?.to, from, to: node.to });
      }
    }

    const size = entries.reduce((sum, entry) => sum + entry.node.size, 1);
    if (size > MAX_SIZE) this.fail(syntax.from);

    const kind = syntax.name.endsWith('Mapping') ? 'map' : 'list';
    const value =
      kind === 'map'
        ? Object.fromEntries(entries.map((entry) => [entry.key, entry.node.value]))
        : entries.map((entry) => entry.node.value);
    if (Object.keys(value).length < entries.length) this.fail(syntax.from); // a key is there twice

    const hasBrackets = syntax.firstChild?.name === '[' || syntax.firstChild?.name === '{';
    const style = hasBrackets ? 'flow' : syntax.name.startsWith('Block') ? 'block' : 'pair';
    const from = hasBrackets ? syntax.from : (entries[0]?.from ?? syntax.from);
    const to = hasBrackets ? syntax.to : (entries.at(-1)?.to ?? syntax.to);
    return { kind, style, from, to, value, entries, size };
  }
}

export function parse(text: string): Tree {
  if (isTooLarge(text)) {
    const root = { ...scalar(0, 0, null), size: Infinity };
    return { text, root, comments: [], aliases: [], brokenAt: 0 };
  }

  const syntax = yamlLanguage.parser.parse(text);
  const reader = new Reader(text);
  const comments: Span[] = [];
  syntax.iterate({
    enter({ type, from, to }) {
      if (type.isError) reader.fail(from);
      else if (type.name === 'Comment') comments.push({ from, to });
    },
  });

  const document = syntax.topNode.getChild('Document');
  const root = reader.node(document ? valueIn(document) : undefined, text.length, 0);
  return { text, root, comments, aliases: reader.aliases, brokenAt: reader.brokenAt };
}

/** The value that some YAML stands for, or undefined if it cannot be read. */
export function parseValue(text: string): Value | undefined {
  const tree = parse(text);
  return tree.brokenAt === undefined && text.trim() ? tree.root.value : undefined;
}

export function resolve(node: Node): Node {
  return node.target ?? node;
}

/** The entries along a path, through aliases, for as far as they exist. */
export function entriesAlong(tree: Tree, path: Path): Entry[] {
  const found: Entry[] = [];
  for (const key of path) {
    const parent = resolve(found.at(-1)?.node ?? tree.root);
    const entry = parent.entries.find((candidate) => candidate.key === key);
    if (!entry) break;
    found.push(entry);
  }
  return found;
}

export function entryAt(tree: Tree, path: Path): Entry | undefined {
  return entriesAlong(tree, path)[path.length - 1];
}

/** The entries that hold an offset, outermost first. */
export function entriesAround(tree: Tree, offset: number): Entry[] {
  const found: Entry[] = [];
  for (;;) {
    const { entries } = found.at(-1)?.node ?? tree.root;
    const entry = entries.find(({ from, to }) => from <= offset && offset <= to);
    if (!entry) return found;
    found.push(entry);
  }
}
