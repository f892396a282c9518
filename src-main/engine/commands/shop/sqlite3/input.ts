import { LimitError, NotSimulated } from '../../../errors.ts';
import { NOT_SIMULATED_STATUS } from '../../../kernel/command.ts';
import { Job } from '../../../kernel/job.ts';
import { type Run, Signalled } from '../../../kernel/run.ts';
import type { Terminal } from '../../../kernel/terminal.ts';
import { splitStatements } from '../../../sql/tokens.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { VERSION } from './dialect.ts';
import { runDotCommand, type Shell } from './dot-commands.ts';
import { SqliteError } from './errors.ts';
import { layOut } from './layout.ts';
import { runStatement } from './statements.ts';

/** Runs a dot command, or statements up to the first that fails. Gives the result code. */
function* runText(shell: Shell, text: Bytes, origin: Parameters<SqliteError['describe']>[0]): Run {
  const { proc, connection } = shell;
  try {
    if (text.startsWith('.')) yield* runDotCommand(shell, text);
    else {
      const { statements, rest } = splitStatements(text);
      for (const statement of rest ? [...statements, rest] : statements) {
        proc.spend(statement.length);
        proc.print(layOut(yield* runStatement(connection, statement), shell.mode, shell.headers ?? false));
        if (proc.shouldPause) yield* proc.pause();
      }
    }
    return 0;
  } catch (error) {
    if (error instanceof SqliteError) proc.printError(error.describe(origin));
    else if (error instanceof NotSimulated) proc.warn(error.message);
    else throw error;
    return error instanceof SqliteError ? error.code : NOT_SIMULATED_STATUS;
  }
}

function isComplete({ proc }: Shell, text: Bytes): boolean {
  proc.spend(text.length);
  return text.startsWith('.') || splitStatements(text).rest === '';
}

export function* runArguments(shell: Shell, texts: readonly Bytes[]): Run {
  for (const text of texts) {
    const status = yield* runText(shell, text, 'argument');
    if (status !== 0 || shell.hasQuit) return status;
  }
  return 0;
}

/** A script goes on after an error. */
export function* runScript(shell: Shell): Run {
  const { stdin } = shell.proc;
  let [text, start, status] = ['', 1, 0];
  for (let number = 1; !shell.hasQuit; number++) {
    const line = yield* stdin.line();
    text += line ?? '';
    if (line !== null && !isComplete(shell, text)) {
      text += '\n';
      continue;
    }
    if ((yield* runText(shell, text, start)) !== 0) status = 1;
    if (line === null) break;
    [text, start] = ['', number + 1];
  }
  return status;
}

export function* interact(shell: Shell, terminal: Terminal): Run {
  const { proc } = shell;
  proc.print(`SQLite version ${VERSION} 2022-12-28 14:03:47\nEnter ".help" for usage hints.\n`);
  let [text, status] = ['', 0];
  while (!shell.hasQuit) {
    try {
      // A program gets a step for each line, or a forgotten semicolon would leave it without an answer.
      const continuation = text !== '' && terminal.attended;
      const typed = yield* terminal.readLine(proc, {
        prompt: text ? '   ...> ' : 'sqlite> ',
        program: 'sqlite3',
        status,
        continuation,
      });
      if (typed === null) break;
      status = 0;
      for (const line of typed.split('\n')) {
        text += line;
        if (!isComplete(shell, text)) text += '\n';
        else if (!shell.hasQuit) [status, text] = [yield* runText(shell, text, 'prompt'), ''];
      }
    } catch (error) {
      if (error instanceof LimitError) proc.warn(error.message);
      else if (!(error instanceof Signalled && error.signal === 'INT')) throw error;
      if (proc.job.exhausted) proc.job = new Job(proc.world.now);
      [text, status] = ['', 1];
    }
  }
  return 0;
}
