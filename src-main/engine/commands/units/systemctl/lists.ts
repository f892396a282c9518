import { NotSimulated } from '../../../errors.ts';
import { type Bytes, encodeUtf8, joinLines, linesOf, wordsOf } from '../../../text/bytes.ts';
import { table } from '../../../text/table.ts';
import type { Unit } from '../../../world/units.ts';
import { Refusal } from '../../refusal.ts';
import {
  activeState,
  allUnits,
  descriptionOf,
  fileState,
  lookUp,
  matchesAny,
  subState,
  unitFileNames,
} from './lookup.ts';
import { commaSeparated, type Request } from './options.ts';
import { branches } from './status.ts';

const TYPES = /^(service|socket|target|device|mount|automount|swap|timer|path|slice|scope)$/;
const LEGEND = `
LOAD   = Reflects whether the unit definition was properly loaded.
ACTIVE = The high-level unit activation state, i.e. generalization of SUB.
SUB    = The low-level unit activation state, values depend on unit type.
`;

const hasLegend = ({ options }: Request): boolean => !options.noLegend && !options.quiet;

function wantsServices({ options }: Request): boolean {
  const types = commaSeparated(options.types);
  const unknown = types.find((type) => !TYPES.test(type));
  if (unknown !== undefined) throw new Refusal(`Unknown unit type or load state '${unknown}'.`);
  const other = types.find((type) => type !== 'service' && type !== 'timer');
  if (other !== undefined) throw new NotSimulated(`the unit type ${other}`);
  return types.length === 0 || types.includes('service');
}

export function listUnits(request: Request): number {
  const { proc, words, options } = request;
  const states = [...commaSeparated(options.states), ...(options.failed ? ['failed'] : [])];
  const statesOf = (unit: Unit): string[] => [lookUp(proc, unit.name).load, activeState(unit), subState(unit)];
  const isListed = (unit: Unit): boolean =>
    states.length > 0
      ? statesOf(unit).some((state) => states.includes(state))
      : options.all || unit.state !== 'inactive';
  const units = wantsServices(request)
    ? allUnits(proc).filter((unit) => matchesAny(words, unit.name) && isListed(unit))
    : [];
  const heading = hasLegend(request) ? [['UNIT', 'LOAD', 'ACTIVE', 'SUB', 'DESCRIPTION']] : [];
  const rows = units.map((unit) => [`${unit.name}.service`, ...statesOf(unit), descriptionOf(unit)]);
  const margin = (index: number): Bytes =>
    units[index - heading.length]?.state === 'failed' ? encodeUtf8('● ') : '  ';
  const lines = linesOf(table([...heading, ...rows], 'lllll'));
  proc.print(joinLines(lines.map((line, index) => (options.plain ? line : margin(index) + line))));
  if (!hasLegend(request)) return 0;
  const hint = options.all || states.length > 0 ? '' : ' Pass --all to see loaded but inactive units, too.';
  proc.print(`${units.length > 0 ? LEGEND : ''}${units.length} loaded units listed.${hint}\n`);
  if (states.length === 0) proc.print("To show all installed unit files use 'systemctl list-unit-files'.\n");
  return 0;
}

export function listUnitFiles(request: Request): number {
  const { proc, words, options } = request;
  const states = commaSeparated(options.states);
  const rows = (wantsServices(request) ? unitFileNames(proc) : []).flatMap((name) => {
    const state = fileState(proc, name) ?? 'bad';
    const isListed = matchesAny(words, name) && (states.length === 0 || states.includes(state));
    return isListed ? [[`${name}.service`, state, state === 'static' || state === 'alias' ? '-' : 'enabled']] : [];
  });
  if (!hasLegend(request)) proc.print(table(rows, 'lll'));
  else proc.print(`${table([['UNIT FILE', 'STATE', 'PRESET'], ...rows], 'lll')}\n${rows.length} unit files listed.\n`);
  return rows.length > 0 ? 0 : 1;
}

/** No timer can be started, so none is ever waiting. */
export function listTimers(request: Request): number {
  if (hasLegend(request)) request.proc.print('NEXT LEFT LAST PASSED UNIT ACTIVATES\n\n0 timers listed.\n');
  return 0;
}

function dependenciesOf({ proc, options }: Request, id: Bytes): Bytes[] {
  const listed = (unit: Unit, keys: string[]): Bytes[] =>
    keys.flatMap((key) => unit.definition.settings.get(key) ?? []).flatMap(wordsOf);
  const units = allUnits(proc);
  const enabled = units.filter((unit) => fileState(proc, unit.name) === 'enabled');
  if (/^(default|multi-user)\.target$/.test(id))
    return options.reverse ? [] : enabled.map(({ name }) => `${name}.service`);
  const { unit, id: fullId } = lookUp(proc, id);
  if (!unit) return [];
  if (!options.reverse) return [...listed(unit, ['Requires', 'Wants']), 'system.slice', 'sysinit.target'];
  const users = units.filter((other) => listed(other, ['Requires', 'Wants']).includes(fullId));
  return [...users.map(({ name }) => `${name}.service`), ...(enabled.includes(unit) ? listed(unit, ['WantedBy']) : [])];
}

export function listDependencies(request: Request): number {
  const { proc, words, options } = request;
  const bullet = (id: Bytes): Bytes =>
    encodeUtf8(id.endsWith('.service') && lookUp(proc, id).unit?.state !== 'active' ? '○' : '●');
  for (const word of words.length > 0 ? words : ['default.target']) {
    const ids = dependenciesOf(request, word);
    const lines = options.plain
      ? ids.map((id) => `  ${id}`)
      : branches(ids).map((line, index) => `${bullet(ids[index] ?? '')} ${line}`);
    proc.print(joinLines([word.includes('.') ? word : `${word}.service`, ...lines]));
  }
  return 0;
}
