import { type Bytes, joinLines, wordsOf } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { attempt } from '../../world/errno.ts';
import { sendSignal } from '../../world/processes.ts';
import { readPlainSettings } from '../plain-settings.ts';
import { filesOf, type Instance, type Placed, report, type ServiceKind, StartFailure } from '../service.ts';
import { reasonPhrase, type Send, singleGet } from '../traffic/http.ts';

export const WATCH_CONFIG = '/etc/pool-watch.conf';
export const POOL_FILE = '/etc/nginx/conf.d/pool.conf';

const COUNT = /^[1-9]\d{0,5}$/;
const SETTINGS = {
  servers: ['', /^([\w.-]+:\d{1,5}(\s+|$)){1,16}$/],
  path: ['/', /^\/\S*$/],
  timeout_ms: ['2000', COUNT],
  fall: ['3', COUNT],
  rise: ['2', COUNT],
  when_all_fail: ['drop', /^(drop|keep)$/],
} as const;

type Config = Record<keyof typeof SETTINGS, Bytes>;

interface Member {
  place: Bytes;
  isUp: boolean;
  /** How many checks in a row have said otherwise. */
  streak: number;
}

interface State {
  members: Member[];
  /** The pool as it last wrote it. */
  written: Bytes | null;
}

type Watch = Instance<Config, State>;

function check({ world, host, daemon: { config } }: Watch, place: Bytes, send: Send): { passed: boolean; text: Bytes } {
  const [name = '', port] = place.split(':');
  const target = { name, port: Number(port), tls: false, timeoutMs: Number(config.timeout_ms) };
  const [reply] = send(world, host, target, singleGet(config.path, new Map([['host', place]])));
  if (!reply || 'failure' in reply)
    return {
      passed: false,
      text: reply?.ms === target.timeoutMs ? `no answer in ${config.timeout_ms}ms` : 'cannot connect',
    };
  const { status } = reply.response;
  return { passed: status < 400, text: `${status} ${reasonPhrase(status)}` };
}

function publish(self: Watch): void {
  const { host, daemon } = self;
  const { members, written } = daemon.state;
  const keepsAll = daemon.config.when_all_fail === 'keep' && members.every(({ isUp }) => !isUp);
  const servers = members.map(({ place, isUp }) => `    server ${place}${isUp || keepsAll ? '' : ' down'};`);
  const text = joinLines([
    '# pool-watch writes this file whenever a server comes or goes.',
    'upstream shop {',
    ...servers,
    '}',
  ]);
  if (text === written) return;
  daemon.state.written = text;
  const failure = attempt(() => filesOf(self).write(POOL_FILE, text));
  const inPool = keepsAll ? members.length : members.filter(({ isUp }) => isUp).length;
  if (failure) report(self, `cannot write ${POOL_FILE}: ${failure.message}`, { priority: 'err' });
  else
    report(
      self,
      `${inPool} of ${members.length} servers in the pool${keepsAll ? ', though all fail' : ''}; reloading nginx`,
    );
  const nginxPid = host.units.get('nginx')?.mainPid;
  if (nginxPid && !failure) sendSignal(host, nginxPid, 'HUP');
}

function load(placed: Placed): Config {
  const config = readPlainSettings(placed, WATCH_CONFIG, SETTINGS);
  if (config.servers === '') throw new StartFailure(`${WATCH_CONFIG}: no servers`);
  return config;
}

/** The active health checks that open-source nginx lacks: it asks each server on every tick, and rewrites the pool. */
export const poolWatch: ServiceKind<Config, State> = {
  program: 'pool-watch',
  load,
  start(placed, { servers, path }) {
    placed.process.memoryBytes = 9 * MIB;
    report(placed, `checking GET ${path} on ${servers}`);
    return { members: wordsOf(servers).map((place) => ({ place, isUp: true, streak: 0 })), written: null };
  },
  tick(self, _seconds, send) {
    const { config, state } = self.daemon;
    for (const member of state.members) {
      const { passed, text } = check(self, member.place, send);
      member.streak = passed === member.isUp ? 0 : member.streak + 1;
      if (member.streak < Number(passed ? config.rise : config.fall)) continue;
      Object.assign(member, { isUp: passed, streak: 0 });
      report(self, `${member.place} is ${passed ? 'UP' : 'DOWN'}: GET ${config.path}: ${text}`, {
        priority: 'warning',
      });
    }
    publish(self);
  },
};
