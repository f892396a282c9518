import type { Bytes } from '../../text/bytes.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { log, type Priority } from '../../world/journal.ts';
import { type Exit, sendSignal } from '../../world/processes.ts';
import { signalNumber } from '../../world/signals.ts';
import { settingOf, type Unit, type UnitDefinition, type UnitResult } from '../../world/units.ts';
import type { Host, World } from '../../world/world.ts';
import { signalResident } from '../daemons.ts';
import { runningService } from '../kinds.ts';
import { spawnForUnit } from './spawn.ts';
import { findUnitFile, readUnitDefinition, spanMs, splitQuoted, unknownSettings } from './unit-file.ts';

const USUAL_RESTART_MS = 100;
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

function resultOf(exit: Exit): UnitResult {
  if ('status' in exit) return exit.status === 0 ? 'success' : 'exit-code';
  if (exit.outOfMemory) return 'oom-kill';
  if (DUMPING_SIGNALS.includes(exit.signal)) return 'core-dump';
  return CLEAN_SIGNALS.includes(exit.signal) ? 'success' : 'signal';
}

function restartsAfter(unit: Unit, result: UnitResult): boolean {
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

function noteEnding(unit: Unit, key: string, line: Bytes | undefined, pid: number, exit: Exit): void {
  const command = `${key}=${splitQuoted(line ?? '').join(' ')}`;
  unit.finished = [...unit.finished.filter((earlier) => earlier.command !== command), { pid, command, exit }];
}

/** The service manager of one host. */
export class Systemd {
  readonly #world: World;
  readonly #host: Host;

  constructor(world: World, host: Host) {
    this.#world = world;
    this.#host = host;
  }

  /** The unit of that name or alias, loaded from disk if it has not been yet. */
  unit(name: string): Unit | 'masked' | undefined {
    const files = filesAsRoot(this.#world, this.#host);
    const file = findUnitFile(files, name);
    if (file === 'masked') return file;
    const loaded = this.#host.units.get(file?.name ?? name);
    if (loaded || !file) return loaded;
    const unit: Unit = {
      name: file.name,
      definition: readUnitDefinition(files, file.name, file.path),
      state: 'inactive',
      result: 'success',
      since: this.#world.now,
      startedAt: null,
      mainPid: null,
      pendingCommands: [],
      controlPid: null,
      controlExit: null,
      lastExit: null,
      finished: [],
      starts: [],
      restarts: 0,
    };
    this.#host.units.set(unit.name, unit);
    this.#warnOfUnknownSettings(unit);
    return unit;
  }

  /** What a `daemon-reload` would load now. */
  definitionOnDisk(unit: Unit): UnitDefinition | undefined {
    const files = filesAsRoot(this.#world, this.#host);
    const file = findUnitFile(files, unit.name);
    return typeof file === 'object' ? readUnitDefinition(files, unit.name, file.path) : undefined;
  }

  reloadDefinitions(): void {
    log(this.#world, this.#host, { tag: 'systemd', pid: 1, message: 'Reloading.' });
    for (const unit of [...this.#host.units.values()]) {
      const definition = this.definitionOnDisk(unit);
      if (!definition && unit.mainPid === null) this.#host.units.delete(unit.name);
      if (!definition || definition.text === unit.definition.text) continue;
      unit.definition = definition;
      this.#warnOfUnknownSettings(unit);
    }
  }

  /** Begins to start a unit. It is `activating` until it is up or has failed. */
  start(unit: Unit): void {
    if (unit.state === 'active' || unit.state === 'activating') return;
    const { now } = this.#world;
    const { intervalMs, burst } = startLimitOf(unit);
    unit.starts = unit.starts.filter((time) => time > now - intervalMs);
    if (unit.starts.length >= burst) {
      this.#say(unit, `${unit.name}.service: Start request repeated too quickly.`, 'warning');
      this.#settleAs(unit, unit.result === 'success' ? 'start-limit-hit' : unit.result, false);
      this.#say(unit, `Failed to start ${titleOf(unit)}.`, 'err');
      return;
    }
    const { settings } = unit.definition;
    unit.starts.push(now);
    unit.startedAt = now;
    unit.result = 'success';
    unit.controlExit = null;
    unit.lastExit = null;
    unit.finished = [];
    unit.pendingCommands = [...(settings.get('ExecStartPre') ?? []), ...(settings.get('ExecStart') ?? [])];
    this.#enter(unit, 'activating');
    if (!startsAtOnce(unit)) this.#say(unit, `Starting ${titleOf(unit)}...`);
    this.#runNextCommand(unit);
  }

  stop(unit: Unit): void {
    if (unit.state === 'inactive' || unit.state === 'failed') return;
    const { mainPid } = unit;
    this.#say(unit, `Stopping ${titleOf(unit)}...`);
    unit.mainPid = null;
    unit.controlPid = null;
    for (const process of [...this.#host.processes.values()]) {
      const isSpared = process.pid !== mainPid && settingOf(unit, 'KillMode') === 'process';
      if (process.unit !== unit.name || isSpared || !this.#host.processes.has(process.pid)) continue;
      if (process.role === 'task') sendSignal(this.#host, process.pid, 'KILL');
      else signalResident({ world: this.#world, host: this.#host, process }, 'TERM');
    }
    if (mainPid !== null) unit.lastExit = { pid: mainPid, exit: { status: 0 } };
    this.#settleAs(unit, 'success', false);
    this.#say(unit, `Stopped ${titleOf(unit)}.`);
  }

  restart(unit: Unit): void {
    this.stop(unit);
    this.start(unit);
  }

  /** Begins to run `ExecReload`, if the unit has one. It is over when `controlPid` is null again. */
  reload(unit: Unit): boolean {
    const line = settingOf(unit, 'ExecReload');
    if (!line) return false;
    this.#say(unit, `Reloading ${titleOf(unit)}...`);
    unit.controlPid = spawnForUnit(this.#world, this.#host, unit, line, false).pid;
    return true;
  }

  resetFailed(unit: Unit): void {
    unit.starts = [];
    unit.restarts = 0;
    unit.result = 'success';
    if (unit.state === 'failed') this.#enter(unit, 'inactive');
  }

  /** Acts on the processes that have ended. */
  reap(): void {
    for (const { unit: name, pid, exit } of this.#host.exits.splice(0)) {
      const unit = this.#host.units.get(name);
      if (unit?.mainPid === pid) this.#mainExited(unit, pid, exit);
      else if (unit?.controlPid === pid) this.#controlExited(unit, pid, exit);
    }
  }

  tick(): void {
    for (const unit of this.#host.units.values()) {
      if (unit.state === 'activating') this.#noticeReadiness(unit);
      if (unit.state !== 'auto-restart') continue;
      if (this.#world.now < unit.since + restartDelayMs(unit)) continue;
      this.#say(unit, `${unit.name}.service: Scheduled restart job, restart counter is at ${++unit.restarts}.`);
      this.start(unit);
    }
  }

  #runNextCommand(unit: Unit): void {
    const [line, ...later] = unit.pendingCommands;
    if (line === undefined) {
      this.#say(unit, `${unit.name}.service: Service has no ExecStart= setting. Refusing.`, 'err');
      this.#settleAs(unit, 'resources', false);
      return;
    }
    const isMain = later.length === 0;
    const { pid } = spawnForUnit(this.#world, this.#host, unit, line, isMain);
    if (isMain) unit.mainPid = pid;
    else unit.controlPid = pid;
    this.#noticeReadiness(unit);
  }

  #noticeReadiness(unit: Unit): void {
    if (unit.mainPid === null) return;
    const process = this.#host.processes.get(unit.mainPid);
    const service = process && runningService({ world: this.#world, host: this.#host, process });
    if (!startsAtOnce(unit) && !(service && (service.kind.isReady?.(service.self) ?? true))) return;
    this.#enter(unit, 'active');
    this.#say(unit, `Started ${titleOf(unit)}.`);
  }

  #controlExited(unit: Unit, pid: number, exit: Exit): void {
    const result = resultOf(exit);
    unit.controlPid = null;
    unit.controlExit = exit;
    if (unit.state === 'activating') noteEnding(unit, 'ExecStartPre', unit.pendingCommands[0], pid, exit);
    else noteEnding(unit, 'ExecReload', settingOf(unit, 'ExecReload'), pid, exit);
    if (result !== 'success')
      this.#say(unit, `${unit.name}.service: Control process exited, ${describeExit(exit)}`, 'notice');
    if (unit.state !== 'activating') {
      if (result === 'success') this.#say(unit, `Reloaded ${titleOf(unit)}.`);
      else this.#say(unit, `Reload failed for ${titleOf(unit)}.`, 'err');
    } else if (unit.pendingCommands.shift()?.startsWith('-') || result === 'success') {
      this.#runNextCommand(unit);
    } else {
      this.#settleAs(unit, result, true);
      this.#say(unit, `Failed to start ${titleOf(unit)}.`, 'err');
    }
  }

  #mainExited(unit: Unit, pid: number, exit: Exit): void {
    const result = resultOf(exit);
    const wasStarting = unit.state === 'activating';
    unit.mainPid = null;
    unit.lastExit = { pid, exit };
    noteEnding(unit, 'ExecStart', unit.pendingCommands[0], pid, exit);
    if (result === 'oom-kill')
      this.#say(unit, `${unit.name}.service: A process of this unit has been killed by the OOM killer.`, 'notice');
    if (result !== 'success')
      this.#say(unit, `${unit.name}.service: Main process exited, ${describeExit(exit)}`, 'notice');
    if (result === 'success' && /^(yes|true|on|1)$/.test(settingOf(unit, 'RemainAfterExit') ?? ''))
      this.#enter(unit, 'active');
    else this.#settleAs(unit, result, true);
    if (wasStarting && result === 'success') this.#say(unit, `Finished ${titleOf(unit)}.`);
    else if (wasStarting) this.#say(unit, `Failed to start ${titleOf(unit)}.`, 'err');
  }

  #settleAs(unit: Unit, result: UnitResult, mayRestart: boolean): void {
    unit.result = result;
    if (result === 'success') this.#say(unit, `${unit.name}.service: Deactivated successfully.`);
    else this.#say(unit, `${unit.name}.service: Failed with result '${result}'.`, 'warning');
    if (mayRestart && restartsAfter(unit, result)) this.#enter(unit, 'auto-restart');
    else this.#enter(unit, result === 'success' ? 'inactive' : 'failed');
  }

  #enter(unit: Unit, state: Unit['state']): void {
    unit.state = state;
    unit.since = this.#world.now;
  }

  #warnOfUnknownSettings(unit: Unit): void {
    for (const key of unknownSettings(unit.definition)) {
      this.#say(unit, `${unit.definition.path}: Key '${key}' is unknown or not simulated, ignoring.`, 'warning');
    }
  }

  #say(unit: Unit, message: Bytes, priority: Priority = 'info'): void {
    log(this.#world, this.#host, { tag: 'systemd', pid: 1, unit: unit.name, priority, message });
  }
}
