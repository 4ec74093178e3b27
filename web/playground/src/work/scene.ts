// What the playground edits, saves and shares: a scene's text, with the files that it names.
import type { Source } from '../engine/protocol.ts';

export interface Scene extends Source {
  name: string;
}

export const MAX_NAME_LENGTH = 60;

/** The first sentence of the scene's first line, if that is a comment. */
export function descriptionOf(text: string): string {
  return /^# *(.*?)(?<=\.)\s/.exec(text)?.[1] ?? '';
}

/** Whether a path leads out of the scene's folder, where the engine reads nothing. */
export function isOutside(path: string): boolean {
  return /^([a-z]:)?[/\\]|(^|[/\\])\.\.[/\\]/i.test(path);
}

export function stemOf(path: string): string {
  return path.replace(/^.*[/\\]/, '').replace(/\.[^.]*$/, '');
}

export function extensionOf(path: string): string {
  return /\.([^./\\]*)$/.exec(path)?.[1]?.toLowerCase() ?? '';
}
