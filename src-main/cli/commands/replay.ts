import { isatty } from 'node:tty';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { EpisodeRecord } from '#shared/api.ts';
import type { Step } from '#shared/events.ts';
import { clockTime } from '#shared/time.ts';
import { replayOf } from '../../api/playing/replay.ts';
import type { Workspace } from '../../api/workspace.ts';
import { jsonOption, parseCount } from '../arguments.ts';
import { scorecardText } from '../layout.ts';
import { fitted, print, printJson, STDOUT } from '../output.ts';
import { playAtTerminal } from '../replay/at-terminal.ts';
import { cuesOf, oneLine } from '../replay/cues.ts';

interface Options {
  speed: number;
  skipIdle?: true;
  paused?: true;
  step?: number;
  from?: number;
  json?: true;
}

const SLOWEST = 0.1;
const FASTEST = 1000;

function parseSpeed(text: string): number {
  const speed = Number(/^(\d*\.?\d+)x?$/i.exec(text)?.[1]);
  if (speed >= SLOWEST && speed <= FASTEST) return speed;
  throw new InvalidArgumentError(`A speed is a number from ${SLOWEST} to ${FASTEST}.`);
}

function parseTime(text: string): number {
  const clock = /^(?:T\+)?(\d{1,6}(?::[0-5]\d){0,2})$/i.exec(text)?.[1];
  if (clock === undefined) throw new InvalidArgumentError('Write a time since the page like 90, 4:12 or 1:04:12.');
  return clock.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000;
}

export function addReplay(program: Command, workspace: Workspace): void {
  program
    .command('replay')
    .description('play a stored episode in this terminal; into a pipe, print its transcript')
    .argument('<id>', "an episode's id, or the start of one")
    .option('--speed <factor>', 'how many times faster than simulated time', parseSpeed, 2)
    .option('--skip-idle', 'cut every pause to two simulated seconds')
    .option('--paused', 'wait for a key after the first step')
    .option('--step <n>', 'begin at this step', parseCount)
    .addOption(
      new Option('--from <time>', 'begin with the step under way at this time, such as 4:12')
        .argParser(parseTime)
        .conflicts('step'),
    )
    .addOption(jsonOption())
    .addHelpText(
      'after',
      '\nKeys: space pauses, the arrows step, + and - change the speed, i skips idle time, q quits.',
    )
    .action((id: string, options: Options) => replay(workspace, id, options));
}

function heading({ summary: { title, player, seed, id } }: EpisodeRecord, first: Step | undefined): string {
  const from = first ? `, from step ${first.step} at ${clockTime(first.startedAt)}` : '';
  return oneLine(`${title}, played by ${player} on seed ${seed} (${id})${from}`);
}

async function replay(workspace: Workspace, id: string, options: Options): Promise<void> {
  const { record, transcript, first } = replayOf(workspace, id, options);
  const { annotations } = record;
  const firstStep = first?.step ?? 0;
  if (options.json) {
    printJson({ ...transcript, steps: transcript.steps.filter(({ step }) => step >= firstStep), annotations });
    return;
  }
  const cues = cuesOf(record);
  const start = cues.findIndex(({ step }) => step >= firstStep);
  print(`${heading(record, first)}\n`);
  if (isatty(STDOUT)) {
    const pace = { speed: options.speed, skipsIdle: options.skipIdle ?? false, paused: options.paused ?? false };
    if (!(await playAtTerminal(cues, Math.max(0, start), pace))) return;
  } else {
    const printed = cues.filter(({ step, isFullScreen }) => step >= firstStep && !isFullScreen);
    print(
      printed
        .map(({ text }) => text)
        .join('')
        .trimEnd(),
    );
  }
  print(`\n${transcript.scorecard ? fitted(scorecardText(transcript.scorecard)) : 'The episode has not ended.'}`);
  if (annotations.mark !== null) print(`\nInstructor's mark: ${annotations.mark} of 100`);
  if (annotations.comment !== '') print(`\nInstructor's comment: ${fitted(annotations.comment)}`);
}
