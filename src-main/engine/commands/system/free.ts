import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { joinLines } from '../../text/bytes.ts';
import { KIB } from '../../text/sizes.ts';
import { SECOND } from '../../text/time.ts';
import { sharedBytes } from '../../world/procfs/figures.ts';
import { memoryOf } from '../../world/resources.ts';
import type { Host } from '../../world/world.ts';
import { repeatEvery } from './repeat.ts';

const POWERS = new Map(
  Object.entries({ bytes: 0, kibi: 1, kilo: 1, mebi: 2, mega: 2, gibi: 3, giga: 3, tebi: 4, tera: 4 }),
);

function human(bytes: number, base: number): string {
  if (bytes < 1000) return `${bytes}B`;
  let value = bytes / base;
  let power = 0;
  for (; value >= 1000; power++) value /= base;
  const precise = value.toFixed(1);
  return `${precise.length <= 3 ? precise : Math.floor(value)}${'KMGTP'[power]}${base === KIB ? 'i' : ''}`;
}

function inUnits(bytes: number, base: number, power: number): string {
  let value = bytes;
  for (let step = 0; step < power; step++) value /= base;
  return String(Math.floor(value));
}

function report(
  host: Host,
  show: (bytes: number) => string,
  options: Record<'wide' | 'total' | 'lohi', boolean>,
): string {
  const { total, used, free, buffers, cached, available, swapTotal, swapUsed } = memoryOf(host);
  const line = (label: string, cells: string[]): string =>
    label.padEnd(8) + cells.map((cell) => cell.padStart(12)).join('');
  const row = (label: string, ...sizes: number[]): string => line(label, sizes.map(show));
  const swapFree = swapTotal - swapUsed;
  return joinLines([
    line('', [
      'total',
      'used',
      'free',
      'shared',
      ...(options.wide ? ['buffers', 'cache'] : ['buff/cache']),
      'available',
    ]),
    row(
      'Mem:',
      total,
      used,
      free,
      sharedBytes(host),
      ...(options.wide ? [buffers, cached] : [buffers + cached]),
      available,
    ),
    ...(options.lohi ? [row('Low:', total, total - free, free), row('High:', 0, 0, 0)] : []),
    row('Swap:', swapTotal, swapUsed, swapFree),
    ...(options.total ? [row('Total:', total + swapTotal, used + swapUsed, free + swapFree)] : []),
  ]);
}

function positive(text: string | undefined, what: string): number | undefined {
  if (text !== undefined && !(Number(text) > 0 && Number(text) < 1e9))
    throw new CommandError(`failed to parse ${what} argument: '${text}'`);
  return text === undefined ? undefined : Number(text);
}

export const free = defineCommand({
  name: 'free',
  summary: 'show how much memory and swap is in use',
  usage: '[OPTION]...',
  options: {
    bytes: { flags: '-b --bytes', help: 'in bytes' },
    kibi: { flags: '-k --kibi', help: 'in KiB, as is usual' },
    mebi: { flags: '-m --mebi', help: 'in MiB' },
    gibi: { flags: '-g --gibi', help: 'in GiB' },
    tebi: { flags: '--tebi', help: 'in TiB' },
    kilo: { flags: '--kilo', help: 'in kB' },
    mega: { flags: '--mega', help: 'in MB' },
    giga: { flags: '--giga', help: 'in GB' },
    tera: { flags: '--tera', help: 'in TB' },
    human: { flags: '-h --human', help: 'in whichever unit suits each figure' },
    decimal: { flags: '--si', help: 'in powers of 1000' },
    wide: { flags: '-w --wide', help: 'show buffers and cache apart' },
    lohi: { flags: '-l --lohi', help: 'show low and high memory' },
    total: { flags: '-t --total', help: 'add memory and swap together' },
    seconds: { flags: '-s --seconds', value: 'N', help: 'repeat every N seconds' },
    count: { flags: '-c --count', value: 'N', help: 'repeat N times' },
  },
  notSimulated: '--peta --pebi -v --committed -V',
  *run(proc, { options, given, operands }): Run {
    if (operands.length > 0) throw new UsageError(`extra operand '${operands[0]}'`);
    const powers = given.flatMap(({ name }) => POWERS.get(name) ?? []);
    if (powers.length > 1) throw new CommandError("Multiple unit options don't make sense.");
    const base = options.decimal || options.kilo || options.mega || options.giga || options.tera ? 1000 : KIB;
    const show = (bytes: number): string => (options.human ? human(bytes, base) : inUnits(bytes, base, powers[0] ?? 1));
    const seconds = positive(options.seconds, 'seconds');
    const count = positive(options.count, 'count') ?? (seconds === undefined ? 1 : undefined);
    proc.consulted('memory');
    yield* repeatEvery(proc, (seconds ?? 1) * SECOND, count, function* (index): Run<void> {
      proc.print((index > 0 ? '\n' : '') + report(proc.host, show, options));
    });
    return 0;
  },
});
