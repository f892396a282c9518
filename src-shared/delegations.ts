import type { EventOf, LiveEvent } from './events.ts';
import type { Seat } from './team.ts';

type Handover = EventOf<'delegation'>;

/** One request within a team, and what came of it. */
export interface Delegation {
  at: number;
  step: number;
  from: Seat;
  to: Seat;
  request: string;
  /** What the seat that was asked ran meanwhile. */
  steps: EventOf<'step'>[];
  /** Null while the request is open. It is called off when the orchestrator turns to something else. */
  result: { kind: 'report' | 'called-off'; at: number; step: number; from: Seat; message: string } | null;
}

function close(open: Delegation[], kind: 'report' | 'called-off', { at, step, from, message }: Handover): void {
  for (const delegation of open) delegation.result = { kind, at, step, from, message };
}

function hear(log: Delegation[], handover: Handover): void {
  const { at, step, from, to, message } = handover;
  const open = log.filter(({ result }) => result === null);
  // A report answers what its listener asked for, and whatever was passed on for the sake of that.
  const answered = open.findLastIndex((delegation) => delegation.from === to);
  if (from === 'orchestrator') close(open, 'called-off', handover);
  else if (answered !== -1) {
    close(open.slice(answered), 'report', handover);
    return;
  }
  log.push({ at, step, from, to, request: message, steps: [], result: null });
}

/** The delegation log of an episode, or of its beginning, oldest first. */
export function delegationsOf(events: readonly LiveEvent[]): Delegation[] {
  const log: Delegation[] = [];
  const handovers = events.filter((event) => event.type === 'delegation');
  for (const handover of handovers) hear(log, handover);
  const spoken = new Set(handovers.map(({ step }) => step));
  for (const event of events) {
    if (event.type !== 'step' || (spoken.has(event.step) && event.command.startsWith('delegate '))) continue;
    const asked = log.findLast(
      ({ to, step, result }) => to === event.seat && step < event.step && event.step <= (result?.step ?? event.step),
    );
    asked?.steps.push(event);
  }
  return log;
}
