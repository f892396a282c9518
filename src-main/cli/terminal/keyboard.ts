import { BRACKETED_PASTE_OFF, LineEditor } from '#shared/line-editor/line-editor.ts';
import type { Input, Prompt } from '#shared/terminal.ts';
import type { Console, Seat } from './console.ts';

const PLAIN_COLOURS_AND_CURSOR = '\x1b[0m\x1b[?25h';
const MAIN_SCREEN = '\x1b[?1049l';

/** A terminal that has not been told its size reports zero. */
function size(): { columns: number; rows: number } {
  const { columns, rows } = process.stdout;
  return { columns: Math.min(Math.max(columns || 80, 2), 1000), rows: Math.min(rows || 24, 500) };
}

/** A real terminal in raw mode, with the same line editor as the app. */
export class KeyboardConsole implements Console {
  readonly #seat: Seat;
  readonly #editor: LineEditor;
  #fullScreen = false;

  constructor(seat: Seat) {
    const { terminal } = seat;
    this.#seat = seat;
    this.#editor = new LineEditor({
      ...size(),
      write: (data) => process.stdout.write(data),
      onLine: (text) => seat.send({ kind: 'line', terminal, text }),
      onSignal: (signal) => seat.send({ kind: 'signal', terminal, signal }),
      onKey: (key) => seat.send({ kind: 'key', terminal, key }),
      complete: async (beforeCursor) => seat.complete(beforeCursor),
    });
  }

  output(text: string): void {
    this.#editor.output(text);
  }

  prompt(prompt: Prompt): void {
    this.#fullScreen = prompt.kind === 'keys';
    this.#editor.prompt(prompt);
  }

  refused(): void {
    this.#editor.refused();
  }

  replay(input: Input): void {
    this.#editor.replay(input);
  }

  start(): void {
    process.stdin.setRawMode(true).setEncoding('utf8');
    process.stdin.on('data', (data: string) => this.#editor.feed(data));
    process.stdin.on('end', () => this.#seat.leave());
    process.stdout.on('resize', this.#resize);
    this.#resize();
  }

  close(): void {
    process.stdout.off('resize', this.#resize);
    this.#editor.conceal();
    process.stdout.write(`${this.#fullScreen ? MAIN_SCREEN : ''}${PLAIN_COLOURS_AND_CURSOR}${BRACKETED_PASTE_OFF}`);
    process.stdin.setRawMode(false).destroy();
  }

  readonly #resize = (): void => {
    const { columns, rows } = size();
    this.#editor.resize(columns, rows);
    this.#seat.send({ kind: 'resize', terminal: this.#seat.terminal, columns, rows });
  };
}
