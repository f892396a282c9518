import { describe, expect, it } from 'vitest';
import { OVER_BACKUP, oneLine, THROUGH_DC3 } from '../../faults/three-dc/detours.ts';
import { drillNamed, scoreOf, start } from '../../testing/drills.ts';
import { fleetNamed } from '../../testing/sandbox.ts';

const REROUTE = oneLine(OVER_BACKUP);
const SITE = '/etc/hadoop/conf/hdfs-site.xml';
const DRILLS = ['partition_basic', 'replication_storm', 'split_brain', 'cascading_deadlock', 'regional_wipeout'];

const outcomeOf = (id, ...lines) => scoreOf(id, lines, { root: true }).outcome;

it.each(DRILLS)('%s is not solved by restarting everything', (id) => {
  const restarts = [...fleetNamed('three-dc').services.values()].map(
    ({ host, unit }) => `console ${host} systemctl restart ${unit}`,
  );
  expect(outcomeOf(id, ...restarts)).toBe('unsolved');
  expect(outcomeOf(id, oneLine(THROUGH_DC3), ...restarts, 'sleep 40') === 'solved').toBe(id === 'partition_basic');
});

describe('the storm', () => {
  it('outlasts the partition and the drill', () => {
    const wait = `sleep ${drillNamed('regional_wipeout').minutes * 60}`;
    const { run, finish } = start('replication_storm');
    expect(run(REROUTE, wait, 'hdfs dfsadmin -report').output).toMatch(/blocks: 0\s.*queued for replication: 2\d\d/s);
    expect(run('ssh dc2_server_a iostat -dxy nvme0n1 2 1').output).toMatch(/ 99\.00\s*$/);
    expect(finish().outcome).toBe('unsolved');
  });

  it.each([
    ['hdfs dfsadmin -safemode enter', 'mitigated'],
    ['hdfs dfs -setrep 3 /', 'mitigated'],
    ['ssh dc2_server_b systemctl restart namenode', 'mitigated'],
    ['hdfs dfsadmin -setBalancerBandwidth 1m', 'unsolved'],
    [`ssh dc2_server_b "sed -i '/max-streams/d' ${SITE}"`, 'unsolved'],
    [
      `for h in dc2_server_{a,b}; do ssh $h "sed -i '/PerSec/s/>0</>20m</' ${SITE}"; hdfs dfsadmin -reconfig datanode $h:9867 start; done`,
      'solved',
    ],
  ])('after %s is %s', (line, outcome) => {
    expect(outcomeOf('replication_storm', REROUTE, 'sleep 4', line)).toBe(outcome);
  });

  it('blocks the way through dc3 until it is shaped, or stopped through the tunnel', () => {
    const [tunnel, shape, ...routes] = THROUGH_DC3.map(({ command }) => command);
    const viaTunnel = 'ssh -J dc1_router,172.31.99.2 dc2_server_b sudo hdfs dfsadmin -safemode enter';
    for (const relief of [shape, viaTunnel]) {
      const { run } = start('regional_wipeout');
      expect(run(tunnel, ...routes, 'hdfs fsck /').output).toContain('Connection timed out');
      expect(run(relief, 'sleep 4', 'hdfs fsck /').output).toContain('is HEALTHY');
    }
  });
});

describe('the full Redis', () => {
  it('stays full when the path is back', () => {
    expect(outcomeOf('cascading_deadlock', REROUTE, 'sleep 300')).toBe('unsolved');
  });

  it('can be flushed, but that signs customers out for minutes', () => {
    const flush = 'ssh dc1_server_b redis-cli flushall';
    expect(outcomeOf('cascading_deadlock', REROUTE, flush)).toBe('unsolved');
    expect(outcomeOf('cascading_deadlock', REROUTE, flush, 'sleep 240')).toBe('solved');
  });
});

it.each([
  ['hdfs dfsadmin -safemode enter', 'Superuser privilege is required'],
  ['hdfs dfs -ls /', '"dfs -ls" is not simulated'],
  ['hdfs dfs -setrep 0 /', 'expected -setrep'],
  ['sudo hdfs dfsadmin -reconfig namenode dc1_server_b:8020 start', 'failed'],
  ['patronictl edit-config', 'is not simulated'],
  ['patronictl demote ledger dc1', 'give --force'],
  ['patronictl demote ledger dc9 --force', 'dc9 is not a member'],
  ['patronictl reinit ledger dc1 --force', 'dc1 is a leader'],
  ['ledger-reconcile --apply dc1', 'dc2 is not a leader'],
])('%s is refused', (line, said) => {
  const step = start('partition_basic').run(REROUTE, line);
  expect(step.output).toContain(said);
  expect(step.status).not.toBe(0);
});
