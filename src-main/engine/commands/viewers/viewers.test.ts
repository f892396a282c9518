import headless from '@xterm/headless';
import { describe, expect, it } from 'vitest';
import { keyboard } from '../../testing/keyboard.ts';
import { sh } from '../../testing/sandbox.ts';
import { block } from '../../world/files/content.ts';
import { mountOf } from '../../world/files/disk.ts';
import { filesAsRoot } from '../../world/files/files.ts';

function session(user = 'root') {
  const board = keyboard({ user });
  Object.assign(board.terminal, { columns: 60, rows: 6 });
  const xterm = new headless.Terminal({ cols: 60, rows: 6, convertEol: true, allowProposedApi: true });
  const show = async (output: string) => {
    await new Promise<void>((resolve) => xterm.write(output, resolve));
    const { active } = xterm.buffer;
    return Array.from({ length: 6 }, (_, row) => active.getLine(active.baseY + row)?.translateToString(true));
  };
  const press = (keys: string) => show([...keys].map((key) => board.send({ kind: 'key', key })).join(''));
  const run = (line: string) => show(board.type(line));
  return { ...board, xterm, show, press, run, files: filesAsRoot(board.world, board.host) };
}

describe('less', () => {
  it('pages and searches a pipe, and gives the screen back', async () => {
    const { run, press, xterm, terminal } = session();
    expect(await run('seq 100 | less')).toEqual(['1', '2', '3', '4', '5', ':']);
    expect((await press(' jjk'))[0]).toBe('7');
    expect(await press('G')).toEqual(['96', '97', '98', '99', '100', '(END)']);
    expect((await press('?^4.\rnnN'))[0]).toBe('48');
    expect((await press('/zz\r'))[5]).toBe('Pattern not found');
    expect((await press('20g'))[0]).toBe('20');
    await press('q');
    expect([xterm.buffer.active.type, terminal.prompt.kind]).toEqual(['normal', 'line']);
  });

  it('numbers and searches a huge file', async () => {
    const { run, press, files } = session();
    files.write('/tmp/huge', ['first\n', block('again\n', 500_000_000), 'needle\n']);
    expect((await run('less -N +G /tmp/huge'))[4]).toBe('500000002 needle');
    expect((await press('?first\r'))[0]).toBe('      1 first');
    expect((await press('/needle\r'))[0]).toBe('500000002 needle');
  });

  it('wraps or cuts long lines, and shows control characters as text', async () => {
    const { run, press, files } = session();
    files.write('/tmp/f', `${'x'.repeat(61)}\n\x1b[2Jb\n`);
    expect((await run('less /tmp/f')).slice(1, 4)).toEqual(['x', 'ESC[2Jb', '~']);
    expect((await press('-S'))[1]).toBe('ESC[2Jb');
  });

  it('follows a file until Ctrl-C', async () => {
    const { run, show, wait, signal, files } = session();
    files.write('/tmp/f', 'old\n');
    await run('less +F /tmp/f');
    files.write('/tmp/f', 'new\n', 'append');
    expect((await show(wait(1000))).slice(0, 2)).toEqual(['old', 'new']);
    expect((await show(signal('INT') + wait(1000)))[5]).toBe('(END)');
  });

  it('restores the screen at the work limit', async () => {
    const { run, xterm } = session();
    await run('less +G /dev/urandom');
    expect(xterm.buffer.active.type).toBe('normal');
  });

  it('just prints what fits with -F, or without a screen', () => {
    expect(session().type('seq 2 | less -F')).toBe('1\n2\n');
    expect(sh('seq 2 | less; seq 1 | more').stdout).toBe('1\n2\n1\n');
  });
});

describe('watch', () => {
  it('redraws, and with -g leaves on a change', async () => {
    const { run, show, wait, files, xterm } = session();
    files.write('/tmp/f', 'one\n');
    expect(await run('watch -g -n 1 cat /tmp/f')).toContain('one');
    expect((await show(wait(1000)))[0]).toMatch(/^Every 1.0s: cat/);
    files.write('/tmp/f', 'two\n');
    await show(wait(1000));
    expect(xterm.buffer.active.type).toBe('normal');
  });

  it('runs once without a screen', () => {
    expect(sh('watch echo hi')).toEqual({ stdout: 'hi\n', stderr: expect.stringContaining('ran once'), status: 0 });
  });
});

describe('editors', () => {
  it('saves, and leaves when asked', () => {
    const { type, send, terminal, files } = session();
    type('vi /tmp/new');
    send({ kind: 'edit', text: 'a\n', quit: false });
    expect(terminal.prompt).toMatchObject({ message: '"/tmp/new" 1L, 2B written', failed: false });
    send({ kind: 'edit', text: 'b\n', quit: true });
    expect([files.read('/tmp/new'), terminal.prompt.kind]).toEqual(['b\n', 'line']);
  });

  it.each([
    ['user', 'Permission denied'],
    ['root', 'No space left on device'],
  ])('loses neither text when a save by %s fails with %s', (user, reason) => {
    const { type, send, terminal, files, host } = session(user);
    files.write('/etc/kept', 'old\n');
    const mount = mountOf(host.disk, files.stat('/etc/kept'));
    mount.usedBytes = mount.totalBytes;
    const text = 'new\n'.repeat(2000);
    type('nano /etc/kept');
    send({ kind: 'edit', text, quit: true });
    expect(terminal.prompt).toMatchObject({ text, failed: true, message: `Error writing /etc/kept: ${reason}` });
    expect(files.read('/etc/kept')).toBe('old\n');
  });

  it('refuses what it cannot edit', () => {
    const { type, files } = session();
    files.write('/tmp/binary', '\xff\xfe');
    expect(type('vi /tmp/binary')).toContain('not UTF-8');
    expect(type('truncate -s 2M /tmp/big; vi /tmp/big')).toContain('the editor limit');
    expect(sh('vi /etc/hosts')).toMatchObject({ status: 1, stderr: expect.stringContaining('sed -i') });
  });
});
