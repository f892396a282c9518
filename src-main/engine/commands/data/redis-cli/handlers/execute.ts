import { NotSimulated } from '../../../../errors.ts';
import type { Proc } from '../../../../kernel/proc.ts';
import { BYTES_PER_WORK } from '../../../../limits.ts';
import {
  countCalls,
  countError,
  monitorLine,
  monitorsOf,
  NOAUTH,
  writeRefusal,
} from '../../../../services/redis/connections.ts';
import { Keyspace } from '../../../../services/redis/keyspace.ts';
import { expireRealKeys } from '../../../../services/redis/memory.ts';
import type { Client, Redis } from '../../../../services/redis/state.ts';
import { type Bytes, lowerCase, upperCase } from '../../../../text/bytes.ts';
import { ADMIN_HANDLERS } from './admin.ts';
import { CLIENT_HANDLERS } from './clients.ts';
import { COLLECTION_HANDLERS } from './collections.ts';
import { CONFIG_HANDLERS } from './config.ts';
import { KEY_HANDLERS } from './keys.ts';
import { REAL_COMMANDS } from './real-commands.ts';
import { type Handler, type Reply, ReplyError, type Request, wrongArity } from './request.ts';
import { STRING_HANDLERS } from './strings.ts';

const COMMAND_WORK = 60;
const COMMAND_MICROSECONDS = 4;
const MICROSECONDS_PER_KEY = 0.6;
const LOGGED_WORDS = 32;
const LOGGED_BYTES = 128;
const MOST_SLOW_COMMANDS = 1024;
/** These may hold a password, so no other client sees them. */
const PRIVATE = /^(auth|config|monitor)/;

export const HANDLERS: ReadonlyMap<string, Handler> = new Map(
  [CLIENT_HANDLERS, KEY_HANDLERS, STRING_HANDLERS, COLLECTION_HANDLERS, CONFIG_HANDLERS, ADMIN_HANDLERS].flatMap(
    (handlers) => Object.entries(handlers),
  ),
);

const GROUPS = new Set([...HANDLERS.keys()].flatMap((name) => (name.includes('|') ? name.split('|', 1) : [])));

export const spelled = (name: string): string => upperCase(name.replace('|', ' '));

/** The command that the words name, or the error for them. */
function lookUp([first = '', ...rest]: Bytes[]): { name: string; handler: Handler; args: Bytes[] } | Bytes {
  const isGroup = GROUPS.has(lowerCase(first));
  if (isGroup && rest.length === 0) return wrongArity(lowerCase(first));
  const name = lowerCase(isGroup ? `${first}|${rest[0]}` : first);
  const isName = !first.includes('|');
  const handler = isName && HANDLERS.get(name);
  if (handler) return { name, handler, args: rest.slice(isGroup ? 1 : 0) };
  if (isName && REAL_COMMANDS.has(name)) throw new NotSimulated(`the command ${spelled(name)}`);
  if (isGroup) return `ERR unknown subcommand '${rest[0]?.slice(0, LOGGED_BYTES)}'. Try ${upperCase(first)} HELP.`;
  const shown = rest.map((word) => `'${word}' `).join('');
  return `ERR unknown command '${first.slice(0, LOGGED_BYTES)}', with args beginning with: ${shown.slice(0, LOGGED_BYTES)}`;
}

function refusalOf(
  { server, client }: Request,
  name: string,
  { takes, writes }: Handler,
  count: number,
): string | undefined {
  if (count < takes[0] || count > takes[1]) return wrongArity(name);
  if (name === 'auth' || name === 'quit') return undefined;
  if (!client.isAuthenticated && server.daemon.config.requirepass !== '') return NOAUTH;
  return writes || name === 'ping' ? writeRefusal(server, writes === 'adds') : undefined;
}

function witness({ server, client }: Request, words: Bytes[], microseconds: number): void {
  const { config, state } = server.daemon;
  const { now } = server.world;
  const shown = words.slice(0, LOGGED_WORDS).map((word) => word.slice(0, LOGGED_BYTES));
  for (const feed of monitorsOf(server)) feed.push(monitorLine(now, client, shown));
  const threshold = Number(config['slowlog-log-slower-than']);
  if (threshold < 0 || microseconds < threshold) return;
  const entry = {
    id: state.nextSlowId++,
    at: now,
    microseconds,
    words: shown,
    address: client.address,
    name: client.name,
  };
  state.slowLog = [entry, ...state.slowLog].slice(0, Math.min(MOST_SLOW_COMMANDS, Number(config['slowlog-max-len'])));
}

/** Runs one command on the server. Throws `NotSimulated`. */
export function execute(proc: Proc, server: Redis, client: Client, words: Bytes[]): Reply {
  proc.spend(words.reduce((work, word) => work + 4 + word.length / BYTES_PER_WORK, COMMAND_WORK));
  const found = lookUp(words);
  if (typeof found === 'string') {
    countError(server, found, 1);
    return { error: found.replace(/[\r\n]/g, ' ') };
  }
  const { name, handler, args } = found;
  expireRealKeys(server);
  const keys = new Keyspace(server.daemon.state.data, client.database, server.world.now);
  const request: Request = { proc, server, client, keys, visited: 0 };
  const refusal = refusalOf(request, name, handler, args.length);
  const tally = countCalls(server, client, name, 1, refusal);
  if (refusal) return { error: refusal };
  try {
    return handler.run(request, args);
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    tally.failed++;
    countError(server, error.message, 1);
    return { error: error.message };
  } finally {
    const microseconds = Math.round(COMMAND_MICROSECONDS + request.visited * MICROSECONDS_PER_KEY);
    tally.microseconds += microseconds;
    if (!PRIVATE.test(name)) witness(request, words, microseconds);
  }
}
