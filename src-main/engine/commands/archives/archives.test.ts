import { gunzipSync, gzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { LimitError } from '../../errors.ts';
import { INFLATED_BYTES } from '../../limits.ts';
import { sandbox } from '../../testing/sandbox.ts';
import { fromByteArray, toByteArray } from '../../text/bytes.ts';
import { block, textOf } from '../../world/files/content.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { compress, decompress } from '../../world/files/gzip.ts';

const LINES = 100_000_000;

function withHugeLog() {
  const { sh, world, host } = sandbox();
  sh('mkdir /tmp/l');
  filesAsRoot(world, host).write('/tmp/l/a.log', ['first\n', block('GET /health 200 in 3 ms\n', LINES)]);
  return (script: string) => sh(`cd /tmp/l; ${script}`);
}

const config = (...lines: string[]) => `printf '%s\\n' '/tmp/l/*.log {' '${lines.join("' '")}' '}' > /etc/r.conf`;

describe('compression', () => {
  it('makes real gzip data of small input', () => {
    expect(fromByteArray(gunzipSync(toByteArray(textOf(compress(['hello'])))))).toBe('hello');
  });

  it('shrinks a huge log to a twentieth, and gives it back after a move and a pipe', () => {
    const { stdout } = withHugeLog()(
      'gzip a.log; stat -c %s a.log.gz; mv a.log.gz /b.gz; cat /b.gz > c.gz; zgrep -c health c.gz; gunzip c.gz; wc -l < c',
    );
    const [size = 0, ...counts] = stdout.trim().split('\n').map(Number);
    expect(size / (24 * LINES)).toBeCloseTo(0.05);
    expect(counts).toEqual([LINES, LINES + 1]);
  });

  it('carries a huge log through tar', () => {
    expect(withHugeLog()('tar czf /a.tgz a.log; rm a.log; tar xf /a.tgz; wc -l < a.log').stdout).toBe(`${LINES + 1}\n`);
  });

  it('notices that a large file was cut short', () => {
    expect(withHugeLog()('gzip a.log; truncate -s 1M a.log.gz; gzip -t a.log.gz').stderr).toContain(
      'unexpected end of file',
    );
  });

  it('stops a bomb', () => {
    expect(() => decompress([fromByteArray(gzipSync(new Uint8Array(INFLATED_BYTES + 1), { level: 1 }))])).toThrow(
      LimitError,
    );
  });
});

describe('logrotate', () => {
  it('shifts, compresses late, creates, runs its script and drops the oldest', () => {
    const { stdout, stderr } = withHugeLog()(`
      ${config('rotate 2', 'compress', 'delaycompress', 'create 0600 www-data adm', 'postrotate', 'echo ran $1', 'endscript')}
      for n in 1 2 3; do logrotate -f /etc/r.conf; echo $n >> a.log; done
      ls; cat a.log.1; zcat a.log.2.gz; stat -c '%a %U' a.log`);
    expect(stderr).toBe('');
    expect(stdout).toBe(`${'ran /tmp/l/a.log\n'.repeat(3)}a.log\na.log.1\na.log.2.gz\n2\n1\n600 www-data\n`);
  });

  it('waits for the period, by its state file, and does nothing with -d', () => {
    const { stdout } = withHugeLog()(`${config('daily', 'rotate 1', 'dateext', 'dateformat -old')}
      logrotate -s /s /etc/r.conf; logrotate -df /etc/r.conf; ls
      sed -i 's/" [0-9]*/" 2001/' /s; logrotate -s /s /etc/r.conf; ls`);
    expect(stdout).toBe('a.log\na.log-old\n');
  });

  it.each([
    ['copytruncate', 'a.log'],
    ['compress', 'a.log.1'],
  ])('leaves the log whole when %s fills the disk', (directive, name) => {
    const { stdout, stderr } = withHugeLog()(
      `${config('rotate 1', directive)}; fallocate -l 4G /tmp/rest; logrotate -f /etc/r.conf; echo $?; wc -l *`,
    );
    expect(stderr).toMatch(/error: .*No space left on device/);
    expect(stdout).toBe(`1\n${LINES + 1} ${name}\n`);
  });

  it('skips a stanza with an unknown directive', () => {
    const { stdout, stderr } = withHugeLog()(`${config('rotat 1')}; logrotate -f /etc/r.conf; ls`);
    expect(stderr).toContain("error: /etc/r.conf:2 unknown option 'rotat'");
    expect(stdout).toBe('a.log\n');
  });

  it("accepts the fleet's own settings", () => {
    expect(sandbox().sh('logrotate -f /etc/logrotate.conf')).toMatchObject({ stderr: '', status: 0 });
  });
});
