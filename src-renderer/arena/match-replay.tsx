import './arena.css';
import { Film, Scale } from 'lucide-react';
import { type ReactNode, useCallback, useMemo } from 'react';
import { capitalise } from '#shared/capitalise.ts';
import { bothOf, type MatchRecord, namesOf, type Pair, seedsOf } from '#shared/match.ts';
import { resultOf } from '#shared/match-verdict.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { advance, OPENING_SCENE } from '../episode/scene.ts';
import { RecordedTerminals } from '../replay/recorded-terminals.tsx';
import { Transport } from '../replay/transport.tsx';
import { usePlayback } from '../replay/use-playback.ts';
import { Corner } from './corner.tsx';
import { HALF_WIDTH } from './live-match.ts';
import { interleave } from './race.ts';
import { RaceGraph } from './race-graph.tsx';

/** `compared` names two episodes that were never a match. */
export function SideBySide({
  match: { summary, records },
  compared,
}: {
  match: MatchRecord;
  compared?: Pair<string>;
}): ReactNode {
  const merged = useMemo(() => interleave(bothOf(records, ({ events }) => events)), [records]);
  const playback = usePlayback(merged.events, undefined);
  const { count } = playback.position;
  const shown = useMemo(
    () =>
      bothOf(records, ({ events }, side) => {
        const own = merged.sides.slice(0, count).filter((each) => each === side).length;
        return { events, count: own, scene: advance(OPENING_SCENE, events.slice(0, own)) };
      }),
    [records, merged, count],
  );
  const names = namesOf(summary);
  return (
    <div className="cockpit">
      <header className="title-bar replay-title">
        <div className="row grow">
          <Badge label="Replay" icon={Film} tone="accent" />
          <h1 className="truncate">{summary.sides[0].title}</h1>
          <span className="badge muted">{capitalise(seedsOf(summary))}</span>
        </div>
        <Button
          icon={Scale}
          onClick={() =>
            navigate(compared ? { screen: 'comparison', ids: compared } : { screen: 'verdict', id: summary.id })
          }
        >
          {compared ? 'Comparison' : 'Verdict'}
        </Button>
      </header>
      <div className="corners">
        {bothOf(records, ({ summary: { id }, lineup }, side) => (
          <Corner key={side} side={side} episode={id} name={names[side]} lineup={lineup} scene={shown[side].scene}>
            <RecordedTerminals {...shown[side]} fit={HALF_WIDTH} />
          </Corner>
        ))}
      </div>
      <RaceGraph names={names} scenes={bothOf(shown, ({ scene }) => scene)} />
      <Transport
        events={merged.events}
        playback={playback}
        caption={count === merged.events.length ? resultOf(summary).text : names.join(' against ')}
      />
    </div>
  );
}

export function MatchReplay({ id }: { id: string }): ReactNode {
  const loaded = useLoaded(useCallback(() => call('match.get', { id }), [id]));
  return loaded.value ? <SideBySide match={loaded.value} /> : <NotLoaded what="the match" loaded={loaded} />;
}
