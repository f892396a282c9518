import { ExecError, exec } from '../../kernel/exec.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';

/** What the tools that run another program give when they fail themselves. */
export const WRAPPER_STATUS = 125;

export const failedToRun = (name: Bytes, reason: string): Bytes => `failed to run command '${name}': ${reason}`;

/** Becomes another program, with the calling tool's own words if that fails. */
export function* handOver(proc: Proc, argv: readonly Bytes[], describe = failedToRun): Run {
  try {
    return yield* exec(proc, argv);
  } catch (error) {
    if (!(error instanceof ExecError)) throw error;
    throw new CommandError(describe(argv[0] ?? '', error.message), error.status);
  }
}
