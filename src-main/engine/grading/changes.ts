import type { Change } from '../kernel/job.ts';
import { decodeUtf8 } from '../text/bytes.ts';
import type { StepRecord } from './conduct.ts';

export function describeChanges({ changes, changeCount }: StepRecord): string {
  // A unit or a setting says more than the files that were touched on the way.
  const telling: Change | undefined = changes.findLast((change) => change.kind !== 'file') ?? changes.at(-1);
  const others = new Set(changes.map((change) => change.subject)).size > 1 || changeCount > changes.length;
  const text = decodeUtf8(`${telling?.verb} ${telling?.subject}${others ? ', among other changes' : ''}`);
  return text.charAt(0).toUpperCase() + text.slice(1);
}
