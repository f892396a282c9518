import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { start } from '../testing/drills.ts';

/** The shaped rewards of some lines, with the one for resolving at the end. */
function rewardsOf(id: string, lines: string[], maxSteps?: number) {
  const { episode } = start(id, { maxSteps });
  const progress = [episode.progress];
  for (const line of lines) {
    if (episode.scorecard) break;
    episode.runLine(line);
    progress.push(episode.progress);
  }
  episode.finish();
  progress.push(episode.progress);
  const rewards = progress.slice(1).map((value, index) => value - progress[index]);
  return { rewards, total: rewards.reduce((sum, reward) => sum + reward, 0), scorecard: episode.scorecard };
}

describe.each([
  ['process_recovery', 'postgres'],
  ['permission_repair', 'cron'],
  ['warmup_db_lock', 'payment'],
])('in %s', (id, service) => {
  const solution = start(id)
    .episode.solution()
    .map((step) => step.command);
  const solved = rewardsOf(id, solution);
  const line = fc.constantFrom(
    ...solution,
    `sudo systemctl stop ${service}`,
    `sudo systemctl restart ${service}`,
    'incident status',
    'incident hint',
    `incident diagnose ${service} overload`,
    'sleep 30',
  );

  it('solving pays on the way, and its score in all', () => {
    expect(solved.rewards.filter((reward) => reward > 0).length).toBeGreaterThan(2);
    expect(solved.total).toBeCloseTo(1);
  });

  it('no repeated sequence earns more than solving, and quitting at once earns no more than any', async () => {
    const quitting = rewardsOf(id, ['incident giveup']).total;
    const property = fc.property(
      fc.array(line, { minLength: 1, maxLength: 4 }),
      fc.integer({ min: 2, max: 12 }),
      (cycle, times) => {
        const { total, scorecard } = rewardsOf(id, Array(times).fill(cycle).flat(), 30);
        expect(total).toBeCloseTo(scorecard.score / 100);
        expect(total).toBeLessThanOrEqual(solved.total + 1e-9);
        expect(total).toBeGreaterThanOrEqual(quitting - 1e-9);
        if (scorecard.outcome !== 'solved') expect(total).toBeLessThan(0.8);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 15 });
  });
});
