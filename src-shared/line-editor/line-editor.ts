import type { Completion, Input, Prompt } from '../terminal.ts';
import { commonPrefix, listCandidates } from './completion.ts';
import { EmacsKeys } from './emacs.ts';
import { History } from './history.ts';
import { type Key, KeyDecoder } from './keys.ts';
import type { View } from './layout.ts';
import { Screen, type Size } from './screen.ts';
import { graphemes, printable } from './text.ts';

type Signal = Extract<Input, { kind: 'signal' }>['signal'];
type LinePrompt = Extract<Prompt, { kind: 'line' }>;

export interface LineEditorOptions extends Size {
  /** Takes text and escape sequences for a terminal in raw mode. */
  write(data: string): void;
  onLine(text: string): void;
  onSignal(signal: Signal): void;
  /** One key for a full-screen program. */
  onKey(key: string): void;
  /** A rejection counts as no candidates. */
  complete(beforeCursor: string): Promise<Completion>;
  history?: History;
}

/** The editor turns bracketed paste on. Whoever borrowed a real terminal writes this before handing it back. */
export const BRACKETED_PASTE_OFF = '\x1b[?2004l';
const BRACKETED_PASTE_ON = '\x1b[?2004h';
const SIGNAL_ECHO = { INT: '^C', TSTP: '^Z', EOF: '' } as const;
const LONGEST_KEY = 16;

/** Readline for one terminal of an episode: keys and the engine's events go in, drawing and inputs come out. */
export class LineEditor {
  readonly #options: LineEditorOptions;
  readonly #screen: Screen;
  readonly #history: History;
  readonly #decoder = new KeyDecoder();
  readonly #emacs = new EmacsKeys();
  /** Null from the moment a prompt is answered until the next one. */
  #prompt: Prompt | null = null;
  #lastAnswered: Prompt | null = null;
  #typeAhead: Key[] = [];
  /** What the player had typed when `run` borrowed the prompt. */
  #draft: View | null = null;
  #completing: Promise<Completion> | null = null;
  #afterTab = false;

  constructor(options: LineEditorOptions) {
    this.#options = options;
    this.#screen = new Screen(options.write, { columns: options.columns, rows: options.rows });
    this.#history = options.history ?? new History();
  }

  /** True when `run` would start its command at once. */
  get atShellPrompt(): boolean {
    return this.#prompt?.kind === 'line' && this.#prompt.program === 'bash' && !this.#prompt.continuation;
  }

  /** Takes what the keyboard sent. */
  feed(data: string): void {
    for (const key of this.#decoder.decode(data)) this.#accept(key);
    this.#refresh();
  }

  /** Takes the text of an `output` or `overflow` event. */
  output(text: string): void {
    this.#screen.print(text);
  }

  /** Takes the prompt of a `prompt` event. */
  prompt(prompt: Prompt): void {
    this.#prompt = prompt;
    if (prompt.kind === 'line') this.#options.write(BRACKETED_PASTE_ON);
    if (prompt.kind === 'editor') this.#typeAhead = [];
    if (this.#draft && this.atShellPrompt) {
      this.#emacs.line.set(this.#draft.text, this.#draft.cursor);
      this.#draft = null;
    }
    this.#drain();
  }

  /** Asks again after an answer that never reached the engine. The line is in the history. */
  refused(): void {
    if (this.#prompt === null && this.#lastAnswered) this.prompt(this.#lastAnswered);
  }

  /** Draws a recorded input as it looked when it was typed, and adds it to the history. Nothing is sent. */
  replay(input: Input): void {
    if (input.kind === 'signal') this.#showSignal(input.signal);
    if (input.kind === 'line' && this.#prompt?.kind === 'line') this.#showLine(this.#prompt, printable(input.text));
  }

  /** Submits a command at this prompt or the next. What the player had typed comes back afterwards. */
  run(command: string): void {
    this.#accept({ name: 'run', data: printable(command) });
    this.#refresh();
  }

  /** Puts a command at this prompt or the next, without running it. Ctrl-Y brings back what it replaced. */
  suggest(command: string): void {
    for (const name of ['C-e', 'C-u']) this.#accept({ name, data: '' });
    this.#accept({ name: 'text', data: printable(command) });
    this.#refresh();
  }

  /** Takes the line off the screen until `resize`, for terminals that do not re-wrap the cursor's row. */
  conceal(): void {
    this.#screen.conceal();
  }

  resize(columns: number, rows: number): void {
    this.#screen.resize({ columns, rows });
  }

  #accept(key: Key): void {
    const prompt = this.#prompt;
    if (prompt?.kind === 'editor' || prompt?.kind === 'closed') return;
    if (key.name === 'C-c') this.#signal('INT');
    else if (key.name === 'C-z' && !this.atShellPrompt) this.#signal('TSTP');
    else if (prompt?.kind === 'keys') this.#pass(key);
    else if (prompt?.kind === 'line' && !this.#completing) this.#edit(prompt, key);
    else this.#queue(key);
  }

  #pass(key: Key): void {
    const presses = key.name === 'text' ? graphemes(key.data) : [key.data];
    for (const press of presses) {
      if (press !== '' && press.length <= LONGEST_KEY) this.#options.onKey(press);
    }
  }

  #queue(key: Key): void {
    this.#typeAhead.push(key);
    if (this.#prompt?.kind !== 'busy') return;
    if (key.name === 'text') this.#screen.echo(key.data);
    else if (key.name === 'enter') this.#screen.echo('\n');
    else if (key.name === 'backspace') this.#screen.unecho();
  }

  #drain(): void {
    const taken = (): boolean => this.#prompt?.kind === 'line' || this.#prompt?.kind === 'keys';
    while (taken() && !this.#completing) {
      const key = this.#typeAhead.shift();
      if (!key) break;
      this.#accept(key);
    }
    this.#refresh();
  }

  #edit(prompt: LinePrompt, key: Key): void {
    const { line } = this.#emacs;
    const secondTab = this.#afterTab;
    this.#afterTab = false;
    if (key.name === 'run') {
      this.#draft = this.#view(prompt);
      this.#submit(prompt, key.data);
    } else if (key.name === 'enter') {
      this.#submit(prompt, line.text.endsWith('\n') ? line.text.slice(0, -1) : line.text);
    } else if (key.name === 'C-d' && line.text === '') {
      this.#signal('EOF');
    } else {
      this.#emacs.press(key, this.#history.of(prompt.program));
      if (key.name === 'C-l') this.#screen.clear();
      if (key.name === 'tab') void this.#complete(prompt, secondTab);
    }
  }

  #submit(prompt: LinePrompt, text: string): void {
    this.#showLine(prompt, text);
    this.#options.onLine(text);
  }

  #showLine(prompt: LinePrompt, text: string): void {
    this.#screen.commit({ prompt: prompt.text, text, cursor: 0 }, '');
    this.#history.add(prompt.program, text, prompt.continuation);
    this.#answered();
  }

  #signal(signal: Signal): void {
    if (signal !== 'EOF') this.#typeAhead = [];
    this.#showSignal(signal);
    this.#options.onSignal(signal);
  }

  #showSignal(signal: Signal): void {
    if (this.#prompt?.kind === 'line') {
      this.#screen.commit(this.#view(this.#prompt), SIGNAL_ECHO[signal]);
      this.#answered();
    } else if (this.#prompt?.kind !== 'keys') {
      this.#screen.print(SIGNAL_ECHO[signal]);
    }
  }

  #answered(): void {
    this.#lastAnswered = this.#prompt;
    this.#prompt = null;
    this.#completing = null;
    this.#emacs.reset();
  }

  /** Keys wait for the answer, so that typing on after Tab gives the same line at any speed. */
  async #complete(prompt: LinePrompt, list: boolean): Promise<void> {
    const { line } = this.#emacs;
    const request = this.#options.complete(line.beforeCursor).catch(() => ({ start: 0, candidates: [] }));
    this.#completing = request;
    const { start, candidates } = await request;
    if (this.#completing !== request) return;
    this.#completing = null;
    this.#afterTab = candidates.length > 1;
    const prefix = printable(commonPrefix(candidates));
    const typed = line.beforeCursor.slice(start);
    if (prefix !== typed && (candidates.length === 1 || prefix.length > typed.length)) {
      line.replaceTo(start, prefix);
    } else if (list && candidates.length > 1) {
      this.#screen.commit(this.#view(prompt), '');
      this.#screen.print(listCandidates(candidates, this.#screen.columns));
    }
    this.#drain();
  }

  #view(prompt: LinePrompt): View {
    const { text, cursor } = this.#emacs.line;
    return { prompt: this.#emacs.searchPrompt ?? prompt.text, text, cursor };
  }

  #refresh(): void {
    this.#screen.show(this.#prompt?.kind === 'line' ? this.#view(this.#prompt) : null);
  }
}
