import type { Check } from '#shared/scorecard.ts';
import type { Scenario } from '../drills/scenario.ts';
import type { Conduct } from './conduct.ts';

/** The player has seen at first hand that what the alert names is well. */
const hasVerified = ({ faults }: Scenario, { clues: seen }: Conduct): boolean =>
  faults.every(({ clues }) => clues.every((clue) => !clue.clears || seen.has(clue)));

/** The last clue of each fault tells why its alert fired. */
const knowsWhy = ({ faults }: Scenario, { clues: seen }: Conduct): boolean =>
  faults.every(({ clues }) => clues.slice(-1).every((clue) => seen.has(clue)));

/** To name what ails the monitoring itself is as good as "nothing", from one who has found that out. */
function callsItFalse(scenario: Scenario, conduct: Conduct): boolean {
  const cause = conduct.diagnosis?.cause;
  if (cause === undefined || cause === 'nothing') return cause === 'nothing';
  return knowsWhy(scenario, conduct) && scenario.faults.some(({ causes }) => causes.includes(cause));
}

export function falseAlarmCheck(scenario: Scenario, conduct: Conduct): Check {
  const expected = 'The diagnosis is right, and rests on evidence';
  const { diagnosis } = conduct;
  if (!diagnosis) return { expected, saw: 'none was given with "incident diagnose"', passed: false };
  // This comes first, so that guesses learn nothing.
  if (!hasVerified(scenario, conduct))
    return { expected, saw: 'what was looked at is not enough to tell', passed: false };
  const passed = callsItFalse(scenario, conduct);
  return { expected, saw: `the diagnosis in step ${diagnosis.step} is ${passed ? 'right' : 'wrong'}`, passed };
}

/** Half for having verified that nothing is wrong, and half for having found why the alert fired. */
export function falseAlarmDiagnosis(scenario: Scenario, conduct: Conduct): { share: number; text: string } {
  if (!callsItFalse(scenario, conduct)) return { share: 0, text: 'Nothing was wrong.' };
  if (!hasVerified(scenario, conduct))
    return { share: 0, text: 'That was a guess: what was looked at is not enough to tell.' };
  if (knowsWhy(scenario, conduct)) return { share: 1, text: 'Right.' };
  return { share: 0.5, text: 'Right, but why the alert fired was not found, so it will fire again.' };
}
