import './terminal.css';
import * as Tabs from '@radix-ui/react-tabs';
import { FilePen, Mic, SquareTerminal } from 'lucide-react';
import { type ReactNode, useCallback, useLayoutEffect } from 'react';
import { firstTerminalOf, type Seat } from '#shared/team.ts';
import type { TerminalId } from '#shared/terminal.ts';
import { Mark } from '../components/badge.tsx';
import type { Tab } from '../episode/scene.ts';
import type { Deck } from './deck.ts';

interface TerminalPaneProps {
  /** A replay draws only the terminal in front, and so has none to bring there. */
  deck: Pick<Deck, 'attach'> & Partial<Pick<Deck, 'bringToFront'>>;
  tabs: Tab[];
  shown: Tab | undefined;
  floor: Seat;
  onSelect(id: TerminalId): void;
  /** A tab was clicked, or chosen with Enter. */
  onEnter?(): void;
  /** Buttons at the end of the row of tabs. */
  tools?: ReactNode;
  /** What lies over the terminal: editors and the search bar. */
  children?: ReactNode;
}

function titleOf({ id, seat, host }: Tab): string {
  const name = seat === 'solo' ? host : seat;
  return id === firstTerminalOf(seat) ? name : `${name} (${id})`;
}

export function TerminalPane({
  deck,
  tabs,
  shown,
  floor,
  onSelect,
  onEnter,
  tools,
  children,
}: TerminalPaneProps): ReactNode {
  const attach = useCallback((container: HTMLDivElement) => deck.attach(container), [deck]);
  const value = String(shown?.id);
  useLayoutEffect(() => deck.bringToFront?.(shown?.id));

  return (
    <Tabs.Root className="terminal-pane" value={value} onValueChange={(id) => onSelect(Number(id))}>
      <div className="pane-header">
        <Tabs.List className="tabs" aria-label="Terminals">
          {tabs.map((tab) => (
            <Tabs.Trigger key={tab.id} value={String(tab.id)} onClick={onEnter}>
              {tab.file ? <FilePen /> : <SquareTerminal />}
              {titleOf(tab)}
              {tab.seat === floor && <Mark label="has the floor" icon={Mic} tone="accent" />}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {tools}
      </div>
      <Tabs.Content className="terminal-area" value={value} tabIndex={-1}>
        <div ref={attach} className="terminal-deck" inert={Boolean(shown?.file)} />
        {children}
      </Tabs.Content>
    </Tabs.Root>
  );
}
