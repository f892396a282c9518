import { FastForward, Keyboard, Pause, Play, SkipBack, SkipForward, StepBack, StepForward } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useRef, useState } from 'react';
import { visibleText } from '#shared/escapes.ts';
import type { EpisodeEvent } from '#shared/events.ts';
import { REPLAY_SPEEDS } from '#shared/pace.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Select } from '../components/fields.tsx';
import { formatClock, formatCount } from '../format.ts';
import { playbackShortcuts, type Shortcut, useShortcuts } from './keys.ts';
import { KeysDialog } from './keys-dialog.tsx';
import type { Landmark } from './landmarks.ts';
import { stepAt } from './positions.ts';
import { ScrubberMarks } from './scrubber-marks.tsx';
import type { Playback } from './use-playback.ts';

const SPEEDS = REPLAY_SPEEDS.map((speed): [string, string] => [String(speed), `${speed}×`]);
const NO_LANDMARKS: Landmark[] = [];
const LONGEST_CAPTION = 300;

interface TransportProps {
  events: EpisodeEvent[];
  playback: Playback;
  /** In place of the step that is on the screen. */
  caption?: string;
  landmarks?: Landmark[];
  /** The screen's own, beside those of the playback. */
  shortcuts?: Shortcut[];
}

export function Transport({
  events,
  playback,
  caption,
  landmarks = NO_LANDMARKS,
  shortcuts = [],
}: TransportProps): ReactNode {
  const { position, endAt, playing, speed } = playback;
  const stepCount = useMemo(() => events.filter((event) => event.type === 'step').length, [events]);
  const step = useMemo(() => stepAt(events, position.count), [events, position.count]);
  const [showsKeys, setShowsKeys] = useState(false);
  const help = { keys: ['?'], label: 'Show these keys', run: () => setShowsKeys(true) };
  const allShortcuts = [...playbackShortcuts(playback), ...shortcuts, help];
  useShortcuts(allShortcuts);
  // The marks are drawn once, so they get a function that never changes.
  const latest = useRef(playback);
  latest.current = playback;
  const toStep = useCallback((number: number) => latest.current.toStep(number), []);

  return (
    <section className="transport" aria-label="Replay controls">
      <div className="scrubber">
        <ScrubberMarks events={events} landmarks={landmarks} endAt={endAt} onStep={toStep} />
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={`${formatClock(position.at)} of ${formatClock(endAt)}`}
          max={endAt}
          value={position.at}
          onChange={(event) => playback.seek(event.target.valueAsNumber)}
        />
      </div>
      <div className="row">
        <IconButton icon={SkipBack} label="Go to the start" shortcut="Home" onClick={playback.toStart} />
        <IconButton icon={StepBack} label="Step back" shortcut="←" onClick={playback.back} />
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          shortcut="Space"
          look="primary"
          onClick={playback.toggle}
        />
        <IconButton icon={StepForward} label="Step forward" shortcut="→" onClick={playback.forward} />
        <IconButton icon={SkipForward} label="Go to the end" shortcut="End" onClick={playback.toEnd} />
        <p className="grow truncate replay-step" aria-live={playing ? 'off' : 'polite'}>
          {caption ?? (
            <>
              <strong>{step ? `Step ${step.step} of ${stepCount}` : formatCount(stepCount, 'step')}</strong>{' '}
              <code className="muted">{step && visibleText(step.command.slice(0, LONGEST_CAPTION))}</code>
            </>
          )}
        </p>
        <time className="muted">
          {formatClock(position.at)} / {formatClock(endAt)}
        </time>
        <Button
          look="quiet"
          icon={FastForward}
          title="Cut long pauses short (I)"
          aria-pressed={playback.skipsIdle}
          onClick={() => playback.setSkipsIdle(!playback.skipsIdle)}
        >
          Skip idle
        </Button>
        <Select
          label="Speed"
          value={String(speed)}
          options={SPEEDS}
          onChange={(value) => playback.setSpeed(Number(value))}
        />
        <IconButton icon={Keyboard} label="Replay keys" shortcut="?" onClick={help.run} />
      </div>
      {showsKeys && <KeysDialog shortcuts={allShortcuts} onClose={() => setShowsKeys(false)} />}
    </section>
  );
}
