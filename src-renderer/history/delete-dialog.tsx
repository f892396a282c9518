import type { ReactNode } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { FormModal } from '../components/modal.tsx';
import { forgetDrafts } from '../editor/drafts.ts';
import { formatCount, formatDate } from '../format.ts';
import { putAsideIfCurrent } from '../playing/current.ts';

async function deleteEpisodes(ids: string[]): Promise<void> {
  for (const id of ids) await putAsideIfCurrent(id);
  await call('history.delete', { ids });
  for (const id of ids) forgetDrafts(id, []);
}

interface DeleteDialogProps {
  episodes: EpisodeSummary[];
  onDeleted(): void;
  onClose(): void;
}

export function DeleteDialog({ episodes, onDeleted, onClose }: DeleteDialogProps): ReactNode {
  const only = episodes.length === 1 ? episodes[0] : undefined;
  const loss = only
    ? `“${only.title}”, played by ${only.player} on ${formatDate(only.startedAt)}, will be deleted, with its score, notes and postmortem.`
    : 'They will be deleted, with their scores, notes and postmortems.';
  return (
    <FormModal
      title={only ? 'Delete this episode?' : `Delete ${formatCount(episodes.length, 'episode')}?`}
      description={`${loss} This cannot be undone.`}
      submitLabel="Delete"
      dangerous
      onSubmit={() => deleteEpisodes(episodes.map(({ id }) => id)).then(onDeleted, reportError)}
      onClose={onClose}
    />
  );
}
