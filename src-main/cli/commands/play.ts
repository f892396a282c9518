import { type Command, Option } from 'commander';
import type { EpisodeRecord } from '#shared/api.ts';
import { Mode } from '#shared/drill.ts';
import { isAlone } from '#shared/team.ts';
import { chooserFor, drawSeed, drillOrFileFor } from '../../api/drills/catalogue.ts';
import { findEpisode } from '../../api/episodes.ts';
import { UsageError } from '../../api/errors.ts';
import { LiveEpisodes } from '../../api/playing/live-episodes.ts';
import type { Workspace } from '../../api/workspace.ts';
import { seedOption } from '../arguments.ts';
import { scorecardText } from '../layout.ts';
import { fitted, print } from '../output.ts';
import { attend } from '../terminal/session.ts';

interface Options {
  mode: Mode;
  seed?: number;
  resume?: string;
}

export function addPlay(program: Command, workspace: Workspace): void {
  program
    .command('play')
    .description('play a drill in this terminal')
    .argument('[drill]', "a drill's id or file")
    .addOption(new Option('--mode <mode>', 'the rules').choices(Mode.options).default('practice'))
    .addOption(seedOption('which variation of the drill; by default, a new one'))
    .addOption(new Option('--resume <id>', 'go on with an interrupted episode').conflicts(['mode', 'seed']))
    .action((drill: string | undefined, options: Options) => play(workspace, drill, options));
}

async function play(
  workspace: Workspace,
  drill: string | undefined,
  { mode, seed = drawSeed(), resume }: Options,
): Promise<void> {
  const live = new LiveEpisodes(workspace);
  let record: EpisodeRecord;
  if (drill !== undefined && resume === undefined)
    record = live.start(drillOrFileFor(chooserFor(workspace), drill, seed), mode, seed);
  else if (drill === undefined && resume !== undefined) record = await live.resume(findOwnEpisode(workspace, resume));
  else throw new UsageError('Name either a drill (`brownout drills` lists them) or an episode to --resume.');

  const { id } = record.summary;
  try {
    print(introduction(record));
    const { scorecard } = await attend(live.get(id), record.events, { narrated: true });
    if (scorecard) print(`\n${fitted(scorecardText(scorecard))}\n\nThe full report: brownout export ${id}`);
    else print(`\nThe drill is saved. To go on: brownout play --resume ${id}`);
  } finally {
    live.leave(id);
  }
}

function findOwnEpisode(workspace: Workspace, prefix: string): string {
  const id = findEpisode(workspace, prefix);
  const { summary, lineup } = workspace.history.get(id).record;
  if (summary.state === 'interrupted' && !isAlone(lineup))
    throw new UsageError('This episode was watched, or played with a team. Resume it in the app.');
  return id;
}

/** The drill's own briefing follows, as the first output of its terminal. */
function introduction({ summary, briefing }: EpisodeRecord): string {
  return `Episode ${summary.id}: ${briefing.mode}, seed ${summary.seed}.\n\`exit\` puts the drill aside for later.\n`;
}
