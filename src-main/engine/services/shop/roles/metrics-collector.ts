import type { Bytes } from '../../../text/bytes.ts';
import { DAY, SECOND } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import { filesOf } from '../../service.ts';
import { jsonResponse, singleGet } from '../../traffic/http.ts';
import { describe } from '../calls.ts';
import { logEvent } from '../log.ts';
import { defineRole, type Member, type Problem, unavailable } from '../role.ts';
import { discoverTargets, type ScrapeTarget, targetsOf } from '../scrape-targets.ts';
import { whole } from '../settings.ts';
import { type Fetched, fetchShared } from '../shared-settings.ts';
import type { Tick } from '../tick.ts';
import { volumeGauge, volumeProblem } from '../volumes.ts';

export const METRICS_MOUNT = '/data/metrics';
export const BLOCKS_DIRECTORY = `${METRICS_MOUNT}/blocks`;
const ROUNDS_PER_SECOND = 1 / 8;
/** The services that started with it get this long to open their ports. */
const FIRST_ROUND_MS = 4 * SECOND;
const SCRAPE = { ...singleGet('/metrics'), hops: 1 };
const SETTINGS = { retention_days: whole(1, 3650) };

interface State {
  shared: Fetched | null;
  configError: Bytes | null;
  /** Why each target's last scrape failed, or null if it worked, by label. */
  results: Map<Bytes, Bytes | null>;
  down: number;
  /** Where the next round takes up the list. */
  next: number;
}

type Collector = Member<typeof SETTINGS, State>;

function scrape({ world, host, config }: Collector, { send }: Tick, target: ScrapeTarget): Bytes | null {
  const { name, port, service } = target;
  const [reply] = send(world, host, { name, port, tls: false, timeoutMs: config.timeout_ms }, SCRAPE);
  if (!reply || ('response' in reply && reply.response.status === 200)) return null;
  return describe(service, target, reply).error;
}

/** Scrapes `count` targets in turn, and all that are new or were down. */
function scrapeRound(self: Collector, tick: Tick, count: number): void {
  const { state } = self;
  const targets = targetsOf(filesOf(self));
  const results: State['results'] = new Map();
  for (const [index, target] of targets.entries()) {
    const hasTurn = (index + targets.length - state.next) % targets.length < count;
    const isKnownUp = state.results.get(target.label) === null;
    results.set(target.label, isKnownUp && !hasTurn ? null : scrape(self, tick, target));
  }
  const errors = [...results.values()].filter((error) => error !== null);
  Object.assign(state, { results, down: errors.length, next: (state.next + count) % Math.max(1, targets.length) });
  const example = errors[state.next % errors.length];
  if (example) logEvent(self, 'warn', `${errors.length} of ${results.size} scrapes failed, such as ${example}`);
}

function prune(self: Collector): void {
  const { world, host, config } = self;
  const files = filesOf(self);
  const keptSince = world.now - config.retention_days * DAY;
  for (const [name, number] of [...(files.peek(BLOCKS_DIRECTORY)?.entries ?? [])]) {
    if ((host.disk.inodes.get(number)?.modifiedAt ?? keptSince) >= keptSince) continue;
    const failure = attempt(() => files.unlink(`${BLOCKS_DIRECTORY}/${name}`));
    if (!failure) logEvent(self, 'info', `deleted ${name}, which is over ${config.retention_days} days old`);
  }
}

/** A few targets down are their own trouble. Most of them down is the collector's. */
function blindness(self: Collector): Problem | undefined {
  const { down, results } = self.state;
  if (down * 2 > results.size) return unavailable(`${down} of ${results.size} targets cannot be scraped`);
  return results.size === 0 && targetsOf(filesOf(self)).length === 0
    ? unavailable('there are no targets to scrape')
    : undefined;
}

const noRoom = ({ host }: Collector): Problem | undefined => volumeProblem(host, METRICS_MOUNT, 'samples');

function collect(self: Collector, tick: Tick): void {
  const flow = tick.errand(1);
  const shared = fetchShared(self.state, flow);
  self.state.configError = flow.failed[0]?.message ?? null;
  scrapeRound(self, tick, shared?.scrapes_per_round ?? 1);
  prune(self);
  for (const error of [self.state.configError, noRoom(self)?.message]) if (error) logEvent(self, 'error', error);
}

/** Scrapes the other services, and keeps their figures in a block for each day. */
export const metricsCollector = defineRole({
  name: 'metrics_collector',
  calls: ['config'],
  settings: SETTINGS,
  start: (): State => ({ shared: null, configError: null, results: new Map(), down: 0, next: 0 }),
  routes: {
    'GET /query': {
      cpuMs: 8,
      handle({ state }, flow) {
        fetchShared(state, flow);
        return { up: Object.fromEntries([...state.results].map(([label, error]) => [label, Number(error === null)])) };
      },
    },
  },
  controls: {
    '/metrics/scrape'(self) {
      discoverTargets(self);
      return jsonResponse(202, { discovered: targetsOf(filesOf(self)).length });
    },
  },
  tick(self, tick) {
    const { world, process, state, runtime } = self;
    const isDue = state.results.size === 0 || tick.due(ROUNDS_PER_SECOND) > 0;
    if (isDue && world.now - process.startedAt > FIRST_ROUND_MS) collect(self, tick);
    // It has few requests of its own to fail, so this is what shows it as degraded.
    if (state.configError) runtime.failures.set(state.configError, 1);
  },
  problem: (self) => noRoom(self) ?? blindness(self),
  gauges: ({ host, state }) => [
    { name: 'Targets down', value: state.down, unit: 'targets', limit: state.results.size || null },
    volumeGauge(host, METRICS_MOUNT),
  ],
});
