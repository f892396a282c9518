import type { DrillType } from '#shared/drill.ts';
import type { SolutionStep } from '#shared/scorecard.ts';
import { quoteWord } from '#shared/shell-words.ts';
import type { Fault } from '../faults/fault.ts';
import { beside, isUp } from '../faults/signs.ts';
import type { Scenario } from './scenario.ts';

const update = (status: string, message: string, why: string): SolutionStep => ({
  command: `incident update ${status} ${quoteWord(message)}`,
  why,
});

const FIXED = 'Fixed and checked; a write-up will follow.';
const CLOSING: Readonly<Record<DrillType, string>> = {
  outage: FIXED,
  latent: FIXED,
  investigation: 'Found it; details will follow.',
  'false-alarm': 'A false alarm: I checked, and changed nothing. A ticket for the alert will follow.',
};

const WATCH: SolutionStep = {
  command: 'sleep 20; incident status',
  why: 'Watch before you call it over. One fault is not always all there is.',
};

/** Services that the faults knocked over on their way, and that will not get up alone. */
function casualties({ world, faults }: Scenario): SolutionStep[] {
  const down = [...world.fleet.services.keys()].filter((name) => !isUp(world, name));
  return down
    .filter((name) => !faults.some((fault) => fault.components[0] === name))
    .map((name) => ({
      command: beside(world, name, 'sudo systemctl start {unit}'),
      why: `systemd gave up on ${name} while it could not start. Now it can.`,
    }));
}

const clueSteps = ({ clues }: Fault): SolutionStep[] => clues.map(({ command, why }) => ({ command, why }));

/** Precautions come first, then each fix in turn. `looks` gives what to read before touching a fault. */
export function mendingOf(scenario: Scenario, looks: (fault: Fault) => SolutionStep[] = () => []): SolutionStep[] {
  const { drill, faults } = scenario;
  const early = faults.filter((fault, index) => index === 0 || fault.precautions);
  const steps = early.flatMap((fault) => [...looks(fault), ...(fault.precautions ?? [])]);
  for (const [index, fault] of faults.entries()) {
    if (drill.faults[index]?.when) steps.push(WATCH);
    if (!early.includes(fault)) steps.push(...looks(fault));
    steps.push(...fault.fix);
  }
  return [...steps, ...casualties(scenario)];
}

/** The explained solution: tell people, look, name the cause, fix it, check, and tell them again. */
export function solutionOf(scenario: Scenario): SolutionStep[] {
  const { drill, faults, world } = scenario;
  const [first] = faults;
  if (drill.solution || !first) return drill.solution ?? [];
  const steps = [
    update('investigating', 'I have the page and am looking into it.', 'Say that someone is on it before you dig in.'),
  ];
  if (faults.some((fault) => fault.expectsEscalation)) {
    steps.push({ command: 'incident escalate', why: 'This is not a thing to handle alone.' });
  }
  steps.push(...mendingOf(scenario, clueSteps));
  if (drill.type === 'outage') steps.push({ command: world.fleet.smokeTest, why: 'Check as a customer would.' });
  steps.push({
    command: `incident diagnose ${first.components[0]} ${first.causes[0]}`,
    why: 'Name where it began, not where it showed.',
  });
  for (const { answer } of faults) {
    if (answer)
      steps.push({ command: `incident answer ${quoteWord(answer.text)}`, why: 'Answer the question that was asked.' });
  }
  return [...steps, update('resolved', CLOSING[drill.type], 'Close the loop.')];
}
