import { expect, it } from 'vitest';
import { start } from '../../testing/drills.ts';
import { setWebhooks } from './merchants.ts';

const DRILL = 'the_long_way_back';
const BRING_BACK = 'ledger-reconcile --apply dc1; sleep 10; patronictl switchover --force';
const KEEP = setWebhooks('max_age_seconds', 9000);
const gauge = (run, name) =>
  Number(run(`curl -s localhost:8090/metrics | awk '/^webhooks_${name}/ { print $2 }'`).output);

it('loses all that dc2 took when the runbook is followed', () => {
  const { run, episode } = start(DRILL);
  const taken = Number(/only in dc2: (\d+)/.exec(run('ledger-reconcile dc1').output)[1]);
  run('patronictl failover --candidate dc1 --force; sleep 10');
  const lost = Number(/([\d,]+) rows/.exec(episode.assess().verdict)[1].replace(',', ''));
  expect(taken).toBeGreaterThan(3000);
  expect(lost - taken).toSatisfy((more) => more >= 0 && more < 100);
});

it('sets late webhooks aside until they are replayed', () => {
  const { run, episode } = start(DRILL);
  run(BRING_BACK);
  expect(gauge(run, 'expired')).toBeGreaterThan(1000);
  expect(episode.assess().outcome).toBe('mitigated');
  run(KEEP, 'sudo curl -X POST localhost:8090/replay');
  expect(gauge(run, 'expired')).toBe(0);
});

it("works off the backlog only below the gateway's limit", () => {
  const drainedAt = (perSecond) => {
    const { run } = start(DRILL);
    run(KEEP, BRING_BACK, setWebhooks('per_second', perSecond));
    const before = gauge(run, 'waiting');
    run('sleep 120');
    return before - gauge(run, 'waiting');
  };
  expect(drainedAt(20)).toBeGreaterThan(1400);
  expect(drainedAt(200)).toBeLessThan(0);
});
