import { CAUSES } from '#shared/causes.ts';
import type { EndReason, Harm, Scorecard, StepReview } from '#shared/scorecard.ts';
import { needsRepair } from '../drills/drill.ts';
import type { Scenario } from '../drills/scenario.ts';
import { solutionOf } from '../drills/solution.ts';
import type { World } from '../world/world.ts';
import { describeChanges } from './changes.ts';
import type { Conduct, StepRecord } from './conduct.ts';
import { isGrave } from './damage.ts';
import { CUSTOMERS_SERVED } from './hold.ts';
import { communicationPart, diagnosisPart, failureText, impactPart, recoveryPart, scaled } from './parts.ts';
import { disruptions, fixingStep, recoveryTime } from './turning-points.ts';
import type { Verdict } from './verdict.ts';
import { compareFailures } from './yardsticks.ts';

const MOST_DISRUPTION_POINTS = 20;

export interface Ending {
  scenario: Scenario;
  /** Without injected faults. Impact is measured against runs of this. */
  original: Scenario;
  world: World;
  conduct: Conduct;
  verdict: Verdict;
  reason: EndReason;
  /** Why the run should not count unless it was solved anyway, such as a bug of ours that hit a command. */
  excuse: string | undefined;
  /** Why the player could not go on, where that was its own fault. */
  preface?: string;
  /** The world as the reference solution leaves it. Only an outage needs it. */
  playReference(): World;
}

export function harmsOf({ conduct, verdict }: Pick<Ending, 'conduct' | 'verdict'>): Harm[] {
  const damage = verdict.damage.map((each) => ({ ...each, step: conduct.damageSteps.get(each.text) ?? null }));
  let pointsLeft = MOST_DISRUPTION_POINTS;
  const capped = disruptions(conduct, verdict.outcome === 'unsolved').map((harm) => {
    const points = Math.min(harm.points, pointsLeft);
    pointsLeft -= points;
    return { ...harm, points };
  });
  return [...damage, ...capped];
}

interface Landmarks {
  fixed: StepRecord | undefined;
  mitigated: StepRecord | undefined;
  harms: readonly Harm[];
}

function reviewOf(
  step: StepRecord,
  conduct: Conduct,
  { fixed, mitigated, harms }: Landmarks,
): Pick<StepReview, 'effect' | 'note'> {
  const harm = harms.find((each) => each.step === step.number);
  const findings = [...conduct.clues].filter(([, number]) => number === step.number).map(([clue]) => clue.finding);
  if (harm) return { effect: 'worse', note: harm.text };
  if (step === fixed) return { effect: 'fixed', note: describeChanges(step) };
  if (step === mitigated)
    return { effect: 'mitigated', note: `${describeChanges(step)}, and customers were served again` };
  if (findings.length > 0) return { effect: 'clue', note: findings.join('. ') };
  if (step.changeCount > 0) return { effect: 'changed', note: describeChanges(step) };
  return { effect: step.paperwork ?? 'none', note: '' };
}

export function sentenceFor({ scenario, verdict }: Pick<Ending, 'scenario' | 'verdict'>): string {
  const { type } = scenario.drill;
  const missed = verdict.checks.filter((check) => !check.passed);
  if (verdict.outcome === 'solved') {
    if (type === 'outage') return 'Customers are served, the cause is gone, and the fix holds.';
    if (type === 'false-alarm') return 'The alarm was false. You made sure of that, and said so.';
    return type === 'latent'
      ? 'The cause is gone before it hurt anyone, and the fix holds.'
      : 'You found the answer and broke nothing.';
  }
  if (verdict.outcome === 'mitigated')
    return `${type === 'outage' ? 'Customers are served' : 'The danger is put off'} for now, but the fix is not whole.`;
  const grave = verdict.damage.filter(isGrave).map(({ text }) => `${text}.`);
  if (grave.length > 0) return grave.join(' ');
  const unserved = missed.find(({ expected }) => expected === CUSTOMERS_SERVED);
  if (unserved) return `Customers are ${type === 'outage' ? 'still' : 'now'} affected: ${unserved.saw}.`;
  if (type === 'latent') return 'Customers are served for now, but the danger is still there.';
  return ['The incident is still open.', ...missed.slice(0, 1).map(failureText)].join(' ');
}

export function scorecardOf(ending: Ending): Scorecard {
  const { scenario, world, conduct, verdict, excuse } = ending;
  const { faults, drill, world: start } = scenario;
  const { steps, answer, diagnosis } = conduct;
  const isSolved = verdict.outcome === 'solved';
  const fixed = isSolved && needsRepair(drill) ? fixingStep(scenario, conduct) : undefined;
  const recoveredAt =
    drill.type === 'outage' && verdict.outcome !== 'unsolved' ? (recoveryTime(conduct) ?? world.now) : undefined;
  const mitigated = steps.findLast((step) => step.changeCount > 0 && step.startedAt < (recoveredAt ?? 0));
  const decisive = needsRepair(drill) ? (fixed ?? mitigated)?.number : (answer ?? diagnosis)?.step;
  // Where nothing needs repair, "resolved" is true as soon as the player knows, which may be before they answer.
  const resolvedFromStep = isSolved
    ? Math.min(decisive ?? 0, ...(needsRepair(drill) ? [] : conduct.clues.values()))
    : undefined;
  const harms = harmsOf(ending);
  const parts = scaled([
    recoveryPart(verdict, decisive ?? null),
    ...(drill.type === 'outage' ? [impactPart(compareFailures(ending.original, world, ending.playReference))] : []),
    diagnosisPart(conduct, ending.scenario),
    communicationPart(conduct, faults, { pagedAt: start.now, endedAt: world.now, resolvedFromStep }),
  ]);
  const total = parts.reduce((sum, part) => sum + part.points, 0) - harms.reduce((sum, harm) => sum + harm.points, 0);
  const isOurFault = excuse !== undefined && !isSolved;
  const fixedAt = fixed ? Math.max(fixed.endedAt ?? world.now, recoveredAt ?? 0) - start.now : null;
  return {
    outcome: isOurFault ? 'unscored' : verdict.outcome,
    endReason: ending.reason,
    score: isOurFault ? null : Math.max(0, Math.round(total)),
    verdict: isOurFault ? excuse : `${ending.preface ?? ''} ${sentenceFor(ending)}`.trimStart(),
    parts,
    harms,
    checks: verdict.checks,
    mitigatedAt: recoveredAt === undefined ? null : recoveredAt - start.now,
    fixedAt,
    failedRequests: world.tally.failed - start.tally.failed,
    hints: conduct.hints,
    causes: faults.map(({ components, causes, chain, lesson }) => ({
      component: components[0],
      cause: CAUSES[causes[0]],
      chain: [...chain],
      lesson,
    })),
    clues: faults
      .flatMap((fault) => fault.clues)
      .map((clue) => ({ text: clue.finding, step: conduct.clues.get(clue) ?? null })),
    reviews: steps.map((step, index) => ({
      step: step.number,
      ...reviewOf(step, conduct, { fixed, mitigated, harms }),
      failedRequests: (steps[index + 1]?.tallyBefore ?? world.tally).failed - step.tallyBefore.failed,
    })),
    solution: solutionOf(scenario),
  };
}
