import { LimitError } from '../errors.ts';
import { type Program, parseProgram } from './parse.ts';

function endOfLine(text: string, position: number): number {
  const newline = text.indexOf('\n', position);
  return newline < 0 ? text.length : newline;
}

/** Text that is nested too deeply stays in one piece, and the shell refuses it when it is run. */
function outline(text: string): Pick<Program, 'commands' | 'fault'> {
  try {
    return parseProgram(text);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return { commands: [{ statements: [], start: 0, end: text.length }], fault: undefined };
  }
}

/** Splits shell text into complete commands, without comments or blank lines. A line with a syntax error stands alone. */
export function scriptLines(script: string): string[] {
  const lines: string[] = [];
  let rest = script;
  // Reading a little at a time keeps a long script that is full of errors from being parsed once for each.
  let window = 4096;
  while (rest !== '') {
    const text = rest.slice(0, endOfLine(rest, window));
    const { commands, fault } = outline(text);
    if (text.length < rest.length && (!fault || fault.incomplete)) {
      window *= 4;
      continue;
    }
    // A last semicolon means nothing to the shell, but a line that is meant for psql needs it.
    for (const { start, end } of commands) lines.push(text.slice(start, text[end] === ';' ? end + 1 : end));
    if (!fault) break;
    const end = endOfLine(text, fault.start);
    lines.push(text.slice(fault.start, end).trim());
    rest = rest.slice(end + 1);
    window = 64;
  }
  return lines.filter((line) => line !== '');
}
