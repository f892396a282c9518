import { NotSimulated } from '../../../errors.ts';
import { type Arguments, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { type Bytes, lowerCase, upperCase } from '../../../text/bytes.ts';
import { isAddress, networkBase } from '../../../world/network/addresses.ts';
import type { Rule, Verdict } from '../../../world/network/firewall.ts';
import { resolveName } from '../../../world/network/names.ts';
import { portNamed } from '../labels.ts';

export const RULE_OPTIONS = {
  source: { flags: '-s --source --src', value: 'ADDRESS[/BITS]', help: 'where packets come from' },
  destination: { flags: '-d --destination --dst', value: 'ADDRESS[/BITS]', help: 'where they go' },
  protocol: { flags: '-p --protocol', value: 'NAME', help: 'tcp, udp, icmp or all' },
  inbound: { flags: '-i --in-interface', value: 'NAME', help: 'the interface they arrive on' },
  outbound: { flags: '-o --out-interface', value: 'NAME', help: 'the interface they leave by' },
  modules: {
    flags: '-m --match',
    value: 'NAME',
    repeats: true,
    help: 'tcp, udp, multiport, iprange, state, conntrack, comment',
  },
  port: { flags: '--dport --destination-port', value: 'PORT[:PORT]', help: 'the port they go to' },
  ports: { flags: '--dports --destination-ports', value: 'LIST', help: 'several ports, with -m multiport' },
  sourceRange: { flags: '--src-range', value: 'FIRST-LAST', help: 'a run of sources, with -m iprange' },
  destinationRange: { flags: '--dst-range', value: 'FIRST-LAST', help: 'a run of destinations, with -m iprange' },
  state: { flags: '--state', value: 'LIST', help: 'connection states, with -m state' },
  ctstate: { flags: '--ctstate', value: 'LIST', help: 'connection states, with -m conntrack' },
  comment: { flags: '--comment', value: 'TEXT', help: 'a note, with -m comment' },
  target: { flags: '-j --jump', value: 'TARGET', help: 'ACCEPT, DROP or REJECT' },
  rejectWith: { flags: '--reject-with', value: 'TYPE', help: 'icmp-port-unreachable or tcp-reset' },
} as const;

type RuleOptions = Arguments<typeof RULE_OPTIONS>['options'];

export const USUAL_REJECTION = 'icmp-port-unreachable';
export const PROTOCOL_NUMBERS = { all: '0', icmp: '1', tcp: '6', udp: '17' } as const;

const MODULES = ['tcp', 'udp', 'icmp', 'multiport', 'iprange', 'state', 'conntrack', 'comment'];
const STATES = ['INVALID', 'NEW', 'RELATED', 'ESTABLISHED', 'UNTRACKED'];
const VERDICTS: readonly Verdict[] = ['ACCEPT', 'DROP', 'REJECT'];
const COMMENT_BYTES = 255;

function prefixLength(mask: Bytes): number {
  const lengths = Array.from({ length: 33 }, (_, bits) => bits);
  const bits = lengths.find((each) => mask === String(each) || mask === networkBase('255.255.255.255', each));
  if (bits === undefined) throw new UsageError(`invalid mask \`${mask}' specified`);
  return bits;
}

/** A list of addresses stands for one rule each. Anywhere is undefined. */
function networksOf(proc: Proc, list: Bytes | undefined): (string | undefined)[] {
  return (list ?? '0.0.0.0/0').split(',').map((text) => {
    const [name = '', mask = '32'] = text.split('/');
    const bits = prefixLength(mask);
    if (bits === 0) return undefined;
    const resolved = isAddress(name) ? { address: name } : resolveName(proc.world, proc.host, name);
    if (typeof resolved === 'string') throw new UsageError(`host/network \`${name}' not found`);
    return networkBase(resolved.address, bits) + (bits === 32 ? '' : `/${bits}`);
  });
}

function protocolOf(text: Bytes): Rule['protocol'] {
  const name = Object.entries(PROTOCOL_NUMBERS).find((names) => names.some((each) => each === lowerCase(text)))?.[0];
  if (!name) throw new UsageError(`unknown protocol "${text}" specified`);
  return name === 'all' ? undefined : (name as Rule['protocol']);
}

function portRange(text: Bytes): [number, number] {
  const [first, last = first] = text.split(':').map((part, index) => {
    const port = portNamed(part || (index === 0 ? '0' : '65535'));
    if (port === undefined) throw new UsageError(`invalid port/service \`${part}' specified`);
    return port;
  });
  if (first === undefined || last === undefined || first > last) throw new UsageError('invalid portrange (min > max)');
  return [first, last];
}

function addressRange(text: Bytes | undefined): [string, string] | undefined {
  if (text === undefined) return undefined;
  const [first = '', last = first, ...rest] = text.split('-');
  if (!isAddress(first) || !isAddress(last) || rest.length > 0) throw new UsageError(`iprange: Bad value "${text}"`);
  return [networkBase(first, 32), networkBase(last, 32)];
}

function statesOf(list: Bytes | undefined, verdict: Verdict): string[] | undefined {
  if (list === undefined) return undefined;
  const given = upperCase(list).split(',');
  const unknown = given.find((state) => !STATES.includes(state));
  if (unknown !== undefined) throw new UsageError(`Bad ctstate "${unknown}"`);
  if (verdict !== 'ACCEPT' && given.includes('ESTABLISHED') && !given.includes('NEW'))
    throw new NotSimulated('blocking only established connections');
  return STATES.filter((state) => given.includes(state));
}

/** An option exists only once the module or target that brings it has been named. */
function checkModules(options: RuleOptions, protocol: Rule['protocol']): void {
  const foreign = options.modules.find((name) => !MODULES.includes(name));
  if (foreign !== undefined) throw new NotSimulated(`the match "${foreign}"`);
  const hasPorts = protocol === 'tcp' || protocol === 'udp';
  const needs: [flag: string, value: Bytes | undefined, isMet: boolean][] = [
    ['--dport', options.port, hasPorts],
    ['--dports', options.ports, options.modules.includes('multiport')],
    ['--src-range', options.sourceRange, options.modules.includes('iprange')],
    ['--dst-range', options.destinationRange, options.modules.includes('iprange')],
    ['--state', options.state, options.modules.includes('state')],
    ['--ctstate', options.ctstate, options.modules.includes('conntrack')],
    ['--comment', options.comment, options.modules.includes('comment')],
    ['--reject-with', options.rejectWith, options.target === 'REJECT'],
  ];
  const [unmet] = needs.find(([, value, isMet]) => value !== undefined && !isMet) ?? [];
  if (unmet) throw new UsageError(`unknown option "${unmet}"`);
  if (options.ports !== undefined && !hasPorts)
    throw new UsageError("multiport needs `-p tcp', `-p udp', `-p udplite', `-p sctp' or `-p dccp'");
}

function interfaceOf({ inbound, outbound }: RuleOptions, chain: string): Bytes | undefined {
  if (chain === 'OUTPUT' && inbound !== undefined) throw new UsageError("Can't use -i with OUTPUT");
  if (chain === 'INPUT' && outbound !== undefined) throw new UsageError("Can't use -o with INPUT");
  if (chain === 'FORWARD' && outbound !== undefined) throw new NotSimulated('-o in FORWARD');
  const name = inbound ?? outbound;
  if (name?.endsWith('+')) throw new NotSimulated('a wildcard interface');
  return name;
}

export function rulesOf(proc: Proc, options: RuleOptions, chain: string): Rule[] {
  const protocol = protocolOf(options.protocol ?? 'all');
  checkModules(options, protocol);
  const verdict = VERDICTS.find((each) => each === options.target);
  if (!verdict) throw new NotSimulated(options.target ? `the target ${options.target}` : 'a rule without a target');
  if (![USUAL_REJECTION, 'tcp-reset', undefined].includes(options.rejectWith))
    throw new NotSimulated(`--reject-with ${options.rejectWith}`);
  const shared = {
    protocol,
    interface: interfaceOf(options, chain),
    ports: options.port === undefined ? options.ports?.split(',').map(portRange) : [portRange(options.port)],
    sourceRange: addressRange(options.sourceRange),
    destinationRange: addressRange(options.destinationRange),
    multiport: options.ports !== undefined,
    states: statesOf(options.state ?? options.ctstate, verdict),
    stateModule: options.state === undefined ? 'conntrack' : 'state',
    comment: options.comment?.slice(0, COMMENT_BYTES),
    verdict,
    rejectWith: options.rejectWith,
    packets: 0,
  } as const;
  const sources = networksOf(proc, options.source);
  const destinations = networksOf(proc, options.destination);
  proc.spend(sources.length * destinations.length * 50);
  return sources.flatMap((source) => destinations.map((destination) => ({ ...shared, source, destination })));
}
