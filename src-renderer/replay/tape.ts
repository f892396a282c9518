import type { EpisodeEvent } from '#shared/events.ts';
import type { Size } from '#shared/line-editor/screen.ts';
import type { TerminalId } from '#shared/terminal.ts';
import { Typewriter, terminalOf } from '#shared/typewriter.ts';

/** What the engine gives a terminal that nobody has sized, such as an agent's. */
const UNSIZED: Size = { columns: 120, rows: 32 };
/** A full-screen program begins each picture here. */
const HOME = '\x1b[1H';
const PICTURE_CHARS = 128 * 1024;
const HIDE_CURSOR = '\x1b[?25l';

interface Moment {
  /** It holds once this many events have been shown. */
  count: number;
  /** How much of the scrollback had been printed. */
  printed: number;
  prompt: string;
  picture: string | null;
  size: Size;
}

/** All that is needed to draw a blank terminal as it was. */
export interface Still {
  text: string;
  size: Size;
  isFullScreen: boolean;
}

export interface Depth {
  lines: number;
  chars: number;
}

/** One terminal of an episode, indexed so that any moment costs as little to draw as the first. */
export class Tape {
  readonly #moments: Moment[] = [];
  #scrollback = '';

  constructor(events: readonly EpisodeEvent[], terminal: TerminalId | undefined) {
    const typewriter = new Typewriter();
    let size = UNSIZED;
    let picture = '';
    let wasTypedIn = false;
    for (const [index, event] of events.entries()) {
      if (terminalOf(event) !== terminal) continue;
      if (event.type === 'input' && 'columns' in event.input) {
        size = { columns: event.input.columns, rows: event.input.rows };
        // The banner is printed before the window has told its size, but was seen at that size.
        if (!wasTypedIn) for (const moment of this.#moments) moment.size = size;
      }
      wasTypedIn ||= event.type === 'input';
      for (const { text, isFullScreen } of typewriter.type(event)) {
        if (isFullScreen) picture = lastPicture(picture + text);
        else this.#scrollback += text;
      }
      if (!typewriter.isFullScreen) picture = '';
      const moment = { count: index + 1, printed: this.#scrollback.length, prompt: typewriter.waiting, size };
      this.#moments.push({ ...moment, picture: typewriter.isFullScreen ? picture : null });
    }
  }

  stillAt(count: number, depth: Depth): Still {
    const moment = this.#moments.findLast((each) => each.count <= count);
    if (!moment) return { text: '', size: UNSIZED, isFullScreen: false };
    const { printed, prompt, picture, size } = moment;
    const text = picture === null ? lastLines(this.#scrollback, printed, depth) + prompt : HIDE_CURSOR + picture;
    return { text: text.replaceAll('\n', '\r\n'), size, isFullScreen: picture !== null };
  }
}

function lastPicture(drawn: string): string {
  return drawn.slice(Math.max(0, drawn.lastIndexOf(HOME), drawn.length - PICTURE_CHARS));
}

function lastLines(scrollback: string, end: number, { lines, chars }: Depth): string {
  const tail = scrollback.slice(Math.max(0, end - chars), end);
  let start = tail.length;
  for (let line = 0; line < lines && start > 0; line++) start = tail.lastIndexOf('\n', start - 1);
  return tail.slice(start <= 0 ? 0 : start + 1);
}
