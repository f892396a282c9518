import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keyboard } from '../../../testing/keyboard.ts';
import { sandbox } from '../../../testing/sandbox.ts';

const ADMIN = 'sudo -u postgres psql shop';
const APP = 'PGPASSWORD=example-only psql -h 127.0.0.1 -U app shop';
const CONFIG = '/etc/postgresql/15/main';
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

function database() {
  const { sh, world } = sandbox();
  const command = (queries) => `${ADMIN} -qAt ${queries.map((query) => `-c ${quoted(query)}`).join(' ')}`;
  const sql = (...queries) => {
    const { stdout, stderr } = sh(command(queries));
    return (stdout + stderr).trimEnd();
  };
  const inBackground = (query) => sh(`nohup ${command([query])} >>/tmp/background 2>&1 & sleep 1`);
  const checkout = () => sh("sleep 20; curl -s -o /dev/null -w '%{http_code}' -X POST localhost/api/checkout").stdout;
  return { sh, world, sql, inBackground, checkout };
}

describe('connecting', () => {
  it.each([
    ['psql', 'on socket "/var/run/postgresql/.s.PGSQL.5432" failed: FATAL:  role "root" does not exist'],
    ['psql -U postgres', 'FATAL:  Peer authentication failed for user "postgres"'],
    ['psql -h localhost -U app shop', '"localhost" (127.0.0.1), port 5432 failed: fe_sendauth: no password supplied'],
    ['psql postgresql://app:wrong@localhost/shop', 'FATAL:  password authentication failed for user "app"'],
    ['sudo -u postgres psql nope', 'FATAL:  database "nope" does not exist'],
    [`systemctl stop postgres; ${ADMIN}`, 'No such file or directory\n\tIs the server running locally'],
    [`systemctl stop postgres; ${APP}`, 'Connection refused\n\tIs the server running on that host'],
  ])('%s fails with status 2', (script, message) => {
    expect(sandbox().sh(script)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });

  it('keeps the last slots for superusers', () => {
    const { sh, sql } = database();
    sh(`echo 'max_connections = 11' >> ${CONFIG}/postgresql.conf; systemctl restart postgres; sleep 10`);
    expect(sh(APP).stderr).toContain('remaining connection slots are reserved');
    expect(sql("select count(*) from pg_stat_activity where usename = 'app'")).toBe('8');
  });

  it('follows pg_hba.conf once it is reloaded', () => {
    const { sh } = database();
    sh(`sed -i s/scram-sha-256/reject/ ${CONFIG}/pg_hba.conf`);
    expect(sh(APP).status).toBe(0);
    expect(sh(`systemctl reload postgres; ${APP}`).stderr).toContain(
      'pg_hba.conf rejects connection for host "127.0.0.1"',
    );
  });

  it('answers pg_isready and pg_lsclusters', () => {
    const { sh } = database();
    expect(sh('pg_isready -h localhost')).toMatchObject({
      stdout: 'localhost:5432 - accepting connections\n',
      status: 0,
    });
    expect(sh('pg_ctlcluster 15 main stop; pg_lsclusters -h; pg_isready -q')).toMatchObject({
      stdout: expect.stringMatching(/^15 main 5432 down /),
      status: 2,
    });
  });
});

describe('output', () => {
  const query = `-c "select 1 as id, 49.90 as total, null as note, 'a,b' as s"`;
  it.each([
    ['', ' id | total | note |  s  \n----+-------+------+-----\n  1 | 49.90 |      | a,b\n(1 row)\n\n'],
    ['-x', '-[ RECORD 1 ]\nid    | 1\ntotal | 49.90\nnote  | \ns     | a,b\n\n'],
    ['-At -F:', '1:49.90::a,b\n'],
    ['--csv', 'id,total,note,s\n1,49.90,,"a,b"\n'],
  ])('with the flags "%s"', (flags, stdout) => {
    expect(sandbox().sh(`${ADMIN} ${flags} ${query}`)).toEqual({ stdout, stderr: '', status: 0 });
  });

  it('points at a mistake, and goes on in a script unless told to stop', () => {
    const { sh } = database();
    const stderr = 'ERROR:  relation "nope" does not exist\nLINE 1: select * from nope\n                      ^\n';
    expect(sh(`${ADMIN} -c 'select * from nope'`)).toEqual({ stdout: '', stderr, status: 1 });
    const script = `printf 'select 1/0;\\nselect\\n2' | ${ADMIN} -At`;
    expect(sh(script)).toEqual({ stdout: '2\n', stderr: 'ERROR:  division by zero\n', status: 0 });
    expect(sh(`${script} -v ON_ERROR_STOP=1`)).toMatchObject({ stdout: '', status: 3 });
  });

  it('says what is not simulated', () => {
    expect(database().sql('savepoint here')).toBe('psql: SAVEPOINT is not simulated');
  });
});

describe('settings', () => {
  it('applies some on a reload and others only on a restart', () => {
    const { sh, sql } = database();
    sql('alter system set max_connections = 200', "alter system set work_mem = '8192kB'", 'select pg_reload_conf()');
    expect(sql('show work_mem', 'show max_connections', 'select name from pg_settings where pending_restart')).toBe(
      '8MB\n100\nmax_connections',
    );
    sh('systemctl restart postgres');
    expect(sql('show max_connections')).toBe('200');
  });

  it('survives a reload of a bad file, but not a restart', () => {
    const { sh, sql } = database();
    sh(`echo 'max_conections = 5' >> ${CONFIG}/postgresql.conf; systemctl reload postgres`);
    expect(sql('select 1')).toBe('1');
    expect(sh('systemctl restart postgres; journalctl -u postgres').stdout).toContain(
      'unrecognized configuration parameter "max_conections"',
    );
    expect(sh('pg_isready -q').status).toBe(2);
  });

  it("refuses the app's writes in read-only mode", () => {
    const { sql, checkout } = database();
    sql('alter system set default_transaction_read_only = on', 'select pg_reload_conf()');
    expect(checkout()).toBe('500');
    expect(sql('delete from orders')).toBe('ERROR:  cannot execute DELETE in a read-only transaction');
    sql('alter system reset default_transaction_read_only', 'select pg_reload_conf()');
    expect(checkout()).toBe('201');
  });
});

describe('locks', () => {
  it.each(['pg_terminate_backend', 'pg_cancel_backend'])('block the app until %s', (remedy) => {
    const { sh, sql, inBackground, checkout } = database();
    inBackground('begin; lock table orders; select pg_sleep(900)');
    expect(checkout()).toMatch(/^5/);
    const holder = sql('select pid from pg_locks where granted');
    expect(sql("select distinct pg_blocking_pids(pid) from pg_stat_activity where usename = 'app'")).toBe(
      `{${holder}}`,
    );
    expect(sh("pgrep -fc 'app shop .* waitin[g]$'").stdout).toBe('8\n');
    expect(sql("set lock_timeout = '1s'", 'select 1 from orders')).toBe(
      'ERROR:  canceling statement due to lock timeout',
    );
    expect(sql(`select ${remedy}(${holder})`)).toBe('t');
    expect(checkout()).toBe('201');
  });

  it('break a deadlock over rows', () => {
    const { sh, inBackground } = database();
    const touch = (id) => `update products set stock = stock where id = ${id}`;
    inBackground(`${touch(1)}; select pg_sleep(3); ${touch(2)}`);
    inBackground(`${touch(2)}; select pg_sleep(3); ${touch(1)}`);
    expect(sh('sleep 10; grep -c "deadlock detected" /tmp/background').stdout).toBe('1\n');
  });

  it('end every session when a backend is killed', () => {
    const { sh, checkout } = database();
    expect(sh(`kill -9 $(pgrep -f '^postgres: .* app' | head -1); pg_isready`).stdout).toContain(
      'rejecting connections',
    );
    expect(checkout()).toBe('201');
  });
});

describe('data', () => {
  it.each([
    ['delete from orders where id <= 10', 10],
    ['begin; delete from orders where id <= 10; rollback', 0],
    ['begin; drop table products', 0],
    ['delete from products; select 1/0', 0],
    ['update products set stock = -1 where id in (1, 2)', 2],
    ['update products set stock = stock', 0],
    ['truncate products', 1840],
    ['drop table products', 1840],
    ['create table notes (n int); insert into notes values (1); drop table notes', 0],
  ])('%s loses %i rows', (query, lost) => {
    const { sql, world } = database();
    sql(query);
    expect(world.tally.lostRows).toBe(lost);
  });

  it('is dumped with a line for each row and a key at the end', () => {
    const { sh } = database();
    expect(sh('sudo -u postgres pg_dump -t products shop | grep -c SKU-').stdout).toBe('1840\n');
    expect(sh('sudo -u postgres pg_dump shop | tail -2').stdout).toMatch(/^\\unrestrict \w{63}\n\n$/);
  });
});

it('prompts for more, shows the state of the transaction, and rolls back on leaving', () => {
  const { terminal, type, signal, world } = keyboard();
  const promptAfter = (line) => {
    type(line);
    return terminal.prompt?.text;
  };
  const lines = [ADMIN, 'begin;', 'delete from products', "where sku <> '", "';", 'selec;'];
  expect(lines.map(promptAfter)).toEqual(['shop=# ', 'shop=*# ', 'shop-*# ', "shop'*# ", 'shop=*# ', 'shop=!# ']);
  expect(type('commit;')).toBe('ROLLBACK\n');
  type('select pg_sleep(100);');
  expect(signal('INT')).toContain('canceling statement due to user request');
  expect(type('select pg_terminate_backend(pg_backend_pid());')).toContain('Attempting reset: Succeeded.');
  type('begin; truncate orders;');
  expect(promptAfter('\\q')).toContain('$');
  expect(world.tally.lostRows).toBe(0);
});

it('never crashes, whatever it is sent', async () => {
  const starts =
    'select,select * from,begin,commit,lock,set,reset,show,alter system set,alter role app,alter database shop,create table t,create index on,drop index,truncate,vacuum,explain,explain select * from products where,insert into products,update products set,delete from products where,\\d,\\dt,\\x,\\pset,\\c,\\set';
  const words = `products pg_locks pg_stat_activity pg_settings id pid work_mem a.b constructor = ( ) , ; * ' " -1 1 'x' to set all default values int password null ::regclass $$ /* \\ pg_blocking_pids(1)`;
  const line = fc.tuple(
    fc.constantFrom(...starts.split(',')),
    fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 5 }),
  );
  const { sh } = database();
  await fc.assert(
    fc.property(line, ([start, rest]) => {
      expect(sh(`echo ${quoted([start, ...rest].join(' '))} | ${ADMIN}`).status).toBeLessThanOrEqual(2);
    }),
    { seed: 15, numRuns: 500 },
  );
});

it.each([
  ['select sum(blks_hit) from pg_stat_database', 'psql: the column blks_hit is not simulated'],
  ['select d.datminmxid from pg_database d', 'psql: the column datminmxid is not simulated'],
  ['select blks_hit from pg_database', expect.stringContaining('column "blks_hit" does not exist')],
  [
    'select datname, datallowconn, pg_size_pretty(pg_database_size(oid)) from pg_database where datistemplate',
    'template1|t|7453 kB\ntemplate0|f|7453 kB',
  ],
  ["select string_agg(distinct state, ','), count(distinct state) from pg_stat_activity", 'active,idle|2'],
  ['select array_agg(distinct usename) from pg_stat_activity', '{app,postgres,NULL}'],
])('answers %s', (query, answer) => {
  expect(database().sql(query)).toEqual(answer);
});
