import type { Briefing } from '#shared/drill.ts';
import type { Step } from '#shared/events.ts';
import type { Frame } from '#shared/panels.ts';
import type { Seat } from '#shared/team.ts';
import type { Model } from '../inference/session.ts';

/** Something that appeared in front of a seat. A step may be a person's, who took the keyboard for a while. */
export type News =
  | ({ kind: 'step' } & Pick<Step, 'actor' | 'command' | 'output' | 'status'>)
  | { kind: 'message'; from: Seat; text: string }
  /** Printed between steps, such as the briefing or a colleague's answer. */
  | { kind: 'notice'; text: string };

/** All that a person in the seat could see, and no more. Text has no colours. */
export interface Observation {
  briefing: Briefing;
  seat: Seat;
  /** Since the agent last acted, or on its first turn since the page. */
  news: readonly News[];
  /** The panels. */
  frame: Frame;
  /** Where the terminal is, and what is asking for the line, such as `bash` or `psql`. */
  prompt: { host: string; program: string; text: string };
  /** Simulated milliseconds since the page. */
  at: number;
  stepsLeft: number;
}

export interface Action {
  command: string;
  /** One sentence on why. */
  reasoning: string;
}

/** One seat's player for one episode. Null means that it has no more to do: the drill is resolved, or the floor goes back. */
export interface Agent {
  /** After an abort its answer is dropped and the same news comes again, so it must keep nothing of that call. */
  act(observation: Observation, signal?: AbortSignal): Action | null | Promise<Action | null>;
  /** Told each of its earlier turns when an episode is resumed. An agent without this is asked them all again. */
  recall?(observation: Observation, action: Action): void;
}

/** Thrown by an agent that cannot go on through its own fault. The episode is scored as it stands. */
export class Forfeit extends Error {}

/** Thrown by an agent that was let down by something that it needs. Its message says why the episode is unscored. */
export class Setback extends Error {}

/** What an agent is made with. */
export interface Hiring {
  /** What follows the colon in a name such as `ppo:mine`. */
  variant: string | undefined;
  /** For its own chance. */
  seed: number;
  /** Folders that may hold its files, the user's own first. */
  folders: readonly string[];
  /** The language model of that name, or else the one that is set for the seat. Throws `UserError` if there is none. */
  model?(name: string | undefined): Model;
}

export interface AgentKind {
  name: string;
  description: string;
  /** Throws `UserError` if something that it needs is missing. */
  hire(hiring: Hiring): Agent;
}

/** Plays these actions in order, whatever comes of them. */
export function recital(actions: readonly Action[]): Agent {
  const rest = actions.values();
  return { act: () => rest.next().value ?? null };
}
