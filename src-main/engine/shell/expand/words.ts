import { parse, type Word, type WordPart } from 'unbash';
import type { Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { refuseIfTooBig } from '../../world/files/content.ts';
import { evaluate } from '../arithmetic/evaluate.ts';
import { PARSE_WORK_PER_BYTE } from '../parse.ts';
import type { Shell } from '../shell.ts';
import { expandBraces } from './braces.ts';
import { addLiteral, ansiText, type Tildes } from './literals.ts';
import { addParameter, addPlainParameter } from './parameters.ts';
import { addPathnames } from './pathnames.ts';
import { type Piece, patternOfPieces, refuseIfTooMany, splitFields, textOfPieces } from './pieces.ts';
import { substituteCommand, substituteProcess } from './substitution.ts';

const PART_WORK = 3;
const FIELD_WORK = 4;
const SPLIT_BYTES_PER_WORK = 4;
const NEEDS_PARSING = /["'`$\\*?[(<>]/;
const END_OF_STRING = '\u0100';

const plainWord = (text: Bytes): Word => ({ type: 'Word', text, value: text, pos: 0, end: text.length });

/** As the operand of `${x:-…}`, text is one word even if it holds spaces or starts with `#`. */
const parseWord = memoized((text): Word => {
  const command = parse(`: \${x:-${text}}`).commands[0]?.command;
  const arg = command?.type === 'Command' ? command.args[0] : undefined;
  const [part, ...others] = (arg?.type === 'Word' && arg.parts) || [];
  if (part?.type === 'ParameterExpansion' && part.operation?.type === 'Default' && others.length === 0) {
    return part.operation.operand;
  }
  const plain = parse(`: ${text}`).commands[0]?.command;
  return plain?.type === 'Command' && plain.args[0]?.type === 'Word' ? plain.args[0] : plainWord(text);
});

/** As the body of a here-document, text has expansions but no quotes. */
const parseString = memoized((text): readonly WordPart[] => {
  const command = parse(`:<<${END_OF_STRING}\n${text}.\n${END_OF_STRING}`).commands[0]?.command;
  const document = command?.type === 'Command' ? command.redirects[0] : undefined;
  const value = `${text.replace(/\\\n|\\([\\$`])/g, '$1')}.\n`;
  return (document?.type === 'HereDoc' && document.body.parts) || [{ type: 'Literal', text, value, pos: 0, end: 0 }];
});

export function wordOf(shell: Shell, text: Bytes): Word {
  if (!NEEDS_PARSING.test(text)) return plainWord(text);
  shell.spend(20 + text.length * PARSE_WORK_PER_BYTE);
  return parseWord(text);
}

/** `"$@"` with no arguments is no word at all, so its quotes must leave no trace. */
function mayVanish(part: WordPart): boolean {
  if (part.type !== 'ParameterExpansion') return part.text === '$@';
  return part.parameter === '@' || part.index?.text === '@' || part.operation?.type === 'Names';
}

function* addExpansion(shell: Shell, part: WordPart, quoted: boolean, pieces: Piece[]): Run<void> {
  const kind = quoted ? 'quoted' : 'loose';
  shell.descend();
  try {
    if (part.type === 'ParameterExpansion') yield* addParameter(shell, part, quoted, pieces);
    else if (part.type === 'CommandExpansion') pieces.push({ kind, text: yield* substituteCommand(shell, part) });
    else if (part.type === 'ProcessSubstitution') pieces.push({ kind, text: yield* substituteProcess(shell, part) });
    else {
      const text = part.text.startsWith('$[') ? part.text.slice(2, -1) : part.text.slice(3, -2);
      pieces.push({ kind, text: String(yield* expandArithmetic(shell, text)) });
    }
  } finally {
    shell.ascend();
  }
}

function* addParts(
  shell: Shell,
  parts: readonly WordPart[],
  quoted: boolean,
  pieces: Piece[],
  tildes?: Tildes,
): Run<void> {
  shell.spend(PART_WORK * parts.length);
  for (const part of parts) {
    switch (part.type) {
      case 'Literal':
        if (quoted) pieces.push({ kind: 'quoted', text: part.value });
        else addLiteral(shell, part.text, pieces, { tildes, first: part === parts[0], last: part === parts.at(-1) });
        break;
      case 'SingleQuoted':
        pieces.push({ kind: 'quoted', text: part.value });
        break;
      case 'AnsiCQuoted':
        pieces.push({ kind: 'quoted', text: ansiText(part.text.slice(2, -1)) });
        break;
      case 'DoubleQuoted':
      case 'LocaleString':
        if (!part.parts.some(mayVanish)) pieces.push({ kind: 'quoted', text: '' });
        yield* addParts(shell, part.parts, true, pieces);
        break;
      case 'SimpleExpansion':
        addPlainParameter(shell, part.text.slice(1), quoted, pieces);
        break;
      case 'Glob':
      case 'ExtendedGlob':
      case 'BraceExpansion':
        yield* addBracketed(shell, part, quoted, pieces);
        break;
      default:
        yield* addExpansion(shell, part, quoted, pieces);
    }
  }
}

type Bracketed = Extract<WordPart, { type: 'Glob' | 'ExtendedGlob' | 'BraceExpansion' }>;

function* addBracketed(shell: Shell, { type, text, parts }: Bracketed, quoted: boolean, pieces: Piece[]): Run<void> {
  const kind = quoted ? 'quoted' : 'bare';
  if (!parts) return quoted ? void pieces.push({ kind, text }) : addLiteral(shell, text, pieces);
  pieces.push({ kind, text: text.slice(0, type === 'ExtendedGlob' ? 2 : 1) });
  yield* addParts(shell, parts, quoted, pieces);
  pieces.push({ kind, text: text.slice(-1) });
}

export function* expandPieces(shell: Shell, word: Word, quoted = false, tildes: Tildes = 'word'): Run<Piece[]> {
  const pieces: Piece[] = [];
  if (word.parts) yield* addParts(shell, word.parts, quoted, pieces, tildes);
  else if (quoted) pieces.push({ kind: 'quoted', text: word.value });
  else addLiteral(shell, word.text, pieces, { tildes, first: true, last: true });
  payFor(shell, pieces);
  return pieces;
}

function payFor(shell: Shell, pieces: readonly Piece[]): void {
  let size = 0;
  for (const { text } of pieces) size += text.length;
  refuseIfTooBig(size);
  shell.spend(pieces.length + size / BYTES_PER_WORK);
}

/** Expands a word with no splitting and no wildcards. */
export function* expandText(shell: Shell, word: Word): Run<Bytes> {
  return textOfPieces(yield* expandPieces(shell, word));
}

export function* expandAssigned(shell: Shell, word: Word): Run<Bytes> {
  return textOfPieces(yield* expandPieces(shell, word, false, 'assignment'));
}

export function* expandPattern(shell: Shell, word: Word): Run<Bytes> {
  return patternOfPieces(yield* expandPieces(shell, word));
}

export function* expandQuotedParts(shell: Shell, parts: readonly WordPart[]): Run<Bytes> {
  const pieces: Piece[] = [];
  yield* addParts(shell, parts, true, pieces);
  payFor(shell, pieces);
  return textOfPieces(pieces);
}

/** Expands text as if it stood in a here-document. */
export function* expandString(shell: Shell, text: Bytes): Run<Bytes> {
  if (!/[$`\\]/.test(text)) return text;
  shell.spend(10 + text.length * PARSE_WORK_PER_BYTE);
  return (yield* expandQuotedParts(shell, parseString(text))).slice(0, -'.\n'.length);
}

export function* expandArithmetic(shell: Shell, text: Bytes): Run<bigint> {
  return evaluate(shell, (yield* expandString(shell, text)).replaceAll('"', ''));
}

function* addUnbracedFields(shell: Shell, word: Word, fields: Bytes[]): Run<void> {
  const pieces = yield* expandPieces(shell, word, false, /^\w+=/.test(word.text) ? 'assignment' : 'word');
  for (const { kind, text } of pieces) if (kind === 'loose') shell.spend(text.length / SPLIT_BYTES_PER_WORK);
  for (const field of splitFields(pieces, shell.ifs)) {
    shell.spend(FIELD_WORK);
    addPathnames(shell, field, fields);
  }
  refuseIfTooMany(fields.length);
}

/** Adds the words that one word becomes: braces, expansions, splitting and then wildcards. */
export function* addFields(shell: Shell, word: Word, fields: Bytes[]): Run<void> {
  const hasBraces = word.parts?.some((part) => part.type === 'BraceExpansion') && shell.options.has('braceexpand');
  if (!hasBraces) return yield* addUnbracedFields(shell, word, fields);
  for (const text of expandBraces(word, shell.spend)) {
    if (NEEDS_PARSING.test(text) || text.includes('~')) yield* addUnbracedFields(shell, wordOf(shell, text), fields);
    else if (text !== '') refuseIfTooMany(fields.push(text));
  }
}

export function* expandWords(shell: Shell, words: readonly Word[]): Run<Bytes[]> {
  const fields: Bytes[] = [];
  for (const word of words) yield* addFields(shell, word, fields);
  return fields;
}
