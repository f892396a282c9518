import type { Episode } from '#engine/episode.ts';
import { EpisodeEvent, type EventOf, type LiveEvent } from '#shared/events.ts';
import type { Origin } from '#shared/origin.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import { isAlone } from '#shared/team.ts';
import { type EventFilter, eventFilter } from '../../history/kept-events.ts';
import type { StoredSetup } from '../../history/stored-episode.ts';
import { feed, MOST_SILENT_SLICES } from '../playing/catch-up.ts';
import { LogCursor } from '../playing/log-cursor.ts';

const NAMES: Partial<Record<EpisodeEvent['type'], string>> = {
  output: 'output',
  step: 'command or its status',
  frame: 'picture on the panels',
  timeline: 'timeline',
  end: 'scorecard',
};

export interface Difference {
  /** Null for the scorecard. */
  step: number | null;
  reason: string;
}

/** Stricter than the comparison for resuming: every event counts, with its time. */
class Audit {
  readonly #log: LogCursor<EpisodeEvent>;
  readonly #keeps: EventFilter;
  #lastStep = 0;
  #unexpected: EpisodeEvent | undefined;

  constructor(log: readonly EpisodeEvent[], origin: Origin | undefined) {
    this.#log = new LogCursor(log);
    const hasFrames = log.some(({ type }) => type === 'frame');
    this.#keeps = eventFilter(hasFrames, origin);
  }

  get next(): EpisodeEvent | undefined {
    return this.#log.next;
  }

  get difference(): Difference | null {
    const logged = this.next;
    const simulated = this.#unexpected;
    if (!logged && !simulated) return null;
    if (logged?.type === 'end' && simulated?.type === 'end')
      return { step: null, reason: scorecardDifference(logged.scorecard, simulated.scorecard) };
    const step = (logged && 'step' in logged ? logged.step : null) ?? this.#lastStep + 1;
    const what = (logged && NAMES[logged.type]) ?? 'log';
    return { step, reason: `At step ${step}, the ${what} differs from what the simulation gives.` };
  }

  accepts(events: readonly LiveEvent[]): boolean {
    for (const event of events.filter(this.#keeps)) {
      if (!this.#unexpected && !this.#take(event)) this.#unexpected = event;
    }
    return !this.#unexpected;
  }

  #take(event: EpisodeEvent): boolean {
    if (event.type === 'output') return this.#takeOutput(event);
    // Parsing puts the keys in the order that the log's have.
    if (JSON.stringify(EpisodeEvent.parse(event)) !== JSON.stringify(this.next)) return false;
    if (event.type === 'step') this.#lastStep = Math.max(this.#lastStep, event.step);
    this.#log.pass();
    return true;
  }

  #takeOutput({ at, terminal, step, text }: EventOf<'output'>): boolean {
    return this.#log.takeOutput(
      text,
      (logged) => logged.at === at && logged.terminal === terminal && logged.step === step,
    );
  }
}

function scorecardDifference(logged: Scorecard, simulated: Scorecard): string {
  const said = ({ outcome, score }: Scorecard): string => (score === null ? outcome : `${outcome} with ${score}`);
  return said(logged) === said(simulated)
    ? 'The details of the scorecard differ from what the simulation gives.'
    : `The scorecard says ${said(logged)}, and the simulation gives ${said(simulated)}.`;
}

/** Ends the run as whatever drove a script or an agent did, which leaves no input in the log. */
function endAsDriver(episode: Episode, { endReason, outcome, verdict }: Scorecard): void {
  if (endReason !== 'agent-error') episode.finish();
  else if (outcome === 'unscored') episode.abandon(verdict);
  else episode.forfeit(verdict.slice(0, Math.max(0, verdict.length - episode.assess().verdict.length)).trimEnd());
}

/** Feeds a log's inputs to a new episode, and gives the first place where the two part. A person alone has no driver. */
export function firstDifference(episode: Episode, log: readonly EpisodeEvent[], setup: StoredSetup): Difference | null {
  const audit = new Audit(log, setup.origin);
  const hadDriver = !setup.attended || !isAlone(setup.lineup);
  const last = log.at(-1);
  let silentSlices = 0;
  while (audit.accepts(episode.drain()) && audit.next && !episode.scorecard && silentSlices < MOST_SILENT_SLICES) {
    const { next } = audit;
    const { kind } = episode.activity;
    const isOverdue = last?.type === 'end' && episode.elapsedMs >= last.at;
    if (next.type === 'input' && episode.slices >= next.slice) {
      if (!feed(episode, next)) break;
    } else if (next.type === 'input' || kind === 'working' || (kind === 'sleeping' && !isOverdue)) {
      episode.advance();
      silentSlices = episode.activity.kind === 'working' ? 0 : silentSlices + 1;
    } else if (last?.type === 'end' && hadDriver) endAsDriver(episode, last.scorecard);
    else break;
  }
  return audit.difference;
}
