import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import { filesOf } from '../../service.ts';
import { jsonIn, jsonResponse } from '../../traffic/http.ts';
import { logEvent, logEvery } from '../log.ts';
import { defineRole, type Member, type Problem, unavailable } from '../role.ts';
import { COMMIT_FILE, type Commit, INDEX_FILE, openIndex, writeCommit, writeIndex } from '../search-index.ts';
import { whole } from '../settings.ts';
import { type Fetched, fetchShared } from '../shared-settings.ts';
import type { Tick } from '../tick.ts';

const POLLS_PER_SECOND = 1 / 8;
const REBUILD_SECONDS = 10;
const SETTINGS = { max_lag: whole(1, 1_000_000_000) };

interface State {
  shared: Fetched | null;
  /** The index as it was last opened, or why it could not be. */
  index: Commit | Bytes;
  /** The stretch of changes that storage's feed held when last asked. */
  feed: { oldest: number; head: number } | null;
  rebuildSecondsLeft: number | null;
}

type Search = Member<typeof SETTINGS, State>;

const lagOf = ({ index, feed }: State): number =>
  typeof index === 'string' || !feed ? 0 : Math.max(0, feed.head - index.checkpoint);

function queryProblem({ state, config }: Search): Problem | undefined {
  if (typeof state.index === 'string') return unavailable(`cannot open the index: ${state.index}`);
  return lagOf(state) > config.max_lag
    ? unavailable(`results are too stale: the index is over ${config.max_lag} changes behind`)
    : undefined;
}

function indexerProblem({ index, feed }: State): Problem | undefined {
  if (typeof index === 'string' || !feed || index.checkpoint >= feed.oldest) return undefined;
  return unavailable(`the indexer cannot resume: checkpoint ${index.checkpoint} is no longer in the change feed`);
}

function followFeed(self: Search, tick: Tick, commit: Commit): void {
  const { state } = self;
  const response = tick.errand(1).call('storage', 'GET /changes');
  if (!response) return;
  const { oldest, head } = jsonIn(response);
  state.feed = { oldest: Number(oldest), head: Number(head) };
  const problem = indexerProblem(state);
  if (problem) {
    logEvent(self, 'error', `${problem.message}, which begins at ${oldest}`);
    return;
  }
  const next = { ...commit, checkpoint: state.feed.head };
  const failure = attempt(() => writeCommit(filesOf(self), next));
  if (failure) logEvent(self, 'error', `cannot write ${COMMIT_FILE}: ${failure.message}`);
  else state.index = next;
}

function beginRebuild(self: Search): void {
  if (self.state.rebuildSecondsLeft === null) logEvent(self, 'info', 'building a new index from storage');
  self.state.rebuildSecondsLeft ??= REBUILD_SECONDS;
}

function rebuild(self: Search, tick: Tick, secondsLeft: number): void {
  const flow = tick.errand(1);
  const response = flow.call('storage', 'GET /export');
  if (!response) {
    logEvery(self, 10 * SECOND, 'warn', `the new index is held up: ${flow.failed[0]?.message}`);
    return;
  }
  self.state.rebuildSecondsLeft = secondsLeft > tick.seconds ? secondsLeft - tick.seconds : null;
  if (self.state.rebuildSecondsLeft !== null) return;
  const failure = attempt(() => writeIndex(filesOf(self), Number(jsonIn(response).head)));
  if (failure) logEvent(self, 'error', `cannot write the new index: ${failure.message}`);
  else logEvent(self, 'info', 'the new index is in service');
}

/** Answers customers' searches from an index, which it keeps up to date from storage's change feed. */
export const search = defineRole({
  name: 'search',
  calls: ['config', 'storage'],
  settings: SETTINGS,
  start: (): State => ({ shared: null, index: 'still starting', feed: null, rebuildSecondsLeft: null }),
  routes: {
    'GET /search': {
      cpuMs: 20,
      handle(self, flow) {
        flow.fail(queryProblem(self));
        const shared = fetchShared(self.state, flow);
        flow.call('storage', 'GET /objects');
        return { hits: shared?.search_page_size, currency: shared?.currency };
      },
    },
  },
  controls: {
    '/search/reindex'(self) {
      beginRebuild(self);
      return jsonResponse(202, { rebuilding: INDEX_FILE, seconds: self.state.rebuildSecondsLeft });
    },
  },
  tick(self, tick) {
    const { state } = self;
    const files = filesOf(self);
    if (state.rebuildSecondsLeft !== null) rebuild(self, tick, state.rebuildSecondsLeft);
    state.index = openIndex(files);
    if (typeof state.index !== 'string') {
      if (!state.feed || tick.due(POLLS_PER_SECOND) > 0) followFeed(self, tick, state.index);
    } else if (files.peek(INDEX_FILE) && files.peek(COMMIT_FILE)) {
      logEvery(self, 10 * SECOND, 'error', `cannot open the index: ${state.index}`);
    } else beginRebuild(self);
  },
  problem: (self) => queryProblem(self) ?? indexerProblem(self.state),
  gauges: ({ state, config }) => [{ name: 'Index lag', value: lagOf(state), unit: 'changes', limit: config.max_lag }],
});
