import type { Arguments } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';

export const OPTIONS = {
  types: { flags: '-t --type', value: 'TYPE', repeats: true, help: 'list units of this type' },
  states: { flags: '--state', value: 'STATE', repeats: true, help: 'list units in this state' },
  failed: { flags: '--failed', help: 'list failed units' },
  all: { flags: '-a --all', help: 'list inactive units too' },
  properties: { flags: '-p --property', value: 'NAME', repeats: true, help: 'show only this property' },
  values: { flags: '-P', value: 'NAME', repeats: true, help: 'the same as --value -p NAME' },
  value: { flags: '--value', help: 'show values without their names' },
  lines: { flags: '-n --lines', value: 'N', help: 'how many journal lines status prints' },
  output: { flags: '-o --output', value: 'MODE', help: 'the form of those lines, as for journalctl' },
  signal: { flags: '-s --signal', value: 'SIGNAL', help: 'what kill sends instead of TERM' },
  whom: { flags: '--kill-whom --kill-who', value: 'WHOM', help: 'main, control or all' },
  now: { flags: '--now', help: 'also start what is enabled, or stop what is disabled or masked' },
  noBlock: { flags: '--no-block', help: 'do not wait for the job' },
  force: { flags: '-f --force', help: 'with edit, create a unit that does not exist' },
  full: { flags: '-l --full', help: 'with edit, the whole unit; lines are never cut short' },
  reverse: { flags: '--reverse', help: 'with list-dependencies, what wants the unit' },
  quiet: { flags: '-q --quiet', help: 'print less' },
  noLegend: { flags: '--no-legend', help: 'leave out the heading and the footer of a list' },
  plain: { flags: '--plain', help: 'leave out bullets and tree lines' },
  usual: { flags: '--no-pager --system --no-ask-password', help: 'what is always done here' },
} as const;

export type Options = Arguments<typeof OPTIONS>['options'];

export interface Request {
  proc: Proc;
  verb: string;
  /** The operands after the verb. */
  words: Bytes[];
  options: Options;
}

export type Verb = (request: Request) => Run | number;

export const commaSeparated = (lists: readonly Bytes[]): Bytes[] => lists.flatMap((list) => list.split(','));
