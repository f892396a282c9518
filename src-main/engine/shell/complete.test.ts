import { describe, expect, it } from 'vitest';
import { COMMANDS } from '../commands/index.ts';
import { keyboard } from '../testing/keyboard.ts';

describe('Tab', () => {
  const { type, terminal, world } = keyboard();
  type(
    "cd; mkdir reports; touch 'read me' .rc; echo 'echo hi' > run.sh; chmod +x run.sh; alias jctl=journalctl; WEB_1=a",
  );

  it.each([
    ['journalc', 0, ['journalctl ']],
    ['ls | sudo -u app jct', 17, ['jctl ']],
    ['./r', 0, ['./reports/', './run.sh ', './runbooks/']],
    ['tail --fol', 5, ['--follow ']],
    ['cat re', 4, ['read\\ me ', 'reports/']],
    ["cat 'rea", 4, ["'read me' "]],
    ['cd r', 3, ['reports/', 'runbooks/']],
    ['cat ~/rep', 4, ['~/reports/']],
    ['echo > /etc/hostn', 7, ['/etc/hostname ']],
    ['dd if=/etc/hostn', 6, ['/etc/hostname ']],
    ['cat /root/', 4, []],
    ['echo $WEB', 5, ['$WEB_1 ']],
    ['systemctl is-a', 10, ['is-active ']],
    ['sudo systemctl --no-pager status ngi', 33, [expect.stringMatching(/^nginx(\.service)? $/)]],
    ['journalctl -u ngi', 14, [expect.stringMatching(/^nginx(\.service)? $/)]],
    ['service ngi', 8, ['nginx ']],
    ['sysctl vm.swap', 7, ['vm.swappiness ']],
    ['man logrot', 4, ['logrotate ']],
  ])('after %s', (line, start, candidates) => {
    expect(terminal.completer?.(line)).toEqual({ start, candidates });
  });

  it('changes nothing in the world, after any command', () => {
    const state = () => JSON.stringify(world, (_, value) => (value instanceof Map ? [...value] : value));
    const before = state();
    for (const name of COMMANDS.keys()) for (const rest of [' ', ' x ', ' -']) terminal.completer?.(name + rest);
    expect(state() === before).toBe(true);
  });
});
