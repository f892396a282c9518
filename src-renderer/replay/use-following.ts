import { useState } from 'react';
import type { EpisodeRecord } from '#shared/api.ts';
import { call } from '../app/api.ts';
import { reportError } from '../app/notices.ts';
import { usePolling } from '../app/polling.ts';

const POLL_MS = 400;

/** The record, which grows for as long as its episode is being played. */
export function useFollowing(loaded: EpisodeRecord): EpisodeRecord {
  const [record, setRecord] = useState(loaded);
  const [hasFailed, setHasFailed] = useState(false);

  async function catchUp(): Promise<void> {
    try {
      const { summary, events } = await call('history.tail', { id: record.summary.id, known: record.events.length });
      if (events.length > 0 || summary.state !== 'live')
        setRecord({ ...record, summary, events: [...record.events, ...events] });
    } catch (error) {
      reportError(error);
      setHasFailed(true);
    }
  }

  usePolling(catchUp, POLL_MS, record.summary.state === 'live' && !hasFailed);
  return record;
}
