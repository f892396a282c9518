import './crew.css';
import { Mic } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { CrewState } from '#shared/crew.ts';
import { isTeam, type Lineup, PERSON, playersOf, type Seat } from '#shared/team.ts';
import { Mark } from '../components/badge.tsx';
import { ActionButton } from '../playing/action-button.tsx';
import { actionsOf } from '../playing/actions.ts';
import type { LiveEpisode } from '../playing/live-episode.ts';
import { CrewControls, Spinner } from './crew-controls.tsx';
import { playerIcon, playerTitle } from './players.ts';

export function doingsOf(lineup: Lineup, floor: Seat, crew: CrewState | null): string {
  if (crew?.status === 'taken') return 'You have the keyboard';
  const player = 'solo' in lineup ? lineup.solo : new Map(playersOf(lineup)).get(floor);
  const name = isTeam(lineup) ? floor : player;
  if (player === PERSON) return 'You have the floor';
  if (crew?.thinking) return `${name} is thinking…`;
  if (crew?.status === 'paused') return `${name} is paused`;
  return isTeam(lineup) ? `${name} has the floor` : `${name} is playing`;
}

function Seats({ lineup, floor }: { lineup: Lineup; floor: Seat }): ReactNode {
  return (
    <ul className="seats" aria-label="Seats">
      {playersOf(lineup).map(([seat, player]) => {
        const Icon = playerIcon(player === PERSON);
        return (
          <li key={seat} aria-current={seat === floor}>
            {seat === floor ? <Mark label="has the floor" icon={Mic} tone="accent" /> : <Icon className="muted" />}
            <strong>{seat}</strong>
            <span className="muted truncate">{playerTitle(player)}</span>
          </li>
        );
      })}
    </ul>
  );
}

/** Says whose turn it is, and sets the agents' pace. */
export function CrewBar({ episode }: { episode: LiveEpisode }): ReactNode {
  const { crew, scene } = useStore(episode.store);
  const { lineup } = episode;
  const actions = actionsOf(episode);
  const isTaken = crew?.status === 'taken';
  return (
    <section className="crew-bar" aria-label="Players">
      {crew && (
        <CrewControls crew={crew} takesFocus={episode.isWatched} direct={(direction) => episode.direct(direction)} />
      )}
      <p className="row grow" role="status">
        {crew?.thinking && <Spinner />}
        <strong className="truncate">{doingsOf(lineup, scene.floor, crew)}</strong>
      </p>
      {isTeam(lineup) && <Seats lineup={lineup} floor={scene.floor} />}
      <ActionButton action={actions.delegate} look={episode.isWatched ? 'plain' : 'primary'} />
      <ActionButton action={actions.keyboard} look={isTaken ? 'primary' : 'plain'} />
    </section>
  );
}
