import type { StepWhatIf, WhatIfVerdict } from '#shared/what-if.ts';
import type { StepRecord } from '../grading/conduct.ts';
import { STILL_SERVED } from '../grading/hold.ts';
import { withCommas } from '../text/sizes.ts';
import { compareStates, extraFailures, extraLosses, type Fate, type Loss } from './fate.ts';
import { dependant, stoppedBleeding, type Trial, wasMasked } from './relations.ts';

/** A trial, with what the other steps tell about it. */
export interface Case extends Trial {
  caused: Loss[];
  precaution: string | undefined;
  /** The scorecard names it as the step that made the fix whole. */
  madeFixWhole: boolean;
  /** The earlier step whose change it only took back. */
  undoes: number | undefined;
  /** The later step that does its work when it is left out. */
  standIn: number | undefined;
  /** The fix took several steps. */
  isOneOfSeveral: boolean;
}

type Finding = Pick<StepWhatIf, 'verdict' | 'text'>;

/** A step that saves less than this share of the failed requests is not said to have helped. */
const SLIGHT_SHARE = 0.05;

const NOUNS: Record<string, string> = { restarted: 'restart', reloaded: 'reload', stopped: 'stop', signalled: 'kill' };

const say = (verdict: WhatIfVerdict, ...sentences: (string | false)[]): Finding => ({
  verdict,
  text: sentences.filter(Boolean).join(' '),
});
const requests = (count: number): string => `${withCommas(Math.abs(count))} requests`;
const savedBy = ({ actual, without }: Trial): number => extraFailures(without, actual);

function toll(trial: Trial): string | false {
  const saved = savedBy(trial);
  return saved !== 0 && `It ${saved > 0 ? 'saved' : 'cost'} ${requests(saved)}.`;
}

function nounOf({ changes }: StepRecord): string {
  const [verb = '', ...others] = new Set(changes.map((change) => change.verb));
  return (others.length === 0 && NOUNS[verb]) || 'step';
}

function listed(losses: readonly Loss[], otherwise: string): string {
  const against = ({ lesser }: Loss): string => (lesser ? `, against ${lesser.text.split(' ')[0]} ${otherwise}` : '');
  return losses.map((loss) => `${loss.damage.text}${against(loss)}.`).join(' ');
}

const checkIn = ({ flaw }: Fate): string => `"${flaw?.expected}"${flaw?.saw === 'no' ? '' : ` (${flaw?.saw})`}`;

/** What would have been wrong at the end without the step. */
function lack(trial: Trial): string {
  const { actual, without } = trial;
  const saved = savedBy(trial);
  const tell = (clause: string): string =>
    saved > 0
      ? `Without it, ${clause}, and ${withCommas(saved)} more requests would have failed.`
      : `Without it, ${clause}.${saved < 0 ? ` It cost ${requests(saved)}.` : ''}`;
  if (without.standing === actual.standing) return tell('that cause would have remained');
  if (without.standing === 'failing') return tell('the errors would have gone on');
  if (without.standing === 'exposed' && actual.standing === 'patched') return tell('the danger would have stood');
  if (without.flaw?.expected.startsWith(STILL_SERVED)) return tell('the errors would have come back');
  return tell(`the check ${checkIn(without)} would not have passed`);
}

/** The episode ends worse without the step. */
function needed({ actual, without, undoes, isOneOfSeveral, precaution }: Case): Finding {
  if (undoes !== undefined) return say('undo', `This undid step ${undoes}.`);
  if (precaution) return say('precaution', `${precaution} is a precaution, and here it was needed.`);
  if (actual.standing === 'sound')
    return isOneOfSeveral ? say('part-of-fix', 'This was part of the fix.') : say('fix', 'This was the fix.');
  if (actual.repairs > without.repairs) return say('part-of-fix', 'This removed a cause, but more was needed.');
  if (without.standing === 'exposed') return say('helped', 'This bought time, but was no fix.');
  return say('stopgap', 'This stopped the bleeding, but was not the whole fix.');
}

function betterEnding(actual: Fate, without: Fate): string {
  if (without.standing === 'sound') return 'the incident would have been over';
  if (without.standing === actual.standing) return 'one more cause would have been gone';
  return actual.standing === 'failing' ? 'customers would have been served' : 'the danger would have been put off';
}

/** The episode ends better without the step. */
function inTheWay(trial: Case): Finding {
  const { actual, without, record, precaution } = trial;
  const consequence = `Without it, ${betterEnding(actual, without)}.`;
  const check = actual.standing !== 'failing' && `With it, the check ${checkIn(actual)} did not pass.`;
  if (precaution)
    return say('precaution', `${precaution} is a precaution, but it was left in place.`, consequence, toll(trial));
  if (savedBy(trial) > 0 && stoppedBleeding(trial))
    return say(
      'stopgap',
      `This stopped the bleeding and saved ${requests(savedBy(trial))}, but got in the way of the fix.`,
      check || consequence,
    );
  return say('harm', `This ${nounOf(record)} left things worse.`, consequence, check, toll(trial));
}

/** The episode ends the same without the step, so only the way there can differ. */
function optional(trial: Case): Finding {
  const { record, precaution, madeFixWhole, isOneOfSeveral, standIn } = trial;
  const saved = savedBy(trial);
  const it = `This ${nounOf(record)}`;
  if (madeFixWhole && (standIn !== undefined || saved > 0)) {
    const otherwise =
      standIn === undefined ? 'the recovery would have come later' : `step ${standIn} would have done it`;
    const opening = isOneOfSeveral ? 'This was part of the fix.' : 'This was the fix.';
    return say(isOneOfSeveral ? 'part-of-fix' : 'fix', opening, `Without it, ${otherwise}.`, toll(trial));
  }
  const needs = dependant(trial);
  const use = needs !== undefined && `Step ${needs} relied on it.`;
  if (precaution)
    return say('precaution', `${precaution} is a precaution.`, toll(trial) || 'It cost customers nothing.', use);
  if (saved < 0) return say('cost', `${it} cost ${requests(saved)}.`);
  if (saved > 0 && stoppedBleeding(trial))
    return say('stopgap', `This stopped the bleeding, and saved ${requests(saved)}.`);
  if (saved > 0 && saved < SLIGHT_SHARE * trial.without.failedRequests)
    return say(
      'none',
      `${it} made next to no difference: it saved ${withCommas(saved)} of ${requests(trial.without.failedRequests)}.`,
      use,
    );
  if (saved > 0) return say('helped', `${it} saved ${requests(saved)}.`);
  return say(
    'none',
    `${it} made no difference to customers or data.`,
    use || (standIn !== undefined && `Without it, step ${standIn} would have done the same.`),
    wasMasked(trial) && record.needlesslyEnded.length > 0 && 'Every request was failing already, which hid its cost.',
  );
}

/** What the step came to, in a word and a few sentences. Data counts before the ending, and that before requests. */
export function findingOf(trial: Case): Finding {
  const { actual, without, precaution, undoes, caused } = trial;
  const spared = extraLosses(without, actual);
  const sparing = spared.length > 0 && `In the run without it: ${listed(spared, 'with it')}`;
  const order = compareStates(actual, without);
  if (caused.length > 0) {
    const gain =
      actual.standing !== 'failing' && without.standing === 'failing' && 'It ended the errors, at that price.';
    return say('harm', 'This did damage.', listed(caused, 'without it'), gain, toll(trial));
  }
  if (order > 0) {
    const { verdict, text } = needed(trial);
    return say(verdict, text, lack(trial), sparing);
  }
  if (!sparing) return order < 0 ? inTheWay(trial) : optional(trial);
  if (undoes !== undefined) return say('undo', `This undid step ${undoes}.`, sparing, toll(trial));
  const opening = precaution ? `${precaution} is a precaution, and here it paid off.` : 'This precaution paid off.';
  return say('precaution', opening, sparing, toll(trial));
}
