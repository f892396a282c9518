import type { Bytes } from '../../text/bytes.ts';
import type { Exit } from '../../world/processes.ts';
import { signalNumber } from '../../world/signals.ts';
import { settingOf, type Unit, type UnitResult } from '../../world/units.ts';
import { spanMs, splitQuoted } from './unit-file.ts';

const USUAL_RESTART_MS = 100;
const USUAL_STOP_MS = 90_000;
const USUAL_START_INTERVAL_MS = 10_000;
const USUAL_START_BURST = 5;
const CLEAN_SIGNALS = ['HUP', 'INT', 'TERM', 'PIPE'];
const DUMPING_SIGNALS = ['QUIT', 'ILL', 'ABRT', 'BUS', 'FPE', 'SEGV'];
const STATUS_NAMES: Readonly<Record<number, string>> = {
  0: 'SUCCESS',
  1: 'FAILURE',
  2: 'INVALIDARGUMENT',
  200: 'CHDIR',
  203: 'EXEC',
  217: 'USER',
};

export function describeExit(exit: Exit): string {
  if ('status' in exit) return `code=exited, status=${exit.status}/${STATUS_NAMES[exit.status] ?? 'n/a'}`;
  const code = DUMPING_SIGNALS.includes(exit.signal) ? 'dumped' : 'killed';
  return `code=${code}, status=${signalNumber(exit.signal)}/${exit.signal}`;
}

export function resultOf(exit: Exit): UnitResult {
  if ('status' in exit) return exit.status === 0 ? 'success' : 'exit-code';
  if (exit.outOfMemory) return 'oom-kill';
  if (DUMPING_SIGNALS.includes(exit.signal)) return 'core-dump';
  return CLEAN_SIGNALS.includes(exit.signal) ? 'success' : 'signal';
}

export function restartsAfter(unit: Unit, result: UnitResult): boolean {
  const policy = settingOf(unit, 'Restart');
  if (policy === 'always') return true;
  if (result === 'success') return policy === 'on-success';
  return policy === 'on-failure' || ((policy === 'on-abnormal' || policy === 'on-abort') && result !== 'exit-code');
}

export const titleOf = (unit: Unit): Bytes =>
  [`${unit.name}.service`, ...(unit.definition.settings.get('Description')?.slice(-1) ?? [])].join(' - ');

/** `simple` and `exec` units count as started once their process exists; the others once they are ready or done. */
export const startsAtOnce = (unit: Unit): boolean => ['simple', 'exec'].includes(settingOf(unit, 'Type') ?? 'simple');

export const restartDelayMs = (unit: Unit): number => spanMs(settingOf(unit, 'RestartSec'), USUAL_RESTART_MS);

export function startLimitOf(unit: Unit): { intervalMs: number; burst: number } {
  const interval = settingOf(unit, 'StartLimitIntervalSec') ?? settingOf(unit, 'StartLimitInterval');
  const burst = Number(settingOf(unit, 'StartLimitBurst')) || USUAL_START_BURST;
  return { intervalMs: spanMs(interval, USUAL_START_INTERVAL_MS), burst };
}

export function noteEnding(unit: Unit, key: string, line: Bytes | undefined, pid: number, exit: Exit): void {
  const command = `${key}=${splitQuoted(line ?? '').join(' ')}`;
  unit.finished = [...unit.finished.filter((earlier) => earlier.command !== command), { pid, command, exit }];
}

export const stopTimeoutMs = (unit: Unit): number => spanMs(settingOf(unit, 'TimeoutStopSec'), USUAL_STOP_MS);

/** Only a limit that the unit sets itself is kept to. Zero, like `infinity`, means none. */
export const startTimeoutMs = (unit: Unit): number => spanMs(settingOf(unit, 'TimeoutStartSec'), 0) || Infinity;
