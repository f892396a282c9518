import './playing.css';
import { CircleAlert, CirclePause } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useStore } from 'zustand';
import { hasCoach } from '#shared/drill.ts';
import { isAlone } from '#shared/team.ts';
import { Calls } from '../calls/calls.tsx';
import { Coach } from '../coach/coach.tsx';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { CrewBar } from '../crew/crew-bar.tsx';
import { LogPane } from '../crew/log-pane.tsx';
import { MODE_NAMES } from '../format.ts';
import { AlertBar } from '../panels/alert-bar.tsx';
import { Workbench } from '../panels/workbench.tsx';
import { GameMasterButton } from '../room/room-dialog.tsx';
import { ActionButton } from './action-button.tsx';
import { actionsOf } from './actions.ts';
import { resumeEpisode } from './current.ts';
import { IncidentDialog } from './dialogs.tsx';
import { GuideCard } from './guide-card.tsx';
import { IncidentButtons } from './incident-buttons.tsx';
import type { LiveEpisode } from './live-episode.ts';
import { LiveTerminals } from './live-terminals.tsx';
import { followVisibility, useShortcuts } from './presence.ts';

function Failure({ id, failure }: { id: string; failure: string }): ReactNode {
  return (
    <div className="row failure" role="alert">
      <CircleAlert className="bad" />
      <p className="grow">
        <strong>The drill has stopped.</strong> {failure}
      </p>
      <Button onClick={() => resumeEpisode(id)}>Resume from the last saved step</Button>
    </div>
  );
}

export function Playing({ episode, visible }: { episode: LiveEpisode; visible: boolean }): ReactNode {
  const { scene, paused, failure, dialog } = useStore(episode.store);
  const { title, mode } = episode.briefing;
  const actions = actionsOf(episode);

  const { lineup } = episode;
  const hasCompany = !isAlone(lineup);
  const seated = !episode.isWatched;
  const coach = seated && hasCoach(episode.briefing) && <Coach episode={episode} chat={scene.chat} />;
  useEffect(() => followVisibility(episode, visible), [episode, visible]);
  useShortcuts(visible ? episode : undefined);

  return (
    <div className="cockpit" inert={!visible}>
      <header className="title-bar">
        <div className="row grow">
          <h1 className="truncate" title={title}>
            {title}
          </h1>
          <span className="badge muted mode">{episode.isWatched ? 'Watching' : MODE_NAMES[mode]}</span>
        </div>
        <IncidentButtons episode={episode} />
        <ActionButton action={actions.leave} />
      </header>
      <AlertBar scene={scene}>
        {paused && <Badge label="Paused" icon={CirclePause} tone="accent" />}
        {episode.isForRoom && <GameMasterButton id={episode.id} />}
        <ActionButton action={actions.pause} look="icon" />
        <ActionButton action={actions.wait} look="plain" />
      </AlertBar>
      {failure !== null && <Failure id={episode.id} failure={failure} />}
      <Workbench
        scene={scene}
        coach={coach}
        log={
          hasCompany && (
            <Calls episode={episode.id} scene={scene} seated={seated}>
              <LogPane scene={scene} lineup={lineup} seated={seated} coach={coach} />
            </Calls>
          )
        }
      >
        <LiveTerminals episode={episode} visible={visible} />
        {scene.guide && !hasCompany && <GuideCard guide={scene.guide} onUse={(command) => episode.suggest(command)} />}
      </Workbench>
      {hasCompany && <CrewBar episode={episode} />}
      {dialog && visible && <IncidentDialog episode={episode} name={dialog} />}
    </div>
  );
}
