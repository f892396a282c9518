import type { EpisodeSummary } from './api.ts';

/** Who played, so that an agent is not given all the credit for a drill in which a person took the keyboard. */
export const creditFor = ({ player, helpedSteps, steps }: EpisodeSummary): string =>
  helpedSteps === 0 ? player : `${player}, with ${helpedSteps} of ${steps} steps typed by a person`;

/** The player's name for a list or a ranking, marked where the result is not theirs alone. */
export function markedName({ player, fork, helpedSteps }: EpisodeSummary): string {
  const marks = [fork && 'fork', helpedSteps > 0 && 'helped'].filter(Boolean);
  return marks.length === 0 ? player : `${player} (${marks.join(', ')})`;
}
