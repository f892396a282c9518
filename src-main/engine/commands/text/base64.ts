import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { decodeBase64, encodeBase64 } from '../../text/base64.ts';
import { eachRow, openOrFail, refuseExtra, wholeNumber } from './input.ts';

const CODED_BYTES_PER_WORK = 6;
const GROUPS = /([A-Za-z\d+/]*)(={0,2})/gy;

function* encode(proc: Proc, input: Reader, width: number): Run<void> {
  let column = 0;
  yield* eachRow(input, 3, (bytes) => {
    proc.spend(bytes.length / CODED_BYTES_PER_WORK + (width > 0 ? bytes.length / width : 0));
    const digits = encodeBase64(bytes);
    let output = width === 0 ? digits : '';
    for (let at = 0; width > 0 && at < digits.length; ) {
      const piece = digits.slice(at, at + width - column);
      at += piece.length;
      column = (column + piece.length) % width;
      output += column === 0 ? `${piece}\n` : piece;
    }
    proc.print(output);
  });
  if (column > 0) proc.print('\n');
}

/** Prints all that can be decoded before a fault, as the real tool does. */
function* decode(proc: Proc, input: Reader, ignoresGarbage: boolean): Run<void> {
  const text = (yield* input.all()).replace(ignoresGarbage ? /[^A-Za-z\d+/=]+/g : /\n/g, '');
  for (const { 0: group, 1: digits = '', 2: padding, index } of text.matchAll(GROUPS)) {
    if (index === text.length) return;
    proc.spend(digits.length / CODED_BYTES_PER_WORK);
    proc.print(decodeBase64(digits));
    if (group === '' || group.length % 4 !== 0 || (padding && digits.length % 4 < 2)) break;
  }
  throw new CommandError('invalid input');
}

export const base64 = defineCommand({
  name: 'base64',
  summary: 'encode or decode base64',
  usage: '[OPTION]... [FILE]',
  options: {
    decode: { flags: '-d --decode', help: 'decode' },
    ignoreGarbage: { flags: '-i --ignore-garbage', help: 'when decoding, skip what is not base64' },
    wrap: { flags: '-w --wrap', value: 'COLS', help: 'break lines after COLS characters (76), or with 0 never' },
  },
  *run(proc, { options, operands }): Run {
    refuseExtra(operands, 1);
    const width = wholeNumber(options.wrap ?? '76', 'invalid wrap size');
    const input = openOrFail(proc, operands[0] ?? '-');
    yield* options.decode ? decode(proc, input, options.ignoreGarbage) : encode(proc, input, width);
    return 0;
  },
});
