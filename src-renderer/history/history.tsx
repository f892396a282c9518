import './history.css';
import { Inbox, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import { call } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { reportError } from '../app/notices.ts';
import { OUTCOMES } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { SearchBox, Select } from '../components/fields.tsx';
import { FormModal } from '../components/modal.tsx';
import { forgetDrafts } from '../editor/drafts.ts';
import { ExportDialog } from '../episode/export-dialog.tsx';
import { formatCount, formatDate } from '../format.ts';
import { putAsideIfCurrent, resumeEpisode } from '../playing/current.ts';
import { EpisodeTable } from './episode-table.tsx';
import { useEpisodes } from './use-episodes.ts';

const STATUSES: [string, string][] = [
  ['', 'All outcomes'],
  ...Object.entries(OUTCOMES).map(([outcome, { label }]): [string, string] => [outcome, label]),
  ['unfinished', 'Unfinished'],
];

async function deleteEpisode(id: string): Promise<void> {
  await putAsideIfCurrent(id);
  await call('history.delete', { ids: [id] });
  forgetDrafts(id, []);
}

function NoEpisodes({ filtered, onClear }: { filtered: boolean; onClear(): void }): ReactNode {
  return filtered ? (
    <EmptyState icon={SearchX} title="No episode matches" text="Try other words, or another outcome.">
      <Button onClick={onClear}>Clear filters</Button>
    </EmptyState>
  ) : (
    <EmptyState
      icon={Inbox}
      title="No episodes yet"
      text="Every drill you play is kept here, with its debrief and a replay."
    >
      <Button look="primary" onClick={() => navigate({ screen: 'drills' })}>
        Choose a drill
      </Button>
    </EmptyState>
  );
}

export function History(): ReactNode {
  const [search, setSearch] = useState('');
  const [status, setStatus] = useState('');
  const [exporting, setExporting] = useState<EpisodeSummary | null>(null);
  const [deleting, setDeleting] = useState<EpisodeSummary | null>(null);
  const [loaded, onScroll] = useEpisodes(search, status);
  const list = loaded.value;

  function clearFilters(): void {
    setSearch('');
    setStatus('');
  }

  return (
    <div className="page">
      <header className="row page-header">
        <h1>History</h1>
        <p className="muted" role="status">
          {list && formatCount(list.total, 'episode')}
        </p>
      </header>
      <search className="row">
        <SearchBox label="Search history" value={search} onChange={setSearch} />
        <Select label="Outcome" value={status} options={STATUSES} onChange={setStatus} />
      </search>
      {!list && <NotLoaded what="your history" loaded={loaded} />}
      {list?.total === 0 && <NoEpisodes filtered={search !== '' || status !== ''} onClear={clearFilters} />}
      {list && list.total > 0 && (
        <EpisodeTable
          key={`${status} ${search}`}
          list={list}
          onScroll={onScroll}
          onResume={({ id }) => resumeEpisode(id).then(loaded.reload)}
          onExport={setExporting}
          onDelete={setDeleting}
        />
      )}
      {exporting && <ExportDialog ids={[exporting.id]} onClose={() => setExporting(null)} />}
      {deleting && (
        <FormModal
          title="Delete this episode?"
          description={`“${deleting.title}” of ${formatDate(deleting.startedAt)} will be deleted, with its score and postmortem. This cannot be undone.`}
          submitLabel="Delete"
          dangerous
          onSubmit={() => deleteEpisode(deleting.id).then(loaded.reload, reportError)}
          onClose={() => setDeleting(null)}
        />
      )}
    </div>
  );
}
