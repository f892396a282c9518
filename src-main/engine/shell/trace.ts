import type { Run } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import { expandString } from './expand/words.ts';
import type { Shell } from './shell.ts';

/** Prints a line for `set -x`. */
export function* trace(shell: Shell, text: Bytes): Run<void> {
  const { options, substitutionStatus } = shell;
  shell.setOption('xtrace', false);
  try {
    const prefix = yield* expandString(shell, shell.variables.text('PS4') ?? '');
    shell.proc.printError(`${prefix.charAt(0).repeat(shell.traceDepth)}${prefix}${text}\n`);
  } finally {
    shell.options = options;
    shell.substitutionStatus = substitutionStatus;
  }
}
