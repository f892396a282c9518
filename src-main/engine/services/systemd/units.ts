import type { Bytes } from '../../text/bytes.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { log, type Priority } from '../../world/journal.ts';
import { type Exit, sendSignal } from '../../world/processes.ts';
import { settingOf, type Unit, type UnitDefinition, type UnitResult } from '../../world/units.ts';
import type { Host, World } from '../../world/world.ts';
import { signalResident } from '../daemons.ts';
import { runningService } from '../kinds.ts';
import {
  describeExit,
  noteEnding,
  restartDelayMs,
  restartsAfter,
  resultOf,
  startLimitOf,
  startsAtOnce,
  startTimeoutMs,
  stopTimeoutMs,
  titleOf,
} from './policy.ts';
import { spawnForUnit } from './spawn.ts';
import {
  dependenciesOf,
  findUnitFile,
  lacksEnvironmentFile,
  readUnitDefinition,
  unknownSettings,
} from './unit-file.ts';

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
      stopping: [],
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
    unit.restarts = 0;
    this.#begin(unit);
  }

  stop(unit: Unit): void {
    if (unit.state === 'inactive' || unit.state === 'failed') return;
    const { mainPid } = unit;
    this.#say(unit, `Stopping ${titleOf(unit)}...`);
    unit.mainPid = null;
    unit.controlPid = null;
    this.#endProcesses(unit, mainPid);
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
      if (unit.state === 'activating') this.#giveUpIfLate(unit);
      if (unit.state === 'activating') this.#noticeReadiness(unit);
      if (unit.state === 'auto-restart') this.#restartIfDue(unit);
      if (unit.stopping.length > 0) this.#killStragglers(unit);
    }
  }

  #begin(unit: Unit): void {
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
    for (const name of dependenciesOf(unit.definition)) {
      const wanted = this.unit(name);
      if (typeof wanted === 'object') this.start(wanted);
    }
    if (!lacksEnvironmentFile(filesAsRoot(this.#world, this.#host), unit.definition)) this.#runNextCommand(unit);
    else this.#refuse(unit, 'Failed to load environment files: No such file or directory');
  }

  #refuse(unit: Unit, reason: string): void {
    this.#say(unit, `${unit.name}.service: ${reason}`, 'err');
    this.#settleAs(unit, 'resources', false);
    this.#say(unit, `Failed to start ${titleOf(unit)}.`, 'err');
  }

  #restartIfDue(unit: Unit): void {
    const lateMs = this.#world.now - unit.since - restartDelayMs(unit);
    if (lateMs < 0) return;
    // Restarts wait for a tick. The start limit must not see that wait, or a quick crash loop would never reach it.
    unit.starts = unit.starts.map((time) => time + lateMs);
    this.#say(unit, `${unit.name}.service: Scheduled restart job, restart counter is at ${++unit.restarts}.`);
    this.#begin(unit);
  }

  #endProcesses(unit: Unit, mainPid: number | null): void {
    const killAt = this.#world.now + stopTimeoutMs(unit);
    for (const process of [...this.#host.processes.values()]) {
      const { pid } = process;
      const isSpared = pid !== mainPid && settingOf(unit, 'KillMode') === 'process';
      if (process.unit !== unit.name || isSpared || !this.#host.processes.has(pid)) continue;
      if (process.role !== 'task') signalResident({ world: this.#world, host: this.#host, process }, 'TERM');
      else {
        sendSignal(this.#host, pid, 'TERM');
        sendSignal(this.#host, pid, 'CONT');
      }
      if (this.#host.processes.has(pid)) unit.stopping.push({ pid, killAt });
    }
  }

  #killStragglers(unit: Unit): void {
    unit.stopping = unit.stopping.filter(({ pid }) => this.#host.processes.has(pid));
    for (const { pid, killAt } of unit.stopping) {
      if (killAt > this.#world.now) continue;
      this.#say(unit, `${unit.name}.service: Killing process ${pid} with signal SIGKILL.`, 'warning');
      sendSignal(this.#host, pid, 'KILL');
    }
  }

  /** A forking service goes on as the child that its first process left behind. */
  #adoptChild(unit: Unit): boolean {
    const child = [...this.#host.processes.values()].find((process) => process.unit === unit.name);
    if (!child || settingOf(unit, 'Type') !== 'forking') return false;
    unit.mainPid = child.pid;
    this.#enter(unit, 'active');
    this.#say(unit, `Started ${titleOf(unit)}.`);
    return true;
  }

  #runNextCommand(unit: Unit): void {
    const [line, ...later] = unit.pendingCommands;
    if (line === undefined) {
      this.#refuse(unit, 'Service has no ExecStart= setting. Refusing.');
      return;
    }
    const isMain = later.length === 0;
    const { pid } = spawnForUnit(this.#world, this.#host, unit, line, isMain);
    if (isMain) unit.mainPid = pid;
    else unit.controlPid = pid;
    this.#noticeReadiness(unit);
  }

  #giveUpIfLate(unit: Unit): void {
    const allowedMs = startTimeoutMs(unit);
    if (this.#world.now - unit.since < allowedMs) return;
    const { mainPid } = unit;
    const process = this.#host.processes.get(mainPid ?? 0);
    const service = process && runningService({ world: this.#world, host: this.#host, process });
    const isReady = service && (service.kind.isReady?.(service.self) ?? true);
    if (isReady && (service.kind.startUpMs?.(service.self) ?? 0) <= allowedMs) return;
    this.#say(unit, `${unit.name}.service: start operation timed out. Terminating.`, 'warning');
    unit.mainPid = null;
    unit.controlPid = null;
    this.#endProcesses(unit, mainPid);
    this.#settleAs(unit, 'timeout', true);
    this.#say(unit, `Failed to start ${titleOf(unit)}.`, 'err');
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
    if (wasStarting && result === 'success' && this.#adoptChild(unit)) return;
    if (result === 'oom-kill')
      this.#say(unit, `${unit.name}.service: A process of this unit has been killed by the OOM killer.`, 'notice');
    if (result !== 'success')
      this.#say(unit, `${unit.name}.service: Main process exited, ${describeExit(exit)}`, 'notice');
    if (result === 'success' && /^(yes|true|on|1)$/.test(settingOf(unit, 'RemainAfterExit') ?? ''))
      this.#enter(unit, 'active');
    else {
      this.#endProcesses(unit, null);
      this.#settleAs(unit, result, true);
    }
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
