import type { Bytes } from '../../../text/bytes.ts';
import type { Settings } from './settings.ts';

const COLOURS = { match: '01;31', name: '35', number: '32', separator: '36' } as const;

export interface Line {
  text: Bytes;
  number: number;
  offset: number;
}

function paint({ coloured }: Settings, role: keyof typeof COLOURS, text: Bytes): Bytes {
  return coloured ? `\x1b[${COLOURS[role]}m\x1b[K${text}\x1b[m\x1b[K` : text;
}

/** A file's name and what follows it, which is `mark` unless -Z was given. */
export function formatName(settings: Settings, name: Bytes | undefined, mark: ':' | '-' | '\n'): Bytes {
  if (name === undefined) return '';
  const plainMark = mark === '\n' ? mark : paint(settings, 'separator', mark);
  return paint(settings, 'name', name) + (settings.nullAfterName ? '\0' : plainMark);
}

export function formatSeparator(settings: Settings): Bytes {
  return settings.separator === undefined ? '' : `${paint(settings, 'separator', settings.separator)}\n`;
}

function highlighted(settings: Settings, text: Bytes): Bytes {
  let result = '';
  let done = 0;
  for (const { start, end } of settings.regex.matches(text)) {
    if (start === end) continue;
    result += text.slice(done, start) + paint(settings, 'match', text.slice(start, end));
    done = end;
  }
  return result + text.slice(done);
}

/** What to print for a selected line or, with -o, for each of its matches. Otherwise it is a line of context. */
export function* formatLine(
  settings: Settings,
  name: Bytes | undefined,
  line: Line,
  isSelected: boolean,
): Generator<Bytes> {
  const mark = isSelected ? ':' : '-';
  const field = (shown: boolean, value: number): Bytes =>
    shown ? paint(settings, 'number', String(value)) + paint(settings, 'separator', mark) : '';
  const head = formatName(settings, name, mark) + field(settings.lineNumber, line.number);
  const row = (start: number, text: Bytes): Bytes =>
    head + field(settings.byteOffset, line.offset + start) + text + settings.terminator;
  const hasMatches = isSelected !== settings.invert;
  if (!settings.onlyMatching) {
    yield row(0, settings.coloured && hasMatches ? highlighted(settings, line.text) : line.text);
  } else if (hasMatches) {
    for (const { start, end } of settings.regex.matches(line.text)) {
      if (start < end) yield row(start, paint(settings, 'match', line.text.slice(start, end)));
    }
  }
}
