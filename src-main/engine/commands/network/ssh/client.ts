import { TEAM_SEATS } from '#shared/team.ts';
import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { instanceOf } from '../../../services/service.ts';
import { admitKey, sshd } from '../../../services/sshd.ts';
import { FAILURE_MS } from '../../../services/traffic/connect-problems.ts';
import { type Bytes, lowerCase, wordsOf } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { Accounts, type User } from '../../../world/accounts.ts';
import { type Connection, connect, stillCarries } from '../../../world/network/connect.ts';
import { resolveName } from '../../../world/network/names.ts';
import type { Host } from '../../../world/world.ts';
import { NAME_FAILURES, portNamed } from '../labels.ts';
import { CONNECT_ERRORS } from '../tcp.ts';
import { SYN_TIMEOUT_MS } from '../web.ts';

export const SSH_FAILED = 255;
const LOGIN_WORK = 1500;
const HANDSHAKE_ROUND_TRIPS = 6;

/** Every host's key is known and no password is ever asked for, so these change nothing. */
const HARMLESS =
  wordsOf(`batchmode stricthostkeychecking userknownhostsfile loglevel forwardagent passwordauthentication
  serveraliveinterval serveralivecountmax checkhostip compression`);

export const CLIENT_OPTIONS = {
  settings: {
    flags: '-o',
    value: 'NAME=VALUE',
    repeats: true,
    help: 'ConnectTimeout, User, Port, ProxyJump, BatchMode, StrictHostKeyChecking',
  },
  jump: { flags: '-J', value: 'HOST[,HOST]...', help: 'connect by way of these hosts' },
  quiet: { flags: '-q', help: 'print no warnings or progress' },
  verbose: { flags: '-v', help: 'say how the connection goes' },
  usual: { flags: '-4 -A -C', help: 'IPv4, agent forwarding and compression change nothing here' },
} as const;

export interface ClientOptions {
  settings: Bytes[];
  jump: Bytes | undefined;
  port: Bytes | undefined;
  user?: Bytes | undefined;
  quiet: boolean;
  verbose: boolean;
}

/** No session came about. The message is the whole line that the client prints. */
export class SshFailure extends Error {}

interface Destination {
  user: Bytes;
  name: Bytes;
  port: number;
}

/** A login that has been accepted. `legs` has one connection for each jump host, and one for the destination. */
export interface Channel {
  name: Bytes;
  user: User;
  server: Connection;
  legs: { from: Host; to: Connection }[];
}

function settingsOf(written: readonly Bytes[]): Map<string, Bytes> {
  const settings = new Map<string, Bytes>();
  for (const setting of written.toReversed()) {
    const [name = '', value] = setting.split(/[= ]+/);
    const key = lowerCase(name);
    if (!value) throw new SshFailure(`command-line line 0: no argument after keyword "${key}"`);
    if (![...HARMLESS, 'connecttimeout', 'user', 'port', 'proxyjump'].includes(key))
      throw new NotSimulated(`the setting ${name}`);
    settings.set(key, value);
  }
  return settings;
}

function destinationOf(text: Bytes, user: Bytes, portText: Bytes): Destination {
  const at = text.lastIndexOf('@');
  const port = portNamed(portText);
  if (!port) throw new SshFailure(`Bad port '${portText}'`);
  return { user: at < 0 ? user : text.slice(0, at), name: text.slice(at + 1), port };
}

function* dialFrom(proc: Proc, from: Host, { name, port }: Destination, patienceMs: number): Run<Connection> {
  const resolved = resolveName(proc.world, from, name);
  if (typeof resolved === 'string') {
    yield* proc.sleep(FAILURE_MS[resolved] ?? 0);
    throw new SshFailure(`ssh: Could not resolve hostname ${name}: ${NAME_FAILURES[resolved]}`);
  }
  const connection = connect(proc.world, from, resolved.address, port);
  if (typeof connection !== 'string') return connection;
  const ms = connection === 'refused' ? 0 : (FAILURE_MS[connection] ?? SYN_TIMEOUT_MS);
  yield* proc.sleep(Math.min(ms, patienceMs));
  const failure =
    connection === 'refused' || (connection === 'unreachable' && ms <= patienceMs) ? connection : 'timeout';
  throw new SshFailure(`ssh: connect to host ${name} port ${port}: ${CONNECT_ERRORS[failure]}`);
}

function* authenticate(proc: Proc, to: Connection, { user, name }: Destination, patienceMs: number): Run<User> {
  const { world } = proc;
  const server = instanceOf(sshd, { world, ...to });
  const handshakeMs = to.process.stopped ? SYN_TIMEOUT_MS : to.roundTripMs * HANDSHAKE_ROUND_TRIPS;
  yield* proc.sleep(Math.min(handshakeMs, to.process.stopped ? patienceMs : Infinity));
  if (to.process.stopped) throw new SshFailure('Connection timed out during banner exchange');
  if (!server) throw new SshFailure('kex_exchange_identification: Connection closed by remote host');
  const caller = proc.accounts.userName(proc.process.uid);
  // Root can read the player's key as well as its own.
  const hasKey =
    (caller === user && [world.fleet.player, ...TEAM_SEATS].includes(user)) ||
    (proc.isRoot && ['root', world.fleet.player].includes(user));
  const account = admitKey(server, user, to.source, hasKey) ? new Accounts(world, to.host).user(user) : undefined;
  if (!account) throw new SshFailure(`${user}@${name}: Permission denied (publickey,password).`);
  return account;
}

/** Connects and logs in, and takes as long as that does. Throws `SshFailure`. */
export function* openChannel(proc: Proc, target: Bytes, options: ClientOptions): Run<Channel> {
  const settings = settingsOf(options.settings);
  const timeout = settings.get('connecttimeout') ?? '0';
  if (!/^\d{1,9}$/.test(timeout)) throw new SshFailure('command-line line 0: invalid time value.');
  const patienceMs = Number(timeout) * SECOND || Infinity;
  const caller = proc.accounts.userName(proc.process.uid);
  const debug = (text: Bytes): void => proc.printError(options.verbose ? `debug1: ${text}\n` : '');
  const legs: Channel['legs'] = [];

  function* logIn(destination: Destination): Run<Channel> {
    const { name, port } = destination;
    const from = legs.at(-1)?.to.host ?? proc.host;
    proc.spend(LOGIN_WORK);
    debug(`Connecting to ${name} port ${port}.`);
    const server = yield* dialFrom(proc, from, destination, patienceMs);
    debug('Connection established.');
    const user = yield* authenticate(proc, server, destination, patienceMs);
    debug(`Authenticated to ${name} ([${server.address}]:${port}) using "publickey".`);
    legs.push({ from, to: server });
    return { name, user, server, legs };
  }

  const user = options.user ?? settings.get('user') ?? caller;
  const destination = destinationOf(target, user, options.port ?? settings.get('port') ?? '22');
  proc.consulted('ssh');
  for (const jump of (options.jump ?? settings.get('proxyjump'))?.split(',') ?? []) {
    const [name = '', port = '22'] = jump.split(':');
    yield* logIn(destinationOf(name, caller, port));
  }
  return yield* logIn(destination);
}

/** Whether packets still get there and back. */
export const isCarried = ({ world }: Proc, { legs }: Channel): boolean =>
  legs.every(({ from, to }) => stillCarries(world, from, to));

/** Runs a client, and turns a failure to connect into its message and status. */
export function* reportingFailure(proc: Proc, quiet: boolean, client: Run): Run {
  try {
    return yield* client;
  } catch (error) {
    if (!(error instanceof SshFailure)) throw error;
    if (!quiet) proc.printError(`${error.message}\n`);
    return SSH_FAILED;
  }
}
