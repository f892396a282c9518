import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { parseBoolean } from '../../../sql/values.ts';
import { type Bytes, joinLines, lowerCase, wordsOf } from '../../../text/bytes.ts';
import type { Connection } from './connection.ts';
import { SqliteError } from './errors.ts';
import { isMode, type Mode } from './layout.ts';
import { creationOf, TABLE_NAMES } from './schema.ts';

const LACKING =
  wordsOf(`archive auth backup bail binary cd changes check clone connection databases dbconfig dbinfo dump echo
  eqp excel expert explain filectrl fullschema import imposter indexes indices limit lint load log nonce nullvalue once open
  output parameter print progress prompt read recover restore save scanstats selftest separator session sha3sum shell show
  stats system testcase testctrl timer trace vfsinfo vfslist vfsname width`);
const OTHER_MODES = /^(ascii|box|html|insert|markdown|qbox|quote|table|tabs|tcl)$/;

export const DOT_HELP = `.headers on|off   Turn display of headers on or off
.mode MODE        Set output mode: column csv json line list
.quit             Exit this program
.schema ?TABLE?   Show the CREATE statements
.tables ?TABLE?   List names of tables
.timeout MS       Try opening locked tables for MS milliseconds`;

export interface Shell {
  proc: Proc;
  connection: Connection;
  mode: Mode;
  /** Undefined until it is set, and then `.mode column` turns it on. */
  headers: boolean | undefined;
  hasQuit: boolean;
}

function* tablesLike({ connection }: Shell, pattern = '%'): Run<typeof TABLE_NAMES> {
  yield* connection.awaitTurn(false, null);
  const [, before = '', word = '', after = ''] = /^(%?)(\w*)(%?)$/.exec(lowerCase(pattern)) ?? [];
  if (before + word + after === '') throw new NotSimulated(`the pattern ${pattern}`);
  const like = new RegExp(`^${before && '.*'}${word.replaceAll('_', '.')}${after && '.*'}$`);
  return TABLE_NAMES.filter((name) => like.test(name));
}

function setMode(shell: Shell, mode: Bytes): void {
  if (OTHER_MODES.test(mode)) throw new NotSimulated(`the mode ${mode}`);
  const name = mode === 'columns' ? 'column' : mode;
  if (!isMode(name)) throw new SqliteError(null, 'mode should be one of: column csv json line list');
  shell.mode = name;
  if (name === 'column') shell.headers ??= true;
}

/** Throws `SqliteError` or `NotSimulated`. */
export function* runDotCommand(shell: Shell, line: Bytes): Run<void> {
  const { proc, connection } = shell;
  const [name = '', argument, extra] = wordsOf(line.slice(1)).map((word) => word.replace(/^(['"])(.*)\1$/, '$2'));
  const is = (command: string, shortest: number): boolean => name.length >= shortest && command.startsWith(name);
  if (LACKING.includes(name)) throw new NotSimulated(`.${name}`);
  if (extra !== undefined || (argument && is('exit', 2))) throw new NotSimulated(line);
  if (is('quit', 1) || is('exit', 2)) shell.hasQuit = true;
  else if (is('help', 3)) proc.print(`${DOT_HELP}\n`);
  else if (is('mode', 1) && argument) setMode(shell, argument);
  else if (is('mode', 1)) proc.print(`current output mode: ${shell.mode}\n`);
  else if (is('timeout', 5)) connection.busyTimeoutMs = Math.max(0, Number.parseInt(argument ?? '', 10) || 0);
  else if (is('headers', 3)) {
    const headers = parseBoolean(argument ?? '');
    if (headers === undefined) throw new SqliteError(null, 'Usage: .headers on|off');
    shell.headers = headers;
  } else if (is('schema', 3))
    proc.print(joinLines((yield* tablesLike(shell, argument)).map((table) => `${creationOf(table)};`)));
  else if (is('tables', 2)) {
    const names = (yield* tablesLike(shell, argument)).sort();
    const width = Math.max(...names.map((table) => table.length));
    if (names.length > 0) proc.print(`${names.map((table) => table.padEnd(width)).join('  ')}\n`);
  } else throw new SqliteError(null, `unknown command or invalid arguments:  "${name}". Enter ".help" for help`);
}
