import { useCallback, useState } from 'react';
import type { Request, Responses } from '#shared/api.ts';
import { Outcome } from '#shared/scorecard.ts';
import { call, type Loaded, useLoaded } from '../app/api.ts';

const PAGE_ROWS = 100;

export interface EpisodeWindow extends Readonly<Responses['history.list']> {
  /** The row at which `episodes` begins. */
  offset: number;
}

function filterOf(status: string): Pick<Request<'history.list'>, 'outcome' | 'unfinished'> {
  return status === 'unfinished' ? { unfinished: true } : { outcome: Outcome.safeParse(status).data };
}

/** Holds only the pages around the first visible row, however long the history is. */
export function useEpisodes(search: string, status: string): [Loaded<EpisodeWindow>, (firstVisible: number) => void] {
  const [page, setPage] = useState(0);
  const load = useCallback(async () => {
    const offset = Math.max(0, page - 1) * PAGE_ROWS;
    const list = await call('history.list', {
      search: search.trim(),
      ...filterOf(status),
      offset,
      limit: 3 * PAGE_ROWS,
    });
    return { ...list, offset };
  }, [search, status, page]);
  const onScroll = useCallback((firstVisible: number) => setPage(Math.floor(firstVisible / PAGE_ROWS)), []);
  return [useLoaded(load), onScroll];
}
