import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { SECOND, strftime } from '../../text/time.ts';
import { amountOf, hostLabel, NAME_FAILURES } from './labels.ts';
import { isLost, jittered, spreadOf, trace } from './probes.ts';
import { lookUp } from './web.ts';

const MOST_HOPS = 30;
const HOP_WORK = 100;
const NAME_COLUMNS = 24;

interface Row {
  from?: string;
  sent: number;
  times: number[];
}

function figuresOf({ sent, times }: Row): Bytes {
  const { least, mean, most, deviation } = spreadOf(times.length > 0 ? times : [0]);
  const loss = times.length > 0 ? `${(100 - (100 * times.length) / sent).toFixed(1)}%` : '100.0';
  const figures = [times.at(-1) ?? 0, mean, least, most, deviation].map((ms) => ms.toFixed(1).padStart(6));
  return `${loss.padStart(6)}${String(sent).padStart(6)} ${figures.join('')}`;
}

export const mtr = defineCommand({
  name: 'mtr',
  summary: 'report loss and delay at each hop on the way to a host',
  usage: '-r [-nw] [-c COUNT] HOST',
  options: {
    report: { flags: '-r --report', help: 'print a report at the end; the live display is not simulated' },
    wide: { flags: '-w --report-wide', help: 'a report with whole names' },
    cycles: { flags: '-c --report-cycles', value: 'COUNT', help: 'probes for each hop, one a second' },
    numeric: { flags: '-n --no-dns', help: 'addresses instead of names' },
    ipv4: { flags: '-4', help: 'use IPv4, as always' },
  },
  notSimulated: '-6 -a -b -B -C -e -f -F -G -i -I -j -l -L -m -M -o -p -P -Q -s -S -t -T -u -U -v -x -y -z -Z',
  *run(proc, { options, operands: [name] }): Run {
    if (name === undefined) throw new UsageError('missing host');
    if (!options.report && !options.wide) throw new NotSimulated('the live display (use -r)');
    const cycles = amountOf(options.cycles, `invalid argument: '${options.cycles}'`) ?? 10;
    const resolved = yield* lookUp(proc, name);
    if (typeof resolved === 'string')
      throw new CommandError(`Failed to resolve host: ${name}: ${NAME_FAILURES[resolved]}`);
    proc.print(`Start: ${strftime('%FT%T+0000', proc.world.now)}\n`);
    const rows: Row[] = [];
    for (let cycle = 0; cycle < cycles; cycle++) {
      const answers = trace(proc, { protocol: 'icmp', destination: resolved.address, port: 0 }).slice(0, MOST_HOPS);
      for (const [hop, answer] of answers.entries()) {
        const row = rows[hop] ?? { sent: 0, times: [] };
        rows[hop] = row;
        row.sent++;
        proc.spend(HOP_WORK + row.sent);
        if (!answer || answer.error || isLost(proc, answer, hop)) continue;
        row.from = answer.from;
        row.times.push(jittered(proc, answer.roundTripMs, hop));
      }
      yield* proc.sleep(SECOND);
    }
    const labels = rows.map(({ from }) => (from && !options.numeric ? hostLabel(proc, from) : (from ?? '???')));
    const width = Math.max(NAME_COLUMNS, ...(options.wide ? labels.map((label) => label.length) : []));
    const lines = rows.map(
      (row, hop) =>
        `${String(hop + 1).padStart(3)}.|-- ${labels[hop]?.slice(0, width).padEnd(width)} ${figuresOf(row)}`,
    );
    proc.print(
      joinLines([`HOST: ${proc.host.name.padEnd(width + 2)}  Loss%   Snt   Last   Avg  Best  Wrst StDev`, ...lines]),
    );
    return 0;
  },
});
