import { plainText, visibleText } from '#shared/escapes.ts';
import { clockTime } from '#shared/time.ts';
import { type Block, type Cell, type Comparison, type Graph, peakOf, type Section, textOf } from './outline.ts';
import { thinned } from './report-graphs.ts';

const BARS = '▁▂▃▄▅▆▇█';
const SPARKLINE_BARS = 32;

/** Text for one line or table cell. Nothing in it is read as Markdown or HTML. */
function inline(text: string): string {
  return plainText(text)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*_[\]<>|&~$#]/g, '\\$&')
    .replace(/^[-+=]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** Prose that keeps its lines and paragraphs. */
function paragraphs(text: string): string {
  return text
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.split('\n').map(inline).join('  \n'))
    .join('\n\n');
}

/** A code block whose fence is longer than any run of backticks in it. */
function codeBlock(language: string, text: string): string {
  const code = plainText(text).replace(/\n$/, '');
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

function table(headings: string[], rows: Cell[][]): string {
  const line = (cells: Cell[]): string => `| ${cells.map((cell) => inline(textOf(cell))).join(' | ')} |`;
  return [line(headings), `|${' --- |'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}

function sparkline(points: Graph['points'], top: number): string {
  return thinned(points, SPARKLINE_BARS)
    .map(([, value]) => BARS[Math.round((value / top) * (BARS.length - 1))])
    .join('');
}

function graphRow({ name, points, leastTop, format }: Graph): string[] {
  const peak = peakOf(points);
  return [name, sparkline(points, Math.max(peak, leastTop)), format(peak), format(points.at(-1)?.[1] ?? 0)];
}

function comparisonTable({ name, totals, lines, leastTop, format }: Comparison): string {
  const top = Math.max(leastTop, peakOf(lines.flatMap(({ points }) => points)));
  const rows = lines.map((line) => [line.name, sparkline(line.points, top), line.total]);
  return table(['Run', `${name}, up to ${format(top)}`, totals], rows);
}

function written(block: Block, depth: number): string {
  switch (block.kind) {
    case 'section': {
      const heading = `${'#'.repeat(depth)} ${inline(block.title)}${block.badge ? `: ${inline(block.badge.text)}` : ''}`;
      return [heading, ...block.blocks.map((each) => written(each, depth + 1))].join('\n\n');
    }
    case 'prose':
      return paragraphs(block.text);
    case 'remark':
      return block.text ? `**${inline(block.by)}:** ${paragraphs(block.text)}` : `**${inline(block.by)}**`;
    case 'list':
      return block.items.map((item) => `- ${inline(item)}`).join('\n');
    case 'table':
      return table(block.headings, block.rows);
    case 'figures':
      return table(['At a glance', ''], block.rows);
    case 'facts':
      return table(['The run', ''], block.rows);
    case 'graphs': {
      const points = block.graphs[0]?.points ?? [];
      const span = [points.at(0), points.at(-1)].map((point) => clockTime(point?.[0] ?? 0)).join(' to ');
      return table(['Signal', span, 'Peak', 'At the end'], block.graphs.map(graphRow));
    }
    case 'comparison':
      return comparisonTable(block);
    case 'terminal':
      return codeBlock('console', `$ ${visibleText(block.command)}\n${block.output}`);
    case 'code':
      return codeBlock(block.language, visibleText(block.text));
  }
}

export function* markdownReports(reports: Iterable<Section>): Iterable<string> {
  let gap = '';
  for (const report of reports) {
    yield `${gap}${written(report, 1)}\n`;
    gap = '\n';
  }
}
