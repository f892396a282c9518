import { join } from 'node:path';
import { expect, it } from 'vitest';
import { drawingOnly } from '#shared/escapes.ts';
import { openHistory } from '../../history/testing/samples.ts';
import { Brownout } from '../testing/brownout.ts';

const SCRIPT = String.raw`echo first
printf 'a\033]52;c;aGk=\007b\033]0;title\007c\033[6nd\033[31mred\033[0m\n'
sleep 600
echo last`;

async function recorded() {
  const brownout = new Brownout();
  const { id } = await brownout.json(['run', 'disk_space_crisis', '--script', '-'], SCRIPT);
  const notes = [{ step: 2, author: 'Ms \x1b]0;x\x07Lee', text: 'Look\x1b[6n here' }];
  openHistory(join(brownout.folder, 'data')).annotate(id, { notes, comment: 'Good\x1b]52;c;aGk=\x07 work', mark: 71 });
  return { brownout, id };
}

it('prints a plain transcript with its notes into a pipe, from any step', async () => {
  const { brownout, id } = await recorded();
  const { stdout } = await brownout.run(['replay', id.slice(0, 6)]);
  expect(stdout).toMatch(/\$ echo first\nfirst\n[\s\S]*abcdred\n\[note by Ms .*Lee\] Look.* here\n[\s\S]*\nlast\n/);
  expect(stdout).toContain("Instructor's mark: 71 of 100");
  expect(stdout).not.toMatch(/[\x07\x1b]/);

  const later = await brownout.json(['replay', id, '--from', '5:00']);
  expect(later.steps[0].command).toBe('sleep 600');
  expect(later.annotations.mark).toBe(71);
  expect(await brownout.run(['replay', id, '--step', '99'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('There is no step 99'),
  });
});

it('steps and skips idle time at a terminal, where stored text can only draw', async () => {
  const { brownout, id } = await recorded();
  const running = brownout.startAtTerminal(['replay', id, '--step', '1', '--paused', '--speed', '32']);
  await running.type('', /first[\s\S]*Paused/);
  expect(running.stdout).not.toContain('printf');
  await running.type('\x1b[C', 'abcd\x1b[31mred');
  await running.type('\x1b[D', /back to step 1[\s\S]*echo first/);
  await running.type('i ', /no idle[\s\S]*echo last[\s\S]*mark: 71/);
  expect(await running.status).toBe(0);
  expect(drawingOnly(running.stdout)).toBe(running.stdout);
});
