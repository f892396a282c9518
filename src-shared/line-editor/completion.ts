import stringWidth from 'string-width';
import { graphemes, printable } from './text.ts';

const MOST_LISTED = 200;
const GUTTER = 2;

export function commonPrefix([first = '', ...others]: readonly string[]): string {
  let prefix = '';
  for (const character of graphemes(first)) {
    if (!others.every((other) => other.startsWith(character, prefix.length))) break;
    prefix += character;
  }
  return prefix;
}

/** Lays candidates out in columns that read downwards, without the folder that they share, as bash does. */
export function listCandidates(candidates: readonly string[], width: number): string {
  const folder = commonPrefix(candidates).lastIndexOf('/') + 1;
  const names = candidates.slice(0, MOST_LISTED).map((candidate) => printable(candidate.slice(folder)).trimEnd());
  const columnWidth = Math.max(...names.map((name) => stringWidth(name))) + GUTTER;
  const rowCount = Math.ceil(names.length / Math.max(1, Math.floor(width / columnWidth)));
  const rows = Array.from({ length: rowCount }, (_, row) =>
    names
      .filter((_name, index) => index % rowCount === row)
      .map((name) => name + ' '.repeat(columnWidth - stringWidth(name)))
      .join('')
      .trimEnd(),
  );
  if (candidates.length > names.length) rows.push(`(and ${candidates.length - names.length} more)`);
  return `${rows.join('\n')}\n`;
}
