import type { Arguments } from '../../../kernel/options.ts';

export const OPTIONS = {
  normal: { flags: '--normal', help: 'the plain format (the default)' },
  unified: { flags: '-u', help: 'the unified format, with 3 lines of context' },
  unifiedWith: { flags: '-U', value: 'N', help: 'the unified format, with N lines' },
  unifiedLong: { flags: '--unified', value: 'N', optional: true, help: 'the same as -u or -U' },
  context: { flags: '-c', help: 'the context format, with 3 lines of context' },
  contextWith: { flags: '-C', value: 'N', help: 'the context format, with N lines' },
  contextLong: { flags: '--context', value: 'N', optional: true, help: 'the same as -c or -C' },
  sideBySide: { flags: '-y --side-by-side', help: 'two columns' },
  width: { flags: '-W --width', value: 'N', help: 'the width of both columns together (130)' },
  onlyChanges: { flags: '--suppress-common-lines', help: 'with -y, leave out what is the same' },
  brief: { flags: '-q --brief', help: 'only say whether files differ' },
  reportSame: { flags: '-s --report-identical-files', help: 'say so when files are the same' },
  labels: { flags: '-L --label', value: 'TEXT', repeats: true, help: 'show TEXT instead of a name and time' },
  colour: { flags: '--color', value: 'WHEN', optional: true, help: 'never, always or auto' },
  recursive: { flags: '-r --recursive', help: 'compare subdirectories too' },
  newFile: { flags: '-N --new-file', help: 'treat a missing file as empty' },
  excluded: { flags: '-x --exclude', value: 'GLOB', repeats: true, help: 'skip the names that match' },
  ignoreCase: { flags: '-i --ignore-case', help: 'ignore case' },
  ignoreTrailing: { flags: '-Z --ignore-trailing-space', help: 'ignore white space at the end of a line' },
  ignoreAmount: { flags: '-b --ignore-space-change', help: 'ignore the amount of white space' },
  ignoreSpace: { flags: '-w --ignore-all-space', help: 'ignore all white space' },
  ignoreBlank: { flags: '-B --ignore-blank-lines', help: 'ignore changes that have only empty lines' },
  ignored: { flags: '-I --ignore-matching-lines', value: 'REGEX', repeats: true, help: 'or only lines that match' },
  stripReturns: { flags: '--strip-trailing-cr', help: 'drop a carriage return at the end of a line' },
  asText: { flags: '-a --text', help: 'treat binary files as text' },
  minimal: { flags: '-d --minimal', help: 'find the fewest changes, which is always done' },
} as const;

export const NOT_SIMULATED = `-e --ed -n --rcs --left-column -p --show-c-function -F --show-function-line -t --expand-tabs
  -T --initial-tab --tabsize --suppress-blank-empty -l --paginate --no-dereference --unidirectional-new-file
  --ignore-file-name-case --no-ignore-file-name-case -X --exclude-from -S --starting-file --from-file --to-file
  -E --ignore-tab-expansion -D --ifdef --old-group-format --new-group-format --changed-group-format
  --unchanged-group-format --line-format --old-line-format --new-line-format --unchanged-line-format --horizon-lines
  --speed-large-files --palette -v`;

export type DiffArguments = Arguments<typeof OPTIONS>;
export type DiffOptions = DiffArguments['options'];
