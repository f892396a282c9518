import { type Bytes, linesOf, trim } from '../../text/bytes.ts';
import { StartFailure } from '../service.ts';

/** Reads one value, or gives undefined if it is not what `expected` says. */
export interface Setting<Value> {
  expected: string;
  read(text: Bytes): Value | undefined;
  /** Without this, the setting must be given. */
  otherwise?: Value;
}

export type Schema = Readonly<Record<string, Setting<unknown>>>;

export type ValuesOf<Own extends Schema> = {
  readonly [Key in keyof Own]: Own[Key] extends Setting<infer Value> ? Value : never;
};

export interface Address {
  name: string;
  port: number;
}

export const whole = (least: number, most = 1_000_000): Setting<number> => ({
  expected: `a whole number from ${least} to ${most}`,
  read: (text) => (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined),
});

export const WORDS: Setting<Bytes> = { expected: 'some text', read: (text) => text || undefined };

export const SWITCH: Setting<boolean> = {
  expected: 'true or false',
  read: (text) => (text === 'true' || text === 'false' ? text === 'true' : undefined),
};

const PORT = whole(1, 65_535);

export const ADDRESS: Setting<Address> = {
  expected: 'HOST:PORT',
  read(text) {
    const [, name, digits = ''] = /^([\w.-]+):(\d+)$/.exec(text) ?? [];
    const port = PORT.read(digits);
    return name && port ? { name, port } : undefined;
  },
};

/** What every service of the shop has. */
export const COMMON = {
  port: PORT,
  workers: whole(1, 4096),
  queue_length: whole(0),
  timeout_ms: { ...whole(1), otherwise: 1500 },
  retries: { ...whole(0, 10), otherwise: 0 },
  inject_latency_ms: { ...whole(0), otherwise: 0 },
};

export const settingsPath = (service: string): Bytes => `/etc/shop/${service}.conf`;

/** Reads `key = value` lines. Throws `StartFailure`. */
export function parseSettings<Own extends Schema>(path: Bytes, text: Bytes, schema: Own): ValuesOf<Own> {
  const values = new Map(Object.entries(schema).map(([key, setting]) => [key, setting.otherwise]));
  for (const [index, raw] of linesOf(text).entries()) {
    const line = trim(raw.split('#', 1)[0] ?? '');
    if (line === '') continue;
    const refuse = (problem: string): StartFailure => new StartFailure(`${path}:${index + 1}: ${problem}`);
    if (!line.includes('=')) throw refuse('expected "key = value"');
    const key = trim(line.slice(0, line.indexOf('=')));
    const given = trim(line.slice(line.indexOf('=') + 1));
    const setting = Object.hasOwn(schema, key) ? schema[key] : undefined;
    if (!setting) throw refuse(`unknown setting "${key}"`);
    values.set(key, setting.read(given));
    if (values.get(key) === undefined) throw refuse(`${key} must be ${setting.expected}, not "${given}"`);
  }
  const missing = Object.keys(schema).find((key) => values.get(key) === undefined);
  if (missing) throw new StartFailure(`${path}: ${missing} is not set`);
  return Object.fromEntries(values) as ValuesOf<Own>;
}
