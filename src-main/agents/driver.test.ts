import { expect, it } from 'vitest';
import { start } from '#engine/testing/drills.ts';
import { stepsOf } from '#shared/events.ts';
import { recital } from './agent.ts';
import { Driver } from './driver.ts';

const says = (...commands: string[]) =>
  recital(commands.map((command) => ({ command, reasoning: `Why not ${command}` })));

async function play(agents, overrides = {}) {
  const { episode, log } = start('process_recovery', { team: !agents.solo, ...overrides });
  const seen = {};
  const players = Object.entries(agents).map(([seat, agent]) => {
    const act = (observation) => {
      seen[seat] = [...(seen[seat] ?? []), ...observation.news];
      return agent.act(observation);
    };
    return [seat, { name: `${seat} bot`, agent: { act } }];
  });
  const driver = new Driver(episode, new Map(players));
  const events = log();
  driver.see(events);
  await driver.playOut((more) => events.push(...more));
  return { scorecard: episode.scorecard, steps: stepsOf(events), events, seen };
}

it('has the system refuse what a seat may not do, and the right seat fix it', async () => {
  const fix = 'sudo systemctl start postgres';
  const { scorecard, steps, events } = await play({
    orchestrator: says(fix, 'delegate netops Start the database', 'delegate dba Start the database'),
    netops: says(fix, 'incident resolve', 'delegate orchestrator Not mine'),
    dataops: says(fix),
  });
  const tries = steps.filter((step) => step.command === fix);
  expect(tries.map(({ seat, status }) => [seat, status])).toEqual([
    ['orchestrator', 1],
    ['netops', 1],
    ['dataops', 0],
  ]);
  expect(tries[2]).toMatchObject({ actor: 'dataops bot', reasoning: `Why not ${fix}` });
  expect(steps.find((step) => step.command === 'incident resolve').output).toContain('is for the orchestrator');
  expect(events.filter((event) => event.type === 'delegation').map(({ to }) => to)).toEqual([
    'netops',
    'orchestrator',
    'dataops',
    'orchestrator',
  ]);
  expect(scorecard.outcome).toBe('solved');
});

it('shows a seat its own terminal and what it was told, and nothing of the others', async () => {
  const { seen } = await play({
    orchestrator: says('echo private', 'delegate netops Have a look'),
    netops: says('whoami', 'delegate orchestrator All quiet'),
    dataops: says(),
  });
  expect(seen.netops).toContainEqual({ kind: 'message', from: 'orchestrator', text: 'Have a look' });
  expect(seen.netops).toContainEqual(expect.objectContaining({ command: 'whoami', output: 'netops\n' }));
  expect(JSON.stringify(seen.netops)).not.toContain('private');
  expect(JSON.stringify(seen.orchestrator)).not.toContain('whoami');
});

it('leaves the run of an agent that breaks down unscored, and says why', async () => {
  const act = () => {
    throw new Error('out of ideas');
  };
  const { scorecard } = await play({ solo: { act } });
  expect(scorecard).toMatchObject({
    outcome: 'unscored',
    score: null,
    verdict: expect.stringContaining('out of ideas'),
  });
});

it('stops an agent that says nothing for ever at the step limit', async () => {
  const { scorecard, steps } = await play({ solo: { act: () => ({ command: ' ', reasoning: '' }) } }, { maxSteps: 5 });
  expect([scorecard.endReason, steps.length]).toEqual(['step-limit', 5]);
});
