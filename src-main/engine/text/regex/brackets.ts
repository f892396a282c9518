import { characterEscape, perlClass } from './escapes.ts';
import type { Scanner } from './scanner.ts';
import { type CharSet, complement, NAMED_CLASSES, single, union, WORD } from './sets.ts';
import { RegexError } from './tree.ts';

const GNU_FAULTS = {
  unclosed: 'Unmatched [, [^, [:, [., or [=',
  range: 'Invalid range end',
  name: 'Invalid character class name',
  bareName: 'character class syntax is [[:space:]], not [:space:]',
};

const PERL_FAULTS: typeof GNU_FAULTS = {
  unclosed: 'missing terminating ] for character class',
  range: 'range out of order in character class',
  name: 'unknown POSIX class name',
  bareName: 'POSIX named classes are supported only within a class',
};

const faultsOf = ({ options }: Scanner): typeof GNU_FAULTS => (options.flavour === 'perl' ? PERL_FAULTS : GNU_FAULTS);

function namedClass(scanner: Scanner, name: string): CharSet {
  const set = name === 'word' && scanner.options.flavour === 'perl' ? WORD : NAMED_CLASSES.get(name);
  if (!set) throw new RegexError(faultsOf(scanner).name);
  return set;
}

/** One character, which may start or end a range, or a whole class. */
function member(scanner: Scanner): string | CharSet {
  const { flavour } = scanner.options;
  if (scanner.done) throw new RegexError(faultsOf(scanner).unclosed);
  const named = scanner.match(/\[:([^:\]]{0,32}):\]/y);
  if (named) return namedClass(scanner, named[1] ?? '');
  const collated = scanner.match(/\[([.=])(.{1,32}?)\1\]/sy)?.[2];
  if (collated && collated.length > 1) throw new RegexError('Invalid collation character');
  if (collated) return collated;
  if (flavour !== 'perl' && scanner.sees('[:')) throw new RegexError(GNU_FAULTS.unclosed);
  if ((flavour !== 'perl' && flavour !== 'awk') || !scanner.take('\\')) return scanner.next();
  if (scanner.take('b')) return '\b';
  return (flavour === 'perl' ? perlClass(scanner) : undefined) ?? characterEscape(scanner) ?? scanner.next();
}

function memberOrRange(scanner: Scanner): CharSet {
  const low = member(scanner);
  if (typeof low !== 'string') return low;
  if (scanner.sees('-]') || !scanner.take('-')) return single(low);
  const high = member(scanner);
  if (typeof high !== 'string' || high < low) throw new RegexError(faultsOf(scanner).range);
  return [[low.charCodeAt(0), high.charCodeAt(0)]];
}

/** Reads what follows an opening bracket. */
export function bracketed(scanner: Scanner): CharSet {
  const { flavour, multiline } = scanner.options;
  if (flavour !== 'awk' && scanner.match(/:[a-z]+:\]/y)) throw new RegexError(faultsOf(scanner).bareName);
  const negated = scanner.take('^');
  if (scanner.done && flavour !== 'perl') throw new RegexError('Invalid regular expression');
  const ranges = [...memberOrRange(scanner)];
  while (!scanner.take(']')) ranges.push(...memberOrRange(scanner));
  if (negated && multiline && flavour !== 'perl') ranges.push(...single('\n'));
  const set = scanner.cased(union(ranges));
  return negated ? complement(set) : set;
}
