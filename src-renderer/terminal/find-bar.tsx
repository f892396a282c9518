import type { ISearchOptions, ISearchResultChangeEvent } from '@xterm/addon-search';
import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { token } from '../app/settings.ts';
import { IconButton } from '../components/button.tsx';
import type { TerminalSession } from './session.ts';

function highlighting(): ISearchOptions {
  const colour = token('--warn');
  return {
    decorations: {
      matchBackground: token('--warn-soft'),
      activeMatchBorder: colour,
      matchOverviewRuler: colour,
      activeMatchColorOverviewRuler: colour,
    },
  };
}

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return 'No matches';
  return resultIndex < 0 ? `${resultCount}+ matches` : `${resultIndex + 1} of ${resultCount}`;
}

/** Searches the scrollback from the bottom up, since what was printed last is most often wanted. */
export function FindBar({ session, onClose }: { session: TerminalSession; onClose(): void }): ReactNode {
  const { search } = session;
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const [result, setResult] = useState('');
  const older = (text: string): boolean => search.findPrevious(text, highlighting());
  const newer = (text: string): boolean => search.findNext(text, highlighting());

  useEffect(() => {
    input.current?.focus();
    const listener = search.onDidChangeResults((results) => setResult(describe(results)));
    return () => {
      listener.dispose();
      search.clearDecorations();
    };
  }, [search]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') onClose();
    if (event.key === 'Enter') (event.shiftKey ? newer : older)(query);
  }

  function onChange(text: string): void {
    setQuery(text);
    older(text);
  }

  return (
    <search className="find-bar">
      <input
        ref={input}
        type="text"
        aria-label="Find in terminal"
        placeholder="Find"
        value={query}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <output>{query && result}</output>
      <IconButton icon={ChevronUp} label="Earlier match" shortcut="Enter" onClick={() => older(query)} />
      <IconButton icon={ChevronDown} label="Later match" shortcut="Shift+Enter" onClick={() => newer(query)} />
      <IconButton icon={X} label="Close search" shortcut="Esc" onClick={onClose} />
    </search>
  );
}
