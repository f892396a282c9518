import './replay.css';
import { type ReactNode, useLayoutEffect, useMemo, useState } from 'react';
import type { EpisodeEvent } from '#shared/events.ts';
import { RecordedEdit } from '../editor/recorded-edit.tsx';
import { type Scene, shownTab } from '../episode/scene.ts';
import type { LeastSize } from '../terminal/session.ts';
import { TerminalPane } from '../terminal/terminal-pane.tsx';
import { RecordedScreen } from './recorded-screen.ts';
import { Tape } from './tape.ts';

interface RecordedTerminalsProps {
  events: EpisodeEvent[];
  /** How many of the events are shown. */
  count: number;
  scene: Scene;
  /** Wraps ordinary output anew, in at least this size. Without it, lines break where they did for the player. */
  fit?: LeastSize;
  sought?: string;
  /** For a caller that scrolls it. */
  screen?: RecordedScreen;
  tools?: ReactNode;
}

function useTapes(events: EpisodeEvent[]): (terminal: number) => Tape {
  return useMemo(() => {
    const tapes = new Map<number, Tape>();
    return (terminal) => {
      const tape = tapes.get(terminal) ?? new Tape(events, terminal);
      tapes.set(terminal, tape);
      return tape;
    };
  }, [events]);
}

export function RecordedTerminals(props: RecordedTerminalsProps): ReactNode {
  const { events, count, scene, fit, sought = '', tools } = props;
  const [screen] = useState(() => props.screen ?? new RecordedScreen());
  /** A tab that the viewer picked stays in front until the player moves to another. */
  const [picked, setPicked] = useState({ id: 0, over: 0 });
  const shown = shownTab(scene, picked.over === scene.lastUsed ? picked.id : scene.lastUsed);
  const tape = useTapes(events)(shown?.id ?? scene.lastUsed);
  useLayoutEffect(() => screen.show({ tape, count, wrap: fit, sought }), [screen, tape, count, fit, sought]);

  return (
    <TerminalPane
      deck={screen}
      tabs={scene.tabs}
      shown={shown}
      floor={scene.floor}
      tools={tools}
      onSelect={(id) => setPicked({ id, over: scene.lastUsed })}
    >
      {shown?.file && <RecordedEdit file={shown.file} />}
    </TerminalPane>
  );
}
