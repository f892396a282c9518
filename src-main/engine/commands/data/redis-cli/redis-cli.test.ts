import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keyboard } from '../../../testing/keyboard.ts';
import { sandbox, sh } from '../../../testing/sandbox.ts';
import { COMMAND_NAMES } from './conversation.ts';

const piped = (lines: string, flags = '') => sh(`redis-cli ${flags} <<'EOF'\n${lines.replaceAll('; ', '\n')}\nEOF`);

describe('replies, as Redis 7.0 gives them', () => {
  it.each([
    ['ping; get b; echo "\\x01\\n"; echo "a', 'PONG\n(nil)\n"\\x01\\n"\nInvalid argument(s)'],
    ['set a 1 ex 300; set a 2 nx; set a 3 get keepttl; ttl a', 'OK\n(nil)\n"1"\n(integer) 300'],
    [
      '2 incr n; incrby n 9223372036854775807',
      '(integer) 1\n(integer) 2\n(error) ERR increment or decrement would overflow',
    ],
    ['rpush l a b c; rpop l 2; lrange l 5 9; type l', '(integer) 3\n1) "c"\n2) "b"\n(empty array)\nlist'],
    ['sadd s 1 1; get s', '(integer) 1\n(error) WRONGTYPE Operation against a key holding the wrong kind of value'],
    [
      'hset h a 1; hset h a 2; hgetall h; hdel h a; exists h',
      '(integer) 1\n(integer) 0\n1) "a"\n2) "2"\n(integer) 1\n(integer) 0',
    ],
    ['select 1; set a 1; scan 0; select 16', 'OK\nOK\n1) "0"\n2) 1) "a"\n(error) ERR DB index is out of range'],
    ['foo a', "(error) ERR unknown command 'foo', with args beginning with: 'a' "],
    ['config get', "(error) ERR wrong number of arguments for 'config|get' command"],
    [
      'config set dir /tmp',
      "(error) ERR CONFIG SET failed (possibly related to argument 'dir') - can't set protected config",
    ],
  ])('%s', (lines, expected) => {
    expect(piped(lines, '--no-raw')).toEqual({ stdout: `${expected}\n`, stderr: '', status: 0 });
  });
});

describe('the command line', () => {
  it.each([
    ['redis-cli -r 2 -i 0.5 incr n', '1\n2\n', '', 0],
    ['echo -n v | redis-cli -u redis://localhost:6379/3 -x set k; redis-cli -n 3 get k', 'OK\nv\n', '', 0],
    ['redis-cli set k v ex 2; sleep 3; redis-cli exists k', 'OK\n0\n', '', 0],
    ['redis-cli -e incr cart:9000', '', 'ERR value is not an integer or out of range\n', 1],
    ['redis-cli -p 6380 ping', '', 'Could not connect to Redis at 127.0.0.1:6380: Connection refused\n', 1],
    ['redis-cli -Z', '', "Unrecognized option or bad number of args for: '-Z'\n", 1],
    ['redis-cli zadd z 1 a', '', 'redis-cli: the command ZADD is not simulated\n', 2],
    ['redis-cli config get tls-port', '', 'redis-cli: the setting tls-port is not simulated\n', 2],
    ['redis-cli shutdown nosave; sleep 3; redis-cli ping', 'PONG\n', '', 0],
  ])('%s', (line, stdout, stderr, status) => {
    expect(sh(line)).toEqual({ stdout, stderr, status });
  });

  it('bounds what has no end when nobody is watching', () => {
    expect(sh('redis-cli monitor').stdout).toMatch(/^OK\n[\d.]+ \[0 127.0.0.1:\d+\] "GET" "product:\d+"\n/);
    expect(sh('redis-cli --stat | wc -l').stdout).toBe('7\n');
    expect(sh('redis-cli --latency').stdout).toBe('0 1 0.12 97\n');
  });

  it('stops at the limit on keys set by hand', () => {
    expect(sh('head -c 5M /dev/zero | redis-cli -x set big').stderr).toContain('the Redis limit');
  });
});

describe("an application's keys", () => {
  it('are the same to DBSIZE, KEYS, SCAN, INFO and --bigkeys', () => {
    const { sh: run } = sandbox();
    run('redis-cli del cart:9000; redis-cli set cart:9001 mine; redis-cli set other 1');
    const counts = [
      'dbsize',
      "keys '*' | wc -l",
      '--scan | sort -u | wc -l',
      'info keyspace | grep db0 | cut -d= -f2',
      '--bigkeys | grep Sampled',
    ].map((line) => Number(/\d+/.exec(run(`redis-cli ${line}`).stdout)));
    expect(counts[0]).toBeGreaterThan(20_000);
    expect(new Set(counts).size).toBe(1);
    expect(run('redis-cli slowlog get 1').stdout).toContain('\nkeys\n*\n');
  });

  it('can be read, and deleted while they are scanned', () => {
    const { sh: run } = sandbox();
    expect(run('redis-cli get cart:9000 | jq .id; redis-cli exists cart:09000').stdout).toBe('9000\n0\n');
    expect(
      run("redis-cli --scan --pattern 'cart:*' | xargs redis-cli del > /dev/null; redis-cli keys 'cart:*'").stdout,
    ).toBe('\n');
  });
});

describe('the prompt', () => {
  it.each([true, false])('follows the database and the connection (attended: %s)', (attended) => {
    const { type, terminal, wait } = keyboard({ attended });
    expect(type('redis-cli get a; redis-cli get a | cat')).toBe('(nil)\n\n');
    type('redis-cli');
    type('select 2');
    expect(terminal.prompt).toMatchObject({ text: '127.0.0.1:6379[2]> ', program: 'redis-cli' });
    expect(type('multi')).toContain('not simulated');
    type('shutdown');
    expect(terminal.prompt).toMatchObject({ text: 'not connected> ' });
    wait(4000);
    expect(type('dbsize')).toBe('(integer) 0\n');
    type('exit');
    expect(terminal.prompt).toMatchObject({ program: 'bash' });
  });

  it('monitors until Ctrl-C', () => {
    const { type, wait, signal } = keyboard();
    type('redis-cli');
    type('monitor');
    wait(20_000);
    expect(wait(4000)).toContain('"SET" "cart:');
    signal('INT');
    expect(type('ping')).toBe('PONG\n');
  });
});

it('lets no command line throw out of the engine', async () => {
  const word = fc.oneof(
    fc.constantFrom(
      'a',
      'b',
      'cart:9000',
      '*',
      '[',
      '',
      '0',
      '1',
      '-1',
      '64',
      '9223372036854775807',
      '1e9',
      '__proto__',
    ),
    fc.constantFrom(
      'ex',
      'nx',
      'match',
      'count',
      'id',
      'type',
      'normal',
      'maxmemory',
      'save',
      'timeout',
      'constructor',
    ),
    fc.string({ maxLength: 6 }),
  );
  const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
  const flag = fc.constantFrom(
    '',
    '',
    '',
    '',
    '-e',
    '--no-raw',
    '-x',
    '-n 1',
    '-n x',
    '-r 2',
    '-a b',
    '-p 22',
    '-u x',
    '-i 1e999',
  );
  const line = fc
    .tuple(flag, fc.constantFrom(...COMMAND_NAMES), fc.array(word, { maxLength: 4, size: 'max' }), fc.boolean())
    .map(([flags, name, words, isPiped]) =>
      isPiped
        ? `echo ${name} ${words.map(quote).join(' ')} | redis-cli ${flags}`
        : `redis-cli ${flags} ${name} ${words.map(quote).join(' ')}`,
    );
  const property = fc.property(fc.array(line, { minLength: 40, maxLength: 40 }), (lines) => {
    const { sh: run } = sandbox();
    for (const each of lines) expect(run(each).stdout).not.toMatch(/NaN|undefined|\[object/);
    run('sleep 4; systemctl restart redis; sleep 4');
  });
  await fc.assert(property, { seed: 6379, numRuns: 40 });
});
