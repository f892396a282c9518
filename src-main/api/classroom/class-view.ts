import { parseDrill } from '#engine/drills/drill.ts';
import { GENERATED_TITLE } from '#shared/assignments.ts';
import {
  type Attempt,
  type Cell,
  type ClassView,
  counts,
  type HarmfulMove,
  type Topic,
  type Trainee,
} from '#shared/class.ts';
import type { HandedIn } from '../../history/classwork.ts';
import { topicTitlesOf } from '../drills/learning.ts';
import { UserError } from '../errors.ts';
import type { Workspace } from '../workspace.ts';
import { drillsInside } from './assignments-contents.ts';
import type { Assignment } from './assignments-file.ts';
import { storedAssignments } from './assignments-store.ts';

const SHOWN_MOVES = 8;
const PROFILE_DIGITS = 4;

interface Work extends HandedIn {
  attempt: Attempt;
}

/** One data folder may be shared by several names, and one name by several folders. */
const traineeOf = ({ summary }: HandedIn): string => `${summary.profile} ${summary.player}`;
const byName = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
const scoreOf = ({ score }: Attempt): number => score ?? 0;

function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}

function withAttempts(handedIn: readonly HandedIn[], assignments: readonly Assignment[]): Work[] {
  const made = new Map<string, number>();
  return handedIn.map((each) => {
    const { summary, finding, harms } = each;
    const key = JSON.stringify([traineeOf(each), summary.assignment?.id, summary.drill]);
    const number = (made.get(key) ?? 0) + 1;
    made.set(key, number);
    const tasks = assignments.find(({ id }) => id === summary.assignment?.id)?.tasks;
    const isExtra = number > (tasks?.find(({ drill }) => drill === summary.drill)?.attempts ?? number);
    const steps = harms.flatMap(({ step }) => step ?? []);
    return {
      ...each,
      attempt: { ...summary, finding, isExtra, harmfulStep: steps.length > 0 ? Math.min(...steps) : null },
    };
  });
}

function cellOf(attempts: Attempt[]): Cell | null {
  const [best] = attempts.filter(counts).sort((a, b) => Number(b.solved) - Number(a.solved) || scoreOf(b) - scoreOf(a));
  const shown = best ?? attempts.at(-1);
  return shown ? { attempts, shown } : null;
}

function traineesOf(work: readonly Work[], drills: ClassView['drills']): Trainee[] {
  const groups = grouped(work, traineeOf);
  const trainees = groups.map((own) => {
    const { player, profile } = own[0].summary;
    const hasNamesake = groups.some((other) => other !== own && other[0].summary.player === player);
    const attempts = own.map(({ attempt }) => attempt);
    return {
      key: traineeOf(own[0]),
      name: hasNamesake ? `${player} (${profile.slice(0, PROFILE_DIGITS)})` : player,
      cells: drills.map(({ id }) => cellOf(attempts.filter(({ drill }) => drill === id))),
      trend: attempts.filter(counts).map(scoreOf),
    };
  });
  return trainees.sort((a, b) => byName(a.name, b.name));
}

function topicsIn(drillText: string): string[] {
  try {
    return topicTitlesOf(parseDrill(drillText, 'a stored drill'));
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

/** Each trainee's best attempt at each drill counts once for each of the drill's topics. */
function topicsOf(trainees: readonly Trainee[], work: readonly Work[]): Topic[] {
  const titlesOf = new Map<string, string[]>();
  for (const same of grouped(work, ({ drillText }) => drillText)) {
    const titles = topicsIn(same[0].drillText);
    for (const { summary } of same) titlesOf.set(summary.id, titles);
  }
  const results = trainees.flatMap(({ name, cells }) =>
    cells.flatMap((cell) =>
      cell && counts(cell.shown)
        ? (titlesOf.get(cell.shown.id) ?? []).map((topic) => ({ topic, name, best: cell.shown }))
        : [],
    ),
  );
  const topics = grouped(results, ({ topic }) => topic).map((group) => ({
    name: group[0].topic,
    meanScore: Math.round(group.reduce((sum, { best }) => sum + scoreOf(best), 0) / group.length),
    solved: group.filter(({ best }) => best.solved).length,
    of: group.length,
    stuck: [...new Set(group.flatMap(({ name, best }) => (best.solved ? [] : name)))],
  }));
  return topics.sort((a, b) => a.meanScore - b.meanScore || byName(a.name, b.name));
}

/** A step that did several harms is one move, known by the first. */
const movesOf = ({ harms }: Work): Work['harms'] =>
  grouped(harms, ({ step, text }) => String(step ?? text)).map(([first]) => first);

/** A disruption is known by its command, and other harm by what was lost. Numbers vary with the seed, and are ignored. */
function harmfulMovesOf(work: readonly Work[]): HarmfulMove[] {
  const harms = work
    .filter(({ attempt }) => attempt.verification !== 'altered')
    .flatMap((each) => movesOf(each).map((harm) => ({ ...harm, id: each.summary.id, trainee: traineeOf(each) })));
  const moves = grouped(harms, ({ kind, command, text }) =>
    (kind === 'disruption' ? command : text)
      .replace(/\d[\d,.]*/g, '0')
      .replace(/\s+/g, ' ')
      .trim(),
  ).map((group) => ({
    command: group[0].command,
    consequence: group[0].text,
    trainees: new Set(group.map(({ trainee }) => trainee)).size,
    times: group.length,
    example: { id: group[0].id, step: group[0].step },
  }));
  return moves.sort((a, b) => b.trainees - a.trainees || b.times - a.times).slice(0, SHOWN_MOVES);
}

/** The imported episodes that people played alone, of one assignment or of all. */
export function classView(workspace: Workspace, assignmentId?: string): ClassView {
  const { history, library } = workspace;
  const known = [...storedAssignments(workspace).found.values()];
  const all = withAttempts(history.classwork.handedIn(), known);
  const work = all.filter(({ summary }) => assignmentId === undefined || summary.assignment?.id === assignmentId);
  const chosen = known.find(({ id }) => id === assignmentId);
  const written = [...(chosen ? drillsInside(chosen) : []), ...library.shelf.drills];
  // The assignment's order, with a column even for a drill that nobody has tried.
  const ids = [
    ...(chosen?.tasks.map(({ drill }) => drill) ?? []),
    ...work.flatMap(({ summary }) => summary.drill ?? []),
  ];
  const drills = [...new Set(ids)].map((id) => {
    const named = written.find((drill) => drill.id === id) ?? work.find(({ summary }) => summary.drill === id)?.summary;
    return { id, title: named?.title ?? (library.recipes.has(id) ? GENERATED_TITLE : id) };
  });
  const assignments = grouped(
    all.flatMap(({ summary }) => summary.assignment ?? []),
    ({ id }) => id,
  ).map(([{ id, title }]) => ({ id, title: known.find((each) => each.id === id)?.title ?? title }));
  const trainees = traineesOf(work, drills);
  return {
    assignments: assignments.sort((a, b) => byName(a.title, b.title)),
    drills,
    trainees,
    topics: topicsOf(trainees, work),
    harmfulMoves: harmfulMovesOf(work),
    others: history.classwork.others(),
  };
}
