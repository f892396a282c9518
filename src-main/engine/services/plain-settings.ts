import { type Bytes, linesOf, trim } from '../text/bytes.ts';
import { type Placed, requireSettings, StartFailure } from './service.ts';

/** Reads a file of `key = value` lines. Each key has its default, and the form that its value must have. */
export function readPlainSettings<Key extends string>(
  placed: Placed,
  path: Bytes,
  known: Readonly<Record<Key, readonly [usual: Bytes, form: RegExp]>>,
): Record<Key, Bytes> {
  const text = requireSettings(placed, path);
  const keys = Object.keys(known) as Key[];
  const settings = Object.fromEntries(keys.map((key) => [key, known[key][0]])) as Record<Key, Bytes>;
  for (const [index, raw] of linesOf(text).entries()) {
    const [name = '', value = ''] = (raw.split('#')[0] ?? '').split(/=(.*)/s).map(trim);
    if (name === '') continue;
    const key = keys.find((each) => each === name);
    if (!key) throw new StartFailure(`${path}:${index + 1}: unknown setting "${name}"`);
    if (!known[key][1].test(value)) throw new StartFailure(`${path}:${index + 1}: "${value}" is no value for ${key}`);
    settings[key] = value;
  }
  return settings;
}
