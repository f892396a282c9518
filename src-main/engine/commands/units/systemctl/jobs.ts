import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { startsAtOnce } from '../../../services/systemd/policy.ts';
import { sendSignal } from '../../../world/processes.ts';
import { parseSignal } from '../../../world/signals.ts';
import { settingOf, type Unit, type UnitResult } from '../../../world/units.ts';
import { Refusal, reportingRefusal } from '../../refusal.ts';
import { lookUp, membersOf, type Named, namedUnits, reloadUnits, systemdOf, warnIfStale } from './lookup.ts';
import type { Request } from './options.ts';

const POLL_MS = 100;
const DENIED_STATUS = 4;
const NOT_APPLICABLE_STATUS = 3;
const NOT_INSTALLED_STATUS = 5;

const CAUSES: Readonly<Record<UnitResult, string>> = {
  success: '',
  'exit-code': ' because the control process exited with error code',
  signal: ' because a fatal signal was delivered to the control process',
  'core-dump': ' because a fatal signal was delivered causing the control process to dump core',
  'oom-kill': ' because of an out-of-memory (OOM) situation',
  'start-limit-hit': ' because start of the service was attempted too often',
  timeout: ' because a timeout was exceeded',
  resources: ' because of unavailable resources or another system error',
};

export const JOB_VERBS = [
  'start',
  'stop',
  'restart',
  'reload',
  'try-restart',
  'reload-or-restart',
  'try-reload-or-restart',
];

type Job = 'start' | 'stop' | 'restart' | 'reload';

export function requireRoot(proc: Proc, deed: string, status = 1): void {
  if (!proc.isRoot) throw new Refusal(`Failed to ${deed}: Access denied`, status);
}

function jobFailure({ name }: Unit, result: UnitResult): Refusal {
  const id = `${name}.service`;
  const lines = [
    `Job for ${id} failed${CAUSES[result]}.`,
    `See "systemctl status ${id}" and "journalctl -xeu ${id}" for details.`,
  ];
  if (result === 'start-limit-hit')
    lines.push(`To force a start use "systemctl reset-failed ${id}"`, `followed by "systemctl start ${id}" again.`);
  return new Refusal(lines.join('\n'));
}

function* waitWhile(proc: Proc, isBusy: () => boolean): Run<void> {
  yield;
  while (isBusy()) yield* proc.sleep(POLL_MS);
}

function* bringDown(proc: Proc, noBlock: boolean, unit: Unit): Run<void> {
  systemdOf(proc).stop(unit);
  // A unit that restarts itself is among the processes that are ending, so it cannot wait for them.
  if (noBlock || proc.process.unit === unit.name) return;
  yield* waitWhile(proc, () => unit.stopping.some(({ pid }) => proc.host.processes.has(pid)));
}

function* start({ proc, options }: Request, unit: Unit, job: 'start' | 'restart'): Run<void> {
  if (job === 'start' && unit.state === 'active') return;
  if (job === 'restart') yield* bringDown(proc, options.noBlock, unit);
  systemdOf(proc).start(unit);
  proc.changed('unit', job === 'start' ? 'started' : 'restarted', unit.name);
  if (options.noBlock) return;
  const wasRefused = unit.state === 'failed';
  yield* waitWhile(proc, () => unit.state === 'activating');
  // A simple service has started once its process exists, however soon that dies.
  const gotItsProcess = startsAtOnce(unit) && unit.pendingCommands.length <= 1;
  if (wasRefused || (unit.result !== 'success' && !gotItsProcess)) throw jobFailure(unit, unit.result);
}

function* reload({ proc, options }: Request, unit: Unit): Run<void> {
  const id = `${unit.name}.service`;
  if (!settingOf(unit, 'ExecReload')) {
    const message = `Failed to reload ${id}: Job type reload is not applicable for unit ${id}.`;
    throw new Refusal(message, NOT_APPLICABLE_STATUS);
  }
  if (unit.state === 'activating') yield* waitWhile(proc, () => unit.state === 'activating');
  if (unit.state !== 'active') throw new Refusal(`${id} is not active, cannot reload.`);
  if (unit.controlPid === null) systemdOf(proc).reload(unit);
  proc.changed('unit', 'reloaded', unit.name);
  if (options.noBlock) return;
  yield* waitWhile(proc, () => unit.controlPid !== null);
  const exit = unit.controlExit;
  if (exit && !('status' in exit && exit.status === 0)) throw jobFailure(unit, 'success');
}

function* stop({ proc, options }: Request, unit: Unit): Run<void> {
  if (unit.state === 'inactive' || unit.state === 'failed') return;
  proc.changed('unit', 'stopped', unit.name);
  yield* bringDown(proc, options.noBlock, unit);
}

function jobFor(verb: string, unit: Unit): Job | undefined {
  if (verb === 'start' || verb === 'stop' || verb === 'restart' || verb === 'reload') return verb;
  const isActive = unit.state === 'active';
  if (verb.startsWith('try-') && !isActive) return undefined;
  return verb.includes('reload') && isActive && settingOf(unit, 'ExecReload') ? 'reload' : 'restart';
}

function* runJob(request: Request, named: Named): Run {
  const { proc, verb } = request;
  const { id, unit, load } = named;
  const failure = `Failed to ${verb} ${id}: Unit ${id}`;
  if (!proc.isRoot) {
    const advice = `See system logs and 'systemctl status ${id}' for details.`;
    throw new Refusal(`Failed to ${verb} ${id}: Access denied\n${advice}`, DENIED_STATUS);
  }
  if (load === 'masked' && verb !== 'stop') throw new Refusal(`${failure} is masked.`);
  if (load === 'not-found')
    throw new Refusal(`${failure} not ${verb === 'stop' ? 'loaded' : 'found'}.`, NOT_INSTALLED_STATUS);
  warnIfStale(proc, named);
  if (!unit) return 0;
  // Units that start each other would otherwise go round for ever without the clock moving.
  if (proc.process.unit !== null) yield* proc.sleep(POLL_MS);
  const job = jobFor(verb, unit);
  if (job === 'stop') yield* stop(request, unit);
  else if (job === 'reload') yield* reload(request, unit);
  else if (job) yield* start(request, unit, job);
  return 0;
}

export function* runJobs(request: Request): Run {
  let status = 0;
  for (const named of namedUnits(request)) {
    const outcome = yield* reportingRefusal(request.proc, runJob(request, named));
    status ||= outcome;
  }
  return status;
}

export function* kill(request: Request): Run {
  const { proc, options } = request;
  const { whom = 'all' } = options;
  const signal = parseSignal(options.signal ?? 'TERM');
  if (!signal) throw new Refusal(`Failed to parse signal string ${options.signal}.`);
  for (const { id, unit } of namedUnits(request)) {
    const failure = `Failed to kill unit ${id}`;
    requireRoot(proc, `kill unit ${id}`);
    if (!unit) throw new Refusal(`${failure}: Unit ${id} not loaded.`);
    if (!['all', 'main', 'control'].includes(whom)) throw new Refusal(`${failure}: Invalid who argument: ${whom}`);
    const wanted = whom === 'main' ? unit.mainPid : unit.controlPid;
    const targets = membersOf(proc, unit).filter(({ pid }) => whom === 'all' || pid === wanted);
    if (targets.length === 0 && whom !== 'all') throw new Refusal(`${failure}: No ${whom} process to kill`);
    for (const { pid } of targets) sendSignal(proc.host, pid, signal);
    if (targets.length > 0) proc.changed('unit', 'signalled', unit.name);
  }
  yield;
  return 0;
}

export function resetFailed(request: Request): number {
  const { proc, words } = request;
  requireRoot(proc, 'reset failed state of units');
  const everyUnit = (): Named[] => [...proc.host.units.keys()].map((name) => lookUp(proc, name));
  for (const { id, unit } of words.length > 0 ? namedUnits(request) : everyUnit()) {
    if (!unit) throw new Refusal(`Failed to reset failed state of unit ${id}: Unit ${id} not loaded.`);
    systemdOf(proc).resetFailed(unit);
  }
  return 0;
}

export function daemonReload({ proc, words }: Request): number {
  if (words.length > 0) throw new Refusal('Too many arguments.');
  requireRoot(proc, 'reload daemon');
  reloadUnits(proc);
  return 0;
}
