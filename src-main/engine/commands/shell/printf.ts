import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import { backslashQuoted } from '../../shell/quoting.ts';
import type { Bytes } from '../../text/bytes.ts';
import { longDouble } from '../../text/floats.ts';
import {
  type Conversion,
  decodeEscapes,
  formatFloat,
  formatNumber,
  formatText,
  layoutOf,
  parseFormat,
} from '../../text/printf.ts';
import { SECOND, strftime } from '../../text/time.ts';
import { refuseIfTooBig } from '../../world/files/content.ts';

const PIECE_WORK = 8;
const INTEGER = /^[ \t\n]*([-+]?)(0[xX][\da-fA-F]{1,40}|0[0-7]{0,40}|\d{1,40})/;
const FLOAT = /^[ \t\n]*[-+]?(0[xX][\da-fA-F]+|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)/;
const LARGEST = 2n ** 63n - 1n;

/** One run of printf. The format is used again until the arguments run out. */
export class Printing {
  text = '';
  status = 0;
  readonly #proc: Proc;
  readonly #complain: (message: Bytes) => void;
  /** Last first. */
  readonly #arguments: Bytes[];
  #stopped = false;

  constructor(proc: Proc, [format, ...args]: readonly Bytes[], complain: (message: Bytes) => void) {
    if (format === undefined) throw new UsageError('');
    this.#proc = proc;
    this.#complain = complain;
    this.#arguments = args.reverse();
    proc.spend(format.length);
    const pieces = parseFormat(format).map((piece) =>
      typeof piece === 'string' ? decodeEscapes(piece, 'printf').text : piece,
    );
    const takesArguments = pieces.some((piece) => typeof piece !== 'string');
    do {
      for (const piece of pieces)
        if (!this.#stopped) this.#add(typeof piece === 'string' ? piece : this.#convert(piece));
    } while (takesArguments && this.#arguments.length > 0 && !this.#stopped);
  }

  #add(text: Bytes): void {
    this.#proc.spend(PIECE_WORK + text.length / BYTES_PER_WORK);
    this.text += text;
    refuseIfTooBig(this.text.length);
  }

  #fail(message: Bytes): void {
    this.#complain(message);
    this.status = 1;
  }

  /** The part of the next argument that is a number. A quote in front asks for the code of a character. */
  #numeral(form: RegExp): Bytes {
    const text = this.#arguments.pop() ?? '';
    if (/^['"]/.test(text)) return String(text.charCodeAt(1) || 0);
    const numeral = form.exec(text)?.[0] ?? '';
    if (numeral !== text) this.#fail(`${text}: invalid ${/^0\d/.test(text) ? 'octal ' : ''}number`);
    return numeral || '0';
  }

  #integer(signed: boolean): bigint {
    const [, sign, digits = '0'] = INTEGER.exec(this.#numeral(INTEGER)) ?? [];
    const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
    const value = sign === '-' ? -size : size;
    if (!signed) return BigInt.asUintN(64, value);
    if (BigInt.asIntN(64, value) === value) return value;
    this.#complain(`warning: ${value}: Numerical result out of range`);
    return value < 0n ? -LARGEST - 1n : LARGEST;
  }

  #convert(conversion: Conversion): Bytes {
    const { letter, timeFormat, source } = conversion;
    const layout = layoutOf(conversion, () => Number(this.#integer(true)));
    if (/[diouxX]/.test(letter)) return formatNumber(layout, this.#integer(/[di]/.test(letter)));
    if (/[eEfFgG]/.test(letter)) {
      const numeral = this.#numeral(FLOAT);
      return formatFloat(layout, Number(numeral), longDouble(numeral));
    }
    if (/[scbq]/.test(letter)) return formatText(layout, this.#word(letter));
    if (/[aAQn]/.test(letter)) throw new NotSimulated(`the conversion %${letter}`);
    if (timeFormat !== undefined) {
      const seconds = this.#arguments.length > 0 ? Number(this.#integer(true)) : -1;
      return formatText(
        layout,
        strftime(timeFormat || '%H:%M:%S', seconds < 0 ? this.#proc.world.now : seconds * SECOND),
      );
    }
    this.#fail(letter === '' ? `\`${source}': missing format character` : `\`${letter}': invalid format character`);
    this.#stopped = true;
    return '';
  }

  #word(letter: string): Bytes {
    const word = this.#arguments.pop() ?? '';
    if (letter === 's' || letter === 'c') return word;
    this.#proc.spend(word.length);
    if (letter === 'q') return backslashQuoted(word);
    const { text, stopped } = decodeEscapes(word, '%b');
    this.#stopped = stopped;
    return text;
  }
}

export const printf = defineCommand({
  name: 'printf',
  summary: 'format and print text',
  usage: 'FORMAT [ARGUMENT]...',
  notes: 'Beside the conversions of C: %b interprets escapes, %q quotes for the shell, and %(FORMAT)T prints a time.',
  options: {},
  parsing: 'raw',
  *run(proc, { operands }): Run {
    if (operands.length === 0) throw new UsageError('missing operand');
    const { text, status } = new Printing(proc, operands.slice(Number(operands[0] === '--')), (message) =>
      proc.warn(message),
    );
    proc.print(text);
    return status;
  },
});
