/** The few large things that were used last, each under the values that it was made from. */
export class Recent<Value> {
  readonly #limit: number;
  #entries: { key: readonly unknown[]; value: Value }[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  get(key: readonly unknown[]): Value | undefined {
    const found = this.#entries.find((entry) => entry.key.every((part, index) => part === key[index]));
    if (found) this.#entries = [found, ...this.#entries.filter((entry) => entry !== found)];
    return found?.value;
  }

  keep(key: readonly unknown[], value: Value): Value {
    this.#entries = [{ key, value }, ...this.#entries].slice(0, this.#limit);
    return value;
  }
}
