import type { Proc } from '../../kernel/proc.ts';
import { CommandError } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { compileRegex, type Regex, RegexError } from '../../text/regex/index.ts';

/** Compiles a basic regular expression from the command line. A bad one ends the command with `status`. */
export function basicRegex(proc: Proc, source: Bytes, status: number): Regex {
  try {
    return compileRegex(source, { flavour: 'basic' }, (work) => proc.spend(work));
  } catch (error) {
    throw error instanceof RegexError ? new CommandError(error.message, status) : error;
  }
}
