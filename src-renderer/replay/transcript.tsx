import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import type { Note } from '#shared/annotations.ts';
import { type EpisodeEvent, stepsOf } from '#shared/events.ts';
import { Mark } from '../components/badge.tsx';
import { IconButton } from '../components/button.tsx';
import { SearchBox } from '../components/fields.tsx';
import { ScrollRegion } from '../components/scroll-region.tsx';
import { formatClock, formatCount } from '../format.ts';
import type { Landmark } from './landmarks.ts';
import { LANDMARK_LOOKS } from './scrubber-marks.tsx';
import { entriesOf, type Hit, type Row, search } from './search.ts';

const ROW_PX = 32;
const LONGEST_COMMAND = 200;

interface TranscriptProps {
  events: EpisodeEvent[];
  notes: Note[];
  landmarks: Landmark[];
  step: number | undefined;
  query: string;
  onQuery(query: string): void;
  /** `sought` is what to select in the terminal. */
  onJump(step: number, sought: string): void;
}

function Excerpt({ before, match, after }: Hit): ReactNode {
  return (
    <>
      {before}
      <mark>{match}</mark>
      {after}
    </>
  );
}

function Line({ row: { step, at, command, hit }, landmarks }: { row: Row; landmarks: Landmark[] }): ReactNode {
  return (
    <>
      <span className="row">
        <span className="muted transcript-number">{step}</span>
        <code className="grow truncate">
          {hit?.source === 'command' ? <Excerpt {...hit} /> : command.slice(0, LONGEST_COMMAND)}
        </code>
        {landmarks.map(({ kind, step: marked }) => marked === step && <Mark key={kind} {...LANDMARK_LOOKS[kind]} />)}
        <time className="muted">{formatClock(at)}</time>
      </span>
      {hit && hit.source !== 'command' && (
        <code className="muted truncate transcript-excerpt">
          {hit.source !== 'output' && `${hit.source}: `}
          <Excerpt {...hit} />
        </code>
      )}
    </>
  );
}

/** Every step, or those that match a search. Each one is a way to its moment. */
export function Transcript({ events, notes, landmarks, step, query, onQuery, onJump }: TranscriptProps): ReactNode {
  const entries = useMemo(() => entriesOf(stepsOf(events)), [events]);
  const rows = useMemo(() => search(entries, notes, query), [entries, notes, query]);
  const body = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({ count: rows.length, getScrollElement: () => body.current, estimateSize: () => ROW_PX });
  const current = rows.findIndex((row) => row.step === step);
  /** The first Enter of a search stays on this step if it matches. */
  const [jumpedFor, setJumpedFor] = useState('');
  useEffect(() => {
    if (current !== -1) list.scrollToIndex(current);
  }, [list, current]);

  function jump(row: Row | undefined): void {
    if (!row) return;
    setJumpedFor(query);
    onJump(row.step, row.hit?.source === 'command' || row.hit?.source === 'output' ? query : '');
  }
  const from = (step ?? 0) - (jumpedFor === query ? 0 : 1);
  const next = (): void => jump(rows.find((row) => row.step > from) ?? rows[0]);
  const previous = (): void => jump(rows.findLast((row) => row.step < (step ?? 0)) ?? rows.at(-1));

  function onKeyDown({ key, shiftKey, target }: KeyboardEvent): void {
    if (key === 'Enter' && target instanceof HTMLInputElement) (shiftKey ? previous : next)();
  }

  const found = `${current === -1 ? '' : `${current + 1} of `}${formatCount(rows.length, 'step')}`;
  return (
    <>
      <search className="row transcript-search" onKeyDown={onKeyDown}>
        <SearchBox label="Search the transcript" value={query} onChange={onQuery} />
        <IconButton icon={ChevronUp} label="Earlier match" shortcut="Shift+Enter" onClick={previous} />
        <IconButton icon={ChevronDown} label="Later match" shortcut="Enter" onClick={next} />
      </search>
      <p role="status" className="muted transcript-status">
        {query === '' && (rows.length === 0 ? 'No command was run.' : 'Finds commands, output, reasoning and notes.')}
        {query !== '' && (rows.length === 0 ? 'No step holds this text. Try fewer words.' : found)}
      </p>
      <ScrollRegion ref={body} label="Steps" className="transcript">
        <ol style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            return (
              row && (
                <li key={row.step} ref={list.measureElement} data-index={index} style={{ top: start }}>
                  <button type="button" aria-current={index === current ? 'step' : undefined} onClick={() => jump(row)}>
                    <Line row={row} landmarks={landmarks} />
                  </button>
                </li>
              )
            );
          })}
        </ol>
      </ScrollRegion>
    </>
  );
}
