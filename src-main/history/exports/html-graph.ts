import { clockTime } from '#shared/time.ts';
import { type Comparison, type Graph, type Mark, peakOf } from './outline.ts';

const WIDTH = 400;
const HEIGHT = 136;
const PLOT = { left: 48, margin: 6, top: 16, bottom: HEIGHT - 20 };
/** Closer than this, a mark keeps its line and loses its label. */
const LABEL_WIDTH = 40;
const DASHES = ['none', '2 3', '7 4'];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (each) => ENTITIES[each] ?? each);

/** The next round number, whose half is round too. */
function roundedUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 3, 4, 6, 8].find((factor) => power * factor >= value) ?? 10);
}

function label(x: number, y: number, anchor: 'start' | 'middle' | 'end', text: string): string {
  return `<text x="${x}" y="${y}" text-anchor="${anchor}">${escapeHtml(text)}</text>`;
}

interface Axes {
  xOf(at: number): number;
  pathOf(points: Graph['points']): string;
  /** The grid and the labels. */
  drawn: string[];
}

function axesFor(width: number, [from, to]: [number, number], highest: number, format: Graph['format']): Axes {
  const right = width - PLOT.margin;
  const top = roundedUp(highest);
  const xOf = (at: number): number => Math.round(PLOT.left + ((at - from) / (to - from)) * (right - PLOT.left));
  const yOf = (value: number): number => Number((PLOT.bottom - (value / top) * (PLOT.bottom - PLOT.top)).toFixed(1));
  const grid = [0, top / 2, top].map(
    (value) =>
      `<path class="grid" d="M${PLOT.left} ${yOf(value)}H${right}"/>${label(PLOT.left - 6, yOf(value) + 3, 'end', format(value))}`,
  );
  const ends = [label(PLOT.left, HEIGHT - 5, 'start', clockTime(from)), label(right, HEIGHT - 5, 'end', clockTime(to))];
  const pathOf: Axes['pathOf'] = (points) => points.map(([at, value]) => `${xOf(at)} ${yOf(value)}`).join('L');
  return { xOf, pathOf, drawn: [...grid, ...ends] };
}

const filled = (path: string, tone: string): string =>
  `<path class="area ${tone}" d="M${PLOT.left} ${PLOT.bottom}L${path}V${PLOT.bottom}Z"/><path class="line ${tone}" d="M${path}"/>`;

export function graphFigure({ name, tone, points, leastTop, format }: Graph, marks: readonly Mark[]): string {
  const from = points.at(0)?.[0] ?? 0;
  const to = Math.max(from + 1, points.at(-1)?.[0] ?? 0, marks.at(-1)?.at ?? 0);
  const peak = peakOf(points);
  const { xOf, pathOf, drawn } = axesFor(WIDTH, [from, to], Math.max(peak, leastTop), format);
  let labelled = Number.NEGATIVE_INFINITY;
  const marked = [{ at: 0, label: 'paged', tone: 'muted' }, ...marks].map((mark) => {
    const x = xOf(mark.at);
    const middle = Math.min(x, WIDTH - LABEL_WIDTH / 2);
    const hasRoom = middle - labelled >= LABEL_WIDTH;
    if (hasRoom) labelled = middle;
    const text = hasRoom ? label(middle, PLOT.top - 6, 'middle', mark.label) : '';
    return `<g class="mark ${mark.tone}"><path d="M${x} ${PLOT.top - 2}V${PLOT.bottom}"/>${text}</g>`;
  });
  const [title, highest] = [escapeHtml(name), escapeHtml(format(peak))];
  return [
    `<figure><figcaption><b>${title}</b> peak ${highest}</figcaption>`,
    `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title} over time, at most ${highest}">`,
    ...drawn,
    filled(pathOf(points), tone),
    ...marked,
    '</svg></figure>',
  ].join('');
}

/** The lines differ by their dashes as well as by colour. */
export function comparisonFigure({ name, totals, lines, leastTop, format }: Comparison): string {
  const points = lines.flatMap((line) => line.points);
  const span: [number, number] = [points.at(0)?.[0] ?? 0, points.at(-1)?.[0] ?? 1];
  const { pathOf, drawn } = axesFor(2 * WIDTH, span, Math.max(leastTop, peakOf(points)), format);
  const stroke = (index: number, path: string): string =>
    `<path class="line ${lines[index]?.tone ?? 'muted'}" stroke-dasharray="${DASHES[index]}" d="M${path}"/>`;
  const paths = lines.map((line, index) =>
    index === 0 ? filled(pathOf(line.points), line.tone ?? 'muted') : stroke(index, pathOf(line.points)),
  );
  const keys = lines.map(
    (line, index) =>
      `<span class="key"><svg viewBox="0 0 24 8" aria-hidden="true">${stroke(index, '0 4H24')}</svg>${escapeHtml(line.name)} <b>${escapeHtml(line.total)}</b></span>`,
  );
  return [
    `<figure class="comparison"><figcaption><b>${escapeHtml(totals)}</b>${keys.join(' ')}</figcaption>`,
    `<svg viewBox="0 0 ${2 * WIDTH} ${HEIGHT}" role="img" aria-label="${escapeHtml(name)} over time, in each run">`,
    ...drawn,
    ...paths,
    '</svg></figure>',
  ].join('');
}
