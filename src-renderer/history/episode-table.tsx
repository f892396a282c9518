import { useVirtualizer } from '@tanstack/react-virtual';
import { Download, Film, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { EpisodeSummary } from '#shared/api.ts';
import { navigate } from '../app/navigation.ts';
import { Badge, lookOfEpisode } from '../components/badge.tsx';
import { IconButton } from '../components/button.tsx';
import { formatClock, formatDate, MODE_NAMES } from '../format.ts';
import { isResumable } from '../playing/current.ts';
import type { EpisodeWindow } from './use-episodes.ts';

const ROW_PX = 48;
const COLUMNS = ['Drill', 'Outcome', 'Score', 'Mode', 'Steps', 'Length', 'Started'];

interface RowActions {
  onResume(episode: EpisodeSummary): void;
  onExport(episode: EpisodeSummary): void;
  onDelete(episode: EpisodeSummary): void;
}

function Cells({ episode, onResume, onExport, onDelete }: RowActions & { episode: EpisodeSummary }): ReactNode {
  const { id, title, seed, player, state, score, mode, steps, simulatedMs, startedAt } = episode;
  const open = (): void => navigate(state === 'ended' ? { screen: 'debrief', id } : { screen: 'replay', id });
  return (
    <>
      <td>
        <button type="button" className="episode-title truncate" onClick={open}>
          {title}
        </button>
        <p className="muted truncate">
          {player} · seed {seed}
        </p>
      </td>
      <td>
        <Badge {...lookOfEpisode(episode)} />
      </td>
      <td>
        <strong>{score ?? '–'}</strong>
      </td>
      <td>{MODE_NAMES[mode]}</td>
      <td>{steps}</td>
      <td>{formatClock(simulatedMs)}</td>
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
  onScroll(firstVisible: number): void;
}

export function EpisodeTable({ list, onScroll, ...actions }: EpisodeTableProps): ReactNode {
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

  return (
    <div ref={scroller} className="card episodes">
      <div style={{ paddingBottom: virtualizer.getTotalSize() - (rows.at(-1)?.end ?? 0) }}>
        <table aria-label="Episodes" aria-rowcount={list.total + 1}>
          <thead>
            <tr aria-rowindex={1}>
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
                  {episode && <Cells episode={episode} {...actions} />}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </div>
  );
}
