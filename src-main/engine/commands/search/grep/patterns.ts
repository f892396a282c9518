import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Bytes, linesOf } from '../../../text/bytes.ts';
import { compileRegex, type Regex, RegexError, type RegexOptions } from '../../../text/regex/index.ts';
import { SystemError } from '../../../world/errno.ts';
import { baseName } from '../../../world/files/paths.ts';
import { type GrepArguments, lastOf, TROUBLE } from './options.ts';

const FLAVOURS = ['basic', 'extended', 'fixed', 'perl'] as const;

export function* linesIn(proc: Proc, path: Bytes): Run<Bytes[]> {
  try {
    const text = yield* proc.open(path).all();
    proc.spend(text.length / 2);
    return linesOf(text);
  } catch (error) {
    throw error instanceof SystemError ? new CommandError(`${path}: ${error.message}`, TROUBLE) : error;
  }
}

function flavourOf({ options, calledAs }: GrepArguments): RegexOptions['flavour'] {
  const implied = { basic: '', extended: 'egrep', fixed: 'fgrep', perl: '' };
  const chosen = FLAVOURS.filter((flavour) => options[flavour] || implied[flavour] === baseName(calledAs));
  if (chosen.length > 1) throw new CommandError('conflicting matchers specified', TROUBLE);
  return chosen[0] ?? 'basic';
}

function compile(proc: Proc, args: GrepArguments, patterns: Bytes[]): Regex {
  const options: RegexOptions = {
    flavour: flavourOf(args),
    ignoreCase: lastOf(args, 'ignoreCase', 'keepCase')?.name === 'ignoreCase',
  };
  if (args.options.word) options.whole = 'word';
  if (args.options.line) options.whole = 'text';
  if (options.flavour === 'perl' && new Set(patterns).size > 1) {
    throw new CommandError('the -P option only supports a single pattern', TROUBLE);
  }
  try {
    return compileRegex(patterns, options, (work) => proc.spend(work));
  } catch (error) {
    throw error instanceof RegexError ? new CommandError(error.message, TROUBLE) : error;
  }
}

/** The patterns as one expression, and the operands that are left to name files. */
export function* readPatterns(
  proc: Proc,
  args: GrepArguments,
): Run<{ regex: Regex; patterns: Bytes[]; paths: Bytes[] }> {
  const { options, operands } = args;
  const isFirstOperand = options.pattern.length + options.patternFile.length === 0;
  if (isFirstOperand && operands.length === 0) throw new UsageError('');
  const lists = (isFirstOperand ? operands.slice(0, 1) : options.pattern).map((text) => text.split('\n'));
  for (const path of options.patternFile) lists.push(yield* linesIn(proc, path));
  const patterns = lists.flat();
  return { regex: compile(proc, args, patterns), patterns, paths: operands.slice(isFirstOperand ? 1 : 0) };
}
