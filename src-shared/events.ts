import { z } from 'zod';
import { Frame } from './panels.ts';
import { Scorecard } from './scorecard.ts';
import { Seat } from './team.ts';
import { Input, Prompt, TerminalId } from './terminal.ts';

/** Simulated milliseconds since the page. Frames and alerts from before it have a negative time. */
const at = z.number();
const terminal = TerminalId;

export const TimelineKind = z.enum([
  'alert',
  'recovery',
  'change',
  'note',
  'update',
  'hint',
  'escalation',
  'diagnosis',
  'answer',
  'resolve',
  'stakeholder',
  'handoff',
  'room',
]);
export type TimelineKind = z.infer<typeof TimelineKind>;

export const GuideStep = z.object({ number: z.int(), of: z.int(), say: z.string(), command: z.string().nullable() });
export type GuideStep = z.infer<typeof GuideStep>;

/** A step has ended. Steps are numbered from 1 in the order in which they began. */
export const StepEvent = z.object({
  type: z.literal('step'),
  at,
  terminal,
  step: z.int(),
  startedAt: at,
  seat: Seat,
  actor: z.string(),
  /** Why an agent chose it. Null for a person. */
  reasoning: z.string().nullable(),
  command: z.string(),
  status: z.int(),
});

/** An episode is an append-only list of these. */
export const EpisodeEvent = z.discriminatedUnion('type', [
  /** `slice` is how many scheduler slices had run when the input arrived. */
  z.object({ type: z.literal('input'), at, slice: z.int(), actor: z.string(), input: Input }),
  /** Lines end in a bare line feed. `step` is null for what a background job prints between steps. */
  z.object({ type: z.literal('output'), at, terminal, step: z.int().nullable(), text: z.string() }),
  z.object({ type: z.literal('prompt'), at, terminal, seat: Seat, host: z.string(), prompt: Prompt }),
  StepEvent,
  z.object({ type: z.literal('frame'), at, frame: Frame }),
  z.object({ type: z.literal('timeline'), at, kind: TimelineKind, text: z.string(), step: z.int().nullable() }),
  /** One seat hands the floor to another, with a request or a report. */
  z.object({ type: z.literal('delegation'), at, step: z.int(), from: Seat, to: Seat, message: z.string() }),
  /** The share of the drill's objectives that hold, less harm, after a step that changed it. An exam has none. */
  z.object({ type: z.literal('progress'), at, share: z.number() }),
  /** A turn of the talk with the coach, who answers through a `model` or with one of the drill's `hint`s. */
  z.object({ type: z.literal('chat'), at, from: z.enum(['player', 'model', 'hint']), text: z.string() }),
  z.object({ type: z.literal('guide'), at, guide: GuideStep }),
  z.object({ type: z.literal('end'), at, scorecard: Scorecard }),
]);
export type EpisodeEvent = z.infer<typeof EpisodeEvent>;
export type EventOf<Type extends EpisodeEvent['type']> = Extract<EpisodeEvent, { type: Type }>;

/** Output past a step's limit: a live terminal shows it, and nothing stores it. */
export interface Overflow {
  type: 'overflow';
  at: number;
  terminal: TerminalId;
  text: string;
}

export type LiveEvent = EpisodeEvent | Overflow;

export interface Step extends Omit<EventOf<'step'>, 'type'> {
  output: string;
}

/** Undefined while the episode is unfinished. */
export function scorecardIn(events: readonly LiveEvent[]): Scorecard | undefined {
  return events.find((event) => event.type === 'end')?.scorecard;
}

/** The finished steps of a log, in order, each with its output. */
export function stepsOf(events: Iterable<LiveEvent>): Step[] {
  const outputs = new Map<number, string>();
  const steps: Step[] = [];
  for (const event of events) {
    if (event.type === 'output' && event.step !== null) {
      outputs.set(event.step, (outputs.get(event.step) ?? '') + event.text);
    } else if (event.type === 'step') {
      const { type: _, ...step } = event;
      steps.push({ ...step, output: outputs.get(event.step) ?? '' });
    }
  }
  return steps.sort((a, b) => a.step - b.step);
}
