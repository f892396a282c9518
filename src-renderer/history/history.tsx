import './history.css';
import { Download, Inbox, SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import type { ExportSelection } from '#shared/exports.ts';
import { HistoryFilter } from '#shared/history-filter.ts';
import { Outcome } from '#shared/scorecard.ts';
import { navigate } from '../app/navigation.ts';
import { OUTCOMES } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { SearchBox, Select } from '../components/fields.tsx';
import { ExportDialog } from '../episode/export-dialog.tsx';
import { formatCount, formatNumber } from '../format.ts';
import { resumeEpisode } from '../playing/current.ts';
import { DeleteDialog } from './delete-dialog.tsx';
import { EpisodeTable } from './episode-table.tsx';
import { SelectionBar } from './selection-bar.tsx';
import { useEpisodes } from './use-episodes.ts';

const STATUSES: [string, string][] = [
  ['', 'All outcomes'],
  ...Object.entries(OUTCOMES).map(([outcome, { label }]): [string, string] => [outcome, label]),
  ['unfinished', 'Unfinished'],
];

const SOURCES: [NonNullable<HistoryFilter['source']> | '', string][] = [
  ['single', 'People and single runs'],
  ['imported', 'Imported'],
  ['fork', 'Forks'],
  ['evaluation', 'Evaluations'],
  ['client', 'Outside clients'],
  ['', 'Every source'],
];

function filterOf(search: string, status: string, source: string): HistoryFilter {
  return {
    search: search.trim(),
    ...(status === 'unfinished' ? { unfinished: true } : { outcome: Outcome.safeParse(status).data }),
    source: HistoryFilter.shape.source.safeParse(source).data,
  };
}

function NoEpisodes({ filtered, onClear }: { filtered: boolean; onClear(): void }): ReactNode {
  return filtered ? (
    <EmptyState icon={SearchX} title="No episode matches" text="Try other words, or another outcome or source.">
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
  const [source, setSource] = useState('single');
  const [selected, setSelected] = useState<EpisodeSummary[]>([]);
  const [exporting, setExporting] = useState<ExportSelection | null>(null);
  const [deleting, setDeleting] = useState<EpisodeSummary[] | null>(null);
  const filter = useMemo(() => filterOf(search, status, source), [search, status, source]);
  const [loaded, onScroll] = useEpisodes(filter);
  const list = loaded.value;
  const isFiltered = search !== '' || status !== '' || (source !== 'single' && source !== '') || Boolean(list?.leftOut);

  function clearFilters(): void {
    setSearch('');
    setStatus('');
    setSource('');
  }

  function select(episodes: EpisodeSummary[], isWanted: boolean): void {
    const ids = new Set(episodes.map(({ id }) => id));
    setSelected([...selected.filter(({ id }) => !ids.has(id)), ...(isWanted ? episodes : [])]);
  }

  function forget(episodes: EpisodeSummary[]): void {
    select(episodes, false);
    loaded.reload();
  }

  return (
    <div className="page">
      <header className="row page-header">
        <h1>History</h1>
        <p className="muted" role="status">
          {list && formatCount(list.total, 'episode')}
        </p>
        {list && list.leftOut > 0 && (
          <Button look="quiet" onClick={() => setSource('')}>
            Show {formatNumber(list.leftOut)} more from evaluations and outside clients
          </Button>
        )}
      </header>
      <search className="row">
        <SearchBox label="Search history" value={search} onChange={setSearch} />
        <Select label="Outcome" value={status} options={STATUSES} onChange={setStatus} />
        <Select label="Source" value={source} options={SOURCES} onChange={setSource} />
        <span className="grow" />
        <Button icon={Download} disabled={!list?.total} onClick={() => setExporting({ filter })}>
          Export all
        </Button>
      </search>
      {!list && <NotLoaded what="your history" loaded={loaded} />}
      {list?.total === 0 && <NoEpisodes filtered={isFiltered} onClear={clearFilters} />}
      {list && list.total > 0 && (
        <EpisodeTable
          key={`${status} ${source} ${search}`}
          list={list}
          selected={new Set(selected.map(({ id }) => id))}
          onSelect={select}
          onScroll={onScroll}
          onResume={({ id }) => resumeEpisode(id).then(loaded.reload)}
          onExport={({ id }) => setExporting({ ids: [id] })}
          onDelete={(episode) => setDeleting([episode])}
        />
      )}
      {selected.length > 0 && (
        <SelectionBar
          selected={selected}
          onExport={() => setExporting({ ids: selected.map(({ id }) => id) })}
          onDelete={() => setDeleting(selected)}
          onClear={() => setSelected([])}
        />
      )}
      {exporting && <ExportDialog {...exporting} onClose={() => setExporting(null)} />}
      {deleting && (
        <DeleteDialog episodes={deleting} onDeleted={() => forget(deleting)} onClose={() => setDeleting(null)} />
      )}
    </div>
  );
}
