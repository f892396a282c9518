import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, fromByteArray, toByteArray } from '../../text/bytes.ts';
import { block, timesOf } from '../../world/files/content.ts';
import { takeRest } from './portions.ts';
import { ALL_BYTES, expandSet } from './tr-sets.ts';

const TRANSLATED_BYTES_PER_WORK = 8;
const DELETED = -1;

const OPTIONS = {
  complement: { flags: '-c -C --complement', help: 'use the bytes that are not in SET1' },
  deletes: { flags: '-d --delete', help: 'delete the bytes of SET1' },
  squeezes: { flags: '-s --squeeze-repeats', help: 'print one byte for a run of any in the last set' },
  truncates: { flags: '-t --truncate-set1', help: 'cut SET1 to the length of SET2' },
} as const;

type TrArguments = Arguments<typeof OPTIONS>;

function checkOperands({ options: { deletes, squeezes }, operands }: TrArguments): void {
  const most = deletes && !squeezes ? 1 : 2;
  if (operands.length === 0) throw new UsageError('missing operand');
  if (operands.length === 1 && deletes === squeezes) {
    const purpose = deletes ? 'both deleting and squeezing repeats' : 'translating';
    throw new UsageError(`missing operand after '${operands[0]}'\nTwo strings must be given when ${purpose}.`);
  }
  if (operands.length <= most) return;
  const why = operands.length === 2 ? '\nOnly one string may be given when deleting without squeezing repeats.' : '';
  throw new UsageError(`extra operand '${operands[most]}'${why}`);
}

/** What each byte becomes, and which of the results are squeezed. */
function tablesOf({ options, operands }: TrArguments): { becomes: number[]; squeezed: boolean[] } {
  const listed = expandSet(operands[0] ?? '');
  const from = options.complement ? [...ALL_BYTES].filter((byte) => !listed.includes(byte)).join('') : listed;
  const to = operands[1] === undefined ? from : expandSet(operands[1], from.length);
  if (to === '' && from !== '' && !options.deletes && !options.truncates) {
    throw new CommandError('when not truncating set1, string2 must be non-empty');
  }
  const becomes = [...toByteArray(ALL_BYTES)];
  const length = options.truncates && !options.deletes ? Math.min(from.length, to.length) : from.length;
  for (let index = 0; index < length; index++) {
    becomes[from.charCodeAt(index)] = options.deletes ? DELETED : to.charCodeAt(Math.min(index, to.length - 1));
  }
  return { becomes, squeezed: [...ALL_BYTES].map((byte) => options.squeezes && to.includes(byte)) };
}

function translator(args: TrArguments): (text: Bytes) => Bytes {
  const { becomes, squeezed } = tablesOf(args);
  let previous = DELETED;
  return (text) => {
    const output = new Uint8Array(text.length);
    let length = 0;
    for (let index = 0; index < text.length; index++) {
      const byte = becomes[text.charCodeAt(index)] ?? DELETED;
      if (byte === DELETED || (byte === previous && squeezed[byte])) continue;
      output[length++] = byte;
      previous = byte;
    }
    return fromByteArray(output.subarray(0, length));
  };
}

export const tr = defineCommand({
  name: 'tr',
  summary: 'translate, squeeze or delete bytes',
  usage: '[OPTION]... SET1 [SET2]',
  notes: 'A set may hold ranges (a-z), classes ([:digit:]), escapes (\\n, \\012) and repeats ([x*3]).',
  options: OPTIONS,
  parsing: 'posix',
  *run(proc, args): Run {
    checkOperands(args);
    const translate = translator(args);
    const input = proc.stdin;
    yield* takeRest(input, (segment) => {
      const body = input.bodyOf(segment);
      proc.spend(body.length / TRANSLATED_BYTES_PER_WORK);
      proc.print(translate(body));
      // Only the first repeat can differ, when it continues a squeezed run.
      if (timesOf(segment) > 1) proc.print(block(translate(body), timesOf(segment) - 1));
    });
    return 0;
  },
});
