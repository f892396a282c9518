import type { Push } from '#shared/api.ts';
import type { EndpointPlace, EndpointTrial } from '#shared/endpoints.ts';
import type { EndpointReport, ListedModel } from '#shared/inference.ts';
import { type LoadJob, type LoadPlan, type LoadResult, USUAL_LOAD_DRILL } from '#shared/loadtest.ts';
import { shownAddress } from '../../inference/address.ts';
import { listModels, testEndpoint } from '../../inference/probe.ts';
import { modelFor } from '../../inference/settings.ts';
import { Background } from '../batches/background.ts';
import type { Handlers, MethodsOf } from '../handlers.ts';
import type { Workspace } from '../workspace.ts';
import { EndpointStore } from './endpoint-store.ts';
import type { Keyring } from './keyring.ts';
import { loadTest } from './loadtest.ts';

const PROGRESS_EVERY_MS = 250;

/** What the window does with endpoints: it saves them, tries them, and puts load on the one that is set. */
export class Endpoints {
  readonly #store: EndpointStore;
  readonly #load: Background<LoadJob['order'], LoadJob['progress'], LoadResult>;
  readonly #workspace: Workspace;
  readonly #trials = new Map<EndpointPlace, AbortController>();

  constructor(workspace: Workspace, keyring: Keyring | null, push: (push: Push) => void) {
    this.#workspace = workspace;
    this.#store = new EndpointStore(workspace, keyring);
    this.#load = new Background('A load test', (job) => push({ kind: 'loadtest', job }));
  }

  handlers(): Handlers<MethodsOf<'endpoints' | 'loadtest'>> {
    return {
      'endpoints.get': () => this.#store.view(),
      'endpoints.save': (draft) => this.#store.save(draft),
      'endpoints.remove': () => this.#store.remove(),
      'endpoints.models': (trial) => this.#models(trial),
      'endpoints.test': (trial) => this.#test(trial),
      'endpoints.cancel': ({ place }) => this.#cancelTrial(place),
      'loadtest.start': (plan) => this.#startLoad(plan),
      'loadtest.get': () => this.#load.job,
      'loadtest.cancel': () => this.#load.cancel(),
    };
  }

  #models({ place, draft, connection }: EndpointTrial): Promise<ListedModel[]> {
    return listModels(
      this.#store.resolve(place, draft, connection),
      this.#workspace.inference,
      this.#beginTrial(place),
    );
  }

  #test({ place, draft, connection }: EndpointTrial): Promise<EndpointReport> {
    const endpoint = this.#store.resolve(place, draft, connection);
    return testEndpoint(endpoint, draft.model, this.#workspace.inference, this.#beginTrial(place));
  }

  #cancelTrial(place: EndpointPlace): void {
    this.#trials.get(place)?.abort();
  }

  #startLoad(plan: LoadPlan): void {
    const { inference } = this.#workspace;
    const settings = inference.settings();
    const baseUrl = settings.endpoint.address;
    const model = modelFor(settings, 'solo');
    const slots = plan.slots.map(({ role, count }) => `${count}x${role}`).join(',');
    const order = { slots, baseUrl, model, duration: plan.duration, configLabel: '', drill: USUAL_LOAD_DRILL };
    const tally: LoadJob['progress'] = { seconds: 0, ok: 0, failed: 0, lastError: null };
    this.#load.start({ ...plan, endpoint: shownAddress(baseUrl), model }, { ...tally }, async (report, signal) => {
      const began = inference.clock.now();
      const tell = (): void => report({ ...tally, seconds: (inference.clock.now() - began) / 1000 });
      // A fast server ends turns more often than a window can draw, and a slow one more rarely than it should.
      const ticker = setInterval(tell, PROGRESS_EVERY_MS);
      try {
        const { raw_turns: _, ...summary } = await loadTest(this.#workspace, order, {
          signal,
          onTurn({ error }) {
            tally[error === null ? 'ok' : 'failed']++;
            tally.lastError = error ?? tally.lastError;
          },
        });
        return { summary, cutShort: signal.aborted };
      } finally {
        clearInterval(ticker);
        tell();
      }
    });
  }

  /** Resolves when the load test has stopped. */
  cancelAll(): Promise<void> {
    for (const trial of this.#trials.values()) trial.abort();
    return this.#load.cancel();
  }

  /** It takes the place of the one before. */
  #beginTrial(place: EndpointPlace): AbortSignal {
    this.#cancelTrial(place);
    const trial = new AbortController();
    this.#trials.set(place, trial);
    return trial.signal;
  }
}
