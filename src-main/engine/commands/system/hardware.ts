import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { joinLines } from '../../text/bytes.ts';
import { humanSize, KIB } from '../../text/sizes.ts';
import { table } from '../../text/table.ts';
import { PAGE_KIB, TICKS_PER_SECOND } from '../../world/procfs/figures.ts';
import { PROCESSOR, SWAP_DEVICE } from '../../world/procfs/platform.ts';
import { memoryOf } from '../../world/resources.ts';

const PAGE_BYTES = PAGE_KIB * KIB;

export const nproc = defineCommand({
  name: 'nproc',
  summary: 'print the number of processor cores',
  usage: '[OPTION]...',
  options: {
    all: { flags: '--all', help: 'count every core that is installed' },
    ignore: { flags: '--ignore', value: 'N', help: 'leave out N of them' },
  },
  *run(proc, { options: { ignore = '0' }, operands }): Run {
    if (operands.length > 0) throw new UsageError(`extra operand '${operands[0]}'`);
    if (!/^\d+$/.test(ignore)) throw new CommandError(`invalid number: '${ignore}'`);
    proc.print(`${Math.max(1, proc.host.cores - Number(ignore))}\n`);
    return 0;
  },
});

export const lscpu = defineCommand({
  name: 'lscpu',
  summary: 'describe the processor',
  usage: '',
  options: {},
  notSimulated: `-a --all -b --online -B --bytes -C --caches -c --offline -J --json -e --extended -p --parse -s --sysroot
    -x --hex -y --physical --output-all -h -V`,
  *run(proc, { operands }): Run {
    if (operands.length > 0) throw new UsageError('bad usage');
    const { cores } = proc.host;
    const facts = {
      Architecture: 'x86_64',
      'CPU op-mode(s)': '32-bit, 64-bit',
      'Address sizes': PROCESSOR.addressSizes,
      'Byte Order': 'Little Endian',
      'CPU(s)': cores,
      'On-line CPU(s) list': cores > 1 ? `0-${cores - 1}` : '0',
      'Vendor ID': PROCESSOR.vendor,
      'Model name': PROCESSOR.name,
      'CPU family': PROCESSOR.family,
      Model: PROCESSOR.model,
      'Thread(s) per core': 1,
      'Core(s) per socket': cores,
      'Socket(s)': 1,
      Stepping: PROCESSOR.stepping,
      BogoMIPS: (2 * PROCESSOR.megahertz).toFixed(2),
      Flags: PROCESSOR.flags,
      'Hypervisor vendor': 'KVM',
      'Virtualization type': 'full',
      'NUMA node(s)': 1,
    };
    proc.print(joinLines(Object.entries(facts).map(([name, fact]) => `${name}:`.padEnd(37) + fact)));
    return 0;
  },
});

export const getconf = defineCommand({
  name: 'getconf',
  summary: 'print a limit or a size of the system',
  usage: '-a | NAME',
  options: { all: { flags: '-a', help: 'print all that are simulated' } },
  notSimulated: '-v',
  usageStatus: 2,
  *run(proc, { options, operands: [name] }): Run {
    const { host, process } = proc;
    const values = Object.entries({
      CLK_TCK: TICKS_PER_SECOND,
      HOST_NAME_MAX: 64,
      LONG_BIT: 64,
      NAME_MAX: 255,
      OPEN_MAX: process.openFilesLimit,
      PAGESIZE: PAGE_BYTES,
      PAGE_SIZE: PAGE_BYTES,
      PATH: '/bin:/usr/bin',
      PATH_MAX: 4096,
      ARG_MAX: 2_097_152,
      GNU_LIBC_VERSION: 'glibc 2.36',
      _NPROCESSORS_CONF: host.cores,
      _NPROCESSORS_ONLN: host.cores,
      _PHYS_PAGES: Math.floor(host.memoryBytes / PAGE_BYTES),
      _AVPHYS_PAGES: Math.floor(memoryOf(host).free / PAGE_BYTES),
    });
    if (options.all) {
      proc.print(joinLines(values.map(([known, value]) => known.padEnd(35) + value)));
      return 0;
    }
    if (name === undefined) throw new UsageError('missing variable name');
    const value = new Map(values).get(name);
    if (value === undefined) throw new NotSimulated(`the variable ${name}`);
    proc.print(`${value}\n`);
    return 0;
  },
});

export const swapon = defineCommand({
  name: 'swapon',
  summary: 'show the swap space',
  usage: '[--show | -s]',
  admin: true,
  options: {
    show: { flags: '--show', help: 'print a table, as is usual' },
    summary: { flags: '-s --summary', help: 'print /proc/swaps' },
    bytes: { flags: '--bytes', help: 'sizes in bytes' },
    noHeadings: { flags: '--noheadings', help: 'leave out the headings' },
  },
  notSimulated:
    '-a --all -d --discard -e --ifexists -f --fixpgsz -o --options -p --priority --raw -v --verbose -L -U -h -V',
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new NotSimulated('adding swap space');
    const { swapTotal, swapUsed } = memoryOf(proc.host);
    const size = (bytes: number): string =>
      options.bytes ? String(bytes) : humanSize(bytes).replace('.0', '').replace(/\d$/, '$&B');
    const heading = options.noHeadings ? [] : [['NAME', 'TYPE', 'SIZE', 'USED', 'PRIO']];
    const row = [SWAP_DEVICE, 'partition', size(swapTotal), size(swapUsed), '-2'];
    proc.consulted('memory');
    if (swapTotal > 0) proc.print(options.summary ? proc.files.read('/proc/swaps') : table([...heading, row], 'llrrr'));
    return 0;
  },
});
