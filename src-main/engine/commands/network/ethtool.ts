import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { LAN_MBPS } from '../../world/network/bandwidth.ts';
import { attachmentAt } from '../../world/network/links.ts';
import { type Interface, interfacesOf } from './topology.ts';

const NO_DEVICE = 75;

function settings({ world, host }: Proc, { name, isLoopback, state }: Interface): Bytes[] {
  const mbps = attachmentAt(world, host.name, name)?.link.mbps ?? LAN_MBPS;
  const isLit = state === 'up';
  const speed = isLit ? [`Speed: ${mbps}Mb/s`, 'Duplex: Full'] : ['Speed: Unknown!', 'Duplex: Unknown! (255)'];
  const lines = [...(isLoopback ? [] : speed), `Link detected: ${isLit ? 'yes' : 'no'}`];
  return [`Settings for ${name}:`, ...lines.map((line) => `\t${line}`)];
}

function statistics({ received, sent }: Interface): Bytes[] {
  const counters = {
    rx_packets: received.packets,
    tx_packets: sent.packets,
    rx_bytes: received.bytes,
    tx_bytes: sent.bytes,
    rx_errors: received.errors ?? 0,
    tx_errors: 0,
    tx_dropped: sent.dropped ?? 0,
    rx_crc_errors: received.errors ?? 0,
    rx_missed_errors: 0,
  };
  return ['NIC statistics:', ...Object.entries(counters).map(([name, count]) => `     ${name}: ${count}`)];
}

export const ethtool = defineCommand({
  name: 'ethtool',
  summary: "show an interface's speed, whether it has a link, and its counters",
  usage: '[-S] DEVICE',
  admin: true,
  image: 'many-hosts',
  options: { statistics: { flags: '-S --statistics', help: "the card's own counters" } },
  notSimulated: '-a -A -c -C -d -e -g -G -i -k -K -l -L -m -p -P -r -s -t -T',
  *run(proc, { options, operands: [name, more] }): Run {
    if (name === undefined) throw new UsageError('bad command line argument(s)');
    if (more !== undefined) throw new NotSimulated('changing an interface');
    const device = interfacesOf(proc.world, proc.host).find((each) => each.name === name);
    if (!device) {
      proc.printError('netlink error: no device matches name (offset 24)\nnetlink error: No such device\n');
      return NO_DEVICE;
    }
    proc.consulted('links');
    proc.print(joinLines(options.statistics ? statistics(device) : settings(proc, device)));
    return 0;
  },
});
