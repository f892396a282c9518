import './arena.css';
import { Check, ClipboardList, Film, History, Play, Swords } from 'lucide-react';
import { type ReactNode, useCallback, useMemo } from 'react';
import { bothOf, type MatchRecord, namesOf, type Pair, seedsOf } from '#shared/match.ts';
import { linesOf, resultOf } from '#shared/match-verdict.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Mark } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { Prose } from '../components/prose.tsx';
import { advance, OPENING_SCENE } from '../episode/scene.ts';
import { formatDate } from '../format.ts';
import { resumeMatch } from './live-match.ts';
import { RaceGraph } from './race-graph.tsx';
import { RESULTS } from './results.ts';
import { SideTag } from './side-tag.tsx';

/** The terminal that had the focus is gone, so the keyboard starts again from the heading. */
function takeFocus(heading: HTMLElement | null): void {
  heading?.focus();
}

function Scorecards({ match }: { match: MatchRecord }): ReactNode {
  const lines = linesOf(match);
  if (lines.length === 0) return <p className="card muted">Scorecards are compared only when both sides have one.</p>;
  return (
    <div className="card">
      <table className="scorecards" aria-label="Scorecards">
        <thead>
          <tr>
            <td />
            {bothOf(namesOf(match.summary), (name, side) => (
              <th key={side} scope="col" className="truncate">
                <SideTag side={side} /> {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map(({ label, values, better }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {bothOf(values, (value, side) => (
                <td key={side} className={side === better ? 'better' : undefined}>
                  {value} {side === better && <Mark label="better" icon={Check} tone="good" />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** `compared` names two episodes that were never a match. */
export function VerdictReport({ match, compared }: { match: MatchRecord; compared?: Pair<string> }): ReactNode {
  const { summary, records } = match;
  const { id, sides, startedAt } = summary;
  const { result, text } = resultOf(summary);
  const { icon: Icon, tone } = RESULTS[result];
  const names = namesOf(summary);
  const scenes = useMemo(() => bothOf(records, ({ events }) => advance(OPENING_SCENE, events)), [records]);
  return (
    <div className="page match-verdict">
      <header className="row">
        <div className="grow">
          <p className="eyebrow">{compared ? 'Comparison' : 'Verdict'}</p>
          <h1 ref={takeFocus} tabIndex={-1}>
            <Icon className={tone} />{' '}
            {compared && sides.some(({ state }) => state !== 'ended')
              ? 'Only finished episodes have a score to compare.'
              : text}
          </h1>
          <p className="muted truncate">{[sides[0].title, seedsOf(summary), formatDate(startedAt)].join(' · ')}</p>
        </div>
        {compared ? (
          <Button icon={History} onClick={() => navigate({ screen: 'history' })}>
            Back to History
          </Button>
        ) : (
          <Button icon={Swords} onClick={() => navigate({ screen: 'arena' })}>
            New match
          </Button>
        )}
        {result === 'unfinished' && !compared ? (
          <Button look="primary" icon={Play} onClick={() => resumeMatch(id)}>
            Resume
          </Button>
        ) : (
          <Button
            look="primary"
            icon={Film}
            onClick={() =>
              navigate(
                compared ? { screen: 'comparison', ids: compared, replaying: true } : { screen: 'match-replay', id },
              )
            }
          >
            Replay side by side
          </Button>
        )}
      </header>
      <div className="columns uneven">
        <Scorecards match={match} />
        <div className="stack">
          <div className="card verdict-graph">
            <RaceGraph names={names} scenes={scenes} />
          </div>
          {/* What the other side came to must not spoil a drill that is still being played. */}
          {result !== 'unfinished' &&
            bothOf(scenes, ({ scorecard }, side) => (
              <div key={side} className="card stack">
                <div className="row">
                  <SideTag side={side} />
                  <h2 className="grow truncate">{names[side]}</h2>
                  {scorecard && (
                    <Button
                      icon={ClipboardList}
                      aria-label={`Debrief of ${names[side]}`}
                      onClick={() => navigate({ screen: 'debrief', id: sides[side].id })}
                    >
                      Debrief
                    </Button>
                  )}
                </div>
                <p>
                  <Prose text={scorecard?.verdict ?? 'This side has not finished.'} />
                </p>
              </div>
            ))}
        </div>
      </div>
    </div>
  );
}

export function Verdict({ id }: { id: string }): ReactNode {
  const loaded = useLoaded(useCallback(() => call('match.get', { id }), [id]));
  return loaded.value ? <VerdictReport match={loaded.value} /> : <NotLoaded what="the match" loaded={loaded} />;
}
