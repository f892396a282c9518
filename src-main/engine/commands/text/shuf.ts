import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { Dice } from '../../world/chance.ts';
import { allLines, openOrFail, redirectOutput, refuseExtra, terminatorOf, wholeNumber, ZERO_OPTION } from './input.ts';

const DRAW_WORK = 3;

type Deck = Pick<readonly Bytes[], 'length' | 'at'>;

function rangeOf(text: Bytes): Deck {
  const [, low, high] = /^(\d{1,15})-(\d{1,15})$/.exec(text) ?? [];
  const length = Number(high) - Number(low) + 1;
  if (!(length >= 0)) throw new CommandError(`invalid input range: '${text}'`);
  return { length, at: (index) => String(Number(low) + index) };
}

/** Fisher and Yates's shuffle. It remembers only what has moved, so a few draws from a huge range are cheap. */
function* draws(size: number, dice: Dice, withRepeats: boolean): Iterable<number> {
  const moved = new Map<number, number>();
  for (let drawn = 0; drawn < size; drawn += withRepeats ? 0 : 1) {
    const place = dice.between(drawn, size - 1);
    yield moved.get(place) ?? place;
    if (!withRepeats) moved.set(place, moved.get(drawn) ?? drawn);
  }
}

export const shuf = defineCommand({
  name: 'shuf',
  summary: 'print lines in random order',
  usage: '[OPTION]... [FILE]',
  options: {
    echo: { flags: '-e --echo', help: 'the operands are the lines' },
    range: { flags: '-i --input-range', value: 'LO-HI', help: 'the numbers from LO to HI are the lines' },
    count: { flags: '-n --head-count', value: 'N', help: 'print at most N lines' },
    output: { flags: '-o --output', value: 'FILE', help: 'write to FILE' },
    repeat: { flags: '-r --repeat', help: 'a line may be drawn again' },
    zero: ZERO_OPTION,
  },
  notSimulated: '--random-source',
  *run(proc, { options, operands }): Run {
    const { echo, range, count } = options;
    if (echo && range !== undefined) throw new UsageError('cannot combine -e and -i options');
    if (!echo) refuseExtra(operands, range === undefined ? 1 : 0);
    let left = count === undefined ? Number.POSITIVE_INFINITY : wholeNumber(count, 'invalid line count');
    const end = terminatorOf(options);
    let deck: Deck = operands;
    if (range !== undefined) deck = rangeOf(range);
    else if (!echo) deck = yield* allLines(proc, openOrFail(proc, operands[0] ?? '-'), end);
    if (options.repeat && deck.length === 0 && left > 0) throw new CommandError('no lines to repeat');
    if (options.output !== undefined) redirectOutput(proc, options.output);
    const dice = new Dice(proc.world.seed, `shuf ${proc.process.pid} ${proc.world.now}`);
    for (const index of draws(deck.length, dice, options.repeat)) {
      if (left-- === 0) break;
      proc.spend(DRAW_WORK);
      proc.print(deck.at(index) + end);
      if (proc.shouldPause) yield* proc.pause();
    }
    return 0;
  },
});
