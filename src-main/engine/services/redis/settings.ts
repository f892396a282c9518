import { NotSimulated } from '../../errors.ts';
import { type Bytes, lowerCase, wordsOf } from '../../text/bytes.ts';
import { GIB, KIB, MIB } from '../../text/sizes.ts';

/** A value that Redis refuses, in its own words. */
export class BadSetting extends Error {}

interface Setting {
  initial: Bytes;
  /** Gives the value as CONFIG GET shows it. */
  read(text: Bytes): Bytes;
  /** Why CONFIG SET cannot change it. */
  lock?: 'immutable' | 'protected' | 'not-simulated';
  /** It takes several words. */
  isList?: true;
}

const UNITS = new Map(Object.entries({ '': 1, b: 1, k: 1e3, kb: KIB, m: 1e6, mb: MIB, g: 1e9, gb: GIB }));
const POLICIES = wordsOf(
  'volatile-lru volatile-lfu volatile-random volatile-ttl allkeys-lru allkeys-lfu allkeys-random noeviction',
);
const INT_MAX = 2_147_483_647;

function refuse(reason: string): never {
  throw new BadSetting(reason);
}

const anyText = (initial: Bytes): Setting => ({ initial, read: (text) => text });

const choice = (initial: Bytes, choices: Bytes[], reason?: string): Setting => ({
  initial,
  read: (text) =>
    choices.find((each) => each === lowerCase(text)) ??
    refuse(reason ?? `argument(s) must be one of the following: ${choices.join(', ')}`),
});

const flag = (initial: Bytes): Setting => choice(initial, ['yes', 'no'], "argument must be 'yes' or 'no'");

const integer = (initial: number, least = 0, most = INT_MAX): Setting => ({
  initial: String(initial),
  read(text) {
    if (!/^-?\d{1,18}$/.test(text)) refuse("argument couldn't be parsed into an integer");
    if (Number(text) < least || Number(text) > most) refuse(`argument must be between ${least} and ${most} inclusive`);
    return String(Number(text));
  },
});

/** A feature that can only be off here. */
const absent = (feature: string, setting: Setting): Setting => ({
  ...setting,
  read(text) {
    if (setting.read(text) !== setting.initial) throw new NotSimulated(feature);
    return setting.initial;
  },
});

function readMemory(text: Bytes): Bytes {
  const [, digits, unit] = /^(\d{1,12})([a-z]*)$/.exec(lowerCase(text)) ?? [];
  return String(BigInt(UNITS.get(unit ?? '?') ?? refuse('argument must be a memory value')) * BigInt(digits ?? 0));
}

function readSavePoints(text: Bytes): Bytes {
  const words = wordsOf(text);
  const isValid = words.length % 2 === 0 && words.every((word, index) => /^\d+$/.test(word) && (index % 2 || +word));
  return isValid ? words.join(' ') : refuse('Invalid save parameters');
}

const SIMULATED = {
  bind: { ...anyText('* -::*'), isList: true, lock: 'not-simulated' },
  port: { ...integer(6379, 0, 65_535), lock: 'not-simulated' },
  'protected-mode': flag('yes'),
  'tcp-backlog': { ...integer(511), lock: 'immutable' },
  timeout: integer(0),
  logfile: { ...anyText(''), lock: 'immutable' },
  databases: { ...integer(16, 1), lock: 'immutable' },
  save: { initial: '3600 1 300 100 60 10000', read: readSavePoints, isList: true },
  'stop-writes-on-bgsave-error': flag('yes'),
  dbfilename: {
    initial: 'dump.rdb',
    read: (text) => (text.includes('/') ? refuse("dbfilename can't be a path, just a filename") : text),
    lock: 'protected',
  },
  dir: { ...anyText('/'), lock: 'protected' },
  requirepass: anyText(''),
  maxclients: integer(10_000, 1, 4_294_967_295),
  maxmemory: { initial: '0', read: readMemory },
  'maxmemory-policy': choice('noeviction', POLICIES),
  'slowlog-log-slower-than': integer(10_000, -1),
  'slowlog-max-len': integer(128),
  appendonly: absent('the append-only file', flag('no')),
  loglevel: absent('another log level', choice('notice', ['debug', 'verbose', 'notice', 'warning'])),
} satisfies Record<string, Setting>;

/** These are checked and kept, but tune things that are finer than the simulation. */
const TUNING: Record<string, Setting> = {
  daemonize: { ...flag('no'), lock: 'immutable' },
  supervised: { ...choice('no', ['upstart', 'systemd', 'auto', 'no']), lock: 'immutable' },
  pidfile: { ...anyText(''), lock: 'immutable' },
  'tcp-keepalive': integer(300),
  hz: integer(10),
  rdbcompression: flag('yes'),
  rdbchecksum: { ...flag('yes'), lock: 'immutable' },
  appendfsync: choice('everysec', ['everysec', 'always', 'no']),
  'maxmemory-samples': integer(5, 1),
  'lazyfree-lazy-eviction': flag('no'),
  'lazyfree-lazy-expire': flag('no'),
  activedefrag: flag('no'),
};

export const SETTINGS: ReadonlyMap<string, Setting> = new Map(Object.entries({ ...SIMULATED, ...TUNING }));

/** Every setting, as CONFIG GET shows it. */
export type RedisConfig = Readonly<Record<keyof typeof SIMULATED, Bytes> & Record<string, Bytes>>;

export const INITIAL_CONFIG = Object.freeze(
  Object.fromEntries([...SETTINGS].map(([name, { initial }]) => [name, initial])),
) as RedisConfig;

const OTHER_GROUPS = wordsOf(`acl active always- aof append auto-aof- busy- client- cluster- crash- dynamic- enable-
  hash-max- hll- io-threads jemalloc- latency- lazyfree- lfu- list- lua- master maxmemory-clients maxmemory-eviction-
  min-replicas- min-slaves- no-appendfsync- notify- oom-score- proc-title- proto- rdb- repl set- shutdown- slave stream-
  syslog- tls- tracking- unixsocket zset- include loadmodule rename-command user disable-thp sanitize-`);

/** Throws for a setting that the real Redis has and this one lacks. */
export function settingNamed(name: Bytes): Setting | undefined {
  const setting = SETTINGS.get(name);
  if (!setting && OTHER_GROUPS.some((group) => name.startsWith(group))) throw new NotSimulated(`the setting ${name}`);
  return setting;
}
