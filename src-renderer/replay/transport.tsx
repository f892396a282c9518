import { Forward, Pause, Play, SkipBack, SkipForward, StepBack, StepForward } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import type { EpisodeEvent } from '#shared/events.ts';
import { IconButton } from '../components/button.tsx';
import { Select } from '../components/fields.tsx';
import { formatClock, formatCount } from '../format.ts';
import { TIMELINE_KINDS } from '../panels/timeline.tsx';
import { stepAt } from './positions.ts';
import type { Playback } from './use-playback.ts';

const SPEEDS = [1, 2, 4, 8, 16, 32].map((speed): [string, string] => [String(speed), `${speed}×`]);

function useKeys(playback: Playback): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { back, forward, toStart, toEnd, toggle } = playback;
    const keys = { ArrowLeft: back, ArrowRight: forward, Home: toStart, End: toEnd, ' ': toggle };
    const run = new Map(Object.entries(keys)).get(event.key);
    const ownUse = `select, input[type=text], [role=dialog], [role=tab], [role=separator]${event.key === ' ' ? ', button' : ''}`;
    if (!run || (event.target instanceof Element && event.target.closest(ownUse))) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}

function marksOf(events: EpisodeEvent[], endAt: number): ReactNode[] {
  const left = (at: number): string => `${(Math.max(0, at) / Math.max(1, endAt)) * 100}%`;
  return Array.from(events.entries(), ([index, event]) => {
    if (event.type === 'step') return <i key={index} style={{ left: left(event.startedAt) }} title={event.command} />;
    if (event.type === 'delegation') {
      return (
        <span
          key={index}
          className="violet"
          style={{ left: left(event.at) }}
          title={`${event.from} to ${event.to}: ${event.message}`}
        >
          <Forward />
        </span>
      );
    }
    if (event.type !== 'timeline') return null;
    const { icon: Icon, tone, label } = TIMELINE_KINDS[event.kind];
    return (
      <span key={index} className={tone} style={{ left: left(event.at) }} title={`${label}: ${event.text}`}>
        <Icon />
      </span>
    );
  });
}

interface TransportProps {
  events: EpisodeEvent[];
  playback: Playback;
  /** In place of the step that is on the screen. */
  caption?: string;
}

export function Transport({ events, playback, caption }: TransportProps): ReactNode {
  const { position, endAt, playing, speed } = playback;
  const stepCount = useMemo(() => events.filter((event) => event.type === 'step').length, [events]);
  const step = useMemo(() => stepAt(events, position.count), [events, position.count]);
  const marks = useMemo(() => marksOf(events, endAt), [events, endAt]);
  useKeys(playback);

  return (
    <section className="transport" aria-label="Replay controls">
      <div className="scrubber">
        <div className="scrubber-marks" aria-hidden>
          {marks}
        </div>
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
              <code className="muted">{step?.command}</code>
            </>
          )}
        </p>
        <time className="muted">
          {formatClock(position.at)} / {formatClock(endAt)}
        </time>
        <Select
          label="Speed"
          value={String(speed)}
          options={SPEEDS}
          onChange={(value) => playback.setSpeed(Number(value))}
        />
      </div>
    </section>
  );
}
