import type { Proc } from '../../../kernel/proc.ts';
import { describeExit, titleOf } from '../../../services/systemd/policy.ts';
import { formatAge, formatSpan } from '../../../services/systemd/spans.ts';
import { type Bytes, encodeUtf8, joinLines } from '../../../text/bytes.ts';
import { GIB, KIB, MIB, parseSize } from '../../../text/sizes.ts';
import { strftime } from '../../../text/time.ts';
import { tasksLimitOf } from '../../../world/control-groups.ts';
import { baseName, directoryName } from '../../../world/files/paths.ts';
import type { Exit } from '../../../world/processes.ts';
import { settingOf, type Unit } from '../../../world/units.ts';
import { Refusal } from '../../refusal.ts';
import { formatEntries, mayReadJournal, OUTPUT_MODES, readJournal } from '../journalctl/entries.ts';
import {
  activeState,
  allUnits,
  fileState,
  membersOf,
  type Named,
  namedUnits,
  subState,
  warnIfStale,
} from './lookup.ts';
import type { Request } from './options.ts';
import { usageOf } from './properties.ts';

const NOT_RUNNING_STATUS = 3;
const UNKNOWN_STATUS = 4;
const LABEL_WIDTH = 11;
const COLOURS: Readonly<Record<string, string>> = { active: '1;32', failed: '1;31' };
const BULLETS: Readonly<Record<string, string>> = { inactive: '○', failed: '×' };

type Row = [label: string, ...lines: Bytes[]];

export const branches = (items: readonly Bytes[]): Bytes[] =>
  items.map((item, index) => encodeUtf8(index === items.length - 1 ? '└─' : '├─') + item);

function size(bytes: number): string {
  if (bytes >= GIB) return `${(Math.floor((bytes * 10) / GIB) / 10).toFixed(1)}G`;
  return bytes >= MIB ? `${(bytes / MIB).toFixed(1)}M` : `${(bytes / KIB).toFixed(1)}K`;
}

function coloured(proc: Proc, state: string, text: Bytes): Bytes {
  return proc.screen && COLOURS[state] ? `\x1b[${COLOURS[state]}m${text}\x1b[0m` : text;
}

const since = ({ world }: Proc, time: number): string =>
  `${strftime('%a %F %T %Z', time)}; ${formatAge(world.now - time)} ago`;

function layOut(rows: readonly Row[]): Bytes {
  const margin = (label: string, index: number): string => (index === 0 ? `${label}:` : '').padStart(LABEL_WIDTH + 1);
  return joinLines(rows.flatMap(([label, ...lines]) => lines.map((line, index) => `${margin(label, index)} ${line}`)));
}

function loadRows(proc: Proc, { id, name, unit, load }: Named): Row[] {
  if (load === 'masked' || !unit) return [['Loaded', `masked (Reason: Unit ${id} is masked.)`]];
  const { path, dropIns } = unit.definition;
  const state = fileState(proc, name) ?? 'bad';
  const rows: Row[] = [['Loaded', `loaded (${path}; ${state}${state === 'static' ? '' : '; preset: enabled'})`]];
  if (dropIns[0]) rows.push(['Drop-In', directoryName(dropIns[0]), ...branches([dropIns.map(baseName).join(', ')])]);
  return rows;
}

function activeRow(proc: Proc, unit: Unit | undefined): Row {
  const state = activeState(unit);
  const detail = state === 'failed' ? '' : ` (${subState(unit)})`;
  const result = unit && unit.result !== 'success' ? ` (Result: ${unit.result})` : '';
  const hasHistory = unit && (unit.startedAt !== null || state === 'failed');
  return [
    'Active',
    coloured(proc, state, state + detail + result) + (hasHistory ? ` since ${since(proc, unit.since)}` : ''),
  ];
}

function ending(exit: Exit): string {
  const text = describeExit(exit);
  return `(${'signal' in exit ? text.replace(/status=\d+\//, 'signal=') : text})`;
}

function historyRows(unit: Unit): Row[] {
  const { lastExit, startedAt, mainPid, finished, definition } = unit;
  const hasEnded = mainPid === null && lastExit !== null;
  const rows: Row[] = [];
  if (hasEnded && startedAt !== null && unit.since > startedAt)
    rows.push(['Duration', formatSpan(unit.since - startedAt)]);
  rows.push(['Docs', ...(definition.settings.get('Documentation') ?? [])]);
  for (const { pid, command, exit } of finished) rows.push(['Process', `${pid} ${command} ${ending(exit)}`]);
  if (hasEnded) rows.push(['Main PID', `${lastExit.pid} ${ending(lastExit.exit)}`]);
  return rows;
}

function processRows(proc: Proc, unit: Unit): Row[] {
  const members = membersOf(proc, unit);
  if (members.length === 0) return [];
  const main = members.filter(({ pid }) => pid === unit.mainPid);
  const { tasks, memoryBytes, cpuMs } = usageOf(proc, unit);
  const limit = parseSize(settingOf(unit, 'MemoryMax') ?? '');
  const room = limit ? ` (max: ${size(limit)} available: ${size(Math.max(0, limit - memoryBytes))})` : '';
  const tasksLimit = tasksLimitOf(proc.host, unit);
  const width = Math.max(...members.map(({ pid }) => String(pid).length));
  const tree = members
    .filter(({ zombie }) => !zombie)
    .map(({ pid, title }) => `${String(pid).padStart(width)} ${/^\S+: /.test(title) ? `"${title}"` : title}`);
  return [
    ['Main PID', ...main.map(({ pid, name }) => `${pid} (${name})`)],
    ['Tasks', tasksLimit === Infinity ? `${tasks}` : `${tasks} (limit: ${tasksLimit})`],
    ['Memory', size(memoryBytes) + room],
    ['CPU', formatSpan(cpuMs)],
    ['CGroup', `/system.slice/${unit.name}.service`, ...branches(tree)],
  ];
}

function journalLines({ proc, options }: Request, name: string): Bytes {
  const { lines = '10', output: mode = 'short' } = options;
  if (!/^\d+$/.test(lines)) throw new Refusal(`Failed to parse lines '${lines}'`);
  if (!OUTPUT_MODES.includes(mode)) throw new Refusal(`Unknown output '${mode}'.`);
  if (!mayReadJournal(proc) || Number(lines) === 0) return '';
  const entries = readJournal(proc).filter((entry) => entry.unit === name);
  return entries.length === 0
    ? ''
    : `\n${formatEntries(proc, entries.slice(-Number(lines)), { mode, hostname: true })}`;
}

function describeUnit(request: Request, named: Named): Bytes {
  const { proc } = request;
  const { unit, id, name } = named;
  const state = activeState(unit);
  const bullet = coloured(proc, state, encodeUtf8(BULLETS[state] ?? '●'));
  const details = unit ? [...historyRows(unit), ...processRows(proc, unit)] : [];
  const rows = layOut([...loadRows(proc, named), activeRow(proc, unit), ...details]);
  return `${bullet} ${unit ? titleOf(unit) : id}\n${rows}${journalLines(request, name)}`;
}

export const systemState = (proc: Proc): string =>
  allUnits(proc).some((unit) => unit.state === 'failed') ? 'degraded' : 'running';

function describeSystem(proc: Proc): Bytes {
  const units = allUnits(proc);
  const running = units.filter((unit) => unit.mainPid !== null).map((unit) => `${unit.name}.service`);
  const rows: Row[] = [
    ['State', systemState(proc)],
    ['Units', `${units.length} loaded (incl. loaded aliases)`],
    ['Jobs', `${units.filter((unit) => unit.state === 'activating').length} queued`],
    ['Failed', `${units.filter((unit) => unit.state === 'failed').length} units`],
    ['Since', since(proc, proc.host.bootedAt)],
    ['CGroup', '/system.slice', ...branches(running)],
  ];
  return `${encodeUtf8('●')} ${proc.host.name}\n${layOut(rows)}`;
}

function unitOfPid({ host }: Proc, word: Bytes): Bytes {
  if (!/^\d+$/.test(word)) return word;
  const unit = host.processes.get(Number(word))?.unit;
  if (unit) return unit;
  throw new Refusal(`Failed to get unit for PID ${word}: PID ${word} does not belong to any loaded unit.`);
}

export function status(request: Request): number {
  const { proc, words } = request;
  if (words.length === 0) {
    proc.print(describeSystem(proc));
    return 0;
  }
  let worst = 0;
  let separator = '';
  for (const named of namedUnits({ ...request, words: words.map((word) => unitOfPid(proc, word)) })) {
    if (named.load === 'not-found') {
      proc.printError(`Unit ${named.id} could not be found.\n`);
      worst ||= UNKNOWN_STATUS;
      continue;
    }
    warnIfStale(proc, named);
    proc.print(separator + describeUnit(request, named));
    separator = '\n';
    if (named.unit?.state !== 'active') worst ||= NOT_RUNNING_STATUS;
  }
  return worst;
}

/** is-active and is-failed. */
export function checkState(request: Request): number {
  const { proc, verb, options } = request;
  const states = namedUnits(request).map(({ unit }) => activeState(unit));
  if (!options.quiet) proc.print(joinLines(states));
  if (verb === 'is-failed') return states.includes('failed') ? 0 : 1;
  return states.includes('active') || states.includes('reloading') ? 0 : NOT_RUNNING_STATUS;
}
