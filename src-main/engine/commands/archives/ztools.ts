import { defineCommand } from '../../kernel/command.ts';
import { runProgram } from '../../kernel/exec.ts';
import { parseArguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { ContentStream } from '../../kernel/streams.ts';
import { type Bytes, wordsOf } from '../../text/bytes.ts';
import { isCompressed } from '../../world/files/gzip.ts';
import { segmentsOf } from '../files/transfer.ts';
import { must, succeeds } from '../operands.ts';
import { unpack } from './gzip.ts';

const TROUBLE = 2;

/** Runs a program on what a file holds, unpacked if it is compressed. */
function* runOn(proc: Proc, path: Bytes, argv: readonly Bytes[]): Run {
  let status = TROUBLE;
  yield* succeeds(proc, function* (): Run<void> {
    const input = must(path, () => proc.open(path));
    const content = yield* segmentsOf(proc, input);
    input.close();
    const plain = new ContentStream(isCompressed(content) ? unpack(proc, content, path) : content);
    status = yield* runProgram(proc, argv, { descriptors: new Map(proc.descriptors).set(0, plain) });
  });
  return status;
}

export const zgrep = defineCommand({
  name: 'zgrep',
  summary: 'search files that may be compressed',
  usage: '[GREP_OPTION]... PATTERN [FILE]...',
  parsing: 'raw',
  usageStatus: TROUBLE,
  options: {},
  *run(proc, args): Run {
    const grammar = proc.machine.commands.get('grep') ?? { options: {} };
    const { given, operands } = parseArguments(grammar, ['grep', ...args.operands]);
    const flags = given.map(({ name, value }) => {
      const spec = Object.entries(grammar.options).find(([key]) => key === name)?.[1];
      const flag = wordsOf(spec?.flags ?? '').at(-1) ?? '';
      return value === '' && (!spec?.value || spec.optional)
        ? flag
        : `${flag}${flag.startsWith('--') ? '=' : ''}${value}`;
    });
    const pattern = flags.some((flag) => /^--(regexp|file)=/.test(flag)) ? [] : operands.splice(0, 1);
    if (args.operands.length === 0) throw new UsageError('missing pattern');
    const statuses = new Set<number>();
    for (const path of operands.length > 0 ? operands : ['-']) {
      const naming = [...(operands.length > 1 ? ['-H'] : []), ...(path === '-' ? [] : [`--label=${path}`])];
      statuses.add(yield* runOn(proc, path, ['grep', ...naming, ...flags, '--', ...pattern]));
    }
    const worst = Math.max(...statuses);
    return worst >= TROUBLE ? worst : Math.min(...statuses);
  },
});

export const zless = defineCommand({
  name: 'zless',
  aliases: ['zmore'],
  summary: 'page through files that may be compressed',
  usage: '[LESS_OPTION]... [FILE]...',
  parsing: 'raw',
  options: {},
  *run(proc, { operands }): Run {
    const flags = operands.filter((word) => /^[-+]./.test(word));
    const paths = operands.filter((word) => !flags.includes(word));
    let status = 0;
    for (const path of paths.length > 0 ? paths : ['-'])
      status = (yield* runOn(proc, path, ['less', ...flags])) || status;
    return status;
  },
});
