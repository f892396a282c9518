import { lowerCase } from '../bytes.ts';
import type { Spans } from './engine.ts';
import { accepts, type Instruction, Op, type Program } from './program.ts';
import { isWordCode } from './sets.ts';
import type { Assertion } from './tree.ts';

const FAILED = -1;
const NEWLINE = 10;
const MOST_STACK = 3_000_000;
/** Scanning a run of characters is this much quicker than other steps. */
const SCANNED_PER_STEP = 4;

function holds(assertion: Assertion, text: string, at: number): boolean {
  if (assertion === 'text-start') return at === 0;
  if (assertion === 'text-end') return at === text.length;
  const before = at > 0 ? text.charCodeAt(at - 1) : NEWLINE;
  const after = at < text.length ? text.charCodeAt(at) : NEWLINE;
  switch (assertion) {
    case 'last-line-end':
      return after === NEWLINE && at >= text.length - 1;
    case 'line-start':
      return before === NEWLINE;
    case 'line-end':
      return after === NEWLINE;
    case 'word-edge':
      return isWordCode(before) !== isWordCode(after);
    case 'not-word-edge':
      return isWordCode(before) === isWordCode(after);
    case 'word-start':
      return !isWordCode(before) && isWordCode(after);
    case 'word-end':
      return isWordCode(before) && !isWordCode(after);
    case 'no-word-before':
      return !isWordCode(before);
    case 'no-word-after':
      return !isWordCode(after);
  }
}

/** Runs a program on one text. It can match anything, and counts its steps because it can take exponential time. */
export class Backtracker {
  /** Below zero once the matcher has given up. */
  stepsLeft: number;
  readonly #code: Instruction[];
  readonly #text: string;
  readonly #registers: number[];
  /** Triples: an instruction with the range of positions left to try it at, or `~register` with its old value. */
  readonly #stack: number[] = [];
  #top = 0;
  #next = 0;
  #best: Spans | null = null;

  constructor({ code, registers }: Program, text: string, steps: number) {
    this.#code = code;
    this.#text = text;
    this.#registers = new Array<number>(registers).fill(-1);
    this.stepsLeft = steps - registers / SCANNED_PER_STEP;
  }

  /** The match that starts exactly at `start`. After one is found, the matcher is spent. */
  matchAt(start: number, longest: boolean): Spans | null {
    this.#registers[0] = start;
    const end = this.#run(0, start, longest);
    if (end !== FAILED) this.#keep(end);
    return this.#best;
  }

  #keep(end: number): void {
    if (end <= (this.#best?.[1] ?? FAILED)) return;
    this.stepsLeft -= this.#registers.length / SCANNED_PER_STEP;
    this.#best = this.#registers.slice();
    this.#best[1] = end;
  }

  /** Gives the end of the first match. With `longest` it keeps each match and goes on while a longer one may exist. */
  #run(entry: number, start: number, longest: boolean): number {
    const base = this.#top;
    let at = start;
    this.#next = entry;
    while (--this.stepsLeft >= 0) {
      const instruction = this.#code[this.#next++];
      if (instruction && instruction.op !== Op.match) at = this.#step(instruction, at);
      else if (!longest || at === this.#text.length) return at;
      else {
        this.#keep(at);
        at = FAILED;
      }
      if (at === FAILED) at = this.#backtrack(base);
      if (at === FAILED) break;
    }
    return FAILED;
  }

  #step(instruction: Instruction, at: number): number {
    const { op, a, b } = instruction;
    switch (op) {
      case Op.char:
        return at < this.#text.length && accepts(instruction, this.#text.charCodeAt(at)) ? at + 1 : FAILED;
      case Op.run:
        return this.#scan(instruction, at);
      case Op.split:
        this.#push(b, at, at);
        this.#next = a;
        return at;
      case Op.jump:
        this.#next = a;
        return at;
      case Op.save:
        this.#save(a, at);
        return at;
      case Op.leaveIfStuck:
        if (this.#registers[a] === at) this.#next = b;
        return at;
      case Op.assert:
        return holds(instruction.assertion, this.#text, at) ? at : FAILED;
      case Op.reference:
        return this.#recall(a, b === 1, at);
      case Op.back:
        return at >= a ? at - a : FAILED;
      default:
        return this.#apart(instruction, at);
    }
  }

  #save(register: number, at: number): void {
    this.#push(~register, this.#registers[register] ?? -1, 0);
    this.#registers[register] = at;
  }

  #push(target: number, low: number, high: number): void {
    if (this.#top > MOST_STACK) this.stepsLeft = -1;
    this.#stack[this.#top++] = target;
    this.#stack[this.#top++] = low;
    this.#stack[this.#top++] = high;
  }

  #backtrack(base: number): number {
    const stack = this.#stack;
    for (; this.#top > base; this.#top -= 3) {
      const target = stack[this.#top - 3] ?? 0;
      const low = stack[this.#top - 2] ?? 0;
      if (target < 0) {
        this.#registers[~target] = low;
        continue;
      }
      const at = this.#lastPromising(target, low, stack[this.#top - 1] ?? 0);
      if (at > low) stack[this.#top - 1] = at - 1;
      else this.#top -= 3;
      this.#next = target;
      return at;
    }
    return FAILED;
  }

  /** Gives back characters of a run in one go, up to one that the next instruction could take. */
  #lastPromising(target: number, low: number, high: number): number {
    const instruction = this.#code[target];
    if (instruction?.op !== Op.char) return high;
    let at = high;
    while (at > low && !accepts(instruction, this.#text.charCodeAt(at))) at--;
    this.stepsLeft -= (high - at) / SCANNED_PER_STEP;
    return at;
  }

  #scan(instruction: Instruction, start: number): number {
    const text = this.#text;
    const limit = Math.min(text.length, start + instruction.b);
    const least = start + instruction.a;
    let at = start;
    while (at < limit && accepts(instruction, text.charCodeAt(at))) at++;
    this.stepsLeft -= (at - start) / SCANNED_PER_STEP;
    if (at > least) this.#push(this.#next, least, at - 1);
    return at < least ? FAILED : at;
  }

  #recall(group: number, ignoreCase: boolean, at: number): number {
    const start = this.#registers[2 * group] ?? -1;
    const end = this.#registers[2 * group + 1] ?? -1;
    if (start < 0 || end < start) return FAILED;
    this.stepsLeft -= ignoreCase ? 20 + end - start : 2 + (end - start) / SCANNED_PER_STEP;
    const wanted = this.#text.slice(start, end);
    const found = this.#text.slice(at, at + wanted.length);
    const same = ignoreCase ? lowerCase(wanted) === lowerCase(found) : wanted === found;
    return same ? at + wanted.length : FAILED;
  }

  /** Look-around and atomic groups: once the inside has matched, its choices are forgotten and its groups are kept. */
  #apart({ op, a }: Instruction, at: number): number {
    const base = this.#top;
    const end = this.#run(this.#next, at, false);
    const top = this.#top;
    this.#top = base;
    this.stepsLeft -= (top - base) / SCANNED_PER_STEP;
    for (let index = base; index < top; index += 3) {
      const target = this.#stack[index] ?? 0;
      if (target < 0) this.#push(target, this.#stack[index + 1] ?? -1, 0);
    }
    this.#next = a;
    if ((end === FAILED) !== (op === Op.lookNot)) return FAILED;
    return op === Op.atomic ? end : at;
  }
}
