import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { eachInput } from '../operands.ts';
import { mapLines } from './input.ts';
import { takeRest } from './portions.ts';

const ESCAPE_WORK = 1;

interface Style {
  numbers: 'all' | 'nonblank' | undefined;
  squeeze: boolean;
  ends: boolean;
  tabs: boolean;
  controls: boolean;
}

/** A byte in the `^` and `M-` notation. */
export function caretNotation(byte: Bytes): Bytes {
  const code = byte.charCodeAt(0);
  if (code > 127) return `M-${caretNotation(String.fromCharCode(code - 128))}`;
  return code < 32 || code === 127 ? `^${String.fromCharCode(code ^ 64)}` : byte;
}

/** Numbering and squeezing carry on from one file to the next. */
function decorator(proc: Proc, style: Style): (line: Bytes, end: Bytes) => Bytes {
  let number = 0;
  let blanks = 0;
  let isMidLine = false;
  const shown = (byte: Bytes): Bytes => {
    proc.spend(ESCAPE_WORK);
    return caretNotation(byte);
  };
  return (line, end) => {
    blanks = line === '' && !isMidLine ? blanks + 1 : 0;
    if (style.squeeze && blanks > 1) return '';
    const isNumbered = !isMidLine && (style.numbers === 'all' || (style.numbers === 'nonblank' && line !== ''));
    isMidLine = end === '';
    let text = style.controls ? line.replace(/[^\t -~]/g, shown) : line;
    if (style.tabs) text = text.replace(/\t/g, shown);
    if (style.ends && end) text = `${text.replace(/\r$/, shown)}$`;
    return (isNumbered ? `${String(++number).padStart(6)}\t` : '') + text + end;
  };
}

function feedsItself(proc: Proc, { stream }: Reader): boolean {
  const inode = proc.inodeOf(stream);
  return inode !== undefined && inode === proc.inodeOf(proc.stream(1)) && inode.size !== 0;
}

export const cat = defineCommand({
  name: 'cat',
  summary: 'print files one after another',
  usage: '[OPTION]... [FILE]...',
  options: {
    all: { flags: '-A --show-all', help: 'the same as -vET' },
    nonblank: { flags: '-b --number-nonblank', help: 'number the lines that are not empty' },
    controlsAndEnds: { flags: '-e', help: 'the same as -vE' },
    ends: { flags: '-E --show-ends', help: 'mark the end of each line with $' },
    number: { flags: '-n --number', help: 'number all lines' },
    squeeze: { flags: '-s --squeeze-blank', help: 'print one empty line for a run of them' },
    controlsAndTabs: { flags: '-t', help: 'the same as -vT' },
    tabs: { flags: '-T --show-tabs', help: 'show tabs as ^I' },
    unbuffered: { flags: '-u', help: 'do not buffer, which is always so' },
    controls: { flags: '-v --show-nonprinting', help: 'show other bytes in ^ and M- notation' },
  },
  *run(proc, { options, operands }): Run {
    const everyLine = options.number ? 'all' : undefined;
    const style: Style = {
      numbers: options.nonblank ? 'nonblank' : everyLine,
      squeeze: options.squeeze,
      ends: options.all || options.controlsAndEnds || options.ends,
      tabs: options.all || options.controlsAndTabs || options.tabs,
      controls: options.all || options.controlsAndEnds || options.controlsAndTabs || options.controls,
    };
    const decorate = Object.values(style).some(Boolean) ? decorator(proc, style) : undefined;
    let status = 0;
    const allRead = yield* eachInput(proc, operands, function* (input, path) {
      if (feedsItself(proc, input)) {
        proc.warn(`${path}: input file is output file`);
        status = 1;
      } else if (decorate) yield* mapLines(proc, input, decorate);
      else yield* takeRest(input, (segment) => proc.print(segment));
    });
    return allRead ? status : 1;
  },
});
