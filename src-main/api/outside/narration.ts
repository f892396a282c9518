// An outside episode in the words that the `llm` agent gets, so that a model meets the same drill through any door.
import type { Scorecard } from '#shared/scorecard.ts';
import { observationText, systemPrompt } from '../../agents/llm/prompt.ts';
import type { OutsideEpisode } from './episode.ts';

export { RUN_TOOL } from '../../agents/llm/prompt.ts';

export const promptFor = ({ briefing, floor }: OutsideEpisode): string => systemPrompt(briefing, floor, 'tool');

function endingText({ outcome, score, verdict }: Scorecard): string {
  return `The drill is over: ${outcome}${score === null ? '' : `, with a score of ${score}`}. ${verdict}`;
}

/** The page, or else what the latest step led to. */
export function narrationOf({ observation, news, scorecard }: OutsideEpisode): string {
  const steps = news.filter((each) => each.kind === 'step');
  const last = steps[0] && { command: steps[0].command, reasoning: '' };
  if (observation) return observationText(observation, last);
  const printed = steps.map(({ output }) => output.trimEnd());
  return [...printed, scorecard ? endingText(scorecard) : ''].filter(Boolean).join('\n\n');
}
