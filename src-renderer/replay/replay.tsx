import './replay.css';
import { BookOpen, ClipboardList, Film, Pin, Play, Search, WrapText } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { EpisodeRecord } from '#shared/api.ts';
import { markedName } from '#shared/credit.ts';
import { isAlone } from '#shared/team.ts';
import { call, useLoaded } from '../app/api.ts';
import { navigate } from '../app/navigation.ts';
import { useSettings } from '../app/settings.ts';
import { Calls } from '../calls/calls.tsx';
import { RecordedChat } from '../coach/chat.tsx';
import { Badge, lookOfEpisode } from '../components/badge.tsx';
import { Button, IconButton } from '../components/button.tsx';
import { NotLoaded } from '../components/empty-state.tsx';
import { LogLength } from '../components/latest.tsx';
import { LogPane } from '../crew/log-pane.tsx';
import { BriefingDialog } from '../episode/briefing-dialog.tsx';
import { ExportButton } from '../episode/export-dialog.tsx';
import { ForkActions } from '../forks/fork-actions.tsx';
import { SaveFailure } from '../notes/fields.tsx';
import { NotesPane } from '../notes/notes-pane.tsx';
import { useAnnotations } from '../notes/use-annotations.ts';
import { AlertBar } from '../panels/alert-bar.tsx';
import { Workbench } from '../panels/workbench.tsx';
import { isResumable, resumeEpisode } from '../playing/current.ts';
import type { LeastSize } from '../terminal/session.ts';
import { useWhatIf } from '../what-if/use-what-if.ts';
import { Drawer, type DrawerTab } from './drawer.tsx';
import type { Shortcut } from './keys.ts';
import { landmarkFrom, landmarksOf } from './landmarks.ts';
import { stepAt } from './positions.ts';
import { RecordedScreen } from './recorded-screen.ts';
import { RecordedTerminals } from './recorded-terminals.tsx';
import { scenesOf } from './scenes.ts';
import { StepStrip } from './step-strip.tsx';
import { Transcript } from './transcript.tsx';
import { Transport } from './transport.tsx';
import { useFollowing } from './use-following.ts';
import { usePlayback } from './use-playback.ts';

/** About as many entries as a log has room for. */
const LOG_ENTRIES = 12;
const ANY_WIDTH: LeastSize = { columns: 1, rows: 1 };

function Player({ loaded, step }: { loaded: EpisodeRecord; step: number | undefined }): ReactNode {
  const record = useFollowing(loaded);
  const { summary, briefing, lineup, events } = record;
  const playback = usePlayback(events, step, loaded.summary.state === 'live' && step === undefined);
  const { count, at } = playback.position;
  const sceneAt = useMemo(() => scenesOf(events), [events]);
  const scene = useMemo(() => sceneAt(count), [sceneAt, count]);
  const { scorecard } = useMemo(() => sceneAt(events.length), [sceneAt, events]);
  const shownStep = useMemo(() => stepAt(events, count)?.step, [events, count]);
  const { value: whatIf } = useWhatIf(summary.id, scorecard !== null);
  const annotating = useAnnotations(record);
  const { notes, mark } = annotating.annotations;
  const landmarks = useMemo(() => landmarksOf(scorecard, notes), [scorecard, notes]);
  const [drawer, setDrawer] = useState<DrawerTab | null>(null);
  const [focusRequests, setFocusRequests] = useState(0);
  const [query, setQuery] = useState('');
  const [found, setFound] = useState({ step: 0, sought: '' });
  const [screen] = useState(() => new RecordedScreen());
  const projecting = useSettings((settings) => settings.projecting);
  const [wrapChoice, setWrapChoice] = useState<boolean | null>(null);
  const wraps = wrapChoice ?? projecting;
  const [briefed, setBriefed] = useState(false);
  const wasCoached = useMemo(() => events.some(({ type }) => type === 'chat'), [events]);
  const coach = wasCoached && <RecordedChat chat={scene.chat} />;

  function open(tab: DrawerTab): void {
    setDrawer(tab);
    setFocusRequests(focusRequests + 1);
  }

  function jump(to: number, sought: string): void {
    playback.toStep(to);
    setFound({ step: to, sought });
  }

  function toLandmark(direction: 1 | -1, among = landmarks): void {
    const landmark = landmarkFrom(among, shownStep ?? 0, direction);
    if (landmark) playback.toStep(landmark.step);
  }

  const shortcuts: Shortcut[] = [
    { keys: ['['], label: 'Previous harm, fix or note', run: () => toLandmark(-1) },
    { keys: [']'], label: 'Next harm, fix or note', run: () => toLandmark(1) },
    {
      keys: ['H'],
      label: 'Next harmful step',
      run: () =>
        toLandmark(
          1,
          landmarks.filter(({ kind }) => kind === 'harm'),
        ),
    },
    { keys: ['/', 'Ctrl+F', 'Ctrl+Shift+F'], label: 'Search the transcript', run: () => open('transcript') },
    { keys: ['N'], label: 'Write a note on this step', run: () => open('notes') },
    { keys: ['Escape'], label: 'Close the side panel', run: () => setDrawer(null) },
    { keys: ['PageUp'], label: 'Scroll the terminal back', run: () => screen.scrollPages(-1) },
    { keys: ['PageDown'], label: 'Scroll the terminal on', run: () => screen.scrollPages(1) },
    { keys: ['W'], label: 'Wrap lines, or keep the recorded width', run: () => setWrapChoice(!wraps) },
  ];
  const tools = (
    <>
      <span className="grow" />
      <IconButton
        icon={WrapText}
        label="Wrap lines to fit"
        shortcut="W"
        aria-pressed={wraps}
        onClick={() => setWrapChoice(!wraps)}
      />
      <Button look="quiet" icon={Search} title="Search the transcript (/)" onClick={() => open('transcript')}>
        Search
      </Button>
      <Button look="quiet" icon={Pin} title="Notes, a comment and a mark (N)" onClick={() => open('notes')}>
        Notes
      </Button>
    </>
  );

  return (
    <div className="cockpit replay">
      <header className="title-bar replay-title">
        <div className="row grow">
          <Badge label={summary.state === 'live' ? 'Watching' : 'Replay'} icon={Film} tone="accent" />
          <h1 className="truncate">{summary.title}</h1>
          <span className="muted truncate replay-player">{markedName(summary)}</span>
          <Badge {...lookOfEpisode(summary)} />
          {summary.score !== null && <span className="badge">Score {summary.score}</span>}
          {mark !== null && (
            <span className="badge warn" title="The instructor’s mark">
              Mark {mark}
            </span>
          )}
        </div>
        <Button look="quiet" icon={BookOpen} onClick={() => setBriefed(true)}>
          Briefing
        </Button>
        <ForkActions record={record} count={playback.position.count} />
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
      <div className="replay-body">
        <LogLength value={LOG_ENTRIES}>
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
            <RecordedTerminals
              events={events}
              count={count}
              scene={scene}
              screen={screen}
              fit={wraps ? ANY_WIDTH : undefined}
              sought={drawer === 'transcript' && found.step === shownStep ? found.sought : ''}
              tools={tools}
            />
          </Workbench>
        </LogLength>
        {drawer && (
          <Drawer
            tab={drawer}
            focusRequests={focusRequests}
            onTab={setDrawer}
            transcript={
              <Transcript {...{ events, notes, landmarks, query }} step={shownStep} onQuery={setQuery} onJump={jump} />
            }
            notes={
              <NotesPane
                annotating={annotating}
                score={summary.score}
                step={shownStep}
                onStep={playback.toStep}
                onWrite={playback.pause}
              />
            }
          />
        )}
      </div>
      <SaveFailure {...annotating} />
      <StepStrip step={shownStep} scorecard={scorecard} whatIf={whatIf} notes={notes} />
      <Transport events={events} playback={playback} landmarks={landmarks} shortcuts={shortcuts} />
      {briefed && <BriefingDialog briefing={briefing} onClose={() => setBriefed(false)} />}
    </div>
  );
}

export function Replay({ id, step }: { id: string; step: number | undefined }): ReactNode {
  const loaded = useLoaded(useCallback(() => call('history.get', { id }), [id]));
  return loaded.value ? <Player loaded={loaded.value} step={step} /> : <NotLoaded what="the replay" loaded={loaded} />;
}
