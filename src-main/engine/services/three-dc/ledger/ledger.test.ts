import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Frame } from '#shared/panels.ts';
import { OVER_BACKUP, oneLine } from '../../../faults/three-dc/detours.ts';
import { scoreOf, start } from '../../../testing/drills.ts';
import { fleetNamed, sandbox } from '../../../testing/sandbox.ts';
import { attachmentAt } from '../../../world/network/links.ts';
import { hostNamed } from '../../../world/world.ts';
import { frameOf } from '../../monitoring/health.ts';
import { liveRows } from '../../postgres/cluster.ts';
import { TOTAL_BLOCKS } from '../hdfs/blocks.ts';
import { leads, ownRows, tableOn } from './replica.ts';

const REROUTE = oneLine(OVER_BACKUP);
const DEMOTE = 'patronictl demote ledger dc2 --force';
const RECONCILE = 'ledger-reconcile --apply dc2';
const REINIT = 'patronictl reinit ledger dc2 --force';
const onDc2 = (edit) => `console dc2_server_a "sed -i '${edit}' /etc/patroni/patroni.yml; systemctl reload patroni"`;
const ALONE = onDc2('s/partner_addrs:.*/partner_addrs: []/');
const REWINDING = onDc2('s/rewind: false/rewind: true/');

function fleet() {
  const box = sandbox(1, fleetNamed('three-dc'));
  const { world } = box;
  const [dc1, dc2] = ['dc1_server_a', 'dc2_server_a'].map((name) => ({ world, host: hostNamed(world, name) }));
  const kept = () => liveRows(tableOn(dc1)) + ownRows(dc2, dc1).length;
  // The servers' meters count what they acknowledged, and know nothing of how the copies are kept.
  let acknowledged = kept();
  box.machine.onTick = () => {
    for (const name of ['ledger-dc1', 'ledger-dc2']) {
      const { requests = 0, errors = 0 } = world.meters.get(name) ?? {};
      acknowledged += requests - errors;
    }
  };
  return {
    ...box,
    dc1,
    dc2,
    cut() {
      attachmentAt(world, 'dc1_router', 'fibre0').link.isCut = true;
      box.sh('sleep 90');
    },
    sql: (dc, text) => box.sh(`psql -h ${dc}_server_a -U app ledger -Atc "${text}"`),
    unaccounted: () => acknowledged - kept() - world.tally.lostRows,
  };
}

function split() {
  const box = fleet();
  box.sh(ALONE);
  box.cut();
  box.sh(REROUTE);
  return box;
}

describe('as installed', () => {
  it('streams to a replica that takes no writes', () => {
    const { sql } = fleet();
    expect(sql('dc1', 'select application_name, state from pg_stat_replication').stdout).toBe('dc2|streaming\n');
    expect(sql('dc2', 'select pg_is_in_recovery(), key from ledger where id = 1').stdout).toBe('t|txn_1000\n');
    expect(sql('dc2', 'delete from ledger').stderr).toContain('read-only transaction');
  });

  it('keeps one leader through a partition, and catches up after it', () => {
    const { sh, cut, dc1, dc2, world } = fleet();
    cut();
    expect([leads(dc1), leads(dc2)]).toEqual([true, false]);
    expect(frameOf(world, 0).services.find(({ name }) => name === 'patroni-dc1').gauges[0].value).toBeGreaterThan(200);
    expect(sh(`${REROUTE}; sleep 10; patronictl list`).stdout).toMatch(/dc2 .* streaming \| +1 \| +0 \|/);
    expect(ownRows(dc1, dc2)).toEqual([]);
  });

  it('fails over when the leader loses its majority, unless it is paused', () => {
    const isolate = 'ssh dc1_router ip link set wan13 down';
    const [free, paused] = [fleet(), fleet()];
    free.sh(isolate);
    paused.sh(`patronictl pause; ${isolate}`);
    for (const box of [free, paused]) box.cut();
    expect([leads(free.dc1), leads(free.dc2)]).toEqual([false, true]);
    expect([leads(paused.dc1), leads(paused.dc2)]).toEqual([true, false]);
  });

  it('switches over with no failed request', () => {
    const { sh, dc2, world } = fleet();
    expect(sh('patronictl switchover --force; sleep 60; patronictl history').stdout).toMatch(/\| dc2 +\|/);
    expect(leads(dc2)).toBe(true);
    expect(world.tally).toMatchObject({ failed: 0, lostRows: 0 });
  });
});

describe('with two leaders', () => {
  it('gives one key to two transfers, and keeps both when they are merged', () => {
    const { sh, sql, world, unaccounted } = split();
    const [key, amount] = sql('dc2', "select key, amount from ledger where written_in = 'dc2' limit 1")
      .stdout.trim()
      .split('|');
    expect(sql('dc1', `select written_in, amount = ${amount} from ledger where key = '${key}'`).stdout).toBe('dc1|f\n');
    sh(DEMOTE);
    const total = "select count(*), sum(amount) from ledger where written_in = 'dc2'";
    const before = sql('dc2', total).stdout;
    expect(sh(RECONCILE).status).toBe(0);
    expect(sql('dc1', total).stdout).toBe(before);
    expect(sql('dc2', `select amount from ledger where merged_from = '${key}'`).stdout).toBe(`${amount}\n`);
    expect([world.tally.lostRows, unaccounted()]).toEqual([0, 0]);
  });

  it.each([REINIT, `${REWINDING}; sleep 4`])("loses exactly the demoted side's own writes to: %s", (line) => {
    const { sh, dc1, dc2, world } = split();
    sh(DEMOTE);
    const own = ownRows(dc2, dc1).length;
    sh(line);
    expect(own).toBeGreaterThan(100);
    expect(world.tally.lostRows).toBe(own);
  });

  it('loses what arrives during a merge from a side that still leads', () => {
    const { sh, world, unaccounted } = split();
    expect(sh(RECONCILE).stdout).toContain(`rewound dc2: ${world.tally.lostRows} writes discarded`);
    expect(world.tally.lostRows).toBeGreaterThan(10);
    expect(unaccounted()).toBe(0);
  });

  it('may keep either side', () => {
    const { sh, world, unaccounted } = split();
    expect(sh('patronictl demote ledger dc1 --force && ledger-reconcile --apply dc1').status).toBe(0);
    expect([world.tally.lostRows, unaccounted()]).toEqual([0, 0]);
  });
});

describe('split_brain', () => {
  const solution = () =>
    start('split_brain')
      .episode.solution()
      .map(({ command }) => command);

  it.each([
    ['reinitialising in place of the merge', (line) => (line === RECONCILE ? REINIT : line), 'unsolved'],
    ['merging before the demotion', (line) => (line === DEMOTE ? RECONCILE : line), 'unsolved'],
    ['the right order', (line) => line, 'solved'],
  ])('after %s', (_name, change, outcome) => {
    const card = scoreOf('split_brain', solution().map(change));
    expect(card.outcome).toBe(outcome);
    expect(card.harms.map(({ kind }) => kind)).toEqual(outcome === 'solved' ? [] : ['data-loss']);
  });
});

it('accounts for every write and every block, whatever an operator does', async () => {
  const member = fc.constantFrom('dc1', 'dc2');
  const tools = (name) => [
    `patronictl demote ledger ${name} --force`,
    `patronictl reinit ledger ${name} --force`,
    `patronictl failover --candidate ${name} --force`,
    `patronictl switchover --candidate ${name} --force`,
    `ledger-reconcile --apply ${name}`,
    `patronictl demote ledger ${name} --force; ledger-reconcile --apply ${name}`,
  ];
  const unit = fc.constantFrom('a patroni', 'a postgres', 'a api', 'b datanode', 'b namenode', 'b redis');
  const command = fc.oneof(
    { weight: 3, arbitrary: member.chain((name) => fc.constantFrom(...tools(name))) },
    fc
      .tuple(member, unit, fc.constantFrom('stop', 'restart', 'kill -s KILL', 'kill -s STOP'))
      .map(([name, where, verb]) => {
        const [server, service] = where.split(' ');
        return `console ${name}_server_${server} systemctl ${verb} ${service}`;
      }),
    fc.constantFrom(REROUTE, REWINDING, 'ssh dc1_router ip route del 10.2.0.0/16', 'patronictl pause', 'sleep 70'),
    fc.constantFrom('dfs -setrep 1 /', 'dfs -setrep 9 /', 'dfsadmin -safemode enter').map((words) => `hdfs ${words}`),
  );
  const property = fc.property(fc.array(command, { minLength: 4, maxLength: 10 }), (lines) => {
    const { sh, world, unaccounted } = split();
    for (const line of lines) {
      sh(`${line}; sleep 4`);
      expect(unaccounted()).toBe(0);
      const { batches } = hostNamed(world, 'dc2_server_b').stores.get('/data/hdfs/name');
      expect(batches.reduce((sum, { blocks }) => sum + blocks, 0)).toBe(TOTAL_BLOCKS);
      const { alerts: _, ...figures } = Frame.parse(frameOf(world, 0));
      expect(JSON.stringify(figures)).not.toMatch(/:-\d/);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
}, 120_000);
