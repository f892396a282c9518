import type { Arguments } from '../../../kernel/options.ts';

export const GREP_OPTIONS = {
  extended: { flags: '-E --extended-regexp', help: 'patterns are extended regular expressions' },
  fixed: { flags: '-F --fixed-strings', help: 'patterns are plain strings' },
  basic: { flags: '-G --basic-regexp', help: 'patterns are basic regular expressions (the default)' },
  perl: { flags: '-P --perl-regexp', help: 'patterns are Perl regular expressions' },
  pattern: { flags: '-e --regexp', value: 'PATTERNS', repeats: true, help: 'look for these too' },
  patternFile: { flags: '-f --file', value: 'FILE', repeats: true, help: 'read patterns from a file' },
  ignoreCase: { flags: '-i -y --ignore-case', help: 'ignore case' },
  keepCase: { flags: '--no-ignore-case', help: 'undo -i' },
  word: { flags: '-w --word-regexp', help: 'match whole words only' },
  line: { flags: '-x --line-regexp', help: 'match whole lines only' },
  nullData: { flags: '-z --null-data', help: 'lines end in a zero byte' },
  noMessages: { flags: '-s --no-messages', help: 'say nothing of files that cannot be read' },
  invert: { flags: '-v --invert-match', help: 'select the lines that do not match' },
  maxCount: { flags: '-m --max-count', value: 'NUM', help: 'stop after this many selected lines' },
  byteOffset: { flags: '-b --byte-offset', help: 'show the byte offset' },
  lineNumber: { flags: '-n --line-number', help: 'show the line number' },
  lineBuffered: { flags: '--line-buffered', help: 'pass each line on at once, which this grep always does' },
  withName: { flags: '-H --with-filename', help: 'show the file name' },
  withoutName: { flags: '-h --no-filename', help: 'hide the file name' },
  label: { flags: '--label', value: 'LABEL', help: 'the name to show for standard input' },
  onlyMatching: { flags: '-o --only-matching', help: 'show only the parts that match' },
  quiet: { flags: '-q --quiet --silent', help: 'print nothing, and stop at the first match' },
  binaryFiles: { flags: '--binary-files', value: 'TYPE', help: 'binary, text or without-match' },
  text: { flags: '-a --text', help: 'treat binary files as text' },
  skipBinary: { flags: '-I', help: 'skip binary files' },
  directories: { flags: '-d --directories', value: 'ACTION', help: 'read, recurse or skip' },
  devices: { flags: '-D --devices', value: 'ACTION', help: 'read or skip' },
  recursive: { flags: '-r --recursive', help: 'search directories' },
  dereference: { flags: '-R --dereference-recursive', help: 'search directories, following every symbolic link' },
  include: { flags: '--include', value: 'GLOB', repeats: true, help: 'search only files with such names' },
  exclude: { flags: '--exclude', value: 'GLOB', repeats: true, help: 'skip files with such names' },
  excludeFrom: { flags: '--exclude-from', value: 'FILE', repeats: true, help: 'read names to skip from a file' },
  excludeDirectory: { flags: '--exclude-dir', value: 'GLOB', repeats: true, help: 'skip directories with such names' },
  listOthers: { flags: '-L --files-without-match', help: 'name the files with no selected line' },
  list: { flags: '-l --files-with-matches', help: 'name the files with a selected line' },
  count: { flags: '-c --count', help: 'count the selected lines' },
  nullAfterName: { flags: '-Z --null', help: 'put a zero byte after each file name' },
  before: { flags: '-B --before-context', value: 'NUM', help: 'show lines before each match' },
  after: { flags: '-A --after-context', value: 'NUM', help: 'show lines after each match' },
  context: { flags: '-C --context', value: 'NUM', help: 'show lines on both sides; also -NUM' },
  separator: { flags: '--group-separator', value: 'SEP', help: 'the line between groups' },
  noSeparator: { flags: '--no-group-separator', help: 'no line between groups' },
  colour: { flags: '--color --colour', value: 'WHEN', optional: true, help: 'always, never or auto' },
  keepReturns: { flags: '-U --binary', help: 'keep carriage returns, as Linux always does' },
} as const;

export type GrepArguments = Arguments<typeof GREP_OPTIONS>;
type OptionName = keyof typeof GREP_OPTIONS;

export const TROUBLE = 2;

/** Of options that override each other, the one that was given last. */
export function lastOf({ given }: GrepArguments, ...names: OptionName[]): GrepArguments['given'][number] | undefined {
  return given.findLast(({ name }) => names.includes(name));
}
