import { z } from 'zod';
import { COACH, judgementsIn, roleOfJudge } from '#shared/advice.ts';
import {
  type Bridge,
  type Method,
  type Push,
  REQUESTS,
  type Request,
  type Responses,
  type Result,
} from '#shared/api.ts';
import { bothOf } from '#shared/match.ts';
import { AgentJobs } from './batches/agent-jobs.ts';
import { listAgents } from './batches/agent-list.ts';
import { leaderboard } from './batches/evaluation.ts';
import { listPolicies } from './batches/training-policies.ts';
import { assignmentHandlers } from './classroom/assignments.ts';
import { Classroom } from './classroom/class.ts';
import { GameMaster } from './classroom/game-master.ts';
import { chooserFor, drawSeed, drillFor, listDrills } from './drills/catalogue.ts';
import { learningOf } from './drills/learning.ts';
import { reported, UsageError } from './errors.ts';
import { exportHandlers } from './exports/downloads.ts';
import type { Handlers } from './handlers.ts';
import { LocalServer } from './local-server.ts';
import { Advisers } from './models/advisers.ts';
import { callAt, listCalls } from './models/calls.ts';
import { Endpoints } from './models/endpoints.ts';
import type { Keyring } from './models/keyring.ts';
import { enter, matchRecord, rivalsOn, seedOfStored, startMatch } from './playing/arena.ts';
import { forkHandlers } from './playing/forks.ts';
import { LiveEpisodes } from './playing/live-episodes.ts';
import { WhatIfJobs } from './playing/what-if-jobs.ts';
import { readSettings, saveSettings } from './settings.ts';
import type { Workspace } from './workspace.ts';

function handlersFor(
  workspace: Workspace,
  live: LiveEpisodes,
  jobs: AgentJobs,
  endpoints: Endpoints,
  advisers: Advisers,
  gameMaster: GameMaster,
  classroom: Classroom,
  server: LocalServer,
  whatIfs: WhatIfJobs,
): Handlers {
  return {
    ...forkHandlers(workspace, live),
    ...gameMaster.handlers(),
    'drills.list': () => listDrills(workspace),
    'drills.learning': () => learningOf(workspace.library, workspace.history.attempts()),
    'episode.start': ({ drill, mode, seed = drawSeed(), lineup }) =>
      live.start(drill === undefined ? undefined : drillFor(chooserFor(workspace), drill, seed), mode, seed, lineup),
    'episode.resume': ({ id }) => live.resume(id),
    'episode.input': ({ id, input }) => live.feed(id, input),
    'episode.direct': ({ id, ...direction }) => live.direct(id, direction),
    'episode.pause': ({ id, paused }) => live.get(id).setPaused(paused),
    'episode.complete': ({ id, terminal, beforeCursor }) => live.get(id).complete(terminal, beforeCursor),
    'episode.leave': ({ id }) => live.leave(id),
    'match.start': ({ drill: name, contestants, seed = seedOfStored(workspace, contestants) ?? drawSeed() }) => {
      const drill = drillFor(chooserFor(workspace), name, seed);
      const entrants = bothOf(contestants, (contestant) => enter(workspace, live, contestant, drill, seed));
      return startMatch(workspace, live, { drill, seed, entrants });
    },
    'match.get': ({ id }) => matchRecord(workspace, id),
    'match.list': ({ limit }) => workspace.history.matches.list(limit),
    'match.delete': ({ id }) => workspace.history.matches.delete(id),
    'match.rivals': ({ drill }) => rivalsOn(workspace, workspace.library.drill(drill, 0)),
    'history.list': (filter) => workspace.history.list(filter),
    'history.get': ({ id }) => workspace.history.get(id).record,
    'history.whatIf': ({ id }) => whatIfs.get(id),
    'history.tail': ({ id, known }) => workspace.history.tail(id, known),
    'history.delete': ({ ids }) => workspace.history.delete(ids),
    'history.postmortem': ({ id, postmortem }) => workspace.history.savePostmortem(id, postmortem),
    'history.annotate': ({ id, annotations }) => workspace.history.annotate(id, annotations),
    ...exportHandlers(workspace, whatIfs),
    ...assignmentHandlers(workspace, live),
    ...classroom.handlers,
    ...server.handlers,
    'calls.list': ({ id }) => listCalls(workspace, id),
    'calls.get': ({ id, index }) => callAt(workspace, id, index),
    'coach.ask': ({ id, question }) => advisers.askCoach(id, question),
    'coach.stop': ({ id }) => advisers.stop(id, COACH),
    'judge.ask': ({ id, judge }) => advisers.askJudge(id, judge),
    'judge.stop': ({ id, judge }) => advisers.stop(id, roleOfJudge(judge)),
    'judge.list': ({ id }) => judgementsIn(workspace.history.traces.calls(id)),
    'agents.list': () => listAgents(workspace),
    'agents.leaderboard': (filter) => leaderboard(workspace, filter),
    'evaluation.start': (order) => jobs.evaluate(order),
    'evaluation.get': () => jobs.evaluation.job,
    'evaluation.cancel': () => jobs.evaluation.cancel(),
    'training.start': (order) => jobs.train(order),
    'training.get': () => jobs.training.job,
    'training.cancel': () => jobs.training.cancel(),
    'policies.list': () => listPolicies(workspace),
    'policies.delete': ({ name }) => jobs.deletePolicy(name),
    'endpoints.get': () => endpoints.store.view(),
    'endpoints.save': (draft) => endpoints.store.save(draft),
    'endpoints.remove': () => endpoints.store.remove(),
    'endpoints.models': (trial) => endpoints.models(trial),
    'endpoints.test': (trial) => endpoints.test(trial),
    'endpoints.cancel': ({ place }) => endpoints.cancelTrial(place),
    'loadtest.start': (plan) => endpoints.startLoad(plan),
    'loadtest.get': () => endpoints.load.job,
    'loadtest.cancel': () => endpoints.load.cancel(),
    'settings.get': () => readSettings(workspace),
    'settings.set': (changes) => {
      saveSettings(workspace, changes);
      return readSettings(workspace);
    },
  };
}

export function isMethod(name: unknown): name is Method {
  return typeof name === 'string' && Object.hasOwn(REQUESTS, name);
}

/** The contract of src-shared/api.ts, for any door that carries it. */
export class Api implements Bridge {
  /** Apart from the contract: it is for a private window alone. */
  readonly gameMaster: GameMaster;
  readonly server: LocalServer;
  readonly #workspace: Workspace;
  readonly #live: LiveEpisodes;
  readonly #jobs: AgentJobs;
  readonly #endpoints: Endpoints;
  readonly #advisers: Advisers;
  readonly #classroom: Classroom;
  readonly #whatIfs: WhatIfJobs;
  readonly #handlers: Handlers;
  readonly #listeners = new Set<(push: Push) => void>();

  constructor(workspace: Workspace, keyring: Keyring | null = null) {
    this.#workspace = workspace;
    const tell = (push: Push): void => {
      for (const listener of this.#listeners) listener(push);
    };
    this.#live = new LiveEpisodes(workspace, tell);
    this.gameMaster = new GameMaster(workspace, this.#live);
    this.subscribe((push) => push.kind === 'events' && this.gameMaster.notice(push.id));
    this.#jobs = new AgentJobs(workspace, tell);
    this.#endpoints = new Endpoints(workspace, keyring, tell);
    this.#advisers = new Advisers(workspace, this.#live);
    workspace.inference.on('activity', (activity) => tell({ kind: 'activity', ...activity }));
    workspace.inference.on('called', (call) => tell({ kind: 'called', ...call }));
    this.#classroom = new Classroom(workspace, tell);
    this.server = new LocalServer(workspace);
    this.#whatIfs = new WhatIfJobs(workspace);
    this.#handlers = handlersFor(
      workspace,
      this.#live,
      this.#jobs,
      this.#endpoints,
      this.#advisers,
      this.gameMaster,
      this.#classroom,
      this.server,
      this.#whatIfs,
    );
  }

  /** Trusts nothing about the request, and never rejects. */
  async call<M extends Method>(method: M, request: unknown): Promise<Result<M>> {
    try {
      const parsed = REQUESTS[method].safeParse(request);
      if (!parsed.success) throw new UsageError(`Bad ${method} request: ${z.prettifyError(parsed.error)}`);
      const value = await this.#handlers[method](parsed.data as Request<M>);
      return { value: (value ?? null) as Responses[M] };
    } catch (error) {
      return { error: reported(error) };
    }
  }

  subscribe(listener: (push: Push) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Drills in progress can be resumed afterwards. Resolves when no worker thread is left. */
  async close(): Promise<void> {
    this.#live.leaveAll();
    await Promise.all([
      this.#jobs.cancelAll(),
      this.#endpoints.cancelAll(),
      this.#advisers.stopAll(),
      this.#classroom.close(),
      this.server.close(),
      this.#whatIfs.close(),
    ]);
    this.#workspace.close();
  }
}
