import type { Pattern } from './parse.ts';
import { type CharSet, contains } from './sets.ts';
import { type Assertion, type Node, type Repeat, UNBOUNDED, widthOf } from './tree.ts';

export const Op = {
  /** One character of `set`. */
  char: 0,
  /** From `a` to `b` characters of `set`, as many as possible first. */
  run: 1,
  /** Go on at `a`, and failing that at `b`. */
  split: 2,
  jump: 3,
  /** Put the position in register `a`. */
  save: 4,
  /** Leave the loop for `b` if the position is still that in register `a`. */
  leaveIfStuck: 5,
  assert: 6,
  /** The text of group `a` again, in either case if `b` is 1. */
  reference: 7,
  /** Each of these three runs what follows up to its `match`, then goes on at `a`. */
  look: 8,
  lookNot: 9,
  atomic: 10,
  /** Step back by `a` characters. */
  back: 11,
  match: 12,
} as const;

/** All instructions have one shape, which keeps the matcher's loop fast. */
export interface Instruction {
  op: (typeof Op)[keyof typeof Op];
  a: number;
  b: number;
  set: CharSet;
  /** Whether `set` has each byte. */
  table: Uint8Array;
  assertion: Assertion;
}

export interface Program {
  code: Instruction[];
  /** Two for the match, two for each group, and one for each loop. */
  registers: number;
}

const BYTES = 256;
const NO_TABLE = new Uint8Array(BYTES);
const LONGEST_RUN = 0x3fff_ffff;

class Compiler implements Program {
  readonly code: Instruction[] = [];
  registers: number;
  readonly #tables = new Map<string, Uint8Array>();

  constructor(groupCount: number) {
    this.registers = 2 * (groupCount + 1);
  }

  emit(op: Instruction['op'], a = 0, b = 0): Instruction {
    const instruction: Instruction = { op, a, b, set: [], table: NO_TABLE, assertion: 'text-start' };
    this.code.push(instruction);
    return instruction;
  }

  add(node: Node): void {
    if (node.kind === 'set') this.#giveSet(this.emit(Op.char), node.set);
    else if (node.kind === 'sequence') for (const item of node.items) this.add(item);
    else if (node.kind === 'choice') this.#choice(node.items, false);
    else if (node.kind === 'repeat') this.#repeat(node);
    else if (node.kind === 'assert') this.emit(Op.assert).assertion = node.assertion;
    else if (node.kind === 'reference') this.emit(Op.reference, node.index, Number(node.ignoreCase));
    else if (node.kind === 'keep') this.emit(Op.save, 0);
    else if (node.kind === 'atomic') this.#apart(Op.atomic, node.body, false);
    else if (node.kind === 'look') this.#apart(node.negated ? Op.lookNot : Op.look, node.body, node.behind);
    else {
      this.emit(Op.save, 2 * node.index);
      this.add(node.body);
      this.emit(Op.save, 2 * node.index + 1);
    }
  }

  #giveSet(instruction: Instruction, set: CharSet): void {
    const key = set.join();
    let table = this.#tables.get(key);
    if (!table) {
      table = new Uint8Array(BYTES);
      for (const [low, high] of set) table.fill(1, low, high + 1);
      this.#tables.set(key, table);
    }
    instruction.set = set;
    instruction.table = table;
  }

  #apart(op: Instruction['op'], body: Node, behind: boolean): void {
    const opener = this.emit(op);
    this.#choice(body.kind === 'choice' ? body.items : [body], behind);
    this.emit(Op.match);
    opener.a = this.code.length;
  }

  #choice(branches: Node[], behind: boolean): void {
    const exits: Instruction[] = [];
    branches.forEach((branch, index) => {
      const split = index < branches.length - 1 ? this.emit(Op.split, this.code.length + 1) : undefined;
      if (behind) this.emit(Op.back, widthOf(branch));
      this.add(branch);
      if (!split) return;
      exits.push(this.emit(Op.jump));
      split.b = this.code.length;
    });
    for (const exit of exits) exit.a = this.code.length;
  }

  #repeat({ body, min, max, lazy }: Repeat): void {
    if (body.kind === 'set' && !lazy) {
      this.#giveSet(this.emit(Op.run, min, Math.min(max, LONGEST_RUN)), body.set);
      return;
    }
    for (let count = 0; count < min; count++) this.add(body);
    const splits: Instruction[] = [];
    for (let count = max === UNBOUNDED ? 1 : max - min; count > 0; count--) {
      splits.push(this.emit(Op.split, this.code.length + 1));
      if (max === UNBOUNDED) this.#loop(body);
      else this.add(body);
    }
    for (const split of splits) {
      split.b = this.code.length;
      if (lazy) [split.a, split.b] = [split.b, split.a];
    }
  }

  #loop(body: Node): void {
    const split = this.code.length - 1;
    const register = this.registers++;
    this.emit(Op.save, register);
    this.add(body);
    this.emit(Op.leaveIfStuck, register, this.code.length + 2);
    this.emit(Op.jump, split);
  }
}

export function accepts({ table, set }: Instruction, code: number): boolean {
  return code < BYTES ? table[code] === 1 : contains(set, code);
}

export function compileProgram({ tree, groups }: Pattern): Program {
  const compiler = new Compiler(groups.count);
  compiler.add(tree);
  compiler.emit(Op.match);
  return { code: compiler.code, registers: compiler.registers };
}
