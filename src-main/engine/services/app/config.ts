import { type Bytes, linesOf, trim } from '../../text/bytes.ts';
import { isAddress } from '../../world/network/addresses.ts';
import { flagValue, type Placed, requireSettings, StartFailure } from '../service.ts';

export const LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type Level = (typeof LEVELS)[number];

/** Every setting, with the value it has when the file leaves it out. A number's type is checked, and 0 is no limit. */
const DEFAULTS = {
  'server.bind': '127.0.0.1',
  'server.port': 8080,
  'server.workers': 16,
  'server.backlog': 128,
  'server.pid_file': '',
  'server.preload_products': 1,
  'storage.sessions': '',
  'storage.scratch': '',
  'storage.invoices': '',
  'photos.directory': '',
  'photos.keep_open': 64,
  'receipts.renderer': 'inline',
  'auth.leeway_seconds': 30,
  'mail.relay': '',
  'database.host': '127.0.0.1',
  'database.replica_host': '',
  'database.port': 5432,
  'database.name': 'shop',
  'database.user': 'app',
  'database.password': '',
  'database.pool_size': 8,
  'cache.host': '127.0.0.1',
  'cache.port': 6379,
  'cache.password': '',
  'sessions.signing_key': '',
  'recommendations.host': '',
  'recommendations.port': 7070,
  'recommendations.timeout_ms': 0,
  'live.admit_per_second': 0,
  'live.retry_jitter_seconds': 0,
  'bots.signals_file': '',
  'waf.rules_file': '',
  'waf.match_limit': 0,
  'log.file': '/var/log/app.log',
  'log.level': 'info',
};

export type AppConfig = typeof DEFAULTS;

function problemWith(key: string, value: Bytes): string | undefined {
  if (!Object.hasOwn(DEFAULTS, key)) return `unknown setting "${key}"`;
  const isNumber = typeof DEFAULTS[key as keyof AppConfig] === 'number';
  if (value === '0' && DEFAULTS[key as keyof AppConfig] === 0) return undefined;
  if (isNumber && !(/^[1-9]\d*$/.test(value) && Number(value) < 65_536))
    return `${key} must be a number from 1 to 65535, not "${value}"`;
  if (key === 'server.bind' && !isAddress(value)) return `${key} must be an IPv4 address, not "${value}"`;
  if (key === 'receipts.renderer' && value !== 'inline' && value !== 'detached')
    return `${key} must be inline or detached, not "${value}"`;
  if (key === 'log.level' && !LEVELS.some((level) => level === value))
    return `${key} must be one of ${LEVELS.join(', ')}`;
  return undefined;
}

export const variableFor = (key: string): string => `SHOP_${key.replace('.', '_').toUpperCase()}`;

/** A variable in the environment beats the file. */
function overrideFrom(env: ReadonlyMap<string, Bytes>, config: Record<string, string | number>): void {
  for (const key of Object.keys(DEFAULTS)) {
    const value = env.get(variableFor(key));
    if (value === undefined) continue;
    const problem = problemWith(key, value);
    if (problem) throw new StartFailure(`fatal: ${variableFor(key)}: ${problem}`);
    config[key] = typeof config[key] === 'number' ? Number(value) : value;
  }
}

export function loadConfig(placed: Placed, argv: readonly Bytes[]): AppConfig {
  const path = flagValue(argv, '--config') ?? '/etc/app.conf';
  const text = requireSettings(placed, path, `fatal: cannot read ${path}`);
  const config: Record<string, string | number> = { ...DEFAULTS };
  let section = '';
  for (const [index, raw] of linesOf(text).entries()) {
    const line = trim(raw.split(/(?:^|[ \t])[#;]/, 1)[0] ?? '');
    const heading = /^\[(\w+)\]$/.exec(line)?.[1];
    section = heading ?? section;
    if (line === '' || heading) continue;
    const equals = line.indexOf('=');
    const key = `${section}.${trim(line.slice(0, equals))}`;
    const value = trim(line.slice(equals + 1));
    const problem = equals < 0 ? 'expected "key = value"' : problemWith(key, value);
    if (problem) throw new StartFailure(`fatal: ${path}:${index + 1}: ${problem}`);
    config[key] = typeof config[key] === 'number' ? Number(value) : value;
  }
  overrideFrom(placed.process.env, config);
  return config as AppConfig;
}
