import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { checkedWidth } from '../../text/printf.ts';
import { eachInput } from '../operands.ts';
import { mapLines } from './input.ts';
import { TAB } from './tabs.ts';

function parseStops(list: Bytes): number[] {
  if (/[+/]/.test(list)) throw new NotSimulated('a tab stop with + or /');
  const invalid = /[^\d, \t].*/s.exec(list)?.[0];
  if (invalid) throw new CommandError(`tab size contains invalid character(s): '${invalid}'`);
  const stops = (list.match(/\d+/g) ?? [TAB]).map((stop) => checkedWidth(Number(stop)));
  if (stops.includes(0)) throw new CommandError('tab size cannot be 0');
  if (stops.some((stop, index) => stop <= (stops[index - 1] ?? 0)))
    throw new CommandError('tab sizes must be ascending');
  return stops;
}

function distanceToStop(stops: readonly number[], column: number): number {
  const [every = TAB] = stops;
  if (stops.length === 1) return every - (column % every);
  return (stops.find((stop) => stop > column) ?? column + 1) - column;
}

export const expand = defineCommand({
  name: 'expand',
  summary: 'turn tabs into spaces',
  usage: '[OPTION]... [FILE]...',
  options: {
    initial: { flags: '-i --initial', help: 'only the tabs that indent a line' },
    stops: {
      flags: '-t --tabs',
      value: 'LIST',
      repeats: true,
      help: 'the distance between stops (8), or their columns',
    },
  },
  numeric: 'stops',
  *run(proc, { options, operands }): Run {
    const stops = parseStops(options.stops.join(','));
    const render = (line: Bytes, end: Bytes): Bytes => {
      const reach = options.initial ? line.search(/[^ \t]|$/) : line.length;
      let gained = 0;
      const expanded = line.slice(0, reach).replace(/[\t\b]/g, (byte, at: number) => {
        const column = at + gained;
        const step = byte === '\t' ? distanceToStop(stops, column) : -Math.min(column, 1);
        proc.spend(stops.length + Math.abs(step) / BYTES_PER_WORK);
        gained += step - 1;
        return byte === '\t' ? ' '.repeat(step) : byte;
      });
      return expanded + line.slice(reach) + end;
    };
    return (yield* eachInput(proc, operands, (input) => mapLines(proc, input, render))) ? 0 : 1;
  },
});
