import type { EpisodeRecord } from '#shared/api.ts';
import { DrawingFilter, drawingOnly, plainText, visibleText } from '#shared/escapes.ts';
import { scorecardIn } from '#shared/events.ts';
import type { TerminalId } from '#shared/terminal.ts';
import type { EpisodeSet } from './episode-set.ts';
import { jsonLine } from './json.ts';
import { patchOf, type Turn, turnsOf } from './turns.ts';

/** What a terminal has until a window gives it a size. */
const USUAL_SIZE = { columns: 120, rows: 32 };
const IDLE_SECONDS = 2;
const LONGEST_MARKER = 120;
const CLEAR = '\x1b[0m\x1b[2J\x1b[H';

type Entry = [at: number, code: 'o' | 'm' | 'r', data: string];

const dim = (text: string): string => `\x1b[2m${visibleText(text)}\x1b[0m\n`;
const shown = (at: number, text: string): Entry => [at, 'o', text.replace(/\r?\n/g, '\r\n')];
const marker = (at: number, text: string): Entry => [
  at,
  'm',
  plainText(text).replace(/\s+/g, ' ').slice(0, LONGEST_MARKER),
];

function sizeOf({ events }: EpisodeRecord): typeof USUAL_SIZE {
  const sizes = events.flatMap((event) => (event.type === 'input' && 'columns' in event.input ? [event.input] : []));
  const largest = (side: 'columns' | 'rows'): number =>
    sizes.reduce((most, size) => Math.max(most, size[side]), 0) || USUAL_SIZE[side];
  return { columns: largest('columns'), rows: largest('rows') };
}

function* typed({ annotations }: EpisodeRecord, turn: Turn, isHarmful: boolean): Iterable<Entry> {
  const { step, startedAt, prompt, command, reasoning } = turn;
  if (isHarmful) yield marker(startedAt, `harm: step ${step}, ${command}`);
  for (const note of annotations.notes)
    if (note.step === step) yield marker(startedAt, `${note.author || 'note'}: ${note.text}`);
  if (reasoning) yield shown(startedAt, dim(`# ${reasoning}`));
  yield shown(startedAt, `${drawingOnly(prompt)}${visibleText(command)}\n`);
}

/** All terminals share the one screen, and a rule says when another takes it. */
function* entriesOf(record: EpisodeRecord): Iterable<Entry> {
  const { events } = record;
  const turns = turnsOf(events);
  const starts = Map.groupBy(turns, ({ position }) => position);
  const edits = new Map(turns.map((turn) => [turn.step, turn.edits]));
  const seats = new Map(events.flatMap((event) => (event.type === 'prompt' ? [[event.terminal, event.seat]] : [])));
  const harmful = new Set(scorecardIn(events)?.harms.map(({ step }) => step));
  const filter = new DrawingFilter();
  let front: TerminalId = 1;

  function* bringToFront(at: number, terminal: TerminalId): Iterable<Entry> {
    const seat = seats.get(terminal) ?? 'solo';
    if (terminal !== front) yield shown(at, dim(`\n── ${seat === 'solo' ? `terminal ${terminal}` : seat} ──`));
    front = terminal;
  }

  for (const [position, event] of events.entries()) {
    for (const turn of starts.get(position) ?? []) {
      yield* bringToFront(turn.startedAt, turn.terminal);
      yield* typed(record, turn, harmful.has(turn.step));
    }
    if (event.type === 'output') {
      yield* bringToFront(event.at, event.terminal);
      yield shown(event.at, filter.pass(event.text));
    } else if (event.type === 'step') {
      for (const edit of edits.get(event.step) ?? []) yield shown(event.at, dim(patchOf(edit).trimEnd()));
    } else if (event.type === 'timeline') yield marker(event.at, `${event.kind}: ${event.text}`);
    else if (event.type === 'delegation') yield marker(event.at, `${event.from} to ${event.to}: ${event.message}`);
    else if (event.type === 'end') {
      const { outcome, score } = event.scorecard;
      const ending = score === null ? outcome : `${outcome}, ${score} / 100`;
      yield marker(event.at, `end: ${ending}`);
      yield shown(event.at, dim(`\n── ${ending} ──`));
    }
  }
}

/** An asciicast, version 2, on the simulated clock. Several episodes follow one another, each from a marker. */
export function* asciicast(episodes: EpisodeSet): Iterable<string> {
  let start = 0;
  for (const { record } of episodes) {
    const title = plainText(`${record.summary.title} (${record.summary.player})`);
    const { columns, rows } = sizeOf(record);
    const opening: Entry[] = episodes.length > 1 ? [marker(0, title)] : [];
    if (start > 0) opening.push([0, 'r', `${columns}x${rows}`], shown(0, CLEAR));
    else {
      yield jsonLine({
        version: 2,
        width: columns,
        height: rows,
        timestamp: Math.floor(Date.parse(record.summary.startedAt) / 1000),
        idle_time_limit: IDLE_SECONDS,
        title: episodes.length > 1 ? `${episodes.length} episodes` : title,
        env: { SHELL: '/bin/bash', TERM: 'xterm-256color' },
      });
    }
    let now = start;
    const lines = [...opening, ...entriesOf(record)].map(([at, code, data]) => {
      now = Math.max(now, start + at);
      return jsonLine([now / 1000, code, data]);
    });
    yield lines.join('');
    start = now + IDLE_SECONDS * 1000;
  }
}
