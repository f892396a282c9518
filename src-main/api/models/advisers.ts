import { COACH, type Judge, judgementsIn, roleOfJudge } from '#shared/advice.ts';
import { plainText } from '#shared/escapes.ts';
import { scorecardIn } from '#shared/events.ts';
import { seatsOfPerson } from '#shared/team.ts';
import { coachMessages } from '../../agents/advisers/coach.ts';
import { consult } from '../../agents/advisers/consult.ts';
import { judgeMessages } from '../../agents/advisers/judge.ts';
import type { StoredEpisode } from '../../history/stored-episode.ts';
import { type Model, Session } from '../../inference/session.ts';
import { UserError } from '../errors.ts';
import type { Handlers, MethodsOf } from '../handlers.ts';
import type { LiveEpisodes } from '../playing/live-episodes.ts';
import type { Workspace } from '../workspace.ts';
import { ledgerOf } from './inference.ts';

const keyOf = (id: string, role: string): string => `${id} ${role}`;

/** The coach and the judges. Each takes one question about an episode at a time. */
export class Advisers {
  readonly #workspace: Workspace;
  readonly #live: LiveEpisodes;
  readonly #busy = new Map<string, { asking: AbortController; work: Promise<void> }>();

  constructor(workspace: Workspace, live: LiveEpisodes) {
    this.#workspace = workspace;
    this.#live = live;
  }

  handlers(): Handlers<MethodsOf<'coach' | 'judge'>> {
    return {
      'coach.ask': ({ id, question }) => this.#askCoach(id, question),
      'coach.stop': ({ id }) => this.#stop(id, COACH),
      'judge.ask': ({ id, judge }) => this.#askJudge(id, judge),
      'judge.stop': ({ id, judge }) => this.#stop(id, roleOfJudge(judge)),
      'judge.list': ({ id }) => judgementsIn(this.#workspace.history.traces.calls(id)),
    };
  }

  /** The question is recorded before it is sent, so no help goes unrecorded. */
  #askCoach(id: string, question: string): Promise<void> {
    return this.#occupy(id, COACH, async (signal) => {
      const { history, inference } = this.#workspace;
      const paced = this.#live.get(id);
      const stored = history.get(id);
      if (seatsOfPerson(stored.record.lineup).length === 0) throw new UserError('The coach is for a person who plays.');
      const model = inference.source() && this.#model(stored, COACH);
      const text = plainText(question).toWellFormed();
      this.#live.feed(id, { kind: 'question', text, toModel: model !== null });
      if (!model) return;
      const stop = (): void => this.#stop(id, COACH);
      paced.once('stopped', stop);
      try {
        const advice = await consult(model, (room) => coachMessages(stored.record, text, room), signal);
        this.#live.feed(id, { kind: 'advice', text: advice });
      } finally {
        paced.off('stopped', stop);
      }
    });
  }

  /** It writes nothing but the call, which holds the review. */
  #askJudge(id: string, judge: Judge): Promise<void> {
    const role = roleOfJudge(judge);
    return this.#occupy(id, role, async (signal) => {
      const stored = this.#workspace.history.get(id);
      const scorecard = scorecardIn(stored.record.events);
      if (!scorecard) throw new UserError('Only a finished episode can be reviewed.');
      await consult(this.#model(stored, role), (room) => judgeMessages(judge, stored.record, scorecard, room), signal);
    });
  }

  #stop(id: string, role: string): void {
    this.#busy.get(keyOf(id, role))?.asking.abort();
  }

  /** Resolves once the cancelled calls are in the trace. */
  async stopAll(): Promise<void> {
    const all = [...this.#busy.values()];
    for (const { asking } of all) asking.abort();
    await Promise.allSettled(all.map(({ work }) => work));
  }

  /** A surprise has no drill yet, and so gets no model that is set for one. */
  #model({ record }: StoredEpisode, role: string): Model {
    const entry = { id: record.summary.id, drill: record.summary.drill ?? '' };
    return new Session(this.#workspace.inference).open(ledgerOf(this.#workspace, entry)).model(role);
  }

  async #occupy(id: string, role: string, ask: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const key = keyOf(id, role);
    if (this.#busy.has(key)) throw new UserError(`The ${role} is still answering. Wait, or stop it.`);
    const asking = new AbortController();
    const work = ask(asking.signal);
    this.#busy.set(key, { asking, work });
    try {
      await work;
    } catch (error) {
      if (!asking.signal.aborted) throw error;
    } finally {
      this.#busy.delete(key);
    }
  }
}
