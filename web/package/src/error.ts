// Errors and warnings, and the check of an object of options.

/** What went wrong. A warning's status is `'ok'`. */
export type Status = 'ok' | 'argument' | 'input' | 'memory' | 'system' | 'limit';

interface Report {
  status: Status;
  message: string;
  file?: string;
  line?: number;
  column?: number;
}

/** An error or a warning from the engine. Its `message` starts with the place, if there is one. */
export class MoteError extends Error {
  override readonly name = 'MoteError';
  readonly status: Status;

  /** The message without the place. */
  readonly reason: string;
  readonly file: string;

  /** Counted from 1, or 0 if the error is not in a text. */
  readonly line: number;

  /** Counted from 1, in characters. */
  readonly column: number;

  /** @internal */
  constructor({ status, message, file = '', line = 0, column = 0 }: Report, full = message) {
    super(full);
    this.status = status;
    this.reason = message;
    this.file = file;
    this.line = line;
    this.column = column;
  }
}

/** @internal */
export function checkOptions<T extends object>(options: T, known: readonly (keyof T)[]): void {
  if (typeof options !== 'object' || (options as T | null) === null)
    throw new TypeError('the options must be an object');

  for (const key of Object.keys(options))
    if (!known.includes(key as keyof T))
      throw new TypeError(`there is no option "${key}"; these are: ${known.join(', ')}`);
}
