import { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { refuseIfTooBig } from '../../world/files/content.ts';
import { assign, assignTo, bind } from '../assign.ts';
import { isIfsSpace, refuseIfTooMany } from '../expand/pieces.ts';
import { ShellError } from '../flow.ts';
import type { Shell } from '../shell.ts';
import { isName } from '../variables.ts';
import { defineBuiltin, wholeNumber } from './builtin.ts';

const TIMED_OUT = 142;
/** No byte has this code, so adding it to one marks that byte as escaped and keeps it out of IFS. */
const ESCAPED = 0x100;

const unmarked = (text: Bytes): Bytes =>
  text.replace(/[\u0100-\u01ff]/g, (char) => String.fromCharCode(char.charCodeAt(0) - ESCAPED));
const delimiterOf = (given: Bytes | undefined): Bytes => (given ?? '\n').charAt(0) || '\0';

function inputFor({ proc }: Shell, descriptor = '0'): Reader {
  const stream = proc.descriptors.get(wholeNumber(descriptor, 'invalid file descriptor specification'));
  if (!stream) throw new CommandError(`${descriptor}: invalid file descriptor: Bad file descriptor`);
  return new Reader(proc, stream);
}

/** Splits a line into at most `most` fields, of which the last takes all that is left. */
function splitLine(line: Bytes, ifs: Bytes, most: number): Bytes[] {
  const isSpace = (at: number): boolean => isIfsSpace(line.charAt(at)) && ifs.includes(line.charAt(at));
  const fields: Bytes[] = [];
  let end = line.length;
  let at = 0;
  const skipSpaces = (): void => {
    while (at < end && isSpace(at)) at++;
  };
  while (end > 0 && isSpace(end - 1)) end--;
  for (skipSpaces(); at < end; ) {
    const start = at;
    while (at < end && !ifs.includes(line.charAt(at))) at++;
    const field = line.slice(start, at);
    skipSpaces();
    if (at < end && ifs.includes(line.charAt(at))) at++;
    skipSpaces();
    const takesRest = fields.length === most - 1 && at < end;
    refuseIfTooMany(fields.push(takesRest ? line.slice(start, end) : field));
    if (takesRest) break;
  }
  return fields;
}

interface Taken {
  text: Bytes;
  complete: boolean;
}

function* takeBytes(input: Reader, count: number, delimiter: Bytes | undefined): Run<Taken> {
  let text = '';
  while (text.length < count) {
    const chunk = yield* input.chunk();
    if (chunk === null) return { text, complete: false };
    const piece = chunk.slice(0, count - text.length);
    const end = delimiter === undefined ? -1 : piece.indexOf(delimiter);
    input.unread(chunk.slice(end < 0 ? piece.length : end + 1));
    if (end >= 0) return { text: text + piece.slice(0, end), complete: true };
    text += piece;
    refuseIfTooBig(text.length);
  }
  return { text, complete: true };
}

function* takeLine(input: Reader, delimiter: Bytes, raw: boolean): Run<Taken> {
  let text = '';
  for (;;) {
    const line = yield* input.line(delimiter);
    if (line === null) return { text, complete: false };
    const marked = raw
      ? line
      : line.replace(/\\(.)/gs, (_, char: Bytes) => String.fromCharCode(char.charCodeAt(0) + ESCAPED));
    const continues = !raw && marked.endsWith('\\');
    text += continues ? marked.slice(0, -1) : marked;
    if (!continues || input.unterminated) return { text, complete: !input.unterminated };
  }
}

/** Says whether there is something to read, or the end of the input, before the time is up. */
function* arrives({ proc }: Shell, { stream }: Reader, seconds: Bytes): Run<boolean> {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(seconds)) throw new CommandError(`${seconds}: invalid timeout specification`);
  const { terminal } = stream;
  const ready = (): boolean => stream.unread.length > 0 || (terminal ? !terminal.attended : stream.readable);
  if (!ready()) yield { ready, wakeAt: proc.world.now + Math.ceil(Number(seconds) * SECOND), pace: 'sleep' };
  return ready();
}

export const read = defineBuiltin({
  name: 'read',
  summary: 'read a line and split it into variables',
  usage: '[-ers] [-a array] [-d delim] [-n nchars] [-N nchars] [-p prompt] [-t timeout] [-u fd] [name ...]',
  options: {
    raw: { flags: '-r', help: 'take backslashes as they are' },
    array: { flags: '-a', value: 'NAME', help: 'put the words in an array' },
    delimiter: { flags: '-d', value: 'CHARACTER', help: 'read up to this, not a newline' },
    most: { flags: '-n', value: 'COUNT', help: 'read at most this many characters' },
    exactly: { flags: '-N', value: 'COUNT', help: 'read exactly this many characters' },
    prompt: { flags: '-p', value: 'TEXT', help: 'prompt at a terminal' },
    timeout: { flags: '-t', value: 'SECONDS', help: 'give up after this long' },
    descriptor: { flags: '-u', value: 'FD', help: 'read from this descriptor' },
    editing: { flags: '-e', help: 'allow line editing at a terminal, which is always on' },
    silent: { flags: '-s', help: 'do not show what is typed (only for input that is not typed)' },
  },
  notSimulated: '-i',
  *run(shell, { options, operands }): Run {
    const { proc } = shell;
    const input = inputFor(shell, options.descriptor);
    const { terminal, unread } = input.stream;
    if (options.silent && terminal?.attended) throw new CommandError('hiding what is typed (-s) is not simulated', 2);
    if (options.timeout !== undefined && !(yield* arrives(shell, input, options.timeout)))
      return Number(options.timeout) === 0 ? 1 : TIMED_OUT;
    if (Number(options.timeout) === 0) return 0;
    if (terminal && options.prompt && unread.length === 0) {
      const typed = yield* terminal.readTyped(proc, options.prompt);
      if (typed === null) return 1;
      input.unread(typed);
    }
    const delimiter = delimiterOf(options.delimiter);
    const count = options.exactly ?? options.most;
    const { text, complete } = yield* count === undefined
      ? takeLine(input, delimiter, options.raw)
      : takeBytes(input, wholeNumber(count, 'invalid number'), options.exactly ? undefined : delimiter);
    shell.spend(10 + text.length / 4);
    const ifs = options.exactly ? '' : shell.ifs;
    const fields = splitLine(text, ifs, options.array ? Number.POSITIVE_INFINITY : operands.length).map(unmarked);
    if (options.array) assign(shell, options.array, fields);
    else if (operands.length === 0) assign(shell, 'REPLY', unmarked(text));
    else for (const [index, name] of operands.entries()) assignTo(shell, name, fields[index] ?? '');
    return Number(!complete);
  },
});

export const mapfile = defineBuiltin({
  name: 'mapfile',
  aliases: ['readarray'],
  summary: 'read lines into an array',
  usage: '[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [array]',
  options: {
    trim: { flags: '-t', help: 'drop the newline from each line' },
    delimiter: { flags: '-d', value: 'CHARACTER', help: 'lines end in this' },
    most: { flags: '-n', value: 'COUNT', help: 'keep at most this many lines' },
    skip: { flags: '-s', value: 'COUNT', help: 'pass over this many lines first' },
    origin: { flags: '-O', value: 'INDEX', help: 'start at this index, and keep the other elements' },
    descriptor: { flags: '-u', value: 'FD', help: 'read from this descriptor' },
  },
  notSimulated: '-C -c',
  *run(shell, { options, operands: [name = 'MAPFILE'] }): Run {
    if (!isName(name)) throw new ShellError(`\`${name}': not a valid identifier`);
    const input = inputFor(shell, options.descriptor);
    const delimiter = delimiterOf(options.delimiter);
    const [most, skip = 0, origin = 0] = [options.most, options.skip, options.origin].map((text) =>
      wholeNumber(text ?? '0', 'invalid line count'),
    );
    const lines: Bytes[] = [];
    while (!most || lines.length < skip + most) {
      shell.spend(8);
      const line = yield* input.line(delimiter);
      if (line === null) break;
      refuseIfTooMany(lines.push(options.trim || input.unterminated || delimiter === '\0' ? line : line + delimiter));
    }
    const elements = lines.slice(skip).map((value, index) => ({ value, subscript: String(origin + index) }));
    bind(shell, { name, value: elements, append: options.origin !== undefined });
    return 0;
  },
});
