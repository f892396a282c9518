import { describe, expect, it } from 'vitest';
import { start } from '#engine/testing/drills.ts';
import { stepsOf } from '#shared/events.ts';
import { AlgorithmName } from '#shared/training.ts';
import { RESOURCES } from '../../api/places.ts';
import { Driver } from '../driver.ts';
import { hire, lineupOf } from '../roster.ts';
import { findPolicy } from './policy.ts';

async function play(agent: string, drill: string, seed = 1) {
  const lineup = lineupOf(agent);
  const { episode, log } = start(drill, { team: !('solo' in lineup) });
  const driver = new Driver(episode, hire(lineup, { seed, folders: [RESOURCES] })(episode));
  const events = log();
  driver.see(events);
  await driver.playOut((more) => events.push(...more));
  return { outcome: episode.scorecard.outcome, commands: stepsOf(events).map(({ command }) => command) };
}

// If these fail after a change to features, blanks or the catalogue, retrain as docs/learners.md says.
describe.each(AlgorithmName.options)('the shipped %s policy', (name) => {
  it('is not outdated', () => {
    expect(findPolicy(name, name, [RESOURCES]).training.command).toMatch(`brownout train ${name} `);
  });

  it.each(['disk_space_crisis', 'permission_repair', 'security_incident'])('solves %s', async (drill) => {
    expect((await play(name, drill)).outcome).toBe('solved');
  });
});

it('has `random` play by its own seed', async () => {
  const { commands } = await play('random', 'process_recovery');
  expect((await play('random', 'process_recovery')).commands).toEqual(commands);
  expect((await play('random', 'process_recovery', 2)).commands).not.toEqual(commands);
});

it.each(['retry_storm', 'split_brain'])('plays %s to a scored end, on a fleet that it never saw', async (drill) => {
  const { outcome, commands } = await play('ppo', drill);
  expect(outcome).not.toBe('unscored');
  expect(commands.join('\n')).not.toContain('undefined');
});
