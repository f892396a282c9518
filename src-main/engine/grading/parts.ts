import { CAUSES } from '#shared/causes.ts';
import type { Check, Reason, ScorePart } from '#shared/scorecard.ts';
import type { Scenario } from '../drills/scenario.ts';
import type { Fault } from '../faults/fault.ts';
import { withCommas } from '../text/sizes.ts';
import { MINUTE, minutesAndSeconds } from '../text/time.ts';
import type { Conduct, Update } from './conduct.ts';
import { falseAlarmDiagnosis } from './false-alarm.ts';
import type { Verdict } from './verdict.ts';

const WEIGHTS = { recovery: 50, impact: 20, diagnosis: 20, communication: 10 } as const;
const EARLY_MS = 3 * MINUTE;
const CADENCE_MS = 10 * MINUTE;
const CHANCE_DEVIATIONS = 4;

/** `share` is how much of the part was earned, from 0 to 1. */
export interface Earned {
  name: ScorePart['name'];
  share: number;
  reasons: Reason[];
}

export const failureText = ({ expected, saw }: Check): string =>
  `The check "${expected}" failed${saw === 'no' ? '' : `: ${saw}`}.`;

export function recoveryPart({ outcome, checks }: Verdict, step: number | null): Earned {
  // Two faults may ask for the same repair.
  const unmet = new Set(checks.filter((check) => !check.passed).map(failureText));
  const failed = [...unmet].map((text) => ({ text, step: null }));
  const earned = {
    solved: [{ text: 'Every check passed.', step }],
    mitigated: [{ text: 'The harm has stopped for now, which earns half.', step }],
    unsolved: [],
  }[outcome];
  return {
    name: 'recovery',
    share: { solved: 1, mitigated: 0.5, unsolved: 0 }[outcome],
    reasons: [...earned, ...failed],
  };
}

/** Requests that failed over the same stretch of time, in three runs of the drill. */
export interface Failures {
  player: number;
  idle: number;
  reference: number;
  minutes: number;
}

export function impactPart({ player, idle, reference, minutes }: Failures): Earned {
  // Customers arrive by chance, so two runs that change nothing differ a little.
  const saved = idle - player;
  const isChance = saved > 0 && saved < Math.min(CHANCE_DEVIATIONS * Math.sqrt(idle), (idle - reference) / 10);
  const share = isChance ? 0 : Math.max(0, Math.min(1, saved / Math.max(1, idle - reference)));
  const text = `${withCommas(player)} requests failed, counting at least ${minutes} minutes from the page. With nobody acting it is ${withCommas(idle)}, and with the reference solution ${withCommas(reference)}.${isChance ? ' So small a gain is chance.' : ''}`;
  return { name: 'impact', share, reasons: [{ text, step: null }] };
}

/** To blame a unit is to blame every copy of it, which is wrong where the work was to find the odd one. */
export function namesFault(diagnosis: Conduct['diagnosis'], fault: Fault): { component: boolean; cause: boolean } {
  const blamed = diagnosis?.copies ?? [diagnosis?.component ?? ''];
  return {
    component: blamed.every((name) => fault.components.includes(name)),
    cause: fault.causes.some((cause) => cause === diagnosis?.cause),
  };
}

/** The faults that nothing else caused, and that were there at the page. No evidence ranks one above another. */
const rootsOf = ({ drill, faults }: Scenario): Fault[] =>
  faults.filter((_, index) => index === 0 || (drill.faults[index]?.independent && !drill.faults[index].when));

export function diagnosisPart(conduct: Conduct, scenario: Scenario): Earned {
  const { diagnosis } = conduct;
  const earned = (share: number, text: string): Earned => ({
    name: 'diagnosis',
    share,
    reasons: [{ text, step: diagnosis?.step ?? null }],
  });
  if (!diagnosis) return earned(0, 'No diagnosis was given. "incident diagnose" takes a component and a cause.');
  const said = `${diagnosis.component}: ${CAUSES[diagnosis.cause]}.`;
  if (scenario.drill.type === 'false-alarm') {
    const { share, text } = falseAlarmDiagnosis(scenario, conduct);
    return earned(share, `${said} ${text}`);
  }
  const roots = rootsOf(scenario);
  const isNamed = (fault: Fault): boolean => Object.values(namesFault(diagnosis, fault)).every(Boolean);
  if (roots.some(isNamed)) return earned(1, `${said} Right.`);
  const right = `It was ${roots.map(({ components, causes }) => `${components[0]}: ${CAUSES[causes[0]]}`).join(', and ')}.`;
  if (scenario.faults.some(isNamed))
    return earned(0.5, `${said} That was one of the faults, but not where it began. ${right}`);
  const half = roots.map((root) => namesFault(diagnosis, root)).find(({ component, cause }) => component || cause);
  const causes = roots.map((root) => CAUSES[root.causes[0]]).join(', and ');
  if (half?.component) return earned(0.5, `${said} The component is right. The cause was: ${causes}.`);
  if (half) return earned(0.5, `${said} The cause is right. ${right}`);
  return earned(0, `${said} ${right}`);
}

export interface Timing {
  pagedAt: number;
  endedAt: number;
  /** The step from which "resolved" was true, if it ever was. */
  resolvedFromStep: number | undefined;
}

function wasTrue({ status, step, customersServed, causeKnown }: Update, { resolvedFromStep }: Timing): boolean {
  if (status === 'identified') return causeKnown;
  if (status === 'monitoring') return customersServed;
  return status === 'investigating' || (resolvedFromStep !== undefined && step >= resolvedFromStep);
}

type Habit = [share: number, reason: Reason];

function updateHabits(updates: readonly Update[], timing: Timing): Habit[] {
  const [first] = updates;
  const last = updates.at(-1);
  if (!first || !last)
    return [[0, { text: 'Nobody was told anything. "incident update" posts a status.', step: null }]];
  const delay = first.time - timing.pagedAt;
  const early: Habit = [
    Math.min(1, EARLY_MS / Math.max(1, delay)),
    {
      text: `The first update came at ${minutesAndSeconds(delay)}${delay > EARLY_MS ? '; aim for three minutes' : ''}.`,
      step: first.step,
    },
  ];
  const silent = updates.find(
    (update, index) => (updates[index + 1]?.time ?? timing.endedAt) - update.time > CADENCE_MS,
  );
  let steady: Habit = [1, { text: 'Updates were steady, to the end.', step: last.step }];
  if (silent) steady = [0, { text: 'Over ten minutes passed with no update.', step: silent.step }];
  else if (last.status !== 'monitoring' && last.status !== 'resolved')
    steady = [0, { text: `The last that anyone heard was "${last.status}".`, step: last.step }];
  else if (!wasTrue(last, timing))
    steady = [0, { text: 'The last that anyone heard was a false all-clear.', step: last.step }];
  const untrue = updates.find((update) => !wasTrue(update, timing));
  const honest: Habit = untrue
    ? [0, { text: `"${untrue.status}" was not yet true when it was posted.`, step: untrue.step }]
    : [1, { text: 'Each status was true when it was posted.', step: null }];
  return [early, steady, honest];
}

/** Nothing, where nobody asked. A question of the last minute may go unanswered. */
function answerHabits(questions: Conduct['questions'], { endedAt }: Timing): Habit[] {
  const counted = questions.filter(({ time, answeredInStep }) => answeredInStep !== null || endedAt - time > MINUTE);
  if (counted.length === 0) return [];
  const open = counted.filter(({ answeredInStep }) => answeredInStep === null);
  const text = open[0]
    ? `${open[0].from} asked, and no update followed.`
    : "An update followed each stakeholder's question.";
  return [[1 - open.length / counted.length, { text, step: counted.at(-1)?.answeredInStep ?? null }]];
}

export function communicationPart(
  { updates, questions, escalatedInStep }: Conduct,
  faults: readonly Fault[],
  timing: Timing,
): Earned {
  const habits = updateHabits(updates, timing);
  const expectsEscalation = faults.some((fault) => fault.expectsEscalation);
  if (expectsEscalation) {
    const text =
      escalatedInStep === null ? 'This called for "incident escalate".' : 'It was escalated, as it should be.';
    habits.push([escalatedInStep === null ? 0 : 1, { text, step: escalatedInStep }]);
  }
  const answers = answerHabits(questions, timing);
  habits.push(...answers);
  const share = habits.reduce((sum, [earned]) => sum + earned, 0) / ((expectsEscalation ? 4 : 3) + answers.length);
  return { name: 'communication', share, reasons: habits.map(([, reason]) => reason) };
}

/** Scales the parts that apply so that together they are worth 100. */
export function scaled(parts: readonly Earned[]): ScorePart[] {
  const total = parts.reduce((sum, { name }) => sum + WEIGHTS[name], 0);
  return parts.map(({ name, share, reasons }) => {
    const max = (WEIGHTS[name] * 100) / total;
    return { name, max, points: Math.round(max * share * 10) / 10, reasons };
  });
}
