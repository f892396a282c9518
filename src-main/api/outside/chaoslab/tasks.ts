import type { Drill } from '#engine/drills/drill.ts';
import { UsageError } from '../../errors.ts';
import type { Library } from '../../library.ts';
import { Refusal } from '../refusal.ts';
import { objectivesOf } from './objectives.ts';

const USUAL_STEPS = 50;

/** ChaosLab's scenarios. Each is played on the drill that has its key as id. */
const TASKS: readonly [key: string, name: string, difficulty: string, maxSteps?: number][] = [
  ['log_analysis', 'Log Analysis', 'easy'],
  ['permission_repair', 'Permission Repair', 'medium'],
  ['process_recovery', 'Process Recovery', 'hard'],
  ['cascading_db_failure', 'Cascading Database Failure', 'expert', 80],
  ['disk_space_crisis', 'Disk Space Crisis', 'medium'],
  ['cron_job_failure', 'Cron Job Failure', 'medium'],
  ['nginx_misconfiguration', 'Nginx Misconfiguration', 'hard'],
  ['security_incident', 'Security Incident Response', 'hard'],
  ['memory_leak', 'Memory Leak Investigation', 'hard'],
  ['network_troubleshooting', 'Network Connectivity Issue', 'hard'],
  ['full_incident', 'Full Incident Response', 'expert', 100],
];

export interface Task {
  key: string;
  name: string;
  difficulty: string;
  description: string;
  instructions: string;
  maxSteps: number;
  drill: Drill;
}

/** In ChaosLab's words. */
export const notFound = (what: string, name: string): Refusal => new Refusal('unknown', `${what} '${name}' not found`);

export function allTasks(library: Library): Task[] {
  return TASKS.map(([key, name, difficulty, maxSteps = USUAL_STEPS]) => {
    const drill = library.drill(key, 0);
    const description = [`${drill.title}.`, drill.story, drill.question].filter(Boolean).join(' ');
    const objectives = objectivesOf(drill).map((objective) => `- ${objective.description}`);
    const instructions = [description, '', 'Objectives:', ...objectives].join('\n');
    return { key, name, difficulty, description, instructions, maxSteps, drill };
  });
}

export const findTask = (library: Library, key: string): Task | undefined =>
  allTasks(library).find((task) => task.key === key);

export function taskToPlay(library: Library, key: string): Task {
  const task = findTask(library, key);
  if (task) return task;
  throw new UsageError(`Unknown scenario '${key}'. The scenarios are: ${TASKS.map(([each]) => each).join(', ')}.`);
}
