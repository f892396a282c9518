import './playing.css';
import { CircleAlert, CirclePause } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { useStore } from 'zustand';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { MODE_NAMES } from '../format.ts';
import { AlertBar } from '../panels/alert-bar.tsx';
import { Workbench } from '../panels/workbench.tsx';
import { ActionButton } from './action-button.tsx';
import { actionsOf, runShortcut } from './actions.ts';
import { resumeEpisode } from './current.ts';
import { IncidentDialog } from './dialogs.tsx';
import { GuideCard } from './guide-card.tsx';
import type { LiveEpisode } from './live-episode.ts';
import { LiveTerminals } from './live-terminals.tsx';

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

  useEffect(() => {
    // Customers should not suffer while the player is on another screen. A live clock waits to be continued.
    const follows = !visible || episode.briefing.clock === 'turn';
    if (follows && episode.store.getState().failure === null) episode.setPaused(!visible);
  }, [episode, visible]);

  useEffect(() => {
    if (!visible) return;
    const onKeyDown = (event: KeyboardEvent): void => runShortcut(episode, event);
    window.addEventListener('keydown', onKeyDown, true);
    return () => window.removeEventListener('keydown', onKeyDown, true);
  }, [episode, visible]);

  return (
    <div className="cockpit" inert={!visible}>
      <header className="title-bar">
        <div className="row grow">
          <h1 className="truncate" title={title}>
            {title}
          </h1>
          <span className="badge muted mode">{MODE_NAMES[mode]}</span>
        </div>
        <ActionButton action={actions.briefing} />
        <ActionButton action={actions.hint} />
        <hr />
        <ActionButton action={actions.update} />
        <ActionButton action={actions.escalate} />
        <ActionButton action={actions.diagnose} />
        <ActionButton action={actions.answer} />
        <ActionButton action={actions.resolve} look="primary" />
        <hr />
        <ActionButton action={actions.giveUp} />
        <ActionButton action={actions.leave} />
      </header>
      <AlertBar scene={scene}>
        {paused && <Badge label="Paused" icon={CirclePause} tone="accent" />}
        <ActionButton action={actions.pause} look="icon" />
        <ActionButton action={actions.wait} look="plain" />
      </AlertBar>
      {failure !== null && <Failure id={episode.id} failure={failure} />}
      <Workbench scene={scene}>
        <LiveTerminals episode={episode} visible={visible} />
        {scene.guide && <GuideCard guide={scene.guide} onUse={(command) => episode.suggest(command)} />}
      </Workbench>
      {dialog && visible && <IncidentDialog episode={episode} name={dialog} />}
    </div>
  );
}
