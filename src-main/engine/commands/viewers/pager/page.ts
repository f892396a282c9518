import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { takeRest } from '../../text/portions.ts';
import { fullScreen } from '../screen.ts';
import { Document } from './document.ts';
import { Pager, type PagerSettings, READ_AHEAD_BYTES } from './pager.ts';

export interface Paging extends Omit<PagerSettings, 'startKeys'> {
  quitIfOneScreen: boolean;
  /** The last page stays on the terminal afterwards. */
  keepsPage: boolean;
}

/** The keys that an operand such as `+G`, `+40` or `+/text` stands for. */
function keysFor(operand: Bytes): Bytes {
  if (/^\+\d+$/.test(operand)) return `${operand.slice(1)}g`;
  if (/^\+[/?]/.test(operand)) return `${operand.slice(1)}\r`;
  if (/^\+\d*[gGF]$/.test(operand)) return operand.slice(1);
  throw new NotSimulated(`the starting command ${operand}`);
}

function open(proc: Proc, path: Bytes, isMore: boolean): Reader | Bytes {
  if (proc.files.peek(path)?.kind === 'directory')
    return isMore ? `\n*** ${path}: directory ***\n` : `${path} is a directory`;
  const input = attempt(() => proc.open(path));
  if (input instanceof SystemError) return `${isMore ? 'more: cannot open ' : ''}${path}: ${input.message}`;
  return input.stream.terminal?.attended ? `Missing filename ("${proc.name} --help" for help)` : input;
}

/** Pages through the operands on a screen, and copies them anywhere else. */
export function* page(proc: Proc, operands: readonly Bytes[], paging: Paging): Run {
  const startKeys = operands
    .filter((operand) => operand.startsWith('+'))
    .map(keysFor)
    .join('');
  const paths = operands.filter((operand) => !operand.startsWith('+'));
  const inputs: { name: Bytes; input: Reader }[] = [];
  for (const path of paths.length > 0 ? paths : ['-']) {
    const input = open(proc, path, paging.isMore);
    if (typeof input === 'string') proc.printError(`${input}\n`);
    else inputs.push({ name: path === '-' ? '' : path, input });
  }
  const [first, ...others] = inputs.map(({ name, input }) => ({ name, document: new Document(proc, input) }));
  const terminal = proc.screen;
  if (!first) return 1;
  if (!terminal) {
    for (const { input } of inputs) yield* takeRest(input, (segment) => proc.print(segment));
    return 0;
  }
  const pager = new Pager(proc, terminal, { ...paging, startKeys }, [first, ...others]);
  yield* first.document.load(READ_AHEAD_BYTES);
  const fits = others.length === 0 && startKeys === '' && first.document.ended && pager.view.page().atEnd;
  const needsKeys = !(paging.quitIfOneScreen && fits);
  if (needsKeys) yield* fullScreen(proc, terminal, pager.run());
  if (!needsKeys || paging.keepsPage) proc.print(joinLines(pager.view.page().rows));
  return 0;
}
