import { CommandError } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { plainText } from './delimited.ts';
import {
  readFileName,
  readMapping,
  readSelector,
  readSubstitution,
  refuseInSandbox,
  type Syntax,
} from './expressions.ts';
import { type Action, IO_FAILURE, type Jump, type SedCommand, type Selector } from './script.ts';
import { type Piece, Source } from './source.ts';

const BETWEEN_COMMANDS = /[ \t-\r;]*/y;
const LABEL = /[^ \t-\r;]*/y;
const JUMP_LABEL = /[^ \t-\r;}]*/y;

const isOneOf = <Name extends string>(char: Bytes, ...names: Name[]): char is Name => names.includes(char as Name);

/** The text of `a`, `i` or `c`: on the same line, or after a backslash and a newline. */
function readText(source: Source): Bytes {
  source.skipBlanks();
  if (source.peek() === '') throw source.error("expected \\ after `a', `c' or `i'");
  if (source.take('\\') && source.peek() === '') return '';
  source.take('\n');
  let text = source.match(/[^\\\n]*/y);
  while (source.take('\\')) text += (source.peek() && `\\${source.next()}`) + source.match(/[^\\\n]*/y);
  return `${plainText(text)}\n`;
}

class Parser {
  readonly #source: Source;
  readonly #syntax: Syntax;
  readonly #commands: SedCommand[] = [];
  readonly #openBlocks: Jump[] = [];
  readonly #labels = new Map<Bytes, number>();
  readonly #jumps = new Map<Jump, Bytes>();

  constructor(source: Source, syntax: Syntax) {
    this.#source = source;
    this.#syntax = syntax;
  }

  parse(): SedCommand[] {
    const source = this.#source;
    for (source.match(BETWEEN_COMMANDS); source.peek() !== ''; source.match(BETWEEN_COMMANDS)) {
      const selector = readSelector(source, this.#syntax);
      const name = source.next();
      if (isOneOf(name, '#', ':', '}', 'v')) this.#mark(name, selector);
      else this.#commands.push({ ...selector, action: this.#action(name, selector) });
    }
    if (this.#openBlocks.length > 0) throw source.error("unmatched `{'", 0);
    for (const [jump, label] of this.#jumps) {
      const target = label === '' ? this.#commands.length : this.#labels.get(label);
      if (target === undefined) throw new CommandError(`can't find label for jump to \`${label}'`, IO_FAILURE);
      jump.target = target;
    }
    return this.#commands;
  }

  /** What looks like a command and does nothing when the script runs. */
  #mark(name: '#' | ':' | '}' | 'v', { from }: Selector): void {
    const source = this.#source;
    if (name === '#') {
      if (from) throw source.error("comments don't accept any addresses");
      source.match(/[^\n]*/y);
    } else if (name === '}') {
      const opener = this.#openBlocks.pop();
      if (!opener) throw source.error("unexpected `}'");
      if (from) throw source.error("`}' doesn't want any addresses");
      opener.target = this.#commands.length;
      this.#endCommand();
    } else {
      if (from && name === ':') throw source.error(": doesn't want any addresses");
      source.skipBlanks();
      const label = source.match(LABEL);
      if (name === ':' && label === '') throw source.error('":" lacks a label');
      if (name === ':') this.#labels.set(label, this.#commands.length);
    }
  }

  #action(name: Bytes, selector: Selector): Action {
    const source = this.#source;
    if (name === 's') return { name, substitution: readSubstitution(source, this.#syntax) };
    if (isOneOf(name, 'a', 'i', 'c')) return { name, text: readText(source) };
    if (isOneOf(name, 'r', 'R', 'w', 'W')) return { name, text: readFileName(source, this.#syntax) };
    if (isOneOf(name, 'b', 't', 'T', '{')) return this.#jump(name);
    if (name === 'e') {
      refuseInSandbox(source, this.#syntax);
      source.skipBlanks();
      return { name, text: source.match(/[^\n]*/y) };
    }
    const action = this.#shortAction(name, selector);
    this.#endCommand();
    return action;
  }

  #shortAction(name: Bytes, { to }: Selector): Action {
    const source = this.#source;
    if (isOneOf(name, '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z')) return { name };
    if (name === 'y') return { name, mapping: readMapping(source) };
    if (name === '') throw source.error('missing command');
    if (name === '!') throw source.error("multiple `!'s");
    if (!isOneOf(name, 'l', 'q', 'Q')) throw source.error(`unknown command: \`${name}'`);
    if (to && name !== 'l') throw source.error('command only uses one address');
    source.skipBlanks();
    return { name, number: source.number() };
  }

  #jump(name: Jump['name']): Jump {
    const jump = { name, target: 0 };
    this.#source.skipBlanks();
    if (name === '{') this.#openBlocks.push(jump);
    else this.#jumps.set(jump, this.#source.match(JUMP_LABEL));
    return jump;
  }

  #endCommand(): void {
    const source = this.#source;
    source.skipBlanks();
    if (/^[;\n}#]?$/.test(source.peek())) return;
    source.next();
    throw source.error('extra characters after command');
  }
}

export function parseScript(pieces: readonly Piece[], syntax: Syntax): SedCommand[] {
  const source = new Source(pieces);
  syntax.spend(source.text.length * 4);
  return new Parser(source, syntax).parse();
}
