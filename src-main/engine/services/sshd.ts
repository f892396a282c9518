import { encodeBase64 } from '../text/base64.ts';
import { type Bytes, linesOf, lowerCase, wordsOf } from '../text/bytes.ts';
import { MIB } from '../text/sizes.ts';
import { MINUTE } from '../text/time.ts';
import { Accounts } from '../world/accounts.ts';
import { Dice } from '../world/chance.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { ANY_ADDRESS } from '../world/network/addresses.ts';
import { connect } from '../world/network/connect.ts';
import { listen } from '../world/network/sockets.ts';
import {
  type Instance,
  type Placed,
  readSettings,
  report,
  requireSettings,
  type ServiceKind,
  StartFailure,
} from './service.ts';
import { mistakesIn } from './sshd-keywords.ts';

export const SSHD_CONFIG = '/etc/ssh/sshd_config';
export const SSH_BANNER = 'SSH-2.0-OpenSSH_9.2p1 Debian-2+deb12u6\r\n';
const RECENT_MS = 5 * MINUTE;

/** Keywords in lower case. The first value of each counts. */
type Config = ReadonlyMap<string, Bytes>;

interface State {
  failedAt: number[];
}

type Sshd = Instance<Config, State>;

export function parseSshdConfig(text: Bytes): Config {
  const lines = linesOf(text)
    .map((line) => wordsOf(line.replace('=', ' ')))
    .reverse();
  return new Map(
    lines.flatMap(([key, value]) => (key && value && !key.startsWith('#') ? [[lowerCase(key), value]] : [])),
  );
}

function load(placed: Placed): Config {
  const text = requireSettings(placed, SSHD_CONFIG, SSHD_CONFIG);
  const [mistake] = mistakesIn(text, SSHD_CONFIG);
  if (mistake) throw new StartFailure(mistake);
  return parseSshdConfig(text);
}

const portOf = (config: Config): number => Number(config.get('port') ?? 22);

export const recentFailedLogins = ({ daemon }: Sshd): number => daemon.state.failedAt.length;

type Attempt = 'key' | 'password' | 'wrong-password';

/** One visit from outside, if the firewall lets it in. */
export function visit(self: Sshd, user: string, address: string, result: Attempt): void {
  const connection = connect(self.world, address, self.host.address, portOf(self.daemon.config));
  if (typeof connection !== 'string') logAttempt(self, user, address, result);
}

/** Decides on a client that has only keys, and logs the outcome. */
export function admitKey(self: Sshd, user: string, address: string, hasKey: boolean): boolean {
  const { config } = self.daemon;
  const exists = new Accounts(self.world, self.host).user(user) !== undefined;
  const isBarred =
    config.get('pubkeyauthentication') === 'no' || (user === 'root' && config.get('permitrootlogin') === 'no');
  const isAdmitted = hasKey && exists && !isBarred;
  const refusal = `Connection closed by ${exists ? 'authenticating' : 'invalid'} user ${user} ${address} [preauth]`;
  if (isAdmitted) logAttempt(self, user, address, 'key');
  else report(self, refusal, { facility: 'auth', pid: self.host.nextPid++ });
  return isAdmitted;
}

function logAttempt(self: Sshd, user: string, address: string, result: Attempt): void {
  const { world, host, daemon } = self;
  const pid = host.nextPid++;
  const dice = new Dice(world.seed, `ssh ${pid}`);
  const from = `from ${address} port ${dice.between(32_768, 60_999)} ssh2`;
  const account = new Accounts(world, host).user(user);
  const say = (message: Bytes): void => report(self, message, { facility: 'auth', pid });
  if (!account) say(`Invalid user ${user} ${from.replace(' ssh2', '')}`);
  if (result !== 'key' && daemon.config.get('passwordauthentication') === 'no') {
    say(`Connection closed by authenticating user ${user} ${address} [preauth]`);
  } else if (result === 'wrong-password' || !account) {
    say(`Failed password for ${account ? '' : 'invalid user '}${user} ${from}`);
    daemon.state.failedAt.push(world.now);
  } else {
    const fingerprint = encodeBase64(new Dice(0, user).bytes(32)).replace('=', '');
    say(
      result === 'key'
        ? `Accepted publickey for ${user} ${from}: ED25519 SHA256:${fingerprint}`
        : `Accepted password for ${user} ${from}`,
    );
    say(`pam_unix(sshd:session): session opened for user ${user}(uid=${account.uid}) by (uid=0)`);
  }
}

export const sshd: ServiceKind<Config, State> = {
  program: 'sshd',
  load,
  start(placed, config) {
    const { host, process } = placed;
    const port = portOf(config);
    const failure = attempt(() => listen(host, process, { address: ANY_ADDRESS, port }, 128));
    if (failure) throw new StartFailure(`error: Bind to port ${port} on 0.0.0.0 failed: ${failure.message}.`);
    process.title = 'sshd: /usr/sbin/sshd -D [listener] 0 of 10-100 startups';
    process.memoryBytes = 9 * MIB;
    report(placed, `Server listening on 0.0.0.0 port ${port}.`, { facility: 'auth' });
    return { failedAt: [] };
  },
  onSignal(self, signal) {
    if (signal !== 'HUP') return false;
    report(self, 'Received SIGHUP; restarting.', { facility: 'auth' });
    const text = attempt(() => readSettings(self, SSHD_CONFIG));
    if (text instanceof SystemError) return false;
    const [mistake] = mistakesIn(text, SSHD_CONFIG);
    if (mistake) {
      report(self, mistake, { facility: 'auth' });
      return false;
    }
    self.daemon.config = Object.freeze(parseSshdConfig(text));
    for (const listener of self.host.listeners)
      if (listener.pid === self.process.pid) listener.port = portOf(self.daemon.config);
    return true;
  },
  serve: (_self, { request, tls }) => [{ count: request.count, ms: 0, failure: tls ? 'not-tls' : 'not-http' }],
  shutDown(self) {
    report(self, 'Received signal 15; terminating.', { facility: 'auth' });
  },
  tick(self, seconds) {
    const { world, daemon } = self;
    daemon.state.failedAt = daemon.state.failedAt.filter((time) => time > world.now - RECENT_MS);
    for (const { address, users, perMinute } of world.guessers) {
      const dice = new Dice(world.seed, `${address} ${world.now}`);
      const tries = Math.floor((perMinute * seconds) / 60 + dice.fraction());
      for (let tried = 0; tried < tries; tried++) visit(self, dice.pick(users), address, 'wrong-password');
    }
  },
};
