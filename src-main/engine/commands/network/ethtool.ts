import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import { joinLines } from '../../text/bytes.ts';
import { attachmentAt, hasCarrier } from '../../world/network/links.ts';

const NO_DEVICE = 75;

export const ethtool = defineCommand({
  name: 'ethtool',
  summary: "show an interface's speed, and whether it has a link",
  usage: 'DEVICE',
  admin: true,
  image: 'routed',
  options: {},
  notSimulated: '-a -A -c -C -d -e -g -G -i -k -K -l -L -m -p -P -r -s -S -t -T',
  *run(proc, { operands: [name, more] }): Run {
    if (name === undefined) throw new UsageError('bad command line argument(s)');
    if (more !== undefined) throw new NotSimulated('changing an interface');
    const link = attachmentAt(proc.world, proc.host.name, name)?.link;
    if (!link && name !== 'lo') {
      proc.printError('netlink error: no device matches name (offset 24)\nnetlink error: No such device\n');
      return NO_DEVICE;
    }
    const isLit = !link || hasCarrier(link);
    const speed = isLit ? [`Speed: ${link?.mbps}Mb/s`, 'Duplex: Full'] : ['Speed: Unknown!', 'Duplex: Unknown! (255)'];
    const settings = [...(link ? speed : []), `Link detected: ${isLit ? 'yes' : 'no'}`];
    proc.consulted('links');
    proc.print(joinLines([`Settings for ${name}:`, ...settings.map((line) => `\t${line}`)]));
    return 0;
  },
});
