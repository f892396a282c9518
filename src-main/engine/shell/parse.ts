import { forEachChild, type HereDoc, type ParseError, parse, type Statement, type SyntaxNode } from 'unbash';
import { LimitError } from '../errors.ts';
import { SHELL_NESTING } from '../limits.ts';
import type { Bytes } from '../text/bytes.ts';
import { memoized } from '../text/memoized.ts';

export const PARSE_WORK_PER_BYTE = 1.5;

/** What bash reads before it runs anything: the statements up to a newline, with their here-documents. */
export interface CompleteCommand {
  statements: Statement[];
  start: number;
  end: number;
}

export interface SyntaxFault {
  message: Bytes;
  position: number;
  /** Where the command that holds the fault starts. */
  start: number;
  /** More lines could still put it right. */
  incomplete: boolean;
}

export interface Program {
  /** The commands before the first fault. */
  commands: CompleteCommand[];
  fault: SyntaxFault | undefined;
  /** A here-document that the text ends inside. */
  openDocument: HereDoc | undefined;
  lineAt(position: number): number;
}

const CLOSERS: readonly [RegExp, string][] = [
  [/double quote/, '"'],
  [/single quote|ANSI-C/, "'"],
  [/backtick/, '`'],
  [/parameter/, '}'],
  [/subscript/, ']'],
];
const NEXT_TOKEN = /^[ \t]*(;;&?|&&|\|\||>>|<<<?|[;&|()<>]|[^\s;&|()<>]+)?/;

/** Every node outside of words, in no particular order. */
function nodesIn(root: SyntaxNode): SyntaxNode[] {
  const nodes = [root];
  for (const node of nodes) if (node.type !== 'Word') forEachChild(node, (child) => nodes.push(child));
  return nodes;
}

const hereDocumentsIn = (root: SyntaxNode): HereDoc[] => nodesIn(root).filter((node) => node.type === 'HereDoc');

function groupByLine(text: Bytes, statements: readonly Statement[]): CompleteCommand[] {
  const commands: CompleteCommand[] = [];
  const mayHaveDocuments = text.includes('<<');
  for (const statement of statements) {
    let command = commands.at(-1);
    const gap = text.slice(command?.statements.at(-1)?.end, statement.pos);
    if (!command || gap.replaceAll('\\\n', '').includes('\n')) {
      command = { statements: [], start: statement.pos, end: statement.end };
      commands.push(command);
    }
    command.statements.push(statement);
    command.end = Math.max(command.end, statement.end);
    for (const { closing } of mayHaveDocuments ? hereDocumentsIn(statement) : []) {
      command.end = Math.max(command.end, closing?.end ?? text.length);
    }
  }
  return commands;
}

/** Puts the parser's complaint in the words of bash. */
export function describeFault(text: Bytes, { message, pos }: ParseError): Omit<SyntaxFault, 'start'> {
  if (message.startsWith('maximum')) {
    throw new LimitError(`commands are nested more than ${SHELL_NESTING} deep (the nesting limit)`);
  }
  if (message.startsWith('unterminated')) {
    const closer = CLOSERS.find(([kind]) => kind.test(message))?.[1] ?? ')';
    return { message: `unexpected EOF while looking for matching \`${closer}'`, position: pos, incomplete: true };
  }
  const after = /^expected command in/.test(message) ? pos + 1 : pos;
  const rest = text.slice(after);
  const wantsMore = message.startsWith('expected') && message !== 'expected redirect target';
  if (wantsMore && rest.split('\n').every((line) => /^[ \t]*(#|$)/.test(line))) {
    return { message: 'syntax error: unexpected end of file', position: text.length, incomplete: true };
  }
  const token = /^unexpected token '(.*)'$/s.exec(message)?.[1] ?? NEXT_TOKEN.exec(rest)?.[1] ?? 'newline';
  return { message: `syntax error near unexpected token \`${token}'`, position: after, incomplete: false };
}

/** The parser passes over a parenthesis that follows a command's name, as in `echo (`. */
export function strayParenthesis(text: Bytes, script: SyntaxNode, offset = 0): ParseError | undefined {
  const ends = (text.includes('(') ? nodesIn(script) : []).flatMap(
    (node) => (node.type === 'Command' && node.name?.end) || [],
  );
  const stray = ends
    .map((end) => end - offset)
    .sort((a, b) => a - b)
    .find((end) => /^[ \t]*\(/.test(text.slice(end, end + 80)));
  return stray === undefined ? undefined : { message: 'unexpected word', pos: text.indexOf('(', stray) + 1 };
}

function lineFinder(text: Bytes): (position: number) => number {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return (position) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= position) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}

function readProgram(text: Bytes): Program {
  const script = parse(text);
  const error = script.errors?.[0] ?? strayParenthesis(text, script);
  const lineAt = lineFinder(text);
  const all = groupByLine(text, script.commands);
  const openDocument = text.includes('<<') ? hereDocumentsIn(script).find(({ closing }) => !closing) : undefined;
  if (!error) return { commands: all, fault: undefined, openDocument, lineAt };
  const commands = all.filter(({ start }) => start <= error.pos);
  const faultyLineStart = error.pos === 0 ? 0 : text.lastIndexOf('\n', error.pos - 1) + 1;
  const last = commands.at(-1);
  const isSound = last && last.start < faultyLineStart && !parse(text.slice(last.start, faultyLineStart)).errors;
  const start = isSound ? faultyLineStart : (commands.pop()?.start ?? faultyLineStart);
  const fault = describeFault(text, error);
  return { commands, fault: { ...fault, start }, openDocument, lineAt };
}

export const parseProgram = memoized(readProgram);

/** Whether a shell that has read these lines must read another before it can run them. */
export function needsMore(text: Bytes): boolean {
  const { fault, openDocument, commands } = parseProgram(text);
  if (fault) return fault.incomplete;
  if (openDocument) return true;
  let backslashes = 0;
  while (text[text.length - 1 - backslashes] === '\\') backslashes++;
  return backslashes % 2 === 1 && commands.at(-1)?.end === text.length;
}
