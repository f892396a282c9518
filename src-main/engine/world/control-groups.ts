import { MIB } from '../text/sizes.ts';
import type { Process } from './processes.ts';
import { settingOf, type Unit } from './units.ts';
import type { Host } from './world.ts';

const TASKS_PER_MIB = 1.166;
export const MOST_OPEN_FILES = 1_048_576;
export const USUAL_OPEN_FILES = { soft: 1024, hard: 524_288 };

export const unitOf = (host: Host, process: Process): Unit | undefined => host.units.get(process.unit ?? '');

/** How many cores `CPUQuota` allows a unit. */
export function cpuQuotaOf(unit: Unit | undefined): number {
  const setting = unit && settingOf(unit, 'CPUQuota');
  const percent = setting?.endsWith('%') ? Number(setting.slice(0, -1)) : 0;
  return percent > 0 ? percent / 100 : Infinity;
}

/** Counts a span in which the quota let a process run for only this share of the time. */
export function noteThrottling(process: Process, share: number, seconds: number): void {
  const { duringMs = 0, heldMs = 0 } = process.throttled ?? {};
  process.throttled = { duringMs: duringMs + seconds * 1000, heldMs: heldMs + seconds * 1000 * (1 - share) };
}

/** `TasksMax`, which is by default a share of what the host's memory could hold. */
export function tasksLimitOf(host: Host, unit: Unit | undefined): number {
  const setting = unit && settingOf(unit, 'TasksMax');
  if (setting === 'infinity') return Infinity;
  return Number(setting) || Math.floor((host.memoryBytes / MIB) * TASKS_PER_MIB);
}

/** Whether a process's unit has no room for another task, so that `fork` fails. Zombies count. */
export function isAtTasksLimit(host: Host, process: Process): boolean {
  const unit = unitOf(host, process);
  if (!unit || settingOf(unit, 'TasksMax') === undefined) return false;
  return [...host.processes.values()].filter((other) => other.unit === unit.name).length >= tasksLimitOf(host, unit);
}

/** Reads `LimitNOFILE`: one number for both limits, or `soft:hard`. */
export function openFilesLimits(setting: string | undefined): { soft: number; hard: number } {
  const [soft, hard = soft] = (setting ?? '')
    .split(':')
    .map((word) => (word === 'infinity' ? MOST_OPEN_FILES : Math.min(MOST_OPEN_FILES, Number(word))));
  return soft && hard ? { soft, hard } : USUAL_OPEN_FILES;
}

export const asOomAdjustment = (wanted: number): number => Math.max(-1000, Math.min(1000, Math.trunc(wanted) || 0));

/** What the OOM killer ranks by: a process's share of memory and swap, moved by its adjustment. */
export const badnessOf = (host: Host, { memoryBytes, oomAdjustment = 0 }: Process): number =>
  memoryBytes / (host.memoryBytes + host.swapBytes) + oomAdjustment / 1000;
