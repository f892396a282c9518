import { plainText } from '#shared/escapes.ts';

/** Text for one line or table cell. Nothing in it is read as Markdown or HTML. */
export function inline(text: string): string {
  return plainText(text)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*_[\]<>|&~$#]/g, '\\$&')
    .replace(/^[-+=]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** Prose that keeps its lines and paragraphs. */
export function prose(text: string): string {
  return text
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.split('\n').map(inline).join('  \n'))
    .join('\n\n');
}

/** A code block whose fence is longer than any run of backticks in it. */
export function codeBlock(language: string, text: string): string {
  const code = plainText(text).replace(/\n$/, '');
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${inline(item)}`).join('\n');
}

/** Empty when there are no rows. */
export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows.map((row) => row.map(inline))].map(line).join('\n');
}

/** Empty when all of its blocks are. */
export function section(heading: string, ...blocks: string[]): string {
  const written = blocks.filter((block) => block !== '');
  return written.length > 0 ? [heading, ...written].join('\n\n') : '';
}
