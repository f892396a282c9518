import { plainText, visibleText } from '#shared/escapes.ts';
import { comparisonFigure, escapeHtml, graphFigure } from './html-graph.ts';
import { REPORT_STYLE } from './html-style.ts';
import { type Block, type Cell, type Section, textOf } from './outline.ts';

/** The middle of a longer output is folded away, and so is not printed unless it was opened. */
const HEAD_LINES = 25;
const TAIL_LINES = 15;
const LEAST_FOLDED_LINES = 10;
/** A column with nothing longer is kept on one line. */
const SHORT_CELL_CHARS = 20;
const DIFF_TONES: Record<string, string> = { '+': 'good', '-': 'bad', '@': 'muted' };
/** Even if something slipped through unescaped, it could neither run nor fetch. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const safe = (text: string): string => escapeHtml(plainText(text));

function cellHtml(cell: Cell): string {
  if (typeof cell === 'string') return safe(cell);
  const { text, tone, share } = cell;
  const bar = share === undefined ? '' : `<span class="bar"><i style="width:${Math.round(share * 100)}%"></i></span>`;
  return (tone ? `<b class="${tone}">${safe(text)}</b>` : safe(text)) + bar;
}

function table(headings: string[], rows: Cell[][]): string {
  const isShort = headings.map(
    (_, column) =>
      column < headings.length - 1 && rows.every((row) => textOf(row[column] ?? '').length <= SHORT_CELL_CHARS),
  );
  const line = (row: Cell[]): string =>
    row.map((cell, column) => `<td${isShort[column] ? ' class="short"' : ''}>${cellHtml(cell)}</td>`).join('');
  const head = headings.map((heading) => `<th>${safe(heading)}</th>`).join('');
  return `<table><thead><tr>${head}</tr></thead><tbody>\n${rows.map((row) => `<tr>${line(row)}</tr>\n`).join('')}</tbody></table>`;
}

function terminal(command: string, output: string): string {
  const lines = [`<kbd>${safe(visibleText(command))}</kbd>`, ...(output ? safe(output).trimEnd().split('\n') : [])];
  const pre = (part: string[]): string => `<pre>${part.join('\n')}</pre>`;
  const middle = lines.slice(HEAD_LINES, -TAIL_LINES);
  if (middle.length < LEAST_FOLDED_LINES)
    return `<div class="terminal${lines.length <= TAIL_LINES ? ' brief' : ''}">${pre(lines)}</div>`;
  const folded = `<details><summary>${middle.length} more lines</summary>${pre(middle)}</details>`;
  return `<div class="terminal">${pre(lines.slice(0, HEAD_LINES))}${folded}${pre(lines.slice(-TAIL_LINES))}</div>`;
}

function diffLine(line: string): string {
  const tone = DIFF_TONES[line.charAt(0)];
  return tone ? `<span class="${tone}">${line}</span>` : line;
}

function written(block: Block, depth: number): string {
  switch (block.kind) {
    case 'section': {
      const tag = depth === 1 ? 'article' : 'section';
      const badge = block.badge ? ` <span class="badge ${block.badge.tone}">${safe(block.badge.text)}</span>` : '';
      const blocks = block.blocks.map((each) => written(each, depth + 1));
      return [`<${tag}><h${depth}>${safe(block.title)}${badge}</h${depth}>`, ...blocks, `</${tag}>`].join('\n');
    }
    case 'prose':
      return `<p>${safe(block.text.trim())}</p>`;
    case 'remark':
      return `<p class="remark ${block.tone ?? ''}"><b><bdi>${safe(block.by)}</bdi>${block.text && ':'}</b> ${safe(block.text)}</p>`;
    case 'list':
      return `<ul>${block.items.map((item) => `<li>${safe(item)}</li>`).join('')}</ul>`;
    case 'table':
      return table(block.headings, block.rows);
    case 'figures':
    case 'facts': {
      const rows = block.rows.map(([name, value]) => `<div><dt>${safe(name)}</dt><dd>${cellHtml(value)}</dd></div>`);
      return `<dl class="${block.kind}">${rows.join('')}</dl>`;
    }
    case 'graphs':
      return `<div class="graphs">${block.graphs.map((graph) => graphFigure(graph, block.marks)).join('\n')}</div>`;
    case 'comparison':
      return comparisonFigure(block);
    case 'terminal':
      return terminal(block.command, block.output);
    case 'code': {
      const lines = safe(visibleText(block.text)).trimEnd().split('\n');
      return `<pre>${(block.language === 'diff' ? lines.map(diffLine) : lines).join('\n')}</pre>`;
    }
  }
}

function pageHead(title: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${safe(title)}</title>
<style>${REPORT_STYLE}</style>
</head>
<body><main>
`;
}

/** One page that needs no script and no other file. In print, each of the `count` reports starts a new sheet. */
export function* htmlReports(reports: Iterable<Section>, count: number): Iterable<string> {
  let isFirst = true;
  for (const report of reports) {
    if (isFirst) yield pageHead(count === 1 ? report.title : `${count} incident reports`);
    isFirst = false;
    yield `${written(report, 1)}\n`;
  }
  yield '</main></body>\n</html>\n';
}
