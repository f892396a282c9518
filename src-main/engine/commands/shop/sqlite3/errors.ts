import { NotSimulated } from '../../../errors.ts';
import type { SqlError } from '../../../sql/model.ts';
import type { Bytes } from '../../../text/bytes.ts';

export const CODES = { error: 1, busy: 5, readonly: 8, constraint: 19, refused: 23 };

/** A statement failed while it was prepared or while it ran. The shell's own commands have no phase. */
export class SqliteError extends Error {
  readonly phase: 'prepare' | 'step' | null;
  readonly code: number;

  constructor(phase: SqliteError['phase'], message: Bytes, code = CODES.error) {
    super(message);
    this.phase = phase;
    this.code = code;
  }

  /** `line` is where the statement began in a script. Without one it came from an argument or the prompt. */
  describe(origin: 'argument' | 'prompt' | number): Bytes {
    const { phase, code } = this;
    if (phase === null) return `Error: ${this.message}\n`;
    const message = code === CODES.error ? this.message : `${this.message} (${code})`;
    if (origin === 'argument') return `Error: ${phase === 'prepare' ? 'in prepare' : 'stepping'}, ${message}\n`;
    return `${phase === 'prepare' ? 'Parse' : 'Runtime'} error${origin === 'prompt' ? '' : ` near line ${origin}`}: ${message}\n`;
  }
}

const TRANSLATIONS: readonly (readonly [RegExp, string, SqliteError['phase'], number?])[] = [
  [/^relation "(.*)" does not exist$/s, 'no such table: $1', 'prepare'],
  [/^column "?([^" ]*)"? (of relation \S+ )?does not exist$/, 'no such column: $1', 'prepare'],
  [/^column reference "(.*)" is ambiguous$/s, 'ambiguous column name: $1', 'prepare'],
  [/^syntax error at end of input$/, 'incomplete input', 'prepare'],
  [/^syntax error at or near (".*")$/s, 'near $1: syntax error, or syntax that is not simulated', 'prepare'],
  [/^unterminated quoted string at or near (".*")$/s, 'unrecognized token: $1', 'prepare'],
  [
    /^null value in column "(\w+)" of relation "(\w+)".*/,
    'NOT NULL constraint failed: $2.$1',
    'step',
    CODES.constraint,
  ],
  [/^duplicate key .* "(\w+)_pkey"$/, 'UNIQUE constraint failed: $1.id', 'step', CODES.constraint],
];

/** The SQL engine is stricter than SQLite, so a complaint that SQLite has no words for is a gap of ours. */
export function translate({ message }: SqlError): SqliteError | NotSimulated {
  const found = TRANSLATIONS.find(([pattern]) => pattern.test(message));
  if (!found) return new NotSimulated(`what SQLite makes of this statement (${message})`);
  const [pattern, wording, phase, code] = found;
  return new SqliteError(phase, message.replace(pattern, wording), code);
}
