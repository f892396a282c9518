import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { broadcastOf, type Interface, interfacesOf, maskOf, type Traffic } from './topology.ts';

function counted({ packets, bytes }: Traffic): Bytes {
  let scaled = bytes;
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  for (; scaled >= 1024 && units.length > 1; units.shift()) scaled /= 1024;
  return `packets ${packets}  bytes ${bytes} (${(Math.floor(scaled * 10) / 10).toFixed(1)} ${units[0]})`;
}

const FLAGS = {
  up: '4163<UP,BROADCAST,RUNNING,MULTICAST>',
  'no-carrier': '4099<UP,BROADCAST,MULTICAST>',
  down: '4098<BROADCAST,MULTICAST>',
} as const;

function describe(link: Interface): Bytes {
  const { name, isLoopback, state, mtu, address, bits, mac, received, sent } = link;
  const lines = [
    `${name}: flags=${isLoopback ? '73<UP,LOOPBACK,RUNNING>' : FLAGS[state]}  mtu ${mtu}`,
    `inet ${address}  netmask ${maskOf(bits)}${isLoopback ? '' : `  broadcast ${broadcastOf(link)}`}`,
    isLoopback ? 'loop  txqueuelen 1000  (Local Loopback)' : `ether ${mac}  txqueuelen 1000  (Ethernet)`,
    `RX ${counted(received)}`,
    `RX errors ${received.errors ?? 0}  dropped 0  overruns 0  frame ${received.errors ?? 0}`,
    `TX ${counted(sent)}`,
    `TX errors 0  dropped ${sent.dropped ?? 0} overruns 0  carrier 0  collisions 0`,
  ];
  return `${lines.join('\n        ')}\n\n`;
}

export const ifconfig = defineCommand({
  name: 'ifconfig',
  summary: 'show network interfaces',
  usage: '[-a] [INTERFACE]',
  admin: true,
  options: { all: { flags: '-a', help: 'also those that are down, of which there are none' } },
  notSimulated: '-s -v -V -h',
  *run(proc, { options, operands: [name, change] }): Run {
    if (change !== undefined) throw new NotSimulated('changing an interface');
    const links = interfacesOf(proc.world, proc.host).filter((link) =>
      name === undefined ? options.all || link.state !== 'down' : link.name === name,
    );
    proc.consulted('links');
    if (links.length === 0) proc.printError(`${name}: error fetching interface information: Device not found\n`);
    for (const link of links.reverse()) proc.print(describe(link));
    return links.length === 0 ? 1 : 0;
  },
});
