import type { EpisodeRecord } from './api.ts';
import { capitalise } from './capitalise.ts';
import { scorecardIn } from './events.ts';
import { bothOf, type MatchRecord, type MatchSummary, namesOf, type Pair, type Side } from './match.ts';
import type { Outcome, Scorecard } from './scorecard.ts';
import { clockTime } from './time.ts';

export interface MatchResult {
  /** `unfinished` can still be played to its end. */
  result: 'win' | 'tie' | 'unscored' | 'unfinished';
  winner: Side | null;
  text: string;
}

export interface VerdictLine {
  label: string;
  values: Pair<string>;
  better: Side | null;
}

interface Run {
  scorecard: Scorecard;
  steps: number;
}

/** What is shown, and a figure to rank it by, where more is better. */
type Reading = [text: string, merit: number];

const OUTCOME_MERITS: Record<Outcome, number> = { solved: 2, mitigated: 1, unsolved: 0, unscored: 0 };
const NO_FIGURE = '–';

const tenths = (value: number): number => Math.round(value * 10) / 10;
const fewer = (count: number): Reading => [count.toLocaleString('en'), -count];
const sooner = (at: number | null): Reading =>
  at === null ? [NO_FIGURE, Number.NEGATIVE_INFINITY] : [clockTime(at), -Math.floor(at / 1000)];

function betterOf([a, b]: Pair<number>): Side | null {
  if (a === b) return null;
  return a > b ? 0 : 1;
}

/** The higher score wins. A side that has no score is never counted as zero. */
export function resultOf(match: MatchSummary): MatchResult {
  const { sides, crashed } = match;
  const names = namesOf(match);
  const undecided = (result: MatchResult['result'], text: string): MatchResult => ({ result, winner: null, text });
  const who = (flags: boolean[]): string => names.filter((_, side) => flags[side]).join(' and ');
  const cutOff = who(sides.map(({ state }) => state === 'replay-only'));
  if (who(crashed)) return undecided('unscored', `No result: ${who(crashed)} broke down.`);
  if (cutOff) return undecided('unscored', `No result: the match was left before ${cutOff} had finished.`);
  const [a, b] = bothOf(sides, ({ score }) => score);
  if (a === null || b === null) return undecided('unfinished', `Waiting for ${who([a === null, b === null])}.`);
  const winner = betterOf([a, b]);
  if (winner === null) return undecided('tie', `A tie, at ${a} each.`);
  return { result: 'win', winner, text: `${names[winner]} wins, ${Math.max(a, b)} to ${Math.min(a, b)}.` };
}

function runOf({ summary, events }: EpisodeRecord): Run | undefined {
  const scorecard = scorecardIn(events);
  return scorecard && { scorecard, steps: summary.steps };
}

/** The two scorecards side by side. Empty until both exist. */
export function linesOf({ summary, records }: MatchRecord): VerdictLine[] {
  const [a, b] = bothOf(records, runOf);
  if (!a || !b) return [];
  const isScored = resultOf(summary).result !== 'unscored';
  const line = (label: string, read: (scorecard: Scorecard, run: Run) => Reading): VerdictLine => {
    const readings = bothOf([a, b], (run) => read(run.scorecard, run));
    const better = isScored ? betterOf(bothOf(readings, ([, merit]) => merit)) : null;
    return { label, values: bothOf(readings, ([text]) => text), better };
  };
  const partNames = new Set([...a.scorecard.parts, ...b.scorecard.parts].map(({ name }) => name));
  return [
    line('Outcome', ({ outcome }) => [capitalise(outcome), OUTCOME_MERITS[outcome]]),
    line('Score', ({ score }) => [String(score ?? NO_FIGURE), score ?? 0]),
    ...[...partNames].map((name) =>
      line(capitalise(name), ({ parts }) => {
        const part = parts.find((each) => each.name === name);
        return part ? [`${tenths(part.points)} / ${tenths(part.max)}`, tenths(part.points)] : [NO_FIGURE, 0];
      }),
    ),
    line('Harm', ({ harms }) => {
      const points = tenths(harms.reduce((sum, harm) => sum + harm.points, 0));
      return [points === 0 ? 'None' : `−${points}`, -points];
    }),
    line('Time to mitigate', ({ mitigatedAt }) => sooner(mitigatedAt)),
    line('Time to fix', ({ fixedAt }) => sooner(fixedAt)),
    // These grow for as long as a side keeps trying, so whoever quits at once would lead in them.
    ...[
      line('Failed requests', ({ failedRequests }) => fewer(failedRequests)),
      line('Steps', (_, { steps }) => fewer(steps)),
      line('Hints', ({ hints }) => fewer(hints.length)),
    ].map((each) =>
      a.scorecard.outcome === 'solved' && b.scorecard.outcome === 'solved' ? each : { ...each, better: null },
    ),
  ];
}
