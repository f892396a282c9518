import stringWidth from 'string-width';
import type { Scorecard } from '#shared/scorecard.ts';

const GUTTER = 2;

export function columns(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell));
  }
  const padded = (cell: string, index: number): string =>
    cell + ' '.repeat((widths[index] ?? 0) - stringWidth(cell) + GUTTER);
  return rows.map((row) => row.map(padded).join('').trimEnd()).join('\n');
}

/** Breaks long lines between words. A line of a list or a table goes on under its last column. */
export function wrap(text: string, width: number): string {
  return text
    .split('\n')
    .flatMap((line) => wrapLine(line, width))
    .join('\n');
}

function wrapLine(line: string, width: number): string[] {
  const [lead = ''] = line.slice(0, width / 2).match(/^.* {2}(?:- )?/) ?? [];
  const [first, ...words] = line.slice(lead.length).split(' ');
  const rows: string[] = [];
  let row = lead + first;
  for (const word of words) {
    if (stringWidth(`${row} ${word}`) <= width) {
      row += ` ${word}`;
    } else {
      rows.push(row);
      row = ' '.repeat(stringWidth(lead)) + word;
    }
  }
  return [...rows, row];
}

/** The grade with its reasons, what was wrong and, if it was not solved, how it could have been. */
export function scorecardText({ outcome, score, verdict, parts, harms, causes, solution }: Scorecard): string {
  if (score === null) return `UNSCORED\n${verdict}`;
  const points = parts.flatMap(({ name, points, max, reasons: [first, ...others] }) => [
    ['', name, `${points} / ${max}`, first?.text ?? ''],
    ...others.map((reason) => ['', '', '', reason.text]),
  ]);
  const deductions = harms.map((harm) => ['', 'harm', `-${harm.points}`, harm.text]);
  const steps = solution.map(({ command, why }) => `  $ ${command}\n    ${why}`);
  const blocks = [
    `${outcome.toUpperCase()}  ${score} / 100\n${verdict}`,
    columns([...points, ...deductions]),
    ...causes.map(({ chain, lesson }, index) =>
      [
        index === 0 ? 'What was wrong:' : 'What else was wrong:',
        ...chain.map((link) => `  - ${link}`),
        '',
        lesson,
      ].join('\n'),
    ),
    outcome === 'solved' ? '' : ['One solution:', ...steps].join('\n'),
  ];
  return blocks.filter((block) => block !== '').join('\n\n');
}
