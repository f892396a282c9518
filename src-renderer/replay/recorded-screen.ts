import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/xterm';
import type { Size } from '#shared/line-editor/screen.ts';
import { useSettings } from '../app/settings.ts';
import { appearance } from '../terminal/appearance.ts';
import type { LeastSize } from '../terminal/session.ts';
import type { Depth, Still, Tape } from './tape.ts';

export interface Showing {
  tape: Tape;
  count: number;
  /** Ordinary output wraps anew in the room that there is. Without this it keeps its recorded width. */
  wrap: LeastSize | undefined;
  /** Text to select, as far down as it occurs. */
  sought: string;
}

/** A seek draws little more than a screenful. The rest is drawn when someone scrolls or searches. */
const SPARE_LINES = 10;
const SCROLLBACK: Depth = { lines: 10_000, chars: 512 * 1024 };
/** Below this the terminal scrolls sideways instead. */
const SMALLEST_FONT_PX = 9;
const SMALLEST_FULL_SCREEN_FONT_PX = 7;
const FULL_RESET = '\x1bc\x1b[?25h';

/** A read-only terminal that shows one moment of a tape. */
export class RecordedScreen {
  readonly #element = document.createElement('div');
  readonly #fit = new FitAddon();
  readonly #search = new SearchAddon();
  #terminal: Terminal | null = null;
  #showing: Showing | null = null;
  #isDeep = false;
  #drawn = '';
  /** What the font and the grid were last fitted to. */
  #fitted = '';
  #isWriting = false;
  #afterDrawing: (() => void) | null = null;

  /** Draws into `container` until the returned function is called. */
  attach(container: HTMLElement): () => void {
    const options = { allowProposedApi: true, disableStdin: true, scrollback: SCROLLBACK.lines };
    const terminal = new Terminal({ ...appearance(), ...options });
    for (const addon of [this.#fit, this.#search, new Unicode11Addon()]) terminal.loadAddon(addon);
    terminal.unicode.activeVersion = '11';
    terminal.attachCustomKeyEventHandler(() => false);
    terminal.attachCustomWheelEventHandler(({ deltaY }) => {
      if (deltaY >= 0 || this.#isDeep) return true;
      this.#deepen(() => terminal.scrollLines(-3));
      return false;
    });
    this.#element.className = 'terminal-session front recorded';
    container.append(this.#element);
    terminal.open(this.#element);
    this.#terminal = terminal;
    const refit = (): void => {
      this.#fitted = '';
      this.#draw();
    };
    const observer = new ResizeObserver(refit);
    observer.observe(container);
    const unsubscribe = useSettings.subscribe(refit);
    refit();
    return () => {
      observer.disconnect();
      unsubscribe();
      this.#terminal = null;
      this.#element.remove();
      terminal.write('', () => terminal.dispose());
    };
  }

  show(showing: Showing): void {
    this.#showing = showing;
    this.#isDeep = showing.sought !== '';
    this.#afterDrawing = () => this.#select(showing.sought);
    this.#draw();
  }

  scrollPages(pages: number): void {
    this.#deepen(() => this.#terminal?.scrollPages(pages));
  }

  #deepen(then: () => void): void {
    this.#isDeep = true;
    // Keys that come while the scrollback is being drawn all count.
    const earlier = this.#afterDrawing;
    this.#afterDrawing = () => {
      earlier?.();
      then();
    };
    this.#draw();
  }

  #select(sought: string): void {
    this.#terminal?.clearSelection();
    if (sought !== '') this.#search.findPrevious(sought);
  }

  /** One write is under way at most, so a drag on the scrubber never builds a queue. */
  #draw(): void {
    const terminal = this.#terminal;
    if (!terminal || !this.#showing || this.#isWriting) return;
    const { tape, count, wrap } = this.#showing;
    this.#fitTo(terminal, tape.stillAt(count, { lines: 0, chars: 0 }), wrap);
    const lines = terminal.rows + SPARE_LINES;
    const { text } = tape.stillAt(count, this.#isDeep ? SCROLLBACK : { lines, chars: 3 * lines * terminal.cols });
    if (this.#drawn === FULL_RESET + text) {
      const then = this.#afterDrawing;
      this.#afterDrawing = null;
      this.#element.dataset.drawn = String(count);
      then?.();
      return;
    }
    this.#drawn = FULL_RESET + text;
    this.#isWriting = true;
    // A reset keeps the memory of having been scrolled back.
    terminal.scrollToBottom();
    terminal.write(this.#drawn, () => {
      this.#isWriting = false;
      this.#draw();
    });
  }

  #fitTo(terminal: Terminal, { size, isFullScreen }: Still, wrap: LeastSize | undefined): void {
    const wraps = wrap && !isFullScreen;
    const least = wraps ? wrap : { columns: size.columns, rows: isFullScreen ? size.rows : 1 };
    const smallest = wraps ? wrap.smallestPx : isFullScreen ? SMALLEST_FULL_SCREEN_FONT_PX : undefined;
    const aim = JSON.stringify([least, wraps]);
    if (aim === this.#fitted) return;
    this.#fitted = aim;
    const room = this.#shrinkFont(terminal, least, smallest ?? SMALLEST_FONT_PX);
    const columns = wraps ? room.columns : size.columns;
    const rows = isFullScreen ? size.rows : room.rows;
    this.#element.classList.toggle('overflowing', columns > room.columns || rows > room.rows);
    if (columns === terminal.cols && rows === terminal.rows) return;
    terminal.resize(columns, rows);
    this.#drawn = '';
  }

  /** Gives the room that there is afterwards. */
  #shrinkFont(terminal: Terminal, least: Size, smallestPx: number): Size {
    const options = appearance();
    terminal.options = options;
    for (let px = options.fontSize ?? smallestPx; ; ) {
      const { cols = least.columns, rows = least.rows } = this.#fit.proposeDimensions() ?? {};
      const share = Math.min(cols / least.columns, rows / least.rows);
      if (!(share < 1) || px <= smallestPx) return { columns: cols || least.columns, rows: rows || least.rows };
      px = Math.max(smallestPx, Math.min(px - 0.5, Math.floor(px * share * 2) / 2));
      terminal.options.fontSize = px;
    }
  }
}
