// What ChaosLab tells of its tasks and scenarios before any is played.
import { sharedScenario } from '#engine/drills/scenario.ts';
import { CUSTOMERS_SERVED } from '#engine/grading/hold.ts';
import { CAUSES } from '#shared/causes.ts';
import type { Library } from '../../library.ts';
import { type Objective, objectivesOf } from './objectives.ts';
import { allTasks, findTask, notFound, type Task } from './tasks.ts';

/** Revealed hints and checks are those of this seed. */
const SHOWN_SEED = 1;

/** The nearest of ChaosLab's names, by fault kind. */
const NEAREST: Readonly<Record<string, { apply: string; check?: string }>> = {
  brief_outage: { apply: 'add_log_flood' },
  dead_acceptor: { apply: 'kill_port', check: 'port_listening' },
  debug_log: { apply: 'fill_disk', check: 'disk_below_pct' },
  leaking_release: { apply: 'memory_pressure', check: 'memory_below_pct' },
  lost_execute_bit: { apply: 'bad_permissions', check: 'file_executable' },
  missing_script: { apply: 'fail_cron', check: 'file_exists' },
  password_guessing: { apply: 'add_unauthorized_access' },
  runaway_job: { apply: 'memory_pressure', check: 'memory_below_pct' },
  service_down: { apply: 'crash_service', check: 'service_running' },
  upstream_port: { apply: 'corrupt_config', check: 'file_contains' },
};

interface Check {
  check_fn: string;
  check_params: object;
}

interface Answer {
  hints: string[];
  faults: { name: string; description: string; apply_fn: string; params: object }[];
  checks: Partial<Record<Objective['kind'], Check>>;
}

const HIDDEN: Answer = { hints: [], faults: [], checks: {} };

function answerOf(library: Library, { drill }: Task): Answer {
  const { faults } = sharedScenario(drill, library.fleet(drill.fleet), SHOWN_SEED);
  const clues = faults.flatMap((fault) => fault.clues);
  const check = (name: string, wanted: string[]): Check => ({ check_fn: name, check_params: { wanted } });
  return {
    hints: faults.flatMap((fault) => [...fault.clues.map(({ hint }) => hint), fault.fixHint]),
    faults: drill.faults.map(({ kind, ...params }, index) => ({
      name: kind,
      description: faults[index]?.causes.map((cause) => CAUSES[cause])[0] ?? '',
      apply_fn: NEAREST[kind]?.apply ?? 'noop',
      params,
    })),
    checks: {
      clues: check(
        'command_was_run',
        clues.map(({ finding }) => finding),
      ),
      served: check('port_listening', [CUSTOMERS_SERVED]),
      repairs: check(
        NEAREST[drill.faults[0]?.kind ?? '']?.check ?? 'service_running',
        faults.flatMap(({ repair }) => repair?.goal ?? []),
      ),
      hold: check('all_services_running', ['All of it holds with nobody at the keyboard, and through a restart']),
    },
  };
}

function taskView({ name, difficulty, description, instructions, drill }: Task): object {
  const objectives = objectivesOf(drill).map((objective) => objective.description);
  return { name, difficulty, description, instructions, objectives, has_grader: true, grader_count: objectives.length };
}

export function listTasks(library: Library): object {
  const tasks = allTasks(library);
  return {
    tasks: tasks.map(({ key }) => key),
    details: Object.fromEntries(tasks.map((task) => [task.key, taskView(task)])),
  };
}

export function describeTask(library: Library, key: string): object {
  const task = findTask(library, key);
  if (!task) throw notFound('Task', key);
  return taskView(task);
}

export function listScenarios(library: Library): object {
  const rows = allTasks(library).map(({ key, name, difficulty, description, drill, maxSteps }) => [
    key,
    { name, difficulty, description, objectives_count: objectivesOf(drill).length, max_steps: maxSteps },
  ]);
  return { scenarios: Object.fromEntries(rows) };
}

export function describeScenario(library: Library, key: string, reveals: boolean): object {
  const task = findTask(library, key);
  if (!task) throw notFound('Scenario', key);
  const { name, difficulty, description, maxSteps, drill } = task;
  const { hints, faults, checks } = reveals ? answerOf(library, task) : HIDDEN;
  const objectives = objectivesOf(drill).map(({ kind, ...shown }) => ({
    ...shown,
    ...(checks[kind] ?? { check_fn: '', check_params: {} }),
  }));
  // What follows from a fault is not scripted, so there is no cascade to list.
  return { key, name, difficulty, description, max_steps: maxSteps, hints, faults, cascades: [], objectives };
}
