// ChaosLab's "Linux SRE Environment API" 2.0.0.
import { z } from 'zod';
import { COACH_QUESTION_CHARS, COMMAND_LINE_BYTES, OUTSIDE_STEPS, PERSON_NAME_CHARS } from '../limits.ts';

export const TIE = 'tie';

const Name = z.string().max(200);
const CommandLine = z.string().max(COMMAND_LINE_BYTES);
/** ChaosLab took any whole number. */
const AnySeed = z
  .int()
  .transform((seed) => seed >>> 0)
  .nullish();

export const Reset = z.object({ scenario: Name.default('log_analysis'), seed: AnySeed });

export const Action = z.object({ action: CommandLine.describe('A shell command line') });

export const AgentRun = z.object({ agent_type: z.enum(['llm', 'rl']), model_name: Name.default('ppo') });
export type AgentRun = z.infer<typeof AgentRun>;

const Script = z.array(CommandLine).max(OUTSIDE_STEPS);
const Label = z
  .string()
  .max(PERSON_NAME_CHARS)
  .refine((label) => label !== TIE, `"${TIE}" stands for a draw, so it cannot be a label`);
const ContestantType = z.enum(['script', 'llm', 'rl']).default('script');

export const ArenaRun = z.object({
  scenario: Name,
  seed: AnySeed,
  commands_a: Script,
  commands_b: Script,
  label_a: Label.default('Agent A'),
  label_b: Label.default('Agent B'),
  type_a: ContestantType,
  type_b: ContestantType,
  model_a: Name.default('ppo'),
  model_b: Name.default('heuristic'),
});
export type ArenaRun = z.infer<typeof ArenaRun>;

export const Chat = z.object({ query: z.string().max(COACH_QUESTION_CHARS) });

export const Observation = z.object({
  current_directory: z.string(),
  processes: z.string(),
  filesystem: z.string(),
  task_name: z.string(),
  task_description: z.string(),
  request: z.string(),
});
export type Observation = z.infer<typeof Observation>;

export const Opening = z.object({
  observation: Observation,
  info: z.object({
    task_name: z.string(),
    difficulty: z.string(),
    instructions: z.string(),
    max_steps: z.int(),
    scenario_key: z.string(),
  }),
});
export type Opening = z.infer<typeof Opening>;

const StepInfo = z.object({
  task_score: z.number(),
  command: z.string(),
  command_output: z.string(),
  exit_code: z.int(),
  output_length: z.int(),
  step: z.int(),
  max_steps: z.int(),
  task_metadata: z.object({
    completed: z.array(z.string()),
    pending: z.array(z.string()),
    score: z.number(),
    task: z.string(),
    difficulty: z.string(),
    cascades_triggered: z.array(z.string()),
  }),
});

export const Result = z.object({
  observation: Observation,
  reward: z.number(),
  done: z.boolean(),
  info: z.union([StepInfo, z.object({ error: z.string() })]),
});
export type Result = z.infer<typeof Result>;

/** The result of a step that was taken. */
export type Stepped = Result & { info: z.infer<typeof StepInfo> };

const Volume = z.object({
  device: z.string(),
  fstype: z.string(),
  total_mb: z.int(),
  used_mb: z.int(),
  available_mb: z.int(),
});

export const State = z.object({
  episode_step: z.int(),
  max_steps: z.int(),
  task_score: z.number(),
  task_difficulty: z.string(),
  scenario_key: z.string(),
  command_history: z.array(z.string()),
  filesystem: z.object({
    files: z.record(z.string(), z.string()),
    directories: z.array(z.string()),
    processes: z.string(),
    disk: z.record(z.string(), Volume),
    memory: z.record(z.string(), z.int()),
  }),
});
export type State = z.infer<typeof State>;

/** What every socket of an environment is sent. */
export type Broadcast =
  | { type: 'system' | 'input'; text: string }
  | { type: 'error'; message: string }
  | {
      type: 'output';
      command: string;
      output: string;
      score: number;
      reward: number;
      step: number;
      max_steps: number;
      done: boolean;
      exit_code: number;
      model_name?: string;
    };
