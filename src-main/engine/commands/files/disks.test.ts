import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keyboard } from '../../testing/keyboard.ts';
import { sandbox, sh } from '../../testing/sandbox.ts';
import { weightOf } from '../../world/files/content.ts';
import { allocatedBytes, type Disk } from '../../world/files/disk.ts';
import { copyWorld, firstHost } from '../../world/world.ts';

const USED = 'df --output=used /tmp | tail -1';
const numbers = (text: string) => text.match(/\d+/g)?.map(Number) ?? [];

/** The figures that a disk keeps, less what its inodes add up to. */
function drift({ mounts, inodes, storedBytes }: Disk) {
  const all = [...inodes.values()];
  const stored = all.flatMap((inode) => inode.content).reduce((sum, segment) => sum + weightOf(segment), 0);
  const perMount = [...mounts.values()]
    .filter(({ totalBytes }) => totalBytes > 0)
    .flatMap(({ path, usedBytes, usedInodes }) => {
      const own = all.filter((inode) => inode.mount === path);
      return [usedBytes - own.reduce((sum, inode) => sum + allocatedBytes(inode), 0), usedInodes - own.length];
    });
  return [storedBytes - stored, ...perMount].filter((difference) => difference !== 0);
}

describe('disk space', () => {
  it('is the same to df, du and ls', () => {
    const { stdout } = sh(`fallocate -l 1G /tmp/a; ${USED}; du -sk /tmp; ls -sk /tmp/a`);
    const [df, du, ls] = numbers(stdout);
    expect(df).toBe(du);
    expect(ls).toBe(1024 * 1024);
    expect(df).toBeGreaterThan(1024 * 1024);
  });

  it('comes back from a deleted file only when it is closed', () => {
    const script = `fallocate -l 1G /tmp/a; exec 3</tmp/a; ${USED}; rm /tmp/a; ${USED}; exec 3<&-; ${USED}`;
    const [before = 0, held, after] = numbers(sh(script).stdout);
    expect(held).toBe(before);
    expect(after).toBe(before - 1024 * 1024);
  });

  it('runs out part-way through a move, which takes time and keeps the source', () => {
    const { sh: run, world } = sandbox();
    const start = world.now;
    const { stdout, stderr } = run(
      'fallocate -l 9G /big; mv /big /tmp; echo $?; stat -c %s /big; df --output=pcent /tmp',
    );
    expect(stderr).toBe("mv: error writing '/tmp/big': No space left on device\n");
    expect(numbers(stdout)).toEqual([1, 9 * 1024 ** 3, 100]);
    expect(world.now - start).toBeGreaterThan(20_000);
  });

  it('can be filled by dd', () => {
    expect(sh('dd if=/dev/urandom of=/tmp/a bs=1M').stderr).toContain("error writing '/tmp/a': No space left");
  });

  it('cannot be written while it is mounted read-only', () => {
    const { stderr, status } = sh('mount -o remount,ro /boot; touch /boot/a; mount -o remount,rw /boot; touch /boot/a');
    expect([stderr, status]).toEqual(["touch: cannot touch '/boot/a': Read-only file system\n", 0]);
  });

  it('adds up after any file commands, and leaves a copied world alone', async () => {
    const path = fc.constantFrom('/tmp/a', '/tmp/b', '/tmp/a/b', '/tmp/a.gz', '/boot/a', '/boot/a/b', '/etc/hosts');
    const unary = fc.constantFrom(
      'mkdir -p',
      'rm -rf',
      'echo x >>',
      'truncate -s 1G',
      'truncate -s 5',
      'fallocate -l 400M',
      'gzip',
      'gunzip',
      'shred',
    );
    const binary = fc.constantFrom('cp -a', 'cp -r', 'mv', 'ln -f', 'ln -sf', 'tar czf', 'install -D');
    const line = fc.oneof(fc.tuple(unary, path), fc.tuple(binary, path, path)).map((words) => words.join(' '));
    const summary = (disk: Disk) =>
      [...disk.inodes.values()]
        .map((inode) => [inode.size, inode.links, inode.content.length, inode.entries?.size].join())
        .join();
    const property = fc.property(fc.array(line, { minLength: 10, maxLength: 30 }), (lines) => {
      const { sh: run, world, host } = sandbox();
      run(lines.slice(0, 5).join('\n'));
      const copy = firstHost(copyWorld(world)).disk;
      const before = summary(copy);
      run(lines.slice(5).join('\n'));
      expect([drift(host.disk), drift(copy)]).toEqual([[], []]);
      expect(summary(copy)).toBe(before);
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });
});

describe('removing everything on a simulated host', () => {
  it('is refused for / itself', () => {
    const { stdout, stderr } = sh('rm -rf /; ls /etc/passwd');
    expect(stderr).toContain("rm: it is dangerous to operate recursively on '/'");
    expect(stdout).toBe('/etc/passwd\n');
  });

  it.each(['rm -rf --no-preserve-root /', 'rm -rf /*'])('works with %s, with few complaints', (line) => {
    const { stdout, stderr } = sh(`${line}; [[ -e /etc ]] || echo gone`);
    expect(stdout).toBe('gone\n');
    expect(stderr.split('\n').length).toBeLessThan(10);
  });
});

it('ls uses columns and colours on a screen', () => {
  expect(keyboard().type('ls -d /etc /usr')).toContain('\x1b[01;34m/etc\x1b[0m  \x1b[01;34m/usr');
});
