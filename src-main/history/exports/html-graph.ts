import { clockTime } from '#shared/time.ts';
import type { Graph, Mark } from './outline.ts';

const WIDTH = 400;
const HEIGHT = 136;
const PLOT = { left: 48, right: WIDTH - 6, top: 16, bottom: HEIGHT - 20 };
/** Closer than this, a mark keeps its line and loses its label. */
const LABEL_WIDTH = 40;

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

export function graphFigure({ name, tone, points, leastTop, format }: Graph, marks: readonly Mark[]): string {
  const from = points.at(0)?.[0] ?? 0;
  const to = Math.max(from + 1, points.at(-1)?.[0] ?? 0, marks.at(-1)?.at ?? 0);
  const peak = Math.max(...points.map(([, value]) => value));
  const top = roundedUp(Math.max(peak, leastTop));
  const xOf = (at: number): number => Math.round(PLOT.left + ((at - from) / (to - from)) * (PLOT.right - PLOT.left));
  const yOf = (value: number): number => Number((PLOT.bottom - (value / top) * (PLOT.bottom - PLOT.top)).toFixed(1));

  const grid = [0, top / 2, top].map(
    (value) =>
      `<path class="grid" d="M${PLOT.left} ${yOf(value)}H${PLOT.right}"/>${label(PLOT.left - 6, yOf(value) + 3, 'end', format(value))}`,
  );
  const line = points.map(([at, value]) => `${xOf(at)} ${yOf(value)}`).join('L');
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
    ...grid,
    `<path class="area ${tone}" d="M${PLOT.left} ${PLOT.bottom}L${line}V${PLOT.bottom}Z"/>`,
    `<path class="line ${tone}" d="M${line}"/>`,
    ...marked,
    label(PLOT.left, HEIGHT - 5, 'start', clockTime(from)),
    label(PLOT.right, HEIGHT - 5, 'end', clockTime(to)),
    '</svg></figure>',
  ].join('');
}
