import type { Proc } from '../../../kernel/proc.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import type { Chain, Firewall, Rule } from '../../../world/network/firewall.ts';
import { hostLabel, portLabel } from '../labels.ts';
import { PROTOCOL_NUMBERS, USUAL_REJECTION } from './rule.ts';

/** Only the packet that opens a connection is simulated, and this is its size. */
export const PACKET_BYTES = 60;

export type ChainName = keyof Firewall;
export const CHAINS: readonly ChainName[] = ['INPUT', 'FORWARD', 'OUTPUT'];

export interface ListStyle {
  numeric: boolean;
  verbose: boolean;
  exact: boolean;
  lineNumbers: boolean;
}

function portList({ ports = [] }: Rule, numeric: boolean): Bytes {
  return ports.map((range) => [...new Set(range)].map((port) => portLabel(port, numeric)).join(':')).join(',');
}

const quoted = (text: Bytes): Bytes => (/^[\w-]+$/.test(text) ? text : `"${text.replace(/["'\\]/g, '\\$&')}"`);
const withBits = (network: string): string => (network.includes('/') ? network : `${network}/32`);

/** A rule as the command that would add it. Two rules are the same if this is. */
export function ruleText(chain: ChainName, rule: Rule): Bytes {
  const { source, destination, protocol, states, comment, verdict } = rule;
  const parts = [
    `-A ${chain}`,
    source && `-s ${withBits(source)}`,
    destination && `-d ${withBits(destination)}`,
    rule.interface && `${chain === 'OUTPUT' ? '-o' : '-i'} ${rule.interface}`,
    protocol && `-p ${protocol}`,
    (rule.sourceRange ?? rule.destinationRange) && '-m iprange',
    rule.sourceRange && `--src-range ${rule.sourceRange.join('-')}`,
    rule.destinationRange && `--dst-range ${rule.destinationRange.join('-')}`,
    rule.ports && `${rule.multiport ? '-m multiport --dports' : `-m ${protocol} --dport`} ${portList(rule, true)}`,
    states && `${rule.stateModule === 'state' ? '-m state --state' : '-m conntrack --ctstate'} ${states.join(',')}`,
    comment && `-m comment --comment ${quoted(comment)}`,
    `-j ${verdict}`,
    verdict === 'REJECT' && `--reject-with ${rule.rejectWith ?? USUAL_REJECTION}`,
  ];
  return parts.filter(Boolean).join(' ');
}

function details(rule: Rule, numeric: boolean): Bytes {
  const ports = portList(rule, numeric);
  const single = `${rule.protocol} ${ports.includes(':') ? 'dpts' : 'dpt'}:`;
  const parts = [
    rule.sourceRange && `source IP range ${rule.sourceRange.join('-')}`,
    rule.destinationRange && `destination IP range ${rule.destinationRange.join('-')}`,
    ports && (rule.multiport ? 'multiport dports ' : single) + ports,
    rule.states && `${rule.stateModule === 'state' ? 'state' : 'ctstate'} ${rule.states.join(',')}`,
    rule.comment && `/* ${rule.comment} */`,
    rule.verdict === 'REJECT' && `reject-with ${rule.rejectWith ?? USUAL_REJECTION}`,
  ];
  return parts.map((part) => (part ? ` ${part}` : '')).join('');
}

function amount(count: number, exact: boolean): Bytes {
  if (exact || count < 100_000) return String(count);
  let scaled = count;
  for (const unit of 'KMG') {
    scaled = Math.round(scaled / 1000);
    if (scaled < 10_000) return `${scaled}${unit}`;
  }
  return `${Math.round(scaled / 1000)}T`;
}

type Row = Record<
  'num' | 'pkts' | 'bytes' | 'target' | 'prot' | 'opt' | 'in' | 'out' | 'source' | 'destination',
  Bytes
>;

function layOut(row: Row, { verbose, exact, lineNumbers }: ListStyle): Bytes {
  const cells = [
    lineNumbers && row.num.padEnd(4),
    verbose && `${row.pkts.padStart(exact ? 8 : 5)} ${row.bytes.padStart(exact ? 8 : 5)}`,
    `${row.target.padEnd(10)} ${row.prot.padEnd(4)} ${row.opt.padEnd(3)}`,
    verbose && `${row.in.padEnd(6)} ${row.out.padEnd(7)}`,
    `${row.source.padEnd(20)} ${row.destination.padEnd(20)}`,
  ];
  return cells.filter(Boolean).join(' ');
}

const HEADINGS: Row = {
  num: 'num',
  pkts: 'pkts',
  bytes: 'bytes',
  target: 'target',
  prot: 'prot',
  opt: 'opt',
  in: 'in',
  out: 'out',
  source: 'source',
  destination: 'destination',
};

/** What `-L` prints for one chain, or with `only` for one rule of it. */
export function listChain(proc: Proc, name: ChainName, chain: Chain, style: ListStyle, only?: number): Bytes {
  const { numeric, exact } = style;
  const place = (network: string | undefined): Bytes =>
    numeric ? (network ?? '0.0.0.0/0') : hostLabel(proc, network ?? 'anywhere');
  const anyInterface = numeric ? '*' : 'any';
  const rows = chain.rules.map((rule, index) => {
    const protocol = rule.protocol ?? 'all';
    const row = {
      num: String(index + 1),
      pkts: amount(rule.packets, exact),
      bytes: amount(rule.packets * PACKET_BYTES, exact),
      target: rule.verdict,
      prot: numeric ? PROTOCOL_NUMBERS[protocol] : protocol,
      opt: '--',
      in: (name !== 'OUTPUT' && rule.interface) || anyInterface,
      out: (name === 'OUTPUT' && rule.interface) || anyInterface,
      source: place(rule.source),
      destination: place(rule.destination),
    };
    return layOut(row, style) + details(rule, numeric);
  });
  if (only) return joinLines(rows.slice(only - 1, only));
  const counters = ` ${amount(chain.packets, exact)} packets, ${amount(chain.packets * PACKET_BYTES, exact)} bytes`;
  return joinLines([
    `Chain ${name} (policy ${chain.policy}${style.verbose ? counters : ''})`,
    layOut(HEADINGS, style),
    ...rows,
  ]);
}
