import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/xterm';
import type { History } from '#shared/line-editor/history.ts';
import { LineEditor } from '#shared/line-editor/line-editor.ts';
import type { Size } from '#shared/line-editor/screen.ts';
import type { Completion, Input, TerminalId } from '#shared/terminal.ts';
import { appearance } from './appearance.ts';
import { Outlet } from './outlet.ts';

/** The way to the engine. A replay has none. */
export interface Link {
  /** False for a terminal that an agent has, which can only be read. */
  accepts(terminal: TerminalId): boolean;
  send(input: Input): void;
  complete(terminal: TerminalId, beforeCursor: string): Promise<Completion>;
}

/** The size that the font shrinks to make room for, as far as `smallestPx`. */
export interface LeastSize extends Size {
  smallestPx?: number;
}

const SCROLLBACK_ROWS = 10_000;
const SMALLEST_FONT_PX = 8;
const NO_COMPLETION: Completion = { start: 0, candidates: [] };

/** False for the few keys that are the window's and not the shell's. */
function isForShell(event: KeyboardEvent): boolean {
  const key = event.key.toLowerCase();
  if (event.type === 'keydown' && event.ctrlKey && event.shiftKey && key === 'c') {
    event.preventDefault();
    document.execCommand('copy');
    return false;
  }
  const pastes = event.ctrlKey && key === 'v';
  const leavesTerminal = event.shiftKey && key === 'tab';
  return !pastes && !leavesTerminal;
}

/** xterm.js ignores an input method's text while it thinks a key is down, as after the Enter that opened `vi`. */
function releaseKeys({ target }: FocusEvent): void {
  target?.dispatchEvent(new KeyboardEvent('keyup'));
}

/** One terminal on the page: xterm.js with a line editor in front of it. */
export class TerminalSession {
  readonly element = document.createElement('div');
  readonly search = new SearchAddon();
  readonly editor: LineEditor;
  /** The size that the engine believes this terminal to have. */
  knownSize: Size | null = null;
  readonly #id: TerminalId;
  readonly #link: Link | null;
  readonly #terminal: Terminal;
  readonly #fit = new FitAddon();
  readonly #outlet: Outlet;
  readonly #leastSize: LeastSize | null;

  constructor(
    id: TerminalId,
    container: HTMLElement,
    history: History,
    link: Link | null,
    leastSize: LeastSize | null,
  ) {
    this.#id = id;
    this.#leastSize = leastSize;
    this.#link = link;
    this.#terminal = new Terminal({
      ...appearance(),
      allowProposedApi: true,
      disableStdin: link === null,
      macOptionIsMeta: true,
      scrollback: SCROLLBACK_ROWS,
    });
    for (const addon of [this.#fit, this.search, new Unicode11Addon()]) this.#terminal.loadAddon(addon);
    this.#terminal.unicode.activeVersion = '11';
    this.#terminal.attachCustomKeyEventHandler((event) => this.#takesKeys && isForShell(event));
    this.#terminal.onData((data) => this.#takesKeys && this.editor.feed(data));
    this.element.className = 'terminal-session';
    container.append(this.element);
    this.#terminal.open(this.element);
    this.#terminal.textarea?.addEventListener('focus', releaseKeys);
    this.#fillBox();
    this.#outlet = new Outlet(this.#terminal);
    this.editor = this.#createEditor(history);
  }

  get size(): Size {
    return { columns: this.#terminal.cols, rows: this.#terminal.rows };
  }

  get #takesKeys(): boolean {
    return this.#link?.accepts(this.#id) ?? false;
  }

  focus(): void {
    this.#terminal.focus();
  }

  scrollToBottom(): void {
    this.#terminal.scrollToBottom();
  }

  /** Follows the settings and the room that there is. xterm.js does not re-wrap the line being edited, so we do. */
  refit(): void {
    this.editor.conceal();
    this.#outlet.whenParsed(() => {
      if (!this.element.isConnected) return;
      this.#fillBox();
      this.editor.resize(this.size.columns, this.size.rows);
      this.#reportSize();
    });
  }

  dispose(): void {
    this.#outlet.discard();
    this.element.remove();
    this.#outlet.whenParsed(() => this.#terminal.dispose());
  }

  #fillBox(): void {
    const options = appearance();
    this.#terminal.options = options;
    const smallest = this.#leastSize?.smallestPx ?? SMALLEST_FONT_PX;
    for (let px = (options.fontSize ?? 0) - 1; px >= smallest && this.#isCramped(); px--) {
      this.#terminal.options.fontSize = px;
    }
    this.#fit.fit();
  }

  #isCramped(): boolean {
    const least = this.#leastSize;
    const room = this.#fit.proposeDimensions();
    return least !== null && room !== undefined && (room.cols < least.columns || room.rows < least.rows);
  }

  #reportSize(): void {
    const { size } = this;
    if (!this.#takesKeys) return;
    if (size.columns === this.knownSize?.columns && size.rows === this.knownSize.rows) return;
    this.knownSize = size;
    this.#link?.send({ kind: 'resize', terminal: this.#id, ...size });
  }

  #createEditor(history: History): LineEditor {
    const terminal = this.#id;
    const link = this.#link;
    return new LineEditor({
      ...this.size,
      history,
      write: (data) => this.#outlet.write(data),
      onLine: (text) => link?.send({ kind: 'line', terminal, text }),
      onKey: (key) => link?.send({ kind: 'key', terminal, key }),
      onSignal: (signal) => link?.send({ kind: 'signal', terminal, signal }),
      complete: async (beforeCursor) => link?.complete(terminal, beforeCursor) ?? NO_COMPLETION,
    });
  }
}
