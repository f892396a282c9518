import { defineCommand } from '../../kernel/command.ts';
import { parseArguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { type ModeChange, octalMode, parseMode, permissionString } from '../../world/files/modes.ts';
import { must } from '../operands.ts';
import { ATTRIBUTE_OPTIONS, changeEach } from './attributes.ts';
import { quoted } from './conventions.ts';

const GRAMMAR = { options: ATTRIBUTE_OPTIONS };

const described = (mode: number): string => `${octalMode(mode)} (${permissionString(mode)})`;

/** A mode such as `-x` looks like an option, so it is taken out before the options are read. */
function withoutDashedModes(words: readonly Bytes[]): { modes: Bytes[]; rest: Bytes[] } {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const isMode = (word: Bytes, index: number): boolean => index < end && /^-[rwxXstugoa0-7]/.test(word);
  return { modes: words.filter(isMode), rest: words.filter((word, index) => !isMode(word, index)) };
}

function changeFrom(proc: Proc, reference: Bytes | undefined, text: Bytes): ModeChange {
  if (reference !== undefined) {
    const { mode } = must(`failed to get attributes of ${quoted(reference)}`, () => proc.files.stat(reference));
    return () => mode;
  }
  const change = parseMode(text);
  if (!change) throw new UsageError(`invalid mode: '${text}'`);
  return change;
}

export const chmod = defineCommand({
  name: 'chmod',
  summary: 'change file mode bits',
  usage: '[OPTION]... MODE[,MODE]... FILE...',
  notes: 'A MODE is octal, such as 644, or symbolic, such as u+x,go-w or a=rX.',
  parsing: 'raw',
  options: ATTRIBUTE_OPTIONS,
  *run(proc, args): Run {
    const { modes, rest } = withoutDashedModes(args.operands);
    const { options, operands } = parseArguments(GRAMMAR, [args.calledAs, ...rest]);
    const text = modes.join(',') || (options.reference === undefined ? operands.shift() : undefined);
    if (operands.length === 0) throw new UsageError(`missing operand${text && !modes[0] ? ` after '${text}'` : ''}`);
    const change = changeFrom(proc, options.reference, text ?? '');
    return yield* changeEach(proc, operands, options, 'start', ({ path, inode, depth }) => {
      if (inode.kind === 'symlink' && depth === 0) {
        throw new CommandError(`cannot operate on dangling symlink ${quoted(path)}`);
      }
      if (inode.kind === 'symlink') return;
      proc.spend(20 + (text?.length ?? 0));
      const before = inode.mode;
      const after = change(before, inode.kind === 'directory', proc.process.umask);
      must(`changing permissions of ${quoted(path)}`, () => proc.files.chmod(path, after));
      if (after !== before && (options.changes || options.verbose)) {
        proc.print(`mode of ${quoted(path)} changed from ${described(before)} to ${described(after)}\n`);
      } else if (options.verbose) proc.print(`mode of ${quoted(path)} retained as ${described(before)}\n`);
    });
  },
});
