import './replay.css';
import { BookOpen, ClipboardList, Film, Play } from 'lucide-react';
import { type ReactNode, useCallback, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { EpisodeRecord } from '#shared/api.ts';
import type { EpisodeEvent } from '#shared/events.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Badge, lookOfEpisode } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { RecordedEdit } from '../editor/recorded-edit.tsx';
import { BriefingDialog } from '../episode/briefing-dialog.tsx';
import { ExportButton } from '../episode/export-dialog.tsx';
import { advance, OPENING_SCENE, type Scene, shownTab } from '../episode/scene.ts';
import { AlertBar } from '../panels/alert-bar.tsx';
import { Workbench } from '../panels/workbench.tsx';
import { isResumable, resumeEpisode } from '../playing/current.ts';
import { Deck } from '../terminal/deck.ts';
import { TerminalPane } from '../terminal/terminal-pane.tsx';
import { fullScreenSize } from './full-screen.ts';
import { Transport } from './transport.tsx';
import { usePlayback } from './use-playback.ts';

function RecordedTerminals({
  events,
  count,
  scene,
}: {
  events: EpisodeEvent[];
  count: number;
  scene: Scene;
}): ReactNode {
  const [deck] = useState(() => new Deck(null));
  /** A tab that the viewer picked stays in front until the player moves to another. */
  const [picked, setPicked] = useState({ id: 0, over: 0 });
  const shown = shownTab(scene, picked.over === scene.lastUsed ? picked.id : scene.lastUsed);
  const drawn = useRef(0);

  useLayoutEffect(() => {
    const leastSize = fullScreenSize(events.slice(0, count), shown?.id);
    if (count < drawn.current || leastSize !== deck.leastSize) {
      deck.rewind(leastSize);
      drawn.current = 0;
    }
    deck.replay(events.slice(drawn.current, count));
    deck.bringToFront(shown?.id);
    drawn.current = count;
  }, [deck, events, count, shown?.id]);

  return (
    <TerminalPane
      deck={deck}
      tabs={scene.tabs}
      shown={shown}
      onSelect={(id) => setPicked({ id, over: scene.lastUsed })}
    >
      {shown?.file && <RecordedEdit file={shown.file} />}
    </TerminalPane>
  );
}

function Player({ record, step }: { record: EpisodeRecord; step: number | undefined }): ReactNode {
  const { summary, briefing, events } = record;
  const playback = usePlayback(events, step);
  const { count, at } = playback.position;
  const scene = useMemo(() => advance(OPENING_SCENE, events.slice(0, count)), [events, count]);
  const [briefed, setBriefed] = useState(false);

  return (
    <div className="cockpit">
      <header className="title-bar replay-title">
        <div className="row grow">
          <Badge label="Replay" icon={Film} tone="accent" />
          <h1 className="truncate">{summary.title}</h1>
          <Badge {...lookOfEpisode(summary)} />
        </div>
        <Button look="quiet" icon={BookOpen} onClick={() => setBriefed(true)}>
          Briefing
        </Button>
        <ExportButton id={summary.id} />
        {summary.state === 'ended' && (
          <Button icon={ClipboardList} onClick={() => navigate({ screen: 'debrief', id: summary.id })}>
            Debrief
          </Button>
        )}
        {isResumable(summary) && (
          <Button icon={Play} onClick={() => resumeEpisode(summary.id)}>
            Resume
          </Button>
        )}
      </header>
      <AlertBar scene={{ ...scene, at }} />
      <Workbench scene={scene}>
        <RecordedTerminals events={events} count={count} scene={scene} />
      </Workbench>
      <Transport events={events} playback={playback} />
      {briefed && <BriefingDialog briefing={briefing} onClose={() => setBriefed(false)} />}
    </div>
  );
}

export function Replay({ id, step }: { id: string; step: number | undefined }): ReactNode {
  const loaded = useLoaded(useCallback(() => call('history.get', { id }), [id]));
  return loaded.value ? <Player record={loaded.value} step={step} /> : <NotLoaded what="the replay" loaded={loaded} />;
}
