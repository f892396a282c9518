import type { EpisodeRecord } from '#shared/api.ts';
import { visibleText } from '#shared/escapes.ts';
import { scorecardIn } from '#shared/events.ts';
import { type Scorecard, ScorePart } from '#shared/scorecard.ts';
import type { EpisodeSet } from './episode-set.ts';

type Value = string | number | boolean | null | undefined;
type Row = EpisodeRecord & { scorecard: Scorecard | undefined };

/** Without it, Excel takes UTF-8 for the local code page. */
const BOM = '\ufeff';
/** Where a formula could begin: at the start, or after what a spreadsheet in another locale takes for a separator. */
const FORMULA = /(^|[;\t\n])(?=[\s"]*[=+\-@＝＋－＠])/g;
/** Such as the id `123456789e012345`, which would be rounded. */
const NUMBER_LIKE = /^\d+(?:e\d+)?$/i;

const seconds = (ms: number | null | undefined): Value => (typeof ms === 'number' ? Math.round(ms / 1000) : null);

const COLUMNS: Record<string, (row: Row) => Value> = {
  player: ({ summary }) => summary.player,
  profile: ({ summary }) => summary.profile,
  assignment: ({ summary }) => summary.assignment?.title,
  drill: ({ summary }) => summary.drill,
  title: ({ summary }) => summary.title,
  started_utc: ({ summary }) => summary.startedAt.slice(0, 19).replace('T', ' '),
  outcome: ({ summary }) => summary.outcome ?? 'unfinished',
  score: ({ summary }) => summary.score,
  mark: ({ annotations }) => annotations.mark,
  ...Object.fromEntries(
    ScorePart.shape.name.options.map((name) => [
      name,
      ({ scorecard }: Row) => scorecard?.parts.find((part) => part.name === name)?.points,
    ]),
  ),
  harm: ({ scorecard }) => scorecard?.harms.reduce((sum, { points }) => sum + points, 0),
  hints: ({ scorecard }) => scorecard?.hints.length,
  steps: ({ summary }) => summary.steps,
  seconds: ({ summary }) => seconds(summary.simulatedMs),
  seconds_to_mitigate: ({ scorecard }) => seconds(scorecard?.mitigatedAt),
  seconds_to_fix: ({ scorecard }) => seconds(scorecard?.fixedAt),
  failed_requests: ({ scorecard }) => scorecard?.failedRequests,
  mode: ({ summary }) => summary.mode,
  seed: ({ summary }) => summary.seed,
  fork_of: ({ summary }) => summary.fork?.parent,
  fork_step: ({ summary }) => summary.fork?.step,
  assisted: ({ summary }) => summary.assisted ?? false,
  verification: ({ summary }) => summary.verification,
  comment: ({ annotations }) => annotations.comment,
  episode: ({ summary }) => summary.id,
};

function field(value: Value): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'string') return String(value ?? '');
  const text = visibleText(value).replace(FORMULA, "$1'").replace(NUMBER_LIKE, "'$&");
  return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const line = (values: Value[]): string => `${values.map(field).join(',')}\r\n`;

/** A gradebook with a row for each episode. */
export function* gradebook(episodes: EpisodeSet): Iterable<string> {
  yield BOM + line(Object.keys(COLUMNS));
  for (const { record } of episodes) {
    const row = { ...record, scorecard: scorecardIn(record.events) };
    yield line(Object.values(COLUMNS).map((read) => read(row)));
  }
}
