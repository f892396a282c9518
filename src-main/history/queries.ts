import type { Request, Verification } from '#shared/api.ts';
import type { Mode } from '#shared/drill.ts';
import type { HistoryFilter } from '#shared/history-filter.ts';
import type { EndReason, Outcome } from '#shared/scorecard.ts';

export interface EpisodeRow {
  number: number;
  id: string;
  drill: string;
  title: string;
  fleet: string;
  level: number;
  faults: string;
  surprise: 0 | 1;
  seed: number;
  mode: Mode;
  attended: 0 | 1;
  player: string;
  started_at: string;
  origin: string;
  profile: string;
  imported: 0 | 1;
  verification: Verification | null;
  mark: number | null;
  writer: string | null;
  diverged_at: number | null;
  outcome: Outcome | null;
  end_reason: EndReason | null;
  score: number | null;
  events: number;
  steps: number;
  helped_steps: number | null;
  simulated_ms: number;
}

export type EpisodeFilter = Request<'history.list'>;

/** Neither a search nor a count of attempts may tell which drill an unfinished surprise is. */
const REVEALED = '(NOT surprise OR outcome IS NOT NULL)';

export const EPISODE_BY_ID = 'SELECT * FROM episodes WHERE id = ?';
export const IDS_BY_PREFIX = "SELECT id FROM episodes WHERE id >= :prefix AND id < :prefix || '~' LIMIT 5";
export const EVENTS_OF_EPISODE = 'SELECT data FROM events WHERE episode = ? ORDER BY position';
export const PROGRESS_BY_DRILL = `
  SELECT drill, count(*) AS attempts, max(score) AS bestScore, max(outcome IS 'solved') AS solved
  FROM episodes WHERE alone = 1 AND imported = 0 AND ${REVEALED} GROUP BY drill`;

const attemptsWhere = (condition: string): string => `
  SELECT drill, level, faults, outcome = 'solved' AS solved FROM episodes
  WHERE ${condition} AND imported = 0 AND score IS NOT NULL ORDER BY number DESC LIMIT 5000`;
export const ATTEMPTS_OF_PEOPLE = attemptsWhere('alone = 1');
export const ATTEMPTS_OF_AGENT = attemptsWhere('attended = 0 AND player = :agent');

const IS_FORK = "origin ->> '$.fork.parent' NOT NULL";

/** These are spelt as their indexes are, or SQLite would not use them. */
const SOURCES: Record<NonNullable<HistoryFilter['source']>, string> = {
  single: "evaluated = 0 AND origin ->> '$.protocol' IS NULL",
  evaluation: "evaluated = 1 AND origin ->> '$.protocol' IS NULL",
  client: "evaluated = 0 AND origin ->> '$.protocol' NOT NULL",
  imported: 'imported = 1',
  fork: IS_FORK,
};

/** LIKE ignores letter case without copying each row's text, as lower() would. */
const holdsSearch = (column: string): string =>
  String.raw`${column} LIKE '%' || replace(replace(replace(:search, '\', '\\'), '%', '\%'), '_', '\_') || '%' ESCAPE '\'`;

/** For each fork, the oldest of its ancestors that is still there. */
const FAMILIES = `
  WITH RECURSIVE lineage (member, ancestor, parent) AS (
    SELECT number, number, origin ->> '$.fork.parent' FROM episodes WHERE ${IS_FORK}
    UNION SELECT member, number, origin ->> '$.fork.parent' FROM lineage JOIN episodes ON id = parent),
  families AS (SELECT member, min(ancestor) AS family FROM lineage GROUP BY member)`;

/** Only the forks, and as many other episodes as could reach the page, are sorted. */
const pageByFamily = (condition: string): string => `${FAMILIES},
  newest AS (
    SELECT number, number AS place FROM episodes WHERE ${condition} AND NOT (${IS_FORK})
    ORDER BY number DESC LIMIT :offset + :limit),
  forks AS (SELECT number, family FROM families CROSS JOIN episodes ON member = number WHERE ${condition})
  SELECT episodes.* FROM (
    SELECT * FROM newest UNION ALL SELECT * FROM forks ORDER BY place DESC, number LIMIT :limit OFFSET :offset)
  JOIN episodes USING (number) ORDER BY place DESC, number`;

/** The queries for one page of episodes, their number and all their ids. The filter's fields are their named parameters. */
export function listQueries(filter: HistoryFilter & Pick<EpisodeFilter, 'byFamily'>): {
  page: string;
  total: string;
  ids: string;
} {
  const { search, outcome, unfinished, attended, drill, player, assignment, minScore } = filter;
  const conditions: string[] = [];
  if (outcome) conditions.push('outcome = :outcome');
  if (unfinished !== undefined) conditions.push(unfinished ? 'outcome IS NULL' : 'outcome IS NOT NULL');
  if (attended !== undefined) conditions.push(`attended = ${Number(attended)}`);
  if (filter.source) conditions.push(SOURCES[filter.source]);
  if (drill !== undefined) conditions.push(`${REVEALED} AND drill = :drill COLLATE NOCASE`);
  if (player !== undefined) conditions.push('player = :player COLLATE NOCASE');
  if (assignment !== undefined)
    conditions.push(":assignment COLLATE NOCASE IN (origin ->> '$.assignment.id', origin ->> '$.assignment.title')");
  if (minScore !== undefined) conditions.push('score >= :minScore');
  if (search) {
    conditions.push(`(
      (id >= :search AND id < :search || '~') OR ${holdsSearch('player')}
      OR ((${holdsSearch('drill')} OR ${holdsSearch('title')}) AND ${REVEALED}))`);
  }
  const condition = conditions.join(' AND ');
  const where = condition && `WHERE ${condition}`;
  return {
    page: filter.byFamily
      ? pageByFamily(condition || 'true')
      : `SELECT * FROM episodes ${where} ORDER BY number DESC LIMIT :limit OFFSET :offset`,
    total: `SELECT count(*) FROM episodes ${where}`,
    ids: `SELECT id FROM episodes ${where} ORDER BY started_at, number`,
  };
}
