import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Terminal } from '../../../kernel/terminal.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { compileRegex, RegexError } from '../../../text/regex/index.ts';
import { clipped } from '../layout.ts';
import { drawPage, inverse } from '../screen.ts';
import type { Document } from './document.ts';
import { type Display, View } from './view.ts';

export const READ_AHEAD_BYTES = 256 * 1024;
const POLL_MS = 500;

export const KEYS_HELP =
  'Keys: q quit, space b d u j k arrows move, g G ends, / ? n N search, F follow, -N -S -i, :n :p';

const keyed = <Value>(groups: [keys: Bytes[], value: Value][]): Map<Bytes, Value> =>
  new Map(groups.flatMap(([keys, value]) => keys.map((key) => [key, value] as const)));

const LINE_KEYS = keyed([
  [['j', 'e', '\r', '\n', '\x0e', '\x05', '\x1b[B', '\x1bOB'], 1],
  [['k', 'y', '\x10', '\x19', '\x1b[A', '\x1bOA'], -1],
]);
const PAGE_KEYS = keyed([
  [[' ', 'f', 'z', '\x06', '\x16', '\x1b[6~'], 1],
  [['b', 'w', '\x02', '\x1b[5~'], -1],
  [['d', '\x04'], 0.5],
  [['u', '\x15'], -0.5],
]);
const SIDE_KEYS = keyed([
  [['\x1b[C', '\x1bOC'], 0.5],
  [['\x1b[D', '\x1bOD'], -0.5],
]);
const TOGGLES = new Map(
  Object.entries({ N: 'numbers', S: 'chop', R: 'colours', i: 'smartCase', I: 'anyCase' } as const),
);

export interface PagerSettings extends Display {
  /** Searches ignore case: unless the pattern has a capital, or always. */
  smartCase: boolean;
  anyCase: boolean;
  /** `more` leaves on Ctrl-C, and when asked to go past the end. */
  isMore: boolean;
  /** Keys to act on first, as in `+G`. */
  startKeys: Bytes;
}

export interface Paged {
  name: Bytes;
  document: Document;
}

/** Takes keys and shows pages until the player leaves. */
export class Pager {
  view: View;
  readonly #proc: Proc;
  readonly #terminal: Terminal;
  readonly #settings: PagerSettings;
  readonly #files: readonly Paged[];
  readonly #queued: Bytes[];
  #index = 0;
  #message: Bytes;
  #direction: 1 | -1 = 1;
  #isFollowing = false;
  #hasQuit = false;

  constructor(proc: Proc, terminal: Terminal, settings: PagerSettings, files: readonly [Paged, ...Paged[]]) {
    this.#proc = proc;
    this.#terminal = terminal;
    this.#settings = settings;
    this.#files = files;
    this.#queued = [...settings.startKeys];
    this.#message = settings.isMore ? '' : files[0].name;
    this.view = new View(proc, terminal, files[0].document, settings);
  }

  *run(): Run<void> {
    this.#proc.onSignal = (signal) => {
      if (signal === 'INT') this.#isFollowing = false;
      return signal === 'INT' && !this.#settings.isMore;
    };
    let digits = '';
    while (!this.#hasQuit) {
      const key = yield* this.#readKey(digits && `:${digits}`);
      this.#message = '';
      const isDigit = /^\d$/.test(key);
      if (!isDigit) yield* this.#press(key, digits ? Number(digits) : undefined);
      digits = isDigit ? (digits + key).slice(0, 12) : '';
    }
  }

  *#readKey(prompt: Bytes): Run<Bytes> {
    for (;;) {
      const { view } = this;
      yield* view.document.load(this.#isFollowing ? undefined : view.top + READ_AHEAD_BYTES);
      if (this.#isFollowing) view.goTo(view.document.size);
      const queued = this.#queued.shift();
      if (queued) return queued;
      const atEnd = this.#draw(prompt);
      const expectsMore = this.#isFollowing || (atEnd && !view.document.ended);
      const key = yield* this.#terminal.readKey(this.#proc, expectsMore ? POLL_MS : undefined);
      if (key === null) continue;
      this.#isFollowing = false;
      return key;
    }
  }

  #draw(prompt: Bytes): boolean {
    const { rows, bottom, atEnd } = this.view.page();
    const status = clipped(prompt || this.#status(bottom, atEnd), this.#terminal.columns - 1);
    const filled = Array.from({ length: this.view.height }, (_, index) => rows[index] ?? '~');
    drawPage(this.#proc, this.#terminal, [...filled, prompt || status === ':' ? status : inverse(status)]);
    return atEnd;
  }

  #status(bottom: number, atEnd: boolean): Bytes {
    const { ended, size } = this.view.document;
    if (this.#isFollowing) return 'Waiting for data... (interrupt to abort)';
    if (this.#message) return this.#message;
    const next = this.#files[this.#index + 1];
    if (atEnd && ended) return next ? `(END) - Next: ${next.name}` : '(END)';
    if (!this.#settings.isMore) return ':';
    return ended ? `--More--(${Math.floor((100 * bottom) / size)}%)` : '--More--';
  }

  *#press(key: Bytes, count: number | undefined): Run<void> {
    const { view } = this;
    const lines = LINE_KEYS.get(key);
    const pages = PAGE_KEYS.get(key);
    const sideways = SIDE_KEYS.get(key);
    if (lines) this.#scroll(lines * (count ?? 1));
    else if (pages) this.#scroll(count ? Math.sign(pages) * count : Math.ceil(pages * view.height));
    else if (sideways) view.shift = Math.max(0, view.shift + Math.trunc(sideways * this.#terminal.columns));
    else if (key === 'q' || key === 'Q') this.#hasQuit = true;
    else if (key === 'F') this.#isFollowing = true;
    else if (['g', '<', '\x1b[H', '\x1b[1~'].includes(key)) yield* this.#goToLine(count ?? 1);
    else if (['G', '>', '\x1b[F', '\x1b[4~'].includes(key)) yield* this.#goToLine(count);
    else if (key === '/' || key === '?') yield* this.#startSearch(key);
    else if (key === 'n' || key === 'N') yield* this.#search((key === 'n') === this.#direction > 0 ? 1 : -1, true);
    else if (key === '-') this.#toggle(yield* this.#readKey('-'));
    else if (key === ':') this.#changeFile(yield* this.#readKey(' :'));
    else if (!['r', '\x0c', '\x03'].includes(key)) this.#message = KEYS_HELP;
  }

  #scroll(rows: number): void {
    const leavesFile = this.#settings.isMore && rows > 0 && this.view.page().atEnd;
    if (leavesFile) this.#changeFile(this.#files[this.#index + 1] ? 'n' : 'q');
    else this.view.scroll(rows);
  }

  *#goToLine(number: number | undefined): Run<void> {
    const { document } = this.view;
    if (number !== 1) yield* document.load();
    if (number === undefined) this.view.goTo(document.size);
    else this.view.goTo(number === 1 ? 0 : document.startOfLineNumber(number));
  }

  #toggle(key: Bytes): void {
    const setting = TOGGLES.get(key);
    if (setting) this.#settings[setting] = !this.#settings[setting];
    else this.#message = `The option -${key} is not simulated`;
  }

  #changeFile(key: Bytes): void {
    const index = this.#index + (key === 'n' ? 1 : -1);
    const file = this.#files[index];
    if (key === 'q') this.#hasQuit = true;
    else if (key !== 'n' && key !== 'p') this.#message = KEYS_HELP;
    else if (!file) this.#message = `No ${key === 'n' ? 'next' : 'previous'} file`;
    else {
      this.#index = index;
      this.#message = `${file.name} (file ${index + 1} of ${this.#files.length})`;
      this.view = new View(this.#proc, this.#terminal, file.document, this.#settings);
    }
  }

  /** Gives undefined if the player backs out. */
  *#readPattern(prefix: Bytes): Run<Bytes | undefined> {
    const typed: Bytes[] = [];
    for (;;) {
      const key = yield* this.#readKey(prefix + typed.join(''));
      const erases = key === '\x7f' || key === '\b';
      if (key === '\r' || key === '\n') return typed.join('');
      if (key === '\x1b' || key === '\x03' || (erases && typed.length === 0)) return undefined;
      if (erases) typed.pop();
      else if (key >= ' ') typed.push(key);
    }
  }

  *#startSearch(key: Bytes): Run<void> {
    const pattern = yield* this.#readPattern(key);
    if (pattern === undefined) return;
    const ignoreCase = this.#settings.anyCase || (this.#settings.smartCase && !/[A-Z]/.test(pattern));
    const spend = (work: number): void => this.#proc.spend(work);
    this.#direction = key === '/' ? 1 : -1;
    try {
      if (pattern) this.view.highlight = compileRegex(pattern, { flavour: 'extended', ignoreCase }, spend);
    } catch (error) {
      if (!(error instanceof RegexError)) throw error;
      this.#message = 'Invalid pattern';
      return;
    }
    yield* this.#search(this.#direction, pattern === '');
  }

  /** A new search takes in the whole screen. A repeated one starts beside the top line. */
  *#search(direction: 1 | -1, isRepeat: boolean): Run<void> {
    const { view } = this;
    const { document, highlight } = view;
    if (!highlight) {
      this.#message = 'No previous regular expression';
      return;
    }
    yield* document.load();
    const forwardFrom = isRepeat ? document.lineAt(view.top).end : view.top;
    const backwardFrom = isRepeat ? view.top : view.page().bottom;
    const found = document.find(direction > 0 ? forwardFrom : backwardFrom, direction, (text) => highlight.test(text));
    if (found === undefined) this.#message = 'Pattern not found';
    else view.goTo(found);
  }
}
