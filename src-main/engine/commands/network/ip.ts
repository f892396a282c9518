import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, joinLines, wordsOf } from '../../text/bytes.ts';
import { isAddress, isLoopback, LOOPBACK } from '../../world/network/addresses.ts';
import {
  broadcastOf,
  gatewayOf,
  type Interface,
  interfacesOf,
  isNeighbour,
  macOf,
  SUBNET_BITS,
  subnetOf,
  type Traffic,
} from './topology.ts';

/** In the order in which an abbreviation is tried. */
const OBJECTS =
  wordsOf(`address addrlabel maddress route rule neighbor neighbour ntable link l2tp tunnel tuntap monitor xfrm
  mroute netns netconf tcp_metrics token vrf nexthop stats`);
const STYLES = { brief: '-brief', statistics: '-statistics', oneLine: '-oneline', ipv4: '-4', ipv6: '-6' } as const;

type Style = Record<keyof typeof STYLES, boolean>;

/** A message that `ip` prints without its own name. */
class Complaint extends Error {}

const flagsOf = (link: Interface): Bytes =>
  link.isLoopback ? '<LOOPBACK,UP,LOWER_UP>' : '<BROADCAST,MULTICAST,UP,LOWER_UP>';
const stateOf = (link: Interface): Bytes => (link.isLoopback ? 'UNKNOWN' : 'UP');
const briefly = (link: Interface): Bytes => `${link.name.padEnd(16)} ${stateOf(link).padEnd(14)}`;

function counterLines({ received, sent }: Interface): Bytes[] {
  const row = ({ bytes, packets }: Traffic): Bytes =>
    `    ${String(bytes).padStart(11)} ${String(packets).padStart(9)}      0       0       0       0`;
  return [
    '    RX:   bytes   packets errors dropped  missed   mcast',
    row(received),
    '    TX:   bytes   packets errors dropped carrier collsns',
    row(sent),
  ];
}

function linkLines(link: Interface, mode: Bytes): Bytes[] {
  const { index, name, mtu, mac } = link;
  return [
    `${index}: ${name}: ${flagsOf(link)} mtu ${mtu} qdisc ${link.isLoopback ? 'noqueue' : 'fq_codel'} state ${stateOf(link)} ${mode}group default qlen 1000`,
    link.isLoopback ? `    link/loopback ${mac} brd ${mac}` : `    link/ether ${mac} brd ff:ff:ff:ff:ff:ff`,
  ];
}

function showLink(link: Interface, style: Style): Bytes[] {
  if (style.brief) return [`${briefly(link)} ${link.mac} ${flagsOf(link)} `];
  return [...linkLines(link, 'mode DEFAULT '), ...(style.statistics ? counterLines(link) : [])];
}

function showAddress(proc: Proc, link: Interface, style: Style): Bytes[] {
  const network = `${link.address}/${link.bits}`;
  if (style.brief) return [`${briefly(link)} ${network} `];
  const inet = `    inet ${network} ${link.isLoopback ? 'scope host' : `brd ${broadcastOf(proc.host)} scope global`} ${link.name}`;
  const lifetime = '       valid_lft forever preferred_lft forever';
  if (style.oneLine) return [`${link.index}: ${link.name}${inet}`, lifetime];
  return [
    ...linkLines(link, '').slice(0, style.ipv4 ? 1 : 2),
    inet,
    lifetime,
    ...(style.statistics ? counterLines(link) : []),
  ];
}

function chosenLinks({ world, host }: Proc, words: readonly Bytes[]): Interface[] {
  const [name, more] = words.filter((word) => word !== 'dev' && word !== 'up');
  if (more !== undefined) throw new NotSimulated(`the selector "${words.join(' ')}"`);
  const links = interfacesOf(world, host).filter((link) => name === undefined || link.name === name);
  if (links.length === 0) throw new Complaint(`Device "${name}" does not exist.`);
  return links;
}

function routes({ host }: Proc, words: readonly Bytes[]): Bytes[] {
  const usual = `default via ${gatewayOf(host)} dev eth0 onlink `;
  if (words.join(' ') === 'default') return [usual];
  if (words.length > 0) throw new NotSimulated(`the selector "${words.join(' ')}"`);
  return [usual, `${subnetOf(host)}/${SUBNET_BITS} dev eth0 proto kernel scope link src ${host.address} `];
}

function routeTo({ host, process }: Proc, [typed = '', more]: readonly Bytes[]): Bytes[] {
  const address = /^\d+$/.test(typed) ? `${typed}.0.0.0` : typed;
  if (!isAddress(address)) throw new Complaint(`Error: any valid prefix is expected rather than "${typed}".`);
  if (more !== undefined) throw new NotSimulated(`"${more}" in ip route get`);
  if (isLoopback(address) || address === host.address)
    return [
      `local ${address} dev lo src ${isLoopback(address) ? LOOPBACK : address} uid ${process.uid} `,
      '    cache <local> ',
    ];
  const via = isNeighbour(host, address) ? '' : ` via ${gatewayOf(host)}`;
  return [`${address}${via} dev eth0 src ${host.address} uid ${process.uid} `, '    cache '];
}

function neighbours({ world, host }: Proc, words: readonly Bytes[]): Bytes[] {
  if (words.length > 0) throw new NotSimulated(`the selector "${words.join(' ')}"`);
  const others = [...world.hosts.values()].filter((other) => other !== host && isNeighbour(host, other.address));
  return [gatewayOf(host), ...others.map(({ address }) => address)].map(
    (address) => `${address} dev eth0 lladdr ${macOf(address)} REACHABLE `,
  );
}

/** Each entry is the lines of one thing. */
function entries(proc: Proc, [typed = '', verb = 'show', ...words]: readonly Bytes[], style: Style): Bytes[][] {
  const object = OBJECTS.find((name) => name.startsWith(typed));
  if (!object) throw new Complaint(`Object "${typed}" is unknown, try "ip help".`);
  if (object === 'route' && 'get'.startsWith(verb)) return [routeTo(proc, words)];
  if (!['show', 'list', 'lst'].some((name) => name.startsWith(verb))) throw new NotSimulated(`ip ${object} ${verb}`);
  if (object === 'link') return chosenLinks(proc, words).map((link) => showLink(link, style));
  if (style.ipv6) return [];
  if (object === 'address') return chosenLinks(proc, words).map((link) => showAddress(proc, link, style));
  if (object === 'route') return routes(proc, words).map((line) => [line]);
  if (object.startsWith('neighbo')) return neighbours(proc, words).map((line) => [line]);
  throw new NotSimulated(`ip ${object}`);
}

function styleOf(flags: readonly Bytes[]): Style {
  const style = { brief: false, statistics: false, oneLine: false, ipv4: false, ipv6: false };
  for (const flag of flags) {
    const spelled = flag.replace(/^--/, '-').replace(/^-stats$/, '-s');
    const name = (Object.keys(STYLES) as (keyof Style)[]).find((each) => STYLES[each].startsWith(spelled));
    if (!name || spelled === '-b') throw new NotSimulated(`the option ${flag}`);
    style[name] = true;
  }
  return style;
}

export const ip = defineCommand({
  name: 'ip',
  summary: 'show addresses, interfaces, routes and neighbours',
  usage: '[-br] [-s] [-o] [-4|-6] address|link|route|neigh [show [DEVICE]] | route get ADDRESS',
  options: {},
  parsing: 'raw',
  notes:
    "It only shows: changing an address, link or route is not simulated. Counters are reckoned from the fleet's usual traffic.",
  complete: (_proc, operands) => (operands.length === 0 ? ['address', 'link', 'neigh', 'route'] : ['show']),
  *run(proc, { operands }): Run {
    const start = operands.findIndex((word) => !word.startsWith('-'));
    const style = styleOf(start < 0 ? operands : operands.slice(0, start));
    if (start < 0 || operands[start] === 'help') {
      proc.printError(
        'Usage: ip [ OPTIONS ] OBJECT { COMMAND | help }\nwhere  OBJECT := { address | link | neighbor | route }\n',
      );
      return 255;
    }
    try {
      proc.print(
        joinLines(entries(proc, operands.slice(start), style).map((lines) => lines.join(style.oneLine ? '\\' : '\n'))),
      );
      return 0;
    } catch (error) {
      if (!(error instanceof Complaint)) throw error;
      proc.printError(`${error.message}\n`);
      return 1;
    }
  },
});
