import { graphemeAt, graphemeBefore } from './text.ts';

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}\p{Cs}]/u;

const isWord = (character: string): boolean => WORD_CHARACTER.test(character);
const isNotSpace = (character: string): boolean => /\S/.test(character);

/** The text being edited and the cursor in it. After a paste it may hold several rows. */
export class Line {
  text = '';
  cursor = 0;

  get beforeCursor(): string {
    return this.text.slice(0, this.cursor);
  }

  get previousCharacter(): number {
    return this.cursor - graphemeBefore(this.text, this.cursor).length;
  }

  get nextCharacter(): number {
    return this.cursor + graphemeAt(this.text, this.cursor).length;
  }

  get previousWord(): number {
    return this.#startOfRun(isWord);
  }

  get previousSpace(): number {
    return this.#startOfRun(isNotSpace);
  }

  get nextWord(): number {
    let index = this.cursor;
    while (index < this.text.length && !isWord(this.text.charAt(index))) index++;
    while (index < this.text.length && isWord(this.text.charAt(index))) index++;
    return index;
  }

  set(text: string, cursor: number = text.length): void {
    this.text = text;
    this.cursor = cursor;
  }

  /** Puts `text` in place of what lies between the cursor and `index`, and returns what was there. */
  replaceTo(index: number, text: string): string {
    const start = Math.min(index, this.cursor);
    const end = Math.max(index, this.cursor);
    const removed = this.text.slice(start, end);
    this.set(this.text.slice(0, start) + text + this.text.slice(end), start + text.length);
    return removed;
  }

  insert(text: string): void {
    this.replaceTo(this.cursor, text);
  }

  /** Moves to the end of the row above or below. False if there is none. */
  changeRow(direction: -1 | 1): boolean {
    const boundary = direction < 0 ? this.beforeCursor.lastIndexOf('\n') : this.text.indexOf('\n', this.cursor);
    if (boundary === -1) return false;
    const end = direction < 0 ? boundary : this.text.indexOf('\n', boundary + 1);
    this.cursor = end === -1 ? this.text.length : end;
    return true;
  }

  #startOfRun(belongs: (character: string) => boolean): number {
    let index = this.cursor;
    while (index > 0 && !belongs(this.text.charAt(index - 1))) index--;
    while (index > 0 && belongs(this.text.charAt(index - 1))) index--;
    return index;
  }
}
