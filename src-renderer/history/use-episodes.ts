import { useCallback, useState } from 'react';
import type { Responses } from '#shared/api.ts';
import type { HistoryFilter } from '#shared/history-filter.ts';
import { call, type Loaded, useLoaded } from '../app/api.ts';

const PAGE_ROWS = 100;

export interface EpisodeWindow extends Readonly<Responses['history.list']> {
  /** The row at which `episodes` begins. */
  offset: number;
  /** How many more there are from evaluations and outside clients, where those are left out. */
  leftOut: number;
}

/** Holds only the pages around the first visible row, however long the history is. */
export function useEpisodes(filter: HistoryFilter): [Loaded<EpisodeWindow>, (firstVisible: number) => void] {
  const [page, setPage] = useState(0);
  const load = useCallback(async () => {
    const offset = Math.max(0, page - 1) * PAGE_ROWS;
    const [list, all] = await Promise.all([
      call('history.list', { ...filter, byFamily: true, offset, limit: 3 * PAGE_ROWS }),
      filter.source === 'single' ? call('history.list', { ...filter, source: undefined, limit: 1 }) : undefined,
    ]);
    return { ...list, offset, leftOut: all ? all.total - list.total : 0 };
  }, [filter, page]);
  const onScroll = useCallback((firstVisible: number) => setPage(Math.floor(firstVisible / PAGE_ROWS)), []);
  return [useLoaded(load), onScroll];
}
