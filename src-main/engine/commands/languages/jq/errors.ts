import { type Json, typeOf } from './json.ts';
import { toJson } from './json-writer.ts';

const PREVIEW_CHARACTERS = 14;

/** What `try` catches. It is no `Error`, as programs raise these by the thousand and a stack trace is slow. */
export class Failure {
  readonly value: Json;

  constructor(value: Json) {
    this.value = value;
  }
}

/** Thrown by `halt` and `halt_error`. */
export class Halt extends Error {
  readonly status: number;

  constructor(status: number) {
    super();
    this.status = status;
  }
}

/** `at` is an offset in the program. */
export class CompileError extends Error {
  readonly at: number;
  /** A second complaint, about the construct that was left open. */
  hint: CompileError | undefined;

  constructor(message: string, at: number) {
    super(message);
    this.at = at;
  }
}

export function preview(value: Json, most = PREVIEW_CHARACTERS): string {
  const text = toJson(() => {}, value, { most });
  return text.length > most ? `${text.slice(0, most - 3)}...` : text;
}

export function fail(message: string): never {
  throw new Failure(message);
}

export const described = (value: Json): string => `${typeOf(value)} (${preview(value)})`;

export function reject(value: Json, complaint: string): never {
  return fail(`${described(value)} ${complaint}`);
}

export function rejectBoth(a: Json, b: Json, complaint: string): never {
  return fail(`${described(a)} and ${described(b)} ${complaint}`);
}
