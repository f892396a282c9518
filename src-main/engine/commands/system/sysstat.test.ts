import { expect, it } from 'vitest';
import { sandbox } from '../../testing/sandbox.ts';

const { sh } = sandbox();
const lines = (script: string) => sh(script).stdout.trimEnd().split('\n');

it('mpstat and iostat agree since boot', () => {
  const [first, second] = lines(
    "mpstat | awk '/all/ {print $3, $5, $12}'; iostat -c | awk 'NR == 4 {print $1, $3, $6}'",
  );
  expect(first).toBe('8.00 2.00 90.00');
  expect(second).toBe(first);
});

it('mpstat reports each processor for each interval, then the averages', () => {
  expect(lines("mpstat -P ALL 1 2 | awk 'NR > 1 && NF {print $2}' | xargs")).toEqual([
    Array(3).fill('CPU all 0 1 2 3').join(' '),
  ]);
  expect(lines('mpstat 1 2').at(-1)).toMatch(/^Average: {5}all( +\d+\.\d\d){10}$/);
});

it('pidstat shows the busy processes, with the share that top gives them', () => {
  const [sampled, shown] = lines(
    `sleep 10; pidstat 2 1 | awk '/^Average.* app$/ {print $8}'; top -bn1 | awk '/ app$/ {print $9}'`,
  ).map(Number);
  expect(sampled).toBeGreaterThan(1);
  expect(sampled).toBeCloseTo(shown, 0);
  expect(sh('pidstat 1 1').stdout).not.toContain('kthreadd');
  expect(sh('pidstat -p 2 1 1').stdout).toContain('kthreadd');
});
