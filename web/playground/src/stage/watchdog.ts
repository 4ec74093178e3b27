// Times the engine's calls, and remembers across reloads which scene did not answer.

const TICK = 200; // milliseconds
const SUSPECT_AFTER = 2; // seconds
const STORAGE_KEY = 'mote.hung';

// Storage may be forbidden or full. A reload then runs the scene again, and it is stopped again.
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function hasHung(text: string): boolean {
  return withStorage((storage) => storage.getItem(STORAGE_KEY)) === text;
}

export function markHung(text: string): void {
  withStorage((storage) => storage.setItem(STORAGE_KEY, text));
}

export function forgive(text: string): void {
  if (hasHung(text)) withStorage((storage) => storage.removeItem(STORAGE_KEY));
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
    if (seconds > SUSPECT_AFTER && !hasHung(text)) markHung(text);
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
