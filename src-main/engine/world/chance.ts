function mix(state: number, value: number): number {
  let mixed = Math.imul(state ^ value, 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return (mixed ^ (mixed >>> 16)) >>> 0;
}

function stateOf(seed: number, topic: string): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < topic.length; index++) state = Math.imul(state ^ topic.charCodeAt(index), 0x01000193);
  return mix(state, seed);
}

const draw = (state: number, moment: number): number =>
  mix(mix(state, moment >>> 0), Math.floor(moment / 0x1_0000_0000));

/** 32 bits that depend only on the arguments. Draws share no stream, so an extra `curl` changes no later traffic. */
export const hash = (seed: number, topic: string, moment = 0): number => draw(stateOf(seed, topic), moment);

/** A number from 0 up to 1. */
export const chance = (seed: number, topic: string, moment = 0): number => hash(seed, topic, moment) / 0x1_0000_0000;

export const hex32 = (bits: number): string => bits.toString(16).padStart(8, '0');

/** A run of draws on one topic, for building things. */
export class Dice {
  readonly #state: number;
  #throws = 0;

  constructor(seed: number, topic: string) {
    this.#state = stateOf(seed, topic);
  }

  fraction(): number {
    return draw(this.#state, this.#throws++) / 0x1_0000_0000;
  }

  /** A whole number; both ends are possible. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.between(0, items.length - 1)];
    if (item === undefined) throw new RangeError('nothing to pick from');
    return item;
  }

  /** As a string with one character for each. */
  bytes(count: number): string {
    return Array.from({ length: count }, () => String.fromCharCode(this.between(0, 255))).join('');
  }

  uuid(): string {
    return [this.hex(8), this.hex(4), `4${this.hex(3)}`, `a${this.hex(3)}`, this.hex(12)].join('-');
  }

  hex(digits: number): string {
    let text = '';
    while (text.length < digits) text += this.between(0, 15).toString(16);
    return text;
  }
}
