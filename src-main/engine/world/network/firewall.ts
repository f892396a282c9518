import { asNumber, inNetwork } from './addresses.ts';

export type Verdict = 'ACCEPT' | 'DROP' | 'REJECT';

/** A field that is left out matches everything. */
export interface Rule {
  protocol?: 'tcp' | 'udp' | 'icmp';
  source?: string;
  destination?: string;
  /** The first and the last address. */
  sourceRange?: [string, string];
  destinationRange?: [string, string];
  /** Destination ports, as ranges with both ends included. */
  ports?: [number, number][];
  interface?: string;
  /** Connection states. A packet is `NEW`, and its answer `ESTABLISHED`. */
  states?: string[];
  comment?: string;
  verdict: Verdict;
  packets: number;
  /** How it was written, where two forms mean the same. */
  multiport?: boolean;
  stateModule?: 'state' | 'conntrack';
  rejectWith?: string;
}

export interface Chain {
  policy: 'ACCEPT' | 'DROP';
  rules: Rule[];
  /** Those that no rule matched. */
  packets: number;
}

export type Firewall = Record<'INPUT' | 'FORWARD' | 'OUTPUT', Chain>;

export interface Packet {
  protocol: 'tcp' | 'udp' | 'icmp';
  source: string;
  destination: string;
  port: number;
  interface: string;
  isReply?: true;
}

const inRange = (address: string, [first, last]: [string, string]): boolean =>
  asNumber(address) >= asNumber(first) && asNumber(address) <= asNumber(last);

function matches(rule: Rule, packet: Packet): boolean {
  return (
    (!rule.protocol || rule.protocol === packet.protocol) &&
    (!rule.interface || rule.interface === packet.interface) &&
    (!rule.states || rule.states.includes(packet.isReply ? 'ESTABLISHED' : 'NEW')) &&
    (!rule.ports || rule.ports.some(([first, last]) => packet.port >= first && packet.port <= last)) &&
    (!rule.sourceRange || inRange(packet.source, rule.sourceRange)) &&
    (!rule.destinationRange || inRange(packet.destination, rule.destinationRange)) &&
    (!rule.source || inNetwork(packet.source, rule.source)) &&
    (!rule.destination || inNetwork(packet.destination, rule.destination))
  );
}

/** The first matching rule decides, and counts the packets. */
export function filter(chain: Chain, packet: Packet, count: number): Verdict {
  const rule = chain.rules.find((candidate) => matches(candidate, packet));
  (rule ?? chain).packets += count;
  return rule?.verdict ?? chain.policy;
}

export function openFirewall(): Firewall {
  const open = (): Chain => ({ policy: 'ACCEPT', rules: [], packets: 0 });
  return { INPUT: open(), FORWARD: open(), OUTPUT: open() };
}
