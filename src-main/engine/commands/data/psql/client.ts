import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Outcome } from '../../../services/postgres/backend/backend.ts';
import { SqlError } from '../../../sql/model.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { chance } from '../../../world/chance.ts';
import { type Connection, ConnectionLost } from './connection.ts';
import { ConnectionFailure, dial } from './dial.ts';
import { type Layout, type Listing, layOut } from './layout.ts';
import { CONNECTION_FAILED } from './target.ts';

const PADDED_BYTES_PER_WORK = 4;
/** How much of a long line is shown around a mistake. */
const EXCERPT_WIDTH = 60;
const EXCERPT_MARGIN = 10;

/** psql ends with this status. */
export class Quit extends Error {
  readonly status: number;

  constructor(status: number) {
    super('quit');
    this.status = status;
  }
}

/** A backslash command failed. */
export class MetaError extends Error {}

function pointAt(text: Bytes, position: number): Bytes {
  const before = text.slice(0, position).split('\n');
  const column = before.at(-1)?.length ?? 0;
  const line = (text.split('\n')[before.length - 1] ?? '').replaceAll('\t', ' ');
  const end = Math.min(line.length, Math.max(EXCERPT_WIDTH, column + EXCERPT_MARGIN));
  const start = Math.max(0, end - EXCERPT_WIDTH);
  const label = `LINE ${before.length}: ${start > 0 ? '...' : ''}`;
  return `${label}${line.slice(start, end)}${end < line.length ? '...' : ''}\n${' '.repeat(label.length + column - start)}^\n`;
}

function describeError({ message, position, detail, hint }: SqlError, text: Bytes): Bytes {
  const place = position === undefined ? '' : pointAt(text, position);
  return `ERROR:  ${message}\n${place}${detail ? `DETAIL:  ${detail}\n` : ''}${hint ? `HINT:  ${hint}\n` : ''}`;
}

/** A running psql: its connection, its settings and the statement that is being typed. */
export class Client {
  readonly proc: Proc;
  connection: Connection;
  layout: Layout;
  interactive = false;
  quiet = false;
  echo = false;
  timing = false;
  stopsOnError = false;
  /** Whether the latest command failed. */
  failed = false;
  /** What errors start with while a file is read. */
  location = '';
  buffer: Bytes = '';
  lastQuery: Bytes = '';

  constructor(proc: Proc, connection: Connection, layout: Layout) {
    this.proc = proc;
    this.connection = connection;
    this.layout = layout;
  }

  say(message: Bytes): void {
    if (!this.quiet) this.proc.print(`${message}\n`);
  }

  show(listing: Listing): void {
    const { proc } = this;
    proc.print(
      layOut(listing, this.layout, proc.screen?.columns ?? Infinity, (bytes) =>
        proc.spend(bytes / PADDED_BYTES_PER_WORK),
      ),
    );
  }

  *send(text: Bytes, title?: Bytes): Run<void> {
    const { world } = this.proc;
    const startedAt = world.now;
    this.lastQuery = text;
    if (this.echo) this.proc.print(`${text}\n`);
    const onOutcome = ({ tag, columns, rows = [] }: Outcome): void => {
      if (columns) this.show({ title, columns, rows });
      if (!columns || /^(INSERT|UPDATE|DELETE)/.test(tag)) this.say(tag);
    };
    yield* this.attempt(this.connection.query(text, onOutcome), text);
    const roundTripMs = 0.2 + chance(world.seed, text, world.now);
    if (this.timing) this.proc.print(`Time: ${(world.now - startedAt + roundTripMs).toFixed(3)} ms\n`);
    yield* this.proc.pause();
  }

  /** Runs one command, and reports how it failed if it does. */
  *attempt(command: Run<void>, text: Bytes = ''): Run<void> {
    const { proc, location } = this;
    this.failed = false;
    try {
      yield* command;
    } catch (error) {
      this.failed = true;
      if (error instanceof SqlError) proc.printError(location + describeError(error, text));
      else if (error instanceof MetaError) proc.printError(`${location && `${location}error: `}${error.message}\n`);
      else if (error instanceof ConnectionLost) yield* this.#reset(error);
      else if (error instanceof NotSimulated && this.interactive) proc.printError(`ERROR:  ${error.message}\n`);
      else throw error;
    }
  }

  *#reset({ message }: ConnectionLost): Run<void> {
    const { proc, location } = this;
    proc.printError(`${location}${message}\n`);
    if (!this.interactive) {
      proc.printError(`${location && `${location}error: `}connection to server was lost\n`);
      throw new Quit(CONNECTION_FAILED);
    }
    proc.printError('The connection to the server was lost. Attempting reset: ');
    try {
      this.connection = yield* dial(proc, this.connection.target, false);
      proc.printError('Succeeded.\n');
    } catch (error) {
      if (!(error instanceof ConnectionFailure)) throw error;
      proc.printError('Failed.\n');
    }
  }
}
