import { type Key, withMeta } from './keys.ts';
import { Line } from './line.ts';
import { ReverseSearch } from './search.ts';

type Action = 'typed' | 'killed' | 'yanked' | 'last-word' | 'undone' | 'other';

const SHELL_WORD = /(?:'[^']*'|"[^"]*"|\\.|\S)+/g;

const MOTIONS = new Map<string, (line: Line) => number>([
  ['C-a', () => 0],
  ['home', () => 0],
  ['C-e', (line) => line.text.length],
  ['end', (line) => line.text.length],
  ['C-b', (line) => line.previousCharacter],
  ['left', (line) => line.previousCharacter],
  ['C-f', (line) => line.nextCharacter],
  ['right', (line) => line.nextCharacter],
  ['M-b', (line) => line.previousWord],
  ['M-f', (line) => line.nextWord],
]);

const KILLS = new Map<string, (line: Line) => number>([
  ['C-u', () => 0],
  ['C-k', (line) => line.text.length],
  ['C-w', (line) => line.previousSpace],
  ['M-backspace', (line) => line.previousWord],
  ['M-d', (line) => line.nextWord],
]);

/** Readline's Emacs keys, applied to one line after another. */
export class EmacsKeys {
  readonly line = new Line();
  readonly #killRing: string[] = [];
  #undo: { text: string; cursor: number }[] = [];
  #search: ReverseSearch | null = null;
  #previous: Action = 'other';
  #escaped = false;
  /** How many entries back in history the line is, and what it held before the first step back. */
  #recalled = { depth: 0, draft: '' };
  /** Where the last yank or Alt-. began, and how many times it has been repeated. */
  #inserted = { start: 0, repeats: 0 };

  /** What stands in for the prompt during Ctrl-R. */
  get searchPrompt(): string | undefined {
    return this.#search?.prompt;
  }

  reset(): void {
    this.line.set('');
    this.#undo = [];
    this.#search = null;
    this.#previous = 'other';
    this.#escaped = false;
    this.#recalled = { depth: 0, draft: '' };
  }

  press(pressed: Key, history: readonly string[]): void {
    if (this.#search?.press(pressed)) return;
    const key = this.#escaped ? withMeta(pressed) : pressed;
    this.#escaped = key.name === 'escape' && !this.#search;
    this.#search = null;
    if (this.#escaped) return;
    const { text, cursor } = this.line;
    const action = this.#apply(key, history);
    const keptTyping = action === 'typed' && this.#previous === 'typed';
    if (this.line.text !== text && action !== 'undone' && !keptTyping) this.#undo.push({ text, cursor });
    this.#previous = action;
  }

  #apply(key: Key, history: readonly string[]): Action {
    const { line } = this;
    const kill = KILLS.get(key.name);
    if (kill) return this.#kill(kill(line));
    switch (key.name) {
      case 'text':
        line.insert(key.data);
        return 'typed';
      case 'C-y':
        return this.#yank(false);
      case 'M-y':
        return this.#previous === 'yanked' ? this.#yank(true) : 'other';
      case 'M-.':
      case 'M-_':
        return this.#insertLastWord(history);
      case 'C-_':
        return this.#undoOnce();
      default:
        this.#edit(key, history);
        return 'other';
    }
  }

  #edit(key: Key, history: readonly string[]): void {
    const { line } = this;
    switch (key.name) {
      case 'backspace':
        line.replaceTo(line.previousCharacter, '');
        break;
      case 'delete':
      case 'C-d':
        line.replaceTo(line.nextCharacter, '');
        break;
      case 'C-t':
        this.#transpose();
        break;
      case 'M-u':
      case 'M-l': {
        const word = line.replaceTo(line.nextWord, '');
        line.insert(key.name === 'M-u' ? word.toUpperCase() : word.toLowerCase());
        break;
      }
      case 'up':
      case 'C-p':
        // A recalled block is stepped over whole, or one long paste would bar the way to older entries.
        if (this.#showsEntry(history) || !line.changeRow(-1)) this.#recall(history, 1);
        break;
      case 'down':
      case 'C-n':
        if (!line.changeRow(1)) this.#recall(history, -1);
        break;
      case 'C-r':
        this.#search = new ReverseSearch(line, history);
        break;
      default:
        line.cursor = MOTIONS.get(key.name)?.(line) ?? line.cursor;
    }
  }

  #kill(index: number): Action {
    const backwards = index < this.line.cursor;
    const text = this.line.replaceTo(index, '');
    if (text === '') return 'other';
    const earlier = this.#previous === 'killed' ? (this.#killRing.pop() ?? '') : '';
    this.#killRing.push(backwards ? text + earlier : earlier + text);
    return 'killed';
  }

  #yank(again: boolean): Action {
    this.#cycle(again, (repeats) => this.#killRing.at(-1 - (repeats % this.#killRing.length)));
    return 'yanked';
  }

  #insertLastWord(history: readonly string[]): Action {
    const lastWord = (repeats: number): string | undefined =>
      history
        .at(-1 - repeats)
        ?.match(SHELL_WORD)
        ?.at(-1);
    this.#cycle(this.#previous === 'last-word', lastWord);
    return 'last-word';
  }

  /** Inserts a choice, or on a repeat swaps it for the next one. */
  #cycle(again: boolean, choose: (repeats: number) => string | undefined): void {
    const { start, repeats } = this.#inserted;
    this.#inserted = again ? { start, repeats: repeats + 1 } : { start: this.line.cursor, repeats: 0 };
    const choice = choose(this.#inserted.repeats);
    if (choice !== undefined) this.line.replaceTo(this.#inserted.start, choice);
  }

  #undoOnce(): Action {
    const earlier = this.#undo.pop();
    if (earlier) this.line.set(earlier.text, earlier.cursor);
    return 'undone';
  }

  #transpose(): void {
    const { line } = this;
    if (line.cursor === 0) return;
    if (line.cursor === line.text.length) line.cursor = line.previousCharacter;
    const moved = line.replaceTo(line.previousCharacter, '');
    line.cursor = line.nextCharacter;
    line.insert(moved);
  }

  #showsEntry(history: readonly string[]): boolean {
    const { text, cursor } = this.line;
    return cursor === text.length && text === history[history.length - this.#recalled.depth];
  }

  #recall(history: readonly string[], steps: number): void {
    const depth = this.#recalled.depth + steps;
    if (depth < 0 || depth > history.length) return;
    const draft = this.#recalled.depth === 0 ? this.line.text : this.#recalled.draft;
    this.#recalled = { depth, draft };
    this.line.set(history[history.length - depth] ?? draft);
  }
}
