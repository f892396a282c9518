import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { type Chrony, chronyOn, POLL_MS, poll, type Source, selectedSource, step } from '../../services/chrony.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { SECOND, strftime } from '../../text/time.ts';
import { chance, hex32 } from '../../world/chance.ts';
import { asNumber } from '../../world/network/addresses.ts';

const VERBS = ['tracking', 'sources', 'activity', 'makestep', 'burst'];
const SERVER_STRATUM = 2;
const JITTER_MS = 0.04;

type Label = (source: Source) => Bytes;

/** No measurement is exact. */
const measuredMs = ({ world, host, daemon: { state } }: Chrony): number =>
  state.knownErrorMs + JITTER_MS * (chance(world.seed, host.name, state.pollsAt) - 0.5);

function tracking(self: Chrony, label: Label): Bytes[] {
  const source = selectedSource(self);
  const seconds = source ? measuredMs(self) / SECOND : 0;
  const facts = {
    'Reference ID': source
      ? `${hex32(asNumber(source.address ?? '')).toUpperCase()} (${label(source)})`
      : '00000000 ()',
    Stratum: source ? SERVER_STRATUM + 1 : 0,
    'Ref time (UTC)': strftime('%a %b %d %T %Y', source?.heardAt ?? 0),
    'System time': `${Math.abs(seconds).toFixed(9)} seconds ${seconds < 0 ? 'slow' : 'fast'} of NTP time`,
    'Last offset': `${seconds < 0 ? '' : '+'}${seconds.toFixed(9)} seconds`,
    'Root delay': `${source ? '0.011504000' : '1.000000000'} seconds`,
    'Root dispersion': `${source ? '0.000912000' : '1.000000000'} seconds`,
    'Update interval': `${(source ? POLL_MS / SECOND : 0).toFixed(1)} seconds`,
    'Leap status': source ? 'Normal' : 'Not synchronised',
  };
  return Object.entries(facts).map(([name, fact]) => `${name.padEnd(16)}: ${fact}`);
}

function offsetText(ms: number): Bytes {
  const size = Math.abs(ms);
  const small = size < 10 ? `${Math.round(size * 1000)}us` : `${Math.round(size)}ms`;
  const large = size < 10 * SECOND ? small : `${(size / SECOND).toFixed(1)}s`;
  return `${ms < 0 ? '-' : '+'}${size === 0 ? '0ns' : large}`.padStart(7);
}

function sources(self: Chrony, label: Label): Bytes[] {
  const rows = self.daemon.state.sources
    .filter(({ address }) => address !== null)
    .map((source) => {
      const { reach, heardAt } = source;
      const usable = source === selectedSource(self) ? '*' : '+';
      const age = heardAt === null ? '-' : String(Math.floor((self.world.now - heardAt) / SECOND));
      const offset = offsetText(reach > 0 ? measuredMs(self) : 0);
      const name = `^${reach > 0 ? usable : '?'} ${label(source).slice(0, 27).padEnd(27)}`;
      const polls = `${heardAt === null ? 0 : SERVER_STRATUM}   6   ${reach.toString(8).padStart(3)}  ${age.padStart(4)}`;
      return `${name}   ${polls}  ${offset}[${offset}] +/- ${reach > 0 ? '6664us' : '   0ns'}`;
    });
  return ['MS Name/IP address         Stratum Poll Reach LastRx Last sample', '='.repeat(79), ...rows];
}

function activity({ daemon: { state } }: Chrony): Bytes[] {
  const unknown = state.sources.filter(({ address }) => address === null).length;
  return [
    '200 OK',
    `${state.sources.length - unknown} sources online`,
    '0 sources offline',
    '0 sources doing burst (return to online)',
    '0 sources doing burst (return to offline)',
    `${unknown} sources with unknown address`,
  ];
}

export const chronyc = defineCommand({
  name: 'chronyc',
  summary: 'ask chronyd about the clock, or have it stepped',
  usage: `[-n] ${VERBS.join(' | ')}`,
  image: 'chrony',
  options: {
    numeric: { flags: '-n', help: 'addresses instead of names' },
    authenticate: { flags: '-a', help: 'changes nothing, as with the real one' },
    verbose: { flags: '-v', help: 'after sources: the same table as always, with no legend' },
  },
  notSimulated: '-4 -6 -c -d -e -f -h -m -N -p',
  complete: () => VERBS,
  *run(proc, { options, operands: [verb, more] }): Run {
    if (verb === undefined) throw new NotSimulated('the interactive mode');
    if (!VERBS.includes(verb)) throw new NotSimulated(`the command ${verb}`);
    if (more !== undefined && verb !== 'burst') throw new NotSimulated(`${verb} with arguments`);
    proc.consulted('clock');
    const self = chronyOn(proc.world, proc.host);
    const isOrder = verb === 'makestep' || verb === 'burst';
    if (!self || self.process.stopped || (isOrder && !proc.isRoot)) {
      proc.print(self && !self.process.stopped ? '501 Not authorised\n' : '506 Cannot talk to daemon\n');
      return 1;
    }
    if (isOrder) {
      (verb === 'burst' ? poll : step)(self);
      proc.changed('setting', 'corrected', 'the clock');
      proc.print('200 OK\n');
      return 0;
    }
    const label: Label = ({ name, address }) => (options.numeric && address) || name;
    proc.print(joinLines(({ tracking, sources }[verb] ?? activity)(self, label)));
    return 0;
  },
});
