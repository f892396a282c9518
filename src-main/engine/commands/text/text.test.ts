import { describe, expect, it } from 'vitest';
import { keyboard } from '../../testing/keyboard.ts';
import { sandbox, sh } from '../../testing/sandbox.ts';
import { block } from '../../world/files/content.ts';
import { filesAsRoot } from '../../world/files/files.ts';

function withHugeLog() {
  const { world, host, sh } = sandbox();
  filesAsRoot(world, host).write('/root/huge', ['first\n', block('one\ntwo\n'.repeat(100), 1_000_000), 'last\n']);
  return (script: string) => sh(`cd /root; ${script}`);
}

describe('a huge file', () => {
  it.each([
    ['cat huge huge | wc -l', '400000004\n'],
    ['cat huge | tail -n 3', 'one\ntwo\nlast\n'],
    ['head -n 150000000 huge | tail -n 1', 'one\n'],
    ['tail -n +200000001 huge', 'two\nlast\n'],
    ['tail -n 100000001 huge | wc -c', '400000005\n'],
    ['head -c -7 huge | tail -c 3', '\ntw'],
    ['tac huge | head -n 3', 'last\ntwo\none\n'],
    ['tr -d o < huge | wc -c', '600000011\n'],
    ['split -b 500M huge; cat xab | wc -c', '275712011\n'],
    ['cmp huge huge && diff huge huge && echo same', 'same\n'],
  ])('%s', (script, stdout) => expect(withHugeLog()(script)).toEqual({ stdout, stderr: '', status: 0 }));
});

describe('explosive input stops at a named limit', () => {
  it.each([
    'yes | sort',
    'seq 1e18 > /dev/null',
    'tail /dev/zero',
    'od /dev/zero',
    'sha512sum /dev/zero',
    'shuf -re a > /dev/null',
    'echo a | nl -w 99999999999',
    "echo a | tr a '[b*99999999999]'",
    'diff <(seq 20000) <(seq 20000 | tac)',
    'yes a | head -20000 > /tmp/a; join /tmp/a /tmp/a > /dev/null',
    "expr $(yes '(' | head -5000)",
  ])('%s', (script) => expect(sh(script).stderr).toMatch(/limit/));
});

describe('a log of 50,000 lines fits in the work limit', () => {
  it.each(['sort -k2,2 -k1,1nr | uniq -c', "cut -d' ' -f2,4", 'tr a-z A-Z', 'tac', 'cat -n', 'rev', 'column -t', 'nl'])(
    '%s',
    (tool) => {
      const { world, host, sh } = sandbox();
      const lines = Array.from({ length: 50_000 }, (_, at) => `${(at * 7919) % 50_000} GET /${'x'.repeat(84)} 200\n`);
      filesAsRoot(world, host).write('/root/log', lines.join(''));
      expect(sh(`cat /root/log | ${tool} | wc -l`)).toEqual({ stdout: '50000\n', stderr: '', status: 0 });
    },
  );
});

describe('following a file', () => {
  function following(command: string) {
    const { world, host, type, wait } = keyboard();
    const files = filesAsRoot(world, host);
    files.write('/tmp/log', 'old\n');
    return { files, first: type(command), next: () => wait(1000).replaceAll('\r', '') };
  }

  it('prints what is added, and starts again after truncation', () => {
    const { files, first, next } = following('tail -f /tmp/log');
    expect(first).toContain('old');
    files.write('/tmp/log', 'more\n', 'append');
    expect(next()).toBe('more\n');
    files.write('/tmp/log', 'new\n');
    expect(next()).toBe('tail: /tmp/log: file truncated\nnew\n');
  });

  it.each([
    ['-f', 'late\n'],
    ['-F', "late\ntail: '/tmp/log' has been replaced;  following new file\nfresh\n"],
  ])('%s across a rotation', (flag, expected) => {
    const { files, next } = following(`tail ${flag} /tmp/log`);
    files.rename('/tmp/log', '/tmp/log.1');
    files.write('/tmp/log.1', 'late\n', 'append');
    files.write('/tmp/log', 'fresh\n');
    expect(next()).toBe(expected);
  });

  it('ends with the process that it watches, or with its reader', () => {
    const script = 'cd /tmp; echo a > f; (sleep 2; echo b >> f) & tail -f --pid $! f; tail -f f | head -1';
    expect(sh(script).stdout).toBe('a\nb\na\n');
  });
});

it('dos2unix converts in place and keeps the mode', () => {
  const script =
    "cd /tmp; printf '#!/bin/sh\\r\\necho hi\\r\\n' > s; chmod 755 s; dos2unix s; ./s; unix2dos < s | wc -c";
  expect(sh(script)).toEqual({
    stdout: 'hi\n20\n',
    stderr: 'dos2unix: converting file s to Unix format...\n',
    status: 0,
  });
});

it.each(['TZ=Asia/Tokyo date', 'date 031214002024'])('%s is refused aloud', (script) => {
  expect(sh(script)).toMatchObject({ stdout: '', stderr: expect.stringContaining('not simulated'), status: 2 });
});
