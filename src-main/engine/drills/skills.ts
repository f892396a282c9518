import type { Skill } from '#shared/learning.ts';
import { hasAnyTag, type Topic } from './course.ts';
import type { Attempt } from './curriculum.ts';
import { type Drill, kindsOf } from './drill.ts';

/** How many other drills pass before a missed topic comes round: after the miss, and after each solved review. */
const REVIEW_GAPS = [2, 5, 10];
const STRONG = { drills: 3, level: 3 };

interface Weakness {
  missed: string;
  /** Reviews are at this level or one below. */
  level: number;
  solvedSince: number;
  /** The number of attempts at which it is due. */
  dueAt: number;
}

/** A drill that is not in the library, such as a generated one, is placed by the faults that it had. */
function isAbout(own: readonly Drill[], library: readonly Drill[]): (attempt: Attempt) => boolean {
  const ids = new Set(own.map(({ id }) => id));
  const known = new Set(library.map(({ id }) => id));
  const kinds = new Set(own.filter(({ faults }) => faults.length === 1).flatMap(kindsOf));
  return ({ drill, faults }) => (known.has(drill) ? ids.has(drill) : faults.some((kind) => kinds.has(kind)));
}

function weaknessIn(attempts: readonly Attempt[], counts: (attempt: Attempt) => boolean): Weakness | undefined {
  let weakness: Weakness | undefined;
  let highestSolved = 0;
  for (const [index, attempt] of attempts.entries()) {
    const { drill, level, solved } = attempt;
    if (solved) highestSolved = Math.max(highestSolved, level);
    if (!counts(attempt)) continue;
    // Someone who only peeked at a hard drill is not sent back to it.
    if (!solved) weakness = { missed: drill, level: Math.min(level, highestSolved + 1), solvedSince: 0, dueAt: 0 };
    else if (weakness && (level >= weakness.level - 1 || index >= weakness.dueAt)) weakness.solvedSince++;
    else continue;
    const gap = REVIEW_GAPS[weakness.solvedSince];
    weakness = gap === undefined ? undefined : { ...weakness, dueAt: index + 1 + gap };
  }
  return weakness;
}

/** The missed drill comes first. After it, the least played one near the level to aim at. */
function toPractise(own: readonly Drill[], runs: readonly Attempt[], aim: number, missed?: string): Drill | undefined {
  const plays = Map.groupBy(runs, ({ drill }) => drill);
  const playsOf = ({ id }: Drill): number => plays.get(id)?.length ?? 0;
  const distance = ({ level }: Drill): number => Math.max(0, level - aim, aim - 1 - level);
  return (
    own.find(({ id, level }) => id === missed && level <= aim) ??
    own.toSorted((a, b) => distance(a) - distance(b) || playsOf(a) - playsOf(b) || b.level - a.level)[0]
  );
}

function skillIn({ title, tags }: Topic, library: readonly Drill[], attempts: readonly Attempt[]): Skill | undefined {
  const own = library.filter((drill) => !drill.guided && hasAnyTag(drill, tags));
  const counts = isAbout(own, library);
  const runs = attempts.filter(counts);
  const wins = runs.filter(({ solved }) => solved);
  const won = new Set(wins.map(({ drill }) => drill));
  const level = Math.max(0, ...wins.map((win) => win.level));
  const weakness = weaknessIn(attempts, counts);
  const missed = weakness?.solvedSince === 0 ? weakness.missed : undefined;
  const next = toPractise(own, runs, weakness?.level ?? level + 1, missed);
  if (!next) return undefined;
  const sound = won.size >= STRONG.drills && level >= STRONG.level ? 'strong' : 'practised';
  const tried = weakness ? 'weak' : sound;
  return {
    topic: title,
    standing: runs.length === 0 ? 'untried' : tried,
    level,
    solved: own.filter(({ id }) => won.has(id)).length,
    drills: own.length,
    dueIn: weakness ? Math.max(0, weakness.dueAt - attempts.length) : null,
    next: next.id,
  };
}

/** Guided drills show no skill, so they do not count. A topic with no drill is left out. */
export const skillsOf = (topics: readonly Topic[], library: readonly Drill[], attempts: readonly Attempt[]): Skill[] =>
  topics.flatMap((topic) => skillIn(topic, library, attempts) ?? []);
