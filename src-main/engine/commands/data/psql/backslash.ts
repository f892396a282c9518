import { NotSimulated } from '../../../errors.ts';
import type { Run } from '../../../kernel/run.ts';
import { parseBoolean } from '../../../sql/values.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { SECOND, strftime } from '../../../text/time.ts';
import { type Client, MetaError, Quit } from './client.ts';
import { DESCRIBERS } from './describe.ts';
import { ConnectionFailure, dial } from './dial.ts';

export const BACKSLASH_HELP = `  \\q                     quit
  \\c [DB [USER]]         connect anew
  \\conninfo              show the connection
  \\l  \\du  \\dn  \\dx      list databases, roles, schemas, extensions
  \\dt  \\di [PATTERN]     list tables, indexes; with +, their sizes
  \\d NAME                describe a table, sequence or view
  \\ds  \\dp [PATTERN]     list sequences, access privileges
  \\ddp                   list default privileges
  \\drds                  list the settings of roles and databases
  \\x [on|off|auto]       expanded output
  \\t  \\a  \\f SEP         rows only, unaligned output, its separator
  \\pset NAME [VALUE]     format, null, footer, pager and the above
  \\timing [on|off]       time each query
  \\g  \\gx  \\p  \\r        run, run expanded, print or clear the query
  \\watch [SECONDS]       run the query again and again
  \\echo TEXT             print text
  \\set ON_ERROR_STOP on  end a script at its first error`;

const OTHER_COMMANDS =
  /^(!|[eghiosCHTwz]|d[a-zA-Z]{1,4}|cd|copy|copyright|crosstabview|e[fv]|edit|elif|else|encoding|endif|errverbose|g(desc|exec|set)|getenv|help|if|include|ir|out|password|prompt|qecho|s[fv]|setenv|unset|warn)$/;

function toggled(name: string, current: boolean, value: Bytes | undefined): boolean {
  const next = value === undefined ? !current : parseBoolean(value);
  if (next === undefined) throw new MetaError(`unrecognized value "${value}" for "${name}": Boolean expected`);
  return next;
}

const onOff = (state: boolean): 'on' | 'off' => (state ? 'on' : 'off');

/** Returns what psql says about the change, if anything. */
export function setLayout(
  { layout }: Pick<Client, 'layout'>,
  name: Bytes,
  value: Bytes | undefined,
): Bytes | undefined {
  switch (name) {
    case 'expanded':
    case 'x':
      layout.expanded = value === 'auto' ? value : onOff(toggled('expanded', layout.expanded !== 'off', value));
      return `Expanded display is ${value === 'auto' ? 'used automatically' : layout.expanded}.`;
    case 'tuples_only':
    case 't':
      layout.tuplesOnly = toggled('tuples_only', layout.tuplesOnly, value);
      return value === undefined ? `Tuples only is ${onOff(layout.tuplesOnly)}.` : undefined;
    case 'footer':
      layout.footer = toggled(name, layout.footer, value);
      return value === undefined ? `Default footer is ${onOff(layout.footer)}.` : undefined;
    case 'fieldsep':
    case 'f':
      layout.separator = value ?? layout.separator;
      return `Field separator is "${layout.separator}".`;
    case 'null':
      layout.nullText = value ?? layout.nullText;
      return `Null display is "${layout.nullText}".`;
    case 'format':
      if (value === 'aligned' || value === 'unaligned' || value === 'csv') layout.format = value;
      else if (value !== undefined) throw new NotSimulated(`the format "${value}"`);
      return `Output format is ${layout.format}.`;
    case 'pager':
      return 'Pager usage is off.';
    default:
      throw new NotSimulated(`\\pset ${name}`);
  }
}

export function setVariable(client: Client, name: Bytes, value: Bytes): void {
  if (name !== 'ON_ERROR_STOP') throw new NotSimulated(`the variable "${name}"`);
  client.stopsOnError = toggled(name, false, value || undefined);
}

function* reconnect(client: Client, args: readonly Bytes[]): Run<void> {
  const old = client.connection;
  const [database = old.target.database, user = old.target.user, host = old.target.host, port = old.target.port] =
    args.map((arg) => (arg === '-' ? undefined : arg));
  try {
    client.connection = yield* dial(client.proc, { ...old.target, database, user, host, port: Number(port) }, true);
  } catch (error) {
    if (!(error instanceof ConnectionFailure) || !client.interactive) throw error;
    throw new MetaError(`${error.reason}${old.isOpen ? '\nPrevious connection kept' : ''}`);
  }
  old.close();
  client.say(`You are now connected to database "${database}" as user "${user}".`);
}

function connectionInfo({ connection: { target } }: Client): Bytes {
  const route = target.host.startsWith('/') ? 'via socket in' : 'on host';
  return `You are connected to database "${target.database}" as user "${target.user}" ${route} "${target.host}" at port "${target.port}".`;
}

function takeQuery(client: Client): Bytes {
  const text = client.buffer.replace(/\n$/, '') || client.lastQuery;
  client.buffer = '';
  return text;
}

function* watch(client: Client, seconds: number): Run<void> {
  const { proc } = client;
  const text = takeQuery(client);
  if (text === '') throw new MetaError('\\watch cannot be used with an empty query');
  for (;;) {
    yield* client.send(text, `${strftime('%a %b %e %T %Y', proc.world.now)} (every ${seconds}s)\n`);
    if (client.failed) return;
    yield* proc.sleep(seconds * SECOND, 'follow');
  }
}

function* sendExpanded(client: Client): Run<void> {
  const { layout } = client;
  client.layout = { ...layout, expanded: 'on' };
  try {
    yield* client.send(takeQuery(client));
  } finally {
    client.layout = layout;
  }
}

function* describe(client: Client, command: string, pattern: Bytes | undefined): Run<void> {
  const name = command.replace(/\+$/, '');
  const describer = DESCRIBERS.get(name);
  if (!describer && OTHER_COMMANDS.test(name)) throw new NotSimulated(`\\${command}`);
  if (!describer) throw new MetaError(`invalid command \\${command}${client.interactive ? '\nTry \\? for help.' : ''}`);
  const found = yield* client.connection.inspect(`\\${command}`, (backend) =>
    describer(backend, pattern, name !== command),
  );
  if (typeof found === 'string') client.proc.printError(`${found}\n`);
  else for (const listing of found) client.show(listing);
}

/** Runs a command, given what follows its backslash. */
export function* runBackslash(client: Client, line: Bytes): Run<void> {
  const { proc, layout } = client;
  const [command = '', ...args] = Array.from(line.matchAll(/'([^']*)'|[^ \t]+/g), ([word, quoted]) => quoted ?? word);
  const first = args[0]?.replace(/(.);$/, '$1');
  const pset = (name: Bytes, value: Bytes | undefined): void => {
    const message = setLayout(client, name, value);
    if (message) client.say(message);
  };
  switch (command) {
    case 'q':
    case 'quit':
      throw new Quit(0);
    case '?':
      return proc.print(`${BACKSLASH_HELP}\n`);
    case 'c':
    case 'connect':
      return yield* reconnect(client, first === undefined ? [] : [first, ...args.slice(1)]);
    case 'conninfo':
      return proc.print(`${connectionInfo(client)}\n`);
    case 'x':
    case 't':
    case 'f':
      return pset(command, first);
    case 'a':
      return pset('format', layout.format === 'aligned' ? 'unaligned' : 'aligned');
    case 'pset':
      return pset(first ?? '', args[1]);
    case 'set':
      return setVariable(client, first ?? '', args[1] ?? '');
    case 'timing':
      client.timing = toggled('\\timing', client.timing, first);
      return client.say(`Timing is ${onOff(client.timing)}.`);
    case 'echo':
      return proc.print(`${args.join(' ')}\n`);
    case 'g':
    case 'gx':
      if (first) throw new NotSimulated(`\\${command} with a file`);
      return yield* command === 'g' ? client.send(takeQuery(client)) : sendExpanded(client);
    case 'watch':
      return yield* watch(client, first === undefined ? 2 : Math.max(0, Number.parseFloat(first)) || 1);
    case 'p':
      return proc.print(`${client.buffer.trimEnd() || client.lastQuery || 'Query buffer is empty.'}\n`);
    case 'r':
      client.buffer = '';
      return client.say('Query buffer reset (cleared).');
    case 'restrict':
    case 'unrestrict':
      throw new NotSimulated('restoring a dump');
    default:
      return yield* describe(client, command, first);
  }
}
