/** The lines entered so far, oldest first, for each program. Several terminals may share one. */
export class History {
  readonly #entries = new Map<string, string[]>();

  of(program: string): readonly string[] {
    return this.#entries.get(program) ?? [];
  }

  /** A continuation joins the entry before it, so that a loop is recalled whole. */
  add(program: string, text: string, continuation: boolean): void {
    const entries = this.#entries.get(program) ?? [];
    this.#entries.set(program, entries);
    if (continuation && entries.length > 0) entries.push(`${entries.pop()}\n${text}`);
    else if (text.trim() !== '' && text !== entries.at(-1)) entries.push(text);
  }
}
