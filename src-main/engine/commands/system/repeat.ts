import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';

const REPORT_WORK = 200;

/** Reports `count` times with a pause between. Without a count it goes on until it is interrupted. */
export function* repeatEvery(
  proc: Proc,
  ms: number,
  count: number | undefined,
  report: (index: number) => Run<void>,
): Run<void> {
  for (let index = 0; index < (count ?? Number.POSITIVE_INFINITY); index++) {
    if (index > 0) yield* proc.sleep(ms, count === undefined ? 'follow' : 'sleep');
    proc.spend(REPORT_WORK);
    yield* report(index);
    yield* proc.pause();
  }
}
