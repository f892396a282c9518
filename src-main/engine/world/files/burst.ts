import type { Bytes } from '../../text/bytes.ts';
import { strftime } from '../../text/time.ts';
import { hash, hex32 } from '../chance.ts';

/** In a line template, these stand for the time and for an id of eight hex digits. */
export const STAMP = '\0';
export const ID = '\x01';

/** Log lines that differ only in time and id. Both have a fixed width, so a run's size is known without rendering it. */
export interface LineTable {
  readonly stampFormat: string;
  readonly templates: readonly Bytes[];
  /** The rendered size of all the templates before each one, then of the whole table. */
  readonly offsets: readonly number[];
}

export interface LineRun {
  readonly table: LineTable;
  readonly first: number;
  readonly count: number;
  /** The run before it in its burst. A chain grows without copying. */
  readonly earlier: LineRun | null;
}

/** What one log received between two moments. */
export interface Burst {
  readonly lastRun: LineRun;
  readonly from: number;
  readonly to: number;
}

function renderLine(template: Bytes, stamp: Bytes, id: number): Bytes {
  const stamped = template.replaceAll(STAMP, stamp);
  return stamped.includes(ID) ? stamped.replaceAll(ID, hex32(id)) : stamped;
}

export function lineTable(stampFormat: string, templates: readonly Bytes[]): LineTable {
  const stamp = strftime(stampFormat, 0);
  let size = 0;
  const offsets = [0];
  for (const template of templates) {
    size += renderLine(template, stamp, 0).length;
    offsets.push(size);
  }
  return Object.freeze({ stampFormat, templates, offsets });
}

/** `| 0` lets V8 keep each number inside the object, and not in a box of its own. */
export function lineRun(table: LineTable, first: number, count: number, earlier: LineRun | null = null): LineRun {
  return { table, first: first | 0, count: count | 0, earlier };
}

function sizeUpTo({ offsets }: LineTable, line: number): number {
  const lines = offsets.length - 1;
  return Math.floor(line / lines) * (offsets[lines] ?? 0) + (offsets[line % lines] ?? 0);
}

export const runSize = ({ table, first, count }: LineRun): number =>
  sizeUpTo(table, first + count) - sizeUpTo(table, first);

/** Oldest first. */
export function runsOf({ lastRun }: Burst): LineRun[] {
  const runs: LineRun[] = [];
  for (let run: LineRun | null = lastRun; run; run = run.earlier) runs.push(run);
  return runs.reverse();
}

/** Formatting a date is the slow part of rendering, so it is done once for each second. */
function stamper(format: string): (time: number) => Bytes {
  const [before = '', after] = format.split('%3N');
  let second = Number.NaN;
  let head = '';
  let tail = '';
  return (time) => {
    if (Math.floor(time / 1000) !== second) {
      second = Math.floor(time / 1000);
      head = strftime(before, time);
      tail = after ? strftime(after, time) : '';
    }
    return after === undefined ? head : head + String(time % 1000).padStart(3, '0') + tail;
  };
}

/** Spreads each run over the burst's span, and merges the runs in order of time. */
export function renderBurst(burst: Burst): Bytes {
  const { lastRun, from, to } = burst;
  const lines: { time: number; id: number; table: LineTable; template: Bytes }[] = [];
  for (const { table, first, count } of runsOf(burst)) {
    for (let line = 0; line < count; line++) {
      const id = hash(first + line, '', to);
      const time = from + Math.floor(((line + (id % 1000) / 1000) * (to - from)) / count);
      lines.push({ time, id, table, template: table.templates[(first + line) % table.templates.length] ?? '' });
    }
  }
  lines.sort((a, b) => a.time - b.time);
  const stamp = stamper(lastRun.table.stampFormat);
  return lines.map(({ time, id, template }) => renderLine(template, stamp(time), id)).join('');
}
