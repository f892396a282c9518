import './arena.css';
import { Film, Play, Swords, Trash2 } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { type MatchSummary, namesOf } from '#shared/match.ts';
import { resultOf } from '#shared/match-verdict.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { reportError } from '../app/notices.ts';
import { Mark } from '../components/badge.tsx';
import { IconButton } from '../components/button.tsx';
import { EmptyState, NotLoaded } from '../components/empty-state.tsx';
import { FormModal } from '../components/modal.tsx';
import { loadAgents } from '../crew/players.ts';
import { loadCatalogue } from '../drills/catalogue.ts';
import { formatDate } from '../format.ts';
import { leaveMatch, resumeMatch, useMatch } from './live-match.ts';
import { MatchForm } from './match-form.tsx';
import { RESULTS } from './results.ts';

const LISTED_MATCHES = 200;

const loadMatches = (): Promise<MatchSummary[]> => call('match.list', { limit: LISTED_MATCHES });

async function loadChoices(): Promise<ComponentProps<typeof MatchForm>> {
  const [catalogue, agents] = await Promise.all([loadCatalogue(), loadAgents()]);
  return { ...catalogue, agents };
}

async function deleteMatch(id: string): Promise<void> {
  if (useMatch.getState().match?.record.summary.id === id) await leaveMatch();
  await call('match.delete', { id });
}

function MatchRow({ match, onDelete }: { match: MatchSummary; onDelete(): void }): ReactNode {
  const { id, sides, startedAt } = match;
  const { result, text } = resultOf(match);
  return (
    <li>
      <div>
        <button type="button" className="episode-title truncate" onClick={() => navigate({ screen: 'verdict', id })}>
          {namesOf(match).join(' against ')}
        </button>
        <p className="muted truncate">
          {sides[0].title} · seed {sides[0].seed}
        </p>
      </div>
      <p className="row">
        <Mark {...RESULTS[result]} />
        <span className="truncate" title={text}>
          {text}
        </span>
      </p>
      <span className="muted">{formatDate(startedAt)}</span>
      <div className="episode-actions">
        {result === 'unfinished' ? (
          <IconButton icon={Play} label="Resume" onClick={() => resumeMatch(id)} />
        ) : (
          <IconButton icon={Film} label="Replay" onClick={() => navigate({ screen: 'match-replay', id })} />
        )}
        <IconButton icon={Trash2} label="Delete" onClick={onDelete} />
      </div>
    </li>
  );
}

export function Arena(): ReactNode {
  const choices = useLoaded(loadChoices);
  const matches = useLoaded(loadMatches);
  const [deleting, setDeleting] = useState<MatchSummary | null>(null);
  return (
    <div className="page">
      <header className="row page-header">
        <h1>Arena</h1>
        <p className="muted">Two contestants, one incident, and a world for each</p>
      </header>
      {choices.value ? <MatchForm {...choices.value} /> : <NotLoaded what="the drills and agents" loaded={choices} />}
      {!matches.value && <NotLoaded what="the matches" loaded={matches} />}
      {matches.value?.length === 0 && (
        <EmptyState
          icon={Swords}
          title="No matches yet"
          text="Start one above. It is kept here, with its verdict and a replay of both sides."
        />
      )}
      {matches.value && matches.value.length > 0 && (
        <>
          <h2>Matches</h2>
          <ul className="card matches" aria-label="Matches">
            {matches.value.map((match) => (
              <MatchRow key={match.id} match={match} onDelete={() => setDeleting(match)} />
            ))}
          </ul>
        </>
      )}
      {deleting && (
        <FormModal
          title="Delete this match?"
          description={`${namesOf(deleting).join(' against ')} will be taken off this list. Its two episodes stay in History.`}
          submitLabel="Delete"
          dangerous
          onSubmit={() => deleteMatch(deleting.id).then(matches.reload, reportError)}
          onClose={() => setDeleting(null)}
        />
      )}
    </div>
  );
}
