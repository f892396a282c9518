import { type Bytes, linesOf, lowerCase, wordsOf } from '../text/bytes.ts';
import { MIB } from '../text/sizes.ts';
import { SECOND } from '../text/time.ts';
import { filter } from '../world/network/firewall.ts';
import { resolveName } from '../world/network/names.ts';
import type { Host, World } from '../world/world.ts';
import { type Instance, instancesOf, report, requireSettings, type ServiceKind, StartFailure } from './service.ts';

export const CHRONY_CONFIG = '/etc/chrony/chrony.conf';
export const POLL_MS = 64 * SECOND;
const BURST_MS = 4 * SECOND;
/** Without a step, a clock gains or loses at most one second in twelve. */
const FASTEST_SLEW = 1 / 12;
const NTP_PORT = 123;
const WITHOUT_EFFECT = wordsOf(`allow cmdport confdir driftfile keyfile leapsectz log logchange logdir maxupdateskew
  ntsdumpdir rtcsync sourcedir`);

interface Config {
  servers: Bytes[];
  bursts: boolean;
  /** An error above the threshold is stepped in so many first updates, or with -1 in all. */
  step: { thresholdMs: number; updates: number };
}

export interface Source {
  name: Bytes;
  address: string | null;
  /** One bit for each of the last eight polls. */
  reach: number;
  heardAt: number | null;
}

interface State {
  sources: Source[];
  pollsAt: number;
  updates: number;
  /** The error that it last measured, less what it has corrected since. */
  knownErrorMs: number;
}

export type Chrony = Instance<Config, State>;

export const chronyOn = (world: World, host: Host): Chrony | undefined => instancesOf(chrony, world, host)[0];

export const selectedSource = ({ daemon }: Chrony): Source | undefined =>
  daemon.state.sources.find(({ reach }) => reach > 0);

export const isSynchronised = (self: Chrony | undefined): boolean =>
  self !== undefined && selectedSource(self) !== undefined && Math.abs(self.host.clockErrorMs) < SECOND;

function correct({ host, daemon: { state } }: Chrony, mostMs: number): number {
  const ms = Math.max(-mostMs, Math.min(mostMs, state.knownErrorMs));
  host.clockErrorMs -= ms;
  state.knownErrorMs -= ms;
  return ms;
}

const inSeconds = (ms: number): string => (ms / SECOND).toFixed(6);

/** Corrects at once all the error that it knows of, which is none if it hears no source. */
export function step(self: Chrony): void {
  report(self, `System clock was stepped by ${inSeconds(-correct(self, Infinity))} seconds`, { priority: 'warning' });
}

/** The fleet's name server is its time server too. */
function ask({ world, host }: Chrony, source: Source): void {
  const resolved = source.address ? { address: source.address } : resolveName(world, host, source.name);
  if (typeof resolved === 'string') return;
  const destination = resolved.address;
  const packet = { protocol: 'udp', source: host.address, destination, port: NTP_PORT, interface: 'eth0' } as const;
  const isHeard = filter(host.firewall.OUTPUT, packet, 1) === 'ACCEPT' && destination === world.fleet.dns.server;
  source.address = destination;
  source.reach = ((source.reach << 1) | Number(isHeard)) & 0xff;
  if (isHeard) source.heardAt = world.now;
}

export function poll(self: Chrony): void {
  const { world, host, daemon } = self;
  const { config, state } = daemon;
  const before = selectedSource(self);
  for (const source of state.sources) ask(self, source);
  state.pollsAt = world.now + POLL_MS;
  const selected = selectedSource(self);
  if (selected !== before)
    report(
      self,
      selected ? `Selected source ${selected.address} (${selected.name})` : "Can't synchronise: no selectable sources",
    );
  if (selected?.heardAt !== world.now) return;
  const isNews = Math.abs(host.clockErrorMs - state.knownErrorMs) > SECOND;
  if (isNews) report(self, `System clock wrong by ${inSeconds(-host.clockErrorMs)} seconds`, { priority: 'warning' });
  state.knownErrorMs = host.clockErrorMs;
  const mayStep = ++state.updates <= config.step.updates || config.step.updates < 0;
  if (mayStep && Math.abs(state.knownErrorMs) > config.step.thresholdMs) step(self);
}

function parseConfig(text: Bytes): Config {
  const config: Config = { servers: [], bursts: false, step: { thresholdMs: 0, updates: 0 } };
  for (const [index, line] of linesOf(text).entries()) {
    const [word = '#', first, ...rest] = wordsOf(line);
    const directive = lowerCase(word);
    const place = `at line ${index + 1} in file ${CHRONY_CONFIG}`;
    if (/^[#!;%]/.test(directive) || WITHOUT_EFFECT.includes(directive)) continue;
    if (directive === 'makestep') {
      config.step = { thresholdMs: Number(first) * SECOND, updates: Number(rest[0]) };
      if (Object.values(config.step).some(Number.isNaN))
        throw new StartFailure(`Fatal error : Could not parse makestep directive ${place}`);
    } else if (directive === 'server' || directive === 'pool') {
      if (first === undefined) throw new StartFailure(`Fatal error : Could not parse ${directive} directive ${place}`);
      config.servers.push(first);
      config.bursts ||= rest.includes('iburst');
    } else throw new StartFailure(`Fatal error : Invalid directive ${place}, or one that is not simulated`);
  }
  return config;
}

export const chrony: ServiceKind<Config, State> = {
  program: 'chronyd',
  load(placed) {
    const text = requireSettings(placed, CHRONY_CONFIG, `Fatal error : Could not open ${CHRONY_CONFIG} `);
    return parseConfig(text);
  },
  start(placed, { servers, bursts }) {
    placed.process.memoryBytes = 3 * MIB;
    report(placed, 'chronyd version 4.3 starting (+CMDMON +NTP +REFCLOCK +RTC +PRIVDROP +SCFILTER +ASYNCDNS +NTS)');
    return {
      sources: servers.map((name) => ({ name, address: null, reach: 0, heardAt: null })),
      pollsAt: placed.world.now + (bursts ? BURST_MS : 2 * POLL_MS),
      updates: 0,
      knownErrorMs: 0,
    };
  },
  shutDown: (self) => report(self, 'chronyd exiting'),
  tick(self, seconds) {
    const { state } = self.daemon;
    if (state.knownErrorMs !== 0) correct(self, Math.round(seconds * SECOND * FASTEST_SLEW));
    if (self.world.now >= state.pollsAt) poll(self);
  },
};
