import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { forEach, must } from '../operands.ts';
import { lastOf, quoted } from './conventions.ts';
import { Copier, mayReplace } from './copying.ts';
import { arrow, backUp, DESTINATION_OPTIONS, type Pair, pairUp } from './destinations.ts';
import { Removal } from './rm.ts';
import { ALL_ATTRIBUTES } from './transfer.ts';

/** The source goes only once all of it has arrived. */
function* moveAcrossMounts(proc: Proc, pair: Pair, verbose: boolean): Run<boolean> {
  const [from, to] = pair;
  if (proc.files.peek(to, false)?.entries?.size) {
    const subject = `${quoted(from)} to ${quoted(to)}`;
    throw new CommandError(`inter-device move failed: ${subject}; unable to remove target: Directory not empty`);
  }
  const copier = new Copier(proc, {
    follow: 'never',
    recursive: true,
    kept: ALL_ATTRIBUTES,
    verbose,
    removeFirst: true,
  });
  if (!(yield* copier.copy(pair))) return false;
  const removal = new Removal(proc, { asking: 'never', recursive: true, verbose });
  yield* removal.run(from);
  return !removal.failed;
}

export const mv = defineCommand({
  name: 'mv',
  summary: 'move or rename files',
  usage: '[OPTION]... SOURCE... DEST',
  options: {
    force: { flags: '-f --force', help: 'never ask' },
    interactive: { flags: '-i --interactive', help: 'ask before overwriting' },
    noClobber: { flags: '-n --no-clobber', help: 'never overwrite' },
    update: { flags: '-u --update', help: 'overwrite only older files' },
    ...DESTINATION_OPTIONS,
  },
  notSimulated: '--strip-trailing-slashes -Z --context',
  *run(proc, { options, operands, given }): Run {
    const { files } = proc;
    const replacing = { update: options.update, clobber: lastOf(given, 'force', 'interactive', 'noClobber') };
    let failed = false;
    const status = yield* forEach(proc, pairUp(proc, operands, options), function* (pair): Run<void> {
      const [from, to] = pair;
      const source = must(`cannot stat ${quoted(from)}`, () => files.stat(from, false));
      const existing = files.peek(to, false);
      if (existing && !(yield* mayReplace(proc, pair, source, existing, replacing))) return;
      const backup = backUp(proc, to, options);
      const failure = attempt(() => files.rename(from, to));
      if (!(failure instanceof SystemError)) return proc.print(options.verbose ? `renamed ${arrow(pair, backup)}` : '');
      if (failure.code === 'EINVAL') {
        throw new CommandError(`cannot move ${quoted(from)} to a subdirectory of itself, ${quoted(to)}`);
      }
      if (failure.code !== 'EXDEV')
        throw new CommandError(`cannot move ${quoted(from)} to ${quoted(to)}: ${failure.message}`);
      if (!(yield* moveAcrossMounts(proc, pair, options.verbose))) failed = true;
    });
    return failed ? 1 : status;
  },
});
