import { expect, it } from 'vitest';
import { start } from '../../testing/drills.ts';
import { askPrimary } from './props.ts';

const DATA = '/var/lib/postgresql/15/main';
const CHECKOUT = "curl -s -o /dev/null -w '%{http_code}' -X POST web-1:8080/api/checkout";

it('starts again once the log before the checkpoint is removed, but keeps the dead slot', () => {
  const { run, episode } = start('wal_slot');
  expect(run('ssh db-1 sudo systemctl start postgres').status).toBe(1);
  const kept = /REDO WAL file: +(\w+)/.exec(run(`ssh db-1 sudo pg_controldata ${DATA}`).output)[1];
  expect(run(`ssh db-1 sudo pg_archivecleanup ${DATA}/pg_wal ${kept}`).status).toBe(0);
  expect(run('ssh db-1 sudo systemctl start postgres').status).toBe(0);
  expect(episode.assess()).toMatchObject({ outcome: 'mitigated', harms: [] });
});

it('refuses inserts on a full volume, while reads go on', () => {
  const { run } = start('grant_revoked');
  run(askPrimary('grant all on orders, orders_id_seq to app'));
  expect(run(CHECKOUT).output).toBe('201');
  run('ssh db-1 sudo dd if=/dev/zero of=/var/lib/postgresql/filler bs=1M');
  const { output } = run(
    askPrimary('insert into orders (customer_id, total) values (1, 1)', 'select max(id) > 0 as reads from orders'),
  );
  expect(output).toMatch(/could not extend file .*No space left on device/);
  expect(output).toMatch(/reads \n-+\n t/);
});

it('blocks checkouts during a plain build of an index, and not during a concurrent one', () => {
  const checkoutDuring = (how) => {
    const { run } = start('missing_index');
    run(
      'deploy rollback; sleep 20',
      `${askPrimary(`create index ${how} on orders (status)`)} > /dev/null &`,
      'sleep 2',
    );
    return run(CHECKOUT).output.slice(0, 3);
  };
  expect([checkoutDuring(''), checkoutDuring('concurrently')]).toEqual(['500', '201']);
});
