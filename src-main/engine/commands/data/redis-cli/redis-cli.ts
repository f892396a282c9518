import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Arguments } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { VERSION } from '../../../services/redis/config.ts';
import { type Bytes, lowerCase } from '../../../text/bytes.ts';
import { DAY, SECOND } from '../../../text/time.ts';
import {
  COMMAND_LIST,
  COMMAND_NAMES,
  type Conversation,
  interact,
  readScript,
  say,
  UNATTENDED_ROUNDS,
} from './conversation.ts';
import { Link, LinkError, type Target } from './link.ts';
import { findBigKeys, measureLatency, scanKeys, showStatistics } from './surveys.ts';

const URI = /^redis:\/\/(?:(?:([^:@]*):)?([^@]*)@)?([^:/@]*)(?::(\d+))?(?:\/(\d*))?$/i;
const PASSWORD_WARNING =
  "Warning: Using a password with '-a' or '-u' option on the command line interface may not be safe.\n";

const OPTIONS = {
  host: { flags: '-h', value: 'HOST', help: 'the server, instead of 127.0.0.1' },
  port: { flags: '-p', value: 'PORT', help: 'its port, instead of 6379' },
  password: { flags: '-a --pass', value: 'PASSWORD', help: 'the password; REDISCLI_AUTH also gives it' },
  user: { flags: '--user', value: 'NAME', help: 'the user, of which there is only default' },
  quiet: { flags: '--no-auth-warning', help: 'do not warn of a password on the command line' },
  database: { flags: '-n', value: 'NUMBER', help: 'the database' },
  uri: { flags: '-u', value: 'URI', help: 'all of these as redis://user:password@host:port/number' },
  times: { flags: '-r', value: 'N', help: 'run the command N times; -1 has no end' },
  interval: { flags: '-i', value: 'SECONDS', help: 'the pause for -r, --scan and --stat' },
  lastFromInput: { flags: '-x', help: 'read the last argument from standard input' },
  stopsAtError: { flags: '-e', help: 'exit with 1 when the reply is an error' },
  raw: { flags: '--raw', help: 'print bare values, as into a pipe' },
  noRaw: { flags: '--no-raw', help: 'print types and quotes, as on a terminal' },
  scan: { flags: '--scan', help: 'list keys with SCAN' },
  pattern: { flags: '--pattern', value: 'PATTERN', help: 'the keys for --scan' },
  bigKeys: { flags: '--bigkeys', help: 'find the biggest key of each type' },
  stat: { flags: '--stat', help: 'print keys, memory and requests every second' },
  latency: { flags: '--latency', help: 'measure how long a reply takes' },
  version: { flags: '-v --version', help: 'print the version' },
} as const;

type Args = Arguments<typeof OPTIONS>;

/** As C's `atoi` reads it. */
const integer = (text: Bytes): number => Number.parseInt(text.slice(0, 15), 10) || 0;

const percentDecoded = (text: Bytes | undefined): Bytes | undefined =>
  text?.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

function partsOf(uri: Bytes | undefined): (Bytes | undefined)[] {
  if (uri === undefined) return [];
  if (uri.startsWith('rediss:')) throw new NotSimulated('TLS to Redis');
  const parts = URI.exec(uri);
  if (!parts) throw new LinkError('Invalid URI scheme');
  return parts.slice(1).map((part) => percentDecoded(part) || undefined);
}

function targetOf(proc: Proc, { options }: Args): Target {
  const [
    user = options.user,
    given = options.password,
    host = options.host,
    port = options.port,
    database = options.database,
  ] = partsOf(options.uri);
  if (given !== undefined && !options.quiet) proc.printError(PASSWORD_WARNING);
  const password = given ?? proc.env.get('REDISCLI_AUTH');
  return {
    host: host ?? '127.0.0.1',
    port: integer(port ?? '6379'),
    database: integer(database ?? '0'),
    login: password === undefined ? [] : [...(user === undefined ? [] : [user]), password],
  };
}

function* converse(proc: Proc, args: Args): Run {
  const { options, operands, given } = args;
  const format = given.findLast(({ name }) => name === 'raw' || name === 'noRaw');
  // A terminal at which no shell prompts is a script's output, as with `ssh host command`.
  const conversation: Conversation = {
    proc,
    link: new Link(proc, targetOf(proc, args)),
    isRaw: format ? format.name === 'raw' : !proc.stream(1).terminal?.leader,
    stopsAtError: options.stopsAtError,
    pauseMs: Math.min(DAY, Math.max(0, (Number.parseFloat(options.interval ?? '0') || 0) * SECOND)),
  };
  const { terminal } = proc.stream(0);
  if (options.latency) yield* measureLatency(conversation);
  else if (options.bigKeys) yield* findBigKeys(conversation);
  else if (options.stat) yield* showStatistics(conversation);
  else if (options.scan) yield* scanKeys(conversation, options.pattern ?? '*');
  else if (operands.length > 0) {
    const last = options.lastFromInput ? [yield* proc.stdin.all()] : [];
    yield* say(conversation, [...operands, ...last], integer(options.times ?? '1'));
  } else if (terminal?.leader && !proc.background) yield* interact(conversation, terminal);
  else return yield* readScript(conversation);
  return 0;
}

export const redisCli = defineCommand({
  name: 'redis-cli',
  summary: 'send commands to Redis',
  usage: '[OPTION]... [COMMAND [ARGUMENT]...]',
  notes: `Without a command it prompts, or reads commands from standard input. These are simulated:
${COMMAND_LIST}
Replication, clusters, transactions, scripts, pub/sub, streams, sorted sets, ACLs and the append-only file are not.
An application's keys are counted, and their values made up when they are read. Eviction takes the oldest keys of the
largest group, whichever order the policy names. A save takes no time, and dump.rdb has a format of its own. No command
holds up other clients. INFO and CONFIG GET have the usual fields, not all; settings that only tune, such as hz, are
kept and change nothing. MONITOR shortens values, and shows a sample of heavy traffic.
For an agent or a script, MONITOR ends after ${UNATTENDED_ROUNDS} seconds, --stat after ${UNATTENDED_ROUNDS} lines and --latency after one.`,
  options: OPTIONS,
  notSimulated: `-s -c -d -D -X -2 -3 --askpass --tls --sni --cacert --cacertdir --cert --key --insecure --csv --json
    --quoted-json --quoted-input --show-pushes --latency-history --latency-dist --lru-test --replica --slave --rdb
    --functions-rdb --pipe --pipe-timeout --memkeys --memkeys-samples --hotkeys --quoted-pattern --intrinsic-latency
    --eval --ldb --ldb-sync-mode --cluster --verbose`,
  parsing: 'posix',
  describeMisuse: ({ flag, message }) =>
    `${flag ? `Unrecognized option or bad number of args for: '${flag}'` : message}\n`,
  complete: (_, operands) =>
    operands.length === 0 ? new Set(COMMAND_NAMES.flatMap((name) => lowerCase(name).split(' ', 1))) : [],
  *run(proc, args): Run {
    if (args.options.version) {
      proc.print(`redis-cli ${VERSION}\n`);
      return 0;
    }
    try {
      return yield* converse(proc, args);
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      proc.printError(`${error.message}\n`);
      return 1;
    }
  },
});
