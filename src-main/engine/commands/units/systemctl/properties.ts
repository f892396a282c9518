import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { restartDelayMs, startLimitOf, startTimeoutMs, stopTimeoutMs } from '../../../services/systemd/policy.ts';
import { formatSpan } from '../../../services/systemd/spans.ts';
import { splitQuoted } from '../../../services/systemd/unit-file.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { parseSize } from '../../../text/sizes.ts';
import { strftime } from '../../../text/time.ts';
import { cpuQuotaOf, openFilesLimits, tasksLimitOf } from '../../../world/control-groups.ts';
import { memoryOf, residentBytes } from '../../../world/resources.ts';
import { signalNumber } from '../../../world/signals.ts';
import { settingOf, type Unit } from '../../../world/units.ts';
import {
  activeState,
  descriptionOf,
  fileState,
  isStale,
  membersOf,
  type Named,
  namedUnits,
  subState,
} from './lookup.ts';
import { commaSeparated, type Request } from './options.ts';

const USUAL_SETTINGS: Readonly<Record<string, string>> = {
  Type: 'simple',
  Restart: 'no',
  RemainAfterExit: 'no',
  KillMode: 'control-group',
  User: '',
  Group: '',
  WorkingDirectory: '',
  PIDFile: '',
  OOMScoreAdjust: '0',
  SyslogIdentifier: '',
};
const LISTED_SETTINGS = ['Environment', 'After', 'Before', 'Wants', 'Requires', 'WantedBy', 'Documentation'];
const COMMAND_SETTINGS = ['ExecStartPre', 'ExecStart', 'ExecReload'];
/** systemd 252 passes over names that it does not know: those of settings, and properties that came later. */
const UNKNOWN_PROPERTIES = ['CPUQuota', 'TimeoutStartSec', 'MemoryPeak', 'MemorySwapPeak', 'MemorySwapCurrent'];

type Property = [name: string, value: Bytes | number];

const orInfinity = (limit: number, show: (limit: number) => string = String): string =>
  limit === Infinity ? 'infinity' : show(limit);

/** What a unit's control group accounts for. */
export function usageOf(proc: Proc, unit: Unit): { tasks: number; memoryBytes: number; cpuMs: number } {
  const members = membersOf(proc, unit);
  const memory = memoryOf(proc.host);
  return {
    tasks: members.length,
    memoryBytes: members.reduce((sum, process) => sum + residentBytes(memory, process), 0),
    cpuMs: members.reduce((sum, process) => sum + process.cpuMs, 0),
  };
}

const stamp = (time: number | null): string => (time === null ? '' : strftime('%a %F %T %Z', time));

function describeCommand(line: Bytes): Bytes {
  const argv = splitQuoted(line.replace(/^-/, ''));
  return `{ path=${argv[0]} ; argv[]=${argv.join(' ')} ; ignore_errors=${line.startsWith('-') ? 'yes' : 'no'} }`;
}

function settingProperties(unit: Unit): Property[] {
  const { settings, path, dropIns } = unit.definition;
  const { intervalMs, burst } = startLimitOf(unit);
  const openFiles = openFilesLimits(settingOf(unit, 'LimitNOFILE'));
  const all = (key: string): readonly Bytes[] => settings.get(key) ?? [];
  return [
    ...Object.entries(USUAL_SETTINGS).map(([key, usual]): Property => [key, settingOf(unit, key) ?? usual]),
    ...LISTED_SETTINGS.map((key): Property => [key, all(key).join(' ')]),
    ...COMMAND_SETTINGS.map((key): Property => [key, all(key).map(describeCommand).join(' ')]),
    ['EnvironmentFiles', all('EnvironmentFile').join(' ')],
    ['RestartUSec', formatSpan(restartDelayMs(unit))],
    ['TimeoutStopUSec', formatSpan(stopTimeoutMs(unit))],
    ['StartLimitIntervalUSec', formatSpan(intervalMs)],
    ['StartLimitBurst', burst],
    ['MemoryMax', parseSize(settingOf(unit, 'MemoryMax') ?? '') ?? 'infinity'],
    ['LimitNOFILE', openFiles.hard],
    ['LimitNOFILESoft', openFiles.soft],
    ['CPUQuotaPerSecUSec', orInfinity(cpuQuotaOf(unit) * 1000, formatSpan)],
    [
      'TimeoutStartUSec',
      settingOf(unit, 'TimeoutStartSec') ? orInfinity(startTimeoutMs(unit), formatSpan) : '1min 30s',
    ],
    ['Description', descriptionOf(unit)],
    ['FragmentPath', path],
    ['DropInPaths', dropIns.join(' ')],
  ];
}

function stateProperties(proc: Proc, unit: Unit): Property[] {
  const { tasks, memoryBytes, cpuMs } = usageOf(proc, unit);
  const exit = unit.lastExit?.exit ?? { status: 0 };
  return [
    ['ControlPID', unit.controlPid ?? 0],
    ['Result', unit.result],
    ['NRestarts', unit.restarts],
    ['ExecMainPID', unit.mainPid ?? unit.lastExit?.pid ?? 0],
    ['ExecMainStatus', 'status' in exit ? exit.status : signalNumber(exit.signal)],
    ['ExecMainStartTimestamp', stamp(unit.startedAt)],
    ['ActiveEnterTimestamp', stamp(unit.state === 'active' ? unit.since : unit.startedAt)],
    ['StateChangeTimestamp', stamp(unit.since)],
    ['ControlGroup', tasks > 0 ? `/system.slice/${unit.name}.service` : ''],
    ['MemoryCurrent', tasks > 0 ? memoryBytes : '[not set]'],
    ['CPUUsageNSec', tasks > 0 ? Math.round(cpuMs * 1e6) : '[not set]'],
    ['TasksCurrent', tasks > 0 ? tasks : '[not set]'],
    ['TasksMax', orInfinity(tasksLimitOf(proc.host, unit))],
    ['NeedDaemonReload', isStale(proc, unit) ? 'yes' : 'no'],
  ];
}

function propertiesOf(proc: Proc, { id, name, unit, load }: Named): Property[] {
  return [
    ['MainPID', unit?.mainPid ?? 0],
    ...(unit ? [...stateProperties(proc, unit), ...settingProperties(unit)] : []),
    ['Id', id],
    ['LoadState', load],
    ['ActiveState', activeState(unit)],
    ['SubState', subState(unit)],
    ['UnitFileState', fileState(proc, name) ?? ''],
  ];
}

export function show(request: Request): number {
  const { proc, words, options } = request;
  if (words.length === 0) throw new NotSimulated("showing the manager's own properties");
  const wanted = commaSeparated([...options.properties, ...options.values]);
  const isBare = options.value || options.values.length > 0;
  const isShown = ([name, value]: Property): boolean =>
    wanted.length > 0 ? wanted.includes(name) : options.all || value !== '';
  const texts = namedUnits(request).map((named) => {
    const properties = propertiesOf(proc, named);
    const missing =
      named.unit &&
      wanted.find((key) => !UNKNOWN_PROPERTIES.includes(key) && !properties.some(([name]) => name === key));
    if (missing) throw new NotSimulated(`the property ${missing}`);
    return joinLines(properties.filter(isShown).map(([name, value]) => (isBare ? `${value}` : `${name}=${value}`)));
  });
  proc.print(texts.join('\n'));
  return 0;
}
