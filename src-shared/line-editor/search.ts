import type { Key } from './keys.ts';
import type { Line } from './line.ts';
import { graphemeBefore } from './text.ts';

/** Ctrl-R: shows in `line` the newest entry that holds what has been typed. */
export class ReverseSearch {
  readonly #line: Line;
  readonly #entries: readonly string[];
  readonly #original: string;
  #query = '';
  #index: number;
  #failed = false;

  constructor(line: Line, entries: readonly string[]) {
    this.#line = line;
    this.#entries = entries;
    this.#original = line.text;
    this.#index = entries.length;
  }

  get prompt(): string {
    return `(${this.#failed ? 'failed ' : ''}reverse-i-search)\`${this.#query}': `;
  }

  /** False for a key that ends the search, which then has its usual meaning. */
  press(key: Key): boolean {
    switch (key.name) {
      case 'text':
        this.#query += key.data;
        this.#find(this.#index);
        return true;
      case 'backspace':
        this.#query = this.#query.slice(0, -graphemeBefore(this.#query, this.#query.length).length);
        this.#find(this.#entries.length);
        return true;
      case 'C-r':
        this.#find(this.#index - 1);
        return true;
      case 'C-g':
        this.#line.set(this.#original);
        return false;
      default:
        return false;
    }
  }

  #find(from: number): void {
    const index = this.#entries.findLastIndex((entry, at) => at <= from && entry.includes(this.#query));
    const entry = this.#entries[index];
    this.#failed = entry === undefined;
    if (entry === undefined || this.#query === '') return;
    this.#index = index;
    this.#line.set(entry, entry.lastIndexOf(this.#query));
  }
}
