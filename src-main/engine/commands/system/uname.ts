import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import { KERNEL_RELEASE, KERNEL_VERSION } from '../../world/procfs/platform.ts';

export const uname = defineCommand({
  name: 'uname',
  summary: 'name the kernel and the machine',
  usage: '[OPTION]...',
  options: {
    all: { flags: '-a --all', help: 'everything that is known' },
    kernel: { flags: '-s --kernel-name', help: "the kernel's name" },
    node: { flags: '-n --nodename', help: "the host's name" },
    release: { flags: '-r --kernel-release', help: "the kernel's release" },
    version: { flags: '-v --kernel-version', help: "the kernel's build" },
    machine: { flags: '-m --machine', help: 'the architecture' },
    processor: { flags: '-p --processor', help: 'the processor type' },
    platform: { flags: '-i --hardware-platform', help: 'the hardware platform' },
    system: { flags: '-o --operating-system', help: 'the operating system' },
  },
  *run(proc, { options, given, operands }): Run {
    if (operands.length > 0) throw new UsageError(`extra operand '${operands[0]}'`);
    const facts = {
      kernel: 'Linux',
      node: proc.host.name,
      release: KERNEL_RELEASE,
      version: KERNEL_VERSION,
      machine: 'x86_64',
      processor: 'unknown',
      platform: 'unknown',
      system: 'GNU/Linux',
    };
    const asked: string[] = given.length > 0 ? given.map(({ name }) => name) : ['kernel'];
    const shown = Object.entries(facts).filter(([name, fact]) =>
      options.all ? fact !== 'unknown' : asked.includes(name),
    );
    proc.print(`${shown.map(([, fact]) => fact).join(' ')}\n`);
    return 0;
  },
});
