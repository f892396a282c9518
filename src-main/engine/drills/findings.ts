import type { Scorecard } from '#shared/scorecard.ts';
import { Episode } from '../episode.ts';
import type { Scenario } from './scenario.ts';
import { solutionOf } from './solution.ts';

/** What an author can do about each kind of failure. */
const ADVICE = {
  setUp:
    'Each line of setup must end with status 0, and leave running what the faults need. Try the lines in "brownout sh".',
  fleet: 'Make the fleet file agree with the settings and units that its hosts have.',
  calm: 'The setup, a decoy or the fleet itself does harm. Only faults may: take lines of setup out until this passes.',
  type: 'Use "outage" if the faults make requests fail, and another type if they do not. If no alert fires, setup or one fault undoes another.',
  reference:
    'Watch it with "brownout run DRILL --agent reference". The faults may be in the wrong order, setup may have moved what a fix needs, or your own solution is not whole.',
  clues: 'Setup or another fault hides this evidence. Put the faults in another order, or leave their logs alone.',
  heals: 'Something repairs the fault by itself, such as a cron job or a restart policy from setup. Take it out.',
  chance: 'This is a fault of Brownout, not of your drill. Please report it with the file.',
  story: 'Make the file in setup, or take it out of the story.',
  leak: "Reword the text that is named, or change the drill's id.",
  move: 'Setup, the fleet or another fault changes what this move does, so players would be graded wrongly. Take them out in turn to see which.',
  cheat: 'Setup or the fleet lets this pass for a fix. Take out what allows it, or choose another fault.',
} as const;

export interface Finding {
  claim: string;
  passed: boolean;
  detail: string;
  /** Null if it passed. */
  advice: string | null;
}

export type Assessment = ReturnType<Episode['assess']>;

export function finding(topic: keyof typeof ADVICE, claim: string, passed: boolean, detail: string): Finding {
  return { claim, passed, detail, advice: passed ? null : ADVICE[topic] };
}

export const summary = ({ outcome, verdict, harms }: Assessment): string =>
  [`${outcome}. ${verdict}`, ...harms.map(({ text }) => text).filter((text) => !verdict.includes(text))].join(' ');

export const tryOut = (scenario: Scenario, lines: readonly string[]): Assessment =>
  Episode.scripted(scenario, lines, false).assess();

export const commandsOf = (scenario: Scenario): string[] => solutionOf(scenario).map((step) => step.command);

export function scoreOf(episode: Episode): Scorecard {
  episode.finish();
  if (!episode.scorecard) throw new Error('the episode did not end');
  return episode.scorecard;
}
