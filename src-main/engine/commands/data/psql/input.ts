import { LimitError } from '../../../errors.ts';
import { Job } from '../../../kernel/job.ts';
import type { Reader } from '../../../kernel/reader.ts';
import { type Run, Signalled } from '../../../kernel/run.ts';
import type { Terminal } from '../../../kernel/terminal.ts';
import { VIEW_NAMES } from '../../../services/postgres/backend/views.ts';
import { clusterOf, VERSION } from '../../../services/postgres/state.ts';
import { splitStatements, tokensOf } from '../../../sql/tokens.ts';
import { type Bytes, trim } from '../../../text/bytes.ts';
import { runBackslash } from './backslash.ts';
import { type Client, Quit } from './client.ts';

const SCRIPT_FAILED = 3;
const HELP = `You are using psql, the command-line interface to PostgreSQL.
Type:  \\? for help with psql commands
       \\g or terminate with semicolon to execute query
       \\q to quit
`;

function stopIfFailed(client: Client): void {
  if (client.failed && client.stopsOnError && !client.interactive) throw new Quit(SCRIPT_FAILED);
}

/** Sends the statements that the line finishes, and runs its backslash commands. */
function* takeLine(client: Client, line: Bytes): Run<void> {
  const text = client.buffer + line;
  client.proc.spend(text.length);
  const slash = [...tokensOf(text)].find((token) => token.text === '\\')?.at ?? text.length;
  const { statements, rest } = splitStatements(text.slice(0, slash));
  client.buffer = '';
  for (const statement of statements) {
    yield* client.send(statement);
    stopIfFailed(client);
  }
  client.buffer = rest && `${rest}\n`;
  for (const command of slash < text.length ? text.slice(slash + 1).split(/ \\(?=[a-z])/) : []) {
    yield* client.attempt(runBackslash(client, command));
    stopIfFailed(client);
  }
}

/** `name` is given for a file that was asked for with -f, whose errors say where they are. */
export function* runScript(client: Client, reader: Reader, name?: Bytes): Run<void> {
  for (let number = 1, line = yield* reader.line(); line !== null; number++, line = yield* reader.line()) {
    if (name) client.location = `psql:${name === '-' ? '<stdin>' : name}:${number}: `;
    yield* takeLine(client, line);
  }
  const unfinished = client.buffer.slice(0, -1);
  client.buffer = '';
  if (unfinished) yield* client.send(unfinished);
  stopIfFailed(client);
  client.location = '';
  client.failed = false;
}

function promptOf({ connection, buffer }: Client): Bytes {
  const { server, session } = connection;
  const tokens = [...tokensOf(buffer)];
  const count = (text: Bytes): number => tokens.filter((token) => token.text === text).length;
  const last = tokens.at(-1);
  const unclosed = last?.kind === 'open' ? /['"$*]/.exec(last.text)?.[0] : undefined;
  const state = unclosed ?? (count('(') > count(')') ? '(' : buffer ? '-' : '=');
  const transaction = session.transaction ? (session.transaction.failed ? '!' : '*') : '';
  return `${session.database}${state}${transaction}${clusterOf(server).roles.get(session.user)?.superuser ? '#' : '>'} `;
}

function completions(
  { connection: { server, session } }: Client,
  typed: Bytes,
): { start: number; candidates: Bytes[] } {
  const start = typed.length - (/\w{0,64}$/.exec(typed.slice(-64))?.[0].length ?? 0);
  const names = [...(clusterOf(server).databases.get(session.database)?.tables.keys() ?? []), ...VIEW_NAMES];
  return { start, candidates: names.filter((name) => name.startsWith(typed.slice(start))).sort() };
}

function* exchange(client: Client, terminal: Terminal): Run<void> {
  const { proc } = client;
  const line = yield* terminal.readLine(proc, {
    prompt: promptOf(client),
    program: 'psql',
    // A program gets a step for each line, or a forgotten semicolon would leave it without an answer.
    continuation: client.buffer !== '' && terminal.attended,
    status: Number(client.failed),
    complete: (typed) => completions(client, typed),
  });
  client.failed = false;
  if (line === null) proc.print('\\q\n');
  const word = /^(exit|quit|help);?$/i.exec(trim(line ?? ''))?.[1]?.toLowerCase();
  if (line === null || (word && word !== 'help' && client.buffer === '')) throw new Quit(0);
  if (word) return proc.print(client.buffer ? 'Use \\q to quit, or control-C to clear the input buffer.\n' : HELP);
  for (const each of line.split('\n')) yield* takeLine(client, each);
}

export function* interact(client: Client, terminal: Terminal): Run<never> {
  const { proc } = client;
  client.interactive = true;
  client.say(`psql (${VERSION})\nType "help" for help.\n`);
  for (;;) {
    try {
      yield* exchange(client, terminal);
    } catch (error) {
      const isInterrupt = error instanceof Signalled && error.signal === 'INT';
      if (!isInterrupt && !(error instanceof LimitError)) throw error;
      if (proc.job.exhausted) proc.job = new Job(proc.world.now);
      if (!isInterrupt) proc.printError(`ERROR:  ${error.message}\n`);
      client.buffer = '';
      client.failed = true;
    }
  }
}
