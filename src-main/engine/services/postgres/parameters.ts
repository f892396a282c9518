import { SqlError } from '../../sql/model.ts';
import { parseBoolean } from '../../sql/values.ts';
import { type Bytes, linesOf, lowerCase } from '../../text/bytes.ts';
import { GIB, KIB, MIB } from '../../text/sizes.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../text/time.ts';
import { PARAMETER_TABLE } from './parameter-table.ts';
import { clusterOf, type Postgres, type Session } from './state.ts';

export interface Parameter {
  name: string;
  context: string;
  default: Bytes;
  type: 'bool' | 'string' | 'enum' | 'integer' | 'real';
  choices: readonly string[];
  least?: string;
  most?: string;
  unit?: string;
}

const MEMORY_UNITS = new Map(Object.entries({ TB: 1024 * GIB, GB: GIB, MB: MIB, kB: KIB, B: 1 }));
const TIME_UNITS = new Map(Object.entries({ d: DAY, h: HOUR, min: MINUTE, s: SECOND, ms: 1 }));

function parameterFrom(line: string): Parameter {
  const [name = '', context = '', initial = '', takes = ''] = line.split('|');
  const [type, least, most, unit] = takes.split(' ');
  const known = { name, context, default: initial, choices: [] };
  if (type === 'integer' || type === 'real') return { ...known, type, least, most, unit };
  return type === 'bool' || type === 'string'
    ? { ...known, type }
    : { ...known, type: 'enum', choices: takes.split(',') };
}

export const PARAMETERS: ReadonlyMap<string, Parameter> = new Map(
  linesOf(PARAMETER_TABLE.trimStart())
    .map(parameterFrom)
    .map((parameter) => [lowerCase(parameter.name), parameter]),
);

/** A name with a dot belongs to an extension, and takes any text. */
export function parameterNamed(name: Bytes): Parameter {
  const parameter = name.includes('.') ? parameterFrom(`${name}|user||string`) : PARAMETERS.get(lowerCase(name));
  if (!parameter) throw new SqlError(`unrecognized configuration parameter "${name}"`);
  return parameter;
}

function scaleOf({ unit = '' }: Parameter): { units: ReadonlyMap<string, number>; base: number } {
  const units = TIME_UNITS.has(unit) ? TIME_UNITS : MEMORY_UNITS;
  return { units: unit ? units : new Map(), base: unit === '8kB' ? 8 * KIB : (units.get(unit) ?? 1) };
}

function numberFor(parameter: Parameter, text: Bytes): Bytes | undefined {
  const { name, type, least, most, unit } = parameter;
  const [, digits, suffix] = /^ *([-+]?(?:\d+(?:\.\d*)?|\.\d+)) *([A-Za-z]*)$/.exec(text) ?? [];
  const { units, base } = scaleOf(parameter);
  const factor = suffix ? units.get(suffix) : base;
  if (digits === undefined || factor === undefined) return undefined;
  const exact = (Number(digits) * factor) / base;
  const value = type === 'integer' ? Math.round(exact) : exact;
  if (value >= Number(least) && value <= Number(most)) return String(value);
  throw new SqlError(
    `${value}${unit ? ` ${unit}` : ''} is outside the valid range for parameter "${name}" (${least} .. ${most})`,
  );
}

/** The value in the parameter's own unit and spelling. Throws `SqlError`. */
export function normalise(parameter: Parameter, text: Bytes): Bytes {
  const { name, type, choices } = parameter;
  if (type === 'string') return text;
  const truth = parseBoolean(text);
  const word = truth === undefined ? lowerCase(text) : truth ? 'on' : 'off';
  if (type === 'bool' && truth === undefined) throw new SqlError(`parameter "${name}" requires a Boolean value`);
  if (type === 'bool') return word;
  const value = type === 'enum' ? choices.find((choice) => lowerCase(choice) === word) : numberFor(parameter, text);
  if (value !== undefined) return value;
  const hint = type === 'enum' ? `Available values: ${choices.join(', ')}.` : undefined;
  throw new SqlError(`invalid value for parameter "${name}": "${text}"`, { hint });
}

/** The value as SHOW gives it, in the largest unit that divides it. */
export function withUnit(parameter: Parameter, value: Bytes): Bytes {
  const { units, base } = scaleOf(parameter);
  const amount = Number(value) * base;
  const best = amount > 0 ? [...units].find(([, size]) => amount % size === 0) : undefined;
  return best ? `${amount / best[1]}${best[0]}` : value;
}

export function settingOf(server: Postgres, session: Session | undefined, name: string): Bytes {
  return (
    session?.transaction?.local.get(name) ??
    session?.transaction?.lasting.get(name) ??
    session?.settings.get(name) ??
    session?.defaults.get(name) ??
    server.daemon.config.settings.get(name) ??
    PARAMETERS.get(name)?.default ??
    ''
  );
}

export const isReadOnly = (server: Postgres, session: Session): boolean =>
  clusterOf(server).isInRecovery ||
  (session.transaction?.local.get('transaction_read_only') ??
    settingOf(server, session, 'default_transaction_read_only')) === 'on';

/** The limit that first ends a wait for a lock, if there is one. */
export function waitLimit(server: Postgres, session: Session): { ms: number; message: Bytes } | undefined {
  return ['statement', 'lock']
    .map((kind) => ({
      ms: Number(settingOf(server, session, `${kind}_timeout`)),
      message: `canceling statement due to ${kind} timeout`,
    }))
    .filter(({ ms }) => ms > 0)
    .sort((a, b) => a.ms - b.ms)[0];
}
