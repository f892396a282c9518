import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines, lowerCase, wordsOf } from '../../../text/bytes.ts';
import { attachmentAt, BYTES_PER_MEGABIT, type Shaper } from '../../../world/network/links.ts';
import { Refusal } from '../../refusal.ts';
import { type Interface, interfacesOf } from '../topology.ts';
import { complaining, deviceNamed, kernelSays, networkToChange, spelledOut, valueFrom } from './words.ts';

const REQUEST_WORK = 500;
const CHANGES = ['add', 'change', 'replace', 'delete'] as const;
const FQ_CODEL = 'limit 10240p flows 1024 quantum 1514 target 5ms interval 100ms memory_limit 32Mb ecn drop_batch 64';

const unitTable = (units: Record<string, number>): ReadonlyMap<string, number> => new Map(Object.entries(units));
const BITS_A_SECOND = unitTable({
  '': 1,
  bit: 1,
  kbit: 1e3,
  mbit: 1e6,
  gbit: 1e9,
  bps: 8,
  kbps: 8e3,
  mbps: 8e6,
  gbps: 8e9,
});
const BYTES = unitTable({ '': 1, b: 1, k: 1024, kb: 1024, m: 1_048_576, mb: 1_048_576, kbit: 128, mbit: 131_072 });
const MICROSECONDS = unitTable({ '': 1, us: 1, usec: 1, ms: 1e3, msec: 1e3, s: 1e6, sec: 1e6 });

function amount(keyword: string, words: Bytes[], units: ReadonlyMap<string, number>): number {
  const text = valueFrom(words);
  const [, digits, unit = ''] = /^(\d{1,12}(?:\.\d{1,6})?)([a-z]*)$/.exec(lowerCase(text)) ?? [];
  const value = Number(digits) * (units.get(unit) ?? 0);
  if (!(value >= 1)) throw new Refusal(`tbf: illegal value for "${keyword}": "${text}"`);
  return value;
}

function shaperIn(words: Bytes[]): Shaper {
  const given: Partial<Shaper> & { limitBytes?: number } = {};
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === 'rate') given.mbps = amount(word, words, BITS_A_SECOND) / 1e6;
    else if (['burst', 'buffer', 'maxburst'].includes(word)) given.burstBytes = amount(word, words, BYTES);
    else if (word === 'latency') given.latencyMs = amount(word, words, MICROSECONDS) / 1e3;
    else if (word === 'limit') given.limitBytes = amount(word, words, BYTES);
    else if (wordsOf('peakrate mtu minburst mpu overhead linklayer').includes(word))
      throw new NotSimulated(`tbf's ${word}`);
    else throw new Refusal(`tbf: unknown parameter "${word}"`);
  }
  const { mbps, burstBytes, limitBytes } = given;
  const latencyMs = given.latencyMs ?? (mbps && limitBytes && (1e3 * limitBytes) / (mbps * BYTES_PER_MEGABIT));
  if (mbps && burstBytes && latencyMs) return { mbps, burstBytes, latencyMs };
  const missing = [
    ...(mbps ? [] : ['the "rate" parameter is mandatory.']),
    ...(burstBytes ? [] : ['the "burst" parameter is mandatory.']),
    ...(given.latencyMs || limitBytes ? [] : ['either "limit" or "latency" is required.']),
  ];
  throw new Refusal(
    [...missing.map((what) => `tbf: ${what}`), 'Usage: ... tbf rate RATE burst BYTES latency TIME'].join('\n'),
  );
}

/** Takes the words that say where a qdisc is, and leaves those that say what it is. */
function placeIn(words: Bytes[]): { device?: Bytes; isRoot: boolean } {
  const place: ReturnType<typeof placeIn> = { isRoot: false };
  while (['dev', 'root', 'handle'].includes(words[0] ?? '')) {
    const word = words.shift();
    if (word === 'root') place.isRoot = true;
    else if (word === 'dev') place.device = valueFrom(words);
    else valueFrom(words);
  }
  return place;
}

function change(proc: Proc, verb: (typeof CHANGES)[number], words: Bytes[]): void {
  networkToChange(proc, `tc qdisc ${verb}`);
  const { device, isRoot } = placeIn(words);
  if (device === undefined) throw kernelSays('No such device');
  const { near } = deviceNamed(proc, device);
  const kind = words.shift();
  if (kind !== 'tbf' && (kind !== undefined || verb !== 'delete')) throw new NotSimulated('any qdisc but a root tbf');
  if (!isRoot) throw kernelSays('Invalid argument');
  const shaper = verb === 'delete' ? null : shaperIn(words);
  if (near.shaper && verb === 'add') throw new Refusal('Error: Exclusivity flag on, cannot modify.', 2);
  if (!near.shaper && verb === 'change')
    throw new Refusal('Error: Qdisc not found. To create specify NLM_F_CREATE flag.', 2);
  if (!near.shaper && verb === 'delete') throw new Refusal('Error: Cannot delete qdisc with handle of zero.', 2);
  near.shaper = shaper;
  proc.changed('setting', shaper ? 'shaped' : 'stopped shaping', `link ${device}`);
}

function settingsOf({ mbps, burstBytes, latencyMs }: Shaper): Bytes {
  const bits = Math.round(mbps * 1e6);
  const [unit, size] = (
    [
      ['G', 1e9],
      ['M', 1e6],
      ['K', 1e3],
    ] as const
  ).find(([, each]) => bits % each === 0) ?? ['', 1];
  const burst = burstBytes % 1024 === 0 ? `${burstBytes / 1024}Kb` : `${Math.round(burstBytes)}b`;
  return `rate ${bits / size}${unit}bit burst ${burst} lat ${Number(latencyMs.toFixed(1))}ms`;
}

function qdiscLines({ world, host }: Proc, link: Interface, isNamed: boolean, withCounters: boolean): Bytes[] {
  const shaper = attachmentAt(world, host.name, link.name)?.near.shaper;
  const usual = link.isLoopback ? '' : `${FQ_CODEL} `;
  const { bytes, packets, dropped = 0 } = link.sent;
  const where = `${shaper ? 8001 : 0}: ${isNamed ? '' : `dev ${link.name} `}root refcnt 2`;
  const counters = ` Sent ${bytes} bytes ${packets} pkt (dropped ${dropped}, overlimits ${shaper ? dropped : 0} requeues 0) `;
  return [
    `qdisc ${link.qdisc} ${where} ${shaper ? `${settingsOf(shaper)} ` : usual}`,
    ...(withCounters ? [counters] : []),
  ];
}

function show(proc: Proc, words: Bytes[], withCounters: boolean): void {
  const { device } = placeIn(words);
  if (words.length > 0) throw new Refusal(`What is "${words[0]}"? Try "tc qdisc help".`, 255);
  const links = interfacesOf(proc.world, proc.host).filter(({ name }) => (device ?? name) === name);
  if (links.length === 0) throw new Refusal(`Cannot find device "${device}"`);
  proc.consulted('links');
  proc.print(joinLines(links.flatMap((link) => qdiscLines(proc, link, device !== undefined, withCounters))));
}

function request(proc: Proc, [typed = 'help', verb = 'show', ...words]: readonly Bytes[], withCounters: boolean): void {
  const object = spelledOut(typed, ['qdisc', 'class', 'filter', 'chain', 'actions', 'monitor', 'exec', 'help']);
  if (!object) throw new Refusal(`Object "${typed}" is unknown, try "tc help".`, 255);
  if (object === 'help' || verb === 'help')
    throw new Refusal('Usage: tc [-s] qdisc [ show | add | change | replace | del ] dev DEVICE root [ tbf ... ]', 255);
  if (object !== 'qdisc') throw new NotSimulated(`tc ${object}`);
  const changing = spelledOut(verb, CHANGES);
  if (changing) change(proc, changing, words);
  else if (spelledOut(verb, ['show', 'list', 'ls'])) show(proc, words, withCounters);
  else throw new Refusal(`Command "${verb}" is unknown, try "tc qdisc help".`, 255);
}

export const tc = defineCommand({
  name: 'tc',
  summary: 'show and shape what leaves an interface',
  usage:
    '[-s] qdisc [show [dev DEVICE]] | qdisc add|replace|change|del dev DEVICE root [tbf rate RATE burst SIZE latency TIME]',
  admin: true,
  options: { statistics: { flags: '-s --stats --statistics', help: 'show what was sent and dropped' } },
  notSimulated: '-b -d -f -g -j -n -p -r -V',
  parsing: 'posix',
  notes: `For example: tc qdisc replace dev eth1 root tbf rate 100mbit burst 1mb latency 50ms

A shaper acts on what leaves this end of the link. It is simplified: the rate caps bulk flows, such as replication, while
small ones, such as ssh, queries and pings, pass it by, as they would with a fair queue below it. Burst and latency are
required and shown, and do not act.`,
  complete: (_proc, operands) => (operands.length === 0 ? ['qdisc'] : ['show', ...CHANGES]),
  *run(proc, { options, operands }): Run {
    proc.spend(REQUEST_WORK);
    return complaining(proc, () => request(proc, operands, options.statistics));
  },
});
