import { describe, expect, it } from 'vitest';
import { keyboard } from '../../../testing/keyboard.ts';
import { sandbox, sh } from '../../../testing/sandbox.ts';
import { mountOf } from '../../../world/files/disk.ts';
import { filesAsRoot } from '../../../world/files/files.ts';

describe('sed -i', () => {
  it('loses nothing on a full disk', () => {
    const { sh, world, host } = sandbox();
    const files = filesAsRoot(world, host);
    sh('mkdir /etc/d; echo old > /etc/d/f');
    const mount = mountOf(host.disk, files.stat('/etc/d'));
    mount.usedBytes = mount.totalBytes;
    expect(sh('sed -i.bak s/old/new/ /etc/d/f')).toMatchObject({
      status: 4,
      stderr: expect.stringContaining('No space'),
    });
    expect([files.list('/etc/d'), files.read('/etc/d/f')]).toEqual([['f'], 'old\n']);
  });

  it('needs a writable directory', () => {
    expect(keyboard().type('sed -i 1d /etc/hosts')).toMatch(/temporary file \/etc\/sed\w{6}: Permission denied/);
  });

  it('keeps the owner', () => {
    expect(sh('cd /tmp; echo a > f; chown user f; sed -i p f; stat -c %U f').stdout).toBe('user\n');
  });
});

describe('sed at scale', () => {
  it.each([':a;ba', ':a;s/.*/&&/;ta', ':a;H;G;ba', 'G;D'])('stops %s at a limit', (script) => {
    expect(sh(`echo x | sed '${script}'`).stderr).toContain('limit');
  });

  it('gets through a log of 50,000 lines', () => {
    const line = '203.0.113.7 - - [12/Mar/2024:13:58:15 +0000] "GET /api/orders?page=1 HTTP/1.1" 200 7144 took 495ms';
    const script = `yes '${line}' | head -n 50000 | sed -E 's/.*took ([0-9]+)ms.*/\\1/' | grep -c '^495$'`;
    expect(sh(script)).toEqual({ stdout: '50000\n', stderr: '', status: 0 });
  });
});
