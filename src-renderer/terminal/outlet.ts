interface Sink {
  write(data: string, parsed: () => void): void;
}

/** The terminal parses a write in one go. One this small leaves time for key presses between writes. */
const CHUNK_CHARS = 16 * 1024;
/** More than the scrollback holds of ordinary lines, and little enough to catch up within a moment. */
const BACKLOG_CHARS = 512 * 1024;
const MODE_SWITCH = /\x1b\[\?\d+[hl]/g;
const SKIPPED = '\x1b[0;2m[output skipped]\x1b[0m';

/** Keeps the newest part, and whether the rest left a full-screen program open or the cursor hidden. */
function shorten(backlog: string): string {
  const from = backlog.length - BACKLOG_CHARS;
  const cut = Math.max(from, backlog.indexOf('\r\n', from));
  const switches = backlog.slice(0, cut).match(MODE_SWITCH) ?? [];
  const lastOfEach = new Map(switches.map((sequence) => [sequence.slice(0, -1), sequence]));
  return `${[...lastOfEach.values()].join('')}\r\n${SKIPPED}${backlog.slice(cut)}`;
}

/** Feeds a terminal no faster than it parses, so that the screen is never far behind when Ctrl-C ends a flood. */
export class Outlet {
  readonly #sink: Sink;
  #backlog = '';
  #writing = false;
  #waiting: (() => void)[] = [];

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  write(data: string): void {
    this.#backlog += data;
    if (this.#backlog.length > 2 * BACKLOG_CHARS) this.#backlog = shorten(this.#backlog);
    if (!this.#writing) this.#flush();
  }

  /** Throws away what has not been written yet. */
  discard(): void {
    this.#backlog = '';
  }

  /** Calls back once the terminal has parsed all that was written so far, or the next chunk of a flood. */
  whenParsed(callback: () => void): void {
    this.#waiting.push(callback);
    if (!this.#writing) this.#flush();
  }

  #flush(): void {
    const chunk = this.#backlog.slice(0, CHUNK_CHARS);
    const waiting = this.#waiting.splice(0);
    this.#backlog = this.#backlog.slice(CHUNK_CHARS);
    this.#writing = true;
    this.#sink.write(chunk, () => {
      for (const callback of waiting) callback();
      this.#writing = false;
      if (this.#backlog !== '' || this.#waiting.length > 0) this.#flush();
    });
  }
}
