import { percent } from '#shared/percent.ts';
import { otherThan, type Specialist } from './owners.ts';
import type { Steps, Symptom } from './page.ts';
import { type Situation, saying } from './situation.ts';

/** How often a symptom's owner is asked about it, before the other specialist is asked once. */
const MOST_ASKS = 3;
const MOST_SYMPTOMS = 4;
/** After a report, the same symptom is given this long to clear. */
const PATIENCE_MS = 15_000;
const DECLINED = /not (?:mine|my area|ours)|nothing more to try/i;

/** A symptom is the same one when only its figures differ. */
const gist = (text: string): string => text.replace(/[\d']+/g, '');

function whomToAsk(situation: Situation, symptom: Symptom): Specialist | undefined {
  const { entries, messages } = situation.notebook;
  const asks = entries.filter(
    ({ command }) => command.startsWith('delegate ') && gist(command).includes(gist(symptom.seen)),
  );
  const last = asks.at(-1);
  if (!last) return symptom.owner;
  if (symptom.lingers || asks.some(({ command }) => !command.startsWith(`delegate ${symptom.owner}`))) return undefined;
  // The owner may have passed the floor on, and the other specialist cannot decline for it.
  const report = messages.find(({ after, from }) => after >= last.step && from === symptom.owner);
  if (DECLINED.test(report?.text ?? '')) return otherThan(symptom.owner);
  if (last === situation.lastChange && situation.at - last.at < PATIENCE_MS) return undefined;
  return asks.length < MOST_ASKS ? symptom.owner : otherThan(symptom.owner);
}

/** Hands the first symptom to its owner, along with whatever else is theirs. */
export function* delegation(situation: Situation, symptoms: readonly Symptom[]): Steps {
  const open = symptoms
    .map((symptom) => ({ ...symptom, asked: whomToAsk(situation, symptom) }))
    .filter(({ asked }) => asked);
  const [first] = open;
  if (!first) return;
  const items = open
    .filter(({ asked }) => asked === first.asked)
    .slice(0, MOST_SYMPTOMS)
    .map(({ seen, request }) => `I see that ${seen}: please ${request}.`);
  yield {
    command: saying(
      `delegate ${first.asked}`,
      `${percent(situation.frame.errors)} of customer requests are failing. ${items.join(' ')}`,
    ),
    reasoning:
      first.asked === first.owner
        ? `I may only look, and this is for ${first.owner}: ${first.seen}.`
        : `${first.owner} could not mend it, so ask ${first.asked}.`,
  };
}
