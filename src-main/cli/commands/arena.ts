import type { Command } from 'commander';
import { scorecardIn } from '#shared/events.ts';
import { bothOf, type MatchRecord, namesOf, type Pair, SIDE_LETTERS } from '#shared/match.ts';
import { linesOf, resultOf } from '#shared/match-verdict.ts';
import { chooserFor, drillOrFileFor } from '../../api/drills/catalogue.ts';
import { contestantNamed, playMatch, seedOfStored } from '../../api/playing/arena.ts';
import { AGENT_NAMES } from '../../api/playing/run.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, seedOption } from '../arguments.ts';
import { columns } from '../layout.ts';
import { withModelOptions } from '../models.ts';
import { print, printJson } from '../output.ts';

interface Options {
  seed?: number;
  json?: true;
}

export function addArena(program: Command, workspace: Workspace): void {
  withModelOptions(program.command('arena'), workspace)
    .description('have two contestants play the same drill and seed, and compare them')
    .argument('<drill>', "a drill's id or file")
    .argument('<a>', `script:FILE, episode:ID, or one of: ${AGENT_NAMES.join(', ')}`)
    .argument('<b>', 'the same for the other side')
    .addOption(seedOption("which variation of the drill; by default a stored episode's, or else 1"))
    .addOption(jsonOption())
    .action((drill: string, a: string, b: string, options: Options) => arena(workspace, drill, [a, b], options));
}

async function arena(workspace: Workspace, name: string, names: Pair<string>, options: Options): Promise<void> {
  const contestants = bothOf(names, (each) => contestantNamed(workspace, each));
  const seed = options.seed ?? seedOfStored(workspace, contestants) ?? 1;
  const match = await playMatch(workspace, drillOrFileFor(chooserFor(workspace), name, seed), seed, contestants);
  if (options.json) printJson(reportOf(match));
  else print(textOf(match));
}

function reportOf(match: MatchRecord): object {
  const { id, sides } = match.summary;
  const { result, winner, text } = resultOf(match.summary);
  const letter = (side: 0 | 1 | null): string | null => (side === null ? null : SIDE_LETTERS[side]);
  return {
    id,
    drill: sides[0].drill,
    seed: sides[0].seed,
    result,
    winner: letter(winner),
    verdict: text,
    contestants: bothOf(sides, ({ id: episode, player, outcome, solved, score, steps }, side) => ({
      side: letter(side),
      name: player,
      episode,
      outcome,
      solved,
      score,
      steps,
    })),
    lines: linesOf(match).map((line) => ({ ...line, better: letter(line.better) })),
  };
}

function textOf(match: MatchRecord): string {
  const { id, sides, crashed } = match.summary;
  const rows = linesOf(match).map(({ label, values, better }) => [
    label,
    ...values.map((value, side) => (side === better ? `${value} *` : value)),
  ]);
  const excuses = match.records
    .filter((_, side) => crashed[side])
    .flatMap(({ events }) => scorecardIn(events)?.verdict ?? []);
  return [
    `${sides[0].title}, seed ${sides[0].seed}`,
    columns([['', ...namesOf(match.summary)], ...rows, ['Episode', ...sides.map((side) => side.id)]]),
    ...excuses,
    `${resultOf(match.summary).text}\nRecorded as match ${id}. The app's Arena replays it.`,
  ].join('\n\n');
}
