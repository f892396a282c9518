import { Columns2, Film, GitFork } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import { markedName } from '#shared/credit.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Button } from '../components/button.tsx';
import { formatDate } from '../format.ts';

type Fork = NonNullable<EpisodeSummary['fork']>;

export const forkLabel = ({ step }: Fork): string => (step === 0 ? 'fork at the start' : `fork after step ${step}`);

/** Leads from the fork `id` to the episode that it came from. */
export function ParentBanner({ id, fork }: { id: string; fork: Fork }): ReactNode {
  const { value } = useLoaded(
    useCallback(() => call('history.list', { search: fork.parent, limit: 1 }), [fork.parent]),
  );
  const parent = value?.episodes.find((episode) => episode.id === fork.parent);
  return (
    <section className="card row" aria-label="Fork">
      <GitFork className="accent" />
      <p className="grow">
        <strong>A {forkLabel(fork)}.</strong>{' '}
        <span className="muted">
          It counts towards no best score.{' '}
          {parent && `Its parent is by ${markedName(parent)}, ${formatDate(parent.startedAt)}.`}
          {value && !parent && 'Its parent is not in this history.'}
        </span>
      </p>
      {parent && (
        <>
          <Button
            icon={Film}
            onClick={() => navigate({ screen: 'replay', id: parent.id, step: fork.step || undefined })}
          >
            Open the parent
          </Button>
          <Button icon={Columns2} onClick={() => navigate({ screen: 'comparison', ids: [parent.id, id] })}>
            Compare with it
          </Button>
        </>
      )}
    </section>
  );
}
