import type { Bytes } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { attempt } from '../../world/errno.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import { listen } from '../../world/network/sockets.ts';
import { endProcess } from '../../world/processes.ts';
import { openLog } from '../logs.ts';
import {
  flagValue,
  type Instance,
  instancesOf,
  type Placed,
  report,
  requireSettings,
  type ServiceKind,
  StartFailure,
} from '../service.ts';
import { emptyQueue, workOff } from '../work-queue.ts';
import { accessLog, errorLog, logEvent } from './log.ts';
import { ownProblem, requestsTotal } from './reports.ts';
import type { Config, Member, Role, Runtime } from './role.ts';
import { serve } from './serve.ts';
import { ADDRESS, type Address, COMMON, parseSettings, type Schema, settingsPath } from './settings.ts';
import { tickOf } from './tick.ts';

const BOOT_MS = 1500;
const BASE_BYTES = 96 * MIB;
const BYTES_PER_WORKER = MIB / 8;
/** A service calls itself degraded when this share of its requests fail. */
const DEGRADED_SHARE = 0.05;

type Running = Instance<Config, { runtime: Runtime; own: unknown }>;

const memberOf = (role: Role, { world, host, process, daemon }: Running): Member => ({
  world,
  host,
  process,
  name: role.name,
  config: daemon.config,
  state: daemon.state.own,
  runtime: daemon.state.runtime,
});

/** Throws `StartFailure`. */
export function configOf(role: Role, path: Bytes, text: Bytes): Config {
  const addresses = Object.fromEntries(role.calls.map((service) => [`${service}_address`, ADDRESS]));
  const values: Record<string, unknown> = parseSettings(path, text, { ...COMMON, ...addresses, ...role.settings });
  const upstreams = new Map(role.calls.map((service) => [service, values[`${service}_address`] as Address]));
  return { ...values, upstreams } as unknown as Config;
}

function load(role: Role, placed: Placed, argv: readonly Bytes[]): Config {
  const path = flagValue(argv, '--config') ?? settingsPath(role.name);
  const text = requireSettings(placed, path);
  return configOf(role, path, text);
}

function openLogs(placed: Placed, name: string): Bytes | undefined {
  for (const path of [accessLog(name), errorLog(name)]) {
    const failure = attempt(() => openLog(placed, path, 0o644));
    if (failure) return `cannot open ${path}: ${failure.message}`;
  }
  return undefined;
}

function openPort(self: Member): void {
  const { host, process, config, runtime } = self;
  const failure = attempt(() =>
    listen(host, process, { address: ANY_ADDRESS, port: config.port }, config.queue_length),
  );
  runtime.listensAt = null;
  if (failure) {
    report(self, `cannot listen on port ${config.port}: ${failure.message}`, { priority: 'err' });
    endProcess(host, process, { status: 1 });
  } else logEvent(self, 'info', `listening on port ${config.port} with ${config.workers} workers`);
}

function reload(role: Role, running: Running): void {
  const self = memberOf(role, running);
  openLogs(self, role.name);
  role.reload?.(self);
  try {
    const config = load(role, self, running.daemon.argv);
    running.daemon.config = Object.freeze({ ...config, port: self.config.port });
    logEvent(
      self,
      'info',
      `settings reloaded${config.port === self.config.port ? '' : '; a new port needs a restart'}`,
    );
  } catch (error) {
    if (!(error instanceof StartFailure)) throw error;
    logEvent(self, 'error', `reload refused, keeping the old settings: ${error.message}`);
  }
}

function closeTick({ config, runtime, process, host }: Member, seconds: number): void {
  const { queue, failures } = runtime;
  let failed = 0;
  let commonest: [Bytes, number] | undefined;
  for (const entry of failures) {
    failed += entry[1];
    if (entry[1] > (commonest?.[1] ?? 0)) commonest = entry;
  }
  runtime.lastError = commonest && failed > DEGRADED_SHARE * queue.arrivals ? commonest[0] : null;
  failures.clear();
  workOff(queue, config.workers, config.queue_length, seconds);
  process.memoryBytes = BASE_BYTES + config.workers * BYTES_PER_WORKER + runtime.heldBytes;
  process.cpu = Math.min(host.cores / 4, config.workers) * queue.utilisation + 0.01;
}

/** The framework that the shop's services share: settings, logs, a pool of workers, and pages about itself. */
export function microservice(role: Role): ServiceKind<Config, Running['daemon']['state']> {
  return {
    program: `shop-${role.name}`,
    load: (placed, argv) => load(role, placed, argv),
    start(placed) {
      const failure = openLogs(placed, role.name);
      if (failure) throw new StartFailure(failure);
      placed.process.memoryBytes = BASE_BYTES;
      const listensAt = placed.world.now + BOOT_MS;
      const runtime = {
        listensAt,
        queue: emptyQueue(),
        responses: new Map(),
        lastError: null,
        failures: new Map(),
        heldBytes: 0,
      };
      return { runtime, own: role.start() };
    },
    isReady: ({ daemon }) => daemon.state.runtime.listensAt === null,
    onSignal(running, signal) {
      if (signal === 'HUP') reload(role, running);
      return signal === 'HUP';
    },
    shutDown(running) {
      const self = memberOf(role, running);
      role.shutDown?.(self);
      logEvent(self, 'info', 'shutting down on SIGTERM');
    },
    tick(running, seconds, send) {
      const self = memberOf(role, running);
      const { listensAt } = self.runtime;
      if (listensAt !== null && listensAt <= self.world.now) openPort(self);
      if (self.runtime.listensAt === null && self.host.processes.has(self.process.pid))
        role.tick?.(self, tickOf(self, seconds, send));
      closeTick(self, seconds);
    },
    serve: (running, { request, tls }, send) =>
      tls ? [{ count: request.count, ms: 0, failure: 'not-tls' }] : serve(role, memberOf(role, running), request, send),
    saturation: ({ daemon }) => daemon.state.runtime.queue.utilisation,
    problem: (running) => ownProblem(role, memberOf(role, running))?.message,
    isFailing: (running) => memberOf(role, running).runtime.lastError !== null,
    answered: (running) => requestsTotal(memberOf(role, running)),
    gauges: (running) => role.gauges?.(memberOf(role, running)) ?? [],
  };
}

/** The running services of one role on a host. */
export function membersOf<Own extends Schema, State>(
  role: Role<Own, State>,
  { world, host }: Pick<Placed, 'world' | 'host'>,
): Member<Own, State>[] {
  const general = role as unknown as Role;
  return instancesOf(microservice(general), world, host).map(
    (running) => memberOf(general, running) as Member<Own, State>,
  );
}
