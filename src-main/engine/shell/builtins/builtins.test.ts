import { describe, expect, it } from 'vitest';
import { keyboard } from '../../testing/keyboard.ts';
import { sh } from '../../testing/sandbox.ts';

describe('history', () => {
  it('lists, drops and clears', () => {
    const { type } = keyboard();
    for (const line of [': a', ': b', 'history -d 1']) type(line);
    expect(type('history')).toBe('    1  : b\n    2  history -d 1\n    3  history\n');
    expect(type('history 1')).toBe('    4  history 1\n');
    type('history -c');
    expect(type('history')).toBe('    1  history\n');
  });

  it('leaves out what HISTCONTROL names', () => {
    const { type } = keyboard();
    for (const line of ['HISTCONTROL=ignoreboth; history -c', ': a', ': a', ' : secret']) type(line);
    expect(type('history')).toBe('    1  : a\n    2  history\n');
  });
});

it('spares a disowned job when the shell is hung up', () => {
  const { type, host, wait } = keyboard();
  type('sleep 100 & sleep 200 & sleep 300 &');
  type('disown %1; disown -h %2');
  expect(type('jobs')).not.toContain('sleep 100');
  type('kill -HUP $$');
  wait(1000);
  const sleepers = [...host.processes.values()].filter(({ name }) => name === 'sleep');
  expect(sleepers.map(({ title }) => title)).toEqual(['sleep 100', 'sleep 200']);
});

it('clears the screen of a person, and sends an agent no escape codes', () => {
  expect(keyboard().type('clear')).toContain('\x1b[2J');
  expect(keyboard({ attended: false }).type('clear')).toBe('');
});

it.each([
  ['hash nope', 1, /^$/, /hash: nope: not found/],
  ['disown %4', 1, /^$/, /no such job/],
  ['f() { :; }; compgen -A function; compgen -c journal; compgen -u www', 0, /^f\njournalctl\nwww-data\n$/, /^$/],
  ['whatis wc', 0, /^wc \(1\) +- \w/, /^$/],
  ['apropos sockets', 0, /^ss \(\d\)/m, /^$/],
  ['whatis nope', 16, /^$/, /^nope: nothing appropriate\.\n$/],
  ['echo "$(echo (a )"', 1, /^$/, /syntax error near unexpected token `a'/],
  ['perl -v', 127, /^$/, /command not found\nbrownout: perl is not simulated/],
  ['PATH=/nowhere; grep', 127, /^$/, /command not found\n$/],
  ['bc <<< "for (;;) 1"', 2, /^$/, /^bc: 'for' is not simulated\n$/],
])('%s', (script, status, stdout, stderr) => {
  expect(sh(script)).toEqual({ status, stdout: expect.stringMatching(stdout), stderr: expect.stringMatching(stderr) });
});
