import type { Command } from 'commander';
import type { Verified } from '#shared/class.ts';
import { verifySubject } from '../../api/classroom/verify.ts';
import { reported, UsageError } from '../../api/errors.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption } from '../arguments.ts';
import { print, printJson, warn } from '../output.ts';

export function addVerify(program: Command, workspace: Workspace): void {
  program
    .command('verify')
    .description('simulate episodes again, and say whether each is genuine, altered or unchecked')
    .argument('<id-or-file...>', "an episode's id, the start of one, or a bundle")
    .addOption(jsonOption())
    .action((subjects: string[], { json }: { json?: true }) => {
      const results: (Verified | { subject: string; error: string })[] = [];
      let status = 0;
      for (const subject of subjects) {
        try {
          for (const result of verifySubject(workspace, subject)) {
            results.push(result);
            if (!json) print(lineOf(result));
            if (result.verification !== 'genuine') status ||= 1;
          }
        } catch (cause) {
          const error = reported(cause);
          results.push({ subject, error });
          warn(`${subject} was not verified. ${error}`);
          status = Math.max(status, cause instanceof UsageError ? 2 : 1);
        }
      }
      if (json) printJson(results);
      process.exitCode = status;
    });
}

/** One line, whatever a trainee calls themselves. */
function lineOf({ id, drill, player, verification, reason }: Verified): string {
  return `${id}  ${verification}  ${drill ?? 'a surprise drill'} by ${player}. ${reason}`
    .replace(/[\n\t]/g, ' ')
    .trim();
}
