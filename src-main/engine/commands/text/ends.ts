import type { Proc } from '../../kernel/proc.ts';
import type { Bytes } from '../../text/bytes.ts';
import { terminatorOf, ZERO_OPTION } from './input.ts';
import { type Portion, parseCount } from './portions.ts';

/** The options that head and tail share. */
export const END_OPTIONS = {
  quiet: { flags: '-q --quiet --silent', help: 'never print file names' },
  verbose: { flags: '-v --verbose', help: 'always print file names' },
  zero: ZERO_OPTION,
} as const;

interface EndArguments {
  options: { zero: boolean };
  given: readonly { name: string; value: Bytes }[];
  operands: readonly Bytes[];
}

/** What the last `-n` or `-c` asks for, and the sign before its count. */
export function portionOf({ options, given }: EndArguments): Portion & { sign: string } {
  const { name = 'lines', value = '10' } = given.findLast((use) => use.name === 'lines' || use.name === 'bytes') ?? {};
  const sign = /^[-+]/.exec(value)?.[0] ?? '';
  const count = parseCount(value.slice(sign.length), `invalid number of ${name}`);
  return { count, sign, terminator: name === 'lines' ? terminatorOf(options) : undefined };
}

export const cannotOpen = (path: Bytes, reason: string): Bytes => `cannot open '${path}' for reading: ${reason}`;

/** Gives a function that prints the `==> name <==` line, if the arguments call for one. */
export function headerPrinter(proc: Proc, { given, operands }: EndArguments): (path: Bytes) => void {
  const choice = given.findLast(({ name }) => name === 'quiet' || name === 'verbose');
  const isWanted = choice ? choice.name === 'verbose' : operands.length > 1;
  let gap = '';
  return (path) => {
    if (isWanted) proc.print(`${gap}==> ${path === '-' ? 'standard input' : path} <==\n`);
    gap = '\n';
  };
}

/** Says so if `path` is a directory, which can be opened but not read. */
export function reportsDirectory(proc: Proc, path: Bytes): boolean {
  const isDirectory = proc.files.peek(path)?.kind === 'directory';
  if (isDirectory) proc.warn(`error reading '${path}': Is a directory`);
  return isDirectory;
}
