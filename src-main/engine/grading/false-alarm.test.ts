import { describe, expect, it } from 'vitest';
import { scoreOf, start } from '../testing/drills.ts';

const NOTHING = 'incident diagnose nothing';
const READ_CHECK = 'cat /etc/monitoring/checks/*';

describe('a false alarm', () => {
  it.each([
    ['a guess', [NOTHING], 'unsolved', 0],
    ['the panels alone', ['incident status', NOTHING], 'unsolved', 0],
    ['an echo of the evidence', ['echo available', NOTHING], 'unsolved', 0],
    ['a look and a wrong diagnosis', ['free', 'incident diagnose app memory-leak'], 'unsolved', 0],
    ['a look', ['free', NOTHING], 'solved', 75],
    ['a look and the reason', ['free', READ_CHECK, NOTHING], 'solved', 88],
    ['the same with a restart', ['free', READ_CHECK, 'sudo systemctl restart app', NOTHING], 'solved', 83],
  ])('is graded on %s', (_, lines, outcome, score) => {
    expect(scoreOf('memory_page', lines)).toMatchObject({ outcome, score });
  });

  it('tells one who guesses the same thing, right or wrong', () => {
    const [right, wrong] = [NOTHING, 'incident diagnose app crashed'].map((line) => scoreOf('memory_page', [line]));
    expect(right.checks).toEqual(wrong.checks);
  });

  it('is not over while the announced scanner is shut out', () => {
    const verify = ['tail /var/log/auth.log', 'cat /var/mail/user', NOTHING];
    const rule = (flag) => `sudo iptables ${flag} INPUT -s 10.40.0.0/16 -j DROP`;
    expect(scoreOf('knocking_on_every_door', [rule('-I'), ...verify]).outcome).toBe('unsolved');
    expect(scoreOf('knocking_on_every_door', [rule('-I'), ...verify, rule('-D')]).outcome).toBe('solved');
  });
});

describe("a host's own check", () => {
  it('falls quiet for a while when the cache is dropped, and for good when it is mended', () => {
    const { run } = start('memory_page');
    const firesAfter = (line) => run(line, 'incident status').output.includes('Over 90% of memory');
    expect(firesAfter('sudo sysctl vm.drop_caches=3; sleep 65')).toBe(false);
    expect(firesAfter('sleep 400')).toBe(true);
    expect(firesAfter('sudo sed -i s/MemFree/MemAvailable/ /etc/monitoring/checks/*; sleep 400')).toBe(false);
  });

  it('is missed when it is removed', () => {
    const { run } = start('memory_page');
    expect(run('sudo rm /etc/cron.d/monitoring; sleep 240; incident status').output).toContain('has stopped reporting');
  });
});
