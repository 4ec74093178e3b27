// A scene's text, as values that can be read and edited by path. Muted operators count as present.
// A scene never changes: an edit gives another one, whose text differs as little as it can.
import { ChangeSet } from '@codemirror/state';
import {
  commentsIn,
  extendName,
  insertEntry,
  isJson,
  removeEntry,
  replaceValue,
} from './changes.ts';
import type { Change } from './changes.ts';
import { apply, mask, unmask, type Unmasked } from './muting.ts';
import { entriesAlong, entriesAround, entryAt, parse, resolve } from './tree.ts';
import type { Entry, Node, Tree } from './tree.ts';
import { flowText, isMap, isSame, itemsOf, keysOf, valueAt } from './value.ts';
import type { Path, Value } from './value.ts';

/** The keys of a system that hold operators, in the order in which they act. */
export const STAGES = ['emit', 'init', 'forces', 'crowd', 'update', 'draw'];

// Editing a list item by item parses the text once for each, which a long list would make slow.
const isShort = (list: Value[]): boolean => list.length > 0 && list.length <= 32;

function nest(path: Path, value: Value): Value {
  return path.reduceRight<Value>(
    (inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }),
    value,
  );
}

// A system's new list goes after the lists that act before it.
function entryBefore(parent: Node, path: Path): Entry | undefined {
  const stage = path.length === 3 && path[0] === 'systems' ? STAGES.indexOf(String(path[2])) : -1;
  const earlier = STAGES.slice(0, Math.max(stage, 0));
  return parent.entries.findLast((entry) => earlier.includes(String(entry.key)));
}

export class Scene {
  private readonly tree: Tree;

  private constructor(
    readonly text: string,
    private readonly plain: Unmasked,
  ) {
    this.tree = plain.tree;
  }

  static read(text: string): Scene {
    return new Scene(text, unmask(parse(text)));
  }

  /** Where the text stops being readable. A broken scene ignores edits. */
  get brokenAt(): number | undefined {
    return this.tree.brokenAt ?? (this.tree.root.kind === 'map' ? undefined : 0);
  }

  /** Roughly, how many controls it would take to show it all. */
  get size(): number {
    return this.tree.root.size;
  }

  get(path: Path): Value | undefined {
    return valueAt(this.tree.root.value, path);
  }

  /** The name of the anchor by which this value is shared. An edit changes it for all its users. */
  anchorOf(path: Path): string | undefined {
    const entry = entryAt(this.tree, path);
    return entry && resolve(entry.node).anchor?.name;
  }

  pathAt(offset: number): Path {
    const around = entriesAround(this.tree, this.plain.changes.mapPos(offset));
    return around.map((entry) => entry.key);
  }

  isMuted(path: Path): boolean {
    const entry = entryAt(this.tree, path);
    return entry !== undefined && this.plain.muted.includes(entry.from);
  }

  mute(path: Path, isMuted: boolean): Scene {
    const entry = entryAt(this.tree, path);
    if (!entry || this.brokenAt !== undefined) return this;

    const others = this.plain.muted.filter((start) => start !== entry.from);
    return Scene.write(this.tree, isMuted ? [...others, entry.from] : others);
  }

  /** Makes any maps and lists that the path needs. */
  set(path: Path, value: Value): Scene {
    const along = entriesAlong(this.tree, path);
    const last = along.at(-1);
    const node = resolve(last?.node ?? this.tree.root);
    const [key, ...rest] = path.slice(along.length);
    if (key === undefined) return last ? this.replace(path, last, value) : this;

    const inner = nest(rest, value);
    if (node.kind === (typeof key === 'number' ? 'list' : 'map')) {
      const before = entryBefore(node, path.slice(0, along.length + 1));
      return this.edit(insertEntry(this.tree, node, key, inner, before));
    }
    if (!last) return this;
    if (node.value === key && typeof key === 'string')
      return this.edit(extendName(this.tree, this.definition(last), key, inner));
    return this.edit(replaceValue(this.tree, this.definition(last), nest([key], inner)));
  }

  append(list: Path, value: Value): Scene {
    return this.set([...list, itemsOf(this.get(list)).length], value);
  }

  /** Also removes the maps and lists that this empties, where that means the same. */
  remove(path: Path): Scene {
    const along = entriesAlong(this.tree, path);
    const [entry, owner] = [along[path.length - 1], along[path.length - 2]];
    if (!entry) return this;

    const parent = resolve(owner?.node ?? this.tree.root);
    const changes = removeEntry(this.tree, parent, entry, owner && this.definition(owner));
    return this.edit(changes, entry).prune(path.slice(0, -1));
  }

  /** Writes an empty map or list more briefly: as the operator's name alone, or not at all. */
  prune(path: Path): Scene {
    const entry = entryAt(this.tree, path);
    const isEmpty = entry && entry.node.kind !== 'alias' && entry.node.entries.length === 0;
    const isNeeded = ['systems', 'emit', 'crowd', 'draw'].includes(String(entry?.key));
    if (!isEmpty || isNeeded || entry.node.anchor || typeof entry.key === 'number') return this;

    if (commentsIn(this.tree, entry).length > 0) return this;

    const isOperator = path.length === 5 && path[0] === 'systems' && typeof path[3] === 'number';
    const hasComment = /^[ \t]+#/.test(this.tree.text.slice(entry.to));
    if (!isOperator) return hasComment ? this : this.remove(path);

    const item = entryAt(this.tree, path.slice(0, -1))?.node;
    if (item?.kind !== 'map' || keysOf(item.value).length > 1) return this;
    const insert = flowText(entry.key, isJson(this.tree));
    return this.edit([{ from: item.from, to: item.to, insert }]);
  }

  // Goes into lists and maps, so that their layout and the parts that stay are left alone.
  private replace(path: Path, entry: Entry, value: Value): Scene {
    const old = entry.node.value;
    if (isSame(old, value)) return this;

    if (isMap(old) && isMap(value) && isSame(keysOf(old), keysOf(value))) {
      const entries = Object.entries(value);
      return entries.reduce<Scene>((scene, [key, item]) => scene.set([...path, key], item), this);
    }
    if (!Array.isArray(old) || !Array.isArray(value) || !isShort(old) || !isShort(value))
      return this.edit(replaceValue(this.tree, this.definition(entry), value));

    let scene = value.reduce<Scene>(
      (edited, item, i) => (isSame(old[i], item) ? edited : edited.set([...path, i], item)),
      this,
    );
    for (let i = old.length - 1; i >= value.length; i--) scene = scene.remove([...path, i]);
    return scene;
  }

  // For an alias, the entry that holds its anchor.
  private definition(entry: Entry): Entry {
    const { target } = entry.node;
    const around = target ? entriesAround(this.tree, target.from) : [];
    return around.find((candidate) => candidate.node === target) ?? entry;
  }

  private edit(list: Change[], removed?: Entry): Scene {
    if (this.brokenAt !== undefined) return this;

    const changes = ChangeSet.of(list, this.tree.text.length);
    const isKept = (start: number): boolean =>
      !removed || start < removed.from || start > removed.to;
    const muted = this.plain.muted.filter(isKept).map((start) => changes.mapPos(start));
    return Scene.write(parse(apply(this.tree.text, changes)), muted);
  }

  private static write(tree: Tree, muted: number[]): Scene {
    const masking = mask(tree, muted);
    const changes = masking.invertedDesc;
    return new Scene(apply(tree.text, masking), { tree, muted, changes });
  }
}
