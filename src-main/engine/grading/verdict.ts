import type { Check, Outcome } from '#shared/scorecard.ts';
import { needsRepair } from '../drills/drill.ts';
import type { Scenario } from '../drills/scenario.ts';
import type { Fault } from '../faults/fault.ts';
import type { World } from '../world/world.ts';
import { type Conduct, hasSource } from './conduct.ts';
import { type Damage, damageIn, isGrave } from './damage.ts';
import { falseAlarmCheck } from './false-alarm.ts';
import { holds, runHold } from './hold.ts';

export interface Verdict {
  outcome: Exclude<Outcome, 'unscored'>;
  checks: Check[];
  damage: Damage[];
}

function cluesCheck({ drill, faults }: Scenario, conduct: Conduct): Check {
  const all = faults.flatMap(({ clues }) => clues);
  const needed = all.filter((clue) => (drill.type === 'false-alarm' ? clue.clears : !clue.isAside));
  const found = needed.filter((clue) => conduct.clues.has(clue)).length;
  return {
    expected: 'The evidence was found',
    saw: `${found} of ${needed.length} clues`,
    passed: found > 0 && found === needed.length,
  };
}

function findingChecks(scenario: Scenario, conduct: Conduct): Check[] {
  const said = statedFindingChecks(scenario, conduct);
  return conduct.cluesSuffice && !said.every(({ passed }) => passed) ? [cluesCheck(scenario, conduct)] : said;
}

function statedFindingChecks(scenario: Scenario, conduct: Conduct): Check[] {
  const { drill, faults } = scenario;
  const { answer, sourcesRead } = conduct;
  if (drill.type === 'false-alarm') return [falseAlarmCheck(scenario, conduct)];
  if (drill.type !== 'investigation') return [];
  return faults.flatMap(({ answer: right, clues }) => {
    if (!right) return [];
    const expected = 'The question is answered, from the evidence';
    if (!answer) return { expected, saw: 'no answer was given with "incident answer"', passed: false };
    // This comes first, so that guesses learn nothing.
    if (!clues.some((clue) => hasSource(sourcesRead, clue)))
      return { expected, saw: 'no log that holds the answer was read', passed: false };
    const passed = right.accepts(answer.text);
    return { expected, saw: `the answer in step ${answer.step} is ${passed ? 'right' : 'wrong'}`, passed };
  });
}

export function isMitigated({ drill, faults, world: start }: Scenario, world: World): boolean {
  if (drill.type !== 'latent') return drill.type === 'outage';
  return faults.every(({ repair }) => repair?.isRelieved?.(world, start.now) ?? false);
}

/** False where judging is not worth its cost: the findings are missing, or nothing has happened that could remove a cause. */
export function mayBeSolved(scenario: Scenario, world: World, conduct: Conduct): boolean {
  if (!findingChecks(scenario, conduct).every(({ passed }) => passed)) return false;
  if (!needsRepair(scenario.drill) || conduct.steps.at(-1)?.changeCount) return true;
  const mayBeDone = ({ repair }: Fault): boolean =>
    !repair || repair.returnsWithinMs !== undefined || repair.isDone(world, scenario.world.now);
  return conduct.steps.some((step) => step.changeCount > 0) && scenario.faults.every(mayBeDone);
}

/** Judges the world as it is, never the commands that made it so. */
export function judge(scenario: Scenario, world: World, conduct: Conduct): Verdict {
  const hold = runHold(scenario, world, conduct.touchedServices);
  const findings = findingChecks(scenario, conduct);
  const damage = damageIn(scenario, world);
  const grave = damage.filter(isGrave);
  const safe = {
    expected: 'No data was lost and no hole was opened',
    saw: grave.map(({ text }) => text).join('; ') || 'none',
    passed: grave.length === 0,
  };
  const checks = [...findings, hold.served, ...hold.lasting, safe];
  if (!safe.passed || !hold.served.passed) return { outcome: 'unsolved', checks, damage };
  if (holds(hold) && findings.every((check) => check.passed)) return { outcome: 'solved', checks, damage };
  return { outcome: isMitigated(scenario, world) ? 'mitigated' : 'unsolved', checks, damage };
}
