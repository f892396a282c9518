import './arena.css';
import { LogOut } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { EpisodeRecord } from '#shared/api.ts';
import { bothOf, namesOf, type Pair, type Side } from '#shared/match.ts';
import { isTeam } from '#shared/team.ts';
import { Button } from '../components/button.tsx';
import { FormModal } from '../components/modal.tsx';
import { doingsOf } from '../crew/crew-bar.tsx';
import { CrewControls, Spinner } from '../crew/crew-controls.tsx';
import { advance, OPENING_SCENE, type Scene } from '../episode/scene.ts';
import { ActionButton } from '../playing/action-button.tsx';
import { actionsOf } from '../playing/actions.ts';
import { IncidentDialog } from '../playing/dialogs.tsx';
import { IncidentButtons } from '../playing/incident-buttons.tsx';
import type { LiveEpisode } from '../playing/live-episode.ts';
import { LiveTerminals } from '../playing/live-terminals.tsx';
import { followVisibility, useShortcuts } from '../playing/presence.ts';
import { openingPosition, positionAtTime } from '../replay/positions.ts';
import { RecordedTerminals } from '../replay/recorded-terminals.tsx';
import { Corner } from './corner.tsx';
import { HALF_WIDTH, isUnderWay, type LiveMatch, leaveMatch, ownSideOf, useMatch } from './live-match.ts';
import { RaceGraph } from './race-graph.tsx';

/** A side that has been played already. A stored episode keeps pace with the other side's clock, like a ghost in a race. */
function useRecorded({ events }: EpisodeRecord, upTo: number): { count: number; scene: Scene } {
  const { count } = upTo === 0 ? openingPosition(events) : positionAtTime(events, upTo);
  return useMemo(() => ({ count, scene: advance(OPENING_SCENE, events.slice(0, count)) }), [events, count]);
}

function Doings({ episode, discreet }: { episode: LiveEpisode | null; discreet: boolean }): ReactNode {
  if (!episode) return <span className="truncate">Recorded earlier</span>;
  const { crew, scene, failure } = episode.store.getState();
  if (failure !== null) {
    return (
      <span className="truncate bad" title={failure}>
        Stopped: {failure}
      </span>
    );
  }
  const pace = crew?.status === 'paused' ? 'Paused' : 'Playing';
  const briefly = crew?.thinking ? 'Thinking…' : pace;
  // Which specialist the other team turned to is a clue.
  const namesSeat = isTeam(episode.lineup) && !discreet;
  return (
    <>
      {crew?.thinking && <Spinner />}
      <span className="truncate">{namesSeat ? doingsOf(episode.lineup, scene.floor, crew) : briefly}</span>
    </>
  );
}

function MatchBar({ running, own }: { running: LiveEpisode[]; own: LiveEpisode | undefined }): ReactNode {
  const crewed = running.filter((episode) => episode.store.getState().crew);
  const crew = crewed[0]?.store.getState().crew;
  const actions = own && actionsOf(own);
  return (
    <section className="crew-bar" aria-label="Match controls">
      {crew && (
        <CrewControls
          crew={crew}
          takesFocus={!own}
          direct={(direction) => {
            for (const episode of crewed) episode.direct(direction);
          }}
        />
      )}
      <p className="grow truncate muted">Only simulated time counts, so thinking and typing are free.</p>
      <ActionButton action={actions?.delegate ?? null} look="plain" />
      <ActionButton action={actions?.wait ?? null} look="plain" />
    </section>
  );
}

/** A match that is being played. */
export function Match({ match, visible }: { match: LiveMatch; visible: boolean }): ReactNode {
  useMatch(({ revision }) => revision);
  const { record, episodes } = match;
  const [looks, setLooks] = useState(false);
  const [isLeaving, setLeaving] = useState(false);
  const running = episodes.filter(isUnderWay);
  const own = ownSideOf(match);
  const attended = own ?? running[0];
  const dialog = attended?.store.getState().dialog;
  const clock = Math.max(...episodes.map((episode) => episode?.store.getState().scene.at ?? 0));
  const upTo = (side: Side): number => (record.stored[side] ? clock : Number.POSITIVE_INFINITY);
  const recorded: Pair<ReturnType<typeof useRecorded>> = [
    useRecorded(record.records[0], upTo(0)),
    useRecorded(record.records[1], upTo(1)),
  ];
  const scenes = bothOf(episodes, (episode, side) => episode?.store.getState().scene ?? recorded[side].scene);
  const names = namesOf(record.summary);
  const { title, seed } = record.summary.sides[0];

  useShortcuts(visible ? own : undefined);
  useEffect(() => {
    for (const episode of episodes) if (episode) followVisibility(episode, visible);
  }, [episodes, visible]);

  const isHidden = (episode: LiveEpisode | null): boolean => own !== undefined && own !== episode && !looks;

  function look(): void {
    setLooks(true);
    own?.focusTerminal();
  }

  const corners = bothOf(episodes, (episode, side) => (
    <Corner
      key={side}
      side={side}
      episode={record.records[side].summary.id}
      name={names[side]}
      lineup={record.records[side].lineup}
      scene={scenes[side]}
      doings={<Doings episode={episode} discreet={isHidden(episode)} />}
      seated={episode?.isWatched === false}
      onLook={isHidden(episode) ? look : undefined}
    >
      {episode ? (
        <LiveTerminals episode={episode} visible={visible && episode === own} />
      ) : (
        <RecordedTerminals events={record.records[side].events} {...recorded[side]} fit={HALF_WIDTH} />
      )}
    </Corner>
  ));

  return (
    <div className="cockpit" inert={!visible}>
      <header className="title-bar">
        <div className="row grow">
          <h1 className="truncate" title={title}>
            {title}
          </h1>
          <span className="badge muted mode">Seed {seed}</span>
        </div>
        {attended && <IncidentButtons episode={attended} />}
        <Button
          look="quiet"
          icon={LogOut}
          onClick={() => (running.some(({ isWatched }) => isWatched) ? setLeaving(true) : leaveMatch())}
        >
          Leave
        </Button>
      </header>
      <div className="corners">{corners}</div>
      <RaceGraph names={names} scenes={scenes} />
      <MatchBar running={running} own={own} />
      {isLeaving && visible && (
        <FormModal
          title="Leave the match?"
          description="A side that plays by itself has not finished. It stops here for good, and the match stays unscored."
          submitLabel="Leave"
          dangerous
          onSubmit={leaveMatch}
          onClose={() => setLeaving(false)}
        />
      )}
      {dialog && visible && <IncidentDialog episode={attended} name={dialog} />}
    </div>
  );
}
