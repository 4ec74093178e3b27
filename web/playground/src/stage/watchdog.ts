// Times the engine's calls, and remembers across reloads which scenes did not answer.

const TICK = 200; // milliseconds
const SUSPECT_AFTER = 2; // seconds
const MAX_REMEMBERED = 8;
const STORAGE_KEY = 'mote.hung';

// Storage may be forbidden or full. A reload then runs the scene again, and it is stopped again.
function readHung(): string[] {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '[]') as string[];
  } catch {
    return [];
  }
}

function writeHung(texts: string[]): void {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(texts.slice(-MAX_REMEMBERED)));
  } catch {
    // As above.
  }
}

export function hasHung(text: string): boolean {
  return readHung().includes(text);
}

export function markHung(text: string): void {
  if (!hasHung(text)) writeHung([...readHung(), text]);
}

export function forgive(text: string): void {
  writeHung(readHung().filter((other) => other !== text));
}

/** Calls `onWait` with the seconds so far, five times a second, until `call` settles. */
export async function watch<Result>(
  text: string,
  call: Promise<Result>,
  onWait: (seconds: number) => void,
): Promise<Result> {
  // Ticks are counted, since the clock also runs while a computer sleeps.
  let seconds = 0;
  const timer = setInterval(() => {
    seconds += TICK / 1000;
    if (seconds > SUSPECT_AFTER) markHung(text);
    onWait(seconds);
  }, TICK);

  try {
    const result = await call;
    if (seconds > SUSPECT_AFTER) forgive(text);
    return result;
  } finally {
    clearInterval(timer);
  }
}
