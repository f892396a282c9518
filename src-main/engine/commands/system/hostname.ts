import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { parseOnce } from '../../world/files/disk.ts';
import { settingLines } from '../../world/network/names.ts';

function ownEntry({ files, host }: Proc): { address: Bytes; fullName: Bytes } {
  const inode = files.peek('/etc/hosts');
  const [address, fullName] =
    (inode && parseOnce(inode, settingLines).find((words) => words.includes(host.name, 1))) ?? [];
  if (!address || !fullName) throw new CommandError('Name or service not known');
  return { address, fullName };
}

function answer(proc: Proc, question: string | undefined): Bytes {
  if (question === 'addresses') return `${proc.host.address} `;
  if (question === 'address') return ownEntry(proc).address;
  if (question === 'full') return ownEntry(proc).fullName;
  return question === 'domain' ? ownEntry(proc).fullName.split('.').slice(1).join('.') : proc.host.name;
}

export const hostname = defineCommand({
  name: 'hostname',
  summary: "print this host's name or address",
  usage: '[-s | -f | -d | -i | -I]',
  options: {
    short: { flags: '-s --short', help: 'the short name, which is the default' },
    full: { flags: '-f --fqdn --long', help: 'the full name, from /etc/hosts' },
    domain: { flags: '-d --domain', help: 'the domain' },
    address: { flags: '-i --ip-address', help: 'the address that the name resolves to' },
    addresses: { flags: '-I --all-ip-addresses', help: 'the addresses of all interfaces' },
  },
  notSimulated: '-a --alias -A --all-fqdns -b --boot -F --file -y --yp --nis -h -V',
  usageStatus: 255,
  *run(proc, { given, operands }): Run {
    if (operands.length > 0 && !proc.isRoot) throw new CommandError('you must be root to change the host name');
    if (operands.length > 0) throw new NotSimulated('changing the host name');
    proc.print(`${answer(proc, given.at(-1)?.name)}\n`);
    return 0;
  },
});
