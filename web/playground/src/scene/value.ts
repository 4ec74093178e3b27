// A scene's values, and how they are written as YAML or JSON.

export type Value = null | boolean | number | string | Value[] | ValueMap;
export interface ValueMap {
  [key: string]: Value;
}

/** Keys and list indices, from the top of the scene. */
export type Path = readonly (string | number)[];

export function isMap(value: Value | undefined): value is ValueMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isNumbers(value: Value | undefined): value is number[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'number');
}

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((key, i) => path[i] === key);
}

export function valueAt(value: Value | undefined, path: Path): Value | undefined {
  for (const key of path) {
    if (typeof key === 'number') value = Array.isArray(value) ? value[key] : undefined;
    else value = isMap(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

export function keysOf(value: Value | undefined): string[] {
  return isMap(value) ? Object.keys(value) : [];
}

export function itemsOf(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : [];
}

/** An operator is written as its name alone, or as a map of its name to its parameters. */
export function operatorName(item: Value | undefined): string {
  return typeof item === 'string' ? item : (keysOf(item)[0] ?? '');
}

/** The value on one line. */
export function flowText(value: Value, isJson = false): string {
  if (Array.isArray(value)) return `[${value.map((item) => flowText(item, isJson)).join(', ')}]`;
  if (isMap(value)) {
    const pairs = Object.entries(value).map(
      ([key, item]) => `${flowText(key, isJson)}: ${flowText(item, isJson)}`,
    );
    return `{${pairs.join(', ')}}`;
  }

  const isWord = typeof value === 'string' && /^(?!(true|false|null)$)[a-z_]\w*$/i.test(value);
  return isWord && !isJson ? value : JSON.stringify(value);
}

/** A text as the lines of a `|` block, or undefined if such a block cannot hold it. */
export function literalLines(text: string, indent: number): string | undefined {
  if (!/^\S[^]*\n/.test(text) || /[^\P{Cc}\n\t]/u.test(text)) return undefined;
  return ('\n' + text.trimEnd()).replace(/\n(?=.)/g, '\n' + ' '.repeat(indent));
}

// Scenes put each system, operator and line of code on its own line, and all else on one.
function needsLines(value: Value): boolean {
  if (typeof value === 'string') return literalLines(value, 0) !== undefined;
  if (Array.isArray(value)) return value.some(isMap);
  return isMap(value) && Object.values(value).some(needsLines);
}

/** An entry of a block map, or with a number for its key of a block list, at column `indent`. */
export function blockEntry(key: string | number, value: Value, indent: number): string {
  const lines = (entries: [string | number, Value][], column: number): string =>
    entries.map((entry) => blockEntry(...entry, column)).join('\n' + ' '.repeat(column));

  if (typeof key === 'number') {
    if (!isMap(value)) return `- ${flowText(value)}`;

    // The dash takes two columns, and an operator's parameters two more.
    return `- ${lines(Object.entries(value), indent + 2)}`;
  }

  const label = `${flowText(key)}:`;
  if (!needsLines(value)) return `${label} ${flowText(value)}`;
  if (typeof value === 'string') return `${label} |${literalLines(value, indent + 2) ?? ''}`;

  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value as ValueMap);
  return `${label}\n${' '.repeat(indent + 2)}${lines(entries, indent + 2)}`;
}
