import type { Change } from '../kernel/job.ts';
import { decodeUtf8 } from '../text/bytes.ts';
import { CHANGE_LOG } from '../world/change-log.ts';
import type { StepRecord } from './conduct.ts';

/** It has a service take up what was changed before. */
export const isLoading = ({ verb }: Change): boolean => /^(?:started|restarted|reloaded)$/.test(verb);

/** Leaves out notes in the change log, and files that came and went, such as those of `sed -i` and `ln -f`. */
function withoutTraces(changes: readonly Change[]): readonly Change[] {
  const isTrace = ({ kind, host, subject }: Change): boolean => {
    if (kind !== 'file') return false;
    const verbs = changes.filter((each) => each.host === host && each.subject === subject).map(({ verb }) => verb);
    return subject === CHANGE_LOG || (verbs[0] === 'created' && ['moved', 'removed'].includes(verbs.at(-1) ?? ''));
  };
  const lasting = changes.filter((change) => !isTrace(change));
  return lasting.length > 0 ? lasting : changes;
}

/** A step in one sentence: the change that says most, and the restart that made it count. */
export function describeChanges(step: StepRecord): string {
  const changes = withoutTraces(step.changes);
  const loading = changes.findLast(isLoading);
  // A stop before a start is part of a restart.
  const edits = changes.filter(
    (change) => !isLoading(change) && !(change.kind === 'unit' && change.subject === loading?.subject),
  );
  // A setting says more than the files that were touched on the way, and any of those more than a log.
  const edit =
    edits.findLast(({ kind }) => kind !== 'file') ??
    edits.findLast(({ subject }) => !subject.startsWith('/var/log/')) ??
    edits.at(-1);
  const told = [edit ?? [], loading ?? []].flat();
  const hasOthers =
    step.changeCount > step.changes.length ||
    changes.some((change) => !told.some(({ subject }) => subject === change.subject));
  const summary = told.map(({ verb, subject }) => `${verb} ${subject}`).join(' and ');
  const text = decodeUtf8(hasOthers ? `${summary}, among other changes` : summary);
  return text.charAt(0).toUpperCase() + text.slice(1);
}
