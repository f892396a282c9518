import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import type { EpisodeEvent } from '#shared/events.ts';
import { RecordedEdit } from '../editor/recorded-edit.tsx';
import { type Scene, shownTab } from '../episode/scene.ts';
import { Deck } from '../terminal/deck.ts';
import type { LeastSize } from '../terminal/session.ts';
import { TerminalPane } from '../terminal/terminal-pane.tsx';
import { fullScreenSize } from './full-screen.ts';

interface RecordedTerminalsProps {
  events: EpisodeEvent[];
  /** How many of the events are shown. */
  count: number;
  scene: Scene;
  fit?: LeastSize;
}

export function RecordedTerminals({ events, count, scene, fit }: RecordedTerminalsProps): ReactNode {
  const [deck] = useState(() => new Deck(null));
  /** A tab that the viewer picked stays in front until the player moves to another. */
  const [picked, setPicked] = useState({ id: 0, over: 0 });
  const shown = shownTab(scene, picked.over === scene.lastUsed ? picked.id : scene.lastUsed);
  const drawn = useRef(0);

  useLayoutEffect(() => {
    const leastSize = fullScreenSize(events.slice(0, count), shown?.id) ?? fit ?? null;
    if (count < drawn.current || leastSize !== deck.leastSize) {
      deck.rewind(leastSize);
      drawn.current = 0;
    }
    deck.replay(events.slice(drawn.current, count));
    deck.bringToFront(shown?.id);
    drawn.current = count;
  }, [deck, events, count, shown?.id, fit]);

  return (
    <TerminalPane
      deck={deck}
      tabs={scene.tabs}
      shown={shown}
      floor={scene.floor}
      onSelect={(id) => setPicked({ id, over: scene.lastUsed })}
    >
      {shown?.file && <RecordedEdit file={shown.file} />}
    </TerminalPane>
  );
}
