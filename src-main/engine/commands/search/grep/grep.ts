import { defineCommand } from '../../../kernel/command.ts';
import type { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { formatName } from './format.ts';
import { GREP_OPTIONS, type GrepArguments, lastOf, TROUBLE } from './options.ts';
import { readPatterns } from './patterns.ts';
import { Scan } from './scan.ts';
import { type Settings, settingsOf } from './settings.ts';
import { selectionOf, type Target, targetsOf } from './targets.ts';

const USAGE = '[OPTION]... PATTERNS [FILE]...';

/** One run over all the files. */
class Search {
  matched = false;
  failed = false;
  readonly #proc: Proc;
  readonly #args: GrepArguments;
  readonly #settings: Settings;

  constructor(proc: Proc, args: GrepArguments, settings: Settings) {
    this.#proc = proc;
    this.#args = args;
    this.#settings = settings;
  }

  *visit({ path, isInDirectory, failure }: Target, isOneOfMany: boolean): Run<void> {
    const name = path === '-' ? (this.#args.options.label ?? '(standard input)') : path;
    const naming = lastOf(this.#args, 'withName', 'withoutName')?.name;
    const shownName = (naming ? naming === 'withName' : isOneOfMany || isInDirectory) ? name : undefined;
    const input = failure ?? attempt(() => this.#proc.open(path));
    if (input instanceof SystemError) return this.#complain(name, input.message);
    const scan = new Scan(this.#proc, this.#settings, shownName, this.matched);
    try {
      if (this.#wouldReadOwnOutput(this.#proc.inodeOf(input.stream)?.number))
        return this.#complain(name, 'input file is also the output');
      yield* scan.read(input);
    } catch (error) {
      if (!(error instanceof SystemError && error.code === 'EISDIR')) throw error;
      this.#complain(name, error.message);
    } finally {
      input.close();
    }
    this.#report(scan, name, shownName);
  }

  #wouldReadOwnOutput(inode: number | undefined): boolean {
    const { report, maxCount } = this.#settings;
    const output = this.#proc.inodeOf(this.#proc.stream(1));
    return report === 'lines' && maxCount > 1 && inode !== undefined && inode === output?.number;
  }

  #complain(name: Bytes, reason: string): void {
    this.failed = true;
    if (!this.#args.options.noMessages) this.#proc.warn(`${name}: ${reason}`);
  }

  #report({ count, binaryMatch }: Scan, name: Bytes, shownName: Bytes | undefined): void {
    const settings = this.#settings;
    this.matched ||= count > 0;
    if (binaryMatch) this.#proc.warn(`${name}: binary file matches`);
    if (settings.report === 'count') this.#proc.print(`${formatName(settings, shownName, ':')}${count}\n`);
    if (settings.report === (count > 0 ? 'list' : 'listOthers')) this.#proc.print(formatName(settings, name, '\n'));
  }
}

/** GNU grep does not even open its files then, so -c prints no count. */
function selectsNothing({ options }: GrepArguments, { maxCount }: Settings, patterns: Bytes[]): boolean {
  return maxCount === 0 || (patterns.length === 0 && !options.invert);
}

function describeMisuse({ message }: UsageError): Bytes {
  return `${message && `grep: ${message}\n`}Usage: grep ${USAGE}\nTry 'grep --help' for more information.\n`;
}

export const grep = defineCommand({
  name: 'grep',
  aliases: ['egrep', 'fgrep'],
  summary: 'print the lines that match a pattern',
  usage: USAGE,
  notes:
    'The status is 0 if a line was selected, 1 if none was, and 2 for an error.\negrep is grep -E, and fgrep is grep -F.',
  options: GREP_OPTIONS,
  notSimulated: '-T --initial-tab -V -u --unix-byte-offsets',
  numeric: 'context',
  usageStatus: TROUBLE,
  describeMisuse,
  *run(proc, args): Run {
    proc.name = 'grep';
    const { regex, patterns, paths } = yield* readPatterns(proc, args);
    const settings = settingsOf(proc, args, regex);
    const selection = yield* selectionOf(proc, args);
    if (selectsNothing(args, settings, patterns) && settings.report !== 'listOthers') return 1;
    const search = new Search(proc, args, settings);
    const byDefault = selection.directories === 'recurse' ? undefined : '-';
    for (const operand of paths.length > 0 ? paths : [byDefault]) {
      for (const target of targetsOf(proc, selection, operand)) {
        yield* search.visit(target, paths.length > 1);
        if (search.matched && settings.report === 'nothing') return 0;
      }
    }
    if (search.failed) return TROUBLE;
    return search.matched ? 0 : 1;
  },
});
