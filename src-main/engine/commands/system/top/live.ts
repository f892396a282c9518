import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Terminal } from '../../../kernel/terminal.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { drawPage, inverse } from '../../viewers/screen.ts';
import { frameOf, type View } from './frame.ts';

const QUIT_KEYS = ['q', '\x03', '\x04'];
const REFRESH_KEYS = [' ', '\r', '\n'];
const SORT_KEYS = new Map(Object.entries({ M: '%MEM', P: '%CPU', T: 'TIME+', N: 'PID' }));
const TOGGLE_KEYS = new Map<string, 'commandLines' | 'eachCore' | 'hideIdle' | 'ascending'>([
  ['c', 'commandLines'],
  ['1', 'eachCore'],
  ['i', 'hideIdle'],
  ['R', 'ascending'],
]);
const SCROLL_KEYS = new Map(Object.entries({ '\x1b[A': -1, '\x1b[B': 1, '\x1b[5~': -20, '\x1b[6~': 20 }));

export const KEYS_HELP = 'Keys: q quit, M P T N sort, R reverse, c command lines, 1 each core, i idle, arrows scroll';

function draw(proc: Proc, terminal: Terminal, view: View, message: Bytes, scrolled: number): void {
  const { summary, heading, tasks } = frameOf(proc, view);
  const { columns } = terminal;
  const clipped = (line: Bytes): Bytes => line.slice(0, columns - 1);
  const lines = [
    ...summary.map(clipped),
    message && inverse(clipped(message)),
    inverse(clipped(heading.padEnd(columns))),
    ...tasks.slice(scrolled).map(clipped),
  ];
  drawPage(proc, terminal, lines);
}

/** Says whether the key means something. */
function press(view: View, key: Bytes): boolean {
  const toggle = TOGGLE_KEYS.get(key);
  if (toggle) view[toggle] = !view[toggle];
  view.sortBy = SORT_KEYS.get(key) ?? view.sortBy;
  return toggle !== undefined || SORT_KEYS.has(key) || SCROLL_KEYS.has(key) || REFRESH_KEYS.includes(key);
}

export function* showLive(proc: Proc, terminal: Terminal, view: View, delayMs: number, frames: number): Run<void> {
  let message = '';
  let scrolled = 0;
  for (let frame = 0; frame < frames; frame++) {
    draw(proc, terminal, view, message, scrolled);
    const key = yield* terminal.readKey(proc, delayMs);
    if (key !== null && QUIT_KEYS.includes(key)) return;
    message = key === null || press(view, key) ? '' : KEYS_HELP;
    scrolled = Math.max(0, Math.min(proc.host.processes.size - 1, scrolled + (SCROLL_KEYS.get(key ?? '') ?? 0)));
  }
}
