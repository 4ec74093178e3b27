// A muted operator is commented out with `#~`, which the engine skips and the panel reads back:
//
//     forces:                      forces: [ #~ curl, ~#
//       #~ - curl: {drift: 1}        drag]
//
// In brackets, `~#` marks a line break that is there only to end the comment. An anchor that a mute
// hides is written again at its first alias, for as long as the mute lasts.
import { ChangeSet, Text, type ChangeDesc } from '@codemirror/state';
import { endsLine, rescueAnchors, type Change } from './changes.ts';
import { columnOf, contains, entriesAround, lineStart, parse, startsLine } from './tree.ts';
import type { Entry, Node, Span, Tree } from './tree.ts';
import { isSame } from './value.ts';

const OPENER = '#~ ';
const CLOSER = '~#';

// A text with many stray `#~` comments is parsed again for each, up to this many characters in all.
const MAX_REPARSED = 100_000;

/** A text with its mutes taken off. */
export interface Unmasked {
  tree: Tree;
  /** Where the muted entries start. */
  muted: number[];
  /** From the text as it is written to the tree's. */
  changes: ChangeDesc;
}

export function apply(text: string, changes: ChangeSet): string {
  return changes.apply(Text.of(text.split('\n'))).toString();
}

/** The operator, layer or crowd that starts at an offset. */
function mutableAt(tree: Tree, offset: number): Entry | undefined {
  const [systems, , list, item] = entriesAround(tree, offset);
  const entry = list?.key === 'crowd' ? list : typeof item?.key === 'number' ? item : undefined;
  return systems?.key === 'systems' && entry?.from === offset ? entry : undefined;
}

function commentOut(text: string, entry: Entry): Change[] {
  const insertion = (at: number, insert: string): Change => ({ from: at, to: at, insert });
  const end = entry.comma ?? entry.to;
  const column = columnOf(text, entry.from);
  const changes = [insertion(entry.from, startsLine(text, entry.from) ? OPENER : ' ' + OPENER)];

  for (const line of text.slice(entry.from, end).matchAll(/\n([ \t]*)(?=\S)/g)) {
    const indent = Math.min(column, line[1]?.length ?? 0);
    changes.push(insertion(entry.from + line.index + 1 + indent, OPENER));
  }
  if (endsLine(text, end)) return changes;

  const indent = text.slice(lineStart(text, entry.from)).search(/[^ -]/);
  const closer = `${entry.comma ? '' : ' '}${CLOSER}\n${' '.repeat(indent + 2)}`;
  return [...changes, insertion(end + text.slice(end).search(/\S/), closer)];
}

/** The changes that comment out the entries that start at `muted`. */
export function mask(tree: Tree, muted: number[]): ChangeSet {
  const entries = muted.toSorted((a, b) => a - b).flatMap((at) => mutableAt(tree, at) ?? []);
  const changes = entries.flatMap((entry) => commentOut(tree.text, entry));

  // An entry that follows a closer starts a line, where it needs no space before its opener.
  changes.forEach((change, i) => {
    if (changes[i - 1]?.from === change.from) change.insert = change.insert.trimStart();
  });
  return ChangeSet.of([changes, rescueAnchors(tree, entries)], tree.text.length);
}

function uncomment(text: string, { from, to }: Span): Span[] {
  const opener = { from: startsLine(text, from) ? from : from - 1, to: from + OPENER.length };
  if (!text.slice(opener.to, to).endsWith(CLOSER)) return [opener];

  // After a comma, any space before the closer is the user's own.
  const code = text.slice(opener.to, to - CLOSER.length);
  const padding = code.endsWith(' ') && !code.trimEnd().endsWith(',') ? 1 : 0;
  const next = to + Math.max(text.slice(to).search(/\S/), 0);
  return [opener, { from: to - CLOSER.length - padding, to: next }];
}

// Turns each anchor that `mask` wrote again back into an alias.
function restoreAliases(tree: Tree, hidden: Entry[]): Change[] {
  const latest = new Map<string, Node>();
  const visit = (node: Node): Change[] => {
    const isHidden = (span: Span): boolean => hidden.some((entry) => contains(entry, span));
    const earlier = node.anchor && latest.get(node.anchor.name);
    if (node.anchor && earlier && isHidden(earlier) && isSame(earlier.value, node.value))
      if (!isHidden(node))
        return [{ from: node.anchor.from, to: node.to, insert: `*${node.anchor.name}` }];

    if (node.anchor) latest.set(node.anchor.name, node);
    return node.entries.flatMap((entry) => visit(entry.node));
  };
  return visit(tree.root);
}

// Undefined unless the comments hold whole operators, and nothing else.
function tryUnmask(text: string, comments: Span[]): Unmasked | undefined {
  const markers = comments.flatMap((comment) => uncomment(text, comment));
  let changes = ChangeSet.of(markers, text.length);
  let tree = parse(apply(text, changes));
  if (tree.brokenAt !== undefined) return undefined;

  const starts = comments.map((comment) => changes.mapPos(comment.from));
  const hidden = starts.flatMap((start) => mutableAt(tree, start) ?? []);
  const aliases = ChangeSet.of(restoreAliases(tree, hidden), tree.text.length);
  if (!aliases.empty) {
    changes = changes.compose(aliases);
    tree = parse(apply(tree.text, aliases));
  }

  const muted = hidden.map((entry) => aliases.mapPos(entry.from));
  const bare = (written: string): string => written.replace(/\s|~#/g, '');
  const isFaithful = bare(apply(tree.text, mask(tree, muted))) === bare(text);
  return isFaithful ? { tree, muted, changes } : undefined;
}

export function unmask(written: Tree): Unmasked {
  const { text } = written;
  const comments = written.comments.filter((comment) => text.startsWith(OPENER, comment.from));
  let best: Unmasked = { tree: written, muted: [], changes: ChangeSet.empty(text.length) };
  if (comments.length === 0 || written.brokenAt !== undefined) return best;

  const all = tryUnmask(text, comments);
  if (all) return all;

  // Some are ordinary comments. Try each together with the further indented ones that follow it.
  const runs: Span[][] = [];
  for (const comment of comments) {
    const continues = /\s/.test(text.charAt(comment.from + OPENER.length));
    const run = continues ? runs.at(-1) : undefined;
    if (run) run.push(comment);
    else runs.push([comment]);
  }

  const accepted: Span[] = [];
  for (const run of runs.slice(0, MAX_REPARSED / text.length)) {
    const more = tryUnmask(text, [...accepted, ...run]);
    if (more) accepted.push(...run);
    best = more ?? best;
  }
  return best;
}
