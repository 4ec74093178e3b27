// The smallest changes to a text that replace, insert or remove one value, in the style around it.
import { columnOf, contains, lineEnd, lineStart, resolve, startsLine } from './tree.ts';
import type { Entry, Node, Span, Tree } from './tree.ts';
import { blockEntry, flowText, isMap, literalLines } from './value.ts';
import type { Value } from './value.ts';

export interface Change extends Span {
  insert: string;
}

const LINE_WIDTH = 120;

const insertion = (at: number, insert: string): Change => ({ from: at, to: at, insert });
const deletion = (from: number, to: number): Change => ({ from, to, insert: '' });
const newLine = (column: number): string => '\n' + ' '.repeat(column);

export function isJson({ root, text }: Tree): boolean {
  return root.style === 'flow' && text[root.entries[0]?.from ?? 0] === '"';
}

export function commentsIn(tree: Tree, span: Span): string[] {
  const inside = tree.comments.filter((comment) => contains(span, comment));
  return inside.map(({ from, to }) => tree.text.slice(from, to));
}

/** Whether no more than a comment follows on the line. */
export function endsLine(text: string, offset: number): boolean {
  return /^\s*$|^\s+#/.test(text.slice(offset, lineEnd(text, offset)));
}

/** Moves each anchor in these spans to its first alias outside them, so that no alias dangles. */
export function rescueAnchors(tree: Tree, gone: Span[]): Change[] {
  const isGone = (span: Span): boolean => gone.some((outer) => contains(outer, span));
  const moved = new Set<Node>();
  return tree.aliases.flatMap((alias) => {
    const target = resolve(alias);
    if (!target.anchor || !isGone(target.anchor) || isGone(alias) || moved.has(target)) return [];

    moved.add(target);
    const insert = `&${target.anchor.name} ${flowText(target.value)}`;
    return [{ from: alias.from, to: alias.to, insert }];
  });
}

function replaceLines({ text }: Tree, node: Node, value: string): Change | undefined {
  const from = lineEnd(text, node.from);
  const indent = /^\s*\n( +)\S/.exec(text.slice(from, node.to))?.[1]?.length;
  const insert = indent === undefined ? undefined : literalLines(value + '\n', indent);
  const isPlainHeader = /^\|[+-]?\s/.test(text.slice(node.from, node.from + 3));
  return insert && isPlainHeader ? { from, to: node.to, insert } : undefined;
}

/** Replaces an entry's value. Its anchor and its comments stay. */
export function replaceValue(tree: Tree, entry: Entry, value: Value): Change[] {
  const { text } = tree;
  const { node } = entry;
  if (node.kind === 'scalar' && node.style === 'block' && typeof value === 'string') {
    const lines = replaceLines(tree, node, value);
    if (lines) return [lines];
  }

  let from = node.from;
  let insert = flowText(value, isJson(tree));
  if (node.from === node.to) {
    const needsColon = typeof entry.key === 'string' && entry.mark === undefined;
    insert = (needsColon ? ': ' : ' ') + insert;
  } else if (node.style === 'block' && startsLine(text, from)) {
    from = node.anchor?.to ?? entry.mark ?? from;
    insert = ' ' + insert;
  } else if (from === entry.mark && !isJson(tree)) insert = ' ' + insert;

  const span = { from, to: node.to };
  const margin = newLine(columnOf(text, entry.from) + 2);
  const comments = commentsIn(tree, span);
  if (comments.length > 0)
    insert += '  ' + comments.join(margin) + (endsLine(text, node.to) ? '' : margin);
  return [{ ...span, insert }, ...rescueAnchors(tree, [span])];
}

/** Gives parameters to an operator that is written as its name alone. */
export function extendName(tree: Tree, entry: Entry, name: string, parameters: Value): Change[] {
  if (isJson(tree) || entry.node.anchor) return replaceValue(tree, entry, { [name]: parameters });
  return [insertion(entry.node.to, `: ${flowText(parameters)}`)];
}

function flowEntry(tree: Tree, key: string | number, value: Value): string {
  const json = isJson(tree);
  if (typeof key === 'string') return flowText({ [key]: value }, json).slice(1, -1);

  const isPair = !json && isMap(value) && Object.keys(value).length === 1;
  return isPair ? flowText(value).slice(1, -1) : flowText(value, json);
}

/** Adds an entry to a map or a list, after `last`. A list takes any number for `key`. */
export function insertEntry(
  tree: Tree,
  parent: Node,
  key: string | number,
  value: Value,
  last = parent.entries.at(-1),
): Change[] {
  const { text } = tree;
  const written = flowEntry(tree, key, value);
  if (!last) return [insertion(parent.from + 1, written)];

  const end = lineEnd(text, last.to);
  if (parent.style === 'block') {
    const column = columnOf(text, last.from);
    return [insertion(end, newLine(column) + blockEntry(key, value, column))];
  }
  if (parent.style === 'pair')
    return [insertion(parent.from, '{'), insertion(parent.to, `, ${written}}`)];

  const first = parent.entries[0] ?? last;
  const margin = newLine(columnOf(text, first.from));
  const after = last.comma ?? last.to;
  if (startsLine(text, last.from) && endsLine(text, after)) {
    const line = insertion(lineEnd(text, after), margin + written + (last.comma ? ',' : ''));
    return last.comma ? [line] : [insertion(last.to, ','), line];
  }

  const fits = columnOf(text, last.to) + written.length < LINE_WIDTH;
  return [insertion(last.to, ',' + (fits ? ' ' : margin) + written)];
}

function blanksAfter(text: string, offset: number): number {
  while (/\s/.test(text.charAt(offset))) offset++;
  return offset;
}

function removeFromBlock({ text }: Tree, parent: Node, entry: Entry, owner?: Entry): Change[] {
  const end = lineEnd(text, entry.to);
  if (!startsLine(text, entry.from) && parent.entries.length === 1)
    return [{ from: entry.from, to: entry.to, insert: parent.kind === 'map' ? '{}' : '[]' }];
  if (!startsLine(text, entry.from) || entry.from === 0)
    return [deletion(entry.from, blanksAfter(text, end))];

  const lines = deletion(Math.max(lineStart(text, entry.from) - 1, 0), end);
  const opening = parent.anchor?.to ?? owner?.mark;
  if (parent.entries.length > 1 || opening === undefined) return [lines];
  return [insertion(opening, parent.kind === 'map' ? ' {}' : ' []'), lines];
}

function removeFromFlow(tree: Tree, parent: Node, entry: Entry): Change[] {
  const { text } = tree;
  if (parent.style === 'pair') return [{ from: entry.from, to: entry.to, insert: '{}' }];

  // The comma before the entry goes with it, or for the first entry the comma after.
  const previous = parent.entries[parent.entries.indexOf(entry) - 1];
  const from = previous?.comma === undefined ? entry.from : previous.comma - 1;
  if (previous && commentsIn(tree, { from, to: entry.from }).length === 0)
    return [deletion(from, entry.to)];

  const comma = entry.comma ?? previous?.comma;
  const next = blanksAfter(text, entry.comma ?? entry.to);
  if (
    commentsIn(tree, { from: entry.to, to: next }).length === 0 &&
    text[next] !== '#' &&
    !previous
  )
    return [deletion(entry.from, next)];
  return [deletion(entry.from, entry.to), ...(comma ? [deletion(comma - 1, comma)] : [])];
}

/** Removes an entry from `parent`, which is the value of `owner`. */
export function removeEntry(tree: Tree, parent: Node, entry: Entry, owner?: Entry): Change[] {
  const changes =
    parent.style === 'block'
      ? removeFromBlock(tree, parent, entry, owner)
      : removeFromFlow(tree, parent, entry);
  return [...changes, ...rescueAnchors(tree, [entry])];
}

/** The one change that turns a text into another, leaving out what they begin and end with. */
export function difference(before: string, after: string): Change {
  const most = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
