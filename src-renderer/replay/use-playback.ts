import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { EpisodeEvent } from '#shared/events.ts';
import { openingPosition, type Position, pastIdleTime, positionAtTime, positionOfStep, stopsOf } from './positions.ts';

const TICK_MS = 100;

export interface Playback {
  position: Position;
  endAt: number;
  playing: boolean;
  speed: number;
  setSpeed(speed: number): void;
  skipsIdle: boolean;
  setSkipsIdle(skips: boolean): void;
  toggle(): void;
  pause(): void;
  seek(at: number): void;
  toStep(step: number): void;
  back(): void;
  forward(): void;
  toStart(): void;
  toEnd(): void;
}

/** One that `follows` stays at the end as the events grow, until the viewer goes elsewhere. */
export function usePlayback(events: EpisodeEvent[], firstStep: number | undefined, follows = false): Playback {
  const stops = useMemo(() => stopsOf(events), [events]);
  const start = useMemo(() => openingPosition(events), [events]);
  const end = stops.at(-1) ?? start;
  const opening = (): Position => (firstStep === undefined ? start : positionOfStep(events, firstStep));
  const [chosen, setPosition] = useState(() => (follows ? null : opening()));
  const position = chosen ?? end;
  const [running, setRunning] = useState(false);
  const [speed, setSpeed] = useState(2);
  const [skipsIdle, setSkipsIdle] = useState(true);
  const atEnd = position.count === end.count;
  const playing = running && !atEnd;
  const nextStop = stops.find(({ count }) => count > position.count) ?? end;

  const tick = useEffectEvent(() => {
    const from = skipsIdle ? pastIdleTime(events, position) : position.at;
    const next = positionAtTime(events, from + TICK_MS * speed);
    // No stop is jumped over, so commands and saves that share one instant still show one by one.
    setPosition(next.count > nextStop.count || next.at > end.at ? nextStop : next);
  });

  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(tick, TICK_MS);
    return () => clearInterval(timer);
  }, [playing]);

  function stopAt(next: Position | null): void {
    setRunning(false);
    setPosition(next);
  }

  function toggle(): void {
    if (atEnd) setPosition(start);
    setRunning(!playing);
  }

  return {
    position,
    endAt: end.at,
    playing,
    speed,
    setSpeed,
    skipsIdle,
    setSkipsIdle,
    toggle,
    pause: () => stopAt(position),
    seek: (at) => stopAt(at <= 0 ? start : positionAtTime(events, Math.min(at, end.at))),
    toStep: (step) => stopAt(positionOfStep(events, step)),
    back: () => stopAt(stops.findLast(({ count }) => count < position.count) ?? start),
    forward: () => stopAt(nextStop),
    toStart: () => stopAt(start),
    toEnd: () => stopAt(null),
  };
}
