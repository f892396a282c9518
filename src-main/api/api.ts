import { z } from 'zod';
import {
  type Bridge,
  type Method,
  type Push,
  REQUESTS,
  type Request,
  type Responses,
  type Result,
} from '#shared/api.ts';
import { AgentJobs } from './batches/agent-jobs.ts';
import { assignmentHandlers } from './classroom/assignments.ts';
import { Classroom } from './classroom/class.ts';
import { GameMaster } from './classroom/game-master.ts';
import { commonHandlers } from './common-handlers.ts';
import { reported, UsageError } from './errors.ts';
import { exportHandlers } from './exports/downloads.ts';
import type { Handlers } from './handlers.ts';
import { LocalServer } from './local-server.ts';
import { Advisers } from './models/advisers.ts';
import { callHandlers } from './models/calls.ts';
import { Endpoints } from './models/endpoints.ts';
import type { Keyring } from './models/keyring.ts';
import { matchHandlers } from './playing/arena.ts';
import { forkHandlers } from './playing/forks.ts';
import { LiveEpisodes } from './playing/live-episodes.ts';
import { WhatIfJobs } from './playing/what-if-jobs.ts';
import type { Workspace } from './workspace.ts';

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
    this.#handlers = {
      ...commonHandlers(workspace, this.#live, this.#whatIfs),
      ...forkHandlers(workspace, this.#live),
      ...matchHandlers(workspace, this.#live),
      ...assignmentHandlers(workspace, this.#live),
      ...exportHandlers(workspace, this.#whatIfs),
      ...callHandlers(workspace),
      ...this.#jobs.handlers(),
      ...this.#endpoints.handlers(),
      ...this.#advisers.handlers(),
      ...this.#classroom.handlers(),
      ...this.gameMaster.handlers(),
      ...this.server.handlers(),
    };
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
