import { useVirtualizer } from '@tanstack/react-virtual';
import { CornerDownRight, Download, Film, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import { navigate } from '../app/navigation.ts';
import { Badge, lookOfEpisode } from '../components/badge.tsx';
import { IconButton } from '../components/button.tsx';
import { forkLabel } from '../forks/parent-banner.tsx';
import { formatClock, formatCount, formatDate, MODE_NAMES } from '../format.ts';
import { isResumable } from '../playing/current.ts';
import type { EpisodeWindow } from './use-episodes.ts';

const ROW_PX = 48;
const COLUMNS = ['Drill', 'Outcome', 'Score', 'Mode', 'Steps', 'Length', 'Started'];

interface RowActions {
  onResume(episode: EpisodeSummary): void;
  onExport(episode: EpisodeSummary): void;
  onDelete(episode: EpisodeSummary): void;
}

/** What sets an episode apart from one that was simply played here. */
function tagsOf({
  fork,
  helpedSteps,
  imported,
  verification,
  assignment,
  room,
  protocol,
  assisted,
}: EpisodeSummary): string[] {
  return [
    fork && forkLabel(fork),
    helpedSteps > 0 && `${formatCount(helpedSteps, 'step')} by a person`,
    verification === 'altered' && 'altered',
    imported && 'imported',
    protocol,
    assisted && 'assisted',
    room && 'room',
    assignment?.title,
  ].filter((tag) => typeof tag === 'string');
}

interface CellsProps extends RowActions {
  episode: EpisodeSummary;
  /** Its parent is listed above it. */
  nested: boolean;
}

function Cells({ episode, nested, onResume, onExport, onDelete }: CellsProps): ReactNode {
  const { id, title, seed, player, state, score, mark, mode, steps, simulatedMs, startedAt } = episode;
  const facts = [player, ...tagsOf(episode), `seed ${seed}`].join(' · ');
  const open = (): void => navigate(state === 'ended' ? { screen: 'debrief', id } : { screen: 'replay', id });
  return (
    <>
      <td className={nested ? 'nested' : undefined}>
        {nested && <CornerDownRight className="muted" />}
        <button type="button" className="episode-title truncate" onClick={open}>
          {title}
        </button>
        <p className="muted truncate" title={facts}>
          {facts}
        </p>
      </td>
      <td>
        <Badge {...lookOfEpisode(episode)} />
      </td>
      <td>
        <strong>{score ?? '–'}</strong>
        {mark !== null && <p className="muted">Mark {mark}</p>}
      </td>
      <td className="column-mode">{MODE_NAMES[mode]}</td>
      <td>{steps}</td>
      <td className="column-length">{formatClock(simulatedMs)}</td>
      <td className="muted">{formatDate(startedAt)}</td>
      <td>
        <div className="episode-actions">
          {isResumable(episode) && <IconButton icon={Play} label="Resume" onClick={() => onResume(episode)} />}
          <IconButton icon={Film} label="Replay" onClick={() => navigate({ screen: 'replay', id })} />
          <IconButton icon={Download} label="Export" onClick={() => onExport(episode)} />
          <IconButton icon={Trash2} label="Delete" onClick={() => onDelete(episode)} />
        </div>
      </td>
    </>
  );
}

interface EpisodeTableProps extends RowActions {
  list: EpisodeWindow;
  selected: ReadonlySet<string>;
  onSelect(episodes: EpisodeSummary[], isWanted: boolean): void;
  onScroll(firstVisible: number): void;
}

export function EpisodeTable({ list, selected, onSelect, onScroll, ...actions }: EpisodeTableProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: list.total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
  });
  const rows = virtualizer.getVirtualItems();
  const first = rows[0]?.index ?? 0;
  useEffect(() => onScroll(first), [onScroll, first]);
  const listed = new Set(list.episodes.map(({ id }) => id));
  const lastTicked = useRef<string>(undefined);

  function tick(episode: EpisodeSummary, withRange: boolean): void {
    const to = list.episodes.indexOf(episode);
    const anchor = withRange ? list.episodes.findIndex(({ id }) => id === lastTicked.current) : -1;
    const from = anchor === -1 ? to : anchor;
    lastTicked.current = episode.id;
    onSelect(list.episodes.slice(Math.min(from, to), Math.max(from, to) + 1), !selected.has(episode.id));
  }

  return (
    <div ref={scroller} className="card episodes">
      <div style={{ paddingBottom: virtualizer.getTotalSize() - (rows.at(-1)?.end ?? 0) }}>
        <table aria-label="Episodes" aria-rowcount={list.total + 1}>
          <thead>
            <tr aria-rowindex={1}>
              <th className="column-select">
                <span className="visually-hidden">Selected</span>
              </th>
              {COLUMNS.map((column) => (
                <th key={column} className={`column-${column.toLowerCase()}`}>
                  {column}
                </th>
              ))}
              <th className="column-actions">
                <span className="visually-hidden">Actions</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {first > 0 && <tr style={{ height: first * ROW_PX }} />}
            {rows.map(({ index }) => {
              const episode = list.episodes[index - list.offset];
              return (
                <tr key={episode?.id ?? index} aria-rowindex={index + 2} style={{ height: ROW_PX }}>
                  {episode && (
                    <>
                      <td>
                        <input
                          type="checkbox"
                          aria-label={`Select row ${index + 1}`}
                          checked={selected.has(episode.id)}
                          onChange={({ nativeEvent }) =>
                            tick(episode, nativeEvent instanceof MouseEvent && nativeEvent.shiftKey)
                          }
                        />
                      </td>
                      <Cells episode={episode} nested={listed.has(episode.fork?.parent ?? '')} {...actions} />
                    </>
                  )}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </div>
  );
}
