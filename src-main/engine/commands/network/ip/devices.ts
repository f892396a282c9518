import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { attachmentsOf, hasCarrier } from '../../../world/network/links.ts';
import { setPortUp } from '../../../world/network/routes.ts';
import { Refusal } from '../../refusal.ts';
import { broadcastOf, gatewayOf, type Interface, interfacesOf, isNeighbour, macOf, type Traffic } from '../topology.ts';
import { deviceNamed, networkToChange } from './words.ts';

export type Style = Record<'brief' | 'statistics' | 'oneLine' | 'ipv4' | 'ipv6', boolean>;

const FLAGS = {
  up: '<BROADCAST,MULTICAST,UP,LOWER_UP>',
  'no-carrier': '<NO-CARRIER,BROADCAST,MULTICAST,UP>',
  down: '<BROADCAST,MULTICAST>',
} as const;

const flagsOf = (link: Interface): Bytes => (link.isLoopback ? '<LOOPBACK,UP,LOWER_UP>' : FLAGS[link.state]);

function stateOf(link: Interface): Bytes {
  if (link.isLoopback) return 'UNKNOWN';
  return link.state === 'up' ? 'UP' : 'DOWN';
}

const briefly = (link: Interface): Bytes => `${link.name.padEnd(16)} ${stateOf(link).padEnd(14)}`;

function counterLines({ received, sent }: Interface): Bytes[] {
  const row = ({ bytes, packets, dropped = 0, errors = 0 }: Traffic): Bytes =>
    `    ${String(bytes).padStart(11)} ${String(packets).padStart(9)} ${String(errors).padStart(6)} ${String(dropped).padStart(7)}       0       0`;
  return [
    '    RX:   bytes   packets errors dropped  missed   mcast',
    row(received),
    '    TX:   bytes   packets errors dropped carrier collsns',
    row(sent),
  ];
}

function linkLines(link: Interface, mode: Bytes): Bytes[] {
  const { index, name, mtu, mac, qdisc } = link;
  return [
    `${index}: ${name}: ${flagsOf(link)} mtu ${mtu} qdisc ${qdisc} state ${stateOf(link)} ${mode}group default qlen 1000`,
    link.isLoopback ? `    link/loopback ${mac} brd ${mac}` : `    link/ether ${mac} brd ff:ff:ff:ff:ff:ff`,
  ];
}

export function showLink(link: Interface, style: Style): Bytes[] {
  if (style.brief) return [`${briefly(link)} ${link.mac} ${flagsOf(link)} `];
  return [...linkLines(link, 'mode DEFAULT '), ...(style.statistics ? counterLines(link) : [])];
}

/** A routed host keeps its own address on lo, so that it outlives any one link. */
export function showAddress({ world, host }: Proc, link: Interface, style: Style): Bytes[] {
  const addresses = [
    [`${link.address}/${link.bits}`, link.isLoopback ? 'scope host' : `brd ${broadcastOf(link)} scope global`],
    ...(link.isLoopback && world.network ? [[`${host.address}/32`, 'scope global']] : []),
  ];
  if (style.brief) return [`${briefly(link)} ${addresses.map(([network]) => network).join(' ')} `];
  const lines = addresses.flatMap(([network, scope]) => [
    `${style.oneLine ? `${link.index}: ${link.name}` : ''}    inet ${network} ${scope} ${link.name}`,
    '       valid_lft forever preferred_lft forever',
  ]);
  if (style.oneLine) return lines;
  return [
    ...linkLines(link, '').slice(0, style.ipv4 ? 1 : 2),
    ...lines,
    ...(style.statistics ? counterLines(link) : []),
  ];
}

export function chosenLinks(proc: Proc, words: readonly Bytes[]): Interface[] {
  const [name, more] = words.filter((word) => word !== 'dev' && word !== 'up');
  if (more !== undefined) throw new NotSimulated(`the selector "${words.join(' ')}"`);
  const links = interfacesOf(proc.world, proc.host).filter((link) => name === undefined || link.name === name);
  if (links.length === 0) throw new Refusal(`Device "${name}" does not exist.`);
  proc.consulted('links');
  return links.filter((link) => link.state !== 'down' || !words.includes('up'));
}

export function setLink(proc: Proc, words: readonly Bytes[]): void {
  const network = networkToChange(proc, 'ip link set');
  const states = words.filter((word) => word === 'up' || word === 'down');
  const [name, more] = words.filter((word) => !['dev', 'up', 'down'].includes(word));
  if (name === undefined) throw new Refusal('Not enough information: "dev" argument is required.', 255);
  if (more !== undefined) throw new NotSimulated(`"${more}" in ip link set`);
  const attachment = deviceNamed(proc, name);
  for (const state of states) {
    setPortUp(network, attachment, state === 'up');
    proc.changed('setting', state === 'up' ? 'brought up' : 'took down', `link ${name}`);
  }
}

export function neighbours(proc: Proc, words: readonly Bytes[]): Bytes[] {
  const { world, host } = proc;
  if (words.length > 0) throw new NotSimulated(`the selector "${words.join(' ')}"`);
  const known = (address: string, device: string): Bytes =>
    `${address} dev ${device} lladdr ${macOf(address)} REACHABLE `;
  proc.consulted('links');
  if (world.network) {
    return attachmentsOf(world.network, host.name)
      .filter(({ near }) => near.isUp)
      .map(({ link, near, far }) =>
        hasCarrier(link) ? known(far.address, near.device) : `${far.address} dev ${near.device} FAILED `,
      );
  }
  const others = [...world.hosts.values()].filter((other) => other !== host && isNeighbour(host, other.address));
  return [gatewayOf(host), ...others.map(({ address }) => address)].map((address) => known(address, 'eth0'));
}
