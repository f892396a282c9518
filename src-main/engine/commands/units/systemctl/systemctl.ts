import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Run } from '../../../kernel/run.ts';
import { wordsOf } from '../../../text/bytes.ts';
import { Refusal, reportingRefusal } from '../../refusal.ts';
import { daemonReload, JOB_VERBS, kill, resetFailed, runJobs } from './jobs.ts';
import { listDependencies, listTimers, listUnitFiles, listUnits } from './lists.ts';
import { unitFileNames } from './lookup.ts';
import { OPTIONS, type Request, type Verb } from './options.ts';
import { show } from './properties.ts';
import { checkState, status, systemState } from './status.ts';
import { cat, edit, install, isEnabled, revert, setProperty } from './unit-files.ts';

function isSystemRunning({ proc, options }: Request): number {
  const state = systemState(proc);
  if (!options.quiet) proc.print(`${state}\n`);
  return state === 'running' ? 0 : 1;
}

const LOOKING = new Map<string, Verb>([
  ['status', status],
  ['is-active', checkState],
  ['is-failed', checkState],
  ['is-enabled', isEnabled],
  ['is-system-running', isSystemRunning],
  ['show', show],
  ['cat', cat],
  ['list-units', listUnits],
  ['list-unit-files', listUnitFiles],
  ['list-timers', listTimers],
  ['list-dependencies', listDependencies],
]);

const CHANGING = new Map<string, Verb>([
  ...JOB_VERBS.map((verb) => [verb, runJobs] as const),
  ...['enable', 'disable', 'reenable', 'mask', 'unmask'].map((verb) => [verb, install] as const),
  ['kill', kill],
  ['reset-failed', resetFailed],
  ['daemon-reload', daemonReload],
  ['daemon-reexec', daemonReload],
  ['edit', edit],
  ['revert', revert],
  ['set-property', setProperty],
]);

const VERBS = [...LOOKING.keys(), ...CHANGING.keys()];

const OTHER_VERBS = wordsOf(`list-automounts list-sockets list-jobs list-machines cancel isolate clean freeze thaw bind
  mount-image service-log-level service-log-target help preset preset-all link add-wants add-requires get-default
  set-default show-environment set-environment unset-environment import-environment log-level log-target
  service-watchdogs default rescue emergency halt poweroff reboot kexec exit switch-root suspend hibernate hybrid-sleep
  suspend-then-hibernate`);

function* perform(request: Request): Run {
  const { proc, verb } = request;
  const act = LOOKING.get(verb) ?? CHANGING.get(verb);
  if (OTHER_VERBS.includes(verb)) throw new NotSimulated(`the command ${verb}`);
  if (!act) throw new Refusal(`Unknown command verb ${verb}.`);
  if (LOOKING.has(verb)) proc.consulted('units');
  const outcome = act(request);
  return typeof outcome === 'number' ? outcome : yield* outcome;
}

export const systemctl = defineCommand({
  name: 'systemctl',
  summary: 'look at and control services',
  usage: '[OPTION]... COMMAND [UNIT]...',
  notes: `Commands: ${VERBS.join(', ')}.\nOnly service units are simulated, and no pager is ever started.`,
  options: OPTIONS,
  notSimulated: `-h --user -H --host -M --machine -r --recursive --with-dependencies --job-mode -T --show-transaction
    --show-types --check-inhibitors -i --what --dry-run --wait --no-wall --no-reload --legend --global --runtime
    --preset-mode --root --image --firmware-setup --boot-loader-menu --boot-loader-entry --timestamp --read-only --mkdir
    --marked --after --before`,
  describeMisuse: ({ message }) => `systemctl: ${message}\n`,
  complete: (proc, operands) => (operands.length === 0 ? VERBS : unitFileNames(proc)),
  run(proc, { options, operands }): Run {
    const [verb = 'list-units', ...words] = operands;
    return reportingRefusal(proc, perform({ proc, verb, words, options }));
  },
});
