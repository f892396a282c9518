import './replay.css';
import { BookOpen, ClipboardList, Film, Play } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { EpisodeRecord } from '#shared/api.ts';
import { isAlone } from '#shared/team.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { Calls } from '../calls/calls.tsx';
import { RecordedChat } from '../coach/chat.tsx';
import { Badge, lookOfEpisode } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { LogPane } from '../crew/log-pane.tsx';
import { BriefingDialog } from '../episode/briefing-dialog.tsx';
import { ExportButton } from '../episode/export-dialog.tsx';
import { advance, OPENING_SCENE } from '../episode/scene.ts';
import { AlertBar } from '../panels/alert-bar.tsx';
import { Workbench } from '../panels/workbench.tsx';
import { isResumable, resumeEpisode } from '../playing/current.ts';
import { RecordedTerminals } from './recorded-terminals.tsx';
import { Transport } from './transport.tsx';
import { usePlayback } from './use-playback.ts';

function Player({ record, step }: { record: EpisodeRecord; step: number | undefined }): ReactNode {
  const { summary, briefing, lineup, events } = record;
  const playback = usePlayback(events, step);
  const { count, at } = playback.position;
  const scene = useMemo(() => advance(OPENING_SCENE, events.slice(0, count)), [events, count]);
  const [briefed, setBriefed] = useState(false);
  const wasCoached = useMemo(() => events.some(({ type }) => type === 'chat'), [events]);
  const coach = wasCoached && <RecordedChat chat={scene.chat} />;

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
      <Workbench
        scene={scene}
        coach={coach}
        log={
          !isAlone(lineup) && (
            <Calls episode={summary.id} scene={scene}>
              <LogPane scene={scene} lineup={lineup} coach={coach} />
            </Calls>
          )
        }
      >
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
